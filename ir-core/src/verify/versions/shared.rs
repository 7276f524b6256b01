//! The LLVMs that read each type, constant and set of attributes.

use std::fmt;

use super::{Place, Readers};
use crate::schema::{Feature, Places, Versions};
use crate::text::Printer;
use crate::verify::context::{Context, Excerpt};
use crate::{AttrList, AttrSet, Const, ConstKind, Tables, Type, TypeKind};

/// For each type and constant, the LLVMs that read it with all its parts. The fields of a named
/// struct are no parts of it.
pub(in crate::verify) struct Shared {
    types: Vec<Versions>,
    constants: Vec<Versions>,
}

impl Shared {
    pub(in crate::verify) fn of_constant(&self, constant: Const) -> Versions {
        self.constants
            .get(constant.index())
            .copied()
            .unwrap_or(Versions::ALL)
    }

    /// `None` if the module's LLVM reads every type, constant and attribute, used or not.
    pub(in crate::verify) fn of(tables: &Tables) -> Option<Self> {
        let types = || (0..tables.type_count()).map(Type::new);
        let constants = || (0..tables.const_count()).map(Const::new);
        let attrs = (0..).map_while(|index| Some(tables.attr(tables.attr_from_index(index)?)));
        let attrs = attrs.map(|attr| match attr.kind() {
            Some(kind) => {
                attr.versions()
                    & kind.versions_at(Places::PARAMETER)
                    & kind.versions_at(Places::RESULT)
            }
            None => attr.versions(),
        });
        // Every module has `ptr` in its table.
        let is_unused = |&ty: &Type| ty == Type::PTR && tables.dialect.has_typed_pointers();
        let all = (types().filter(|ty| !is_unused(ty)))
            .map(|ty| own_versions(tables, ty))
            .chain(constants().map(|constant| tables.const_kind(constant).versions()))
            .chain(attrs);
        if tables
            .dialect
            .all_read(all.fold(Versions::ALL, |all, one| all & one))
        {
            return None;
        }
        let mut shared = Self {
            types: Vec::with_capacity(tables.type_count()),
            constants: Vec::with_capacity(tables.const_count()),
        };
        for ty in types() {
            let mut versions = own_versions(tables, ty);
            parts_of_type(tables, ty, |part| versions &= shared.types[part.index()]);
            shared.types.push(versions);
        }
        for constant in constants() {
            let kind = tables.const_kind(constant);
            let types = types_in(tables, constant).map(|ty| shared.types[ty.index()]);
            let operands = (kind.operands().iter())
                .filter_map(|operand| shared.constants.get(operand.index()).copied());
            let versions = types
                .chain(operands)
                .fold(kind.versions(), |all, one| all & one);
            shared.constants.push(versions);
        }
        Some(shared)
    }
}

/// The LLVMs that read a type, whatever is with its parts.
fn own_versions(tables: &Tables, ty: Type) -> Versions {
    match tables.type_kind(ty) {
        TypeKind::Pointer { pointee: None, .. } if tables.dialect.has_typed_pointers() => {
            Feature::MixedPointers.versions()
        }
        kind => kind.versions(),
    }
}

fn parts_of_type(tables: &Tables, ty: Type, visit: impl FnMut(Type)) {
    if !matches!(tables.type_kind(ty), TypeKind::Named(_)) {
        tables.for_each_inner_type(ty, visit);
    }
}

fn types_in(tables: &Tables, constant: Const) -> impl Iterator<Item = Type> {
    let stored = match tables.const_kind(constant) {
        ConstKind::Expr(expr) => expr.stored_type,
        ConstKind::InlineAsm(asm) => Some(asm.function_type),
        _ => None,
    };
    stored.into_iter().chain([tables.const_type(constant)])
}

/// Text that is made only when it is shown.
pub(super) struct Lazy<F>(pub(super) F);

impl<F: Fn() -> String> fmt::Display for Lazy<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0())
    }
}

impl Context<'_> {
    pub(super) fn note_type(&self, readers: &mut Readers, ty: Type, place: Place<'_>) {
        let Some(shared) = &self.versions else { return };
        let versions = shared.types[ty.index()];
        let culprit = || {
            let worse_part = |&ty: &Type| {
                let mut found = None;
                parts_of_type(self.tables, ty, |part| {
                    found = found.or((shared.types[part.index()] == versions).then_some(part));
                });
                found
            };
            let culprit = std::iter::successors(Some(ty), worse_part).last();
            format!("the type {}", self.show(culprit.unwrap_or(ty)))
        };
        readers.note(versions, Lazy(culprit), place);
    }

    pub(in crate::verify) fn note_constant(
        &self,
        readers: &mut Readers,
        constant: Const,
        place: Place<'_>,
    ) {
        let Some(shared) = &self.versions else { return };
        let versions = shared.of_constant(constant);
        let culprit = || {
            let worse_part = |&constant: &Const| {
                let mut operands = self.tables.const_kind(constant).operands().iter().copied();
                operands.find(|&operand| shared.of_constant(operand) == versions)
            };
            let culprit = std::iter::successors(Some(constant), worse_part).last();
            let text = Printer::new(self.tables).constant(culprit.unwrap_or(constant));
            format!("the constant {}", Excerpt(text))
        };
        readers.note(versions, Lazy(culprit), place);
    }

    pub(super) fn note_attrs(&self, readers: &mut Readers, list: AttrList, place: Place<'_>) {
        let list = self.tables.attr_list(list);
        self.note_attr_set(readers, list.function, Places::FUNCTION, place);
        self.note_attr_set(readers, list.result, Places::RESULT, place);
        for &set in &list.params {
            self.note_attr_set(readers, set, Places::PARAMETER, place);
        }
    }

    pub(super) fn note_attr_set(
        &self,
        readers: &mut Readers,
        set: AttrSet,
        at: Places,
        place: Place<'_>,
    ) {
        if self.versions.is_none() {
            return;
        }
        for &attr in self.tables.attr_set(set) {
            let data = self.tables.attr(attr);
            let at_place = data
                .kind()
                .map_or(Versions::ALL, |kind| kind.versions_at(at));
            let text = || {
                format!(
                    "the attribute {}",
                    Excerpt(Printer::new(self.tables).attr(attr))
                )
            };
            readers.note(data.versions() & at_place, Lazy(text), place);
            if let Some(ty) = data.stored_type() {
                self.note_type(readers, ty, place);
            }
        }
    }
}

//! The attributes of a function or a call.

use passmill_ir::effects::Attrs;
use passmill_ir::schema::{Access, AttrRole, Feature, MemoryEffects, Places};
use passmill_ir::{
    Attr, AttrData, AttrKind, AttrList, AttrListData, AttrPlace, AttrSet, AttrValue, Tables, Type,
};

use super::strings;
use crate::progress::must_end;
use crate::report::{Deed, quoted};
use crate::{Action, Route};

/// The greatest alignment that every LLVM reads.
pub(super) const GREATEST_ALIGN: u64 = 1 << 29;
/// The same for an argument that is copied.
const GREATEST_BYVAL_ALIGN: u64 = 1 << 14;

/// What has the attributes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    /// A function, or a call of one.
    Function,
    /// An intrinsic or a call of one, of which LLVM knows more than the attributes say.
    Intrinsic,
}

pub(super) struct Respelling<'a> {
    pub(super) tables: &'a Tables,
    pub(super) route: &'a Route,
    pub(super) holder: Holder,
    pub(super) deeds: Vec<Deed>,
}

impl Respelling<'_> {
    /// What the target cannot do without stays, for the verifier to refuse.
    pub(super) fn list(&mut self, list: AttrList, result: Type, params: &[Type]) -> AttrList {
        let old = self.tables.attr_list(list);
        let param = |(position, &set): (usize, &AttrSet)| {
            let ty = params.get(position).copied().unwrap_or(Type::VOID);
            self.set(set, AttrPlace::Param(position), ty)
        };
        let new = AttrListData {
            params: old.params.iter().enumerate().map(param).collect(),
            function: self.set(old.function, AttrPlace::Function, Type::VOID),
            result: self.set(old.result, AttrPlace::Result, result),
        };
        self.tables.intern_attr_list(new)
    }

    fn set(&mut self, set: AttrSet, place: AttrPlace, ty: Type) -> AttrSet {
        let tables = self.tables;
        if set == AttrSet::EMPTY {
            return set;
        }
        let mut list = tables.attr_set(set).to_vec();
        if place == AttrPlace::Function {
            strings::before(tables, self.route, &mut list);
        }
        let mut attrs = Attrs::new(tables, &[], place);
        for attr in list {
            if let Some(attr) = self.attr(attr, set, place, ty) {
                attrs.add(attr);
            }
        }
        let mut list = attrs.into_list();
        if place == AttrPlace::Function {
            self.deeds
                .extend(strings::after(tables, self.route, &mut list));
        }
        self.tell(tables.attr_set(set), &list);
        tables.intern_attr_set(&list)
    }

    /// What to ask [`Attrs`] to add for an attribute of `set`. That weakens or leaves out promises.
    fn attr(&mut self, attr: Attr, set: AttrSet, place: AttrPlace, ty: Type) -> Option<Attr> {
        let (tables, route) = (self.tables, self.route);
        let AttrData::Known(kind, value) = tables.attr(attr) else {
            return Some(attr);
        };
        let known = |kind, value| Some(tables.intern_attr(AttrData::Known(kind, value)));
        let at = match place {
            AttrPlace::Function => Places::FUNCTION,
            AttrPlace::Result => Places::RESULT,
            AttrPlace::Param(_) => Places::PARAMETER,
        };
        let has_captures = route.has(Feature::CapturesAttribute);
        match (*kind, value) {
            (kind, _) if kind.role() == AttrRole::Memory && at == Places::FUNCTION => {
                known(AttrKind::Memory, AttrValue::Memory(self.memory(set)))
            }
            (AttrKind::NoCapture, _) if has_captures => {
                known(AttrKind::Captures, AttrValue::Number(0))
            }
            (AttrKind::Captures, AttrValue::Number(0)) if !has_captures => {
                known(AttrKind::NoCapture, AttrValue::None)
            }
            (AttrKind::Captures, _) if !has_captures => None,
            (kind, _) if at != Places::FUNCTION && !self.suits(kind, set, ty) => None,
            (kind, _) if kind.role().is_droppable() && !route.has(kind.versions_at(at)) => None,
            (AttrKind::Align, &AttrValue::Number(bytes))
                if bytes > GREATEST_BYVAL_ALIGN
                    && tables.has_attr(set, AttrKind::ByVal)
                    && !route.has(Feature::HugeByValAlignment) =>
            {
                let cause = route.lacks(Feature::HugeByValAlignment.keyword());
                self.deeds.push((Action::Refused, cause.into()));
                Some(attr)
            }
            (AttrKind::Align, &AttrValue::Number(bytes)) if !route.has(Feature::HugeAlignment) => {
                known(
                    AttrKind::Align,
                    AttrValue::Number(bytes.min(GREATEST_ALIGN)),
                )
            }
            _ => Some(attr),
        }
    }

    fn memory(&self, set: AttrSet) -> MemoryEffects {
        let effects = self.tables.stated_memory(set);
        let could_be_deleted = self.route.loses(Feature::EndlessCalls)
            && self.holder == Holder::Function
            && !effects.anywhere().contains(Access::WRITE)
            && !must_end(self.tables, set);
        match could_be_deleted {
            true => MemoryEffects::ANY,
            false => effects,
        }
    }

    /// Whether an attribute of a value of this type is allowed, and means no more than it did.
    fn suits(&self, kind: AttrKind, set: AttrSet, ty: Type) -> bool {
        let (tables, route) = (self.tables, self.route);
        // Before they made poison, a wrong one was undefined behaviour.
        let is_as_strict = || {
            let is_strict = |attr: &AttrData| {
                attr.stored_type().is_some() || attr.role() == Some(AttrRole::Undefined)
            };
            !route.loses(Feature::PoisonAttributes) || tables.attrs(set).any(is_strict)
        };
        match kind {
            AttrKind::NonNull => is_as_strict(),
            AttrKind::Align => {
                let is_allowed = match tables.address_space(tables.scalar_type(ty)) {
                    None => route.has(Feature::AlignOnAnyType),
                    Some(_) => {
                        tables.scalar_type(ty) == ty || route.has(Feature::AlignOnPointerVectors)
                    }
                };
                is_allowed && (self.holder == Holder::Intrinsic || is_as_strict())
            }
            AttrKind::NoUndef => ty != Type::VOID,
            AttrKind::NoFpClass => {
                tables.struct_body(ty).is_none() || route.has(Feature::FastMathOnStructs)
            }
            _ => true,
        }
    }

    /// An attribute that is gone was rewritten if the new ones answer to its name.
    fn tell(&mut self, old: &[Attr], new: &[Attr]) {
        let tables = self.tables;
        let has_new = |is_kin: &dyn Fn(&AttrData) -> bool| {
            (new.iter()).any(|attr| !old.contains(attr) && is_kin(tables.attr(*attr)))
        };
        for data in (old.iter().filter(|attr| !new.contains(attr))).map(|&attr| tables.attr(attr)) {
            let is_rewritten = match data.kind() {
                Some(kind) if kind.role() == AttrRole::Memory => {
                    has_new(&|new| new.role() == Some(AttrRole::Memory))
                }
                Some(AttrKind::Captures | AttrKind::NoCapture) => has_new(&|new| {
                    matches!(new.kind(), Some(AttrKind::Captures | AttrKind::NoCapture))
                }),
                Some(kind) if kind.role().is_droppable() => {
                    has_new(&|new| new.kind() == Some(kind))
                }
                _ => has_new(&|_| true),
            };
            let action = if is_rewritten {
                Action::Rewritten
            } else {
                Action::Dropped
            };
            self.deeds
                .push((action, quoted(data.name(tables).escape_ascii())));
        }
    }
}

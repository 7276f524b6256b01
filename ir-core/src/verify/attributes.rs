//! Where attributes may stand, on which types, and beside which others.
//!
//! An attribute that the schema does not know may stand anywhere, as one of a later LLVM must.

use super::attribute_values::check_values;
use super::context::Context;
use super::report::Checked;
use super::types::Class;
use crate::schema::{Carriers, Feature, Places};
use crate::{AttrData, AttrKind, AttrList, AttrPlace, AttrSet, AttrValue, Tables, Type};

/// The places and the types that attributes are allowed on.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Allowed(Places, Carriers);

impl Allowed {
    fn of(tables: &Tables, kind: AttrKind) -> Self {
        match kind {
            AttrKind::Align if tables.dialect.some_read(Feature::AlignOnAnyType) => {
                Self(kind.places(), Carriers::all())
            }
            AttrKind::NoUndef if tables.dialect.some_read(Feature::DefinedVoid) => {
                Self(kind.places(), Carriers::all())
            }
            _ => Self(kind.places(), kind.carriers()),
        }
    }

    #[inline]
    fn contains(self, other: Self) -> bool {
        self.0.contains(other.0) && self.1.contains(other.1)
    }
}

bitflags::bitflags! {
    /// The attributes that other checks ask about.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Marks: u32 {
        const BYVAL = 1;
        const BYREF = 1 << 1;
        const INALLOCA = 1 << 2;
        const PREALLOCATED = 1 << 3;
        const SRET = 1 << 4;
        const NEST = 1 << 5;
        const INREG = 1 << 6;
        const RETURNED = 1 << 7;
        const SWIFTSELF = 1 << 8;
        const SWIFTERROR = 1 << 9;
        const IMMARG = 1 << 10;
        const ZEROEXT = 1 << 11;
        const SIGNEXT = 1 << 12;
        const READNONE = 1 << 13;
        const READONLY = 1 << 14;
        const WRITEONLY = 1 << 15;
        const NOINLINE = 1 << 16;
        const ALWAYSINLINE = 1 << 17;
        const OPTNONE = 1 << 18;
        const OPTSIZE = 1 << 19;
        const MINSIZE = 1 << 20;
        const ELEMENTTYPE = 1 << 21;
        const ALLOCSIZE = 1 << 22;
        const BUILTIN = 1 << 23;
        const JUMPTABLE = 1 << 24;
    }
}

impl Marks {
    const IN_MEMORY: Self = Self::BYVAL
        .union(Self::BYREF)
        .union(Self::INALLOCA)
        .union(Self::PREALLOCATED);
    /// At most one parameter has each of these.
    const UNIQUE: Self = Self::SRET
        .union(Self::NEST)
        .union(Self::RETURNED)
        .union(Self::SWIFTSELF)
        .union(Self::SWIFTERROR);
    /// A set has at most one attribute of each group.
    const EXCLUSIVE: [Self; 7] = [
        Self::IN_MEMORY.union(Self::SRET).union(Self::NEST),
        Self::IN_MEMORY.union(Self::INREG).union(Self::NEST),
        Self::SRET.union(Self::RETURNED),
        Self::ZEROEXT.union(Self::SIGNEXT),
        Self::READNONE.union(Self::READONLY).union(Self::WRITEONLY),
        Self::NOINLINE.union(Self::ALWAYSINLINE),
        Self::OPTNONE.union(Self::OPTSIZE),
    ];

    /// The keywords, for a message.
    pub(super) fn spelled(self) -> String {
        self.iter_names()
            .map(|(name, _)| format!("'{}'", name.to_ascii_lowercase()))
            .collect::<Vec<_>>()
            .join(" and ")
    }
}

/// The mark that an attribute sets.
fn mark_of(kind: AttrKind) -> Marks {
    match kind {
        AttrKind::ByVal => Marks::BYVAL,
        AttrKind::ByRef => Marks::BYREF,
        AttrKind::InAlloca => Marks::INALLOCA,
        AttrKind::Preallocated => Marks::PREALLOCATED,
        AttrKind::StructRet => Marks::SRET,
        AttrKind::Nest => Marks::NEST,
        AttrKind::InReg => Marks::INREG,
        AttrKind::Returned => Marks::RETURNED,
        AttrKind::SwiftSelf => Marks::SWIFTSELF,
        AttrKind::SwiftError => Marks::SWIFTERROR,
        AttrKind::ImmArg => Marks::IMMARG,
        AttrKind::ZeroExt => Marks::ZEROEXT,
        AttrKind::SignExt => Marks::SIGNEXT,
        AttrKind::ReadNone => Marks::READNONE,
        AttrKind::ReadOnly => Marks::READONLY,
        AttrKind::WriteOnly => Marks::WRITEONLY,
        AttrKind::NoInline => Marks::NOINLINE,
        AttrKind::AlwaysInline => Marks::ALWAYSINLINE,
        AttrKind::OptNone => Marks::OPTNONE,
        AttrKind::OptSize => Marks::OPTSIZE,
        AttrKind::MinSize => Marks::MINSIZE,
        AttrKind::ElementType => Marks::ELEMENTTYPE,
        AttrKind::AllocSize => Marks::ALLOCSIZE,
        AttrKind::Builtin => Marks::BUILTIN,
        AttrKind::JumpTable => Marks::JUMPTABLE,
        _ => Marks::empty(),
    }
}

/// A summary of one attribute set.
#[derive(Clone, Copy)]
pub(super) struct AttrFacts {
    pub(super) marks: Marks,
    /// What all its attributes allow. It is empty if they contradict each other.
    allowed: Allowed,
    /// The type in `byval(T)` or the like.
    pointee: Option<Type>,
    /// The type in `range(T a, b)`.
    range: Option<Type>,
}

impl AttrFacts {
    pub(super) fn of(tables: &Tables, set: AttrSet) -> Self {
        let mut facts = Self {
            marks: Marks::empty(),
            allowed: Allowed(Places::all(), Carriers::all()),
            pointee: None,
            range: None,
        };
        for attr in tables.attrs(set) {
            let &AttrData::Known(kind, ref value) = attr else {
                continue;
            };
            let Allowed(places, carriers) = Allowed::of(tables, kind);
            facts.allowed = Allowed(facts.allowed.0 & places, facts.allowed.1 & carriers);
            facts.marks |= mark_of(kind);
            match *value {
                AttrValue::Type(ty) => facts.pointee = Some(ty),
                AttrValue::Range(ty, _) => facts.range = Some(ty),
                _ => {}
            }
        }
        if check_combination(facts.marks).is_err() {
            facts.allowed.0 = Places::empty();
        }
        if check_values(tables, set).is_err() {
            facts.allowed.0 -= Places::FUNCTION;
        }
        facts
    }
}

fn check_combination(marks: Marks) -> Checked {
    for group in Marks::EXCLUSIVE
        .into_iter()
        .chain([Marks::OPTNONE | Marks::MINSIZE])
    {
        ensure!(
            (marks & group).bits().count_ones() <= 1,
            "the attributes {} exclude each other",
            (marks & group).spelled()
        );
    }
    ensure!(
        !marks.contains(Marks::OPTNONE) || marks.contains(Marks::NOINLINE),
        "the attribute 'optnone' needs 'noinline'"
    );
    Ok(())
}

impl Context<'_> {
    #[inline]
    pub(super) fn marks(&self, set: AttrSet) -> Marks {
        self.attr_sets[set.index()].marks
    }

    /// Checks the attributes of a function or call with these result and parameter types.
    #[inline]
    pub(super) fn check_attrs(&self, list: AttrList, result: Type, params: &[Type]) -> Checked {
        let list = self.tables.attr_list(list);
        ensure!(
            list.params.len() <= params.len(),
            "there are attributes for parameter {}, which does not exist",
            list.params.len() - 1
        );
        self.check_allowed(list.function, AttrPlace::Function, Type::VOID)?;
        if self.marks(list.function).contains(Marks::ALLOCSIZE) {
            self.check_alloc_size(list.function, params)?;
        }
        if list.result != AttrSet::EMPTY {
            self.check_value_attrs(list.result, AttrPlace::Result, result)?;
        }
        let mut seen = Marks::empty();
        for (position, (&set, &ty)) in list.params.iter().zip(params).enumerate() {
            self.check_value_attrs(set, AttrPlace::Param(position), ty)?;
            let marks = self.marks(set);
            if marks.intersects(Marks::UNIQUE | Marks::INALLOCA) {
                ensure!(
                    !seen.intersects(marks),
                    "only one parameter can be {}",
                    (seen & marks).spelled()
                );
                ensure!(
                    !marks.contains(Marks::SRET) || position < 2,
                    "only the first or second parameter can be 'sret'"
                );
                ensure!(
                    !marks.contains(Marks::INALLOCA) || position + 1 == params.len(),
                    "only the last parameter can be 'inalloca'"
                );
                ensure!(
                    !marks.contains(Marks::RETURNED) || result != Type::VOID,
                    "a parameter cannot be 'returned' if nothing is"
                );
                seen |= marks & Marks::UNIQUE;
            }
        }
        Ok(())
    }

    #[inline]
    fn check_value_attrs(&self, set: AttrSet, place: AttrPlace, ty: Type) -> Checked {
        self.check_allowed(set, place, ty)?;
        let facts = &self.attr_sets[set.index()];
        if let Some(pointee) = facts.pointee {
            self.check_type(pointee)?;
            let is_unchecked = facts.marks.contains(Marks::SRET)
                && self.tables.dialect.some_read(Feature::MistypedStructReturn);
            if !is_unchecked {
                self.expect_pointer_to("a parameter whose attribute has a type", ty, pointee)?;
            }
            let copied = facts.marks & Marks::IN_MEMORY;
            ensure!(
                copied.is_empty() || self.facts(pointee).is_sized,
                "{} needs a type that has a size",
                copied.spelled()
            );
        }
        facts.range.map_or(Ok(()), |range| {
            self.expect_type("the attribute 'range'", range, self.facts(ty).scalar)
        })
    }

    #[inline]
    fn check_allowed(&self, set: AttrSet, place: AttrPlace, ty: Type) -> Checked {
        let facts = self.facts(ty);
        let class = match facts.class {
            Class::Int | Class::Byte => Carriers::INTS,
            Class::Pointer if facts.is_vector() => Carriers::POINTER_VECTOR,
            Class::Pointer => Carriers::POINTER,
            Class::Valueless => Carriers::VOID,
            _ => Carriers::OTHER,
        };
        let needed = match place {
            AttrPlace::Function => Allowed(Places::FUNCTION, Carriers::empty()),
            AttrPlace::Result => Allowed(Places::RESULT, class),
            AttrPlace::Param(_) => Allowed(Places::PARAMETER, class),
        };
        if self.attr_sets[set.index()].allowed.contains(needed) {
            Ok(())
        } else {
            self.explain_attrs(set, place, ty, needed)
        }
    }

    #[cold]
    fn explain_attrs(&self, set: AttrSet, place: AttrPlace, ty: Type, needed: Allowed) -> Checked {
        let place = match place {
            AttrPlace::Function => "a function or call as a whole".to_owned(),
            AttrPlace::Result => format!("a result of type {}", self.show(ty)),
            AttrPlace::Param(position) => {
                format!("parameter {position}, of type {}", self.show(ty))
            }
        };
        for kind in self.tables.attrs(set).filter_map(AttrData::kind) {
            ensure!(
                Allowed::of(self.tables, kind).contains(needed),
                "the attribute '{}' does not apply to {place}",
                kind.keyword()
            );
        }
        check_combination(self.marks(set))?;
        check_values(self.tables, set)
    }
}

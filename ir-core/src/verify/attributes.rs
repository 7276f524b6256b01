//! Where attributes may stand, on which types, and beside which others.
//!
//! An attribute that is not listed here may stand anywhere, as one of a later LLVM must.

use super::context::Context;
use super::report::Checked;
use super::types::Class;
use crate::{AttrData, AttrList, AttrPlace, AttrSet, Tables, Term, Type};

bitflags::bitflags! {
    /// The places and the types that an attribute is allowed on.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Allowed: u16 {
        const FUNCTION = 1;
        const RESULT = 1 << 1;
        const PARAM = 1 << 2;
        const INT = 1 << 3;
        const POINTER = 1 << 4;
        const POINTER_VECTOR = 1 << 5;
        const OTHER = 1 << 6;
        const VOID = 1 << 7;
        const VALUE = Self::INT.bits() | Self::POINTER.bits() | Self::POINTER_VECTOR.bits() | Self::OTHER.bits();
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

/// Where the keyword attribute `name` is allowed, and the mark that it sets.
fn describe(name: &[u8]) -> (Allowed, Marks) {
    use Allowed as A;
    let (pointer_param, value) = (A::PARAM | A::POINTER, A::PARAM | A::RESULT);
    let marked = match name {
        b"byval" => (pointer_param, Marks::BYVAL),
        b"byref" => (pointer_param, Marks::BYREF),
        b"inalloca" => (pointer_param, Marks::INALLOCA),
        b"sret" => (pointer_param, Marks::SRET),
        b"elementtype" => (pointer_param, Marks::ELEMENTTYPE),
        b"nest" => (pointer_param, Marks::NEST),
        b"swifterror" => (pointer_param, Marks::SWIFTERROR),
        b"preallocated" => (pointer_param | A::FUNCTION, Marks::PREALLOCATED),
        b"readnone" => (pointer_param | A::FUNCTION, Marks::READNONE),
        b"readonly" => (pointer_param | A::FUNCTION, Marks::READONLY),
        b"writeonly" => (A::PARAM | A::VALUE | A::FUNCTION, Marks::WRITEONLY),
        b"returned" => (A::PARAM | A::VALUE, Marks::RETURNED),
        b"swiftself" => (A::PARAM | A::VALUE, Marks::SWIFTSELF),
        b"immarg" => (A::PARAM | A::VALUE, Marks::IMMARG),
        b"inreg" => (value | A::VALUE | A::VOID, Marks::INREG),
        b"zeroext" => (value | A::INT, Marks::ZEROEXT),
        b"signext" => (value | A::INT, Marks::SIGNEXT),
        b"noinline" => (A::FUNCTION, Marks::NOINLINE),
        b"alwaysinline" => (A::FUNCTION, Marks::ALWAYSINLINE),
        b"optnone" => (A::FUNCTION, Marks::OPTNONE),
        b"optsize" => (A::FUNCTION, Marks::OPTSIZE),
        b"minsize" => (A::FUNCTION, Marks::MINSIZE),
        _ => (A::all(), Marks::empty()),
    };
    let allowed = match name {
        b"noundef" => value | A::VALUE,
        b"range" => value | A::INT,
        b"nofpclass" => value | A::OTHER,
        b"align" => value | A::POINTER | A::POINTER_VECTOR | A::FUNCTION,
        b"nonnull" | b"noalias" | b"dereferenceable" | b"dereferenceable_or_null" => {
            value | A::POINTER
        }
        b"nocapture" | b"captures" | b"allocptr" | b"writable" | b"initializes"
        | b"dead_on_unwind" | b"dead_on_return" => pointer_param,
        b"allockind"
        | b"allocsize"
        | b"argmemonly"
        | b"builtin"
        | b"cold"
        | b"convergent"
        | b"hot"
        | b"inaccessiblememonly"
        | b"inlinehint"
        | b"memory"
        | b"mustprogress"
        | b"naked"
        | b"nobuiltin"
        | b"nocallback"
        | b"noduplicate"
        | b"norecurse"
        | b"noreturn"
        | b"nosync"
        | b"nounwind"
        | b"returns_twice"
        | b"speculatable"
        | b"ssp"
        | b"sspreq"
        | b"sspstrong"
        | b"strictfp"
        | b"uwtable"
        | b"willreturn" => A::FUNCTION,
        _ => marked.0,
    };
    (allowed, marked.1)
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
            allowed: Allowed::all(),
            pointee: None,
            range: None,
        };
        for attr in keywords(tables, set) {
            let (allowed, mark) = describe(tables.bytes(attr.name()));
            facts.allowed &= allowed;
            facts.marks |= mark;
            match attr.args() {
                [Term::Type(ty)] if !allowed.is_all() => facts.pointee = Some(*ty),
                [Term::Sequence(terms), _] if attr.name() == crate::Str::RANGE => {
                    facts.range = terms.iter().find_map(|term| {
                        if let Term::Type(ty) = term {
                            Some(*ty)
                        } else {
                            None
                        }
                    });
                }
                _ => {}
            }
        }
        if check_combination(facts.marks).is_err() {
            facts.allowed = Allowed::empty();
        }
        facts
    }
}

fn keywords(tables: &Tables, set: AttrSet) -> impl Iterator<Item = &AttrData> {
    tables
        .attr_set(set)
        .iter()
        .map(|&attr| tables.attr(attr))
        .filter(|attr| !attr.is_string())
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
            self.expect_pointer_to("a parameter whose attribute has a type", ty, pointee)?;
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
            Class::Int => Allowed::INT,
            Class::Pointer if facts.is_vector() => Allowed::POINTER_VECTOR,
            Class::Pointer => Allowed::POINTER,
            Class::Valueless => Allowed::VOID,
            _ => Allowed::OTHER,
        };
        let needed = match place {
            AttrPlace::Function => Allowed::FUNCTION,
            AttrPlace::Result => Allowed::RESULT | class,
            AttrPlace::Param(_) => Allowed::PARAM | class,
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
        for name in keywords(self.tables, set).map(|attr| self.tables.bytes(attr.name())) {
            ensure!(
                describe(name).0.contains(needed),
                "the attribute '{}' does not apply to {place}",
                name.escape_ascii()
            );
        }
        check_combination(self.marks(set))
    }
}

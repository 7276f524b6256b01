//! Attributes of functions, parameters, calls and variables.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

use num_bigint::BigInt;

use super::attr_summary::AttrSummary;
use super::interner::{Interner, short_hash};
use super::{Str, Tables, Type};
use crate::schema::{AttrKind, AttrRole, Effects, MemoryEffects, Versions};

id! {
    /// An interned [`AttrData`].
    Attr
}
id! {
    /// An interned list of attributes, in the order in which they were written.
    AttrSet
}
id! {
    /// An interned [`AttrListData`].
    AttrList
}

impl AttrSet {
    /// No attributes.
    pub const EMPTY: Self = Self::new(0);
}

impl AttrList {
    /// No attributes anywhere.
    pub const EMPTY: Self = Self::new(0);
}

impl Default for AttrSet {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Default for AttrList {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// One attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrData {
    /// `nounwind`, `align 8`, `memory(argmem: read)`
    Known(AttrKind, AttrValue),
    /// A keyword that the schema does not know, with its arguments.
    Unknown(Str, Box<[Term]>),
    /// `"key"` or `"key"="value"`
    String {
        /// The key.
        key: Str,
        /// The value, which is [`Str::EMPTY`] if there is none.
        value: Str,
    },
}

/// The arguments of a known attribute. Its [shape](AttrKind::shape) says which it has.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrValue {
    /// There are none.
    None,
    /// A number, or several things that are [packed](crate::schema::packed) into one.
    Number(u64),
    /// The type of `byval` and the like, also where the module's LLVM does not spell it.
    Type(Type),
    /// `memory(...)`
    Memory(MemoryEffects),
    /// `range(...)`: an integer type, and the signed bounds of a half-open range that may wrap.
    Range(Type, Box<[BigInt; 2]>),
    /// `initializes(...)`: half-open ranges of offsets.
    Ranges(Box<[[i64; 2]]>),
    /// Arguments that mean nothing to a known LLVM.
    Text(Box<[Term]>),
}

impl AttrData {
    /// Its row, if it has one.
    #[inline]
    pub fn kind(&self) -> Option<AttrKind> {
        match *self {
            Self::Known(kind, _) => Some(kind),
            Self::Unknown(..) | Self::String { .. } => None,
        }
    }

    /// What it means, if it has a row.
    #[inline]
    pub fn role(&self) -> Option<AttrRole> {
        self.kind().map(AttrKind::role)
    }

    /// The keyword or the key.
    pub fn name<'a>(&self, tables: &'a Tables) -> &'a [u8] {
        match *self {
            Self::Known(kind, _) => kind.keyword().as_bytes(),
            Self::Unknown(name, _) | Self::String { key: name, .. } => tables.bytes(name),
        }
    }

    /// Whether it is a string attribute.
    pub fn is_string(&self) -> bool {
        matches!(self, Self::String { .. })
    }

    /// Its argument, if that is a type.
    pub fn stored_type(&self) -> Option<Type> {
        match self {
            &Self::Known(_, AttrValue::Type(ty)) => Some(ty),
            Self::Known(_, AttrValue::Text(terms)) | Self::Unknown(_, terms) => match **terms {
                [Term::Type(ty)] => Some(ty),
                _ => None,
            },
            _ => None,
        }
    }

    /// Calls `visit` with each type in it, to edit a copy before it is interned.
    pub fn for_each_type_mut(&mut self, visit: &mut impl FnMut(&mut Type)) {
        match self {
            Self::Known(_, AttrValue::Type(ty) | AttrValue::Range(ty, _)) => visit(ty),
            Self::Known(_, AttrValue::Text(terms)) | Self::Unknown(_, terms) => {
                (terms.iter_mut()).for_each(|term| term.for_each_type_mut(visit));
            }
            Self::Known(..) | Self::String { .. } => {}
        }
    }

    /// The LLVMs that read it, at the place that most do.
    pub fn versions(&self) -> Versions {
        match *self {
            Self::String { .. } => Versions::ALL,
            Self::Unknown(..) | Self::Known(_, AttrValue::Text(_)) => Versions::LATER,
            Self::Known(kind, AttrValue::Number(number)) => kind.versions_with(number),
            Self::Known(_, AttrValue::Memory(effects)) => effects.versions(),
            Self::Known(kind, _) => kind.versions(),
        }
    }
}

impl From<AttrKind> for AttrData {
    fn from(kind: AttrKind) -> Self {
        Self::Known(kind, AttrValue::None)
    }
}

/// An argument of an unknown attribute, or a part of a module summary.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// `8`. A number that does not fit is a [`Term::Word`].
    Int(i128),
    /// `read`
    Word(Str),
    /// `"alloc,zeroed"`
    String(Str),
    /// The `%struct.S` of `byval(%struct.S)`.
    Type(Type),
    /// `argmem: read`
    Labeled(Str, Box<Term>),
    /// `(0, 4)`
    List(Box<[Term]>),
    /// `[0, 3]`
    Bracketed(Box<[Term]>),
    /// Terms with spaces between them: the `i32 0` of `range(i32 0, 8)`, or `nan inf`.
    Sequence(Box<[Term]>),
}

impl Term {
    /// Calls `visit` with each type in the term, to edit a copy before it is interned.
    pub fn for_each_type_mut(&mut self, visit: &mut impl FnMut(&mut Type)) {
        match self {
            Self::Type(ty) => visit(ty),
            Self::Labeled(_, term) => term.for_each_type_mut(visit),
            Self::List(terms) | Self::Bracketed(terms) | Self::Sequence(terms) => {
                terms
                    .iter_mut()
                    .for_each(|term| term.for_each_type_mut(visit));
            }
            Self::Int(_) | Self::Word(_) | Self::String(_) => {}
        }
    }
}

/// Where on a function or call an attribute is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttrPlace {
    /// On the whole function or call.
    Function,
    /// On the result.
    Result,
    /// On the parameter or argument at this position.
    Param(usize),
}

/// All the attributes of a function or call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrListData {
    /// Those of the whole function or call, with groups expanded.
    pub function: AttrSet,
    /// Those of the result.
    pub result: AttrSet,
    /// Those of each parameter. Interning drops empty sets from the end.
    pub params: Vec<AttrSet>,
}

/// A set, which is hashed and compared as its attributes are.
#[derive(Clone, PartialEq, Eq)]
struct SetData {
    attrs: Box<[Attr]>,
    summary: AttrSummary,
}

impl Borrow<[Attr]> for SetData {
    fn borrow(&self) -> &[Attr] {
        &self.attrs
    }
}

impl Hash for SetData {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.attrs.hash(state);
    }
}

#[derive(Clone)]
pub(super) struct AttrTables {
    attrs: Interner<AttrData>,
    sets: Interner<SetData>,
    lists: Interner<AttrListData>,
    /// The input's `attributes #N`, in its order.
    groups: Vec<(u32, AttrSet)>,
}

impl AttrTables {
    pub(super) fn new() -> Self {
        let (sets, lists) = (Interner::new(), Interner::new());
        let none: &[Attr] = &[];
        sets.intern_with(short_hash(none), none, || SetData {
            attrs: Box::default(),
            summary: AttrSummary::of(std::iter::empty()),
        });
        lists.intern(AttrListData::default());
        Self {
            attrs: Interner::new(),
            sets,
            lists,
            groups: Vec::new(),
        }
    }
}

impl Tables {
    /// Interns an attribute.
    pub fn intern_attr(&self, data: AttrData) -> Attr {
        Attr::new(self.attributes.attrs.intern(data))
    }

    /// What an attribute is.
    #[inline]
    pub fn attr(&self, attr: Attr) -> &AttrData {
        self.attributes.attrs.get(attr.index())
    }

    /// The attribute with this index, if there is one.
    pub fn attr_from_index(&self, index: usize) -> Option<Attr> {
        self.attributes
            .attrs
            .contains(index)
            .then(|| Attr::new(index))
    }

    /// Interns a set.
    pub fn intern_attr_set(&self, attrs: &[Attr]) -> AttrSet {
        let make = || SetData {
            attrs: attrs.into(),
            summary: AttrSummary::of(attrs.iter().map(|&attr| self.attr(attr))),
        };
        AttrSet::new(
            self.attributes
                .sets
                .intern_with(short_hash(attrs), attrs, make),
        )
    }

    /// The attributes of a set.
    #[inline]
    pub fn attr_set(&self, set: AttrSet) -> &[Attr] {
        &self.attributes.sets.get(set.index()).attrs
    }

    /// Every set that was interned, whether or not it is in use.
    pub(crate) fn attr_sets(&self) -> impl Iterator<Item = AttrSet> + use<> {
        (0..self.attributes.sets.len()).map(AttrSet::new)
    }

    /// What each attribute of a set is.
    #[inline]
    pub fn attrs(&self, set: AttrSet) -> impl DoubleEndedIterator<Item = &AttrData> + Clone {
        self.attr_set(set).iter().map(|&attr| self.attr(attr))
    }

    /// The arguments of an attribute. If it is there twice, the last counts.
    pub fn find_attr(&self, set: AttrSet, kind: AttrKind) -> Option<&AttrValue> {
        if !self.attr_summary(set).may_have(kind) {
            return None;
        }
        self.attrs(set).rev().find_map(|attr| match attr {
            AttrData::Known(found, value) if *found == kind => Some(value),
            _ => None,
        })
    }

    /// Whether a set has an attribute, as it is spelled.
    pub fn has_attr(&self, set: AttrSet, kind: AttrKind) -> bool {
        self.find_attr(set, kind).is_some()
    }

    /// What the attributes of a whole function or call say, memory aside.
    #[inline]
    pub fn stated_effects(&self, set: AttrSet) -> Effects {
        self.attr_summary(set).effects
    }

    /// The memory that the attributes of a whole function or call let it touch, in any spelling.
    #[inline]
    pub fn stated_memory(&self, set: AttrSet) -> MemoryEffects {
        self.attr_summary(set).memory
    }

    #[inline]
    fn attr_summary(&self, set: AttrSet) -> &AttrSummary {
        &self.attributes.sets.get(set.index()).summary
    }

    /// The attributes of `set` for which `keep` holds.
    pub fn filter_attrs(&self, set: AttrSet, mut keep: impl FnMut(&AttrData) -> bool) -> AttrSet {
        let mut attrs = self.attr_set(set).to_vec();
        attrs.retain(|&attr| keep(self.attr(attr)));
        self.intern_attr_set(&attrs)
    }

    /// Interns the attributes of a function or call.
    pub fn intern_attr_list(&self, mut data: AttrListData) -> AttrList {
        while data.params.last() == Some(&AttrSet::EMPTY) {
            data.params.pop();
        }
        AttrList::new(self.attributes.lists.intern(data))
    }

    /// The attributes of a function or call.
    #[inline]
    pub fn attr_list(&self, list: AttrList) -> &AttrListData {
        self.attributes.lists.get(list.index())
    }

    /// The attributes at one place.
    #[inline]
    pub fn attrs_at(&self, list: AttrList, place: AttrPlace) -> AttrSet {
        let data = self.attr_list(list);
        match place {
            AttrPlace::Function => data.function,
            AttrPlace::Result => data.result,
            AttrPlace::Param(position) => data.params.get(position).copied().unwrap_or_default(),
        }
    }

    /// `list` with the attributes at one place replaced.
    pub fn with_attrs_at(&self, list: AttrList, place: AttrPlace, set: AttrSet) -> AttrList {
        let mut data = self.attr_list(list).clone();
        match place {
            AttrPlace::Function => data.function = set,
            AttrPlace::Result => data.result = set,
            AttrPlace::Param(position) => {
                data.params
                    .resize(data.params.len().max(position + 1), AttrSet::EMPTY);
                data.params[position] = set;
            }
        }
        self.intern_attr_list(data)
    }

    /// Every list that was interned, whether or not it is in use.
    pub(crate) fn attr_lists(&self) -> impl Iterator<Item = &AttrListData> {
        (0..self.attributes.lists.len()).map(|index| self.attributes.lists.get(index))
    }

    pub(crate) fn attr_groups(&self) -> &[(u32, AttrSet)] {
        &self.attributes.groups
    }

    pub(crate) fn set_attr_groups(&mut self, groups: Vec<(u32, AttrSet)>) {
        self.attributes.groups = groups;
    }
}

//! Attributes of functions, parameters, calls and variables.

use super::interner::Interner;
use super::{Str, Tables, Type};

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
#[non_exhaustive]
pub enum AttrData {
    /// `nounwind`, `align 8`, `memory(argmem: read)`
    Keyword {
        /// The keyword.
        name: Str,
        /// The arguments, if it has any.
        args: Box<[Term]>,
    },
    /// `"key"` or `"key"="value"`
    String {
        /// The key.
        key: Str,
        /// The value, which is [`Str::EMPTY`] if there is none.
        value: Str,
    },
}

impl AttrData {
    /// The keyword or the key.
    pub fn name(&self) -> Str {
        match *self {
            Self::Keyword { name, .. } => name,
            Self::String { key, .. } => key,
        }
    }

    /// A keyword's arguments.
    pub fn args(&self) -> &[Term] {
        match self {
            Self::Keyword { args, .. } => args,
            Self::String { .. } => &[],
        }
    }

    /// Whether it is a string attribute.
    pub fn is_string(&self) -> bool {
        matches!(self, Self::String { .. })
    }
}

/// An argument of an attribute, or a part of a module summary.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
#[non_exhaustive]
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
#[non_exhaustive]
pub struct AttrListData {
    /// Those of the whole function or call, with groups expanded.
    pub function: AttrSet,
    /// Those of the result.
    pub result: AttrSet,
    /// Those of each parameter. Interning drops empty sets from the end.
    pub params: Vec<AttrSet>,
}

pub(super) struct AttrTables {
    attrs: Interner<AttrData>,
    sets: Interner<Box<[Attr]>>,
    lists: Interner<AttrListData>,
    /// The input's `attributes #N`, in its order.
    groups: Vec<(u32, AttrSet)>,
}

impl AttrTables {
    pub(super) fn new() -> Self {
        let (sets, lists) = (Interner::new(), Interner::new());
        sets.intern(Box::default());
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
        AttrSet::new(self.attributes.sets.intern_ref(attrs))
    }

    /// The attributes of a set.
    #[inline]
    pub fn attr_set(&self, set: AttrSet) -> &[Attr] {
        self.attributes.sets.get(set.index())
    }

    /// Every set that was interned, whether or not it is in use.
    pub(crate) fn attr_sets(&self) -> impl Iterator<Item = AttrSet> + use<> {
        (0..self.attributes.sets.len()).map(AttrSet::new)
    }

    /// The keyword attribute called `name`. If it is there twice, the last counts.
    pub fn find_attr(&self, set: AttrSet, name: impl AsRef<[u8]>) -> Option<&AttrData> {
        let mut attrs = self.attr_set(set).iter().map(|&attr| self.attr(attr));
        attrs.rfind(|attr| !attr.is_string() && self.bytes(attr.name()) == name.as_ref())
    }

    /// The attributes of `set` for which `keep` holds.
    pub(crate) fn filter_attrs(
        &self,
        set: AttrSet,
        mut keep: impl FnMut(&AttrData) -> bool,
    ) -> AttrSet {
        let mut attrs = self.attr_set(set).to_vec();
        attrs.retain(|&attr| keep(self.attr(attr)));
        self.intern_attr_set(&attrs)
    }

    /// Interns the attributes of a function or call.
    pub(crate) fn intern_attr_list(&self, mut data: AttrListData) -> AttrList {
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

//! Attributes by what they mean, in the spelling of any LLVM.
//!
//! Four things have been spelled in more than one way: the memory that a function touches, what
//! it captures, whether null is an address, and how it treats denormal floats.

mod denormals;
mod memory;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::schema::{Access, AttrKind, AttrRole, MemoryEffects};
use crate::{Attr, AttrData, AttrPlace, AttrValue, Tables};

/// The key that said what `null_pointer_is_valid` does.
const NULL_IS_VALID: &[u8] = b"null-pointer-is-valid";

/// How an attribute is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttrName<'a> {
    /// By its keyword.
    Keyword(&'a [u8]),
    /// By its quoted key.
    Key(&'a [u8]),
}

impl<'a> AttrName<'a> {
    /// The name that an attribute has.
    pub fn of(tables: &'a Tables, attr: Attr) -> Self {
        let data = tables.attr(attr);
        match data.is_string() {
            true => Self::Key(data.name(tables)),
            false => Self::Keyword(data.name(tables)),
        }
    }

    fn kind(self) -> Option<AttrKind> {
        match self {
            Self::Keyword(word) => AttrKind::from_keyword(word),
            Self::Key(_) => None,
        }
    }
}

/// The attributes at one place of a function or call, to ask and to edit.
pub struct Attrs<'a> {
    tables: &'a Tables,
    is_whole: bool,
    list: Vec<Attr>,
}

impl<'a> Attrs<'a> {
    /// Starts with `list`, which is at `place`.
    pub fn new(tables: &'a Tables, list: &[Attr], place: AttrPlace) -> Self {
        Self {
            tables,
            is_whole: place == AttrPlace::Function,
            list: list.to_vec(),
        }
    }

    /// The attributes as they are now.
    pub fn into_list(self) -> Vec<Attr> {
        self.list
    }

    /// The attribute that has this name, or else one that says or implies the same.
    ///
    /// For a name without arguments that is one of the list. For `memory`, `captures` and the
    /// others whose arguments tell, it is spelled as it was asked for.
    pub fn find(&self, name: AttrName<'_>) -> Option<Attr> {
        let tables = self.tables;
        let mut attrs = self.list.iter().copied();
        if let Some(attr) = attrs.rfind(|&attr| AttrName::of(tables, attr) == name) {
            return Some(attr);
        }
        match (name.kind(), name) {
            (Some(AttrKind::NoCapture), _) => self
                .of_kind(AttrKind::Captures)
                .filter(|&attr| *tables.attr(attr) == captures_nothing()),
            (Some(AttrKind::Captures), _) => self
                .of_kind(AttrKind::NoCapture)
                .map(|_| tables.intern_attr(captures_nothing())),
            // An LLVM that has the keyword ignores the key.
            (Some(kind @ AttrKind::NullPointerIsValid), _) => self
                .null_is_valid_key()
                .filter(|_| !tables.dialect.all_read(kind.versions())),
            (_, AttrName::Key(NULL_IS_VALID)) => self
                .of_kind(AttrKind::NullPointerIsValid)
                .map(|_| self.string(NULL_IS_VALID, b"true")),
            (Some(kind), _) if kind.role() == AttrRole::Memory => self.find_memory(kind),
            _ => self.find_denormals(name),
        }
    }

    /// Removes what has this name in any spelling, and each promise that implies it.
    pub fn remove(&mut self, name: AttrName<'_>) {
        use AttrKind::*;
        let tables = self.tables;
        let others: &[AttrKind] = match (name.kind(), name) {
            (Some(kind), _) if kind.role() == AttrRole::Memory => return self.remove_memory(kind),
            (Some(NoFree), _) if self.is_whole => {
                self.allow_writes_if_none();
                &[]
            }
            // LLVM infers these two again from the others.
            (Some(NoSync), _) if self.effects() == MemoryEffects::NONE => {
                self.remove_memory(ReadNone);
                &[]
            }
            (Some(WillReturn), _) if !self.effects().anywhere().contains(Access::WRITE) => {
                &[MustProgress]
            }
            (Some(NoCapture | Captures), _) => &[NoCapture, Captures],
            (Some(NonNull | DereferenceableOrNull), _) => &[Dereferenceable],
            (Some(NoUndef), _) => &[Dereferenceable, DereferenceableOrNull],
            (Some(MustProgress), _) => &[WillReturn],
            (Some(NullPointerIsValid), _) | (_, AttrName::Key(NULL_IS_VALID)) => {
                self.list
                    .retain(|&attr| AttrName::of(tables, attr) != AttrName::Key(NULL_IS_VALID));
                &[NullPointerIsValid]
            }
            _ => {
                self.remove_denormals(name);
                &[]
            }
        };
        self.remove_kinds(|kind| others.contains(&kind));
        self.list.retain(|&attr| AttrName::of(tables, attr) != name);
    }

    /// Adds an attribute in the place of any that answers the same question, as the module's LLVM
    /// spells it. A promise or a hint that this LLVM cannot state is weakened or left out. Anything
    /// else is added as it is, for the verifier to refuse.
    pub fn add(&mut self, attr: Attr) {
        if let Some(attr) = self.make_room_for(attr) {
            self.put(attr);
        }
    }

    /// [Adds](Self::add) each in turn, without searching the list for each.
    pub fn add_all(&mut self, attrs: &[Attr]) {
        if attrs.is_empty() {
            return;
        }
        for &attr in attrs {
            match self.make_room_for(attr) {
                // There are only so many known keywords, and other spellings look for them.
                Some(attr) if self.kind_of(attr).is_some() => self.put(attr),
                other => self.list.extend(other),
            }
        }
        let named = |&attr: &Attr| (AttrName::of(self.tables, attr), attr);
        let latest: IndexMap<_, _, FxBuildHasher> = self.list.iter().map(named).collect();
        self.list = latest.into_values().collect();
    }

    /// Brings the other spellings in line with `attr`, and returns what is still to be put in.
    fn make_room_for(&mut self, attr: Attr) -> Option<Attr> {
        let (tables, dialect) = (self.tables, self.tables.dialect);
        let data = tables.attr(attr);
        let is_read = dialect.all_read(data.versions());
        match data {
            AttrData::Known(_, AttrValue::Text(_)) | AttrData::Unknown(..) => Some(attr),
            AttrData::Known(kind, _) if kind.role() == AttrRole::Memory => {
                self.add_memory(attr);
                None
            }
            AttrData::Known(AttrKind::Captures | AttrKind::NoCapture, _) => {
                self.remove(AttrName::of(tables, attr));
                match is_read {
                    true => Some(attr),
                    false if *data == captures_nothing() => {
                        Some(tables.intern_attr(AttrKind::NoCapture.into()))
                    }
                    false => None,
                }
            }
            AttrData::Known(AttrKind::NullPointerIsValid, _) if !is_read => {
                Some(self.string(NULL_IS_VALID, b"true"))
            }
            AttrData::Known(AttrKind::UwTable, _) if !is_read => {
                Some(tables.intern_attr(AttrKind::UwTable.into()))
            }
            _ if self.add_denormals(attr) => None,
            // A typed pointer says the same.
            AttrData::Known(AttrKind::ElementType, _) if !is_read => None,
            AttrData::Known(kind, _) if kind.role().is_droppable() && !is_read => None,
            AttrData::String { .. }
                if AttrName::of(tables, attr) == AttrName::Key(NULL_IS_VALID) =>
            {
                self.remove(AttrName::Key(NULL_IS_VALID));
                let keyword = AttrKind::NullPointerIsValid;
                match dialect.all_read(keyword.versions()) {
                    true => (attr == self.string(NULL_IS_VALID, b"true"))
                        .then(|| tables.intern_attr(keyword.into())),
                    false => Some(attr),
                }
            }
            AttrData::Known(..) | AttrData::String { .. } => Some(attr),
        }
    }

    /// Adds an attribute in the place of one of its name, or else at the end.
    fn put(&mut self, attr: Attr) {
        let name = AttrName::of(self.tables, attr);
        match self
            .list
            .iter_mut()
            .rfind(|old| AttrName::of(self.tables, **old) == name)
        {
            Some(old) => *old = attr,
            None => self.list.push(attr),
        }
    }

    fn kind_of(&self, attr: Attr) -> Option<AttrKind> {
        self.tables.attr(attr).kind()
    }

    fn of_kind(&self, kind: AttrKind) -> Option<Attr> {
        (self.list.iter().copied()).rfind(|&attr| self.kind_of(attr) == Some(kind))
    }

    fn remove_kinds(&mut self, is_unwanted: impl Fn(AttrKind) -> bool) {
        let tables = self.tables;
        (self.list).retain(|&attr| !tables.attr(attr).kind().is_some_and(&is_unwanted));
    }

    fn string(&self, key: &[u8], value: &[u8]) -> Attr {
        let (key, value) = (self.tables.intern(key), self.tables.intern(value));
        self.tables.intern_attr(AttrData::String { key, value })
    }

    /// The value of the string attribute with this key.
    fn value_of(&self, key: &[u8]) -> Option<&'a [u8]> {
        let tables = self.tables;
        self.list
            .iter()
            .rev()
            .find_map(|&attr| match *tables.attr(attr) {
                AttrData::String { key: found, value } if tables.bytes(found) == key => {
                    Some(tables.bytes(value))
                }
                _ => None,
            })
    }

    fn null_is_valid_key(&self) -> Option<Attr> {
        (self.value_of(NULL_IS_VALID)? == b"true").then(|| self.string(NULL_IS_VALID, b"true"))
    }

    fn effects(&self) -> MemoryEffects {
        self.tables
            .stated_memory(self.tables.intern_attr_set(&self.list))
    }
}

/// `captures(none)`
pub(super) fn captures_nothing() -> AttrData {
    AttrData::Known(AttrKind::Captures, AttrValue::Number(0))
}

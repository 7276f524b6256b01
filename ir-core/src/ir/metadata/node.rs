//! The contents of a node.

use smallvec::SmallVec;

use super::location::Parts;
use super::{DebugLoc, Md, MdField, MdName};
use crate::schema::debug::{DiField, DiKind, FieldRow};
use crate::{Str, Tables};

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MdKind {
    /// `!{...}`
    Tuple,
    /// A specialised node that the schema knows.
    Debug(DiKind),
    /// Any other specialised node.
    Unknown(Str),
}

impl From<DiKind> for MdKind {
    #[inline]
    fn from(kind: DiKind) -> Self {
        Self::Debug(kind)
    }
}

impl MdKind {
    /// The kind that is spelled `bytes`, which are empty for a tuple.
    pub fn from_bytes(tables: &Tables, bytes: &[u8]) -> Self {
        match DiKind::from_name(bytes) {
            Some(kind) => Self::Debug(kind),
            None if bytes.is_empty() => Self::Tuple,
            None => Self::Unknown(tables.intern(bytes)),
        }
    }

    /// What the schema knows of a field of this kind of node.
    #[inline]
    pub fn field_row(self, name: MdName) -> Option<&'static FieldRow> {
        match (self, name) {
            (Self::Debug(kind), MdName::Known(name)) => Some(kind.row().field(name)?.1),
            _ => None,
        }
    }

    /// The name of a specialised node, such as `DILocation`.
    pub fn bytes(self, tables: &Tables) -> Option<&[u8]> {
        match self {
            Self::Tuple => None,
            Self::Debug(kind) => Some(kind.name().as_bytes()),
            Self::Unknown(name) => Some(tables.bytes(name)),
        }
    }
}

/// Locations and most variables need no allocation.
pub(super) type Fields = SmallVec<[MdField; 6]>;

/// The contents of a node.
#[derive(Clone, Debug, Default)]
pub struct MdNodeData {
    known: Option<DiKind>,
    unknown: Option<Str>,
    is_distinct: bool,
    pub(super) location: Parts,
    fields: Fields,
    /// Meaningful only for the nodes that the input numbered.
    pub(crate) number: u32,
    pub(crate) offset: u32,
}

/// What stands in for a node that has an id and no contents yet.
pub(super) static EMPTY_TUPLE: MdNodeData = MdNodeData {
    known: None,
    unknown: None,
    is_distinct: false,
    location: Parts::empty(),
    fields: SmallVec::new_const(),
    number: 0,
    offset: 0,
};

impl MdNodeData {
    /// A node with these fields.
    #[inline]
    pub fn new(kind: MdKind, is_distinct: bool, fields: &[MdField]) -> Self {
        let (known, unknown) = match kind {
            MdKind::Tuple => (None, None),
            MdKind::Debug(kind) => (Some(kind), None),
            MdKind::Unknown(name) => (None, Some(name)),
        };
        Self {
            known,
            unknown,
            is_distinct,
            location: match known {
                Some(DiKind::Location) => Parts::of(fields),
                _ => Parts::empty(),
            },
            fields: SmallVec::from_slice(fields),
            number: 0,
            offset: 0,
        }
    }

    /// An ordinary `DILocation`.
    #[inline(always)]
    pub fn of_location(location: DebugLoc, is_distinct: bool) -> Self {
        let (location, fields) = location.fields();
        Self {
            known: Some(DiKind::Location),
            unknown: None,
            is_distinct,
            location,
            fields,
            number: 0,
            offset: 0,
        }
    }

    pub(super) fn edit_fields(&mut self, edit: impl FnOnce(&mut Fields)) {
        edit(&mut self.fields);
        if self.is(DiKind::Location) {
            self.location = Parts::of(&self.fields);
        }
    }

    /// Its fields, if it is a `DILocation` as compilers write them.
    #[inline(always)]
    pub fn as_location(&self) -> Option<DebugLoc> {
        self.location.read(&self.fields)
    }

    /// What it is.
    #[inline]
    pub fn kind(&self) -> MdKind {
        match (self.known, self.unknown) {
            (Some(kind), _) => MdKind::Debug(kind),
            (None, Some(name)) => MdKind::Unknown(name),
            (None, None) => MdKind::Tuple,
        }
    }

    /// Its kind, if it is a specialised node that the schema knows.
    #[inline]
    pub fn debug_kind(&self) -> Option<DiKind> {
        self.known
    }

    /// Whether it is of this kind.
    #[inline]
    pub fn is(&self, kind: DiKind) -> bool {
        self.known == Some(kind)
    }

    /// Whether it is `distinct`.
    #[inline]
    pub fn is_distinct(&self) -> bool {
        self.is_distinct
    }

    /// The fields or operands, in the order in which they were written.
    #[inline]
    pub fn fields(&self) -> &[MdField] {
        &self.fields
    }

    /// The values of the fields.
    #[inline]
    pub fn operands(&self) -> impl ExactSizeIterator<Item = Md> + DoubleEndedIterator + '_ {
        self.fields.iter().map(|field| field.value())
    }

    /// The value of the field called `name`.
    #[inline]
    pub fn field(&self, name: DiField) -> Option<Md> {
        let found = self.fields.iter().find(|field| field.is(name));
        found.map(|field| field.value())
    }
}

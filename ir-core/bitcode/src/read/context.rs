//! What a module's records refer to by number. Every body is read against it.

use passmill_ir::{Align, AttrList, Const, Str, Tables, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bitstream::{Fields, Span, Stream, characters, entry, optional_entry};
use super::error::{Error, Result};
use super::layout::Layout;
use super::limits::Extent;
use crate::codes::{block, metadata, names};

/// A value that has a number.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) value: Value,
    pub(super) ty: Type,
}

/// The numbered values: symbols and constants, and in a body also its own.
#[derive(Clone, Default)]
pub(super) struct Values {
    pub(super) slots: Vec<Slot>,
    /// That of each value up to the last constant that has operands. The rest are leaves.
    pub(super) extents: Vec<Extent>,
}

impl Values {
    /// The value with this number, which has to be a constant.
    pub(super) fn constant(&self, number: u64) -> Result<Const> {
        let slot = entry(&self.slots, "value", number)?;
        let constant = slot.value.as_const();
        constant.ok_or_else(|| Error::new(format_args!("value {number} must be a constant")))
    }
}

pub(super) struct Context<'a> {
    pub(super) stream: Stream<'a>,
    /// The LLVM whose records these are. One before 7 counts as 7.
    pub(super) llvm: u32,
    /// Debug info is dropped.
    pub(super) is_before_7: bool,
    pub(super) types: Vec<Type>,
    pub(super) attribute_lists: Vec<AttrList>,
    /// The lists whose `byval` and the like get their types where they are used.
    pub(super) untyped_lists: FxHashSet<AttrList>,
    pub(super) values: Values,
    pub(super) names: Names,
    /// How many parts a type or a constant may have.
    pub(super) max_parts: u32,
    pub(super) alloca_address_space: u32,
}

impl Context<'_> {
    #[inline(always)]
    pub(super) fn ty(&self, number: u64) -> Result<Type> {
        entry(&self.types, "type", number)
    }

    pub(super) fn attribute_list(&self, field: u64) -> Result<AttrList> {
        let list = optional_entry(&self.attribute_lists, "attribute list", field)?;
        Ok(list.unwrap_or_default())
    }

    /// The name of a kind of attachment.
    #[inline]
    pub(super) fn kind(&self, number: u64) -> Result<Str> {
        let kind = self.names.kinds.get(&number).copied();
        kind.ok_or_else(|| Error::undefined("kind of attachment", number))
    }
}

/// The names that records give as numbers.
#[derive(Default)]
pub(super) struct Names {
    pub(super) kinds: FxHashMap<u64, Str>,
    pub(super) bundle_tags: Vec<Str>,
    scopes: Vec<Str>,
}

impl Names {
    pub(super) fn read(stream: &Stream<'_>, layout: &Layout, tables: &Tables) -> Result<Self> {
        let mut found = Self::default();
        let mut buffer = Vec::new();
        let intern = |fields: &[u64]| tables.intern(characters(fields));
        let spans = [
            block::METADATA_KINDS,
            block::BUNDLE_TAGS,
            block::SYNC_SCOPES,
        ];
        for span in spans.into_iter().flat_map(|kind| layout.blocks(kind)) {
            let Span { kind, .. } = span;
            stream.records(span, &mut buffer, |record| {
                let mut fields = Fields(record.fields);
                match (kind, record.code) {
                    (block::METADATA_KINDS, metadata::KIND) => {
                        let number = fields.next()?;
                        ensure!(!fields.is_empty(), "a kind of attachment needs a name");
                        found.kinds.insert(number, intern(fields.0));
                    }
                    (block::BUNDLE_TAGS, names::BUNDLE_TAG) => {
                        found.bundle_tags.push(intern(fields.0));
                    }
                    (block::SYNC_SCOPES, names::SYNC_SCOPE) => found.scopes.push(intern(fields.0)),
                    (_, code) => return Err(Error::unknown("record", code)),
                }
                Ok(())
            })?;
        }
        Ok(found)
    }

    /// A synchronisation scope. `None` is the whole system.
    pub(super) fn scope(&self, tables: &Tables, number: u64) -> Result<Option<Str>> {
        Ok(match number {
            names::SYSTEM_SCOPE => None,
            names::SINGLE_THREAD_SCOPE => Some(tables.intern("singlethread")),
            _ => Some(entry(&self.scopes, "synchronisation scope", number)?),
        })
    }
}

/// An alignment, which is stored as one more than its logarithm, or as 0 if there is none.
#[inline(always)]
pub(super) fn alignment(field: u64) -> Result<Option<Align>> {
    match field {
        0 => Ok(None),
        1..=33 => Ok(Align::from_bytes(1 << (field - 1))),
        _ => Err(Error::new("an alignment can be at most 2^32")),
    }
}

pub(super) fn address_space(field: u64) -> Result<u32> {
    ensure!(
        field <= Type::MAX_ADDRESS_SPACE.into(),
        "an address space must fit in 24 bits"
    );
    Ok(field as u32)
}

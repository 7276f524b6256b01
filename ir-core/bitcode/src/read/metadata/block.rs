//! The records of metadata blocks, and the numbers that they define.

use passmill_ir::{DiKind, Md, MdBatch, MdField, MdKind, MdNode, Tables};

use super::debug::Draft;
use super::locations::Locations;
use super::{ModuleMetadata, Operand, Wrapped, as_metadata};
use crate::codes::metadata;
use crate::read::bitstream::{Bits, Fields, Record, Span, characters, narrow};
use crate::read::context::{Context, Slot};
use crate::read::error::{Error, Result};

/// Records that are kept for later, each after a key.
pub(super) struct Kept<K> {
    /// With each key, where its fields end.
    keys: Vec<(K, usize)>,
    fields: Vec<u64>,
}

impl<K> Default for Kept<K> {
    fn default() -> Self {
        Self {
            keys: Vec::new(),
            fields: Vec::new(),
        }
    }
}

impl<K: Copy> Kept<K> {
    fn push(&mut self, key: K, fields: &[u64]) {
        self.fields.extend_from_slice(fields);
        self.keys.push((key, self.fields.len()));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (K, &[u64])> {
        let mut start = 0;
        let keys = self.keys.iter();
        keys.map(move |&(key, end)| (key, &self.fields[std::mem::replace(&mut start, end)..end]))
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.fields.clear();
    }
}

#[derive(Clone, Copy)]
enum Item {
    Md(Md),
    Local(Wrapped),
    /// A range of `Numbers::listed`.
    List(u32, u32),
}

/// What each number stands for so far.
pub(super) struct Numbers<'m> {
    outer: &'m [Md],
    own: Vec<Item>,
    listed: Vec<Wrapped>,
}

impl Numbers<'_> {
    #[inline(always)]
    pub(super) fn get(&self, number: u64) -> Option<Operand<'_>> {
        let Some(own) = number.checked_sub(self.outer.len() as u64) else {
            return Some(Operand::Md(self.outer[number as usize]));
        };
        Some(match *self.own.get(usize::try_from(own).ok()?)? {
            Item::Md(metadata) => Operand::Md(metadata),
            Item::Local(value) => Operand::Local(value),
            Item::List(start, end) => Operand::List(&self.listed[start as usize..end as usize]),
        })
    }

    /// The operand of a node that a field names by one more than its number, or by 0.
    #[inline(always)]
    pub(super) fn operand(&self, field: u64) -> std::result::Result<Md, Stop> {
        let Some(number) = field.checked_sub(1) else {
            return Ok(Md::Null);
        };
        match self.get(number) {
            Some(Operand::Md(metadata)) => Ok(metadata),
            Some(_) => Err(Error::new("a node cannot hold a value of a function").into()),
            None => Err(Stop::Ahead(number)),
        }
    }
}

/// Why a node was not made.
pub(super) enum Stop {
    /// It names this number, which is not defined yet.
    Ahead(u64),
    Fault(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

impl Stop {
    /// The error once everything is defined.
    pub(super) fn into_error(self) -> Error {
        match self {
            Self::Ahead(number) => Error::undefined("metadata", number),
            Self::Fault(error) => error,
        }
    }
}

/// Reads the blocks of the module, or of one body after another.
pub(super) struct Blocks<'m> {
    pub(super) module: &'m ModuleMetadata,
    pub(super) tables: &'m Tables,
    pub(super) batch: MdBatch<'m>,
    pub(super) numbers: Numbers<'m>,
    pub(super) locations: Locations,
    /// The fields of the node that is being made.
    pub(super) fields: Vec<MdField>,
    pub(super) draft: Draft,
    /// The nodes that name a later number, each with its record's code.
    waiting: Kept<(MdNode, u32)>,
    /// Named metadata and the symbols' attachments, by code.
    roots: Kept<u32>,
    buffer: Vec<u64>,
}

impl<'m> Blocks<'m> {
    pub(super) fn new(module: &'m ModuleMetadata, tables: &'m Tables) -> Self {
        Self {
            module,
            tables,
            batch: MdBatch::new(tables),
            numbers: Numbers {
                outer: &module.by_number,
                own: Vec::new(),
                listed: Vec::new(),
            },
            locations: Locations::default(),
            fields: Vec::new(),
            draft: Draft::default(),
            waiting: Kept::default(),
            roots: Kept::default(),
            buffer: Vec::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.numbers.own.clear();
        self.numbers.listed.clear();
        self.locations.clear();
        self.waiting.clear();
        self.roots.clear();
    }

    pub(super) fn has_roots(&self) -> bool {
        !self.roots.keys.is_empty()
    }

    /// The module's metadata by number, its locations, and the records that need `&mut Tables`.
    pub(super) fn finish_module(self) -> (Vec<Md>, Locations, Kept<u32>) {
        let metadata = |item| match item {
            Item::Md(metadata) => metadata,
            // No body's value has a number here.
            Item::Local(_) | Item::List(..) => Md::Null,
        };
        let by_number = self.numbers.own.into_iter().map(metadata).collect();
        (by_number, self.locations, self.roots)
    }

    pub(super) fn read(
        &mut self,
        context: &Context<'_>,
        spans: &[Span],
        values: &[Slot],
    ) -> Result<()> {
        let mut buffer = std::mem::take(&mut self.buffer);
        for &span in spans {
            let visit = |record: Record<'_, '_>| self.record(context, record, values);
            context.stream.records(span, &mut buffer, visit)?;
        }
        self.buffer = buffer;
        let mut waiting = std::mem::take(&mut self.waiting);
        for ((node, code), fields) in waiting.iter() {
            let filled = self.fill(node, code, fields);
            filled.map_err(|stop| context.stream.place_in(stop.into_error(), spans[0]))?;
        }
        waiting.clear();
        self.waiting = waiting;
        Ok(())
    }

    #[inline]
    fn record(
        &mut self,
        context: &Context<'_>,
        record: Record<'_, '_>,
        values: &[Slot],
    ) -> Result<()> {
        let Record { code, fields, .. } = record;
        let item = match code {
            metadata::VALUE => {
                let [ty, number] = Fields(fields).array()?;
                let (ty, number) = (context.ty(ty)?, narrow(number)?);
                let slot = values.get(number as usize);
                match slot.and_then(|slot| slot.value.as_const()) {
                    Some(constant) => Item::Md(as_metadata(self.tables, constant)?),
                    None => Item::Local(Wrapped::Local { ty, number }),
                }
            }
            metadata::STRING_OLD => Item::Md(Md::String(self.tables.intern(characters(fields)))),
            metadata::STRINGS => return self.strings(record),
            metadata::NAME | metadata::NAMED_NODE | metadata::SYMBOL_ATTACHMENT => {
                self.roots.push(code, fields);
                return Ok(());
            }
            metadata::INDEX | metadata::INDEX_OFFSET => return Ok(()),
            metadata::NODE | metadata::DISTINCT_NODE => return self.node(code, fields),
            _ => match DiKind::from_bitcode(code) {
                None => return Err(Error::unknown("record", code)),
                Some(_) if context.is_before_7 => Item::Md(Md::Null),
                Some(DiKind::ArgList) => self.list(fields)?,
                Some(_) => return self.node(code, fields),
            },
        };
        self.numbers.own.push(item);
        Ok(())
    }

    fn strings(&mut self, record: Record<'_, '_>) -> Result<()> {
        let cut_off = || Error::new("the strings are cut off");
        let [count, offset] = Fields(record.fields).array()?;
        let parts = record.blob.split_at_checked(narrow(offset)? as usize);
        let (lengths, mut text) = parts.ok_or_else(cut_off)?;
        let mut lengths = Bits::new(lengths);
        for _ in 0..count {
            let string = text.split_off(..narrow(lengths.vbr6())? as usize);
            let string = string.filter(|_| !lengths.is_past_end());
            let string = self.tables.intern(string.ok_or_else(cut_off)?);
            self.numbers.own.push(Item::Md(Md::String(string)));
        }
        Ok(())
    }

    fn list(&mut self, fields: &[u64]) -> Result<Item> {
        let start = narrow(self.numbers.listed.len() as u64)?;
        for &number in fields {
            let value = match self.numbers.get(number) {
                Some(Operand::Local(value)) => value,
                Some(Operand::Md(Md::Const(constant))) => Wrapped::Const(constant),
                _ => return Err(Error::new("a DIArgList holds only values")),
            };
            self.numbers.listed.push(value);
        }
        Ok(Item::List(start, narrow(self.numbers.listed.len() as u64)?))
    }

    /// The id of another node.
    #[inline]
    pub(super) fn reserve(&mut self) -> Result<MdNode> {
        let node = self.batch.reserve();
        node.ok_or_else(|| Error::new("the module has too many metadata nodes"))
    }

    #[inline]
    fn node(&mut self, code: u32, fields: &[u64]) -> Result<()> {
        let node = self.reserve()?;
        self.numbers.own.push(Item::Md(Md::Node(node)));
        match self.fill(node, code, fields) {
            Ok(()) => {}
            Err(Stop::Ahead(_)) => self.waiting.push((node, code), fields),
            Err(Stop::Fault(error)) => return Err(error),
        }
        Ok(())
    }

    fn fill(&mut self, node: MdNode, code: u32, fields: &[u64]) -> std::result::Result<(), Stop> {
        self.fields.clear();
        let (kind, is_distinct) = match DiKind::from_bitcode(code) {
            Some(DiKind::Location) => return self.location_node(node, fields),
            Some(kind) => (kind.into(), self.debug_fields(kind, fields)?),
            None => {
                for &field in fields {
                    match self.numbers.operand(field)? {
                        // LLVM's passes expect no `null` where a loop had a location.
                        Md::Null if field != 0 => {}
                        operand => self.fields.push(MdField::unnamed(operand)),
                    }
                }
                (MdKind::Tuple, code == metadata::DISTINCT_NODE)
            }
        };
        self.batch.fill(node, kind, is_distinct, &self.fields);
        Ok(())
    }
}

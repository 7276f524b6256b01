//! A first walk over a module's block, which finds its parts.
//!
//! LLVMs differ in the order of these, so they are read afterwards in the order of their needs.

use std::ops::Range;

use super::bitstream::{Cursor, Entry, Span, Stream};
use super::error::Result;
use crate::codes::block;

/// Records that were decoded to be looked at later, or more than once.
#[derive(Default)]
pub(super) struct Records {
    /// The code, the fields and the first bit of each.
    heads: Vec<(u32, Range<usize>, usize)>,
    fields: Vec<u64>,
}

impl Records {
    /// The records of a block. `inner` is given each block inside it.
    pub(super) fn read(
        stream: &Stream<'_>,
        span: Span,
        mut inner: impl FnMut(Span),
    ) -> Result<Self> {
        let (mut records, mut buffer) = (Self::default(), Vec::new());
        stream.enter(span, |cursor| {
            loop {
                match cursor.next(&mut buffer)? {
                    Entry::Record(record) => records.push(record.code, record.fields, cursor),
                    Entry::Block(span) => inner(span),
                    Entry::End => return Ok(()),
                }
            }
        })?;
        Ok(records)
    }

    fn push(&mut self, code: u32, fields: &[u64], cursor: &Cursor<'_, '_>) {
        let start = self.fields.len();
        self.fields.extend_from_slice(fields);
        self.heads
            .push((code, start..self.fields.len(), cursor.entry_start()));
    }

    /// The code, the fields and the first bit of each record.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &[u64], usize)> {
        let heads = self.heads.iter();
        heads.map(|(code, fields, bit)| (*code, &self.fields[fields.clone()], *bit))
    }

    /// The fields of each record that has this code.
    pub(super) fn with_code(&self, code: u32) -> impl Iterator<Item = &[u64]> {
        let found = self.iter().filter(move |record| record.0 == code);
        found.map(|record| record.1)
    }
}

/// A module's own records, and where its blocks are.
pub(super) struct Layout {
    pub(super) records: Records,
    pub(super) bodies: Vec<Span>,
    others: Vec<Span>,
}

impl Layout {
    /// Walks the module at `span`, and gives `stream` the module's abbreviations.
    pub(super) fn read(stream: &mut Stream<'_>, span: Span) -> Result<Self> {
        let (mut bodies, mut others) = (Vec::new(), Vec::new());
        let records = Records::read(stream, span, |inner| match inner.kind {
            block::FUNCTION => bodies.push(inner),
            _ => others.push(inner),
        })?;
        let layout = Self {
            records,
            bodies,
            others,
        };
        if let Some(info) = layout.blocks(block::INFO).next() {
            stream.read_info(info)?;
        }
        Ok(layout)
    }

    /// The blocks of one kind, in file order.
    pub(super) fn blocks(&self, kind: u32) -> impl Iterator<Item = Span> {
        let others = self.others.iter().copied();
        others.filter(move |span| span.kind == kind)
    }
}

//! The blocks that follow a body's instructions: names, attachments and use-list orders.

use std::hash::BuildHasher;

use passmill_ir::{Attachment, BodyBuilder, Md, UseOrders, Value};
use rustc_hash::FxBuildHasher;

use super::{Annotations, BodyReader};
use crate::codes::{metadata, names, use_list};
use crate::read::bitstream::{Fields, Span, entry};
use crate::read::context::{Context, Values};
use crate::read::error::{Error, Result};
use crate::read::limits::MAX_SET_LEN;
use crate::read::metadata::Operand;

impl Annotations {
    pub(super) fn clear(&mut self) {
        /// Clearing a table takes time by its capacity, which one large body must not set for all.
        const KEPT_CAPACITY: usize = 1024;
        self.attachments.clear();
        self.use_orders.clear();
        self.doubtful_names.clear();
        self.name_hashes.clear();
        self.name_hashes.shrink_to(KEPT_CAPACITY);
    }
}

impl BodyReader<'_> {
    pub(super) fn names(&mut self, span: Span, buffer: &mut Vec<u64>) -> Result<()> {
        self.context.stream.records(span, buffer, |record| {
            let mut fields = Fields(record.fields);
            let number = fields.next()?;
            let value = match record.code {
                names::VALUE => entry(&self.values.slots, "value", number)?.value,
                names::BLOCK => block(number, self.builder.block_count())?,
                code => return Err(Error::unknown("record", code)),
            };
            let Annotations {
                name,
                name_hashes,
                doubtful_names,
                ..
            } = &mut self.annotations;
            name.clear();
            name.extend(fields.0.iter().map(|&field| field as u8));
            ensure!(value.is_local(), "value {number} cannot have a name");
            ensure!(!name.contains(&0), "a name cannot have a zero byte");
            match name_hashes.insert(FxBuildHasher.hash_one(&name)) {
                true => self.builder.set_name(value, name),
                false => doubtful_names.push((value, name.clone())),
            }
            Ok(())
        })
    }

    pub(super) fn attachments(&mut self, span: Span, buffer: &mut Vec<u64>) -> Result<()> {
        self.context.stream.records(span, buffer, |record| {
            if record.code != metadata::ATTACHMENT {
                return Err(Error::unknown("record", record.code));
            }
            let (holder, pairs) = record.fields.as_rchunks();
            let inst = match *holder {
                [number] => match entry(&self.insts, "instruction", number)? {
                    None => return Ok(()),
                    inst => inst,
                },
                _ => None,
            };
            for &[kind, number] in pairs {
                let attachment = match self.metadata.get(number)? {
                    Operand::Md(Md::Node(node)) => Attachment {
                        kind: self.context.kind(kind)?,
                        node,
                    },
                    Operand::Md(Md::Null) if self.context.is_before_7 => continue,
                    _ => return Err(Error::new("only a node can be attached")),
                };
                let Some(inst) = inst else {
                    self.annotations.attachments.push(attachment);
                    continue;
                };
                ensure!(
                    self.builder.body().attachments(inst).len() < MAX_SET_LEN,
                    "an instruction can have at most {MAX_SET_LEN} attachments"
                );
                self.builder.attach(inst, attachment);
            }
            Ok(())
        })
    }
}

/// Adds the orders of a block to `orders`. They may be for `values` and for `blocks` blocks.
pub(in crate::read) fn read_use_orders(
    context: &Context<'_>,
    span: Span,
    values: &Values,
    blocks: usize,
    orders: &mut UseOrders,
    buffer: &mut Vec<u64>,
) -> Result<()> {
    context.stream.records(span, buffer, |record| {
        let Some((&number, indexes @ [_, _, ..])) = record.fields.split_last() else {
            return Err(Error::new("a use-list order needs at least two uses"));
        };
        let value = match record.code {
            use_list::VALUE => entry(&values.slots, "value", number)?.value,
            use_list::BLOCK => block(number, blocks)?,
            code => return Err(Error::unknown("record", code)),
        };
        orders.push(value, indexes.iter().map(|&index| index as u32));
        Ok(())
    })
}

fn block(number: u64, count: usize) -> Result<Value> {
    match number < count as u64 {
        true => Ok(BodyBuilder::block(number as usize).into()),
        false => Err(Error::undefined("block", number)),
    }
}

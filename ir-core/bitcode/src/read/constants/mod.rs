//! Blocks of constants, the module's and those of functions.

mod compound;
mod simple;

use passmill_ir::{BodyBuilder, Const, Tables, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::bitstream::{Entry, Fields, Span};
use super::context::{Context, Slot, Values};
use super::error::{Error, Result};
use super::limits::{Extent, MAX_ENTITIES};
use crate::codes::{block, constant};
use compound::Compound;

/// Reads blocks of constants on one thread.
pub(super) struct Constants<'r> {
    context: &'r Context<'r>,
    tables: &'r Tables,
    /// Constants of one field, by type, code and field. This spares the shared table's locks.
    scalars: FxHashMap<(Type, u32, u64), Const>,
    /// Those that have an operand whose record comes later, by number.
    waiting: Vec<Waiting>,
}

struct Waiting {
    number: usize,
    bit: usize,
    compound: Compound,
    /// How many operands have been looked at, once it is being resolved.
    progress: Option<usize>,
}

impl<'r> Constants<'r> {
    pub(super) fn new(context: &'r Context<'r>, tables: &'r Tables) -> Self {
        Self {
            context,
            tables,
            scalars: FxHashMap::default(),
            waiting: Vec::new(),
        }
    }

    /// Adds the constants of a block to `values`.
    pub(super) fn read(
        &mut self,
        span: Span,
        values: &mut Values,
        buffer: &mut Vec<u64>,
    ) -> Result<()> {
        self.waiting.clear();
        let mut ty = Type::I32;
        self.context.stream.enter(span, |cursor| {
            loop {
                let record = match cursor.next_inlined(buffer)? {
                    Entry::Record(record) => record,
                    Entry::Block(_) => continue,
                    Entry::End => return Ok(()),
                };
                let (code, mut fields) = (record.code, Fields(record.fields));
                if code == constant::SET_TYPE {
                    ty = self.constant_type(fields.next()?)?;
                    continue;
                }
                ensure!(
                    values.slots.len() < MAX_ENTITIES,
                    "there can be at most {MAX_ENTITIES} values"
                );
                let constant = match self.simple(ty, code, fields)? {
                    Some(constant) => Some(constant),
                    None => self.compound(ty, code, fields, values, cursor.entry_start())?,
                };
                let value =
                    constant.map_or(BodyBuilder::placeholder(self.waiting.len()), Into::into);
                values.slots.push(Slot { value, ty });
            }
        })?;
        (0..self.waiting.len()).try_for_each(|first| self.resolve(first, values))
    }

    #[inline]
    fn constant_type(&self, number: u64) -> Result<Type> {
        let ty = self.context.ty(number)?;
        let kind = self.tables.type_kind(ty);
        ensure!(
            !matches!(
                kind,
                TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Function(_)
            ),
            "no constant can have type {number}"
        );
        Ok(ty)
    }

    /// A constant that has operands, or `None` if it has to wait for one of them.
    fn compound(
        &mut self,
        ty: Type,
        code: u32,
        fields: Fields<'_>,
        values: &mut Values,
        bit: usize,
    ) -> Result<Option<Const>> {
        let compound = Compound::read(self.context, self.tables, ty, code, fields)?;
        let number = values.slots.len();
        if compound
            .operands
            .iter()
            .all(|&operand| is_made(values, operand))
        {
            return self.make(&compound, number, values).map(Some);
        }
        self.waiting.push(Waiting {
            number,
            bit,
            compound,
            progress: None,
        });
        Ok(None)
    }

    /// Makes a waiting constant, after all that it waits for.
    fn resolve(&mut self, first: usize, values: &mut Values) -> Result<()> {
        if self.waiting[first].progress.is_some() {
            return Ok(());
        }
        let mut stack = vec![first];
        while let Some(&top) = stack.last() {
            let waiting = &mut self.waiting[top];
            let (number, bit) = (waiting.number, waiting.bit);
            let place = |error| self.context.stream.place(error, block::CONSTANTS, bit);
            let (operands, progress) = (
                &waiting.compound.operands,
                waiting.progress.get_or_insert(0),
            );
            *progress += (operands[*progress..].iter())
                .take_while(|&&operand| is_made(values, operand))
                .count();
            let Some(&missing) = operands.get(*progress) else {
                let constant = self.make(&self.waiting[top].compound, number, values);
                values.slots[number].value = constant.map_err(place)?.into();
                stack.pop();
                continue;
            };
            let found =
                (self.waiting).binary_search_by_key(&missing, |waiting| waiting.number as u64);
            let next = found.map_err(|_| place(Error::undefined("constant", missing)))?;
            if self.waiting[next].progress.is_some() {
                return Err(place(Error::new("a constant is a part of itself")));
            }
            stack.push(next);
        }
        Ok(())
    }

    fn make(&self, compound: &Compound, number: usize, values: &mut Values) -> Result<Const> {
        let mut extent = Extent::LEAF;
        let operands = compound.operands.iter().map(|&operand| {
            let part = values.extents.get(operand as usize);
            extent.add(part.copied().unwrap_or(Extent::LEAF));
            values.constant(operand)
        });
        let operands = operands.collect::<Result<_>>()?;
        if values.extents.len() <= number {
            values.extents.resize(number + 1, Extent::LEAF);
        }
        values.extents[number] = extent.check("constant", self.context.max_parts)?;
        compound.make(self.context, self.tables, operands)
    }
}

fn is_made(values: &Values, number: u64) -> bool {
    let slot = usize::try_from(number)
        .ok()
        .and_then(|at| values.slots.get(at));
    slot.is_some_and(|slot| slot.value.as_const().is_some())
}

#[cold]
fn mistyped() -> Error {
    Error::new("a constant does not suit its type")
}

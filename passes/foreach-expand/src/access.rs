//! Moves one cell between its buffer and the kernel, touching no byte outside the cell.

use passmill_api::prelude::*;

use crate::alias::Tags;
use crate::cell::{Cell, Passing, Size};

/// How far apart the cells are in one loop.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// The size of a cell.
    Constant(u64),
    /// An integer of the pointer's index width.
    Runtime(Value),
}

/// The type in which offsets and sizes are computed.
pub(crate) fn index_type() -> Type {
    Type::int(
        Type::pointer(0)
            .index_width()
            .expect("the pass runs only where sizes are known"),
    )
}

impl Step {
    pub(crate) fn value(self) -> Value {
        match self {
            Step::Constant(bytes) => Constant::int(index_type(), bytes).into(),
            Step::Runtime(bytes) => bytes,
        }
    }
}

/// A stack slot that a cell passes through.
#[derive(Clone, Copy)]
struct Temporary {
    slot: Value,
    alignment: u64,
    /// How many bytes of the cell are copied.
    bytes: Value,
}

/// The way to a buffer's cells in one loop.
pub(crate) struct Access {
    passing: Passing,
    alignment: u64,
    temporary: Option<Temporary>,
    tags: Tags,
}

impl Access {
    /// Adds what is the same for every cell to the entry block, which `entry` is in.
    pub(crate) fn prepare(entry: &Builder, cell: &Cell, step: Step, tags: Tags) -> Access {
        let constant = |bytes: u64| Step::Constant(bytes).value();
        // The bytes that each cell is sure to have, if that is a constant.
        let certain = match (cell.size, step) {
            (Size::Exact(bytes) | Size::AtLeast(bytes), _) | (_, Step::Constant(bytes)) => {
                Some(bytes)
            }
            (Size::Usually(_) | Size::Unknown, Step::Runtime(_)) => None,
        };
        let temporary = match cell.passing {
            Passing::Address => None,
            Passing::Copy(alignment) => {
                let bytes = certain.map_or(step.value(), constant);
                let slot = entry
                    .insert(Operation::new(Opcode::ALLOCA, [bytes]).with_stored_type(Type::int(8)));
                slot.set_alignment(Some(alignment));
                Some(Temporary {
                    slot: slot.named("input_copy").into(),
                    alignment,
                    bytes,
                })
            }
            Passing::Value(ty) | Passing::Pieces(ty) => {
                let ty = memory_type(ty);
                let whole = ty.store_size().expect("a cell's type has a size");
                certain.is_none_or(|bytes| bytes < whole).then(|| {
                    let bytes = certain
                        .map_or_else(|| minimum(entry, step.value(), constant(whole)), constant);
                    let slot = entry.alloca(ty).named("cell");
                    let alignment = ty.alignment().unwrap_or(1);
                    // The bytes that a small cell lacks must not be undefined.
                    entry.store(Constant::zero(ty), slot);
                    Temporary {
                        slot: slot.into(),
                        alignment,
                        bytes,
                    }
                })
            }
        };
        let alignment = cell.alignment(matches!(step, Step::Constant(_)));
        Access {
            passing: cell.passing,
            alignment,
            temporary,
            tags,
        }
    }

    /// The arguments that carry the input cell at `address`.
    pub(crate) fn read(&self, builder: &Builder, address: Value) -> Vec<Value> {
        if let Some(Temporary {
            slot,
            alignment,
            bytes,
        }) = self.temporary
        {
            builder.memcpy((slot, alignment), (address, self.alignment), bytes);
        }
        let source = self.temporary.map_or(address, |temporary| temporary.slot);
        let load = |ty: Type| self.finish(builder.load(memory_type(ty), source).named("input"));
        match self.passing {
            Passing::Address | Passing::Copy(_) => vec![source],
            Passing::Value(ty) => vec![builder.zext_or_trunc(load(ty), ty)],
            Passing::Pieces(ty) => {
                let whole = load(ty);
                (0..ty.members().len() as u64)
                    .map(|field| builder.extract_value(whole, &[field]).into())
                    .collect()
            }
        }
    }

    /// Stores a kernel's result in the output cell at `address`.
    pub(crate) fn write(&self, builder: &Builder, address: Value, result: Value) {
        let value = builder.zext_or_trunc(result, memory_type(result.ty()));
        self.finish(builder.store(
            value,
            self.temporary.map_or(address, |temporary| temporary.slot),
        ));
        if let Some(Temporary {
            slot,
            alignment,
            bytes,
        }) = self.temporary
        {
            builder.memcpy((address, self.alignment), (slot, alignment), bytes);
        }
    }

    /// Gives a load or store of the cell itself its alignment and its tag.
    fn finish(&self, access: Instruction) -> Value {
        if self.temporary.is_some() {
            return access.into();
        }
        access.set_alignment(Some(self.alignment));
        self.tags.allocation(access)
    }
}

/// C keeps a `bool` in a whole byte.
fn memory_type(ty: Type) -> Type {
    if ty == Type::int(1) { Type::int(8) } else { ty }
}

fn minimum(builder: &Builder, a: Value, b: Value) -> Value {
    builder
        .select(builder.icmp(Predicate::ULT, a, b), a, b)
        .into()
}

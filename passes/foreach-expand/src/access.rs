//! Moves one cell between its buffer and the kernel, touching no byte outside the cell.

use passmill_api::prelude::*;

use crate::alias::Tags;
use crate::cell::{BUFFER_ALIGNMENT, Cell, Demands, Passing, Size};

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

impl Temporary {
    /// A slot for a cell of `size` bytes that is passed in memory.
    fn meeting(entry: &Builder, demands: Demands, size: Step) -> Temporary {
        let (slot, bytes) = match demands.ty {
            None => {
                let alloca = Operation::new(Opcode::ALLOCA, [size.value()]);
                let alloca = alloca.with_stored_type(Type::int(8));
                (entry.insert(alloca), size.value())
            }
            Some(ty) => {
                let bytes = match (stable_size(ty), size) {
                    (Some(whole), Step::Constant(size)) => Step::Constant(whole.min(size)).value(),
                    _ => minimum(entry, size.value(), size_of(entry, ty)),
                };
                (entry.alloca(ty), bytes)
            }
        };
        let alignment = demands.alignment.max(BUFFER_ALIGNMENT);
        slot.set_alignment(Some(alignment));
        slot.set_name(if demands.may_be_cell {
            "cell"
        } else {
            "input_copy"
        });
        Temporary {
            slot: slot.into(),
            alignment,
            bytes,
        }
    }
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
        let alignment = cell.alignment(matches!(step, Step::Constant(_)));
        let temporary = match cell.passing {
            Passing::Address => None,
            Passing::Memory(demands) => {
                let whole = demands.ty.and_then(stable_size);
                let is_met = demands.may_be_cell
                    && demands.alignment <= alignment
                    && whole.is_some()
                    && whole <= certain;
                (!is_met).then(|| {
                    Temporary::meeting(entry, demands, certain.map_or(step, Step::Constant))
                })
            }
            // No convention widens anything to a pointer.
            Passing::Value(ty) if ty.is_pointer() => None,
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
        Access {
            passing: cell.passing,
            alignment,
            temporary,
            tags,
        }
    }

    /// Where the kernel's value of the cell at `address` is.
    pub(crate) fn place(&self, address: Value) -> Value {
        self.temporary.map_or(address, |temporary| temporary.slot)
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
        let source = self.place(address);
        let load = |ty: Type| self.finish(builder.load(memory_type(ty), source).named("input"));
        match self.passing {
            Passing::Address | Passing::Memory(_) => vec![source],
            Passing::Value(ty) => vec![builder.zext_or_trunc(load(ty), ty)],
            Passing::Pieces(ty) => {
                let whole = load(ty);
                (0..ty.members().len() as u64)
                    .map(|field| builder.extract_value(whole, &[field]).into())
                    .collect()
            }
        }
    }

    /// Completes the output cell at `address`, from the kernel's result or from its place.
    pub(crate) fn write(&self, builder: &Builder, address: Value, result: Value) {
        if !result.ty().is_void() {
            let value = builder.zext_or_trunc(result, memory_type(result.ty()));
            self.finish(builder.store(value, self.place(address)));
        }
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

fn stable_size(ty: Type) -> Option<u64> {
    ty.alloc_size().filter(|_| ty.has_stable_size())
}

/// The size of a type, under whatever layout the module is built with.
fn size_of(builder: &Builder, ty: Type) -> Value {
    let null = Constant::zero(ty.pointer_to(0));
    let end = builder.gep(ty, null, &[Constant::i32(1).into()]);
    builder.cast(Opcode::PTR_TO_INT, end, index_type()).into()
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

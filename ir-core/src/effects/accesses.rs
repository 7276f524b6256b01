//! The memory that an instruction itself reads and writes, and whether it may be instrumented.

use smallvec::SmallVec;

use super::use_of_argument;
use crate::schema::intrinsics::{self, Change, Intrinsic, Role, Shape};
use crate::schema::{Access, AttrRole, Location};
use crate::{
    Align, AttrKind, AttrList, AttrPlace, AttrValue, Body, Const, ConstKind, Flags, Inst, Opcode,
    SymbolData, Tables, Type, Value, ValueKind,
};

/// One access of memory through an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryAccess {
    /// Which operand is the address. For [`LaneLayout::Scattered`] it is a vector of them.
    pub operand: usize,
    /// Whether it reads, writes or both.
    pub access: Access,
    /// What it covers.
    pub extent: Extent,
    /// The alignment in bytes that the instruction states for the address, or for each of them.
    pub alignment: Option<u64>,
    /// Whether it is volatile.
    pub is_volatile: bool,
    /// Whether it is atomic, as a whole or element by element.
    pub is_atomic: bool,
}

/// What an access covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The store size of this type.
    Type(Type),
    /// This many bytes, which may be none.
    Bytes(Value),
    /// Some lanes of a vector.
    Lanes {
        /// The type of the vector.
        vector: Type,
        /// Which lanes.
        mask: Value,
        /// Only lanes below this number count.
        limit: Option<Value>,
        /// Where they are.
        layout: LaneLayout,
    },
    /// Any bytes of the object, or none.
    Unknown,
}

/// Where in memory the lanes of a vector are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneLayout {
    /// As in a whole vector at the address.
    Consecutive,
    /// Those that count follow each other from the address on.
    Packed,
    /// Each at its own address.
    Scattered,
    /// Each this signed number of bytes after the one before.
    Strided(Value),
}

/// The accesses of one instruction.
pub type MemoryAccesses = SmallVec<[MemoryAccess; 2]>;

/// The accesses that `inst` itself makes, in the order of its operands. It need not be valid.
///
/// A call of a function has only the copies of its `byval` arguments, and assembly only its operands
/// in memory. What they do besides is in [`memory_of_call`](super::memory_of_call).
pub fn memory_accesses(tables: &Tables, body: &Body, inst: Inst) -> MemoryAccesses {
    let (data, operands) = (body.inst(inst), body.operands(inst));
    let value_at = |index: usize| {
        let value = operands.get(index);
        value.map_or(Extent::Unknown, |&it| {
            Extent::Type(body.value_type(tables, it))
        })
    };
    let (operand, access, extent) = match data.opcode {
        Opcode::Load => (0, Access::READ, Extent::Type(data.ty)),
        Opcode::Store => (1, Access::WRITE, value_at(0)),
        Opcode::CmpXchg | Opcode::AtomicRmw => (0, Access::all(), value_at(1)),
        Opcode::VaArg => (0, Access::all(), Extent::Unknown),
        opcode if opcode.is_call() => {
            let mut accesses = of_call(tables, body, inst);
            let attrs = tables.details(data.details).attrs;
            for access in accesses.iter_mut().filter(|it| it.alignment.is_none()) {
                let attrs = tables.attrs_at(attrs, AttrPlace::Param(access.operand));
                if let Some(&AttrValue::Number(bytes)) = tables.find_attr(attrs, AttrKind::Align) {
                    access.alignment = Some(bytes);
                }
            }
            return accesses;
        }
        _ => return MemoryAccesses::new(),
    };
    smallvec::smallvec![MemoryAccess {
        operand,
        access,
        extent,
        alignment: data.align.map(Align::bytes),
        is_volatile: data.flags.contains(Flags::VOLATILE),
        is_atomic: data.ordering.is_some(),
    }]
}

impl MemoryAccess {
    fn plain(operand: usize, access: Access, extent: Extent) -> Self {
        Self {
            operand,
            access,
            extent,
            alignment: None,
            is_volatile: false,
            is_atomic: false,
        }
    }
}

fn of_call(tables: &Tables, body: &Body, call: Inst) -> MemoryAccesses {
    let args = body.call_args(tables, call);
    let callee = body.callee(call).and_then(|callee| callee.as_const());
    if let Some(ConstKind::InlineAsm(asm)) = callee.map(|callee| tables.const_kind(callee)) {
        let positions = asm.indirect_arguments(tables);
        let access = |operand| MemoryAccess::plain(operand, Access::all(), Extent::Unknown);
        return positions
            .filter(|&it| it < args.len())
            .map(access)
            .collect();
    }
    let callee = body.called_symbol(tables, call);
    let name = callee.map_or(&[][..], |callee| tables.symbol_name_bytes(callee));
    if !name.starts_with(b"llvm.") {
        let own = tables.details(body.inst(call).details).attrs;
        let of_callee = callee.and_then(|callee| Some(tables.symbol(callee).function()?.attrs));
        let lists = [own, of_callee.unwrap_or_default()];
        let copy = |(operand, &arg)| {
            let extent = copied(tables, lists, operand, body.value_type(tables, arg))?;
            Some(MemoryAccess::plain(operand, Access::READ, extent))
        };
        return args.iter().enumerate().filter_map(copy).collect();
    }
    let row = intrinsics::named(name).find(|row| row.params.len() == args.len());
    let allowed = |position| use_of_argument(tables, body, call, position).access;
    match row {
        Some(row) => of_intrinsic(tables, body, call, row),
        None => through_pointers(tables, body, call, allowed).collect(),
    }
}

/// What is read to pass the argument at `position`, whose type is `pointer`.
fn copied(tables: &Tables, lists: [AttrList; 2], position: usize, pointer: Type) -> Option<Extent> {
    let sets = lists.map(|list| tables.attrs_at(list, AttrPlace::Param(position)));
    let mut attrs = sets.into_iter().flat_map(|set| tables.attrs(set));
    let attr = attrs.find(|attr| attr.role() == Some(AttrRole::CopiesMemory))?;
    // `inalloca` and `preallocated` hand the memory itself over.
    let ty = attr.stored_type().or_else(|| tables.pointee(pointer));
    (attr.kind() == Some(AttrKind::ByVal)).then(|| ty.map_or(Extent::Unknown, Extent::Type))
}

/// An access of unknown extent for each pointer of a call for whose position one is `allowed`.
fn through_pointers(
    tables: &Tables,
    body: &Body,
    call: Inst,
    allowed: impl Fn(usize) -> Access,
) -> impl Iterator<Item = MemoryAccess> {
    let args = body.call_args(tables, call).iter().enumerate();
    args.filter_map(move |(operand, &arg)| {
        tables.address_space(tables.scalar_type(body.value_type(tables, arg)))?;
        let access = allowed(operand);
        (!access.is_empty()).then(|| MemoryAccess::plain(operand, access, Extent::Unknown))
    })
}

fn of_intrinsic(tables: &Tables, body: &Body, call: Inst, row: &Intrinsic) -> MemoryAccesses {
    use LaneLayout::{Consecutive, Packed, Scattered, Strided};
    let args = body.call_args(tables, call);
    let mut slots = row.params.iter().zip(args);
    let is_volatile = slots.any(|(slot, &arg)| slot.is_volatile_flag && arg != Const::FALSE.into());
    let alignment = match row.next() {
        Some((_, Change::Alignment(position))) => args[usize::from(position)].as_const(),
        _ => None,
    };
    let one = |operand, access, extent| MemoryAccess {
        alignment: alignment
            .and_then(|it| tables.const_as_u64(it))
            .filter(|&it| it != 0),
        is_volatile,
        is_atomic: row.name.ends_with(".atomic"),
        ..MemoryAccess::plain(operand, access, extent)
    };
    let lanes = |vector, layout| {
        let mut shapes = row.params.iter().map(|slot| slot.shape);
        let mask = shapes.position(|shape| matches!(shape, Shape::Mask(_)));
        mask.map_or(Extent::Unknown, |mask| Extent::Lanes {
            vector,
            mask: args[mask],
            limit: row.name.contains("vp.").then(|| args[mask + 1]),
            layout,
        })
    };
    let load = |layout| one(0, Access::READ, lanes(body.inst(call).ty, layout));
    let store = |layout| {
        let vector = body.value_type(tables, args[0]);
        one(1, Access::WRITE, lanes(vector, layout))
    };
    let bytes = |operand, access| one(operand, access, Extent::Bytes(args[2]));
    let accesses: &[_] = match row.name {
        "masked.load" | "vp.load" => &[load(Consecutive)],
        "masked.store" | "vp.store" => &[store(Consecutive)],
        "masked.expandload" => &[load(Packed)],
        "masked.compressstore" => &[store(Packed)],
        "masked.gather" | "vp.gather" => &[load(Scattered)],
        "masked.scatter" | "vp.scatter" => &[store(Scattered)],
        "experimental.vp.strided.load" => &[load(Strided(args[1]))],
        "experimental.vp.strided.store" => &[store(Strided(args[2]))],
        name if name.starts_with("memcpy") || name.starts_with("memmove") => {
            &[bytes(0, Access::WRITE), bytes(1, Access::READ)]
        }
        name if name.starts_with("memset") => &[bytes(0, Access::WRITE)],
        // Hints such as `lifetime.start` claim to touch memory only to keep their place.
        _ if row.role != Role::Behaviour => &[],
        _ => {
            let allowed = |it: usize| row.memory.at(Location::Arguments) & row.params[it].access;
            let accesses = through_pointers(tables, body, call, allowed);
            return accesses
                .map(|it| one(it.operand, it.access, it.extent))
                .collect();
        }
    };
    MemoryAccesses::from_slice(accesses)
}

/// Whether instrumentation may add code to the body of a function.
pub fn may_instrument_function(tables: &Tables, function: &SymbolData) -> bool {
    function.function().is_some_and(|function| {
        let attrs = tables.attrs_at(function.attrs, AttrPlace::Function);
        !tables.has_attr(attrs, AttrKind::Naked)
            && !tables.has_attr(attrs, AttrKind::DisableSanitizerInstrumentation)
    })
}

/// Whether instrumentation may look at an instruction, if it may look at its function.
pub fn may_instrument(tables: &Tables, body: &Body, inst: Inst) -> bool {
    let opted_out = tables.find_str("nosanitize");
    let through_swift_error = |access: &MemoryAccess| {
        let address = body.operands(inst).get(access.operand);
        address.is_some_and(|&address| is_swift_error(tables, body, address))
    };
    opted_out.is_none_or(|kind| body.attachment(inst, kind).is_none())
        && !body.is_debug_marker(tables, inst)
        && !(memory_accesses(tables, body, inst).iter()).any(through_swift_error)
}

/// Such a slot is really a register, and no hook may be given its address.
fn is_swift_error(tables: &Tables, body: &Body, address: Value) -> bool {
    match address.kind() {
        ValueKind::Inst(slot) => body.inst(slot).flags.contains(Flags::SWIFTERROR),
        ValueKind::Arg(arg) => (tables.symbol(body.function()).function()).is_some_and(|it| {
            let attrs = tables.attrs_at(it.attrs, AttrPlace::Param(arg.index()));
            tables.has_attr(attrs, AttrKind::SwiftError)
        }),
        _ => false,
    }
}

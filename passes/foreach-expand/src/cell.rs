//! What is known of an input or output cell, and how it reaches the kernel.

use passmill_api::prelude::*;

use crate::convention::{Convention, Fit, Role};
use crate::options::CellHint;
use crate::pointers::PointerInput;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    /// As a value of this type.
    Value(Type),
    /// As the fields of this struct, one a parameter.
    Pieces(Type),
    /// By the cell's own address.
    Address,
    /// By the address of memory that meets these demands: a copy, unless the cell does.
    Memory(Demands),
}

/// What a kernel assumes of the memory behind a pointer parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Demands {
    /// What it holds, if the IR says.
    pub(crate) ty: Option<Type>,
    pub(crate) alignment: u64,
    /// Whether the cell itself will do, if it is as large and as aligned.
    pub(crate) may_be_cell: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Exact(u64),
    /// This many bytes, or more if the step says so.
    AtLeast(u64),
    /// This many bytes, or any other number if the step says so.
    Usually(u64),
    /// Only the step tells.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub(crate) passing: Passing,
    pub(crate) size: Size,
    /// The alignment that the configuration promises at any step.
    promised_alignment: Option<u64>,
    /// The alignment of cells that follow each other with no gap.
    packed_alignment: u64,
}

/// The alignment of a copy whose type is hidden: that of the widest vector registers.
const ANY_TYPE_ALIGNMENT: u64 = 64;

/// No more is assumed of a buffer than `malloc` gives.
pub(crate) const BUFFER_ALIGNMENT: u64 = 16;

impl Cell {
    /// A cell whose address the kernel gets.
    pub(crate) fn by_address(pointer: Argument, hint: CellHint) -> Cell {
        let pointee = pointee(pointer).filter(|ty| ty.has_stable_size());
        let size = pointee
            .and_then(Type::alloc_size)
            .map_or(Size::Unknown, Size::Exact);
        Cell::new(Passing::Address, size, pointee, hint)
    }

    /// The output that a kernel writes through a pointer.
    pub(crate) fn output(pointer: Argument, hint: CellHint) -> Cell {
        match pointer.attributes().has("sret") {
            true => Cell::in_memory(pointer, hint, true),
            false => Cell::by_address(pointer, hint),
        }
    }

    /// The input that these parameters carry, unless its type has no fixed size.
    pub(crate) fn input(
        parameters: &[Argument],
        hint: CellHint,
        convention: Convention,
    ) -> Option<Cell> {
        match *parameters {
            [pointer]
                if pointer.ty().is_pointer()
                    && PointerInput::of(pointer, hint) != PointerInput::Held =>
            {
                // The call itself copies a `byval`. Anything else, the kernel may change.
                let is_byval = pointer.attributes().has("byval");
                Some(Cell::in_memory(pointer, hint, is_byval))
            }
            [value] => {
                let fit = convention.fit(value.ty(), Role::Parameter, value.attributes());
                Cell::by_value(Passing::Value, value.ty(), fit, hint)
            }
            _ => {
                let fields: Vec<Type> = parameters.iter().map(|piece| piece.ty()).collect();
                Cell::by_value(
                    Passing::Pieces,
                    Type::structure(&fields),
                    Fit::Unknown,
                    hint,
                )
            }
        }
    }

    /// The output that a kernel returns, unless its type has no fixed size.
    pub(crate) fn result(kernel: Function, hint: CellHint, convention: Convention) -> Option<Cell> {
        let ty = kernel.result_type();
        let fit = convention.fit(ty, Role::Result, kernel.result_attributes());
        Cell::by_value(Passing::Value, ty, fit, hint)
    }

    fn by_value(passing: fn(Type) -> Passing, ty: Type, fit: Fit, hint: CellHint) -> Option<Cell> {
        let size = match fit {
            Fit::Exact | Fit::SameSize => Size::Exact(ty.alloc_size()?),
            Fit::AtLeast => Size::AtLeast(extent(ty)?),
            Fit::Unknown => Size::Usually(extent(ty)?),
        };
        let own_type = (fit == Fit::Exact).then_some(ty);
        Some(Cell::new(passing(ty), size, own_type, hint))
    }

    fn in_memory(pointer: Argument, hint: CellHint, may_be_cell: bool) -> Cell {
        let cell = Cell::by_address(pointer, hint);
        let ty = pointee(pointer);
        let natural = ty.and_then(Type::alignment);
        let stated = pointer.attributes().get("align");
        let stated = stated.and_then(Attribute::number_argument);
        let alignment = match may_be_cell {
            true => stated.or(natural),
            false => stated.max(natural).max(cell.promised_alignment),
        };
        let demands = Demands {
            ty,
            alignment: alignment.unwrap_or(ANY_TYPE_ALIGNMENT),
            // On AMDGPU, such a parameter points into the stack's address space.
            may_be_cell: may_be_cell && pointer.ty().address_space() == Some(0),
        };
        Cell {
            passing: Passing::Memory(demands),
            ..cell
        }
    }

    fn new(passing: Passing, size: Size, own_type: Option<Type>, hint: CellHint) -> Cell {
        let hinted = hint.size.map(|size| Size::Exact(size.get().into()));
        let own_type = own_type.filter(|_| hinted.is_none_or(|hinted| hinted == size));
        Cell {
            passing,
            size: hinted.unwrap_or(size),
            promised_alignment: hint.align.map(|alignment| alignment.0),
            packed_alignment: own_type
                .filter(|ty| ty.has_stable_alignment())
                .and_then(Type::alignment)
                .map_or(1, |bytes| bytes.min(BUFFER_ALIGNMENT)),
        }
    }

    /// Whether the kernel may get the cell's own address.
    pub(crate) fn may_be_seen(&self) -> bool {
        match self.passing {
            Passing::Address => true,
            Passing::Memory(demands) => demands.may_be_cell,
            Passing::Value(_) | Passing::Pieces(_) => false,
        }
    }

    /// The alignment that each cell is known to have, with or without gaps between them.
    pub(crate) fn alignment(&self, is_packed: bool) -> u64 {
        self.promised_alignment
            .unwrap_or(if is_packed { self.packed_alignment } else { 1 })
    }
}

/// What a parameter points to, if the IR says so and it has a size. `i8*` is C's `void *`.
fn pointee(pointer: Argument) -> Option<Type> {
    let attribute = |name| pointer.attributes().get(name)?.type_argument();
    let typed = || {
        pointer
            .ty()
            .pointee()
            .filter(|&pointee| pointee != Type::int(8))
    };
    (attribute("sret")
        .or_else(|| attribute("byval"))
        .or_else(|| attribute("byref"))
        .or_else(typed))
    .filter(|ty| ty.alloc_size() > Some(0))
}

/// The bytes up to the end of a type's last field: 12 for `{ i64, i32 }`.
fn extent(ty: Type) -> Option<u64> {
    let fields = if ty.kind() == TypeKind::STRUCT {
        ty.members()
    } else {
        Vec::new()
    };
    match fields.last() {
        Some(last) => Some(ty.field_offset(fields.len() - 1)? + last.store_size()?),
        None => ty.store_size(),
    }
}

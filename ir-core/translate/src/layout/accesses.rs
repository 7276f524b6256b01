//! Instructions that depend on how a type is laid out.

use passmill_ir::{Align, Body, Flags, InstData, Opcode, Tables, Type, Value};

use super::shapes::{Shapes, Term, bytes};
use super::variables::pin_attributes;
use super::{PINNED, UNPINNED};
use crate::Report;
use crate::builder::{Builder, MOST_MEMBERS};

/// How deeply an aggregate that is loaded or stored as a whole may nest.
const MOST_DEPTH: u32 = 64;

pub(super) fn pin(tables: &Tables, body: &mut Body, shapes: &Shapes, report: &mut Report) {
    let accessed = |inst| {
        let data = body.inst(inst);
        let ty = match data.opcode {
            Opcode::Load => data.ty,
            Opcode::Store => body.value_type(tables, body.operands(inst)[0]),
            Opcode::Alloca | Opcode::GetElementPtr => data.stored_type?,
            opcode => return opcode.is_call().then_some((inst, Type::VOID)),
        };
        shapes.if_changed(ty).map(|_| (inst, ty))
    };
    let work: Vec<_> = body.insts().filter_map(accessed).collect();
    let mut pinner = Pinner {
        builder: Builder::new(tables, body),
        shapes,
        budget: 0,
    };
    for (inst, ty) in work {
        pinner.builder.start_at(inst);
        let place = pinner.builder.place();
        match pinner.pin(ty) {
            Some(true) => report.rewritten(PINNED, place),
            Some(false) => {}
            None => report.refused(UNPINNED, place),
        }
    }
    pinner.builder.finish();
}

struct Pinner<'a> {
    builder: Builder<'a>,
    shapes: &'a Shapes,
    /// How many more members of the aggregate at hand may be accessed one by one.
    budget: u64,
}

impl Pinner<'_> {
    /// Whether the instruction needed a change, if it could have it.
    fn pin(&mut self, ty: Type) -> Option<bool> {
        let (tables, inst) = (self.builder.tables, self.builder.origin());
        let mut data = *self.builder.body.inst(inst);
        let operands = self.builder.body.operands(inst).to_vec();
        if data.opcode.is_call() {
            let old = tables.details(data.details).attrs;
            let new = pin_attributes(tables, self.shapes, old)?;
            if new != old {
                let details = tables.edit_details(data.details, |it| it.attrs = new);
                self.builder.body.inst_mut(inst).details = details;
            }
            return Some(new != old);
        }
        let (shape, has_moved) = (self.shapes.before(ty)?, self.shapes.has_moved(ty));
        let align = data.align.unwrap_or(match data.opcode {
            Opcode::Alloca => shape.preferred,
            _ => shape.align,
        });
        let is_whole = has_moved && is_aggregate(tables, ty);
        self.budget = MOST_MEMBERS;
        match data.opcode {
            Opcode::GetElementPtr if has_moved => {
                let address = self.address(&data, ty, &operands)?;
                self.builder.replace(address);
            }
            Opcode::Alloca if has_moved => {
                let old_type = data.ty;
                (data.stored_type, data.align) = (Some(bytes(tables, shape)), Some(align));
                let slot = self.builder.emit(data, &operands);
                let slot = self.builder.cast(Opcode::BitCast, slot, old_type);
                self.builder.replace(slot);
            }
            Opcode::Load if is_whole => {
                let value = self.load(ty, operands[0], align, 0)?;
                self.builder.replace(value);
            }
            Opcode::Store if is_whole => {
                self.store(operands[0], operands[1], align, 0)?;
                self.builder.remove();
            }
            opcode if opcode == Opcode::GetElementPtr || data.align.is_some() => {
                return Some(false);
            }
            _ => self.builder.body.inst_mut(inst).align = Some(align),
        }
        Some(true)
    }

    fn address(&mut self, data: &InstData, ty: Type, operands: &[Value]) -> Option<Value> {
        let builder = &mut self.builder;
        let tables = builder.tables;
        let (mut address, mut offset) = (operands[0], 0_i64);
        for term in self.shapes.terms(tables, ty, &operands[1..])? {
            match term {
                Term::Bytes(bytes) => offset = offset.wrapping_add(bytes),
                Term::Scaled(index, size) => {
                    let element = tables.array_type(Type::I8, size);
                    address = builder.step(element, address, index, Flags::empty());
                }
            }
        }
        // A vector that only selected a field must still make the result one.
        let offset = builder.int(builder.ints_like(data.ty, 64), offset);
        let flags = match address == operands[0] {
            true => data.flags & Flags::INBOUNDS,
            false => Flags::empty(),
        };
        let address = builder.step(Type::I8, address, offset, flags);
        Some(builder.cast(Opcode::BitCast, address, data.ty))
    }

    /// The address and the alignment of a member.
    fn member(&mut self, ty: Type, at: Value, align: Align, index: u64) -> Option<(Value, Align)> {
        self.budget = self.budget.checked_sub(1)?;
        let offset = self.shapes.offset(self.builder.tables, ty, index)?;
        let count = self.builder.int(Type::I64, offset as i64);
        let address = self.builder.step(Type::I8, at, count, Flags::INBOUNDS);
        let certain = 1 << (offset | align.bytes()).trailing_zeros();
        Some((address, Align::from_bytes(certain)?))
    }

    /// How many members a value is accessed by, unless it can be as a whole.
    fn parts(&self, ty: Type) -> Option<u64> {
        let tables = self.builder.tables;
        (tables.member_count(ty)).filter(|_| self.shapes.has_moved(ty) && is_aggregate(tables, ty))
    }

    fn flags(&self) -> Flags {
        self.builder.body.inst(self.builder.origin()).flags
    }

    fn load(&mut self, ty: Type, from: Value, align: Align, depth: u32) -> Option<Value> {
        let Some(count) = self.parts(ty) else {
            return Some(self.builder.load(ty, from, align, self.flags()));
        };
        (depth < MOST_DEPTH).then_some(())?;
        (0..count).try_fold(self.builder.undef(ty), |all, index| {
            let (address, align) = self.member(ty, from, align, index)?;
            let member_type = self.builder.tables.member_type(ty, index)?;
            let member = self.load(member_type, address, align, depth + 1)?;
            Some(self.builder.with_member(all, index as u32, member))
        })
    }

    fn store(&mut self, value: Value, to: Value, align: Align, depth: u32) -> Option<()> {
        let ty = self.builder.type_of(value);
        let Some(count) = self.parts(ty) else {
            self.builder.store(value, to, align, self.flags());
            return Some(());
        };
        (depth < MOST_DEPTH).then_some(())?;
        (0..count).try_for_each(|index| {
            let (address, align) = self.member(ty, to, align, index)?;
            let member = self.builder.member(value, index as u32);
            self.store(member, address, align, depth + 1)
        })
    }
}

pub(super) fn is_aggregate(tables: &Tables, ty: Type) -> bool {
    tables.member_count(ty).is_some() && tables.scalar_type(ty) == ty
}

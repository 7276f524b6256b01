//! Making the instructions that take the place of one.

use passmill_ir::map::remove_casts;
use passmill_ir::{
    Align, Block, Body, Const, Details, Flags, InsertPoint, Inst, InstData, Opcode, Predicate,
    Tables, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;

use crate::Place;
use crate::splat::splat;

/// No vector or aggregate with more members than this is taken apart.
pub(crate) const MOST_MEMBERS: u64 = 1 << 12;

/// Edits one body. It needs no use lists, unless it makes a loop.
pub(crate) struct Builder<'a> {
    pub(crate) tables: &'a Tables,
    pub(crate) body: &'a mut Body,
    /// The instruction that new ones are made for. They get its place in the source.
    origin: Option<Inst>,
    point: Option<InsertPoint>,
    /// Each has what replaces it as its only operand.
    replaced: Vec<Inst>,
    /// The scratch slots so far.
    slots: FxHashMap<Type, Value>,
}

/// A loop that is being built.
pub(crate) struct Loop {
    round: Block,
    after: Block,
}

/// Puts a block on the edge to the operand at `position` of a terminator, and gives its branch.
pub(crate) fn split_edge(body: &mut Body, end: Inst, position: usize) -> Option<Inst> {
    let (from, to) = (body.inst_block(end)?, body.operands(end)[position]);
    let between = body.create_block();
    body.insert_block(between, body.next_block(from));
    let mut data = InstData::new(Opcode::Br, Type::VOID);
    data.debug_loc = body.inst(end).debug_loc;
    let jump = body.create_inst(data, &[to]);
    body.append_inst(between, jump);
    body.set_operand(end, position, between.into());
    let phis = (body.block_insts(to.as_block()?)).take_while(|&it| body.opcode(it) == Opcode::Phi);
    for phi in phis.collect::<Vec<_>>() {
        let entry = (body.operands(phi).iter()).rposition(|&it| it == from.into())?;
        body.set_operand(phi, entry, between.into());
    }
    Some(jump)
}

/// Where instructions go.
impl<'a> Builder<'a> {
    pub(crate) fn new(tables: &'a Tables, body: &'a mut Body) -> Self {
        Self {
            tables,
            body,
            origin: None,
            point: None,
            replaced: Vec::new(),
            slots: FxHashMap::default(),
        }
    }

    /// From now on, builds in front of `inst`.
    pub(crate) fn start_at(&mut self, inst: Inst) {
        (self.origin, self.point) = (Some(inst), Some(InsertPoint::Before(inst)));
    }

    pub(crate) fn origin(&self) -> Inst {
        self.origin.expect("the builder was started")
    }

    pub(crate) fn place(&self) -> Place {
        Place::inst(self.body, self.origin())
    }

    /// Lets `value` stand for the instruction that the builder was started at, once it finishes.
    pub(crate) fn replace(&mut self, value: Value) {
        let old = self.origin();
        let is_new = value.as_inst().is_some_and(|new| new > old);
        if is_new && self.body.name(value).is_empty() && !self.body.name(old).is_empty() {
            let name = self.body.name(old).to_vec();
            self.body.set_name(old, b"");
            self.body.set_name(value, &name);
        }
        self.body.set_operands(old, &[value]);
        self.replaced.push(old);
    }

    /// Removes the instruction that the builder was started at. Nothing may use its result.
    pub(crate) fn remove(&mut self) {
        self.body.discard(self.origin());
    }

    pub(crate) fn finish(self) {
        remove_casts(self.tables, self.body, &self.replaced);
    }

    pub(crate) fn emit(&mut self, mut data: InstData, operands: &[Value]) -> Value {
        let origin = self.origin();
        data.debug_loc = self.body.inst(origin).debug_loc;
        let ty = self.body.result_type(self.tables, &data, operands);
        data.ty = ty.unwrap_or(data.ty);
        let inst = self.body.create_inst(data, operands);
        if let Some(offset) = self.body.inst_offset(origin) {
            self.body.set_inst_offset(inst, offset);
        }
        let point = self.point.expect("the builder was started");
        self.body.insert_inst(inst, point);
        inst.into()
    }

    /// Starts a loop, and gives its variable, which starts as `first`. The loop is passed over if
    /// `skip` holds.
    pub(crate) fn begin_loop(&mut self, first: Value, skip: Option<Value>) -> (Loop, Value) {
        let origin = self.origin();
        let before = self.body.inst_block(origin).expect("it is placed");
        let after = self.body.split_block(origin);
        let round = self.body.create_block();
        self.body.insert_block(round, Some(after));
        self.point = Some(InsertPoint::End(before));
        match skip {
            Some(skip) => self.operation(Opcode::Br, &[skip, after.into(), round.into()]),
            None => self.operation(Opcode::Br, &[round.into()]),
        };
        self.point = Some(InsertPoint::End(round));
        let phi = InstData::new(Opcode::Phi, self.type_of(first));
        let variable = self.emit(phi, &[first, before.into()]);
        (Loop { round, after }, variable)
    }

    /// Ends a loop, with the next value of its variable.
    pub(crate) fn end_loop(&mut self, Loop { round, after }: Loop, next: Value, is_done: Value) {
        self.operation(Opcode::Br, &[is_done, after.into(), round.into()]);
        let phi = self.body.first_inst(round).expect("it has a variable");
        self.body.push_operands(phi, &[next, round.into()]);
        self.start_at(self.origin());
    }
}

/// Types and constants.
impl Builder<'_> {
    pub(crate) fn type_of(&self, value: Value) -> Type {
        self.body.value_type(self.tables, value)
    }

    /// The bits of an integer or a float, or of each lane.
    pub(crate) fn width(&self, ty: Type) -> u32 {
        match *self.tables.type_kind(self.tables.scalar_type(ty)) {
            TypeKind::Int(width) => width,
            TypeKind::Float(kind) => kind.bits(),
            _ => 0,
        }
    }

    /// The integers of `width` bits in the shape of `ty`.
    pub(crate) fn ints_like(&self, ty: Type, width: u32) -> Type {
        self.tables.with_shape_of(ty, self.tables.int_type(width))
    }

    /// The length of a vector that can be taken apart.
    pub(crate) fn lanes(&self, ty: Type) -> Option<u32> {
        let count = self.tables.member_count(ty);
        let count = count.filter(|&it| it <= MOST_MEMBERS && self.tables.scalar_type(ty) != ty);
        count.map(|count| count as u32)
    }

    /// A number in each lane.
    pub(crate) fn int(&self, ty: Type, number: i64) -> Value {
        let scalar = self.tables.const_int(self.tables.scalar_type(ty), number);
        splat(self.tables, ty, scalar).into()
    }

    /// The integer that has these bits set, in each lane.
    pub(crate) fn bits(&self, ty: Type, bits: std::ops::Range<u32>) -> Value {
        let mut words = vec![0_u64; bits.end as usize / 64 + 1];
        bits.for_each(|bit| words[bit as usize / 64] |= 1 << (bit % 64));
        let scalar = (self.tables).const_int_from_words(self.tables.scalar_type(ty), &words);
        splat(self.tables, ty, scalar).into()
    }

    /// An unsigned number in each lane.
    pub(crate) fn wide(&self, ty: Type, number: u128) -> Value {
        let words = [number as u64, (number >> 64) as u64];
        let scalar = (self.tables).const_int_from_words(self.tables.scalar_type(ty), &words);
        splat(self.tables, ty, scalar).into()
    }

    /// The float with these bits, in each lane.
    pub(crate) fn float(&self, ty: Type, bits: u128) -> Value {
        let scalar = self.tables.const_float(self.tables.scalar_type(ty), bits);
        splat(self.tables, ty, scalar).into()
    }

    pub(crate) fn zero(&self, ty: Type) -> Value {
        self.tables.const_zero(ty).into()
    }

    pub(crate) fn undef(&self, ty: Type) -> Value {
        self.tables.const_undef(ty).into()
    }

    /// The value of an integer literal.
    pub(crate) fn number(&self, value: Value) -> Option<i64> {
        self.tables.const_as_i64(value.as_const()?)
    }
}

/// Instructions.
impl Builder<'_> {
    /// An instruction that has nothing but operands.
    pub(crate) fn operation(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        self.emit(InstData::new(opcode, Type::VOID), operands)
    }

    pub(crate) fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Value {
        self.operation(opcode, &[a, b])
    }

    /// An operator whose second operand is a number.
    pub(crate) fn with_number(&mut self, opcode: Opcode, a: Value, number: i64) -> Value {
        self.binary(opcode, a, self.int(self.type_of(a), number))
    }

    /// `icmp` or `fcmp`, as the operands demand.
    pub(crate) fn compare(&mut self, predicate: Predicate, a: Value, b: Value) -> Value {
        let opcode = match (self.tables).float_kind(self.tables.scalar_type(self.type_of(a))) {
            Some(_) => Opcode::FCmp,
            None => Opcode::ICmp,
        };
        let mut data = InstData::new(opcode, Type::VOID);
        data.predicate = Some(predicate);
        self.emit(data, &[a, b])
    }

    pub(crate) fn compare_with_zero(&mut self, predicate: Predicate, a: Value) -> Value {
        self.compare(predicate, a, self.zero(self.type_of(a)))
    }

    pub(crate) fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.operation(Opcode::Select, &[condition, then, otherwise])
    }

    /// `a` if the predicate holds of the two, and else `b`.
    pub(crate) fn prefer(&mut self, predicate: Predicate, a: Value, b: Value) -> Value {
        let holds = self.compare(predicate, a, b);
        self.select(holds, a, b)
    }

    /// A conversion, unless the value has that type.
    pub(crate) fn cast(&mut self, opcode: Opcode, value: Value, to: Type) -> Value {
        match self.type_of(value) == to {
            true => value,
            false => self.emit(InstData::new(opcode, to), &[value]),
        }
    }

    /// An integer truncated, or else widened with `extension`.
    pub(crate) fn resize(&mut self, extension: Opcode, value: Value, to: Type) -> Value {
        match self.width(self.type_of(value)) > self.width(to) {
            true => self.cast(Opcode::Trunc, value, to),
            false => self.cast(extension, value, to),
        }
    }

    /// The bits of a float as an integer.
    pub(crate) fn bits_of(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        self.cast(Opcode::BitCast, value, self.ints_like(ty, self.width(ty)))
    }

    /// A pointer, or a vector of them, with this pointee if pointers have one.
    pub(crate) fn point_to(&mut self, pointer: Value, pointee: Type) -> Value {
        let (tables, ty) = (self.tables, self.type_of(pointer));
        let space = tables.address_space(tables.scalar_type(ty)).unwrap_or(0);
        let to = tables.with_shape_of(ty, tables.pointer_to(pointee, space));
        self.cast(Opcode::BitCast, pointer, to)
    }

    /// The address `count` elements of `ty` further on.
    pub(crate) fn step(&mut self, ty: Type, pointer: Value, count: Value, flags: Flags) -> Value {
        let mut data = InstData::new(Opcode::GetElementPtr, Type::VOID);
        (data.stored_type, data.flags) = (Some(ty), flags);
        let pointer = self.point_to(pointer, ty);
        self.emit(data, &[pointer, count])
    }

    pub(crate) fn load(&mut self, ty: Type, from: Value, align: Align, flags: Flags) -> Value {
        let mut data = InstData::new(Opcode::Load, ty);
        (data.align, data.flags) = (Some(align), flags);
        let pointer = self.point_to(from, ty);
        self.emit(data, &[pointer])
    }

    pub(crate) fn store(&mut self, value: Value, to: Value, align: Align, flags: Flags) {
        let mut data = InstData::new(Opcode::Store, Type::VOID);
        (data.align, data.flags) = (Some(align), flags);
        let pointer = self.point_to(to, self.type_of(value));
        self.emit(data, &[value, pointer]);
    }

    pub(crate) fn lane(&mut self, vector: Value, index: u32) -> Value {
        let index = self.int(Type::I32, index.into());
        self.operation(Opcode::ExtractElement, &[vector, index])
    }

    pub(crate) fn with_lane(&mut self, vector: Value, index: u32, lane: Value) -> Value {
        let index = self.int(Type::I32, index.into());
        self.operation(Opcode::InsertElement, &[vector, lane, index])
    }

    /// The lanes at these positions of `a` followed by `b`.
    pub(crate) fn shuffle(
        &mut self,
        a: Value,
        b: Option<Value>,
        positions: impl IntoIterator<Item = u32>,
    ) -> Value {
        let mask = self.sequence(Type::I32, positions);
        let b = b.unwrap_or_else(|| self.undef(self.type_of(a)));
        self.operation(Opcode::ShuffleVector, &[a, b, mask])
    }

    /// A constant vector of these numbers.
    pub(crate) fn sequence(&self, lane: Type, numbers: impl IntoIterator<Item = u32>) -> Value {
        let tables = self.tables;
        let numbers = numbers.into_iter();
        let lanes: Box<[Const]> = (numbers.map(|it| tables.const_int(lane, it.into()))).collect();
        let ty = tables.vector_type(lane, lanes.len() as u32, false);
        let kind = passmill_ir::ConstKind::Aggregate(lanes);
        tables.intern_const(ty, kind).into()
    }

    fn on_member(&mut self, opcode: Opcode, index: u32, operands: &[Value]) -> Value {
        let mut data = InstData::new(opcode, Type::VOID);
        data.details = (self.tables).edit_details(Details::NONE, |it| it.indices = [index].into());
        self.emit(data, operands)
    }

    pub(crate) fn member(&mut self, aggregate: Value, index: u32) -> Value {
        self.on_member(Opcode::ExtractValue, index, &[aggregate])
    }

    pub(crate) fn with_member(&mut self, aggregate: Value, index: u32, member: Value) -> Value {
        self.on_member(Opcode::InsertValue, index, &[aggregate, member])
    }

    /// The struct or array of these members.
    pub(crate) fn aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        (members.iter().zip(0..)).fold(self.undef(ty), |all, (&member, index)| {
            self.with_member(all, index, member)
        })
    }

    /// The function's scratch slot for a type.
    pub(crate) fn slot(&mut self, stored: Type) -> Value {
        let tables = self.tables;
        *self.slots.entry(stored).or_insert_with(|| {
            let space = tables.header.alloca_address_space();
            let mut data = InstData::new(Opcode::Alloca, tables.pointer_to(stored, space));
            data.stored_type = Some(stored);
            let slot = self.body.create_inst(data, &[Const::I32_ONE.into()]);
            let entry = self.body.entry_block().expect("the body has a block");
            self.body.insert_inst(slot, InsertPoint::Start(entry));
            slot.into()
        })
    }

    /// One value that the optimiser knows nothing of, and that is `value` if that is defined. It
    /// goes through a volatile stack slot.
    pub(crate) fn pin(&mut self, value: Value) -> Value {
        let (tables, ty) = (self.tables, self.type_of(value));
        // The other bits of a slot's last byte could be anything.
        let stored = match tables.int_width(tables.scalar_type(ty)) {
            Some(width) => self.ints_like(ty, width.next_multiple_of(8)),
            None => ty,
        };
        let slot = self.slot(stored);
        let volatile = |opcode, ty| InstData {
            flags: Flags::VOLATILE,
            ..InstData::new(opcode, ty)
        };
        let widened = self.cast(Opcode::ZExt, value, stored);
        self.emit(volatile(Opcode::Store, Type::VOID), &[widened, slot]);
        let loaded = self.emit(volatile(Opcode::Load, stored), &[slot]);
        self.cast(Opcode::Trunc, loaded, ty)
    }
}

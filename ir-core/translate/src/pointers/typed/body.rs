//! The typed form of each instruction.

use passmill_ir::map::casts::{Caster, is_alike, is_like, pointing_to};
use passmill_ir::{Body, Flags, Inst, InstData, Opcode, Tables, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::constants::Constants;
use super::offsets::Step;
use super::symbols::fit_attributes;
use super::{Plain, differs_in_pointees};
use crate::pointers::constraints::called_assembly;
use crate::pointers::infer::Guesses;
use crate::pointers::is_pointer;
use crate::pointers::sizes::Sizes;

/// What all bodies go by.
pub(super) struct Typing<'a> {
    pub(super) plain: &'a Plain,
    pub(super) sizes: &'a Sizes,
    pub(super) guesses: &'a Guesses,
    pub(super) constants: &'a Constants,
}

impl Typing<'_> {
    /// Gives every value its type, and then every operand its cast. Tells how many casts that took.
    pub(super) fn retype(&self, tables: &Tables, body: &mut Body) -> u64 {
        let Some(signature) = tables.signature(tables.symbol(body.function()).value_type) else {
            return 0;
        };
        for (arg, &ty) in body.args().zip(&signature.params) {
            body.set_arg_type(arg, ty);
        }
        let mut ends = body.blocks().filter_map(|block| body.terminator(block));
        let has_catch_switch = ends.any(|it| body.opcode(it) == Opcode::CatchSwitch);
        drop(ends);
        let mut retyper = Retyper {
            typing: self,
            tables,
            caster: Caster::with_leading_members(tables),
            has_catch_switch,
            body,
            byte_operands: Vec::new(),
        };
        for index in 0..retyper.body.inst_slots() {
            let inst = retyper.body.inst_from_index(index);
            if let Some(inst) = inst.filter(|&it| !retyper.body.is_erased(it)) {
                retyper.retype(inst);
            }
        }
        let Retyper { caster, body, .. } = retyper;
        for (user, position) in retyper.byte_operands {
            caster.fit_operand(body, user, position, Type::I8);
        }
        caster.fit_operands(body, signature.result)
    }
}

/// An operand that has not had its turn is still opaque, and then its guess stands in for it.
struct Retyper<'a> {
    typing: &'a Typing<'a>,
    tables: &'a Tables,
    caster: Caster<'a>,
    /// A block with a `catchswitch` has no room for a cast, so then all phis have one type.
    has_catch_switch: bool,
    body: &'a mut Body,
    /// The operands that must be `i8*` although no type of their instruction says so.
    byte_operands: Vec<(Inst, usize)>,
}

impl Retyper<'_> {
    #[inline]
    fn retype(&mut self, inst: Inst) {
        for position in 0..self.body.operands(inst).len() {
            let operand = self.body.operands(inst)[position];
            if !operand.is_local() {
                (self.body).set_operand(inst, position, self.typing.constants.operand(operand));
            }
        }
        let (tables, plain) = (self.tables, self.typing.plain);
        let mut data = *self.body.inst(inst);
        let was_pointer = is_pointer(tables, data.ty);
        data.ty = plain.get(data.ty);
        data.stored_type = data.stored_type.map(|ty| plain.get(ty));
        match data.opcode {
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => self.retype_call(inst, &mut data),
            Opcode::Resume | Opcode::IndirectBr => self.byte_operands.push((inst, 0)),
            Opcode::LandingPad => self.fit_clauses(inst),
            _ if !was_pointer => {}
            Opcode::GetElementPtr => self.retype_gep(inst, &mut data),
            Opcode::Alloca => {
                let allocated = self.allocated_type(inst);
                data.stored_type = Some(allocated);
                data.ty = pointing_to(tables, data.ty, allocated);
            }
            Opcode::ExtractValue => {
                let aggregate = plain.get(self.operand_type(inst, 0));
                let indices = &tables.details(data.details).indices;
                data.ty = (tables.aggregate_indexed_type(aggregate, indices)).unwrap_or(data.ty);
            }
            Opcode::Load => {
                let pointee = self.pointee(self.body.operands(inst)[0]);
                let held = self.caster.held_pointer(pointee, data.ty);
                data.ty = held.unwrap_or_else(|| self.guessed_type(inst, data.ty));
            }
            Opcode::AddrSpaceCast | Opcode::BitCast | Opcode::Freeze => {
                data.ty = pointing_to(tables, data.ty, self.pointee(self.body.operands(inst)[0]));
            }
            Opcode::Phi if self.has_catch_switch => {}
            _ => data.ty = self.guessed_type(inst, data.ty),
        }
        if data != *self.body.inst(inst) {
            *self.body.inst_mut(inst) = data;
        }
    }

    fn retype_gep(&mut self, inst: Inst, data: &mut InstData) {
        let (tables, sizes, operands) = (self.tables, self.typing.sizes, self.body.operands(inst));
        let (base, mut source) = (operands[0], data.stored_type.unwrap_or(Type::I8));
        let pointee = self.pointee(base);
        if let Some(step) = sizes.byte_step(tables, source, data.ty, &operands[1..]) {
            let step = Step {
                tables,
                sizes,
                step,
                index: (operands[1], self.operand_type(inst, 1)),
            };
            let guessed = base.as_inst().map_or(pointee, |it| self.guess(it));
            if let Some(path) = step.best_path([pointee, guessed], self.guess(inst)) {
                source = path.source;
                match path.indices[..] {
                    [index] => self.body.set_operand(inst, 1, index),
                    _ => self.body.splice_operands(inst, 1..2, &path.indices),
                }
            }
        } else if differs_in_pointees(tables, pointee, source) {
            source = pointee;
        } else if operands.len() == 2 && differs_in_pointees(tables, self.guess(inst), source) {
            source = self.guess(inst);
        }
        data.stored_type = Some(source);
        let indexed = tables.gep_indexed_type(source, &self.body.operands(inst)[1..]);
        data.ty = pointing_to(tables, data.ty, indexed.unwrap_or(Type::I8));
    }

    #[inline]
    fn retype_call(&mut self, call: Inst, data: &mut InstData) {
        let (tables, body) = (self.tables, &*self.body);
        let (Some(stored), Some(callee)) = (data.stored_type, body.callee(call)) else {
            return;
        };
        let signature = tables.signature(stored);
        let Some(signature) =
            signature.filter(|it| it.variadic || Some(stored) != body.inst(call).stored_type)
        else {
            return;
        };
        let old_attrs = tables.details(data.details).attrs;
        let attrs = self.typing.plain.attr_list(tables, old_attrs);
        if attrs != old_attrs {
            data.details = tables.edit_details(data.details, |it| it.attrs = attrs);
        }
        let (declared, arguments) = (self.pointee(callee), body.call_args(tables, call));
        let ty = if called_assembly(tables, body, call).is_some() {
            stored
        } else if is_alike(tables, declared, stored) {
            declared
        } else {
            // One cast of the callee does for all.
            let typed = |(&param, &argument): (&Type, &Value)| match body
                .value_type(tables, argument)
            {
                ty if is_pointer(tables, ty) => pointing_to(tables, param, self.pointee(argument)),
                _ => param,
            };
            let params: SmallVec<[Type; 8]> =
                signature.params.iter().zip(arguments).map(typed).collect();
            let result = match is_pointer(tables, body.inst(call).ty) {
                true => self.guessed_type(call, data.ty),
                false => data.ty,
            };
            tables.function_type(result, &params, signature.variadic)
        };
        let ty = fit_attributes(tables, ty, attrs);
        data.stored_type = Some(ty);
        data.ty = tables.signature(ty).map_or(data.ty, |it| it.result);
        // A statepoint hands these to a callee whose pointers are all `i8*`.
        let name = (body.called_symbol(tables, call)).map(|it| tables.symbol_name_bytes(it));
        if signature.variadic
            && name.is_some_and(|it| it.starts_with(b"llvm.experimental.gc.statepoint"))
        {
            let rest = signature.params.len()..arguments.len();
            self.byte_operands
                .extend(rest.map(|position| (call, position)));
        }
    }

    /// Compilers catch by `i8*`, and passes compare the clauses of inlined pads.
    fn fit_clauses(&mut self, pad: Inst) {
        for position in 0..self.body.operands(pad).len() {
            if let Some(clause) = self.body.operands(pad)[position].as_const() {
                let to = pointing_to(self.tables, self.tables.const_type(clause), Type::I8);
                (self.body).set_operand(pad, position, self.caster.constant(clause, to).into());
            }
        }
    }

    /// What an `alloca` that has not had its turn is to allocate.
    fn allocated_type(&self, alloca: Inst) -> Type {
        let data = self.body.inst(alloca);
        let stored = self.typing.plain.get(data.stored_type.unwrap_or(Type::I8));
        match data.flags.contains(Flags::SWIFTERROR) {
            true => stored,
            false => self.with_element(stored, self.guess(alloca)),
        }
    }

    /// A pointer, or arrays of them, with `element` for that if it differs only in its pointee.
    fn with_element(&self, ty: Type, element: Type) -> Type {
        match *self.tables.type_kind(ty) {
            TypeKind::Array {
                len,
                element: inner,
            } => self
                .tables
                .array_type(self.with_element(inner, element), len),
            _ if is_like(self.tables, ty, element) => element,
            _ => ty,
        }
    }

    /// What a pointer points to, or is guessed to.
    #[inline]
    fn pointee(&self, pointer: Value) -> Type {
        let ty = self
            .tables
            .scalar_type(self.body.value_type(self.tables, pointer));
        self.tables
            .pointee(ty)
            .unwrap_or_else(|| match pointer.as_inst() {
                Some(inst) if self.body.opcode(inst) == Opcode::Alloca => self.allocated_type(inst),
                Some(inst) => self.guess(inst),
                None => Type::I8,
            })
    }

    #[inline]
    fn guess(&self, inst: Inst) -> Type {
        self.typing.guesses.of_inst(self.body.function(), inst)
    }

    #[inline]
    fn guessed_type(&self, inst: Inst, plain: Type) -> Type {
        pointing_to(self.tables, plain, self.guess(inst))
    }

    #[inline]
    fn operand_type(&self, inst: Inst, position: usize) -> Type {
        (self.body).value_type(self.tables, self.body.operands(inst)[position])
    }
}

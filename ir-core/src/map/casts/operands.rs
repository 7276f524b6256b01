//! The pointer type that each instruction demands of its operands.

use super::placement::Casts;
use super::{Caster, is_idle_cast, pointing_to, stated_pointee};
use crate::map::types::remove_casts;
use crate::{Body, Inst, Opcode, Type};

impl Caster<'_> {
    /// Casts each operand that lacks the pointee which its instruction demands, and removes idle
    /// casts. Every result and every call must have its final type, and `result` is the type that
    /// the function returns. Tells how many `bitcast` instructions it has added.
    ///
    /// Where an `invoke` gives a phi its value, the cast gets a block on that edge.
    pub fn fit_operands(&self, body: &mut Body, result: Type) -> u64 {
        let mut casts = Casts::new(self);
        let mut idle = Vec::new();
        for index in 0..body.inst_slots() {
            let placed = (body.inst_from_index(index)).filter(|&it| body.inst_block(it).is_some());
            match placed {
                Some(inst) if is_idle_cast(self.tables, body, inst) => idle.push(inst),
                Some(inst) => self.fit_inst(&mut casts, body, inst, result),
                None => {}
            }
        }
        let count = casts.finish(body);
        remove_casts(self.tables, body, &idle);
        count
    }

    #[inline]
    fn fit_inst(&self, casts: &mut Casts<'_>, body: &mut Body, inst: Inst, result: Type) {
        let (tables, data) = (self.tables, body.inst(inst));
        let (opcode, ty, stored) = (data.opcode, data.ty, data.stored_type);
        let count = body.operands(inst).len();
        let type_at = |body: &Body, at: usize| body.value_type(tables, body.operands(inst)[at]);
        let mut fit = |body: &mut Body, position: usize, to: Type| {
            if type_at(body, position) != to {
                casts.fit(body, inst, position, to);
            }
        };
        let address = |body: &Body, position: usize, pointee: Type| {
            pointing_to(tables, type_at(body, position), pointee)
        };
        match opcode {
            Opcode::Load => fit(body, 0, address(body, 0, ty)),
            Opcode::Store => {
                // Casting the value keeps a stack slot fit for a register.
                let value = type_at(body, 0);
                let pointee = tables.pointee(type_at(body, 1));
                let held = (pointee.and_then(|it| self.held_pointer(it, value))).unwrap_or(value);
                fit(body, 0, held);
                fit(body, 1, address(body, 1, held));
            }
            Opcode::AtomicRmw | Opcode::CmpXchg => {
                let value = match opcode {
                    Opcode::CmpXchg => tables.member_type(ty, 0).unwrap_or(ty),
                    _ => ty,
                };
                fit(body, 0, address(body, 0, value));
                (1..count).for_each(|position| fit(body, position, value));
            }
            Opcode::GetElementPtr => fit(body, 0, address(body, 0, stored.unwrap_or(Type::I8))),
            Opcode::Ret if count == 1 => fit(body, 0, result),
            Opcode::Phi => (0..count).step_by(2).for_each(|at| fit(body, at, ty)),
            Opcode::Select => (1..count).for_each(|position| fit(body, position, ty)),
            Opcode::Freeze => fit(body, 0, ty),
            Opcode::ICmp => {
                let model = usize::from(!body.operands(inst)[0].is_local());
                fit(body, 1 - model, type_at(body, model));
            }
            Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => {
                if let Some(pointee) = tables.pointee(tables.scalar_type(ty)) {
                    (0..count).for_each(|at| fit(body, at, address(body, at, pointee)));
                }
            }
            Opcode::InsertValue => {
                let indices = &tables.details(body.inst(inst).details).indices;
                if let Ok(member) = tables.aggregate_indexed_type(ty, indices) {
                    fit(body, 1, member);
                }
            }
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => {
                let Some((stored, signature)) =
                    stored.zip(stored.and_then(|it| tables.signature(it)))
                else {
                    return;
                };
                for (position, &param) in signature.params.iter().enumerate() {
                    fit(body, position, param);
                }
                if signature.variadic {
                    let attrs = tables.details(body.inst(inst).details).attrs;
                    for position in signature.params.len()..body.call_args(tables, inst).len() {
                        if let Some(pointee) = stated_pointee(tables, attrs, position) {
                            fit(body, position, address(body, position, pointee));
                        }
                    }
                }
                fit(body, count - 1, address(body, count - 1, stored));
            }
            _ => {}
        }
    }

    /// Makes one operand point to `pointee`, by a cast in front of `user`, which is no phi or pad.
    pub fn fit_operand(&self, body: &mut Body, user: Inst, position: usize, pointee: Type) {
        let from = body.value_type(self.tables, body.operands(user)[position]);
        let to = pointing_to(self.tables, from, pointee);
        if from != to {
            Casts::new(self).fit_in_front(body, user, position, to);
        }
    }
}

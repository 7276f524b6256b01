//! What it costs to leave a use as it is.

use passmill_api::prelude::*;
use smallvec::SmallVec;

use super::prices::SharedValue;
use super::search::{Price, SharedId, SharedKind};
use super::{Planner, UseGroup};
use crate::inductions::Role;
use crate::target::{Cost, INSTRUCTION};

impl Planner<'_, '_> {
    /// Makes each induction a shared thing, which the uses that stay as they are need.
    pub(super) fn price_inductions(&mut self) {
        for (index, induction) in self.inductions.all.iter().enumerate() {
            let kind = match index < self.inductions.phi_count {
                true => SharedKind::Counter,
                false => SharedKind::Temporary,
            };
            let cost = self.instruction_cost(induction.instruction);
            self.add_shared(kind, self.weighted(cost, induction.instruction.block()));
        }
    }

    fn instruction_cost(&self, instruction: Instruction) -> Cost {
        match instruction.opcode() {
            Opcode::PHI | Opcode::BITCAST | Opcode::TRUNC => 0,
            Opcode::MUL => (self.target).multiplication(instruction.operand(1).as_i64()),
            Opcode::GEP => {
                let is_variable = |index| self.inductions.position(index).is_some();
                let costs = variable_indices(instruction)
                    .into_iter()
                    .map(|(index, scale)| {
                        (self.target).multiply_add(Some(if is_variable(index) { scale } else { 1 }))
                    });
                costs.sum::<Cost>().max(INSTRUCTION)
            }
            _ => INSTRUCTION,
        }
    }

    pub(super) fn current_price(&mut self, group: &UseGroup) -> Price {
        let mut price = Price::default();
        for (site, _) in &group.sites {
            let value = self.inductions.all[site.induction].instruction.into();
            match site.role {
                Role::Address(size) => self.charge_address(&mut price, value, size),
                _ => self.charge_value(&mut price, value),
            }
        }
        if let Role::Test(_) = group.role {
            let operands = group.sites[0].0.user.operands();
            operands
                .iter()
                .for_each(|&operand| self.charge_value(&mut price, operand));
            if !(operands[1].as_constant()).is_some_and(Constant::is_zero) {
                price.own += self.target.comparison;
            }
        }
        price
    }

    /// Makes a price need a value in a register, and so all inductions that lead to it.
    pub(super) fn charge_value(&mut self, price: &mut Price, value: Value) {
        let mut pending = SmallVec::<[Value; 8]>::from_slice(&[value]);
        while let Some(value) = pending.pop() {
            let Some(position) = self.inductions.position(value) else {
                self.charge_invariant(price, value);
                continue;
            };
            if !price.need(SharedId(position)) {
                continue;
            }
            let instruction = self.inductions.all[position].instruction;
            match instruction.as_phi() {
                Some(phi) if position < self.inductions.phi_count => {
                    pending.extend(self.inductions.next_values(phi));
                }
                _ => pending.extend(instruction.operands()),
            }
        }
    }

    /// Makes a price need the register of an invariant that the loop uses now.
    fn charge_invariant(&mut self, price: &mut Price, value: Value) {
        if !matches!(value.kind(), Kind::CONSTANT | Kind::BLOCK)
            && let Some(expr) = self.expander.evolution().of(value)
        {
            self.charge(price, SharedValue::Invariant(expr), 0);
        }
    }

    /// Takes into the access what the code generator will: constants, and one scaled index.
    fn charge_address(&mut self, price: &mut Price, mut address: Value, size: u64) {
        let (mut has_index, mut has_displacement) = (false, false);
        let takes_both = self.target.has_index_with_displacement();
        while let Some(induction) = self.inductions.position(address) {
            let step = self.inductions.all[induction].instruction;
            match step.opcode() {
                Opcode::BITCAST => {}
                Opcode::GEP => match variable_indices(step)[..] {
                    [] if takes_both || !has_index => has_displacement = true,
                    [(index, scale)] if !has_index && (takes_both || !has_displacement) => {
                        if !self.charge_index(price, index, scale, size) {
                            break;
                        }
                        has_index = true;
                    }
                    _ => break,
                },
                _ => break,
            }
            address = step.operand(0);
        }
        price.own += self.target.displacement(has_displacement.into());
        self.charge_value(price, address);
    }

    /// Makes a price need the index register of an access, if the target has one.
    fn charge_index(
        &mut self,
        price: &mut Price,
        mut index: Value,
        mut scale: i64,
        size: u64,
    ) -> bool {
        if !self.target.has_index() {
            return false;
        }
        if self.inductions.position(index).is_none() {
            self.charge_value(price, index);
            return true;
        }
        if index.ty().bit_width() < Type::pointer(0).index_width() {
            price.own += INSTRUCTION;
        }
        while let Some(induction) = self.inductions.position(index) {
            let step = self.inductions.all[induction].instruction;
            let constant = || step.operand(1).as_i64();
            let scaled = match step.opcode() {
                Opcode::ADD | Opcode::OR if self.target.has_index_with_displacement() => {
                    constant().map(|_| scale)
                }
                Opcode::SHL => (constant().filter(|shift| (0..4).contains(shift)))
                    .and_then(|shift| scale.checked_mul(1 << shift)),
                _ => None,
            };
            match scaled.filter(|&scaled| self.target.has_scale(scaled, size)) {
                Some(scaled) => (index, scale) = (step.operand(0), scaled),
                None => break,
            }
        }
        self.charge_value(price, index);
        if let Some(induction) = self
            .inductions
            .position(index)
            .filter(|_| !self.target.has_scale(scale, size))
        {
            // The largest scale that the access has takes over a part of the multiplication.
            let divides = |&part: &i64| scale % part == 0 && self.target.has_scale(part, size);
            let factor = scale / [8, 4, 2].into_iter().find(divides).unwrap_or(1);
            let key = SharedValue::Scaled(induction, factor);
            let cost = self.target.multiplication(Some(factor));
            let cost = self.weighted(cost, self.inductions.all[induction].instruction.block());
            self.charge(price, key, cost);
        }
        true
    }
}

/// The indices of a GEP that are no constants, each with the bytes that it counts.
fn variable_indices(gep: Instruction) -> SmallVec<[(Value, i64); 2]> {
    let mut indices = SmallVec::new();
    let mut ty = gep.stored_type();
    for position in 1..gep.operand_count() {
        let index = gep.operand(position);
        if position > 1 {
            let field = || index.as_u64().map(|field| field as usize);
            ty = ty.and_then(|ty| ty.element().or_else(|| ty.member(field()?)));
        }
        if index.kind() != Kind::CONSTANT {
            indices.push((index, ty.and_then(Type::alloc_size).unwrap_or(1) as i64));
        }
    }
    indices
}

//! What it costs to leave a use as it is.

use passmill_api::prelude::*;
use smallvec::SmallVec;

use super::{Group, Planner, Shared};
use crate::search::{ResourceId, ResourceKind, Way};
use crate::target::{Cost, INSTRUCTION};
use crate::web::Role;

impl Planner<'_, '_> {
    /// Makes each member a resource.
    pub(super) fn price_members(&mut self) {
        for (index, member) in self.web.members.iter().enumerate() {
            let kind = match index < self.web.phi_count {
                true => ResourceKind::Counter,
                false => ResourceKind::Temporary,
            };
            let cost = self.instruction_cost(member.instruction);
            self.add_resource(kind, self.weighted(cost, member.instruction.block()));
        }
    }

    fn instruction_cost(&self, instruction: Instruction) -> Cost {
        match instruction.opcode() {
            Opcode::PHI | Opcode::BITCAST | Opcode::TRUNC => 0,
            Opcode::MUL => (self.target).multiplication(instruction.operand(1).as_i64()),
            Opcode::GEP => {
                let is_variable = |index| self.web.position(index).is_some();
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

    pub(super) fn kept(&mut self, group: &Group) -> Way {
        let mut way = Way::default();
        for (site, _) in &group.sites {
            let value = self.web.members[site.member].instruction.into();
            match site.role {
                Role::Address(size) => self.keep_address(&mut way, value, size),
                _ => self.keep(&mut way, value),
            }
        }
        if let Role::Test(_) = group.role {
            let operands = group.sites[0].0.user.operands();
            operands
                .iter()
                .for_each(|&operand| self.keep(&mut way, operand));
            if !(operands[1].as_constant()).is_some_and(Constant::is_zero) {
                way.cost += self.target.comparison;
            }
        }
        way
    }

    /// Makes a way need a value in a register, and so all members that lead to it.
    pub(super) fn keep(&mut self, way: &mut Way, value: Value) {
        let mut pending = SmallVec::<[Value; 8]>::from_slice(&[value]);
        while let Some(value) = pending.pop() {
            let member = self.web.position(value);
            let Some(id) = member.map(ResourceId).or_else(|| self.register_of(value)) else {
                continue;
            };
            if way.needs.contains(&id) {
                continue;
            }
            way.needs.push(id);
            let Some(member) = member else {
                continue;
            };
            let instruction = self.web.members[member].instruction;
            match instruction.as_phi() {
                Some(phi) if member < self.web.phi_count => {
                    pending.extend(phi.value_from(self.web.latch));
                }
                _ => pending.extend(instruction.operands()),
            }
        }
    }

    /// The register of an invariant that the loop uses now.
    fn register_of(&mut self, value: Value) -> Option<ResourceId> {
        if matches!(value.kind(), Kind::CONSTANT | Kind::BLOCK) {
            return None;
        }
        let expr = self.expander.evolution().of(value)?;
        Some(self.share(Shared::Invariant(expr), ResourceKind::Invariant, 0))
    }

    /// Takes into the access what the code generator will: constants, and one scaled index.
    fn keep_address(&mut self, way: &mut Way, mut address: Value, size: u64) {
        let (mut has_index, mut has_displacement) = (false, false);
        let takes_both = self.target.has_index_with_displacement();
        while let Some(member) = self.web.position(address) {
            let step = self.web.members[member].instruction;
            match step.opcode() {
                Opcode::BITCAST => {}
                Opcode::GEP => match variable_indices(step)[..] {
                    [] if takes_both || !has_index => has_displacement = true,
                    [(index, scale)] if !has_index && (takes_both || !has_displacement) => {
                        if !self.keep_index(way, index, scale, size) {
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
        way.cost += self.target.displacement(has_displacement.into());
        self.keep(way, address);
    }

    /// Makes a way need the index register of an access, if the target has one.
    fn keep_index(&mut self, way: &mut Way, mut index: Value, mut scale: i64, size: u64) -> bool {
        if !self.target.has_index() {
            return false;
        }
        if self.web.position(index).is_none() {
            self.keep(way, index);
            return true;
        }
        if index.ty().bit_width() < Type::pointer(0).index_width() {
            way.cost += INSTRUCTION;
        }
        while let Some(member) = self.web.position(index) {
            let step = self.web.members[member].instruction;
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
        self.keep(way, index);
        if let Some(member) = self
            .web
            .position(index)
            .filter(|_| !self.target.has_scale(scale, size))
        {
            // The largest scale that the access has takes over a part of the multiplication.
            let divides = |&part: &i64| scale % part == 0 && self.target.has_scale(part, size);
            let factor = scale / [8, 4, 2].into_iter().find(divides).unwrap_or(1);
            let key = Shared::Scaled(member, factor);
            let cost = self.target.multiplication(Some(factor));
            let cost = self.weighted(cost, self.web.members[member].instruction.block());
            let id = self.share(key, ResourceKind::Temporary, cost);
            way.needs.extend((!way.needs.contains(&id)).then_some(id));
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

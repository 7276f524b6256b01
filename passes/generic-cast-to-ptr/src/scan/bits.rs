//! Follows the bits of a generic pointer back to where they enter the code that we can see.
//!
//! Compilers move pointers as integers when they copy a struct or pass a union. So a pointer that
//! is loaded, or made from an integer, is traced through arithmetic, calls and stack slots. Each
//! end of the trail becomes a fact of the function that has it. No value is followed twice.

use passmill_api::prelude::*;

use super::{Fact, Scanner, Site, exposes_address, is_assembly};
use crate::sources::Reason;

impl Scanner {
    /// Notes where the bits of `value` may come from.
    pub(super) fn follow_bits(&mut self, value: Value) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            if !self.followed.insert(value) {
                continue;
            }
            let inputs = match (value.as_instruction(), value.as_argument()) {
                (Some(instruction), _) => self.inputs_of_instruction(instruction),
                (_, Some(argument)) => self.inputs_of_argument(argument),
                _ => continue,
            };
            // What is a generic pointer already has been accounted for where it was made.
            let is_pointer = |input: &Value| self.target.is_generic(input.ty());
            pending.extend(inputs.into_iter().filter(|input| !is_pointer(input)));
        }
    }

    /// Unknown code can hand over an address bit by bit, by deciding between values that we can see.
    fn choice(&mut self, site: Site, values: Vec<Value>) -> Vec<Value> {
        let mut bits = values.iter().filter(|it| !self.target.is_generic(it.ty()));
        if bits
            .next()
            .is_some_and(|first| bits.any(|other| other != first))
        {
            self.note(site, Fact::LoadsBits, Reason::Load);
        }
        values
    }

    /// A kernel's arguments are the host's, unless it is also called as a function.
    fn inputs_of_argument(&mut self, argument: Argument) -> Vec<Value> {
        let function = argument.function();
        let index = self.index(function.into());
        self.graph.members[index].takes_bits = true;
        let calls = function.instruction_users().into_iter();
        let values = (calls.filter_map(|user| user.as_call()))
            .filter(|call| call.callee() == function.into())
            .filter_map(|call| call.arguments().get(argument.position()).copied());
        let value = argument.into();
        self.choice(Site { index, value }, values.collect())
    }

    fn inputs_of_instruction(&mut self, instruction: Instruction) -> Vec<Value> {
        let site = Site {
            index: self.index(instruction.function().into()),
            value: instruction.into(),
        };
        if let Some(call) = instruction.as_call() {
            return self.inputs_of_call(site, call);
        }
        let operands = instruction.operands();
        match instruction.opcode() {
            Opcode::LOAD => return self.inputs_of_load(site, operands[0]),
            Opcode::SELECT => return self.choice(site, operands[1..].to_vec()),
            Opcode::PHI => return self.choice(site, operands.into_iter().step_by(2).collect()),
            _ if exposes_address(*instruction) => self.cast_to_integer(site, operands[0].ty()),
            _ if instruction.may_read() => self.note(site, Fact::LoadsBits, Reason::Load),
            _ => {}
        }
        operands
    }

    fn inputs_of_call(&mut self, site: Site, call: Call) -> Vec<Value> {
        let Some(callee) = call.callee().as_function() else {
            // An indirect call has all sources anyway.
            if is_assembly(call.callee()) {
                self.source(site, None, Reason::UnknownResult);
            }
            return Vec::new();
        };
        if (callee.is_declaration() || callee.is_interposable()) && !self.is_known(callee) {
            self.source(site, None, Reason::UnknownResult);
            Vec::new()
        } else if callee.is_declaration() {
            let arguments = call.arguments();
            // A pointer, or the handle of an image or a pipe.
            let leads_to_memory = |it: &Value| it.ty().scalar().bit_width().is_none();
            if call.may_read() && arguments.iter().any(leads_to_memory) {
                self.note(site, Fact::LoadsBits, Reason::Load);
            }
            arguments
        } else if self.followed_results.insert(callee) {
            let exits = callee.blocks().into_iter().filter_map(Block::terminator);
            let returns = exits.filter(|exit| exit.opcode() == Opcode::RET);
            let results = returns.flat_map(|exit| exit.operands()).collect();
            let index = self.index(callee.into());
            self.choice(Site { index, ..site }, results)
        } else {
            Vec::new()
        }
    }

    /// Unoptimised code keeps each variable in a stack slot, which no other code can write.
    fn inputs_of_load(&mut self, site: Site, address: Value) -> Vec<Value> {
        let mut inputs = Vec::new();
        let is_closed = slot_of(address).is_some_and(|slot| {
            *self.is_closed_slot.entry(slot).or_insert_with(|| {
                let stored = values_stored_in(slot);
                stored.map(|values| inputs = values).is_some()
            })
        });
        if !is_closed {
            self.note(site, Fact::LoadsBits, Reason::Load);
        }
        self.choice(site, inputs)
    }
}

fn is_address_step(opcode: Opcode) -> bool {
    [Opcode::GEP, Opcode::BITCAST, Opcode::ADDR_SPACE_CAST].contains(&opcode)
}

/// The alloca that an address is in, if that is plain to see.
fn slot_of(address: Value) -> Option<Instruction> {
    const MAX_STEPS: usize = 8;
    let base = |it: &Instruction| {
        let base = is_address_step(it.opcode()).then(|| it.operand(0))?;
        base.as_instruction()
    };
    std::iter::successors(address.as_instruction(), base)
        .take(MAX_STEPS)
        .find(|it| it.opcode() == Opcode::ALLOCA)
}

/// All that is stored in a slot, unless its address gets to code that may write it.
fn values_stored_in(slot: Instruction) -> Option<Vec<Value>> {
    let (mut addresses, mut stored) = (vec![slot], Vec::new());
    while let Some(address) = addresses.pop() {
        for user in address.instruction_users() {
            match user.opcode() {
                Opcode::LOAD => {}
                Opcode::STORE if user.operand(0) != address.into() => stored.push(user.operand(0)),
                opcode if is_address_step(opcode) => addresses.push(user),
                _ if (user.as_call()?.callee().name()).starts_with("llvm.lifetime.") => {}
                _ if only_looks_at(user.as_call()?, address.into()) => {}
                _ => return None,
            }
        }
    }
    Some(stored)
}

/// Whether a call has `address` only as arguments that it neither writes through nor keeps.
fn only_looks_at(call: Call, address: Value) -> bool {
    let count = call.arguments().len();
    let operands = call.operands().into_iter().enumerate();
    operands
        .filter(|&(_, operand)| operand == address)
        .all(|(index, _)| {
            let access = (index < count).then(|| call.argument_access(index));
            access.is_some_and(|access| !access.may_write() && !access.may_capture())
        })
}

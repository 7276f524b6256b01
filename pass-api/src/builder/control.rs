//! Terminators, phis and calls.

use passmill_abi::{Opcode, Place, Side};

use crate::ir::Entity;
use crate::{Block, Builder, Call, Function, Instruction, Operation, Phi, Switch, Type, Value};

/// Control flow. No phi is updated for a new edge.
impl Builder {
    /// `br`
    pub fn br(&self, target: Block) -> Instruction {
        self.insert(Operation::new(Opcode::BR, [target]))
    }

    /// A conditional `br`.
    pub fn br_if(&self, condition: impl Into<Value>, then: Block, otherwise: Block) -> Instruction {
        self.insert(Operation::new(
            Opcode::BR,
            [condition.into(), then.into(), otherwise.into()],
        ))
    }

    /// A `switch` with no case yet.
    pub fn switch(&self, value: impl Into<Value>, default: Block) -> Switch {
        Switch::wrap(
            self.insert(Operation::new(
                Opcode::SWITCH,
                [value.into(), default.into()],
            ))
            .handle(),
        )
    }

    /// `ret`
    pub fn ret(&self, value: impl Into<Value>) -> Instruction {
        let value = self.fit(value.into(), self.block().function().result_type());
        self.insert(Operation::new(Opcode::RET, [value]))
    }

    /// `ret void`
    pub fn ret_void(&self) -> Instruction {
        self.insert(Operation::new(Opcode::RET, None::<Value>))
    }

    /// `unreachable`
    pub fn unreachable(&self) -> Instruction {
        self.insert(Operation::new(Opcode::UNREACHABLE, None::<Value>))
    }

    /// A phi with no entry yet. It goes after the block's phis, wherever the builder is.
    pub fn phi(&self, ty: Type) -> Phi {
        let block = self.block();
        let place = block
            .phis()
            .last()
            .map_or(block.side(Side::START), |last| last.side(Side::AFTER));
        self.phi_at(ty, place)
    }

    /// A phi in front of a block's others, which takes no time for them.
    pub(crate) fn first_phi(block: Block, ty: Type) -> Phi {
        let start = block.side(Side::START);
        Builder::at(start).phi_at(ty, start)
    }

    fn phi_at(&self, ty: Type, place: Place) -> Phi {
        let phi = Operation::new(Opcode::PHI, None::<Value>).with_result_type(ty);
        Phi::wrap(self.insert_at(&phi, place).handle())
    }
}

/// Calls. A direct one has its callee's calling convention, and none of its attributes.
impl Builder {
    /// Calls a function.
    pub fn call(&self, callee: Function, arguments: &[Value]) -> Call {
        self.call_indirect(callee.function_type(), callee, arguments)
    }

    /// Calls a pointer or inline assembly.
    pub fn call_indirect(
        &self,
        function_type: Type,
        callee: impl Into<Value>,
        arguments: &[Value],
    ) -> Call {
        self.call_with_targets(Opcode::CALL, function_type, callee.into(), arguments, &[])
    }

    /// `invoke`
    pub fn invoke(
        &self,
        function_type: Type,
        callee: impl Into<Value>,
        arguments: &[Value],
        normal: Block,
        unwind: Block,
    ) -> Call {
        self.call_with_targets(
            Opcode::INVOKE,
            function_type,
            callee.into(),
            arguments,
            &[normal, unwind],
        )
    }

    fn call_with_targets(
        &self,
        opcode: Opcode,
        function_type: Type,
        callee: Value,
        arguments: &[Value],
        targets: &[Block],
    ) -> Call {
        let mut operands = arguments.to_vec();
        for (argument, parameter) in operands.iter_mut().zip(function_type.members()) {
            *argument = self.fit(*argument, parameter);
        }
        operands.extend(targets.iter().copied().map(Value::from));
        operands.push(self.pointing_to(callee, function_type));
        Call::wrap(
            self.insert(Operation::new(opcode, operands).with_stored_type(function_type))
                .handle(),
        )
    }
}

//! Stack slots, addresses, and plain and atomic accesses.

use passmill_abi::{Flags, Opcode};

use crate::{
    AtomicOperation, AtomicOrdering, Attribute, Builder, Call, Constant, Instruction, Module,
    Operation, Type, Value,
};

/// Memory. An access has its type's alignment unless [`Instruction::set_alignment`] says less.
impl Builder {
    /// A stack slot. Outside the entry block it is allocated anew each time.
    pub fn alloca(&self, ty: Type) -> Instruction {
        self.insert(Operation::new(Opcode::ALLOCA, [Constant::i32(1)]).with_stored_type(ty))
    }

    /// `load`
    pub fn load(&self, ty: Type, pointer: impl Into<Value>) -> Instruction {
        let pointer = self.pointing_to(pointer.into(), ty);
        self.insert(Operation::new(Opcode::LOAD, [pointer]).with_result_type(ty))
    }

    /// `store`
    pub fn store(&self, value: impl Into<Value>, pointer: impl Into<Value>) -> Instruction {
        let value = value.into();
        let pointer = self.pointing_to(pointer.into(), value.ty());
        self.insert(Operation::new(Opcode::STORE, [value, pointer]))
    }

    /// `getelementptr`, with no flags.
    pub fn gep(
        &self,
        source_type: Type,
        pointer: impl Into<Value>,
        indices: &[Value],
    ) -> Instruction {
        let pointer = self.pointing_to(pointer.into(), source_type);
        let operands = std::iter::once(pointer).chain(indices.iter().copied());
        self.insert(Operation::new(Opcode::GEP, operands).with_stored_type(source_type))
    }

    /// The address of a field or element, by an `inbounds` GEP with a leading zero.
    pub fn field_address(
        &self,
        source_type: Type,
        pointer: impl Into<Value>,
        path: &[u32],
    ) -> Instruction {
        let index = |&index: &u32| Constant::int(Type::int(32), index).into();
        let indices: Vec<Value> = [0].iter().chain(path).map(index).collect();
        self.gep(source_type, pointer, &indices)
            .with_flags(Flags::INBOUNDS)
    }

    /// A pointer plus a signed number of bytes, by an `i8` GEP with no flags.
    pub fn byte_offset(&self, pointer: impl Into<Value>, bytes: impl Into<Value>) -> Instruction {
        self.gep(Type::int(8), pointer, &[bytes.into()])
    }

    /// `atomicrmw`
    pub fn atomic_rmw(
        &self,
        operation: AtomicOperation,
        pointer: impl Into<Value>,
        value: impl Into<Value>,
        ordering: AtomicOrdering,
    ) -> Instruction {
        let value = value.into();
        let pointer = self.pointing_to(pointer.into(), value.ty());
        let access = self.insert(Operation::new(Opcode::ATOMIC_RMW, [pointer, value]));
        access.set_atomic_operation(operation);
        access.set_ordering(Some(ordering));
        access
    }

    /// `cmpxchg`, which is `seq_cst` until its orderings are set.
    pub fn cmpxchg(
        &self,
        pointer: impl Into<Value>,
        expected: impl Into<Value>,
        new: impl Into<Value>,
    ) -> Instruction {
        let expected = expected.into();
        let pointer = self.pointing_to(pointer.into(), expected.ty());
        let new = self.fit(new.into(), expected.ty());
        self.insert(Operation::new(Opcode::CMPXCHG, [pointer, expected, new]))
    }

    /// `fence`
    pub fn fence(&self, ordering: AtomicOrdering) -> Instruction {
        let fence = self.insert(Operation::new(Opcode::FENCE, None::<Value>));
        fence.set_ordering(Some(ordering));
        fence
    }

    /// A call of `llvm.memset`. The pointer comes with the alignment that it is known to have.
    pub fn memset(
        &self,
        to: (Value, u64),
        byte: impl Into<Value>,
        bytes: impl Into<Value>,
    ) -> Call {
        let target = self.pointing_to(to.0, Type::int(8));
        let arguments = [
            target,
            byte.into(),
            bytes.into(),
            Constant::bool(false).into(),
        ];
        let types = arguments.map(Value::ty);
        let signature = Type::function(Type::void(), &types);
        let memset =
            Module::current().declare_intrinsic("llvm.memset", &[types[0], types[2]], signature);
        let call = self.call(memset, &arguments);
        call.argument_attributes(0)
            .add(Attribute::with_number("align", to.1));
        call
    }

    /// A call of `llvm.memcpy`. Each pointer comes with the alignment that it is known to have.
    pub fn memcpy(&self, to: (Value, u64), from: (Value, u64), bytes: impl Into<Value>) -> Call {
        let [target, source] =
            [to.0, from.0].map(|pointer| self.pointing_to(pointer, Type::int(8)));
        let arguments = [target, source, bytes.into(), Constant::bool(false).into()];
        let types = arguments.map(Value::ty);
        let signature = Type::function(Type::void(), &types);
        let memcpy = Module::current().declare_intrinsic("llvm.memcpy", &types[..3], signature);
        let mut arguments = arguments.to_vec();
        // IR from before LLVM 7 declares it with an alignment as the fourth of five parameters.
        if memcpy.arguments().len() == 5 {
            arguments.insert(3, Constant::int(Type::int(32), to.1.min(from.1)).into());
        }
        let call = self.call(memcpy, &arguments);
        for (index, alignment) in [to.1, from.1].into_iter().enumerate() {
            call.argument_attributes(index)
                .add(Attribute::with_number("align", alignment));
        }
        call
    }
}

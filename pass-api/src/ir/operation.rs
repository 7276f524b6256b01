//! What instructions and constant expressions share, to read and to describe.

use passmill_abi::{Flags, Handle, Kind, Opcode, Predicate, Property};

use super::entity::entity;
use super::{Entity, Type, Value, value_handles};
use crate::boundary::calls::NewOperation;

entity! {
    /// An instruction or a constant expression.
    Operator: Value
}

impl Operator {
    /// What it does. [`Opcode`] lists the operands of each.
    #[inline]
    pub fn opcode(self) -> Opcode {
        Opcode(self.number(Property::OPCODE) as u32)
    }

    /// Its flags, which may include some that this SDK does not know.
    pub fn flags(self) -> Flags {
        Flags(self.number(Property::FLAGS))
    }

    /// A comparison's condition.
    pub fn predicate(self) -> Option<Predicate> {
        self.nonzero_number(Property::PREDICATE)
            .map(|number| Predicate(number as u32))
    }

    /// A GEP's source element type, an alloca's allocated type, or a call's function type.
    pub fn stored_type(self) -> Option<Type> {
        self.optional(Property::STORED_TYPE)
    }

    /// Its operands.
    pub fn operands(self) -> Vec<Value> {
        self.list(Property::OPERANDS)
    }

    /// How many operands it has.
    pub fn operand_count(self) -> usize {
        self.number(Property::OPERANDS) as usize
    }

    /// One operand.
    ///
    /// # Panics
    ///
    /// If it has no such operand.
    #[inline]
    #[track_caller]
    pub fn operand(self, index: usize) -> Value {
        self.item(Property::OPERANDS, index)
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> Vec<u64> {
        self.numbers(Property::INDICES)
    }

    /// A GEP expression's `inrange`: the operand that has it (to LLVM 18), or its signed bounds.
    pub fn in_range(self) -> Vec<u64> {
        match self.kind() {
            Kind::CONSTANT => self.numbers(Property::IN_RANGE),
            _ => Vec::new(),
        }
    }

    /// Its description, from which to build the like. That leaves out `inrange`, and all that
    /// only an instruction has, such as an alignment.
    pub fn operation(self) -> Operation {
        let mut operation = Operation::new(self.opcode(), self.operands())
            .with_flags(self.flags())
            .with_result_type(self.ty())
            .with_indices(&self.indices());
        operation.0.predicate = self.predicate().unwrap_or_default();
        operation.0.stored_type = self.stored_type().map_or(Handle::NULL, Entity::handle);
        operation
    }
}

/// Describes any instruction or constant expression exactly: no cast is added.
///
/// Give it to [`Builder::insert`](crate::Builder::insert) or
/// [`Constant::expression`](crate::Constant::expression).
#[derive(Clone, Debug)]
#[must_use]
pub struct Operation(pub(crate) NewOperation);

impl Operation {
    /// An operation with the operands that [`Opcode`] lists for it.
    pub fn new(opcode: Opcode, operands: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self(NewOperation {
            opcode,
            ..NewOperation::default()
        })
        .with_operands(operands)
    }

    /// With these operands instead.
    pub fn with_operands(mut self, operands: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.0.operands = value_handles(operands);
        self
    }

    /// With these flags.
    pub fn with_flags(mut self, flags: Flags) -> Self {
        self.0.flags = flags;
        self
    }

    /// With the condition of a comparison.
    pub fn with_predicate(mut self, predicate: Predicate) -> Self {
        self.0.predicate = predicate;
        self
    }

    /// With the type of a cast, `load`, `phi`, `va_arg` or `landingpad`, or of an `alloca`
    /// outside the stack's address space.
    pub fn with_result_type(mut self, ty: Type) -> Self {
        self.0.result_type = ty.handle();
        self
    }

    /// With the [`stored_type`](Operator::stored_type) of a GEP, an alloca or a call.
    pub fn with_stored_type(mut self, ty: Type) -> Self {
        self.0.stored_type = ty.handle();
        self
    }

    /// With these [`indices`](Operator::indices), or a GEP expression with this
    /// [`in_range`](Operator::in_range).
    pub fn with_indices(mut self, indices: &[u64]) -> Self {
        self.0.numbers = indices.to_vec();
        self
    }
}

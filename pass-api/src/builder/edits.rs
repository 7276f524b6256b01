//! The edits of instructions that may need a cast.

use super::Builder;
use crate::{Block, Instruction, Opcode, Phi, Value};

impl Instruction {
    /// Replaces its uses by `new` and erases it. Under typed pointers `new` is cast if need be.
    pub fn replace_with(self, new: impl Into<Value>) {
        let (mut new, ty) = (new.into(), self.ty());
        if new.ty().differs_in_pointee(ty) {
            let builder = match new.as_instruction() {
                Some(new) if !new.is_terminator() => Builder::after(new),
                _ if self.opcode() == Opcode::PHI => Builder::at_start(self.block()),
                _ => Builder::before(self),
            };
            new = builder.pointer_cast(new, ty);
        }
        if !ty.is_void() {
            self.replace_uses(new);
        }
        self.erase();
    }
}

impl Phi {
    /// Adds an entry. Under typed pointers `value` is cast at the end of `block` if need be.
    pub fn add_incoming(self, value: impl Into<Value>, block: Block) {
        let mut value = value.into();
        if value.ty().differs_in_pointee(self.ty()) {
            value = Builder::before_terminator(block).pointer_cast(value, self.ty());
        }
        self.append_operands(&[value, block.into()]);
    }
}

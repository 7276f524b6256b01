//! Functions and their parameters.

use passmill_abi::{Assumptions, Property, Slot};

use super::call::signature_methods;
use super::entity::entity;
use super::*;
use crate::Text;
use crate::boundary::calls;

entity! {
    /// A function, declared or defined.
    Function: Symbol, Constant, Value
}

/// Its signature and properties.
impl Function {
    /// Its function type. [`Value::ty`] is the type of its address.
    pub fn function_type(self) -> Type {
        self.stored_type()
    }

    /// What it returns.
    pub fn result_type(self) -> Type {
        self.function_type().related(Property::ELEMENT_TYPE)
    }

    /// Its parameters.
    pub fn arguments(self) -> Vec<Argument> {
        self.list(Property::ARGUMENTS)
    }

    /// One parameter.
    ///
    /// # Panics
    ///
    /// If it has no such parameter.
    #[track_caller]
    pub fn argument(self, index: usize) -> Argument {
        self.item(Property::ARGUMENTS, index)
    }

    /// Whether its name is one of LLVM's.
    pub fn is_intrinsic(self) -> bool {
        self.name().starts_with("llvm.")
    }

    /// Whether the pass is to work on it: it has a body, the pipeline's `functions` match it, and
    /// it is not `optnone` or the pass is required.
    pub fn is_selected(self) -> bool {
        self.truth(Property::IS_SELECTED)
    }

    signature_methods!();

    /// Drops what it promises, also by attributes that this SDK does not know. Of the kinds of
    /// assumption, a function has only [`Assumptions::EFFECTS`].
    pub fn drop_assumptions(self, which: Assumptions) {
        calls::drop_assumptions(self.handle(), which);
    }

    /// Its `gc`.
    pub fn garbage_collector(self) -> Option<Text> {
        self.text(Property::GARBAGE_COLLECTOR)
    }

    /// Sets its `gc`, or removes it if given an empty text.
    pub fn set_garbage_collector(self, name: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::GARBAGE_COLLECTOR, name);
    }

    /// Its personality.
    pub fn personality(self) -> Option<Constant> {
        self.optional(Property::PERSONALITY)
    }

    /// Sets or removes its personality.
    pub fn set_personality(self, personality: Option<Constant>) {
        self.set_related(Property::PERSONALITY, personality);
    }

    /// Its prefix data.
    pub fn prefix(self) -> Option<Constant> {
        self.optional(Property::PREFIX)
    }

    /// Sets or removes its prefix data.
    pub fn set_prefix(self, data: Option<Constant>) {
        self.set_related(Property::PREFIX, data);
    }

    /// Its prologue data.
    pub fn prologue(self) -> Option<Constant> {
        self.optional(Property::PROLOGUE)
    }

    /// Sets or removes its prologue data.
    pub fn set_prologue(self, data: Option<Constant>) {
        self.set_related(Property::PROLOGUE, data);
    }
}

/// Its body.
impl Function {
    /// Its entry block, unless it is a declaration.
    pub fn entry(self) -> Option<Block> {
        self.optional(Property::FIRST)
    }

    /// Its blocks in order.
    pub fn blocks(self) -> Vec<Block> {
        self.list(Property::BLOCKS)
    }

    /// Its reachable blocks, each after its dominators.
    pub fn reverse_post_order(self) -> Vec<Block> {
        self.list(Property::REVERSE_POST_ORDER)
    }

    /// Its instructions in order, without debug markers.
    pub fn instructions(self) -> Vec<Instruction> {
        self.list(Property::INSTRUCTIONS)
    }

    /// Its instructions in order, with debug markers.
    pub fn all_instructions(self) -> Vec<Instruction> {
        self.list(Property::ALL_INSTRUCTIONS)
    }

    /// Its natural loops, each before those inside it.
    pub fn loops(self) -> Vec<Loop> {
        self.list(Property::LOOPS)
    }

    /// Adds an empty block at its end. A declaration becomes a definition.
    pub fn append_block(self, name: impl AsRef<[u8]>) -> Block {
        Block::wrap(calls::block(name.as_ref(), self.end()))
    }
}

/// The call graph, for module passes.
impl Function {
    /// The functions that it calls directly, each once.
    pub fn callees(self) -> Vec<Function> {
        self.list(Property::CALLEES)
    }

    /// The functions that call it directly, each once.
    pub fn callers(self) -> Vec<Function> {
        self.list(Property::CALLERS)
    }

    /// Whether it calls something that is neither a function nor inline assembly.
    pub fn calls_indirectly(self) -> bool {
        self.truth(Property::CALLS_INDIRECTLY)
    }

    /// Whether it is used other than as a callee, in metadata or in `llvm.used`.
    pub fn is_address_taken(self) -> bool {
        self.truth(Property::ADDRESS_TAKEN)
    }
}

entity! {
    /// A function's parameter.
    Argument: Value
}

impl Argument {
    /// Its function.
    pub fn function(self) -> Function {
        self.related(Property::PARENT)
    }

    /// Which parameter it is, from 0.
    pub fn position(self) -> usize {
        self.number(Property::POSITION) as usize
    }

    /// Its attributes.
    pub fn attributes(self) -> Attributes {
        Attributes::of_parameter(self.function(), self.position())
    }
}

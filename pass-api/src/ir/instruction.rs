//! Instructions, and the views of phis and switches.

use passmill_abi::{Assumptions, Flags, Guarantees, Opcode, Predicate, Property, Relation, Side};

use super::attachment::attachment_methods;
use super::entity::entity;
use super::*;
use crate::Text;
use crate::boundary::calls;

entity! {
    /// An instruction or a debug record. It is always in a block.
    Instruction: Operator, Value
}

/// Where it is.
impl Instruction {
    /// Its block.
    #[inline]
    pub fn block(self) -> Block {
        self.related(Property::PARENT)
    }

    /// Its function.
    pub fn function(self) -> Function {
        self.related(Property::FUNCTION)
    }

    /// The next instruction in its block that is no debug marker.
    pub fn next(self) -> Option<Instruction> {
        self.optional(Property::NEXT)
    }

    /// The previous instruction in its block that is no debug marker.
    pub fn previous(self) -> Option<Instruction> {
        self.optional(Property::PREVIOUS)
    }

    /// Whether it is earlier than `other`, which is in the same block.
    pub fn precedes(self, other: Instruction) -> bool {
        calls::holds(Relation::PRECEDES, self.handle(), other.handle())
    }

    /// Moves it to right before another in its function.
    pub fn move_before(self, anchor: Instruction) {
        calls::move_to(&[self.handle()], anchor.side(Side::BEFORE));
    }

    /// Moves it to right after another in its function.
    pub fn move_after(self, anchor: Instruction) {
        calls::move_to(&[self.handle()], anchor.side(Side::AFTER));
    }

    /// Erases it. Only debug markers may still use it, and those compute it from its operands
    /// instead where DWARF can.
    pub fn erase(self) {
        calls::erase(&[self.handle()]);
    }
}

/// What it means.
impl Instruction {
    /// What the host promises about it. This is right for any opcode, flag or attribute.
    pub fn guarantees(self) -> Guarantees {
        calls::guarantees(self.handle())
    }

    /// Whether it may read memory.
    pub fn may_read(self) -> bool {
        !self.guarantees().contains(Guarantees::NO_READ)
    }

    /// Whether it may write memory.
    pub fn may_write(self) -> bool {
        !self.guarantees().contains(Guarantees::NO_WRITE)
    }

    /// Whether it is unused, and erasing it changes nothing.
    pub fn is_dead(self) -> bool {
        !self.is_used() && self.guarantees().contains(Guarantees::REMOVABLE)
    }

    /// Drops flags, attributes and metadata that may stop holding when it is moved or reused.
    pub fn drop_assumptions(self, which: Assumptions) {
        calls::drop_assumptions(self.handle(), which);
    }

    /// Whether the two differ at most in their operands' values, their names and metadata.
    pub fn is_same_operation(self, other: Instruction) -> bool {
        calls::holds(Relation::SAME_OPERATION, self.handle(), other.handle())
    }

    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        self.truth(Property::IS_TERMINATOR)
    }

    /// Whether it is where an exception arrives, so that only phis may come before it.
    pub fn is_pad(self) -> bool {
        self.truth(Property::IS_PAD)
    }
}

/// Its fields.
impl Instruction {
    /// Names it, and returns it. One without a result stays unnamed.
    pub fn named(self, name: impl AsRef<[u8]>) -> Self {
        if !self.ty().is_void() {
            self.set_name(name);
        }
        self
    }

    /// Adds flags, and returns it.
    pub fn with_flags(self, flags: Flags) -> Self {
        self.set_flags(self.flags() | flags);
        self
    }

    /// Sets its flags. To keep those that this SDK does not know, start from [`Operator::flags`].
    pub fn set_flags(self, flags: Flags) {
        self.set_number(Property::FLAGS, flags.0);
    }

    /// Sets one operand.
    pub fn set_operand(self, index: usize, value: impl Into<Value>) {
        calls::set_item(
            self.handle(),
            Property::OPERANDS,
            index,
            value.into().handle(),
        );
    }

    /// Sets all operands. Its type stays as it is.
    pub fn set_operands(self, operands: &[Value]) {
        calls::set_list(
            self.handle(),
            Property::OPERANDS,
            &handles(operands.iter().copied()),
        );
    }

    /// Adds operands, such as an `indirectbr`'s targets or a `landingpad`'s clauses.
    pub fn append_operands(self, operands: &[Value]) {
        calls::append(
            self.handle(),
            Property::OPERANDS,
            &handles(operands.iter().copied()),
        );
    }

    /// The address that a load, store, `cmpxchg` or `atomicrmw` accesses.
    pub fn accessed_pointer(self) -> Option<Use> {
        match self.opcode() {
            Opcode::LOAD | Opcode::CMPXCHG | Opcode::ATOMIC_RMW => Some(Use::new(self, 0)),
            Opcode::STORE => Some(Use::new(self, 1)),
            _ => None,
        }
    }

    /// Sets a comparison's condition.
    pub fn set_predicate(self, predicate: Predicate) {
        self.set_number(Property::PREDICATE, predicate.0);
    }

    /// Sets the [`stored_type`](Operator::stored_type), and with it the result's type.
    pub fn set_stored_type(self, ty: Type) {
        self.set_related(Property::STORED_TYPE, Some(ty));
    }

    /// Sets the indices of an `extractvalue` or `insertvalue`.
    pub fn set_indices(self, indices: &[u64]) {
        calls::set_numbers(self.handle(), Property::INDICES, indices);
    }

    /// The alignment in bytes that it states.
    pub fn alignment(self) -> Option<u64> {
        self.nonzero_number(Property::ALIGNMENT)
    }

    /// Sets or removes the alignment. Without one, LLVM assumes the type's.
    pub fn set_alignment(self, bytes: Option<u64>) {
        self.set_number(Property::ALIGNMENT, bytes.unwrap_or(0));
    }

    /// Its ordering, if it is atomic.
    pub fn ordering(self) -> Option<AtomicOrdering> {
        self.text(Property::ORDERING).map(AtomicOrdering::read)
    }

    /// Sets its ordering. `None` makes a load or store plain.
    pub fn set_ordering(self, ordering: Option<AtomicOrdering>) {
        self.set_text(Property::ORDERING, ordering.map(AtomicOrdering::keyword));
    }

    /// The ordering of a `cmpxchg` that fails.
    pub fn failure_ordering(self) -> Option<AtomicOrdering> {
        self.text(Property::FAILURE_ORDERING)
            .map(AtomicOrdering::read)
    }

    /// Sets the ordering of a `cmpxchg` that fails.
    pub fn set_failure_ordering(self, ordering: AtomicOrdering) {
        self.set_text(Property::FAILURE_ORDERING, Some(ordering.keyword()));
    }

    /// Its `syncscope`, unless that is the whole system.
    pub fn sync_scope(self) -> Option<Text> {
        self.text(Property::SYNC_SCOPE)
    }

    /// Sets its `syncscope`, or removes it if given an empty text.
    pub fn set_sync_scope(self, scope: impl AsRef<[u8]>) {
        self.set_text_or_none(Property::SYNC_SCOPE, scope);
    }

    /// What an `atomicrmw` does.
    pub fn atomic_operation(self) -> Option<AtomicOperation> {
        self.text(Property::ATOMIC_OPERATION)
            .map(AtomicOperation::read)
    }

    /// Sets what an `atomicrmw` does.
    pub fn set_atomic_operation(self, operation: AtomicOperation) {
        self.set_text(Property::ATOMIC_OPERATION, Some(operation.keyword()));
    }

    /// Where a terminator may go, one item an edge.
    pub fn successors(self) -> Vec<Block> {
        self.list(Property::SUCCESSORS)
    }

    /// Redirects one edge. Phis are not updated.
    pub fn set_successor(self, index: usize, target: Block) {
        calls::set_item(self.handle(), Property::SUCCESSORS, index, target.handle());
    }

    /// The condition of a conditional `br`.
    pub fn branch_condition(self) -> Option<Value> {
        (self.opcode() == Opcode::BR && self.operand_count() == 3).then(|| self.operand(0))
    }
}

/// Metadata and debug information.
impl Instruction {
    attachment_methods!();

    /// Its `DILocation`.
    pub fn debug_location(self) -> Option<Node> {
        self.optional(Property::DEBUG_LOCATION)
    }

    /// Sets or removes its `DILocation`.
    pub fn set_debug_location(self, location: Option<Node>) {
        self.set_related(Property::DEBUG_LOCATION, location);
    }

    /// Whether it is a debug record or a call of `llvm.dbg.*`. In both forms the first operands
    /// are the same metadata values.
    pub fn is_debug_marker(self) -> bool {
        self.truth(Property::IS_DEBUG_MARKER)
    }

    /// Which debug marker it is, such as `dbg_value`.
    pub fn debug_marker_name(self) -> Option<Text> {
        self.text(Property::RECORD_NAME)
    }

    /// Sets which debug record it is.
    pub fn set_debug_record_name(self, name: impl AsRef<[u8]>) {
        self.set_text(Property::RECORD_NAME, Some(name));
    }
}

entity! {
    /// A phi.
    Phi: Instruction, Operator, Value
}

impl Phi {
    /// Its values, each with the block that it comes from.
    pub fn incoming(self) -> Vec<(Value, Block)> {
        let operands = self.operands();
        operands
            .chunks_exact(2)
            .map(|pair| (pair[0], Block::wrap(pair[1].handle())))
            .collect()
    }

    /// The value that comes from `block`.
    pub fn value_from(self, block: Block) -> Option<Value> {
        self.incoming()
            .into_iter()
            .find(|&(_, from)| from == block)
            .map(|(value, _)| value)
    }

    /// The block at whose end operand `index` is used.
    #[track_caller]
    pub fn block_of_operand(self, index: usize) -> Block {
        self.item(Property::OPERANDS, index | 1)
    }

    /// Sets all entries.
    pub fn set_incoming(self, incoming: &[(Value, Block)]) {
        let flat = incoming
            .iter()
            .flat_map(|&(value, block)| [value, block.into()]);
        self.set_operands(&flat.collect::<Vec<_>>());
    }

    /// Removes the entry that has operand `index`, in constant time. The last takes its place.
    pub fn remove_entry(self, index: usize) {
        if calls::remove_incoming(self.handle(), index as u64).is_none() {
            let mut incoming = self.incoming();
            incoming.swap_remove(index / 2);
            self.set_incoming(&incoming);
        }
    }

    /// Removes every entry for `block`.
    pub fn remove_incoming(self, block: Block) {
        let mut incoming = self.incoming();
        incoming.retain(|&(_, from)| from != block);
        self.set_incoming(&incoming);
    }
}

entity! {
    /// A `switch`.
    Switch: Instruction, Operator, Value
}

impl Switch {
    /// Where it goes when no case matches.
    pub fn default_target(self) -> Block {
        self.item(Property::OPERANDS, 1)
    }

    /// Its cases, each with its target.
    pub fn cases(self) -> Vec<(Constant, Block)> {
        let case = |pair: &[Value]| {
            (
                Constant::wrap(pair[0].handle()),
                Block::wrap(pair[1].handle()),
            )
        };
        self.operands().chunks_exact(2).skip(1).map(case).collect()
    }

    /// Adds a case. Phis are not updated.
    pub fn add_case(self, case: Constant, target: Block) {
        self.append_operands(&[case.into(), target.into()]);
    }

    /// Sets all cases. Phis are not updated.
    pub fn set_cases(self, cases: &[(Constant, Block)]) {
        let mut operands = vec![self.operand(0), self.operand(1)];
        operands.extend(
            cases
                .iter()
                .flat_map(|&(case, target)| [Value::from(case), target.into()]),
        );
        self.set_operands(&operands);
    }
}

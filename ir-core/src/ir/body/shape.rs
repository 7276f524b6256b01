//! Operands by their role: successors, a call's parts, a phi's entries.

use super::Body;
use crate::{Block, Inst, Opcode, Symbol, Tables, Type, Value, ValueKind};

impl Body {
    /// The last instruction of a block, if it is a terminator.
    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.last_inst(block)
            .filter(|&inst| self.opcode(inst).is_terminator())
    }

    /// Where a block's terminator can go, once for each edge, in operand order.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone + '_ {
        let operands = self
            .terminator(block)
            .map_or(&[][..], |inst| match self.opcode(inst) {
                // An argument can be a label without being a successor.
                Opcode::Invoke | Opcode::CallBr => {
                    let operands = self.operands(inst);
                    let end = operands.len().saturating_sub(1);
                    &operands[end - self.call_destination_count(inst)..end]
                }
                _ => self.operands(inst),
            });
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// The blocks that can go to `block`, once for each edge. This builds the use lists.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let edges = self
            .uses(block)
            .filter(|used| self.opcode(used.user).is_terminator());
        edges.filter_map(|used| self.inst_block(used.user))
    }

    /// A phi's values, each with the block that it comes from.
    #[inline]
    pub fn phi_entries(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> + Clone + '_ {
        self.operands(phi)
            .chunks_exact(2)
            .filter_map(|entry| Some((entry[0], entry[1].as_block()?)))
    }

    /// Removes a phi's entry in constant time. The last entry takes its place.
    pub fn remove_phi_entry(&mut self, phi: Inst, entry: usize) {
        let last = self.operands(phi).len() - 2;
        for part in 0..2 {
            self.set_operand(phi, 2 * entry + part, self.operands(phi)[last + part]);
        }
        self.splice_operands(phi, last..last + 2, &[]);
    }

    /// The placed calls by their ids, which is quicker to find than their order.
    pub(crate) fn calls(&self) -> impl Iterator<Item = Inst> + '_ {
        let is_call = |&inst: &Inst| self.opcode(inst).is_call() && self.inst_block(inst).is_some();
        (0..self.inst_slots()).map(Inst::new).filter(is_call)
    }

    /// What a `call`, `invoke` or `callbr` calls.
    #[inline]
    pub fn callee(&self, inst: Inst) -> Option<Value> {
        self.operands(inst)
            .last()
            .copied()
            .filter(|_| self.opcode(inst).is_call())
    }

    /// The symbol that a call names as its callee, with no cast around it.
    #[inline]
    pub fn called_symbol(&self, tables: &Tables, inst: Inst) -> Option<Symbol> {
        tables.const_as_symbol(self.callee(inst)?.as_const()?)
    }

    /// A call's arguments, without bundle operands, destinations and callee.
    #[inline]
    pub fn call_args(&self, tables: &Tables, call: Inst) -> &[Value] {
        let bundles = &tables.details(self.inst(call).details).bundles;
        let bundled: usize = bundles.iter().map(|bundle| bundle.len as usize).sum();
        let operands = self.operands(call);
        &operands[..operands
            .len()
            .saturating_sub(bundled + self.call_destination_count(call) + 1)]
    }

    /// How many of a call's operands, in front of the callee, are successors.
    #[inline]
    pub fn call_destination_count(&self, call: Inst) -> usize {
        let before_callee = self.operands(call).iter().rev().skip(1);
        match self.opcode(call) {
            Opcode::Invoke => before_callee.len().min(2),
            Opcode::CallBr => before_callee
                .take_while(|operand| operand.as_block().is_some())
                .count(),
            _ => 0,
        }
    }

    /// Whether it is a debug record or a call of an `llvm.dbg.*` intrinsic.
    #[inline(always)]
    pub fn is_debug_marker(&self, tables: &Tables, inst: Inst) -> bool {
        match self.opcode(inst) {
            Opcode::Call => self.calls_debug_intrinsic(tables, inst),
            opcode => opcode.is_debug_record(),
        }
    }

    fn calls_debug_intrinsic(&self, tables: &Tables, call: Inst) -> bool {
        let is_intrinsic = |symbol| tables.symbol_name_bytes(symbol).starts_with(b"llvm.dbg.");
        self.may_be_debug_marker(call) && self.called_symbol(tables, call).is_some_and(is_intrinsic)
    }

    /// What the body alone can tell. Looking up a callee's name misses the cache.
    #[inline(always)]
    pub(super) fn may_be_debug_marker(&self, inst: Inst) -> bool {
        let is_metadata = |&first: &Value| {
            matches!(first.kind(), ValueKind::Metadata(_))
                || self.as_metadata_wrapper(first).is_some()
        };
        let data = self.inst(inst);
        match data.opcode {
            Opcode::Call => {
                data.ty == Type::VOID && self.operands(inst).first().is_some_and(is_metadata)
            }
            opcode => opcode.is_debug_record(),
        }
    }

    /// The wrapper of function-local metadata that an operand is, if it is one.
    #[inline]
    pub fn as_metadata_wrapper(&self, operand: Value) -> Option<Inst> {
        operand
            .as_inst()
            .filter(|&inst| self.opcode(inst).is_metadata_wrapper())
    }
}

//! Gives a loop one block through which it is entered.

use passmill_api::prelude::*;
use rustc_hash::FxHashSet;

/// The edges into a loop that has no preheader.
pub(crate) struct Entry {
    header: Block,
    /// Where they come from, each block once.
    sources: Vec<Block>,
    source_set: FxHashSet<Block>,
}

impl Entry {
    /// `None` if the loop has a preheader that ends in a plain branch.
    pub(crate) fn without_preheader(lp: Loop) -> Option<Entry> {
        let end = lp.preheader().and_then(Block::terminator);
        if end.is_some_and(|end| end.opcode() == Opcode::BR) {
            return None;
        }
        let mut source_set = FxHashSet::default();
        let mut sources = lp.header().predecessors();
        sources.retain(|&from| !lp.contains(from) && source_set.insert(from));
        Some(Entry {
            header: lp.header(),
            sources,
            source_set,
        })
    }

    /// Whether each edge can be sent to another block.
    pub(crate) fn can_be_merged(&self) -> bool {
        let is_plain =
            |end: Instruction| matches!(end.opcode(), Opcode::BR | Opcode::SWITCH | Opcode::INVOKE);
        !self.header.is_pad()
            && (self.sources.iter()).all(|from| from.terminator().is_some_and(is_plain))
    }

    /// Whether a phi steps itself but starts differently on different edges. It can be seen to be
    /// a recurrence only once those are merged.
    pub(crate) fn hides_counter(&self) -> bool {
        let is_step_of = |phi: Phi, value: Value| {
            value.as_instruction().is_some_and(|step| {
                matches!(step.opcode(), Opcode::ADD | Opcode::GEP)
                    && step.operand(0) == phi.into()
                    && step.operand(1).kind() == Kind::CONSTANT
            })
        };
        self.sources.len() > 1
            && self.header.phis().into_iter().any(|phi| {
                let (starts, nexts) = self.split(phi);
                starts.iter().any(|start| start.0 != starts[0].0)
                    && nexts.iter().all(|next| is_step_of(phi, next.0))
            })
    }

    /// A phi's entries for the edges into the loop, and for its backedges.
    fn split(&self, phi: Phi) -> (Edges, Edges) {
        let incoming = phi.incoming().into_iter();
        incoming.partition(|(_, from)| self.source_set.contains(from))
    }

    /// Sends the edges through a new preheader.
    pub(crate) fn merge(self) {
        let preheader = self.header.insert_before("sr.preheader");
        let ends = || self.sources.iter().filter_map(|from| from.terminator());
        let location = ends().next().and_then(Instruction::debug_location);
        let builder = Builder::before(
            Builder::at_end(preheader)
                .with_location(location)
                .br(self.header),
        );
        for phi in self.header.phis() {
            let (starts, mut incoming) = self.split(phi);
            let mut start = starts[0].0;
            if starts.iter().any(|other| other.0 != start) {
                let merged = builder.phi(phi.ty());
                merged.set_incoming(&starts);
                start = merged.into();
            }
            incoming.push((start, preheader));
            phi.set_incoming(&incoming);
        }
        for end in ends() {
            for (edge, to) in end.successors().into_iter().enumerate() {
                if to == self.header {
                    end.set_successor(edge, preheader);
                }
            }
        }
    }
}

type Edges = Vec<(Value, Block)>;

//! Phis: their place, and one entry for each edge into their block.

use super::Checker;
use crate::schema::Feature;
use crate::verify::context::Excerpt;
use crate::verify::report::Checked;
use crate::verify::types::Class;
use crate::{Block, Inst, Opcode, Type, Use, Value};

/// For each predecessor, its edges to the phi that is being checked.
#[derive(Default)]
pub(super) struct Edges {
    by_block: Vec<Edge>,
    /// Tells the entries of this phi from those of earlier ones, which are never cleared.
    stamp: u64,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    stamp: u64,
    /// How many edges still lack an entry.
    unmatched: u32,
    value: Option<Value>,
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn check_phi(&self, block: Block, phi: Inst, edges: &mut Edges) -> Checked {
        let (context, body) = (self.context, self.body);
        let (ty, operands) = (body.inst(phi).ty, body.operands(phi));
        ensure!(
            body.prev_inst(phi)
                .is_none_or(|prev| body.opcode(prev) == Opcode::Phi),
            "a phi must come before everything else in its block"
        );
        ensure!(
            context.facts(ty).class != Class::Valueless
                && ty != Type::TOKEN
                && ty != Type::METADATA,
            "a phi cannot have type {}",
            context.show(ty)
        );
        ensure!(
            operands.len().is_multiple_of(2),
            "a phi needs a block for each value"
        );

        ensure!(
            !operands.is_empty() || self.tables.dialect.some_read(Feature::EmptyPhi),
            "up to LLVM 15, a phi needs at least one entry"
        );

        let predecessors = self.cfg.predecessors(block);
        edges.stamp += 1;
        let (stamp, edges) = (edges.stamp, &mut edges.by_block);
        if edges.len() < body.block_slots() {
            edges.resize(body.block_slots(), Edge::default());
        }
        for predecessor in predecessors {
            let edge = &mut edges[predecessor.index()];
            let earlier = if edge.stamp == stamp {
                edge.unmatched
            } else {
                0
            };
            *edge = Edge {
                stamp,
                unmatched: earlier + 1,
                value: None,
            };
        }

        for (position, entry) in operands.chunks_exact(2).enumerate() {
            let (value, index) = (entry[0], 2 * position);
            let Some(from) = entry[1].as_block() else {
                return Err(invalid!("a phi needs a block for each value"));
            };
            let Some(edge) = edges
                .get_mut(from.index())
                .filter(|edge| edge.stamp == stamp)
            else {
                self.check_presence(entry[1], index + 1)?;
                return Err(invalid!(
                    "the phi has an entry for {}, which is no predecessor",
                    self.show_block(from)
                ));
            };
            ensure!(
                edge.unmatched != 0,
                "the phi has more entries for {} than there are edges from it",
                self.show_block(from)
            );
            ensure!(
                edge.value
                    .is_none_or(|other| self.may_be_equal(other, value)),
                "the phi has different values for {}",
                self.show_block(from)
            );
            (edge.unmatched, edge.value) = (edge.unmatched - 1, Some(value));
            let found = self.check_use(value, Use { user: phi, index })?;
            context.expect_type("an incoming value", found, ty)?;
        }
        if operands.len() < 2 * predecessors.len()
            && let Some(&missing) = predecessors
                .iter()
                .find(|from| edges[from.index()].unmatched != 0)
        {
            return Err(invalid!(
                "the phi lacks an entry for an edge from {}",
                self.show_block(missing)
            ));
        }
        Ok(())
    }

    /// LLVM folds constants as it reads them, so two spellings of one can be the same value.
    fn may_be_equal(&self, first: Value, second: Value) -> bool {
        let is_compound = |value: Value| {
            let constant = value
                .as_const()
                .filter(|&constant| self.context.constants.get(constant).is_some());
            constant.is_some_and(|constant| !self.tables.const_kind(constant).operands().is_empty())
        };
        first == second
            || (!first.is_local()
                && !second.is_local()
                && (is_compound(first) || is_compound(second)))
    }

    #[cold]
    pub(super) fn show_block(&self, block: Block) -> String {
        match self.body.name(block) {
            [] => format!(
                "the unnamed block at position {}",
                self.body
                    .blocks()
                    .take_while(|&other| other != block)
                    .count()
            ),
            name => Excerpt::of_name('%', name).to_string(),
        }
    }
}

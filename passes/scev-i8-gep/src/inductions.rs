//! A loop's inductions, which are the instructions that advance by a fixed step, and their uses.

use passmill_api::prelude::*;
use passmill_api::scev::{Expr, ScalarEvolution};
use rustc_hash::FxHashMap;

use crate::obstacle::Obstacle;

const MAX_INDUCTIONS: usize = 512;
/// Wider counters take several registers, which the cost model does not know.
pub(crate) const MAX_WIDTH: u32 = 64;

/// An instruction whose value is `{start,+,step}` in the loop.
#[derive(Clone, Copy)]
pub(crate) struct Induction {
    pub(crate) instruction: Instruction,
    pub(crate) expr: Expr,
    pub(crate) start: Expr,
    pub(crate) step: Expr,
}

/// What an induction's value is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The address of an access of this many bytes in the loop.
    Address(u64),
    /// An operand of a comparison that only decides an exit, which is taken in this iteration.
    Test(Expr),
    /// Anything else in the loop.
    Operand,
    /// Anything after the loop.
    Result,
    /// An operand of an instruction before which no code can go.
    Fixed,
}

/// A use of an induction by an instruction that is none.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) induction: usize,
    pub(crate) user: Instruction,
    pub(crate) operand: usize,
    /// Where the value is needed: at the user, at the end of a phi's edge, or at a test's branch.
    pub(crate) before: Instruction,
    pub(crate) role: Role,
}

/// All inductions of one loop.
pub(crate) struct Inductions {
    pub(crate) lp: Loop,
    /// The last block that runs in every iteration: its latch, if it has only one.
    pub(crate) last: Block,
    pub(crate) block_count: usize,
    /// The header's phis come first.
    pub(crate) all: Vec<Induction>,
    pub(crate) phi_count: usize,
    pub(crate) sites: Vec<Site>,
    positions: FxHashMap<Value, usize>,
}

impl Inductions {
    pub(crate) fn find(lp: Loop, evolution: &mut ScalarEvolution) -> Result<Inductions, Obstacle> {
        let mut inductions = Inductions {
            lp,
            last: lp.header(),
            block_count: 0,
            all: Vec::new(),
            phi_count: 0,
            sites: Vec::new(),
            positions: FxHashMap::default(),
        };
        for phi in lp.header().phis() {
            inductions.admit(phi.into(), evolution);
        }
        inductions.phi_count = inductions.all.len();
        if inductions.all.is_empty() {
            return Err(Obstacle::NoRecurrence);
        }
        inductions.last = lp.latch_dominator();
        if lp.header().is_pad() || inductions.last.terminator().is_none_or(Instruction::is_pad) {
            return Err(Obstacle::NoRoom);
        }
        let blocks = lp.blocks();
        inductions.block_count = blocks.len();
        if blocks.into_iter().any(Block::is_in_irreducible_cycle) {
            return Err(Obstacle::Irreducible);
        }
        let mut next = 0;
        while let Some(induction) = inductions.all.get(next) {
            if inductions.all.len() > MAX_INDUCTIONS {
                return Err(Obstacle::TooLarge);
            }
            for place in induction.instruction.uses() {
                if let Some(user) = place.user.as_instruction()
                    && !inductions.admit(user, evolution)
                {
                    inductions
                        .sites
                        .push(inductions.site(next, user, place.index, evolution));
                }
            }
            next += 1;
        }
        Ok(inductions)
    }

    /// Which induction a value is.
    pub(crate) fn position(&self, value: impl Into<Value>) -> Option<usize> {
        self.positions.get(&value.into()).copied()
    }

    /// Whether a block of the loop runs in every iteration that goes on to the next.
    pub(crate) fn always_runs(&self, block: Block) -> bool {
        block == self.last || block.dominates(self.last)
    }

    /// What a phi of the header gets on the backedges, one item an edge.
    pub(crate) fn next_values(&self, phi: Phi) -> impl Iterator<Item = Value> {
        let incoming = phi.incoming().into_iter();
        incoming.filter_map(|(value, from)| self.lp.contains(from).then_some(value))
    }

    /// Makes an instruction an induction if it can be one, and says whether it is.
    fn admit(&mut self, instruction: Instruction, evolution: &mut ScalarEvolution) -> bool {
        if !is_arithmetic(instruction.opcode()) {
            return false;
        }
        if self.position(instruction).is_some() {
            return true;
        }
        if self.lp.contains(instruction)
            && let Some(expr) = evolution.of(instruction)
            && let Some((start, step)) = evolution.as_affine(expr, self.lp)
            && evolution.width(expr) <= MAX_WIDTH
        {
            self.positions.insert(instruction.into(), self.all.len());
            self.all.push(Induction {
                instruction,
                expr,
                start,
                step,
            });
            return true;
        }
        false
    }

    fn site(
        &self,
        induction: usize,
        user: Instruction,
        operand: usize,
        evolution: &mut ScalarEvolution,
    ) -> Site {
        let edge_end = user
            .as_phi()
            .and_then(|phi| phi.block_of_operand(operand).terminator());
        let mut before = edge_end.unwrap_or(user);
        let role = if before.is_pad() || !before.block().is_reachable() {
            Role::Fixed
        } else if !self.lp.contains(user) {
            Role::Result
        } else if user.accessed_pointer() == Some(Use::new(user, operand)) {
            Role::Address(access_size(user))
        } else if let Some(branch) = branch_on(user).filter(|&branch| self.lp.contains(branch))
            && self.always_runs(branch.block())
            && branch
                .successors()
                .into_iter()
                .any(|to| !self.lp.contains(to))
            && let Some(count) = evolution.exit_count(self.lp, branch.block())
        {
            before = branch;
            Role::Test(count)
        } else {
            Role::Operand
        };
        Site {
            induction,
            user,
            operand,
            before,
            role,
        }
    }
}

/// Whether an instruction with this opcode does nothing but compute its expression.
fn is_arithmetic(opcode: Opcode) -> bool {
    use Opcode as O;
    matches!(
        opcode,
        O::PHI | O::GEP | O::BITCAST | O::TRUNC | O::ZEXT | O::SEXT
    ) || matches!(
        opcode,
        O::ADD | O::SUB | O::MUL | O::SHL | O::ASHR | O::AND | O::OR | O::XOR
    )
}

/// The branch that is the only user of a comparison.
fn branch_on(comparison: Instruction) -> Option<Instruction> {
    if comparison.opcode() != Opcode::ICMP || !comparison.has_at_most_uses(1) {
        return None;
    }
    (comparison.instruction_users().pop()).filter(|user| user.opcode() == Opcode::BR)
}

fn access_size(access: Instruction) -> u64 {
    let data = match access.opcode() {
        Opcode::LOAD => access.into(),
        Opcode::STORE => access.operand(0),
        _ => access.operand(1),
    };
    data.ty().store_size().unwrap_or(1)
}

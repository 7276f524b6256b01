//! Recognises recurrences in the phis of loop headers.

use smallvec::SmallVec;

use super::expr::Operands;
use super::number::Number;
use super::values::{Extension, forbids_wrap, is_pointer_bitcast};
use super::{Expr, MAX_EDGES, ScalarEvolution};
use crate::{Block, Flags, Instruction, Loop, Opcode, Phi, Value};

/// How many instructions are looked at between a phi and its next value.
const MAX_INCREMENT_SEARCH: u32 = 96;
/// Phis that merge more values than this stand for themselves.
const MAX_MERGED: usize = 4;

/// Instructions that each add something to one operand, with that operand's index.
pub(super) type Increments = SmallVec<[(Instruction, usize); 2]>;

/// The entries of a phi, unless they are too many to look at.
pub(super) fn incoming(phi: Phi) -> Option<impl Iterator<Item = (Value, Block)>> {
    let count = phi.operand_count();
    let entry = move |index| (phi.operand(index), phi.block_of_operand(index));
    (count <= 2 * MAX_EDGES).then(|| (0..count).step_by(2).map(entry))
}

/// The one value that a header's phi starts with, and the different ones that it gets on backedges.
pub(super) fn start_and_nexts(phi: Phi, lp: Loop) -> Option<(Value, SmallVec<[Value; 2]>)> {
    let (mut start, mut nexts) = (None, SmallVec::new());
    for (value, block) in incoming(phi)? {
        if lp.has_block(block) {
            nexts.extend((!nexts.contains(&value)).then_some(value));
        } else if *start.get_or_insert(value) != value {
            return None;
        }
    }
    Some((start?, nexts))
}

/// The loop that a phi is in the header of.
pub(super) fn loop_of(phi: Phi) -> Option<Loop> {
    let block = phi.block();
    block.innermost_loop().filter(|lp| lp.header() == block)
}

/// The ways in which `phi` gets to its next values by additions alone: one for each latch and each
/// arm of a phi in between. The search asks for no expression, so most phis that are no recurrence cost little.
struct IncrementSearch {
    phi: Phi,
    lp: Loop,
    fuel: u32,
    path: Increments,
    paths: SmallVec<[Increments; 1]>,
}

impl IncrementSearch {
    fn reaches_phi(&mut self, value: Value) -> bool {
        if value == self.phi.into() {
            self.paths.push(self.path.clone());
            return true;
        }
        let Some(instruction) = value.as_instruction().filter(|_| self.fuel > 0) else {
            return false;
        };
        self.fuel -= 1;
        let carriers = match instruction.opcode() {
            Opcode::ADD => 2,
            Opcode::OR if instruction.flags().contains(Flags::DISJOINT) => 2,
            Opcode::SUB | Opcode::GEP => 1,
            Opcode::BITCAST if is_pointer_bitcast(instruction) => 1,
            Opcode::PHI => 0,
            _ => return false,
        };
        if instruction.block().innermost_loop() != Some(self.lp) {
            return false;
        }
        let found = self.paths.len();
        let is_reached = match instruction.as_phi() {
            Some(merge) => {
                merge.block() != self.lp.header()
                    && incoming(merge)
                        .is_some_and(|mut arms| arms.all(|arm| self.reaches_phi(arm.0)))
            }
            None => (0..carriers).any(|index| {
                self.path.push((instruction, index));
                let is_reached = self.reaches_phi(instruction.operand(index));
                self.path.pop();
                is_reached
            }),
        };
        if !is_reached {
            self.paths.truncate(found);
        }
        is_reached
    }
}

pub(super) fn increments(phi: Phi, nexts: &[Value], lp: Loop) -> Option<SmallVec<[Increments; 1]>> {
    let mut search = IncrementSearch {
        phi,
        lp,
        fuel: MAX_INCREMENT_SEARCH,
        path: Increments::new(),
        paths: SmallVec::new(),
    };
    (nexts.iter().all(|&next| search.reaches_phi(next))).then_some(search.paths)
}

impl ScalarEvolution {
    pub(super) fn analyse_phi(&mut self, phi: Phi, extension: Extension) -> Option<Expr> {
        let Some(lp) = loop_of(phi) else {
            return self.merged_value(phi, extension);
        };
        let (start, nexts) = start_and_nexts(phi, lp)?;
        let header = Some(lp.header());
        let Some(paths) = increments(phi, &nexts, lp) else {
            let [next] = nexts[..] else { return None };
            return self.trailing_recurrence(start, next, lp, extension);
        };
        let width = extension.map_or_else(|| self.width_of(phi.ty()), |(_, width)| Some(width))?;
        let step = self.step_of(paths.first()?, width, extension)?;
        for path in &paths[1..] {
            self.step_of(path, width, extension)
                .filter(|&other| other == step)?;
        }
        let start = self.operand_in(start, header, extension)?;
        self.recurrence(start, step, lp)
    }

    /// What a path adds. An extension needs flags throughout: the phi is then poison from the
    /// first wrap on.
    fn step_of(&mut self, path: &Increments, width: u32, extension: Extension) -> Option<Expr> {
        let mut parts = Operands::new();
        for &(instruction, carrier) in path {
            if extension.is_some_and(|(sign, _)| !forbids_wrap(*instruction, sign)) {
                return None;
            }
            let block = Some(instruction.block());
            let part = match instruction.opcode() {
                Opcode::BITCAST => continue,
                Opcode::GEP => self.gep_offset(*instruction, block, width)?,
                _ => self.operand_in(instruction.operand(1 - carrier), block, extension)?,
            };
            parts.push(match instruction.opcode() {
                Opcode::SUB => self.scale(part, &Number::MINUS_ONE),
                _ => part,
            });
        }
        Some(match parts.is_empty() {
            true => self.constant(width, 0),
            false => self.sum(&parts),
        })
    }

    /// A phi that holds the previous value of another recurrence, and starts one step before it.
    fn trailing_recurrence(
        &mut self,
        start: Value,
        next: Value,
        lp: Loop,
        extension: Extension,
    ) -> Option<Expr> {
        let header = Some(lp.header());
        // Most phis that are no recurrence get one of these, which are none either.
        let opcode = next.as_operator().map(|next| next.opcode());
        if matches!(
            opcode,
            None | Some(Opcode::LOAD | Opcode::CALL | Opcode::SELECT)
        ) || next.as_phi().is_some_and(|phi| phi.block() != lp.header())
        {
            return None;
        }
        let next = self.operand_in(next, header, extension)?;
        let (next_start, step) = self.as_affine(next, lp)?;
        // The phi is its start in the first iteration, whether or not the step is poison.
        self.number(step)?;
        let start = self.operand_in(start, header, extension)?;
        (self.add(start, step) == next_start).then(|| self.recur(start, step, lp))
    }

    /// A phi whose values all have one expression.
    fn merged_value(&mut self, phi: Phi, extension: Extension) -> Option<Expr> {
        if phi.operand_count() > 2 * MAX_MERGED {
            return None;
        }
        let (block, incoming) = (phi.block(), phi.incoming());
        let first = incoming.first()?.0;
        let opcode = |value: Value| value.as_operator().map(|operator| operator.opcode());
        let is_computed = !matches!(opcode(first), None | Some(Opcode::PHI | Opcode::LOAD));
        let is_alike = |&(value, _): &(Value, Block)| {
            value == first || is_computed && opcode(value) == opcode(first)
        };
        if !incoming.iter().all(is_alike) {
            return None;
        }
        let expr = self.operand_in(first, Some(block), extension)?;
        for &(value, _) in &incoming[1..] {
            (self.operand_in(value, Some(block), extension)).filter(|&other| other == expr)?;
        }
        // An edge from unreachable code can bring a value that does not dominate the phi.
        let anchor = self.anchor(expr);
        (anchor.is_none_or(|anchor| anchor != block && anchor.dominates(block))).then_some(expr)
    }
}

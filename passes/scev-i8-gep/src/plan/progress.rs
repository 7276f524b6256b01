//! Tells a real change from one that would build again what is there.
//!
//! Code is priced by its instructions, and a formula by what the code generator should make of it.
//! The two can differ for the very code that a formula has built. Without this check the pass would
//! see a gain in that code, and rebuild it in every run.

use passmill_api::prelude::*;

use super::{Formula, Planner, UseGroup};

/// The most instructions that a formula is built as, casts aside: a product and a sum, then a
/// displacement, which under typed pointers may take two.
const LONGEST_FORMULA: usize = 4;

impl Planner<'_, '_> {
    /// Whether a formula differs from how the group gets its value now.
    pub(super) fn is_progress(&mut self, group: &UseGroup, formula: Formula) -> bool {
        let used = || group.sites.iter().map(|(site, _)| site.induction);
        match formula {
            Formula::Unchanged => false,
            Formula::Closed(_) => true,
            Formula::Counter { counter, .. } => {
                !used().all(|value| self.follows(value, counter, LONGEST_FORMULA))
            }
            Formula::Comparison { counter, .. } => {
                let test = group.sites[0].0.user;
                !(matches!(test.predicate(), Some(Predicate::EQ | Predicate::NE))
                    && used().all(|value| self.follows(value, counter, 0)))
            }
        }
    }

    /// Whether an induction is computed from nothing that varies but a phi that holds `counter`,
    /// by at most so many instructions beside casts and the phi's increment.
    fn follows(&self, mut position: usize, counter: usize, mut spare: usize) -> bool {
        let (inductions, counter) = (self.inductions, self.counters[counter].expr);
        let is_increment = |value: Instruction| {
            let phis = inductions.all[..inductions.phi_count].iter();
            (phis.filter(|phi| phi.expr == counter))
                .any(|phi| phi.instruction.operands().contains(&value.into()))
        };
        while position >= inductions.phi_count {
            let instruction = inductions.all[position].instruction;
            let operands = instruction.operands().into_iter();
            let mut varying = operands.filter_map(|operand| inductions.position(operand));
            let (Some(only), None) = (varying.next(), varying.next()) else {
                return is_increment(instruction);
            };
            if is_increment(instruction) {
                return true;
            } else if !matches!(instruction.opcode(), Opcode::BITCAST | Opcode::TRUNC) {
                let Some(fewer) = spare.checked_sub(1) else {
                    return false;
                };
                spare = fewer;
            }
            position = only;
        }
        inductions.all[position].expr == counter
    }
}

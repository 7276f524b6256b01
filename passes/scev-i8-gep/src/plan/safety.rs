//! The formulas that must not be used, however cheap they are.

use passmill_api::Module;
use passmill_api::scev::{Expr, Form, ScalarEvolution};

use super::{Counter, Formula, Planner, UseGroup};
use crate::inductions::{Inductions, Role};

impl Counter {
    /// Whether a new exit test could branch on a poison start that was harmless so far, such as
    /// the base of an array that is never read.
    pub(crate) fn needs_freeze(
        &self,
        test: &UseGroup,
        count: Expr,
        inductions: &Inductions,
        evolution: &mut ScalarEvolution,
    ) -> bool {
        // Such a start is a constant less so many steps, so it is poison only if the count is.
        let end = evolution.value_in_iteration(self.expr, inductions.lp, count);
        if end.is_some_and(|end| evolution.form(end) == Form::Constant) {
            return false;
        }
        let (rest, branch) = (
            evolution.split_constant(self.start).0,
            test.sites[0].0.before,
        );
        let mut accessed = (inductions.sites.iter())
            .filter(|site| matches!(site.role, Role::Address(_)) && site.user.dominates(branch))
            .map(|site| inductions.all[site.induction].start);
        !accessed.any(|start| evolution.split_constant(start).0 == rest)
            && !evolution.is_defined_in(self.start, inductions.lp)
    }
}

impl Planner<'_, '_> {
    /// Whether a formula could be poison where the group's value is not, because of the counter's
    /// start or of a step that has become a factor. For a test, `freeze` prevents that.
    pub(super) fn may_add_poison(&mut self, group: &UseGroup, formula: Formula) -> bool {
        if let Formula::Comparison { counter, count } = formula {
            let evolution = self.expander.evolution();
            return !Module::current().has_freeze()
                && self.counters[counter].needs_freeze(group, count, self.inductions, evolution);
        }
        let Formula::Counter {
            counter, factor, ..
        } = formula
        else {
            return false;
        };
        let (lp, evolution) = (self.inductions.lp, self.expander.evolution());
        let counter = &mut self.counters[counter];
        let [own, wanted] =
            [counter.start, group.first.start].map(|start| evolution.split_constant(start).0);
        let is_defined = || evolution.is_defined_in(own, lp);
        let has_start = own == wanted || *counter.is_defined.get_or_insert_with(is_defined);
        !(has_start && evolution.is_defined_in(factor, lp))
    }

    /// Whether a counter has its value of iteration `count` in no earlier one. It could, if it
    /// went round its whole range.
    pub(super) fn reaches_end_only_once(
        &mut self,
        count: Expr,
        width: u32,
        stride: u64,
        all: &[UseGroup],
    ) -> bool {
        let period = 1_u128 << (width - stride.trailing_zeros());
        if (self.bound_of(count)).is_some_and(|bound| u128::from(bound) < period) {
            return true;
        }
        let (safe_width, safe_stride) = match self.safe_stride {
            Some(known) => known,
            None => self.longest_stride_in_object(all),
        };
        self.safe_stride = Some((safe_width, safe_stride));
        width >= safe_width && stride <= safe_stride
    }

    /// The index width and the longest stride of an access that stays in one allocation in every
    /// iteration up to the count. That is no bound on the count of a loop that can stop early:
    /// a search may be given any limit if it is sure to find.
    fn longest_stride_in_object(&mut self, all: &[UseGroup]) -> (u32, u64) {
        let (inductions, evolution) = (self.inductions, self.expander.evolution());
        let addresses = all
            .iter()
            .filter(|group| matches!(group.role, Role::Address(_)));
        let strides = addresses
            .flat_map(|group| &group.sites)
            .filter_map(|(site, _)| {
                let induction = inductions.all[site.induction];
                let stride = evolution.as_i64(induction.step)?.unsigned_abs();
                let is_bounded = inductions.always_runs(site.user.block())
                    && evolution.stays_in_one_object(induction.instruction, inductions.lp);
                is_bounded.then(|| (evolution.width(induction.expr), stride))
            });
        let longest = strides.max_by_key(|&(_, stride)| stride);
        longest
            .filter(|_| evolution.runs_to_its_exit(inductions.lp))
            .unwrap_or_default()
    }
}

/// Whether it is a pointer that needs `ptrtoint`, which would hide its base from alias analysis.
pub(super) fn is_address_from_integers(evolution: &ScalarEvolution, expr: Expr) -> bool {
    fn has_cast(evolution: &ScalarEvolution, expr: Expr) -> bool {
        evolution.form(expr) == Form::PtrToInt
            || (evolution.operands(expr).iter()).any(|&operand| has_cast(evolution, operand))
    }
    evolution.base(expr).is_some() && has_cast(evolution, expr)
}

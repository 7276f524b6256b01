//! What a loop without a preheader would gain from one.

use passmill_api::prelude::*;

/// Whether a phi steps itself but starts differently on different edges. It can be seen to be a
/// recurrence only once those are merged.
pub(crate) fn hides_counter(lp: Loop) -> bool {
    let is_step_of = |phi: Phi, value: Value| {
        value.as_instruction().is_some_and(|step| {
            matches!(step.opcode(), Opcode::ADD | Opcode::GEP)
                && step.operand(0) == phi.into()
                && step.operand(1).kind() == Kind::CONSTANT
        })
    };
    lp.header().phis().into_iter().any(|phi| {
        let (nexts, starts): (Vec<_>, Vec<_>) =
            (phi.incoming().into_iter()).partition(|&(_, from)| lp.contains(from));
        starts.iter().any(|start| start.0 != starts[0].0)
            && nexts.iter().all(|next| is_step_of(phi, next.0))
    })
}

//! `check-scev` makes a program test what scalar evolution says of it, as it runs.
//!
//! Each loop gets a counter of its iterations. Every recurrence is compared with its closed form
//! at that counter, every exit with its count, and every value after a loop with its exit value.
//! Each comparison is passed to `void checked(i1 is_right, i32 kind, ptr function)`.

use passmill_api::prelude::*;
use passmill_api::scev::{Expander, Expr, Form, ScalarEvolution};

export_plugin!(function CheckScev);

#[derive(serde::Deserialize)]
struct CheckScev {}

impl Pass for CheckScev {
    const NAME: &str = "check-scev";
    const SUMMARY: &str = "Checks predicted counts and recurrences at run time";
}

#[derive(Clone, Copy)]
enum Claim {
    Recurrence,
    ExitCount,
    BackedgeCount,
    ExitValue,
}

/// That `actual` equals `predicted` right before an instruction.
struct Check {
    claim: Claim,
    actual: Value,
    predicted: Expr,
    before: Instruction,
    /// The branch of an exit, and whether the two are equal only if that leaves.
    exit: Option<(Loop, bool)>,
}

impl FunctionPass for CheckScev {
    fn run(&self, function: Function) -> Result {
        let signature = Type::function(
            Type::void(),
            &[Type::int(1), Type::int(32), Type::pointer(0)],
        );
        let checked = Module::current().declare_function("checked", signature)?;
        let name = util::global_string(Module::current(), function.name());
        let loops = function.loops();
        let counters: Vec<Phi> = loops.iter().map(|&lp| add_counter(lp)).collect();
        let mut evolution = ScalarEvolution::new();
        let mut checks = Vec::new();
        for (&lp, &counter) in loops.iter().zip(&counters) {
            predict(lp, counter, &mut evolution, &mut checks);
        }
        let mut expander = Expander::new(&mut evolution);
        for check in checks {
            if let Some(predicted) = expander.expand(check.predicted, check.before) {
                let builder = Builder::before(check.before);
                let kind = Constant::i32(check.claim as i32);
                builder.call(
                    checked,
                    &[
                        verdict(&check, predicted, &builder),
                        kind.into(),
                        name.into(),
                    ],
                );
            }
        }
        // The last increment may be poison, which nothing looked at before.
        for instruction in function.instructions() {
            instruction.drop_assumptions(Assumptions::POISON);
        }
        Ok(())
    }
}

fn add_counter(lp: Loop) -> Phi {
    let builder = Builder::at_start(lp.header());
    let counter = builder.phi(Type::int(64));
    let next = builder.add(counter, Constant::i64(1));
    for from in lp.header().predecessors() {
        let value: Value = if lp.contains(from) {
            next.into()
        } else {
            Constant::i64(0).into()
        };
        counter.add_incoming(value, from);
    }
    counter
}

fn predict(
    lp: Loop,
    counter: Phi,
    evolution: &mut ScalarEvolution,
    checks: &mut Vec<Check>,
) -> Option<()> {
    let iteration = evolution.unknown(counter)?;
    let mut blocks = lp.blocks();
    blocks.retain(|block| block.innermost_loop() == Some(lp));
    for block in blocks {
        let before = block.terminator()?;
        let leaving = before
            .successors()
            .into_iter()
            .filter(|&to| !lp.contains(to));
        let is_exit = before.branch_condition().is_some() && leaving.count() == 1;
        let mut add = |claim, actual: Value, predicted: Option<Expr>, exit: Option<bool>| {
            checks.extend(
                predicted
                    .filter(|_| is_exit || exit.is_none())
                    .map(|predicted| Check {
                        claim,
                        actual,
                        predicted,
                        before,
                        exit: exit.map(|is_only_then| (lp, is_only_then)),
                    }),
            );
        };
        for value in block.instructions() {
            let expr = evolution.of(value);
            if let Some(expr) = expr.filter(|&expr| evolution.form(expr) == Form::Recurrence(lp)) {
                let now = evolution.value_in_iteration(expr, lp, iteration);
                add(Claim::Recurrence, value.into(), now, None);
                add(
                    Claim::ExitValue,
                    value.into(),
                    evolution.exit_value(expr, lp),
                    Some(false),
                );
            }
        }
        let counts = [
            (Claim::ExitCount, evolution.exit_count(lp, block), true),
            (Claim::BackedgeCount, evolution.backedge_count(lp), false),
        ];
        for (claim, count, is_only_then) in counts {
            let count = count.map(|count| evolution.zext_or_trunc(count, 256));
            add(claim, counter.into(), count, Some(is_only_then));
        }
    }
    Some(())
}

fn verdict(check: &Check, predicted: Value, builder: &Builder) -> Value {
    let actual = match predicted.ty().is_integer() {
        true => builder.zext_or_trunc(check.actual, predicted.ty()),
        false => check.actual,
    };
    let is_equal = builder.icmp(Predicate::EQ, actual, predicted);
    let Some((lp, is_only_then)) = check.exit else {
        return is_equal.into();
    };
    let stays_if = Constant::bool(lp.contains(check.before.operand(1)));
    let stays = builder.icmp(Predicate::EQ, check.before.operand(0), stays_if);
    let opcode = if is_only_then {
        Opcode::XOR
    } else {
        Opcode::OR
    };
    builder.binary(opcode, stays, is_equal).into()
}

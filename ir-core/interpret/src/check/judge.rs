//! Judging one function.

use std::cell::RefCell;

use passmill_ir::schema::Feature;
use passmill_ir::{Block, Body, ConstKind, Symbol, Tables};
use rustc_hash::FxHashSet;

use super::pair::Pair;
use super::search::{Budget, Search, simplify};
use super::survey::symbols_in;
use super::trial::{self, Findings, Subject, Verdict};
use super::{Difference, Scope, describe};
use crate::program::Program;
use crate::stop::Stop;
use crate::world::{Numbers, Place, Pointee, float_to};

/// How many of a function's numbers and variables inputs are made of.
const MOST_CONSTANTS: usize = 96;
const MOST_VARIABLES: usize = 6;

/// What the runs of one function have shown.
#[derive(Default)]
pub(super) struct Judgement {
    /// The blocks of After that were in a complete run which agreed.
    pub(super) blocks: FxHashSet<(Symbol, Block)>,
    pub(super) difference: Option<Difference>,
    /// The difference is on arguments that the function's callers may never give.
    pub(super) is_doubtful: bool,
    /// Why most of the runs that stopped did.
    pub(super) stop: Option<Stop>,
}

pub(super) struct Judge<'a> {
    pub(super) pair: &'a Pair<'a>,
    pub(super) programs: &'a [Program<'a>; 2],
}

pub(super) fn subject<'a>(
    pair: &Pair<'_>,
    program: &'a Program<'a>,
    bodies: &[(&Tables, &Body)],
) -> Subject<'a> {
    let (mut constants, mut variables, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (side, &(tables, body)) in bodies.iter().enumerate() {
        let operands = body.insts().flat_map(|inst| body.operands(inst));
        for constant in operands.filter_map(|operand| operand.as_const()) {
            let signed = tables.const_as_i64(constant).map(|it| it as u128);
            match (
                tables.const_kind(constant),
                tables.float_kind(tables.const_type(constant)),
            ) {
                (&ConstKind::Float([low, high]), Some(kind)) => {
                    constants.push(
                        float_to(kind, u128::from(high) << 64 | u128::from(low))
                            .to_bits()
                            .into(),
                    );
                }
                _ if side == 0 && signed.is_none() => {
                    variables.extend(symbols_in(tables, constant, &mut seen))
                }
                _ => constants.extend(signed),
            }
        }
    }
    constants.sort_unstable();
    constants.dedup();
    let stride = constants.len().div_ceil(MOST_CONSTANTS).max(1);
    variables.retain(|&it| {
        program
            .tables
            .symbol(it)
            .variable()
            .is_some_and(|it| !it.is_constant)
    });
    variables.truncate(MOST_VARIABLES);
    Subject {
        before: (program, bodies[0].1.function()),
        after: None,
        constants: constants.into_iter().step_by(stride).collect(),
        variables,
        is_closed: false,
        ignores_result: false,
        first_numbers: match is_main(pair, bodies[0].1) {
            true => Numbers::Bare,
            false => Numbers::Zeros,
        },
        has_flat_memory: !pair.has_address_spaces,
        histories: RefCell::default(),
    }
}

/// A program's one real run tells more than any generated one.
fn is_main(pair: &Pair<'_>, body: &Body) -> bool {
    pair.options.scope == Scope::Module
        && pair.tables(0).symbol_name_bytes(body.function()) == b"main"
}

pub(super) fn budget(pair: &Pair<'_>, body: &Body) -> Budget {
    let (size, effort) = (
        body.insts().count() as u64,
        u64::from(pair.options.effort.get()),
    );
    let is_whole = pair.options.scope == Scope::Module;
    let run = if is_main(pair, body) {
        50_000_000
    } else {
        4_000 + 4 * size + u64::from(is_whole) * 8_000
    };
    Budget {
        total: effort * (30_000 + 200 * size).min(2_000_000),
        run: effort * run,
        long_run: effort * 400_000,
    }
}

impl<'a> Judge<'a> {
    /// `wanted` are the changed blocks of Before. `has_same_callers` says that it has callers, and
    /// that none of them has changed.
    pub(super) fn judge(
        &self,
        functions: [Symbol; 2],
        wanted: &[Block],
        has_same_callers: bool,
    ) -> Judgement {
        self.try_judge(functions, wanted, has_same_callers)
            .unwrap_or_else(|stop| Judgement {
                stop: Some(stop),
                ..Judgement::default()
            })
    }

    fn try_judge(
        &self,
        functions: [Symbol; 2],
        wanted: &[Block],
        has_same_callers: bool,
    ) -> Result<Judgement, Stop> {
        let pair = self.pair;
        let body = |side: usize| {
            let body = pair.modules[side].bodies.get(functions[side]);
            Ok((
                pair.tables(side),
                body.ok_or(Stop::Unmodelled("a function without a body"))?,
            ))
        };
        let bodies = [body(0)?, body(1)?];
        let [before, after] = [0, 1].map(|side| {
            self.programs[side]
                .callee(functions[side])
                .map(|it| &it.signature)
        });
        let (before, after, is_closed) = (before?, after?, !pair.is_open(functions));
        let ignores_result = is_closed && !pair.is_result_used(functions[1]);
        if !(before.takes(after) && after.takes(before))
            || (!ignores_result && before.result.shape.leaves != after.result.shape.leaves)
        {
            return Err(Stop::Unmodelled("a change of signature"));
        }
        let subject = Subject {
            after: Some((&self.programs[1], functions[1])),
            is_closed,
            ignores_result,
            ..subject(pair, &self.programs[0], &bodies)
        };
        let has_poison = |(tables, _): &(&Tables, _)| tables.dialect.all_read(Feature::Poison);
        let may_pass_poison = !is_closed && bodies.iter().all(has_poison);
        let budget = budget(pair, bodies[0].1);
        let mut search = Search::new(&subject, bodies[0].1, wanted, budget, may_pass_poison);
        let found = search.run(|findings| {
            matches!(findings.verdict, Verdict::Differs(_)).then(|| {
                let choices = findings.world.choices.iter();
                let choices =
                    choices.filter(|it| !is_closed || !matches!(it.place, Place::Parameter(..)));
                let choices: Vec<_> = choices.map(|it| (it.key, it.value)).collect();
                (findings.world.inputs.clone(), choices, findings.steps)
            })
        });
        let mut judgement = Judgement {
            stop: search.stops.iter().max_by_key(|it| it.1).map(|it| *it.0),
            blocks: search.blocks,
            ..Judgement::default()
        };
        if let Some((inputs, mut choices, steps)) = found {
            choices.truncate((budget.total / (steps + 1)).min(64) as usize);
            let fuel = steps + 1;
            let inputs = simplify(&subject, inputs, &choices, fuel);
            trial::run(&subject, &inputs, fuel, |findings| {
                let inputs = describe::inputs(&subject, bodies[0].1, &findings);
                judgement.is_doubtful = is_closed
                    && !(has_same_callers && self.is_feasible(bodies.map(|it| it.1), &findings));
                if let Verdict::Differs(mismatch) = findings.verdict {
                    judgement.difference = Some(Difference {
                        function: super::name(pair.tables(0), functions[0]),
                        inputs,
                        before: mismatch.before,
                        after: mismatch.after,
                        causes: Vec::new(),
                    });
                }
            });
        }
        Ok(judgement)
    }

    /// Whether nothing that a compiler can learn from the callers rules out a run's arguments. A
    /// new object fits all that can be known of a pointer, unless that is its very value.
    fn is_feasible(&self, bodies: [&Body; 2], findings: &Findings<'_, '_>) -> bool {
        findings.world.choices.iter().all(|choice| {
            let Place::Parameter(position, _) = choice.place else {
                return true;
            };
            let is_used = bodies.map(|body| {
                body.arg_from_index(position)
                    .is_some_and(|it| body.has_uses(it))
            });
            !is_used[0]
                || (choice.leaf.is_pointer
                    && is_used[1]
                    && Pointee::from(choice.value) == Pointee::New)
                || self
                    .pair
                    .is_unconstrained(bodies[0].function(), position, 3)
        })
    }
}

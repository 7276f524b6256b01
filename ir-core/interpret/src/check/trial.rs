//! One run of both sides in step, on one input.

use std::cell::RefCell;

use passmill_ir::schema::Effects;
use passmill_ir::{Block, Symbol};
use rustc_hash::FxHashMap;

use super::agreement::{Discord, Link, Mismatch};
use crate::machine::{Event, Identity, Machine, Scalars, Trace};
use crate::program::{Exposure, Histories, Program, Promise};
use crate::stop::{Result, Stop};
use crate::world::{Inputs, Numbers, Place, Wanted, World, key_of};

/// After may take this many steps for each of Before's, and this many more.
const SLOWDOWN: u64 = 24;
const HEAD_START: u64 = 20_000;

/// The function that is run, and what holds for all its runs.
pub(super) struct Subject<'a> {
    pub(super) before: (&'a Program<'a>, Symbol),
    /// Without it, Before is only watched.
    pub(super) after: Option<(&'a Program<'a>, Symbol)>,
    /// Numbers that it mentions.
    pub(super) constants: Vec<u128>,
    /// Variables that it mentions, which its pointers may then point to.
    pub(super) variables: Vec<Symbol>,
    /// All its callers are known, so After may assume of its arguments what it says.
    pub(super) is_closed: bool,
    pub(super) ignores_result: bool,
    /// What its first run gets.
    pub(super) first_numbers: Numbers,
    /// Pointers may be equal, and unknown functions may write to what they are not given.
    pub(super) has_flat_memory: bool,
    pub(super) histories: RefCell<Histories>,
}

pub(super) enum Verdict {
    /// Before has come to its end, and After has done the same.
    Agrees,
    Differs(Mismatch),
    /// Nothing is shown, because Before has stopped.
    BeforeStops(Stop),
    AfterStops(Stop),
}

/// What a run has shown.
pub(super) struct Findings<'t, 'a> {
    pub(super) verdict: Verdict,
    pub(super) world: &'t World<'a>,
    pub(super) trace: &'t Trace<'a>,
    /// The blocks of After that ran.
    pub(super) blocks: &'t [(Symbol, Block)],
    pub(super) steps: u64,
    /// Each unknown call that was made to unwind, and how many there were in all.
    pub(super) unwound: &'t [String],
    pub(super) calls: u32,
}

pub(super) struct Trial<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) world: &'a RefCell<World<'a>>,
    pub(super) before: Machine<'a>,
    /// It is dropped once it has differed.
    pub(super) after: Option<Machine<'a>>,
    /// The objects that unknown code has been given pointers to.
    pub(super) links: Vec<Link>,
    pub(super) calls: u32,
    pub(super) calls_of: FxHashMap<Identity<'a>, u32>,
    pub(super) unwound: Vec<String>,
}

/// What each side does next, if that is known without running it.
pub(super) type Next<'a> = [Option<Result<Event<'a>>>; 2];

/// Lets Before take at most `fuel` steps.
pub(super) fn run<R>(
    subject: &Subject<'_>,
    inputs: &Inputs,
    fuel: u64,
    inspect: impl FnOnce(Findings<'_, '_>) -> R,
) -> R {
    let (program, histories) = (subject.before.0, &subject.histories);
    let world = RefCell::new(World::new(
        inputs,
        &subject.constants,
        program.layout.is_big_endian(),
    ));
    let mut trial = Trial {
        subject,
        world: &world,
        before: Machine::new(program, &world, Some(histories), fuel),
        after: (subject.after).map(|(program, _)| Machine::new(program, &world, None, HEAD_START)),
        links: Vec::new(),
        calls: 0,
        calls_of: FxHashMap::default(),
        unwound: Vec::new(),
    };
    trial.before.trace.accesses = subject.after.is_none().then(Vec::new);
    let verdict = match trial.start() {
        Ok(next) => trial.run(next),
        Err(stop) => Verdict::BeforeStops(stop),
    };
    inspect(Findings {
        verdict,
        world: &world.borrow(),
        trace: &trial.before.trace,
        blocks: trial.after.as_ref().map_or(&[], |it| &it.trace.blocks),
        steps: fuel - trial.before.fuel,
        unwound: &trial.unwound,
        calls: trial.calls,
    })
}

impl<'a> Trial<'a> {
    fn start(&mut self) -> Result<Next<'a>> {
        let Subject {
            before: (program, function),
            after,
            is_closed,
            ..
        } = *self.subject;
        let signature = &program.callee(function)?.signature;
        let assumed = after
            .filter(|_| is_closed)
            .map(|(it, function)| it.callee(function));
        let assumed = assumed.transpose()?.map(|callee| &callee.signature.params);
        if self.world.borrow().inputs.has_aliases {
            for &variable in &self.subject.variables {
                self.before.address_of(variable).ok();
            }
        }
        let (mut world, mut arguments) = (self.world.borrow_mut(), Scalars::new());
        for (position, param) in signature.params.iter().enumerate() {
            let params = [Some(param), assumed.and_then(|it| it.get(position))];
            let promises: Vec<&Promise> = params
                .iter()
                .filter_map(|&it| it?.promise.as_deref())
                .collect();
            for (lane, &leaf) in param.shape.leaves.iter().enumerate() {
                let wanted = Wanted {
                    leaf,
                    promises: &promises,
                    unique: (param.is_noalias || is_closed).then_some(Exposure::Always),
                };
                arguments.push(world.choose(key_of((position, lane)), wanted, || {
                    Place::Parameter(position, lane)
                })?);
            }
        }
        let rest = signature
            .is_variadic
            .then(|| world.input(key_of("..."), 0, Exposure::Never));
        let rest = rest.transpose()?;
        drop(world);
        self.before.start(function, arguments.clone(), rest)?;
        let started = self
            .after
            .as_mut()
            .zip(after)
            .map(|(it, (_, function))| it.start(function, arguments, rest));
        let failure = started.and_then(Result::err).map(|stop| match stop {
            Stop::Undefined(_) if is_closed => Stop::Unmodelled("an argument that no caller gives"),
            stop => stop,
        });
        Ok([None, failure.map(Err)])
    }

    /// A mismatch counts only if Before is defined, so Before runs on alone after one. If it then
    /// cannot be finished, it is enough that it has made a call which need not return.
    fn run(&mut self, mut next: Next<'a>) -> Verdict {
        let (mut mismatch, mut is_past_doubt) = (None, false);
        loop {
            let fuel = self.before.fuel;
            let event = match (
                next[0].take().unwrap_or_else(|| self.before.run()),
                &mut mismatch,
            ) {
                (Ok(event), _) => event,
                (Err(Stop::Budget | Stop::Unmodelled(_)), found @ Some(_)) if is_past_doubt => {
                    return found.take().map_or(Verdict::Agrees, Verdict::Differs);
                }
                (Err(stop), _) => return Verdict::BeforeStops(stop),
            };
            let mut other = None;
            if let Some(after) = &mut self.after {
                after.fuel += SLOWDOWN * (fuel - self.before.fuel);
                let result = next[1].take().unwrap_or_else(|| after.run_warily());
                match self.agree(&event, &result) {
                    Ok(()) => other = result.ok(),
                    Err(Discord::Stop(stop)) => return Verdict::AfterStops(stop),
                    Err(Discord::Mismatch(found)) => (mismatch, self.after) = (Some(found), None),
                }
            }
            match event {
                Event::Call(call) => {
                    is_past_doubt |=
                        mismatch.is_some() && !call.effects().contains(Effects::WILL_RETURN);
                    let other = other.and_then(|other| match other {
                        Event::Call(call) => Some(call),
                        _ => None,
                    });
                    match self.answer(&call, other.as_deref()) {
                        Ok(Some(answered)) => next = answered,
                        Ok(None) => break,
                        Err(stop) => next[0] = Some(Err(stop)),
                    }
                }
                Event::Output(..) => is_past_doubt |= mismatch.is_some(),
                Event::Return(_) | Event::Unwind(_) | Event::Trap => break,
            }
        }
        mismatch.map_or(Verdict::Agrees, Verdict::Differs)
    }
}

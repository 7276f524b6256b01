//! Finding the run of a pass, the function and the rewrite with which a fault first shows.
//!
//! Each module that is tested comes from running the pipeline anew, up to a [`Stop`]. So it is
//! just what `passmill run` gives with that stop's flags.

use passmill_host::{Limit, Remark, Scope};
use passmill_ir::Module;
use passmill_ir::text::{self, Printer};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::tester::{Attempt, Tester};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};
use crate::observe::{Change, changes};
use crate::pipeline::{Format, Ran, Stop, Trial, Trials, to_bytes};
use crate::plugin::Registry;

/// How far the pipeline has got.
#[derive(Clone, Copy)]
pub(crate) enum Point<'a> {
    Input,
    Stop(&'a Stop),
    End,
}

/// The least change that brings the fault.
pub(crate) struct Culprit {
    /// Where the fault first shows.
    pub(crate) bad: Stop,
    /// Just before that, unless it is the input.
    pub(crate) good: Option<Stop>,
    /// The function as printed, if it is about one.
    pub(crate) function: Option<String>,
    /// The rewrite's number and place, if the pass asks for leave to make it.
    pub(crate) rewrite: Option<(u64, Remark)>,
    pub(crate) changes: Vec<Change>,
}

/// What a search needs.
pub(crate) struct Bisection<'a> {
    pub(crate) trials: &'a Trials<'a>,
    pub(crate) registry: &'a Registry,
    pub(crate) tester: &'a Tester,
    /// What the tester gets.
    pub(crate) format: Format,
    pub(crate) input: &'a str,
    pub(crate) is_interrupted: &'a dyn Fn() -> bool,
    /// Hears of each test, and whether it showed the fault. It gives none if it ran out of time.
    pub(crate) note_test: &'a dyn Fn(Point<'_>, Option<bool>),
}

/// The nearest points without and with the fault that are known so far.
struct Bracket<'a> {
    bisection: &'a Bisection<'a>,
    good: (Option<Stop>, Trial),
    bad: (Stop, Trial),
    /// By the digest of a file, whether it shows the fault. Most limits give the same as another.
    verdicts: FxHashMap<Vec<u8>, bool>,
}

impl Bisection<'_> {
    /// Searches between the input and the `end` of the whole pipeline.
    pub(crate) fn run(&self, end: Trial) -> Result<Culprit> {
        let start = self.trials.start();
        let stops = self.stops_after_changes(&end.runs);
        let complain = |message: &str| Diagnostic::error(message).at(Place::file(self.input));
        let Some(last) = stops.last() else {
            return Err(complain("no pass changes this input").into_failure());
        };
        let (first_file, last_file) = (self.file(&start.module)?, self.file(&end.module)?);
        let attempt = self.test(&first_file, Point::Input)?;
        if shows_fault(&attempt) {
            let error = complain("the test shows the fault before any pass has run");
            let help = "it must exit with 0 only for a module that is wrong";
            return Err(error.note(attempt.summary()).help(help).into_failure());
        }
        let attempt = self.test(&last_file, Point::End)?;
        if !shows_fault(&attempt) {
            let error = complain("the test does not show the fault after the whole pipeline");
            let help = "it must exit with 0 for a module that is wrong";
            return Err(error.note(attempt.summary()).help(help).into_failure());
        }
        let verdicts = [(first_file, false), (last_file, true)];
        let mut bracket = Bracket {
            bisection: self,
            good: (None, start),
            bad: (last.clone(), end),
            verdicts: (verdicts.into_iter().map(|(file, it)| (digest(&file), it))).collect(),
        };
        bracket.narrow(stops.len() as u64 - 1, |at| stops[at as usize].clone())?;
        bracket.narrow_within_run()
    }

    fn stops_after_changes(&self, runs: &[Ran]) -> Vec<Stop> {
        let mut counts = FxHashMap::default();
        let stops = runs.iter().filter_map(|ran| {
            let count: &mut usize = counts.entry(ran.actor.id()).or_default();
            *count += 1;
            Stop::after(ran.actor, *count, self.registry).filter(|_| ran.has_changed)
        });
        stops.collect()
    }

    fn file(&self, module: &Module) -> Result<Vec<u8>> {
        to_bytes(module, self.format, self.input)
    }

    fn test(&self, file: &[u8], point: Point<'_>) -> Result<Attempt> {
        let attempt = self.tester.run(file, self.format, self.is_interrupted)?;
        if (self.is_interrupted)() {
            return Err(Error::failure("interrupted"));
        }
        (self.note_test)(point, attempt.status.map(|status| status.success()));
        Ok(attempt)
    }
}

/// A test that ends for the input and hangs later has met a fault too.
fn shows_fault(attempt: &Attempt) -> bool {
    attempt.status.is_none() || attempt.has_succeeded()
}

fn digest(file: &[u8]) -> Vec<u8> {
    Sha256::digest(file).to_vec()
}

impl Bracket<'_> {
    /// Tests a stop that lies inside, and moves an end there. Says whether it shows the fault.
    fn probe(&mut self, stop: Stop) -> Result<bool> {
        let bisection = self.bisection;
        let trial = bisection.trials.until(&stop)?;
        let file = bisection.file(&trial.module)?;
        let key = digest(&file);
        let is_bad = match self.verdicts.get(&key) {
            Some(&verdict) => verdict,
            None => shows_fault(&bisection.test(&file, Point::Stop(&stop))?),
        };
        self.verdicts.insert(key, is_bad);
        match is_bad {
            true => self.bad = (stop, trial),
            false => self.good = (Some(stop), trial),
        }
        Ok(is_bad)
    }

    /// Closes in on the first of `count` stops that shows the fault, and gives its position. That
    /// is `count` if none does.
    fn narrow(&mut self, count: u64, stop: impl Fn(u64) -> Stop) -> Result<u64> {
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            match self.probe(stop(middle))? {
                true => high = middle,
                false => low = middle + 1,
            }
        }
        Ok(low)
    }

    fn narrow_within_run(mut self) -> Result<Culprit> {
        let run = self.bad.0.clone();
        // A module pass may go through its functions in any order, and many times.
        let mut rewrite = match run.scope() {
            Scope::Module => self.narrow_rewrites(&run, None)?,
            Scope::Function => None,
        };
        let mut function = None;
        if rewrite.is_none() {
            let run = self.bad.0.clone();
            let count;
            (count, function) = self.narrow_functions(&run)?;
            if run.scope() == Scope::Function {
                rewrite = self.narrow_rewrites(&run, Some(count))?;
            }
        }
        let [good, bad] = [&self.good.1.module, &self.bad.1.module];
        let named = rewrite.as_ref().and_then(|(_, it)| it.function.as_ref());
        let named = named.and_then(|name| good.tables.find_symbol(name));
        let [old, new] = [good, bad].map(text::to_bytes);
        Ok(Culprit {
            function: function.or(named.map(|it| Printer::new(&good.tables).symbol(it))),
            changes: changes(
                &String::from_utf8_lossy(&old),
                &String::from_utf8_lossy(&new),
            ),
            rewrite,
            good: self.good.0,
            bad: self.bad.0,
        })
    }

    /// Gives how many functions must be selected, which may be none, and the name of the last.
    fn narrow_functions(&mut self, run: &Stop) -> Result<(usize, Option<String>)> {
        let Module { tables, bodies, .. } = &self.good.1.module;
        let printer = Printer::new(tables);
        let bodies = bodies.in_order(tables).into_iter();
        let names: Vec<_> = bodies.map(|body| printer.symbol(body.function())).collect();
        let stop = |count: u64| {
            let functions = Some(count as usize);
            run.limited(Limit {
                functions,
                ..run.limit()
            })
        };
        let count = self.narrow(names.len() as u64 + 1, stop)? as usize;
        let name = count
            .checked_sub(1)
            .and_then(|at| names.into_iter().nth(at));
        Ok((count, name))
    }

    /// Gives the number and the place of the rewrite, unless the fault needs none of those that the
    /// pass asks for.
    fn narrow_rewrites(
        &mut self,
        run: &Stop,
        functions: Option<usize>,
    ) -> Result<Option<(u64, Remark)>> {
        let stop = |count| {
            run.limited(Limit {
                functions,
                rewrites: Some(count),
            })
        };
        let counted = self.bisection.trials.until(&stop(u64::MAX))?;
        let asked = counted.runs.last().map_or(0, |ran| ran.rewrites.asked);
        if asked == 0 || self.probe(stop(0))? {
            return Ok(None);
        }
        let number = 1 + self.narrow(asked, |count| stop(count + 1))?;
        let last = self.bad.1.runs.pop().and_then(|ran| ran.rewrites.last);
        Ok(last.map(|place| (number, place)))
    }
}

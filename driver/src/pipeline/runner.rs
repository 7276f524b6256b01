//! Running a plan on one module.

use std::time::Duration;

use passmill_abi::{ADDS_BEHAVIOUR, RemarkKind};
use passmill_host::{Identity, Outcome, Remark, Rewrites, Session, Settings};
use passmill_ir::Module;
use serde_json::{Map, Value as Json};

use super::actor::OPT;
use super::meaning::{self, Check};
use super::plan::{Plan, Stage, Work};
use super::selection::Selection;
use super::{Actor, Ran, Reading, Stop, Threads, check};
use crate::config::{Name, OPT_TAKES_ALL, Patterns};
use crate::error::Result;
use crate::files::Input;
use crate::llvm::opt::optimise;
use crate::observe::{Observer, PassRun, Timings};
use crate::plugin::Instance;

/// The state of a plan's run on one module.
pub(super) struct Runner<'a, 'o> {
    pub(super) plan: &'a Plan,
    pub(super) input: &'a str,
    pub(super) excuses: check::Excuses,
    pub(super) settings: Settings,
    pub(super) timeout: Option<Duration>,
    pub(super) assumed_layout: Option<&'a str>,
    pub(super) selection: Selection<'a>,
    pub(super) stop: Option<&'a Stop>,
    pub(super) observer: &'a mut Observer<'o>,
    /// How often the pass that `stop` names has run.
    pub(super) runs_towards_stop: usize,
    pub(super) runs: Vec<Ran>,
}

impl<'a> Runner<'a, '_> {
    /// Runs the plan, and lists the runs of its passes.
    pub(super) fn run(mut self, session: &mut Session) -> Result<Vec<Ran>> {
        self.run_stages(session, &self.plan.root, &mut Vec::new(), self.plan.check)?;
        if self.plan.check == Check::Aloud && !self.runs.iter().any(|ran| ran.has_changed) {
            meaning::tell_of_no_change(self.input);
        }
        if let Some(stop) = self.stop {
            stop.warn_if_missed(self.runs_towards_stop, self.input);
        }
        Ok(self.runs)
    }

    /// Says whether any stage changed the module. `filters` are those of the steps around them.
    fn run_stages(
        &mut self,
        session: &mut Session,
        stages: &'a [Stage],
        filters: &mut Vec<&'a Patterns>,
        check: Check,
    ) -> Result<bool> {
        let mut has_changed = false;
        for Stage { work, conditions } in stages {
            if self.has_stopped() || !self.selection.admits(conditions, session.module())? {
                continue;
            }
            let outer_filters = filters.len();
            filters.extend(&conditions.functions);
            let check = if conditions.keeps_meaning {
                check
            } else {
                Check::Off
            };
            for _ in 0..conditions.repeat {
                if self.has_stopped() || !self.run_work(session, work, filters, check)? {
                    break;
                }
                has_changed = true;
            }
            filters.truncate(outer_filters);
        }
        Ok(has_changed)
    }

    fn has_stopped(&self) -> bool {
        self.stop
            .is_some_and(|stop| stop.is_reached(self.runs_towards_stop))
    }

    fn run_work(
        &mut self,
        session: &mut Session,
        work: &'a Work,
        filters: &mut Vec<&'a Patterns>,
        check: Check,
    ) -> Result<bool> {
        match work {
            Work::Pass { instance, options } => self
                .run_pass(session, instance, options, filters, check)
                .map_err(|error| self.observer.explain_failure(error)),
            Work::Opt(passes) if filters.is_empty() => self.run_opt(session, passes),
            Work::Opt(passes) => Err(passes.span.error(OPT_TAKES_ALL)),
            Work::Pipeline(index) => {
                let stages = self.plan.pipelines[*index]
                    .as_ref()
                    .expect("the plan has all that it reaches");
                self.run_stages(session, stages, filters, check)
            }
        }
    }

    fn run_pass(
        &mut self,
        session: &mut Session,
        instance: &Instance,
        options: &Map<String, Json>,
        filters: &[&Patterns],
        check: Check,
    ) -> Result<bool> {
        let pass = instance.pass();
        let (settings, assumed_layout) = (&self.settings, self.assumed_layout);
        self.observer.before_pass(&PassRun {
            instance,
            options,
            filters,
            settings,
            timeout: self.timeout,
            assumed_layout,
            checks_meaning: check != Check::Off,
        })?;
        let before = (check != Check::Off).then(|| session.module().clone());
        if let Some(stop) = self.stop.filter(|stop| stop.counts(Actor::Pass(pass))) {
            self.runs_towards_stop += 1;
            session.limit_next_run(stop.limit_of(self.runs_towards_stop));
        }

        let is_selected =
            |function: &Identity<'_>| filters.iter().all(|filter| filter.selects(function));
        let run = || instance.run_in(session, &is_selected, self.timeout);
        let (mut outcome, result) = self.observer.journal.timings.time(&pass.name, run);
        let adds_behaviour = outcome.counters.remove(ADDS_BEHAVIOUR).is_some();
        self.observer.hear(&mut outcome);
        result.map_err(|error| error.in_file(self.input))?;

        self.runs.push(Ran {
            actor: Actor::Pass(pass),
            has_changed: outcome.changed(),
            rewrites: std::mem::take(&mut outcome.rewrites),
        });

        let mut verdict = Ok(());
        if outcome.changed() {
            self.drop_stale_parts(session.module_mut());
            let verify = || {
                check::after_pass(
                    session.module_mut(),
                    &outcome,
                    &self.excuses,
                    pass,
                    self.input,
                )
            };
            verdict = self.observer.journal.timings.time("verify changes", verify);
        }
        if let Some(before) = before.filter(|_| outcome.changed() && verdict.is_ok()) {
            let change = meaning::Change {
                modules: [&before, session.module()],
                pass,
                adds_behaviour,
                input: self.input,
                settings: &self.settings,
                assumed_layout: self.assumed_layout,
            };
            let is_aloud = check == Check::Aloud && !self.observer.is_silent();
            verdict =
                (self.observer.journal.timings).time("check meaning", || change.check(is_aloud));
        }
        self.observer
            .after_pass(session.module(), outcome.changed())?;
        verdict.map(|()| outcome.changed())
    }

    /// Swaps the module for what LLVM's `passes` make of it, if that differs.
    fn run_opt(&mut self, session: &mut Session, passes: &Name) -> Result<bool> {
        self.observer.before_opt(OPT)?;
        if self.stop.is_some_and(|stop| stop.counts(Actor::Opt)) {
            self.runs_towards_stop += 1;
        }
        let run = || optimise(self.input, session.module(), &passes.text, self.timeout);
        let optimised = self.observer.journal.timings.time(OPT, run)?;
        self.observer.hear(&mut Outcome {
            printed: optimised.printed,
            ..Outcome::default()
        });
        let has_changed = optimised.bitcode.is_some();
        if let Some(bitcode) = optimised.bitcode {
            let reading = Reading {
                input: &Input::in_memory(&format!("{} (after opt)", self.input), &bitcode),
                llvm: Some(optimised.llvm),
                writes_text: false,
                is_translated: false,
                threads: &Threads::default(),
                timings: &mut Timings::default(),
            };
            let mut read = reading.one_module()?;
            read.module.drop_stale_records();
            // For a module that has none, `opt` makes one up.
            let source = &session.module().tables.header.source_filename;
            read.module.tables.header.source_filename.clone_from(source);
            self.drop_stale_parts(session.module_mut());
            (self.settings.llvm, self.excuses) = (Some(optimised.llvm), read.excuses);
            *session = Session::new(read.module, self.settings.clone());
        }
        self.runs.push(Ran {
            actor: Actor::Opt,
            has_changed,
            rewrites: Rewrites::default(),
        });
        self.observer.after_pass(session.module(), has_changed)?;
        Ok(has_changed)
    }

    /// A summary and use-list orders describe the module as it was, and LLVM would trust the one
    /// and refuse the others.
    fn drop_stale_parts(&mut self, module: &mut Module) {
        let dropped = module.drop_stale_records();
        let parts = [
            (
                dropped.summary,
                RemarkKind::WARNING,
                "dropped the module summary, which this pass has made stale; \
                 ThinLTO needs a new one from `opt -module-summary -module-hash`",
            ),
            (
                dropped.use_list_orders,
                RemarkKind::NOTE,
                "dropped the use-list orders, which this pass has made stale",
            ),
        ];
        for (_, kind, message) in parts.into_iter().filter(|(was_there, ..)| *was_there) {
            self.observer.remark(Remark {
                kind,
                local: None,
                function: None,
                place: None,
                offset: None,
                message: message.to_owned(),
            });
        }
    }
}

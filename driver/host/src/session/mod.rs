//! Runs passes on one module, and keeps analyses from one pass to the next.

mod merge;
mod outcomes;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use passmill_ir::map::DeclaredIntrinsics;
use passmill_ir::{Body, Module};
use rayon::prelude::*;

use crate::base::cutoff::{AppliedLimit, Limit};
use crate::base::entity::{Entity, Salt};
use crate::base::identity::Filter;
use crate::base::outcome::Outcome;
use crate::base::outcome::Report;
use crate::base::pass::{self, Cause, Failure, Pass, Stage};
use crate::base::settings::Settings;
use crate::caches::analyses::Cache;
use crate::run::{Changes, Overlay, Run, Scope, Selection, Shared};
use crate::tables;
use crate::upkeep;
use crate::upkeep::before::Before;
use merge::Merger;

/// Below this many instructions, waking other threads costs more than it saves.
const PARALLEL_FROM: usize = 2_000;

/// A module on its way through a pipeline.
pub struct Session {
    module: Module,
    settings: Settings,
    analyses: Cache,
    limit: Limit,
}

/// What is left of a [`Run`].
#[derive(Default)]
struct Ended {
    failure: Option<Failure>,
    report: Report,
    changes: Changes,
    overlay: Option<Overlay>,
    optnone_skipped: usize,
}

impl Session {
    /// Starts on a module that has been verified.
    pub fn new(mut module: Module, settings: Settings) -> Self {
        let stated = &mut module.tables.dialect.stated_llvm;
        *stated = settings.llvm.or(*stated);
        Self {
            module,
            settings,
            analyses: Cache::default(),
            limit: Limit::default(),
        }
    }

    /// The module as it is now.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Ends the session.
    pub fn into_module(self) -> Module {
        self.module
    }

    /// The module, to edit. Analyses notice edits, but not a body that is swapped for another.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// Cuts the next run of a pass short.
    pub fn limit_next_run(&mut self, limit: Limit) {
        self.limit = limit;
    }

    /// Runs a pass on the functions that `filter` accepts. The result is not verified.
    ///
    /// If the pass fails, the outcome has what it has said until then.
    pub fn run(&mut self, pass: &dyn Pass, filter: Filter<'_>) -> (Outcome, Result<(), Failure>) {
        let first_added = self.module.tables.symbol_count();
        let limit = std::mem::take(&mut self.limit);
        let mut all = Outcome::default();
        for &stage in pass.stages() {
            // Runs on functions may need all that the steps on the module do.
            let is_counted = stage == Stage::Main || limit.functions == Some(0);
            let rewrites = limit.rewrites.filter(|_| is_counted);
            let rewrites = rewrites.map(|most| most.saturating_sub(all.rewrites.asked));
            let limit = Limit { rewrites, ..limit };
            let (outcome, result) = self.run_stage(pass, filter, stage, limit, first_added);
            outcomes::absorb(&mut all, outcome, &self.module);
            if result.is_err() {
                return (all, result);
            }
        }
        (all, Ok(()))
    }

    fn run_stage(
        &mut self,
        pass: &dyn Pass,
        filter: Filter<'_>,
        stage: Stage,
        limit: Limit,
        first_added: usize,
    ) -> (Outcome, Result<(), Failure>) {
        let module = &mut self.module;
        let intrinsics = DeclaredIntrinsics::of(&module.tables);
        let shared = Shared {
            salt: Salt::fresh(),
            settings: &self.settings,
            layout: self.settings.layout_of(&module.tables),
            filter,
            limit: AppliedLimit::new(limit, module),
            stage,
            first_added,
            pass,
            type_count: module.tables.type_count(),
            const_count: module.tables.const_count(),
            block_addresses: OnceLock::new(),
            intrinsics: &intrinsics,
        };
        let before = Before::take(module);
        let mut ended = match pass.scope() {
            pass::Scope::Function if stage == Stage::Main => {
                shared.run_on_functions(module, &mut self.analyses)
            }
            _ => shared.run(Scope::Module(module), &mut self.analyses),
        };
        if ended.failure.is_none() {
            shared.complete(module, &mut self.analyses, &before, &mut ended);
        }
        let mut outcome = Outcome {
            remarks: ended.report.remarks,
            counters: ended.report.counters,
            printed: ended.report.printed,
            optnone_skipped: ended.optnone_skipped,
            rewrites: ended.report.rewrites,
            ..Outcome::default()
        };
        if let Some(failure) = ended.failure {
            return (outcome, Err(failure));
        }
        self.conclude(ended.changes, &before, &mut outcome);
        let respelt = self.respell(&intrinsics, &outcome);
        (outcome, respelt)
    }

    /// Gives the intrinsics that a pass declared or called the forms of the module's LLVM.
    fn respell(&mut self, before: &DeclaredIntrinsics, outcome: &Outcome) -> Result<(), Failure> {
        if outcome.changed_functions.is_empty() && !outcome.module_changed {
            return Ok(());
        }
        before
            .respell(&mut self.module, &outcome.changed_functions)
            .map_err(|error| {
                let name = |function| {
                    self.module
                        .tables
                        .symbol_name_bytes(function)
                        .to_str_lossy()
                        .into_owned()
                };
                Failure {
                    function: error.symbol.map(name),
                    place: None,
                    cause: Cause::Error(error.message),
                }
            })
    }

    /// Clears away what was kept only for the sake of handles, and finds what has changed.
    fn conclude(&mut self, mut changes: Changes, before: &Before, outcome: &mut Outcome) {
        let Module { tables, bodies, .. } = &mut self.module;
        let mut named = std::mem::take(&mut tables.named_metadata);
        named.retain(|named| !tables.bytes(named.name).is_empty());
        tables.named_metadata = named;

        let (mut changed_functions, mut emptied) = (Vec::new(), Vec::new());
        for body in bodies.in_order(tables) {
            let function = body.function();
            if body.entry_block().is_none() {
                emptied.push(function);
            } else if changes.everything
                || changes.headers.contains(&function)
                || before.is_edited(body)
            {
                changed_functions.push(function);
            }
        }
        for function in emptied {
            self.module.take_body(function);
            self.analyses.take(function);
            changes.module = true;
        }
        outcome.changed_functions = changed_functions;
        (outcome.module_changed, outcome.all_changed) = (changes.module, changes.everything);
    }
}

impl Shared<'_> {
    fn run_on_functions(&self, module: &mut Module, analyses: &mut Cache) -> Ended {
        let mut all = Ended::default();
        let tables = &module.tables;
        let mut jobs = Vec::new();
        for body in module.bodies.shared_in_order_mut(tables) {
            let function = body.function();
            match self.select(
                tables,
                function,
                tables.symbol_name_bytes(function),
                tables.symbol(function),
            ) {
                Selection::Selected => jobs.push((body, analyses.take(function))),
                Selection::Optnone => all.optnone_skipped += 1,
                Selection::Filtered => {}
            }
        }

        // Runs before a failed one still go on, so that the first failure is the same for any -j.
        let first_failure = AtomicUsize::new(usize::MAX);
        let run = |(position, (body, cache)): (usize, &mut (&mut Arc<Body>, Cache))| {
            (position < first_failure.load(Ordering::Relaxed)).then(|| {
                let body = Arc::make_mut(body);
                body.fetch();
                let scope = Scope::Function {
                    tables,
                    body,
                    overlay: Overlay::default(),
                };
                let ended = self.run(scope, cache);
                if ended.failure.is_some() {
                    first_failure.fetch_min(position, Ordering::Relaxed);
                }
                (position, Box::new(ended))
            })
        };
        let size: usize = jobs.iter().map(|(body, _)| body.inst_slots()).sum();
        let mut queue: Vec<_> = jobs.iter_mut().enumerate().collect();
        let ends = if self.settings.parallel && size >= PARALLEL_FROM {
            // One that started last would leave the other threads waiting.
            let is_small = |body: &Body| body.inst_slots() < size / 256;
            queue.sort_by_key(|(_, (body, _))| is_small(body));
            let queue = queue.into_iter().par_bridge();
            let mut ends: Vec<_> = queue.filter_map(run).collect();
            ends.sort_unstable_by_key(|&(position, _)| position);
            ends
        } else {
            queue.into_iter().filter_map(run).collect()
        };
        let mut functions = Vec::with_capacity(jobs.len());
        for (body, cache) in jobs {
            functions.push(body.function());
            analyses.absorb(cache);
        }

        let mut merger = Merger::new(self.type_count);
        for (position, ended) in ends {
            let function = functions[position];
            let Ended {
                mut report,
                overlay,
                failure,
                changes,
                ..
            } = *ended;
            all.changes.impure.extend(changes.impure);
            all.changes.wishes.extend(changes.wishes);
            all.report.remarks.append(&mut report.remarks);
            all.report.printed.append(&mut report.printed);
            all.report.rewrites.asked += report.rewrites.asked;
            all.report.rewrites.last = report.rewrites.last.or(all.report.rewrites.last);
            for (name, amount) in report.counters {
                all.report.count(&name, amount);
            }
            if failure.is_some() {
                return Ended { failure, ..all };
            }
            let merged = merger.merge(
                module,
                function,
                overlay.unwrap_or_default(),
                &mut all.changes,
            );
            if let Err(cause) = merged {
                let name = module.tables.symbol_name_bytes(function);
                all.failure = Some(Failure {
                    function: Some(name.to_str_lossy().into_owned()),
                    place: None,
                    cause: Cause::Error(cause.to_string()),
                });
                break;
            }
        }
        all
    }

    /// Does the host's upkeep, as if it were the last part of the pass.
    fn complete(
        &self,
        module: &mut Module,
        analyses: &mut Cache,
        before: &Before,
        ended: &mut Ended,
    ) {
        let mut run = Run::new(self, Scope::Module(module), analyses);
        run.changes = std::mem::take(&mut ended.changes);
        ended.failure = run
            .grant_wishes()
            .and_then(|()| upkeep::complete(&mut run, before))
            .err()
            .map(|cause| Failure {
                function: None,
                place: None,
                cause: Cause::Error(cause.to_string()),
            });
        ended.changes = run.changes;
        ended.report.remarks.append(&mut run.report.remarks);
    }

    fn run(&self, scope: Scope<'_>, analyses: &mut Cache) -> Ended {
        let mut run = Run::new(self, scope, analyses);
        let function = run.own_function();
        let subject = run.encode(function.map_or(Entity::Module, Entity::Symbol));
        let name = function.map(|function| run.tables().symbol_name_bytes(function));
        let name = name.map(|name| name.to_str_lossy().into_owned());
        let returned = tables::enter(self.pass, &mut run, subject, name.as_deref());
        // A refused call comes first: it returned zeros, which may be why the pass went on to panic.
        let refused = run.report.failure.take().map(|remark| Failure {
            function: remark.function,
            place: remark.place,
            cause: Cause::Error(remark.message),
        });
        Ended {
            failure: refused.or(returned.err().map(|cause| Failure {
                function: name,
                place: None,
                cause,
            })),
            report: run.report,
            changes: run.changes,
            optnone_skipped: run.optnone_skipped.into_inner().len(),
            overlay: match run.scope {
                Scope::Module(_) => None,
                Scope::Function { overlay, .. } => Some(overlay),
            },
        }
    }
}

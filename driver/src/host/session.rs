//! Runs passes on one module, and keeps analyses from one pass to the next.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bstr::ByteSlice;
use passmill_abi::Status;
use passmill_ir::data_layout::DataLayout;
use passmill_ir::{AttrPlace, Body, Module, SymbolData, Tables};
use rayon::prelude::*;

use super::analyses::Cache;
use super::handle::{Entity, Salt};
use super::merge::Merger;
use super::outcome::{Outcome, Remark};
use super::report::Report;
use super::run::{Changes, Overlay, Run, Scope, Shared};
use super::tables;
use crate::diagnostic::{Diagnostic, printable};
use crate::error::{Error, Result};
use crate::plugin::watchdog::Watchdog;
use crate::plugin::{self, Instance, fault};

/// Below this many instructions, waking other threads costs more than it saves.
const PARALLEL_FROM: usize = 2_000;

/// What passes are told, and how they are run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// The LLVM that will read the output, if it is configured.
    pub(crate) llvm: Option<u32>,
    pub(crate) whole_program: bool,
    /// How long one pass may take.
    pub(crate) timeout: Option<Duration>,
    /// The layout to go by if the module states none.
    pub(crate) data_layout: Option<DataLayout>,
    /// Whether to keep remarks that are no warnings.
    pub(crate) remarks_wanted: bool,
    /// Whether the thread pool may be used.
    pub(crate) parallel: bool,
}

impl Settings {
    /// The layout that sizes come from. A triple without one leaves them unknown.
    pub(super) fn layout_of(&self, tables: &Tables) -> Option<Arc<DataLayout>> {
        DataLayout::of_module(tables, self.data_layout.as_ref()).map(Arc::new)
    }
}

/// A module on its way through a pipeline.
pub(crate) struct Session {
    module: Module,
    settings: Settings,
    analyses: Cache,
}

/// What is left of a [`Run`] that has succeeded.
struct Ended {
    report: Report,
    changes: Changes,
    overlay: Option<Overlay>,
    optnone_skipped: usize,
}

impl Session {
    pub(crate) fn new(mut module: Module, settings: Settings) -> Self {
        let stated = &mut module.tables.dialect.stated_llvm;
        *stated = settings.llvm.or(*stated);
        Self {
            module,
            settings,
            analyses: Cache::default(),
        }
    }

    pub(crate) fn module(&self) -> &Module {
        &self.module
    }

    /// The module, to edit. Analyses notice edits, but not a body that is swapped for another.
    pub(crate) fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// Runs a pass on the functions whose names `filter` accepts. The result is not verified.
    pub(crate) fn run(
        &mut self,
        instance: &Instance,
        filter: &(dyn Fn(&[u8]) -> bool + Sync),
    ) -> Result<Outcome> {
        let (pass, module) = (instance.pass(), &mut self.module);
        let shared = Shared {
            salt: Salt::fresh(),
            settings: &self.settings,
            layout: self.settings.layout_of(&module.tables),
            filter,
            is_required: pass.is_required,
            type_count: module.tables.type_count(),
            const_count: module.tables.const_count(),
            block_addresses: OnceLock::new(),
        };
        let bodies = (0..module.tables.symbol_count()).map(|index| module.bodies.at(index));
        let edit_counts: Vec<_> = bodies.map(|body| body.map(Body::edit_count)).collect();
        let ended = fault::guard_threads(&pass.label, || {
            Watchdog::watch(&pass.label, self.settings.timeout, |watchdog| {
                let call = Call {
                    instance,
                    shared: &shared,
                    watchdog,
                };
                match pass.kind {
                    plugin::Scope::Module => call.run(Scope::Module(module), &mut self.analyses),
                    plugin::Scope::Function => call.run_on_functions(module, &mut self.analyses),
                }
            })
        })?;
        Ok(self.conclude(ended, &edit_counts))
    }

    /// Clears away what was kept only for the sake of handles, and finds what has changed.
    fn conclude(&mut self, ended: Ended, edit_counts: &[Option<u64>]) -> Outcome {
        let Ended {
            report,
            mut changes,
            ..
        } = ended;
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
                || edit_counts.get(function.index()) != Some(&Some(body.edit_count()))
            {
                changed_functions.push(function);
            }
        }
        for function in emptied {
            self.module.take_body(function);
            self.analyses.take(function);
            changes.module = true;
        }
        Outcome {
            changed_functions,
            module_changed: changes.module,
            all_changed: changes.everything,
            remarks: report.remarks,
            counters: report.counters,
            printed: report.printed,
            optnone_skipped: ended.optnone_skipped,
        }
    }
}

/// Whether a pass is to work on a defined function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    Selected,
    Filtered,
    Optnone,
}

impl Shared<'_> {
    pub(super) fn select(&self, tables: &Tables, name: &[u8], data: &SymbolData) -> Selection {
        let attrs = data
            .function()
            .map(|function| tables.attrs_at(function.attrs, AttrPlace::Function));
        if !(self.filter)(name) {
            Selection::Filtered
        } else if !self.is_required
            && attrs.is_some_and(|set| tables.find_attr(set, "optnone").is_some())
        {
            Selection::Optnone
        } else {
            Selection::Selected
        }
    }
}

/// One pass that is being run.
struct Call<'a> {
    instance: &'a Instance,
    shared: &'a Shared<'a>,
    watchdog: &'a Watchdog,
}

impl Call<'_> {
    fn run_on_functions(&self, module: &mut Module, analyses: &mut Cache) -> Result<Ended> {
        let mut all = Ended {
            report: Report::default(),
            changes: Changes::default(),
            overlay: None,
            optnone_skipped: 0,
        };
        let tables = &module.tables;
        let mut jobs = Vec::new();
        for body in module.bodies.in_order_mut(tables) {
            let function = body.function();
            match self.shared.select(
                tables,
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
        let run = |(position, (body, cache)): (usize, &mut (&mut Body, Cache))| {
            (position < first_failure.load(Ordering::Relaxed)).then(|| {
                let overlay = Overlay::default();
                let ended = self.run(
                    Scope::Function {
                        tables,
                        body,
                        overlay,
                    },
                    cache,
                );
                ended.inspect_err(|_| _ = first_failure.fetch_min(position, Ordering::Relaxed))
            })
        };
        let size: usize = jobs.iter().map(|(body, _)| body.inst_slots()).sum();
        let ends: Vec<_> = match self.shared.settings.parallel && size >= PARALLEL_FROM {
            true => jobs
                .par_iter_mut()
                .enumerate()
                .with_max_len(16)
                .map(run)
                .collect(),
            false => jobs.iter_mut().enumerate().map(run).collect(),
        };
        let mut functions = Vec::with_capacity(jobs.len());
        for (body, cache) in jobs {
            functions.push(body.function());
            analyses.absorb(cache);
        }

        let mut merger = Merger::new(self.shared.type_count);
        for (function, ended) in functions.into_iter().zip(ends.into_iter().flatten()) {
            let Ended {
                mut report,
                overlay,
                ..
            } = ended?;
            all.report.remarks.append(&mut report.remarks);
            all.report.printed.append(&mut report.printed);
            for (name, amount) in report.counters {
                all.report.count(&name, amount);
            }
            let merged = merger.merge(
                module,
                function,
                overlay.unwrap_or_default(),
                &mut all.changes,
            );
            merged.map_err(|cause| {
                let occasion = occasion(module.tables.symbol_name_bytes(function));
                Error::failure(format!(
                    "{} failed{occasion}: {cause}",
                    self.instance.pass().label
                ))
            })?;
        }
        Ok(all)
    }

    fn run(&self, scope: Scope<'_>, analyses: &mut Cache) -> Result<Ended> {
        let label = &self.instance.pass().label;
        let mut run = Run::new(self.shared, scope, analyses);
        let function = run.own_function();
        let subject = run.encode(function.map_or(Entity::Module, Entity::Symbol));
        let name = function.map(|function| run.tables().symbol_name_bytes(function));
        let occasion = name.map(occasion).unwrap_or_default();
        let (status, panic) = self.watchdog.guard(label, &occasion, || {
            (
                tables::enter(self.instance, &mut run, subject),
                fault::take_panic(),
            )
        });
        // A refused call comes first: it returned zeros, which may be why the pass went on to panic.
        if let Some(failure) = run.report.failure {
            return Err(failure_error(label, &failure));
        } else if status == Status::PANICKED {
            return Err(Error::failure(format!("{label} panicked{occasion}{panic}")));
        } else if status != Status::OK {
            return Err(Error::failure(format!(
                "{label} failed{occasion}, and does not say why"
            )));
        }
        Ok(Ended {
            report: run.report,
            changes: run.changes,
            optnone_skipped: run.optnone_skipped.into_inner().len(),
            overlay: match run.scope {
                Scope::Module(_) => None,
                Scope::Function { overlay, .. } => Some(overlay),
            },
        })
    }
}

fn occasion(function: &[u8]) -> String {
    match function {
        [] => " in an unnamed function".to_owned(),
        name => [" in function `@", &printable(&name.to_str_lossy()), "`"].concat(),
    }
}

fn failure_error(label: &str, failure: &Remark) -> Error {
    let occasion = failure
        .function
        .as_ref()
        .map(|name| occasion(name.as_bytes()));
    let message = format!(
        "{label} failed{}: {}",
        occasion.unwrap_or_default(),
        failure.message
    );
    let mut diagnostic = Diagnostic::error(message);
    if let Some(place) = &failure.place {
        diagnostic = diagnostic.note(format!("the source is at {}:{}", place.file, place.line));
    }
    diagnostic.into_failure()
}

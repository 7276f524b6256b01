//! Sweeping a step over its sites, with several candidates under test at once.

use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use passmill_ir::Module;
use passmill_ir::text::{self, ReadOptions};
use passmill_ir::verify::{Report, verify_module};
use rustc_hash::FxHashMap;

use crate::{Candidate, Test};

/// The best module so far, and what is known of others.
pub(crate) struct Search<'a, T> {
    test: &'a T,
    best: Candidate,
    best_hash: u64,
    /// What was wrong with the original, and so may be with a candidate.
    excused: Report,
    /// By the hash of a candidate's text, whether it may become the best.
    verdicts: Mutex<FxHashMap<u64, bool>>,
    /// The size of the best module when its tables last had nothing but what it uses.
    compact_size: usize,
    patience: usize,
    /// Whether this round has changed the module, or left chunks untried.
    has_more: bool,
}

fn hash(text: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text);
    hasher.finish()
}

impl<'a, T: Test> Search<'a, T> {
    pub(crate) fn new(first: Candidate, test: &'a T) -> Self {
        let best_hash = hash(&first.text);
        Self {
            test,
            best_hash,
            excused: verify_module(&first.module),
            verdicts: Mutex::new([(best_hash, true)].into_iter().collect()),
            compact_size: first.text.len(),
            best: first,
            patience: 0,
            has_more: false,
        }
    }

    /// The length of the best module's text.
    pub(crate) fn size(&self) -> usize {
        self.best.text.len()
    }

    pub(crate) fn start_round(&mut self, patience: usize) {
        (self.patience, self.has_more) = (patience, false);
    }

    /// Whether this round has tried every site by itself, and in vain.
    pub(crate) fn is_exhausted(&self) -> bool {
        !self.has_more
    }

    pub(crate) fn into_best(self) -> Candidate {
        self.best
    }

    /// Applies a step to as many of its sites as the test allows, in ever smaller chunks.
    pub(crate) fn sweep<Site: Clone + Sync>(
        &mut self,
        step: &'static str,
        list: impl Fn(&Module) -> Vec<Site>,
        apply: impl Fn(&mut Module, &[Site]) + Sync,
    ) -> Result<(), T::Error> {
        let (mut chunk_len, mut failures) = (usize::MAX, 0);
        while chunk_len > 1 {
            let sites = list(&self.best.module);
            if sites.is_empty() {
                break;
            } else if failures > self.patience {
                self.has_more = true;
                break;
            }
            chunk_len = chunk_len.div_ceil(2).min(sites.len());
            let chunks: Vec<_> = sites.chunks(chunk_len).collect();
            failures += self.try_chunks(step, &chunks, &apply)?;
            self.compact();
        }
        Ok(())
    }

    /// Tries each chunk in turn, together with those before it that held, and counts the failures.
    /// All candidates are made from one module, so no site is ever stale.
    fn try_chunks<Site: Clone + Sync>(
        &mut self,
        step: &'static str,
        chunks: &[&[Site]],
        apply: &(impl Fn(&mut Module, &[Site]) + Sync),
    ) -> Result<usize, T::Error> {
        let base = self.best.module.clone();
        let (mut applied, mut rest, mut failures) = (Vec::new(), chunks, chunks.len());
        while let Some((position, candidate)) =
            self.first_to_hold(step, rest.len(), |position| {
                let mut module = base.clone();
                apply(&mut module, &[&applied, rest[position]].concat());
                module
            })?
        {
            applied.extend_from_slice(rest[position]);
            (rest, failures) = (&rest[position + 1..], failures - 1);
            self.accept(candidate)?;
        }
        Ok(failures)
    }

    /// The first of `count` candidates that holds. Other threads work ahead in case it does not.
    fn first_to_hold(
        &self,
        step: &'static str,
        count: usize,
        make: impl Fn(usize) -> Module + Sync,
    ) -> Result<Option<(usize, Candidate)>, T::Error> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
        let work = |_: rayon::BroadcastContext<'_>| loop {
            let position = next.fetch_add(1, Ordering::Relaxed);
            let is_moot = || position >= end.load(Ordering::Relaxed);
            if is_moot() {
                return None;
            }
            let judged = self.test.proceed(step);
            let judged = judged.and_then(|()| self.judge(make(position), &is_moot));
            if let Some(result) = judged.transpose() {
                end.fetch_min(position, Ordering::Relaxed);
                return Some((position, result));
            }
        };
        let results = rayon::broadcast(work).into_iter().flatten();
        let first = results.min_by_key(|&(position, _)| position);
        first.map(|(at, result)| Ok((at, result?))).transpose()
    }

    fn judge(
        &self,
        module: Module,
        is_moot: &dyn Fn() -> bool,
    ) -> Result<Option<Candidate>, T::Error> {
        if is_moot() || !self.is_valid(&module) || is_moot() {
            return Ok(None);
        }
        let candidate = Candidate::new(module);
        let hash = hash(&candidate.text);
        if let Some(verdict) = self.verdicts().get(&hash) {
            return Ok(verdict.then_some(candidate));
        }
        let holds = !is_moot() && self.test.holds(&candidate, is_moot)?;
        if is_moot() {
            return Ok(None);
        }
        self.verdicts().insert(hash, holds);
        Ok(holds.then_some(candidate))
    }

    fn is_valid(&self, module: &Module) -> bool {
        let (report, excused) = (verify_module(module), &self.excused);
        report.is_valid()
            && (report.faults.is_empty() || !excused.faults.is_empty())
            && report.readers.unread.len() <= excused.readers.unread.len()
    }

    fn verdicts(&self) -> MutexGuard<'_, FxHashMap<u64, bool>> {
        self.verdicts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn accept(&mut self, candidate: Candidate) -> Result<(), T::Error> {
        let hash = hash(&candidate.text);
        if hash != self.best_hash {
            self.test.keep(&candidate)?;
            // With no way back, steps that undo each other cannot go on for ever.
            self.verdicts().insert(self.best_hash, false);
            (self.best, self.best_hash, self.has_more) = (candidate, hash, true);
        }
        Ok(())
    }

    /// Tables only grow, and copying and verifying take time in their size. So a module that has
    /// shrunk is read anew from its text.
    fn compact(&mut self) {
        if self.size() > self.compact_size / 4 {
            return;
        }
        self.compact_size = self.size();
        let old = &self.best.module.tables;
        let options = ReadOptions {
            llvm: old.dialect.stated_llvm,
            pointers: Some(old.dialect.pointers),
        };
        let Ok(text::Parsed { mut module, .. }) = text::read(&self.best.text, &options) else {
            return;
        };
        (module.tables.dialect, module.tables.is_from_bitcode) = (old.dialect, old.is_from_bitcode);
        module.tables.forget_input_numbers();
        if self.is_valid(&module) {
            self.best.module = module;
        }
    }
}

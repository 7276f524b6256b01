//! Shrinks a module while a test holds. It knows nothing of files, processes or terminals.
//!
//! A *step* lists the sites in a module where it could simplify something, and can do so at any
//! set of them. A *sweep* tries one step on all its sites, then on halves, quarters and so on. Each
//! try is made on a copy, and only a copy that the verifier accepts reaches the test, so a step
//! need only be right most of the time. Sweeps repeat until none gets any further.

mod edit;
mod search;
mod steps;

use passmill_ir::Module;

use search::Search;

/// How often a sweep may fail at first before it leaves its smaller chunks for a later round. That
/// gives every step its large gains before any spends tests on small ones.
const FIRST_PATIENCE: usize = 32;

/// A valid module in the dialect of the original.
pub struct Candidate {
    /// The module.
    pub module: Module,
    /// Its text.
    pub text: Vec<u8>,
}

impl Candidate {
    /// Where reducing `module` starts: without the metadata and attribute groups that nothing uses,
    /// and without the records that any edit makes stale.
    pub fn first(mut module: Module) -> Self {
        module.drop_stale_records();
        module.tables.forget_input_numbers();
        Self::new(module)
    }

    fn new(module: Module) -> Self {
        let text = passmill_ir::text::to_bytes(&module);
        Self { module, text }
    }
}

/// Decides which candidates are worth keeping, and hears of the progress.
pub trait Test: Sync {
    /// What ends the search early.
    type Error: Send;

    /// Hears that `step` is about to make a candidate, which may never reach the test.
    fn proceed(&self, step: &'static str) -> Result<(), Self::Error>;

    /// Whether the candidate still shows the fault. It is called on many threads at once. As soon
    /// as `is_moot` holds, the answer will be ignored.
    fn holds(&self, candidate: &Candidate, is_moot: &dyn Fn() -> bool)
    -> Result<bool, Self::Error>;

    /// Hears of each candidate that becomes the best so far.
    fn keep(&self, best: &Candidate) -> Result<(), Self::Error>;
}

/// Shrinks `first`, for which the test holds, on the threads of the current rayon pool. If the test
/// always gives one answer for one candidate, the result is the same for any number of threads.
pub fn reduce<T: Test>(first: Candidate, test: &T) -> Result<Candidate, T::Error> {
    let mut search = Search::new(first, test);
    let mut patience = FIRST_PATIENCE;
    loop {
        let size = search.size();
        let has_shrunk_much = |search: &Search<'_, T>| search.size() < size - size / 5;
        search.start_round(patience);
        steps::coarse(&mut search)?;
        if has_shrunk_much(&search) {
            continue;
        }
        steps::fine(&mut search)?;
        if search.is_exhausted() {
            return Ok(search.into_best());
        } else if !has_shrunk_much(&search) {
            patience = patience.saturating_mul(4);
        }
    }
}

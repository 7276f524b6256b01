//! How many threads work, and starting them only when that pays.
//!
//! The pool is the command's. The library has put a job in its own pool, or in none, beforehand.

use std::num::NonZeroUsize;
use std::sync::{OnceLock, mpsc};
use std::{io, thread};

use crate::process::is_ours;

/// Passes run on these threads. The memory is only reserved until it is used.
pub(crate) const STACK_SIZE: usize = 64 << 20;

/// Below this many bytes of text, starting threads takes longer than the work that they save.
pub(crate) const PARALLEL_FROM: usize = 64 << 10;

// The `-j` flag.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct Threads {
    /// Use N threads; the output is the same for any N [default: one for each core]
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024)))]
    jobs: Option<u16>,
}

impl Threads {
    pub(super) fn count(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.jobs.map_or_else(cores, usize::from)
    }

    /// What each worker of a batch of this many inputs may use.
    pub(super) fn share_of_each(&self, inputs: usize) -> Self {
        let jobs = u16::try_from((self.count() / inputs).max(1)).ok();
        Self { jobs }
    }

    /// Whether a module of this size is worked on in parallel. Either way there is now a pool.
    pub(super) fn share_module(&self, text_size: usize) -> bool {
        let is_large = text_size >= PARALLEL_FROM;
        if !is_ours() {
            return is_large && passmill_ir::threads::count() > 1;
        }
        // A pool of one starts no thread, and keeps a module that grows from starting any.
        start_pool(if is_large { self.count() - 1 } else { 0 }, true);
        is_large
    }

    /// Starts a pool that this thread is part of, for modules of any size.
    pub(crate) fn share_all(&self) {
        if is_ours() {
            start_pool(self.count() - 1, true);
        }
    }

    /// Starts a pool for use by other threads, and says how many those may be.
    pub(crate) fn share_batch(&self) -> Self {
        let jobs = u16::try_from(start_pool(self.count(), false).max(1)).ok();
        Self { jobs }
    }
}

/// Starts the pool, unless it is running, and says how many threads it has started. With none, this
/// thread joins the pool whether that is asked for or not.
fn start_pool(wanted: usize, is_joined: bool) -> usize {
    static STARTED: OnceLock<usize> = OnceLock::new();
    *STARTED.get_or_init(|| {
        // rayon gives up for good when one of its threads cannot start, so they start first.
        let mut threads = start_all_or_none(wanted);
        let started = threads.len();
        let pool = rayon::ThreadPoolBuilder::new();
        let pool = match is_joined || started == 0 {
            true => pool.num_threads(started + 1).use_current_thread(),
            false => pool.num_threads(started),
        };
        let pool = pool.spawn_handler(|task| {
            let sent = threads.pop().and_then(|thread| thread.send(task).ok());
            sent.ok_or_else(|| io::Error::other("a thread has ended"))
        });
        if let Err(cause) = pool.build_global() {
            tracing::warn!("cannot start the threads: {cause}");
        }
        started
    })
}

/// Starts threads that each wait for a place in a pool. If the system refuses one, the others would
/// hold all the memory or processes that the work has left, so they end too.
fn start_all_or_none(count: usize) -> Vec<mpsc::Sender<rayon::ThreadBuilder>> {
    let (mut senders, mut threads) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for _ in 0..count {
        let (sender, place) = mpsc::channel();
        let thread = thread::Builder::new().stack_size(STACK_SIZE);
        match thread.spawn(move || place.recv().map(rayon::ThreadBuilder::run)) {
            Ok(thread) => threads.push(thread),
            Err(cause) => {
                senders.clear();
                threads.into_iter().for_each(|thread| drop(thread.join()));
                tracing::warn!("working on one thread, as another cannot start: {cause}");
                break;
            }
        }
        senders.push(sender);
    }
    senders
}

//! How many threads work, and starting them only when that pays.

use std::num::NonZeroUsize;
use std::sync::Once;

/// Passes run on these threads. The memory is only reserved until it is used.
pub(super) const STACK_SIZE: usize = 64 << 20;

/// Below this many bytes of text, starting threads takes longer than the work that they save.
const PARALLEL_FROM: usize = 64 << 10;

static POOL: Once = Once::new();

// The `-j` flag.
#[derive(clap::Args, serde::Serialize, serde::Deserialize)]
pub(crate) struct Threads {
    /// Use N threads; the output is the same for any N [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Threads {
    pub(super) fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.jobs.map_or_else(cores, usize::from)
    }

    /// What each worker of a batch of this many inputs may use.
    pub(super) fn share_of_each(&self, inputs: usize) -> Self {
        let jobs = u16::try_from((self.count() / inputs).max(1)).ok();
        Self { jobs }
    }

    /// Whether a module of this size is worked on in parallel. If so, the pool is now running.
    pub(super) fn share_module(&self, text_size: usize) -> bool {
        let is_large = text_size >= PARALLEL_FROM;
        // A pool of one starts no thread, and keeps a module that grows from starting any.
        if is_large || self.jobs == Some(1) {
            self.start_pool(|pool| pool.use_current_thread());
        }
        is_large
    }

    /// Starts a pool that this thread is no part of, for use by other threads.
    pub(crate) fn share_batch(&self) {
        self.start_pool(|pool| pool);
    }

    fn start_pool(&self, adjust: fn(rayon::ThreadPoolBuilder) -> rayon::ThreadPoolBuilder) {
        POOL.call_once(|| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(self.count())
                .stack_size(STACK_SIZE);
            if let Err(cause) = adjust(pool).build_global() {
                tracing::warn!("cannot start the threads: {cause}");
            }
        });
    }
}

//! Where a call works: on a large stack of ours, and on the caller's thread unless it has asked
//! for more.

use std::sync::{Mutex, MutexGuard, PoisonError};

use corosensei::stack::DefaultStack;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::pipeline::{PARALLEL_FROM, STACK_SIZE};

/// The stacks and threads of one mill.
pub(super) struct Workers {
    /// Those that no call is using. Mapping one takes as long as a small module does.
    stacks: Mutex<Vec<DefaultStack>>,
    /// One call at a time has it. A thread that waits within one module would else start on
    /// another, perhaps from within a call of a plugin, and the ABI promises that calls do not nest.
    pool: Option<Mutex<ThreadPool>>,
}

impl Workers {
    pub(super) fn start(threads: usize) -> Result<Self> {
        let pool = (threads > 1).then(|| {
            let builder = ThreadPoolBuilder::new().num_threads(threads);
            let builder = builder.thread_name(|index| format!("passmill-{index}"));
            builder.stack_size(STACK_SIZE).build()
        });
        let pool = (pool.transpose())
            .map_err(|cause| Error::failure(format_args!("cannot start a thread: {cause}")))?;
        Ok(Self {
            stacks: Mutex::default(),
            pool: pool.map(Mutex::new),
        })
    }

    /// Does `work` on inputs of `size` bytes, in the pool if that pays and it is free.
    pub(super) fn run<T: Send>(&self, size: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
        let pool = self.pool.as_ref().filter(|_| size >= PARALLEL_FROM);
        match pool.and_then(|pool| pool.try_lock().ok()) {
            Some(pool) => Ok(pool.install(work)),
            None => self.run_alone(work),
        }
    }

    /// Does all of `work` on this thread.
    pub(super) fn run_alone<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let idle = self.stacks().pop();
        let mut stack = (idle.map_or_else(|| DefaultStack::new(STACK_SIZE), Ok))
            .map_err(|cause| Error::failure(format_args!("cannot make a stack: {cause}")))?;
        let result = corosensei::on_stack(&mut stack, || passmill_ir::threads::alone(work));
        self.stacks().push(stack);
        Ok(result)
    }

    fn stacks(&self) -> MutexGuard<'_, Vec<DefaultStack>> {
        self.stacks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

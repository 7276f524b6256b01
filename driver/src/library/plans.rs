//! The pipelines that a mill has prepared, so that a pass reads its options once for many runs.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::pipeline::{Choice, Prepared};

/// A program that makes new options for each run must not grow for ever.
const MOST_KEPT: usize = 64;

type Recent = VecDeque<(Choice, Arc<Prepared>)>;

/// The most recently used first.
#[derive(Default)]
pub(super) struct Plans(Mutex<Recent>);

impl Plans {
    /// No plugin is called under the lock, so two threads may each prepare one choice.
    pub(super) fn get_or_prepare(
        &self,
        choice: &Choice,
        prepare: impl FnOnce() -> Result<Prepared>,
    ) -> Result<Arc<Prepared>> {
        if let Some(known) = find(&mut self.lock(), choice) {
            return Ok(known);
        }
        let prepared = Arc::new(prepare()?);
        let mut recent = self.lock();
        let kept = find(&mut recent, choice).unwrap_or_else(|| {
            recent.push_front((choice.clone(), prepared.clone()));
            prepared.clone()
        });
        let _oldest = (recent.len() > MOST_KEPT).then(|| recent.pop_back());
        drop(recent);
        Ok(kept)
    }

    fn lock(&self) -> MutexGuard<'_, Recent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn find(recent: &mut Recent, choice: &Choice) -> Option<Arc<Prepared>> {
    let position = recent.iter().position(|(known, _)| known == choice)?;
    let entry = recent.remove(position)?;
    let prepared = entry.1.clone();
    recent.push_front(entry);
    Some(prepared)
}

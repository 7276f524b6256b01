//! Where the time went.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// The total time of each phase and pass, in the order in which they first ran.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timings(pub(super) Vec<Timing>);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Timing {
    pub(super) name: Cow<'static, str>,
    pub(super) runs: usize,
    pub(super) total: Duration,
}

impl Timings {
    /// Does `work`, and counts its wall time towards `name`. A phase has a space in its name,
    /// which no pass can have.
    pub(crate) fn time<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        let total = start.elapsed();
        tracing::info!("{name}: {total:.2?}");
        self.add(Timing {
            name: name.into(),
            runs: 1,
            total,
        });
        result
    }

    pub(super) fn add(&mut self, timing: Timing) {
        match self.0.iter_mut().find(|known| known.name == timing.name) {
            Some(known) => {
                (known.runs, known.total) = (known.runs + timing.runs, known.total + timing.total)
            }
            None => self.0.push(timing),
        }
    }

    /// The table that `--time-passes` prints.
    pub(super) fn table(&self) -> String {
        let all: Duration = self.0.iter().map(|timing| timing.total).sum();
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let mut table = format!(
            "{:>10}  {:>6}  {:>5}  phase or pass\n",
            "ms", "share", "runs"
        );
        for Timing { name, runs, total } in &self.0 {
            let share = 100.0 * total.div_duration_f64(all);
            table += &format!(
                "{:10.3}  {share:5.1}%  {runs:5}  {name}\n",
                milliseconds(*total)
            );
        }
        table + &format!("{:10.3}  {:6}  {:5}  total\n", milliseconds(all), "", "")
    }
}

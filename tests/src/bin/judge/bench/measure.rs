//! Timing whole processes.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use passmill_tests::Run;
use wait4::Wait4;

/// What a command costs.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    /// Wall time in milliseconds.
    pub(crate) wall: f64,
    /// Processor time in milliseconds, of all threads and the kernel.
    pub(crate) processor: f64,
    /// Peak resident memory in MiB.
    pub(crate) memory: f64,
}

/// The median costs of `runs` runs. The commands take turns, so that a change in the machine's
/// load meets them all.
pub(crate) fn medians<const N: usize>(mut commands: [Command; N], runs: u32) -> Result<[Cost; N]> {
    for command in &mut commands {
        // A child's peak memory is never below ours, so we must not collect what it prints.
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // Cargo sets this for us, and it would have each start search a hundred places more.
        command.env_remove("LD_LIBRARY_PATH");
        // This run fills the page cache. One that fails is repeated to show its messages.
        once(command).or_else(|error| command.succeed().and(Err(error)))?;
    }
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..runs {
        for (command, samples) in commands.iter_mut().zip(&mut samples) {
            samples.push(once(command)?);
        }
    }
    Ok(samples.map(|costs| Cost {
        wall: median(costs.iter().map(|cost| cost.wall)),
        processor: median(costs.iter().map(|cost| cost.processor)),
        memory: median(costs.iter().map(|cost| cost.memory)),
    }))
}

pub(crate) fn once(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let wall = start.elapsed();
    ensure!(
        ended.status.success(),
        "{command:?} ended with {}",
        ended.status
    );
    Ok(Cost {
        wall: wall.as_secs_f64() * 1e3,
        processor: (ended.rusage.utime + ended.rusage.stime).as_secs_f64() * 1e3,
        memory: ended.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

//! Random calls never crash the host, and neither does verifying and writing what they leave.
//!
//! `ABI_SEEDS=FIRST..END` runs other seeds than the usual few.

use std::ops::Range;
use std::{env, fs};

use passmill_tests::{Result, Run};

use crate::fixtures::{OPAQUE, TYPED, raw, run};

fn seeds() -> Range<u64> {
    let chosen = env::var("ABI_SEEDS").ok().and_then(|range| {
        let (first, end) = range.split_once("..")?;
        Some(first.parse().ok()?..end.parse().ok()?)
    });
    chosen.unwrap_or(0..12)
}

/// Runs until no call is refused, and returns how many were and what each run left.
fn check(pass: &str, input: &str, seed: u64, calls: u64) -> Result<(u64, Vec<String>)> {
    let folder = tempfile::tempdir()?;
    let (refused, result) = (folder.path().join("refused"), folder.path().join("result"));
    let mut results = Vec::new();
    // A function pass gets one function further with each run.
    for _ in 0..5 {
        let mut command = run(&raw()?, pass);
        command
            .env("SEED", seed.to_string())
            .env("CALLS", calls.to_string());
        let outcome = command
            .env("REFUSED", &refused)
            .env("RESULT", &result)
            .outcome_with(input)?;
        let is_orderly = matches!(outcome.status.code(), Some(0 | 1))
            && !["panicked", "crashed"]
                .iter()
                .any(|word| outcome.stderr.contains(word));
        assert!(
            is_orderly,
            "{pass}, seed {seed}, {calls} calls: {}\n{}",
            outcome.status, outcome.stderr
        );
        results.push(fs::read_to_string(&result)?);
        if !outcome.stderr.contains("invalid call") {
            return Ok((
                fs::read_to_string(&refused)?.lines().count() as u64,
                results,
            ));
        }
    }
    panic!(
        "{pass}, seed {seed}, {calls} calls: leaving out refused calls changes what the others do"
    );
}

#[test]
fn in_a_module_pass() -> Result<()> {
    for seed in seeds() {
        let calls = [3_000, 60, 300][seed as usize % 3];
        let (refused, results) = check("monkey", [OPAQUE, TYPED][seed as usize % 2], seed, calls)?;
        assert!(
            (calls / 10..calls * 9 / 10).contains(&refused),
            "{refused} of {calls} calls were refused"
        );
        assert!(
            results[0] == results[1],
            "seed {seed}: a refused call has changed the module"
        );
    }
    Ok(())
}

#[test]
fn in_a_function_pass() -> Result<()> {
    for seed in seeds() {
        check(
            "function-monkey",
            [OPAQUE, TYPED][seed as usize % 2],
            seed,
            [1_000, 30, 200][seed as usize % 3],
        )?;
    }
    Ok(())
}

//! The verdict on one file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use passmill_tests::artifacts::isolated;
use passmill_tests::ir_text::{ensure_same_lines, without_comments};
use passmill_tests::{Llvm, Outcome, Run, cpu_limited};

use super::{Args, Expectation, oracle};

/// A run that takes more processor time than this counts as a hang.
const SECONDS: u32 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Right,
    /// Short of right, but harmless: we refuse valid IR, or leave invalid IR to LLVM.
    Declined,
    Wrong,
    /// A signal, a panic or a hang.
    Crashed,
    /// LLVM refuses the input, so it cannot judge.
    Unjudged,
}

impl Verdict {
    pub(super) fn name(self, expectation: Expectation) -> &'static str {
        match (self, expectation) {
            (Self::Right, _) => "right",
            (Self::Declined, Expectation::Refused) => "left to LLVM",
            (Self::Declined, _) => "refused",
            (Self::Wrong, Expectation::RoundTrip) => "changed silently",
            (Self::Wrong, _) => "wrong",
            (Self::Crashed, _) => "crashed",
            (Self::Unjudged, _) => "not judged",
        }
    }
}

/// A verdict and its reason, which is empty when there is nothing to look into.
type Judged = (Verdict, String);

const RIGHT: Judged = (Verdict::Right, String::new());

pub(super) struct Trial<'a> {
    pub(super) args: &'a Args,
    pub(super) driver: PathBuf,
    pub(super) llvm: Llvm,
}

impl Trial<'_> {
    pub(super) fn judge(&self, file: &Path) -> Result<Judged> {
        let mut input = fs::read(file)?;
        if self.args.convert {
            match oracle::convert(self.llvm, &input)? {
                Some(converted) => input = converted,
                None => return Ok((Verdict::Unjudged, String::new())),
            }
        }
        let run = self.run(&input, &self.args.passes)?;
        let message = first_error(&run.stderr);
        Ok(match (run.status.code(), self.args.expect) {
            (Some(2), _) => bail!("{}", run.stderr),
            (Some(0), Expectation::Refused) => (Verdict::Declined, "we accept it".into()),
            (Some(0), _) => self.judge_output(&input, &run.stdout)?,
            (Some(1), Expectation::Refused) if names_a_line(&message) => RIGHT,
            (Some(1), Expectation::Refused) => (Verdict::Wrong, format!("no line in: {message}")),
            (Some(1), _) if is_caught_crash(&run.stderr) => (Verdict::Crashed, message),
            (Some(1), Expectation::Accepted | Expectation::Idempotent)
                if self.run(&input, "")?.status.success() =>
            {
                (Verdict::Wrong, format!("a pass failed: {message}"))
            }
            // An LLVM does not always read what it has printed.
            (Some(1), _) => match oracle::refusal(self.llvm, &input)? {
                Some(refusal) if self.args.convert => (Verdict::Unjudged, refusal),
                _ => (Verdict::Declined, message),
            },
            _ => (Verdict::Crashed, format!("{}: {message}", run.status)),
        })
    }

    fn judge_output(&self, input: &[u8], output: &[u8]) -> Result<Judged> {
        let expectation = self.args.expect;
        if without_comments(input) != without_comments(output) {
            if let Some(refusal) = oracle::refusal(self.llvm, input)? {
                return Ok((Verdict::Unjudged, refusal));
            }
            let fault = match expectation {
                Expectation::RoundTrip => {
                    oracle::difference(self.llvm, input, output, !self.args.passes.is_empty())?
                }
                _ => oracle::damage(self.llvm, input, output)?,
            };
            if let Some(fault) = fault {
                return Ok((Verdict::Wrong, fault));
            }
            if expectation == Expectation::Idempotent {
                return self.judge_second_run(output);
            }
        }
        Ok(RIGHT)
    }

    fn judge_second_run(&self, first: &[u8]) -> Result<Judged> {
        let second = self.run(first, &self.args.passes)?;
        let fault = match ensure_same_lines(first, &second.stdout) {
            Ok(()) => return Ok(RIGHT),
            Err(difference) if second.status.success() => difference.to_string(),
            Err(_) => first_error(&second.stderr),
        };
        Ok((Verdict::Wrong, format!("in a second run: {fault}")))
    }

    fn run(&self, input: &[u8], passes: &str) -> Result<Outcome> {
        let mut command = isolated(cpu_limited(&self.driver, SECONDS));
        command.args(["run", "-", "--passes", passes]);
        if self.args.stated {
            command.arg(format!("--llvm={}", self.llvm.version()));
        }
        for plugin in &self.args.plugins {
            command.arg("--plugin").arg(std::path::absolute(plugin)?);
        }
        command.args(&self.args.arguments).outcome_with(input)
    }
}

/// The line that best says why a program failed.
pub(super) fn first_error(messages: &str) -> String {
    let mut lines = messages.lines().filter(|line| !line.is_empty());
    let error = lines.clone().find(|line| line.contains("error"));
    let line = error.or_else(|| lines.next()).unwrap_or("no message");
    line.chars().take(300).collect()
}

fn names_a_line(message: &str) -> bool {
    let line = message.split(':').nth(1);
    line.is_some_and(|line| line.parse::<u32>().is_ok())
}

/// The driver turns a plugin's crash into an ordinary failure.
fn is_caught_crash(messages: &str) -> bool {
    let error = first_error(messages);
    error.contains("panicked") || error.contains("crashed")
}

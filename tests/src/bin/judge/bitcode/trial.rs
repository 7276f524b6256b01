//! Has passmill convert modules with no LLVM on `PATH`, and one LLVM judge the results.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use passmill_tests::artifacts::isolated;
use passmill_tests::ir_text::{ensure_same_lines, without_comments};
use passmill_tests::{Run, cpu_limited};

use super::oracle::{Oracle, View};

/// What passmill is given, and what it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(super) enum Direction {
    /// Text from LLVM's bitcode
    Read,
    /// Bitcode from the file's own text
    Write,
    /// Bitcode from the text that LLVM prints
    WritePrinted,
    /// Bitcode from LLVM's bitcode
    Rewrite,
}

/// A module in the forms that LLVM gives it.
pub(super) struct Case {
    pub(super) name: String,
    view: View,
    text: Vec<u8>,
    bitcode: Vec<u8>,
    printed: Vec<u8>,
}

impl Case {
    /// The forms of a text, unless LLVM refuses it, or refuses its own bitcode of it.
    pub(super) fn of_text(oracle: &Oracle, name: String, text: Vec<u8>) -> Result<Option<Self>> {
        let view = View::of(&text);
        let Ok(bitcode) = oracle.assemble(view, &text)? else {
            return Ok(None);
        };
        Ok(oracle.print(view, &bitcode)?.ok().map(|printed| Self {
            name,
            view,
            text,
            bitcode,
            printed,
        }))
    }

    pub(super) fn of_bitcode(oracle: &Oracle, name: String, bitcode: Vec<u8>) -> Result<Self> {
        let printed = oracle.print(View::Plain, &bitcode)?;
        Ok(Self {
            printed: printed.map_err(|why| anyhow!("LLVM refuses {name}: {why}"))?,
            name,
            view: View::Plain,
            text: Vec::new(),
            bitcode,
        })
    }
}

/// A run of `driver` with no pass and no LLVM on `PATH`, whose output is `ll` or `bc`.
pub(super) fn passmill(driver: &Path, form: &str) -> Command {
    let mut command = isolated(cpu_limited("env", 600));
    command.arg("PATH=").arg(driver);
    command.args(["run", "--passes", "", "--emit", form]);
    command
}

/// How one conversion ended.
pub(super) enum Verdict {
    /// With the size of our bitcode over that of LLVM's, if we wrote bitcode.
    Right(Option<f64>),
    /// With an error, or with a warning and a result that LLVM reads.
    Refused(String),
    /// Refused, where LLVM's own tools cannot do it either.
    Impossible,
    Changed(String),
    Crashed(String),
}

pub(super) struct Trial<'a> {
    pub(super) oracle: &'a Oracle,
    pub(super) driver: &'a Path,
    pub(super) direction: Direction,
}

impl Trial<'_> {
    /// The verdict on each case. They are converted in one batch, which saves starting passmill.
    pub(super) fn judge(&self, cases: &[Case]) -> Result<Vec<Verdict>> {
        if let [] | [_] = cases {
            return cases.iter().map(|case| self.judge_alone(case)).collect();
        }
        let (inputs, outputs) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let mut passmill = self.passmill();
        passmill.arg("-j1").arg("--out-dir").arg(outputs.path());
        let name = |position: usize| format!("{position}.{}", self.output_form());
        for (position, case) in cases.iter().enumerate() {
            let path = inputs.path().join(name(position));
            fs::write(&path, self.input(case))?;
            passmill.arg(path);
        }
        passmill.outcome()?;
        let judge = |(position, case)| match fs::read(outputs.path().join(name(position))) {
            Ok(output) => match self.compare(case, &output)? {
                right @ Verdict::Right(_) => Ok(right),
                _ => self.judge_alone(case),
            },
            Err(_) => self.judge_alone(case),
        };
        cases.iter().enumerate().map(judge).collect()
    }

    fn judge_alone(&self, case: &Case) -> Result<Verdict> {
        let run = self.passmill().arg("-").outcome_with(self.input(case))?;
        let message = first_error(&run.stderr);
        Ok(match run.status.code() {
            Some(0) => match self.compare(case, &run.stdout)? {
                Verdict::Changed(_)
                    if run.stderr.contains("warning: ")
                        && self.oracle.print(case.view, &run.stdout)?.is_ok() =>
                {
                    Verdict::Refused(message)
                }
                verdict => verdict,
            },
            Some(1) if !run.stderr.contains("panicked") && self.defeats_llvm(case)? => {
                Verdict::Impossible
            }
            Some(1) if !run.stderr.contains("panicked") => Verdict::Refused(message),
            _ => Verdict::Crashed(format!("{}: {message}", run.status)),
        })
    }

    /// Whether LLVM cannot read the text that it has printed, or its bitcode of the file's text
    /// holds another module.
    fn defeats_llvm(&self, case: &Case) -> Result<bool> {
        let print = |text| self.oracle.print(case.view, text);
        Ok(match self.direction {
            Direction::WritePrinted => print(&case.printed)?.is_err(),
            Direction::Write if matches!(case.view, View::Plain) => {
                print(&case.text)?.is_ok_and(|direct| direct != case.printed)
            }
            _ => false,
        })
    }

    fn input<'c>(&self, case: &'c Case) -> &'c [u8] {
        match self.direction {
            Direction::Read | Direction::Rewrite => &case.bitcode,
            Direction::Write => &case.text,
            Direction::WritePrinted => &case.printed,
        }
    }

    fn output_form(&self) -> &'static str {
        match self.direction {
            Direction::Read => "ll",
            Direction::Write | Direction::WritePrinted | Direction::Rewrite => "bc",
        }
    }

    fn passmill(&self) -> Command {
        let mut command = passmill(self.driver, self.output_form());
        // Bitcode says which LLVM it is for.
        if matches!(self.direction, Direction::Write | Direction::WritePrinted) {
            command.arg(format!("--llvm={}", self.oracle.version));
        }
        command
    }

    fn compare(&self, case: &Case, output: &[u8]) -> Result<Verdict> {
        let is_text = self.direction == Direction::Read;
        // LLVM's bitcode of a file's own text may lack much that it has upgraded away.
        let is_comparable = matches!(self.direction, Direction::WritePrinted | Direction::Rewrite);
        let size = output.len() as f64 / case.bitcode.len() as f64;
        let right = Verdict::Right(is_comparable.then_some(size));
        if is_text && without_comments(output) == case.printed {
            return Ok(right);
        }
        let actual = match self.oracle.print(case.view, output)? {
            Ok(actual) if actual == case.printed => return Ok(right),
            Ok(actual) => actual,
            Err(why) => {
                let why = first_error(&why);
                return Ok(Verdict::Changed(format!("LLVM refuses the output: {why}")));
            }
        };
        // LLVM's own two readers do not always agree, so what either makes of the input is right.
        let text = match self.direction {
            Direction::Write => &case.text,
            Direction::Read | Direction::WritePrinted | Direction::Rewrite => &case.printed,
        };
        let reassembled = self.oracle.assemble(case.view, text)?.ok();
        for form in [Some(text), reassembled.as_ref()].into_iter().flatten() {
            if let Ok(expected) = self.oracle.print(case.view, form)?
                && in_any_order_of_upgrades(&expected) == in_any_order_of_upgrades(&actual)
            {
                return Ok(right);
            }
        }
        if in_any_order_of_upgrades(&case.printed) == in_any_order_of_upgrades(&actual) {
            return Ok(right);
        }
        if is_text
            && let Ok(bitcode) = self.oracle.assemble(case.view, output)?
            && self
                .oracle
                .print(case.view, &bitcode)?
                .is_ok_and(|it| it == case.printed)
        {
            return Ok(right);
        }
        Ok(match ensure_same_lines(&case.printed, &actual) {
            Ok(()) => right,
            Err(difference) => Verdict::Changed(difference.to_string()),
        })
    }
}

/// The lines, with the declarations of intrinsics sorted and the groups of attributes spelled out.
/// Where LLVM puts the declarations that replace old ones depends on which of its readers it uses.
fn in_any_order_of_upgrades(printed: &[u8]) -> [Vec<String>; 2] {
    let text = String::from_utf8_lossy(printed)
        // LLVM's bitcode keeps this only in a debug record, and its text reader makes those first.
        .replace("distinct !DILocation(", "!DILocation(")
        // LLVM 17 to 21 garble this part of a layout as they upgrade it.
        .replace("-ni:7-G1:8:9", "-ni:7:8:9-G1")
        .replace("-ni:7-G1:8", "-ni:7:8-G1");
    let lines = text.lines().filter(|line| !line.is_empty());
    let (groups, lines): (Vec<_>, Vec<_>) =
        lines.partition(|line| line.starts_with("attributes #"));
    let groups = groups.iter().map(|line| &line["attributes ".len()..]);
    let groups: HashMap<_, _> = groups.filter_map(|line| line.split_once(" = ")).collect();
    let spell_out = |line: &str| -> String {
        let words = line.split_inclusive([' ', ',']).flat_map(|word| {
            let (name, end) = word.split_at(word.trim_end_matches([' ', ',']).len());
            [groups.get(name).copied().unwrap_or(name), end]
        });
        words.collect()
    };
    let (mut declarations, rest): (Vec<_>, Vec<_>) = (lines.into_iter().map(spell_out))
        .partition(|line| line.starts_with("declare ") && line.contains(" @llvm."));
    declarations.sort();
    [declarations, rest]
}

/// The line that best says why a program failed.
pub(crate) fn first_error(messages: &str) -> String {
    let mut lines = messages.lines().filter(|line| !line.is_empty());
    let panic = lines.clone().skip_while(|line| !line.contains("panicked"));
    let error = lines.clone().find(|line| line.contains("error"));
    let line = match panic.take(2).collect::<Vec<_>>() {
        panic if !panic.is_empty() => panic.join(" "),
        _ => error
            .or_else(|| lines.next())
            .unwrap_or("no message")
            .into(),
    };
    line.chars().take(300).collect()
}

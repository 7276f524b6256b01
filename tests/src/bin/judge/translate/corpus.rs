//! The corpus, for each target.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use passmill_tests::{Run, corpus, passmill};
use rayon::prelude::*;

use crate::bitcode::oracle::{Oracle, View};
use crate::bitcode::trial::first_error;

/// How many files one run of passmill translates.
const BATCH: usize = 200;
/// The least percentage of portable files that must reach a target.
const GOALS: [(u32, f64); 2] = [(7, 92.0), (14, 97.0)];
/// How the names of targets' own intrinsics start.
const TARGETS: [&str; 21] = [
    "aarch64",
    "amdgcn",
    "arm",
    "bpf",
    "dx",
    "genx",
    "hexagon",
    "loongarch",
    "mips",
    "nvvm",
    "ppc",
    "r600",
    "riscv",
    "s390",
    "spv",
    "ve",
    "wasm",
    "x86",
    "xcore",
    "vc",
    "pisa",
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Folders of .ll files, or single files; the whole corpus by default
    paths: Vec<PathBuf>,

    /// The targets
    #[arg(long, value_delimiter = ',', default_value = "7,11,14,16,19,22,23")]
    llvm: Vec<u32>,

    /// Take the files as they are, and not as LLVM 22 prints them
    #[arg(long)]
    as_written: bool,

    /// The form of the outputs
    #[arg(long, default_value = "ll", value_parser = ["ll", "bc"])]
    emit: String,

    /// Take only this many files, evenly spread
    #[arg(long, value_name = "N")]
    sample: Option<usize>,

    /// List the refusals too
    #[arg(long)]
    refusals: bool,
}

struct Case {
    name: String,
    text: Vec<u8>,
    /// It has neither targets' intrinsics nor scalable vectors.
    is_portable: bool,
}

enum Verdict {
    Accepted,
    /// It is accepted, and passmill has warned that its debug info is gone.
    Stripped,
    Refused(String),
    Wrong(String),
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let printer = Oracle::new(22)?;
        let cases = self.cases(&printer)?;
        let mut shortfalls = 0;
        for &target in &self.llvm {
            let oracle = Oracle::new(target)?;
            let batches = cases
                .par_chunks(BATCH)
                .map(|it| self.judge(&oracle, &printer, it));
            let verdicts = batches.collect::<Result<Vec<_>>>()?.into_iter().flatten();
            let (mut accepted, mut portable, mut stripped, mut wrong) = (0, 0, 0, 0);
            for (case, verdict) in cases.iter().zip(verdicts) {
                let name = &case.name;
                match verdict {
                    Verdict::Wrong(why) => {
                        wrong += 1;
                        println!("wrong: {target} {name}: {why}");
                    }
                    Verdict::Refused(why) if self.refusals => {
                        let kind = if case.is_portable {
                            "portable"
                        } else {
                            "other"
                        };
                        println!("refused: {target} {kind} {name}: {why}");
                    }
                    Verdict::Refused(_) => {}
                    Verdict::Accepted | Verdict::Stripped => {
                        accepted += 1;
                        portable += u32::from(case.is_portable);
                        stripped += u32::from(matches!(verdict, Verdict::Stripped));
                    }
                }
            }
            let candidates = cases.iter().filter(|case| case.is_portable).count();
            let percent = 100.0 * f64::from(portable) / candidates as f64;
            println!(
                "LLVM {target}: of {} files, {accepted} are accepted ({stripped} without their debug \
                 info) and {wrong} wrong; {percent:.2}% of {candidates} portable ones reach it",
                cases.len()
            );
            let falls_short = |&(llvm, goal): &(u32, f64)| llvm == target && percent < goal;
            shortfalls += u32::from(wrong > 0 || accepted == 0 || GOALS.iter().any(falls_short));
        }
        ensure!(shortfalls == 0, "{shortfalls} targets fall short");
        Ok(())
    }

    /// The files as they are, or those that `printer` accepts, as it prints them.
    fn cases(&self, printer: &Oracle) -> Result<Vec<Case>> {
        let mut paths = self.paths.clone();
        for (name, _) in corpus::VALID.iter().filter(|_| self.paths.is_empty()) {
            paths.push(corpus::path(name)?);
        }
        let files: Result<Vec<_>> = paths.iter().map(|path| corpus::ll_files(path)).collect();
        let files = files?.concat();
        let count = self.sample.unwrap_or(usize::MAX).min(files.len());
        let case = |index: usize| {
            let path = &files[index * files.len() / count];
            let written = fs::read(path)?;
            let text = match self.as_written {
                true => Some(written),
                false => printer.print(View::Plain, &written)?.ok(),
            };
            Ok(text.map(|text| Case {
                name: path.display().to_string(),
                is_portable: is_portable(&String::from_utf8_lossy(&text)),
                text,
            }))
        };
        let cases: Result<Vec<_>> = (0..count).into_par_iter().map(case).collect();
        Ok(cases?.into_iter().flatten().collect())
    }

    fn judge(&self, oracle: &Oracle, printer: &Oracle, cases: &[Case]) -> Result<Vec<Verdict>> {
        let (inputs, outputs) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let mut command = passmill();
        command.args(["translate", "-j1", "--emit", &self.emit, "--out-dir"]);
        command
            .arg(outputs.path())
            .arg(format!("--to={}", oracle.version));
        let name = |position: usize| format!("{position}.ll");
        for (position, case) in cases.iter().enumerate() {
            fs::write(inputs.path().join(name(position)), &case.text)?;
            command.arg(name(position));
        }
        let messages = command.current_dir(&inputs).outcome()?.stderr;
        let verdict = |position: usize| {
            let (name, start) = (name(position), format!("{}:", name(position)));
            let own = messages.lines().filter(|line| line.starts_with(&start));
            let own = own.collect::<Vec<_>>().join("\n");
            let output = outputs
                .path()
                .join(Path::new(&name).with_extension(&self.emit));
            let Ok(output) = fs::read(output) else {
                return self.failure(oracle.version, &cases[position], &own);
            };
            let is_stripped = own.contains("debug information");
            let has_units = String::from_utf8_lossy(&output).contains("llvm.dbg.cu")
                || (cases[position].text.split(|&byte| byte == b'\n'))
                    .any(|line| line.starts_with(b"!llvm.dbg.cu = !{!"));
            Ok(match oracle.keeps_debug_info(&output)? {
                Err(why) => Verdict::Wrong(first_error(&why)),
                Ok(_) if is_stripped => Verdict::Stripped,
                Ok(false) if has_units && self.had_debug_info(printer, &cases[position])? => {
                    Verdict::Wrong("LLVM drops the debug info".into())
                }
                Ok(_) => Verdict::Accepted,
            })
        };
        (0..cases.len()).map(verdict).collect()
    }

    /// Whether the input's debug info is valid, as far as LLVM 22 tells.
    fn had_debug_info(&self, printer: &Oracle, case: &Case) -> Result<bool> {
        Ok(!self.as_written || printer.keeps_debug_info(&case.text)? == Ok(true))
    }

    /// A file that has no output and no cause for that may have crashed passmill.
    fn failure(&self, target: u32, case: &Case, messages: &str) -> Result<Verdict> {
        if messages.contains("error") && !messages.contains("ended early") {
            return Ok(Verdict::Refused(first_error(messages)));
        }
        let mut command = passmill();
        command.args(["translate", "-", "--emit", &self.emit]);
        let alone = (command.arg(format!("--to={target}"))).outcome_with(&case.text)?;
        let message = first_error(&alone.stderr);
        Ok(match alone.status.code() {
            Some(1) if !alone.stderr.contains("panicked") => Verdict::Refused(message),
            _ => Verdict::Wrong(format!("{}: {message}", alone.status)),
        })
    }
}

fn is_portable(text: &str) -> bool {
    let mut names = text.split("@llvm.").skip(1);
    !text.contains("<vscale x")
        && !names.any(|name| TARGETS.contains(&name.split('.').next().unwrap_or_default()))
}

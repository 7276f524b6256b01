//! The same input and test for `passmill reduce` and `llvm-reduce-22`, each on one thread.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use passmill_tests::artifacts::{Profile, driver_with, isolated};
use passmill_tests::{Input, Llvm, Run};

use crate::bench::measure::once;
use crate::bench::table::{Table, Target};

const CONTAINERS: &str = "
#include <map>
#include <string>
int count(const char **words, int n) {
  std::map<std::string, int> counts;
  for (int i = 0; i < n; i++) counts[words[i]]++;
  return counts.size();
}";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// [default: all]
    cases: Vec<Case>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Case {
    /// SQLite, down to its one call of llvm.ctpop.i32
    Ctpop,
    /// Unoptimised loops, while `opt -O2` vectorises one
    Vectorises,
    /// C++, while the code that `llc` makes of it resumes an exception
    Resumes,
    /// C++ with debug info, while it describes a part of a variable
    Fragment,
}

impl Case {
    fn input(self, llvm: Llvm) -> Result<String> {
        match self {
            Self::Ctpop => Input::Sqlite.read(),
            Self::Vectorises => {
                let flags = ["-O2", "-Xclang", "-disable-llvm-passes"];
                llvm.compile_c(include_str!("../kernels/basic.c"), &flags)
            }
            Self::Resumes => llvm.compile_text(CONTAINERS, &["-O1", "-xc++"]),
            Self::Fragment => llvm.compile_text(CONTAINERS, &["-O1", "-g", "-xc++"]),
        }
    }

    fn test(self) -> &'static str {
        match self {
            Self::Ctpop => r#"grep -q 'call.*@llvm.ctpop.i32' "$1""#,
            Self::Vectorises => r#"opt-22 -O2 -S "$1" | grep -q '^vector.body:'"#,
            Self::Resumes => r#"llc-22 -O0 "$1" -o - | grep -q _Unwind_Resume"#,
            Self::Fragment => r#"grep -q '#dbg_value.*DW_OP_LLVM_fragment' "$1""#,
        }
    }
}

/// Processor seconds, those of the tests among them, and the result.
type Reduced = (f64, String);

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let (llvm, driver) = (Llvm::find(22)?, driver_with(Profile::Release)?);
        let mut table = Table::start();
        let is_wanted = |case: &&Case| self.cases.is_empty() || self.cases.contains(case);
        for &case in Case::value_variants().iter().filter(is_wanted) {
            let (folder, input) = (tempfile::tempdir()?, case.input(llvm)?);
            let (folder, test) = (folder.path(), folder.path().join("test"));
            fs::write(folder.join("in.ll"), &input)?;
            fs::write(&test, format!("#!/bin/sh\n{}\n", case.test()))?;
            fs::set_permissions(&test, Permissions::from_mode(0o755))?;

            let mut passmill = isolated(Command::new(&driver));
            let ours = reduce(passmill.args(["reduce", "-j1"]), folder)?;
            Command::new(&test).arg(folder.join("out.ll")).succeed()?;
            llvm.accepts(&ours.1)?;
            let key = llvm.key("llvm-reduce", &[case.test()])?.with(&input);
            let theirs: Reduced = serde_json::from_slice(&key.get_or(|| {
                Ok(serde_json::to_vec(&reduce(
                    &mut llvm.tool("llvm-reduce")?,
                    folder,
                )?)?)
            })?)?;

            let work = format!("{case:?}, from {} lines", lines(&input));
            let times = [ours.0, theirs.0].map(|seconds| format!("{seconds:.2} s"));
            let target = Target::AtLeast(if case == Case::Ctpop { 5.0 } else { 1.0 });
            table.row(&work, times, (theirs.0 / ours.0, "times as fast"), target);
            let sizes = [&ours.1, &theirs.1].map(|result| lines(result));
            let figure = (sizes[0] as f64 / sizes[1] as f64, "times the lines");
            table.row(
                &work,
                sizes.map(|it| format!("{it} lines")),
                figure,
                Target::AtMost(1.5),
            );
        }
        table.finish()
    }
}

fn reduce(command: &mut Command, folder: &Path) -> Result<Reduced> {
    command
        .current_dir(folder)
        .args(["in.ll", "--test", "./test", "-o", "out.ll"]);
    let cost = once(command.stdout(Stdio::null()).stderr(Stdio::null()))?;
    let result = fs::read_to_string(folder.join("out.ll"))?;
    ensure!(lines(&result) > 0, "{command:?} has left nothing");
    Ok((cost.processor / 1e3, result))
}

/// Without blank lines and comments, which only LLVM writes.
fn lines(module: &str) -> usize {
    let lines = module.lines().map(str::trim);
    lines
        .filter(|it| !it.is_empty() && !it.starts_with(';'))
        .count()
}

//! The example memory checker, judged by running programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::{Llvm, Outcome, Run, cpu_limited, passmill, repository, tool};
use tempfile::TempDir;

use crate::examples::example;
use crate::programs::{compile, transform};

fn checked(llvm: Llvm, ir: &str) -> Result<String> {
    transform(llvm, ir, &example("memcheck")?, "memcheck")
}

/// A folder with the runtime, in which programs are built.
struct Workshop(TempDir);

impl Workshop {
    fn new() -> Result<Self> {
        let workshop = Self(tempfile::tempdir()?);
        let mut compiler = Command::new(tool("cc")?);
        compiler.args(["-O2", "-Wall", "-Wextra", "-Werror", "-c", "-o"]);
        compiler.arg(workshop.0.path().join("runtime.o"));
        compiler
            .arg(repository().join("examples/memcheck/runtime.c"))
            .succeed()?;
        Ok(workshop)
    }

    fn build(&self, llvm: Llvm, ir: &str) -> Result<PathBuf> {
        let [program, runtime] = ["program", "runtime.o"].map(|it| self.0.path().join(it));
        let link = [&*runtime.to_string_lossy(), "-Wl,--as-needed", "-lstdc++"];
        llvm.build(checked(llvm, ir)?, &link, &program)?;
        Ok(program)
    }
}

/// Each case must be silent, and with a second argument be stopped with its `reports`.
fn ensure_finds(program: &Path, reports: &[&str]) -> Result<()> {
    for (case, report) in reports.iter().enumerate() {
        let run = |more: &[&str]| {
            cpu_limited(program, 20)
                .arg(case.to_string())
                .args(more)
                .outcome()
        };
        let (right, wrong) = (run(&[])?, run(&["over"])?);
        ensure!(is_silent(&right), "case {case}: {}", right.stderr);
        let is_stopped = wrong.status.code() == Some(66) && wrong.stdout.is_empty();
        let is_reported = wrong
            .stderr
            .starts_with(&format!("memcheck: bad {report} in main"));
        ensure!(is_stopped && is_reported, "case {case}: {}", wrong.stderr);
    }
    Ok(())
}

fn is_silent(outcome: &Outcome) -> bool {
    outcome.status.success() && outcome.stderr.is_empty()
}

pub(crate) fn planted_overflows_are_found() -> Result<()> {
    let (read, write) = ("read of size 4", "write of size 4");
    let [copy_to, copy_from] = ["write of size 29", "read of size 41"];
    let (by_value, set) = ("read of size 40", "write of size 1");
    let reports = [
        write, read, write, read, copy_to, copy_from, write, by_value, read, set,
    ];
    let workshop = Workshop::new()?;
    for (version, level) in [(8, "-O0"), (14, "-O1"), (22, "-O0"), (23, "-O1")] {
        let llvm = Llvm::find(version)?;
        let program = workshop.build(llvm, &compile(llvm, "overflows.c", &[level, "-g"])?)?;
        ensure_finds(&program, &reports).context(format!("clang {version} {level}"))?;
    }
    Ok(())
}

pub(crate) fn only_the_lanes_of_a_mask_are_checked() -> Result<()> {
    let workshop = Workshop::new()?;
    for version in [14, 22] {
        let llvm = Llvm::find(version)?;
        let program = workshop.build(llvm, &llvm.opt(include_str!("programs/masked.ll"), &[])?)?;
        let reports = ["write of size 4", "read of size 4", "write of size 4"];
        ensure_finds(&program, &reports).context(format!("LLVM {version}"))?;
    }
    Ok(())
}

pub(crate) fn right_programs_are_left_in_peace() -> Result<()> {
    let workshop = Workshop::new()?;
    for (version, file, level) in [
        (11, "exceptions.cpp", "-O2"),
        (13, "control.c", "-O0"),
        (16, "vectors.c", "-O2"),
        (22, "control.c", "-O2"),
        (22, "exceptions.cpp", "-O0"),
    ] {
        let llvm = Llvm::find(version)?;
        let ir = compile(llvm, file, &[level, "-g"])?;
        let outcome = cpu_limited(workshop.build(llvm, &ir)?, 20).outcome()?;
        let is_same = outcome.text() == llvm.run(&ir)?;
        ensure!(
            is_silent(&outcome) && is_same,
            "{file}, clang {version}: {}",
            outcome.stderr
        );
    }
    Ok(())
}

pub(crate) fn two_modules_share_a_constructor() -> Result<()> {
    let (llvm, folder) = (Llvm::find(22)?, tempfile::tempdir()?);
    let [other, stub, program] = ["other.o", "stub.c", "program"].map(|it| folder.path().join(it));
    std::fs::write(
        &stub,
        "int puts(const char *); void memcheck_start(void) { puts(\"start\"); }",
    )?;
    let mut llc = llvm.tool("llc")?;
    llc.args(["-relocation-model=pic", "-filetype=obj", "-o"])
        .arg(&other);
    llc.succeed_with(checked(llvm, &llvm.compile_c("int other;", &[])?)?)?;
    let main = checked(llvm, &llvm.compile_c("int main(void) {}", &[])?)?;
    llvm.build(
        &main,
        &[&other.to_string_lossy(), &stub.to_string_lossy()],
        &program,
    )?;
    ensure!(cpu_limited(program, 20).text()? == "start\n");

    let for_apple = llvm.compile_c("int other;", &["--target=arm64-unknown-ios"])?;
    llvm.tool("llc")?.pipe(checked(llvm, &for_apple)?)?;

    let mut again = passmill();
    again
        .args(["run", "-", "--passes=memcheck", "--plugin"])
        .arg(example("memcheck")?);
    let refused = again.outcome_with(main)?;
    ensure!(refused.status.code() == Some(1) && refused.stderr.contains("its checks already"));
    Ok(())
}

//! `scev-i8-gep` and `print-scev` on file tests, on LLVM's own test, and on SQLite.

mod execution;

use std::process::Command;

use anyhow::ensure;
use passmill_tests::{Input, Llvm, Result, Run, Suite, corpus, loops, passmill, plugin, sqlite};

const NAME: &str = "scev-i8-gep";

fn main() {
    Suite::for_plugin(NAME)
        .test(llvms_test_passes_unchanged)
        .test(debug_information_changes_no_code)
        .test(other_llvms_read_and_run_the_result)
        .test(a_stride_that_a_later_llvm_changes_is_left)
        .test(sqlite_is_counted_and_gives_the_same_answers)
        .test(execution::predictions_hold_in_generated_programs)
        .test(execution::predictions_hold_for_every_start_and_bound)
        .run()
}

/// A command that runs passes of the plugin's shared library on standard input.
fn run(passes: &str) -> Result<Command> {
    let mut command = passmill();
    command.args(["run", "-", "--passes", passes, "--plugin"]);
    command.arg(plugin(NAME)?);
    Ok(command)
}

fn llvms_test_passes_unchanged() -> Result<()> {
    let test = corpus::path("llvm15/Transforms/LoopStrengthReduce/opaque-ptr.ll")?;
    let output = run(NAME)?.pipe(std::fs::read(&test)?)?;
    let mut checker = Llvm::find(22)?.tool("FileCheck")?;
    checker.arg(test).succeed_with(output).map(drop)
}

fn debug_information_changes_no_code() -> Result<()> {
    for (version, seed) in [(14, 1), (14, 2), (22, 3), (22, 4)] {
        let llvm = Llvm::find(version)?;
        let flags = [
            "--target=riscv64",
            "-w",
            "-O1",
            "-g",
            "-fno-discard-value-names",
        ];
        let with = llvm.compile_c(&loops::source(seed), &flags)?;
        let strip = |ir: &str| llvm.opt(ir, &["-strip-debug"]);
        let without = strip(&with)?;
        let (reduced_with, reduced_without) = (run(NAME)?.pipe(with)?, run(NAME)?.pipe(without)?);
        llvm.accepts(&reduced_with)?;
        ensure!(
            reduced_without.contains("%sr"),
            "seed {seed} reduces no loop"
        );
        let code = |ir: &str| -> Result<Vec<String>> {
            let stripped = strip(ir)?;
            let instructions = stripped.lines().filter(|line| line.starts_with("  "));
            Ok(instructions.map(str::to_owned).collect())
        };
        ensure!(
            code(&reduced_with)? == code(&reduced_without)?,
            "seed {seed} differs"
        );
    }
    Ok(())
}

/// `PASSMILL_SEEDS` asks for more programs.
fn other_llvms_read_and_run_the_result() -> Result<()> {
    let seeds = std::env::var("PASSMILL_SEEDS").map_or(Ok(3), |seeds| seeds.parse())?;
    for (writer, reader) in [(8, 7), (8, 9), (11, 11), (12, 12), (23, 23)] {
        let (clang, llvm) = (Llvm::find(writer)?, Llvm::find(reader)?);
        let debug = if writer > reader { "-g0" } else { "-g" };
        let mut changed = 0;
        for seed in 0..seeds {
            let level = ["-O1", "-Os", "-O2"][seed as usize % 3];
            let input = clang.compile_c(&loops::source(seed), &["-w", level, debug])?;
            let flags = ["--stats", "--llvm", &reader.to_string()];
            let outcome = run(NAME)?.args(flags).succeed_with(&input)?;
            changed += u32::from(outcome.stderr.contains("loops reduced"));
            llvm.accepts(outcome.text())?;
            assert_eq!(
                llvm.run(outcome.text())?,
                llvm.run(&input)?,
                "{seed} in {llvm:?}"
            );
        }
        ensure!(changed > 0, "nothing was changed for {llvm:?}");
    }
    Ok(())
}

/// Clang 16 gives the struct 24 bytes, and clang 22, building the same IR, 32.
fn a_stride_that_a_later_llvm_changes_is_left() -> Result<()> {
    let flags = ["-O1", "-target", "x86_64-linux-gnu"];
    let input = Llvm::find(16)?.compile_c(include_str!("wide_field.c"), &flags)?;
    for arguments in [&["--remarks"][..], &["--remarks", "--llvm=22"]] {
        let outcome = run(NAME)?.args(arguments).succeed_with(&input)?;
        assert_eq!(Llvm::find(22)?.run(outcome.text())?, "4\n");
        ensure!(outcome.stderr.contains("address left as it is"));
    }
    Ok(())
}

fn sqlite_is_counted_and_gives_the_same_answers() -> Result<()> {
    let outcome = run("print-scev,scev-i8-gep")?.succeed_with(Input::Sqlite.read()?)?;
    let known = outcome.stderr.matches("backedge-taken count is").count();
    ensure!(known >= 449, "{known} counts are known, and LLVM knows 449");
    let reduced = outcome.text();
    let added = reduced.matches("%sr.next = ").count();
    ensure!(added > 100, "only {added} functions got a recurrence");
    sqlite::ensure_same_answers(Llvm::find(22)?, reduced)
}

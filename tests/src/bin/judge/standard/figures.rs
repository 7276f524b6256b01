//! What the passes and the analyses achieve on SQLite, beside LLVM's.

use std::collections::HashSet;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::{self, Profile, test_plugin};
use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Input, Llvm, Run};

use super::{CLEAN_UP, LLVM_CLEAN_UP, run};

pub(super) fn size() -> Result<()> {
    let (llvm, raw) = (Llvm::find(22)?, Input::SqliteRaw.read()?);
    let outputs = [run(CLEAN_UP).pipe(&raw)?, llvm.opt(&raw, &[LLVM_CLEAN_UP])?];
    println!("instructions before: {}", instructions(&raw).count());
    let size = compare("instructions", outputs.map(|ir| instructions(&ir).count()));

    let raw = Input::SqliteRawDebug.read()?;
    let outputs = [run(CLEAN_UP).pipe(&raw)?, llvm.opt(&raw, &[LLVM_CLEAN_UP])?];
    let variables = compare(
        "variables with a location",
        [0, 1].map(|it| located_variables(&outputs[it])),
    );
    llvm.accepts(&outputs[0])?;
    let strip = |ir: &str| llvm.opt(ir, &["-strip-debug"]);
    let code = |ir: String| {
        let lines = instructions(&ir).map(|line| line.split(", !").next().unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    };
    let without = strip(&run(CLEAN_UP).pipe(strip(&raw)?)?)?;
    ensure_same_lines(code(without), code(strip(&outputs[0])?)).context("-g changes the code")?;
    println!("the code is the same with and without -g");

    ensure!(size <= 1.05, "too many instructions are left");
    ensure!(variables >= 0.9, "too few variables have a location");
    Ok(())
}

pub(super) fn aliases() -> Result<()> {
    let (llvm, ir) = (Llvm::find(22)?, Input::Sqlite.read()?);
    let mut command = run("count-aliases");
    command
        .arg("--plugin")
        .arg(test_plugin("facts")?)
        .arg("--stats");
    let ours = command.succeed_with(&ir)?.stderr;
    let theirs = llvm.key("opt", &["aa-eval"])?.with(&ir).text_or(|| {
        let mut opt = llvm.tool("opt")?;
        Ok(opt
            .args(["-passes=aa-eval", "-disable-output"])
            .succeed_with(&ir)?
            .stderr)
    })?;
    let count = |report: &str, label: &str| {
        let line = report.lines().find(|line| line.contains(label));
        let number = line.and_then(|line| line.split_whitespace().next()?.parse().ok());
        number.with_context(|| format!("no count of `{label}` in\n{report}"))
    };
    let pairs = [
        count(&ours, ": pairs")?,
        count(&theirs, "Total Alias Queries")?,
    ];
    ensure!(
        pairs[0] == pairs[1],
        "the two ask about other pairs: {pairs:?}"
    );
    println!("pairs: {}", pairs[0]);
    let disjoint = compare(
        "no alias",
        [count(&ours, ": disjoint")?, count(&theirs, "no alias")?],
    );
    ensure!(disjoint >= 0.9, "too few pairs are told apart");

    let arguments = ["--workspace", "--example", "aliases"];
    let watcher = artifacts::build(Profile::CURRENT, &arguments, "aliases")?;
    let outcome = Command::new(watcher).outcome_with(ir)?;
    print!("{}", outcome.text());
    ensure!(outcome.status.success(), "{}", outcome.stderr);
    Ok(())
}

fn compare(what: &str, [ours, theirs]: [usize; 2]) -> f64 {
    let ratio = ours as f64 / theirs as f64;
    println!("{what}: {ours}, and {theirs} with opt-22: {ratio:.3} times");
    ratio
}

/// LLVM indents an instruction by exactly two spaces.
fn instructions(ir: &str) -> impl Iterator<Item = &str> {
    let is_instruction =
        |line: &&str| matches!(line.as_bytes(), [b' ', b' ', b'%' | b'a'..=b'z', ..]);
    ir.lines().filter(is_instruction)
}

/// The variables of which some record has a location that is not undefined.
fn located_variables(ir: &str) -> usize {
    let variable = |line| {
        let (operands, _) = str::trim_start(line)
            .strip_prefix("#dbg_")?
            .split_once(", !DIExpression")?;
        let (location, variable) = operands.rsplit_once(", ")?;
        (!location.contains("poison") && !location.contains("undef")).then_some(variable)
    };
    ir.lines()
        .filter_map(variable)
        .collect::<HashSet<_>>()
        .len()
}

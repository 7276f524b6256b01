//! How many casts inferred pointees need, beside those that a compiler knew.

use anyhow::{Result, ensure};
use passmill_tests::{Input, Llvm};

/// How many times clang's share of casts ours may be.
const LIMIT: f64 = 1.5;

pub(super) fn execute() -> Result<()> {
    let translated = super::translate(Input::Sqlite.read()?, 14, "ll")?;
    // LLVM folds some constant casts as it reads them, so both are counted as it prints them.
    let ours = share("translated", &Llvm::find(14)?.opt(translated, &[])?);
    let ratio = ours / share("clang 14", &Input::Sqlite14.read()?);
    println!("{ratio:.2} times the share of clang 14");
    ensure!(ratio <= LIMIT, "that is over {LIMIT}");
    Ok(())
}

/// The `bitcast`s to pointers in code, constant ones too, for each instruction.
fn share(name: &str, ir: &str) -> f64 {
    // The cases of a `switch` and the second line of an `invoke` are indented further.
    let is_instruction = |line: &&str| {
        let rest = line.strip_prefix("  ");
        rest.is_some_and(|rest| !rest.starts_with([' ', ']']))
    };
    let (mut instructions, mut casts) = (0, 0);
    for line in ir.lines().filter(is_instruction) {
        let code = line.split(", !").next().unwrap_or(line);
        instructions += 1;
        casts += usize::from(code.contains(" = bitcast ") && code.ends_with('*'));
        casts += code.matches("bitcast (").count();
    }
    let share = casts as f64 / f64::from(instructions);
    println!(
        "{name:>10}: {casts} casts in {instructions} instructions, {:.2}%",
        100.0 * share
    );
    share
}

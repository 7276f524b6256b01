//! Cloning every function of a large module with debug information.

use anyhow::{Result, ensure};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Input, Llvm, Run, passmill};

/// What a copy of every function must double.
const DOUBLED: [&str; 5] = [
    "define ",
    ", !dbg !",
    "#dbg_",
    "!llvm.loop !",
    "distinct !DIAssignID(",
];

pub(super) fn sqlite() -> Result<()> {
    let llvm = Llvm::find(22)?;
    let mut command = passmill();
    command.arg("run").arg(Input::SqliteDebug.path()?);
    command.args(["--passes", "clone-functions", "--plugin"]);
    let cloned = command.arg(test_plugin("mapper")?).text()?;

    // The counts are of what LLVM has kept, so debug information that it strips is missed.
    let reread = llvm.tool("opt")?.arg("-S").succeed_with(cloned)?;
    ensure!(reread.stderr.is_empty(), "{}", reread.stderr);
    let (before, after) = (Input::SqliteDebug.read()?, reread.text());
    let in_code = |ir: &str, text: &str| {
        let lines = ir.lines().filter(|line| !line.starts_with('@'));
        lines.map(|line| line.matches(text).count()).sum::<usize>()
    };
    for text in DOUBLED {
        let (before, after) = (in_code(&before, text), in_code(&after, text));
        println!(
            "{:>24}: {before} before, {after} after",
            format!("`{}`", text.trim())
        );
        ensure!(
            before > 0 && after == 2 * before,
            "that is not twice as many"
        );
    }
    let count = |ir: &str, text: &str| ir.matches(text).count();
    let subprograms =
        count(&after, "distinct !DISubprogram(") - count(&before, "distinct !DISubprogram(");
    ensure!(
        subprograms == count(&before, "\ndefine "),
        "there are {subprograms} new subprograms"
    );
    for text in ["!DICompileUnit(", "!DICompositeType(", "!DIGlobalVariable("] {
        ensure!(
            count(&before, text) == count(&after, text),
            "`{text}` was copied"
        );
    }
    println!("{subprograms} functions cloned, each with its own subprogram");
    Ok(())
}

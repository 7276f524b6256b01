//! Times kernels that `foreach-expand` has expanded against loops written by hand.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use passmill_tests::{Llvm, Run, passmill};

const KERNELS: &str = r#"foreach-expand.kernels=[
    { name = "brighten", signature = ["kernel", "in", "out"] },
    { name = "blend", signature = ["kernel", "in", "out"] },
    { name = "dither", signature = ["kernel", "in", "out", "x", "y"] },
]"#;

const ALLOWED_RATIO: f64 = 1.1;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The version of clang that compiles the kernels
    #[arg(long, default_value_t = 22)]
    llvm: u32,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let llvm = Llvm::find(self.llvm)?;
        // Both kinds of loop are optimised once, after the expansion.
        let kernels = llvm.compile_c(
            include_str!("kernels.c"),
            &["-O2", "-Xclang", "-disable-llvm-passes"],
        )?;
        let expanded = passmill()
            .args(["run", "-", "--passes", "foreach-expand", "--set", KERNELS])
            .pipe(kernels)?;
        let optimise = ["-O2", "-x", "ir", "-"];
        let optimised = llvm
            .tool("clang")?
            .args(optimise)
            .args(["-S", "-emit-llvm", "-o", "-"])
            .pipe(&expanded)?;

        let folder = tempfile::tempdir()?;
        let (timer, program) = (folder.path().join("timer.c"), folder.path().join("timer"));
        std::fs::write(&timer, include_str!("timer.c"))?;
        // Where a loop starts within a cache line is luck, and changes its time by more than 10%.
        let mut clang = llvm.tool("clang")?;
        clang
            .arg(timer)
            .args(optimise)
            .args(["-mllvm", "-align-all-nofallthru-blocks=6", "-o"]);
        clang.arg(&program).succeed_with(&expanded)?;

        println!(
            "| Kernel | Vectorised | Expanded, ns a row | By hand | Ratio |\n| --- | --- | --- | --- | --- |"
        );
        let mut all_hold = true;
        for line in Command::new(program).text()?.lines() {
            let [name, ours, by_hand] = line.split(' ').collect::<Vec<_>>()[..] else {
                bail!("the timer printed `{line}`");
            };
            let ratio = ours.parse::<f64>()? / by_hand.parse::<f64>()?;
            let (_, rest) = optimised
                .split_once(&format!("@{name}.expand("))
                .context("nothing was expanded")?;
            let is_vectorised = rest
                .lines()
                .take_while(|&line| line != "}")
                .any(|line| line.contains("store <"));
            println!(
                "| {name} | {} | {ours} | {by_hand} | {ratio:.2} |",
                if is_vectorised { "yes" } else { "no" }
            );
            all_hold &= is_vectorised && ratio <= ALLOWED_RATIO;
        }
        ensure!(
            all_hold,
            "a kernel is not vectorised, or is over 10% slower than its loop"
        );
        Ok(())
    }
}

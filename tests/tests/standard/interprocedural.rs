//! Inlining, outlining and changing signatures, judged by LLVM and by what programs print.

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Run, Suite, corpus, passmill, repository};

/// Together these use every interprocedural change.
const PIPELINES: [&str; 2] = [
    "internalize,inline,global-dce",
    "internalize,by-reference,result-in-memory,wrap,outline,inline,outline",
];

pub(crate) fn add_tests(mut suite: Suite) -> Suite {
    for (version, file, flags) in [
        (11, "exceptions.cpp", ["-O1", "-g"]),
        (22, "exceptions.cpp", ["-O2", "-g"]),
        (14, "control.c", ["-O2", "-g"]),
    ] {
        let name = format!("interprocedural::{file} of clang {version}");
        suite = suite.named(name, move || prints_the_same(version, file, &flags));
    }
    suite
        .test(crate::gpu_kernel::compiles_with_an_older_back_end)
        .test(files)
        .test(a_static_variable_stays_with_its_function)
        .test(llvm_accepts_all_on_the_files)
}

fn transform(llvm: Llvm, ir: &str, passes: &str) -> Result<String> {
    let mut command = passmill();
    command.args(["run", "-", "--passes", passes, "--plugin"]);
    command.arg(test_plugin("interprocedural")?);
    let threshold = ["--set", "inline.threshold=200"];
    let output = command.args(threshold).pipe(ir)?;
    llvm.accepts(&output).with_context(|| passes.to_owned())?;
    Ok(output)
}

fn files() -> Result<()> {
    let mut command = passmill();
    command.args(["test", "files/interprocedural", "--plugin"]);
    command
        .arg(test_plugin("interprocedural")?)
        .succeed()
        .map(drop)
}

/// LLVM 23 drops all debug information if a second subprogram retains it.
fn a_static_variable_stays_with_its_function() -> Result<()> {
    const SOURCE: &str = "void e(int); int f(int a) { static int s; if (a) e(s++); return a; }";
    let llvm = Llvm::find(23)?;
    let ir = llvm.compile_c(SOURCE, &["-O1", "-g"])?;
    for pass in ["outline", "wrap"] {
        let output = transform(llvm, &ir, pass)?;
        ensure!(output.contains("define internal"), "{pass} did nothing");
    }
    Ok(())
}

/// The files hold the awkward cases, so every change gets all of them.
fn llvm_accepts_all_on_the_files() -> Result<()> {
    for folder in ["interprocedural", "standard/inline"] {
        for file in corpus::ll_files(&repository().join("tests/files").join(folder))? {
            let is_typed = file.to_string_lossy().ends_with("typed.ll");
            let llvm = Llvm::find(if is_typed { 14 } else { 22 })?;
            let ir = std::fs::read_to_string(&file)?;
            for passes in ["inline", PIPELINES[1]] {
                transform(llvm, &ir, passes).with_context(|| file.display().to_string())?;
            }
        }
    }
    Ok(())
}

fn prints_the_same(version: u32, file: &str, flags: &[&str]) -> Result<()> {
    let (llvm, folder) = (
        Llvm::find(version)?,
        repository().join("tests/tests/kit/programs"),
    );
    let flags = [flags, &["-Xclang", "-disable-llvm-passes", "-fPIC"]].concat();
    let ir = llvm
        .compile(folder.join(file), &flags)?
        .replace(" noinline", "");
    for passes in PIPELINES {
        let output = transform(llvm, &ir, passes)?;
        ensure!(output.contains("inlinedAt"), "{passes} inlined nothing");
        ensure!(
            llvm.run(output)? == llvm.run(&ir)?,
            "{passes} changed the output"
        );
    }
    Ok(())
}

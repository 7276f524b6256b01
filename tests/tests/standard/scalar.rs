//! The clean-up passes, and the analyses as a plugin sees them.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Run, Suite, corpus, passmill, repository, tool};

const PASSES: [&str; 6] = ["sroa", "simplify", "simplify-cfg", "cse", "licm", "dce"];

pub(crate) fn add_tests(suite: Suite) -> Suite {
    suite
        .test(analyses_and_helpers)
        .test(llvm_accepts_all_passes_on_all_files)
        .test(each_pass_can_stop_anywhere)
        .test(a_plugin_in_c_asks_about_aliasing_and_inlines)
}

fn with_facts(arguments: &[&str]) -> Result<Command> {
    let mut command = passmill();
    command
        .args(arguments)
        .arg("--plugin")
        .arg(test_plugin("facts")?);
    Ok(command)
}

fn analyses_and_helpers() -> Result<()> {
    with_facts(&["test", "files/facts"])?.succeed().map(drop)
}

/// The files hold the awkward cases, so every pass gets all of them.
fn llvm_accepts_all_passes_on_all_files() -> Result<()> {
    let passes = format!("loop-forms,{}", PASSES.join(","));
    for pass in PASSES {
        for file in corpus::ll_files(&repository().join("tests/files/standard").join(pass))? {
            let ir = std::fs::read_to_string(&file)?;
            let llvm = Llvm::find(if ir.contains("i32*") { 14 } else { 22 })?;
            let output = with_facts(&["run", "-", "--passes", &passes])?.pipe(ir)?;
            llvm.accepts(output)
                .with_context(|| file.display().to_string())?;
        }
    }
    Ok(())
}

/// `passmill bisect` needs the module to be valid after any number of rewrites.
fn each_pass_can_stop_anywhere() -> Result<()> {
    for (pass, file) in [
        ("sroa", "values"),
        ("simplify-cfg", "blocks"),
        ("licm", "hoists"),
    ] {
        for limit in 0..8 {
            let mut command = passmill();
            command.args([
                "run",
                &format!("files/standard/{pass}/{file}.ll"),
                "--passes",
                pass,
            ]);
            command
                .args(["--stop-after", pass, "--rewrite-limit", &limit.to_string()])
                .succeed()?;
        }
    }
    Ok(())
}

fn a_plugin_in_c_asks_about_aliasing_and_inlines() -> Result<()> {
    const PROGRAM: &str = r#"
        int printf(const char *, ...);
        void add_twice(int *to, int *from) { *to += *from; *to += *from; }
        int main(void) {
            int a = 1, b = 10;
            add_twice(&a, &b);
            add_twice(&a, &a);
            printf("%d", a);
        }"#;
    let folder = tempfile::tempdir()?;
    let plugin = folder.path().join("libapart.so");
    let mut compiler = Command::new(tool("cc")?);
    compiler.args([
        "-std=c99",
        "-Wall",
        "-Werror",
        "-shared",
        "-fPIC",
        "tests/standard/apart.c",
        "-I",
    ]);
    compiler
        .arg(repository().join("pass-api/abi/include"))
        .arg("-o")
        .arg(&plugin)
        .succeed()?;
    for llvm in [Llvm::find(14)?, Llvm::find(22)?] {
        let ir = llvm.compile_c(PROGRAM, &["-O2", "-Xclang", "-disable-llvm-passes"])?;
        let mut command = passmill();
        let output = command
            .args(["run", "-", "--passes", "inline-apart", "--plugin"])
            .arg(&plugin)
            .pipe(ir)?;
        ensure!(
            output.matches("call void @add_twice(").count() == 1,
            "{output}"
        );
        ensure!(llvm.run(&output)? == "84", "{output}");
    }
    Ok(())
}

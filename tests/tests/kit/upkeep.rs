//! What the host does for naive passes, judged by what LLVM then makes of the output.

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Run, corpus, passmill, repository};

use crate::examples::example;
use crate::programs::{compile, run, transform};

const UNOPTIMISED: [&str; 3] = ["-O2", "-Xclang", "-disable-llvm-passes"];

fn instrument(llvm: Llvm, ir: &str, passes: &str) -> Result<String> {
    transform(llvm, ir, &test_plugin("instrument")?, passes)
}

fn cover(llvm: Llvm, ir: &str) -> Result<String> {
    transform(llvm, ir, &example("coverage")?, "coverage")
}

fn assembly(llvm: Llvm, ir: &str) -> Result<String> {
    llvm.tool("llc")?.pipe(ir)
}

/// Optimises a program, gives it a hook that prints `text`, and returns what it prints.
fn optimise_and_run(llvm: Llvm, ir: &str, text: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let (hook, program) = (folder.path().join("hook.c"), folder.path().join("program"));
    std::fs::write(
        &hook,
        format!("#include <stdio.h>\nvoid hook(void) {{ fputs(\"{text}\", stdout); }}"),
    )?;
    let hook = hook.to_string_lossy();
    llvm.build(llvm.opt(ir, &["-O2"])?, &[&hook, "-lstdc++"], &program)?;
    passmill_tests::cpu_limited(program, 20).text()
}

pub(crate) fn files() -> Result<()> {
    let mut command = passmill();
    command.args(["test", "files/instrument", "--plugin"]);
    command.arg(test_plugin("instrument")?).succeed().map(drop)
}

pub(crate) fn llvm_accepts_hooks_in_the_files() -> Result<()> {
    for file in corpus::ll_files(&repository().join("tests/files/instrument"))? {
        let ir = std::fs::read_to_string(&file)?;
        let passes = "hook-blocks,move-calls,hook-compares";
        instrument(Llvm::find(22)?, &ir, passes).context(file.display().to_string())?;
    }
    Ok(())
}

pub(crate) fn a_handler_outlives_its_hook() -> Result<()> {
    for (version, level) in [(13, "-O0"), (16, "-O2"), (22, "-O0"), (22, "-O2")] {
        let llvm = Llvm::find(version)?;
        let flags = ["--target=x86_64-pc-windows-msvc", level];
        let ir = instrument(
            llvm,
            &compile(llvm, "funclet_call.cpp", &flags)?,
            "hook-blocks",
        )?;
        let code = assembly(llvm, &ir)?;
        let calls: Vec<_> = code
            .lines()
            .filter_map(|line| line.strip_prefix("\tcallq\t"))
            .collect();
        ensure!(
            calls.windows(2).any(|pair| pair == ["hook", "recover"]),
            "{code}"
        );
    }
    Ok(())
}

pub(crate) fn escaped_slots_stay_in_the_entry() -> Result<()> {
    for (version, level) in [(13, "-O0"), (16, "-O2"), (22, "-O0"), (22, "-O2")] {
        let llvm = Llvm::find(version)?;
        let ir = compile(
            llvm,
            "entry_localescape.c",
            &["--target=i686-pc-windows-msvc", level],
        )?;
        assembly(llvm, &cover(llvm, &ir)?)?;
    }
    Ok(())
}

pub(crate) fn added_functions_have_landing_pads() -> Result<()> {
    for version in [13, 16, 19, 22] {
        let llvm = Llvm::find(version)?;
        let flags = ["--target=aarch64-linux-gnu", "-mbranch-protection=standard"];
        let ir = compile(llvm, "added_function_hardening.c", &flags)?;
        // With no function to go by, the module's flags must do.
        let empty = llvm.compile_c("", &flags)?;
        for (ir, function) in [
            (cover(llvm, &ir)?, "\ncoverage.at_exit:"),
            (instrument(llvm, &empty, "add-functions")?, "\nconstructor:"),
        ] {
            let code = assembly(llvm, &ir)?;
            let mut lines = code
                .split_once(function)
                .context("it is emitted")?
                .1
                .lines()
                .skip(1);
            let first = lines.find(|line| !line.trim().starts_with(['.', '/']));
            let pads = ["hint\t#34", "hint\t#25", "bti\tc", "paciasp"];
            ensure!(
                first.is_some_and(|line| pads.contains(&line.trim())),
                "{code}"
            );
        }
    }
    Ok(())
}

pub(crate) fn added_functions_have_the_type_id_of_clang() -> Result<()> {
    const NORMALIZE: &str = "-fsanitize-cfi-icall-experimental-normalize-integers";
    const FNV: &str = "-Xclang=-fsanitize-kcfi-hash=FNV-1a";
    let options: [(u32, &[&str]); 5] = [
        (16, &[]),
        (22, &[]),
        (22, &[NORMALIZE]),
        (22, &[FNV]),
        (22, &[NORMALIZE, FNV]),
    ];
    for (version, options) in options {
        let llvm = Llvm::find(version)?;
        let ir = llvm.compile_c(
            "void model(void) {}",
            &[&["-fsanitize=kcfi"], options].concat(),
        )?;
        let ir = llvm.opt(cover(llvm, &ir)?, &[])?;
        let id = |name| {
            let header = ir
                .lines()
                .find(|line| line.starts_with("define") && line.contains(name));
            header?.split_once("!kcfi_type").map(|(_, id)| id)
        };
        ensure!(
            id("@model").is_some() && id("@model") == id("@coverage.at_exit"),
            "{ir}"
        );
    }
    Ok(())
}

pub(crate) fn hooks_in_a_pure_function_run() -> Result<()> {
    for version in [13, 16, 22] {
        let llvm = Llvm::find(version)?;
        let ir = compile(llvm, "hook_in_pure_function.c", &UNOPTIMISED)?;
        let printed = optimise_and_run(llvm, &instrument(llvm, &ir, "hook-compares")?, "*")?;
        ensure!(printed == "**", "{printed}");
    }
    Ok(())
}

fn coroutines(llvm: Llvm) -> Result<String> {
    compile(
        llvm,
        "coroutine_suspend.cpp",
        &[&["-std=c++20"], &UNOPTIMISED[..]].concat(),
    )
}

pub(crate) fn coroutines_keep_their_tail_calls() -> Result<()> {
    for version in [16, 22] {
        let llvm = Llvm::find(version)?;
        let ir = coroutines(llvm)?;
        for output in [
            cover(llvm, &ir)?,
            instrument(llvm, &ir, "hook-defaults,hook-blocks,hook-ends")?,
            transform(llvm, &ir, &example("flatten")?, "flatten")?,
        ] {
            let printed = optimise_and_run(llvm, &output, "")?;
            ensure!(printed == "2000000\n", "{printed}");
        }
    }
    Ok(())
}

pub(crate) fn a_lost_tail_call_gets_a_warning() -> Result<()> {
    let mut command = passmill();
    command
        .args(["run", "-", "--passes=guard-ends", "--plugin"])
        .arg(test_plugin("instrument")?);
    let printed = command.succeed_with(coroutines(Llvm::find(16)?)?)?.stderr;
    ensure!(printed.contains("no longer a tail call"), "{printed}");
    Ok(())
}

pub(crate) fn a_runtime_does_not_call_a_static() -> Result<()> {
    for version in [13, 22] {
        let llvm = Llvm::find(version)?;
        let ir = compile(llvm, "import_static_name.c", &["-O0"])?;
        let outcome = run(llvm, &cover(llvm, &ir)?)?;
        ensure!(outcome.text() == "hello\n", "{}", outcome.text());
        ensure!(
            outcome.stderr.contains("coverage: main: 1\n"),
            "{}",
            outcome.stderr
        );
    }
    Ok(())
}

pub(crate) fn a_type_with_no_size_stays_off_the_stack() -> Result<()> {
    let ir = include_str!("programs/unsized_target_type.ll");
    transform(Llvm::find(22)?, ir, &example("flatten")?, "flatten").map(drop)
}

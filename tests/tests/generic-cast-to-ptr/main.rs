//! `generic-cast-to-ptr` on file tests, on what real compilers write, and on Intel's own test.

mod unknown_code;

use std::fmt::Write;

use anyhow::ensure;
use passmill_tests::{Llvm, Result, Run, Suite, corpus, passmill, plugin, repository, tool};

const NAME: &str = "generic-cast-to-ptr";

fn main() {
    let compilers = [
        (14, "spir64"),
        (16, "spir64"),
        (22, "spir64"),
        (22, "amdgcn-amd-amdhsa"),
        (22, "nvptx64"),
    ];
    let mut suite = Suite::for_plugin(NAME);
    for (version, target) in compilers {
        for debug in ["-g0", "-g"] {
            suite = suite.named(format!("clang-{version} {target} {debug}"), move || {
                let llvm = Llvm::find(version)?;
                folds_what_it_should(llvm, &compile_example(llvm, target, debug)?)
            });
        }
    }
    unknown_code::add_tests(suite)
        .test(after_a_trip_through_spirv)
        .test(intels_test_passes)
        .test(thousands_of_kernels_share_a_chain)
        .run()
}

fn run_pass(ir: &str, arguments: &[&str]) -> Result<String> {
    passmill()
        .args(["run", "-", "--passes", NAME, "--plugin"])
        .arg(plugin(NAME)?)
        .args(arguments)
        .pipe(ir)
}

fn compile_example(llvm: Llvm, target: &str, debug: &str) -> Result<String> {
    let source = repository().join("examples/opencl/generic_casts.cl");
    llvm.compile(
        source,
        &[
            "-cl-std=CL2.0",
            "-target",
            target,
            "-nogpulib",
            "-O2",
            debug,
        ],
    )
}

/// The example's helpers in order, each with whether it asks its question.
fn helpers(ir: &str) -> Vec<(&str, bool)> {
    (ir.split("\ndefine ").skip(1))
        .filter_map(|text| {
            let (function, _) = text.split_once("\n}")?;
            let (name, body) = function.split_once('@')?.1.split_once('(')?;
            let asks = body.contains("@__to_") || body.contains("Explicit_ToGlobal");
            (name.starts_with("fold_") || name.starts_with("keep_")).then_some((name, asks))
        })
        .collect()
}

fn folds_what_it_should(llvm: Llvm, input: &str) -> Result<()> {
    let before = helpers(input);
    ensure!(
        before.len() == 5 && before.iter().all(|&(_, asks)| asks),
        "{before:?}"
    );
    let expected: Vec<_> = before
        .iter()
        .map(|&(name, _)| (name, name.starts_with("keep_")))
        .collect();
    let output = run_pass(input, &["--whole-program"])?;
    assert_eq!(helpers(&output), expected);
    llvm.accepts(&output)
}

fn after_a_trip_through_spirv() -> Result<()> {
    let llvm = Llvm::find(14)?;
    let bitcode = llvm
        .tool("llvm-as")?
        .succeed_with(compile_example(llvm, "spir64", "-g0")?)?;
    let folder = tempfile::tempdir()?;
    let spirv = folder.path().join("example.spv");
    llvm.tool("llvm-spirv")?
        .arg("-o")
        .arg(&spirv)
        .succeed_with(bitcode.stdout)?;
    let back = llvm
        .tool("llvm-spirv")?
        .args(["-r", "--spirv-target-env=SPV-IR", "-o", "-"])
        .arg(spirv)
        .succeed()?;
    folds_what_it_should(llvm, &llvm.tool("llvm-dis")?.pipe(back.stdout)?)
}

fn intels_test_passes() -> Result<()> {
    let test = corpus::path("igc16/IGC/Compiler/tests/GenericCastToPtrOpt/generic-cast-to-ptr.ll")?;
    let output = run_pass(&std::fs::read_to_string(&test)?, &[])?;
    std::process::Command::new(tool("FileCheck-22")?)
        .arg(test)
        .succeed_with(output)
        .map(drop)
}

/// The chain is deeper than a recursive walk could go, and each kernel reaches all of it.
fn thousands_of_kernels_share_a_chain() -> Result<()> {
    const COUNT: usize = 3000;
    let mut ir = String::from("declare ptr addrspace(1) @__to_global(ptr addrspace(4))\n");
    for index in 0..COUNT {
        let next = (index + 1).min(COUNT - 1);
        writeln!(
            ir,
            "define void @helper{index}(ptr addrspace(4) %p) {{
               %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
               call void @helper{next}(ptr addrspace(4) %p)
               ret void
             }}
             define spir_kernel void @kernel{index}(ptr addrspace(4) %p) {{
               call void @helper0(ptr addrspace(4) %p)
               ret void
             }}"
        )?;
    }
    writeln!(
        ir,
        "define spir_kernel void @dirty(ptr addrspace(3) %local) {{
           %p = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
           call void @helper1000(ptr addrspace(4) %p)
           ret void
         }}"
    )?;
    assert_eq!(
        run_pass(&ir, &["--whole-program"])?
            .matches("%generic_cast_to_ptr = ")
            .count(),
        1000
    );
    Ok(())
}

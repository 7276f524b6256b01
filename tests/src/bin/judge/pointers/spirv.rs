//! The SPIR-V translator of LLVM 14, on the OpenCL of clang 22.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::{Llvm, Run, tool};

const SOURCE: &str = include_str!("kernels.cl");

/// What the built-ins must have become.
const INSTRUCTIONS: [&str; 9] = [
    "OpImageSampleExplicitLod",
    "OpImageRead",
    "OpImageWrite",
    "OpImageQuerySizeLod",
    "OpGroupAsyncCopy",
    "OpAtomicUMax",
    "OpReadPipe",
    " vloadn ",
    " frexp ",
];

pub(super) fn execute() -> Result<()> {
    let (old, new) = (Llvm::find(14)?, Llvm::find(22)?);
    for target in ["--target=spir", "--target=spir64"] {
        for level in super::LEVELS {
            let case = format!("{target} at {}", level.join(" "));
            let flags = [&["-xcl", "-cl-std=CL2.0", target], level].concat();
            let ir = new.compile_text(SOURCE, &flags)?;
            let ours = String::from_utf8(super::translate(&ir, 14, "ll")?)?;
            let count = compare_built_ins(&ours, &old.compile_text(SOURCE, &flags)?)
                .context(case.clone())?;
            let mut translator = old.tool("llvm-spirv")?;
            let bitcode = super::translate(&ir, 14, "bc")?;
            let spirv =
                (translator.args(["-o", "-"]).succeed_with(bitcode)).context(case.clone())?;
            // The validator refuses this translator's debug info, also that from clang 14.
            let verdict = match level.contains(&"-g") {
                true => "SPIR-V",
                false => {
                    validate(&spirv.stdout).context(case.clone())?;
                    "valid SPIR-V"
                }
            };
            println!("{case}: {verdict}, and {count} built-ins with the types of clang 14");
        }
    }
    Ok(())
}

/// Fails unless SPIR-V is valid, and has an instruction for each built-in.
fn validate(spirv: &[u8]) -> Result<()> {
    Command::new(tool("spirv-val")?)
        .arg("-")
        .succeed_with(spirv)?;
    let text = Command::new(tool("spirv-dis")?).arg("-").pipe(spirv)?;
    for instruction in INSTRUCTIONS {
        ensure!(text.contains(instruction), "it has no `{instruction}`");
    }
    ensure!(
        !text.contains("LinkageAttributes \"_Z"),
        "a built-in is left as a call"
    );
    Ok(())
}

/// Fails unless each built-in that both declare has one type. Tells how many those are.
fn compare_built_ins(ours: &str, clangs: &str) -> Result<usize> {
    let (ours, clangs) = (built_ins(ours), built_ins(clangs));
    let mut count = 0;
    for (name, expected) in &clangs {
        if let Some(found) = ours.get(name) {
            ensure!(found == expected, "{name} has {found:?}, not {expected:?}");
            count += 1;
        }
    }
    ensure!(
        2 * count > clangs.len(),
        "only {count} built-ins are in both"
    );
    Ok(count)
}

/// The pointer types among the parameters of each declaration with a mangled name.
fn built_ins(ir: &str) -> BTreeMap<&str, Vec<&str>> {
    let declarations = ir.lines().filter(|line| line.starts_with("declare "));
    let signatures = declarations.filter_map(|line| line.split_once("@_Z")?.1.split_once('('));
    signatures
        .map(|(name, params)| {
            let pointers = params
                .split(", ")
                .filter_map(|it| it.get(..=it.rfind('*')?));
            (name, pointers.collect())
        })
        .collect()
}

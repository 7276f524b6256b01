//! Every row of the schema, for every LLVM that lacks it.

use anyhow::Context;
use passmill_ir::schema::Versions;
use passmill_tests::{Llvm, Result, need};
use passmill_translate::Action;
use rayon::prelude::*;

use crate::Translated;
use crate::samples::{self, Sample};

/// A sample that has one of these is refused by each LLVM that lacks it. No other is.
const INEXPRESSIBLE: &[&str] = &[
    // Attributes that change how a value is passed, or the code that is made.
    "alignstack(8)",
    "byref",
    "preallocated",
    "swiftasync",
    "fn_ret_thunk_extern",
    "hybrid_patchable",
    "noipa",
    "() sanitize_",
    "i32) sanitize_",
    "speculative_load_hardening",
    // Types
    "bfloat",
    "x86_amx",
    "target(",
    "vscale x",
    "i8388609",
    // Only an instruction could compute it.
    "@h = global",
    "dso_local_equivalent",
    "ptrauth",
    // Instructions
    "callbr",
    "asm unwind",
    "monotonic, align 2",
    "addrspace(1)",
    "\"amdgcn\"",
    // Symbols and layouts
    "partition",
    "code_model",
    "align 1073741824",
    "e-m:",
    "e-p",
];

fn is_inexpressible(text: &str, target: u32) -> bool {
    match text {
        _ if text.contains("ptrtoaddr") => false,
        _ if text.contains("llvm.preserve.") => target < 9,
        _ if text.contains("denormal_fpenv") => target < 11,
        _ => INEXPRESSIBLE.iter().any(|word| text.contains(word)),
    }
}

/// The real LLVM is asked only where the row begins and ends.
fn check(samples: &[Sample], is_refused: impl Fn(&str, u32) -> bool + Sync) -> Result<()> {
    need!(Llvm::ALL.map(Llvm::find).collect::<Result<Vec<_>>>());
    let judge = |(text, versions): &Sample, from: u32, to: u32| {
        let translated = Translated::new(text, from, to);
        let refusals = translated.told(Action::Refused);
        let is_lacking = !versions.contains(to);
        anyhow::ensure!(
            refusals.is_empty() != (is_lacking && is_refused(text, to)),
            "the refusals are {refusals:?}"
        );
        let is_next = versions.contains(to + 1) || versions.contains(to - 1);
        match refusals.is_empty() && is_lacking && is_next {
            true => Llvm::find(to)?.accepts(&translated.text),
            false => Ok(()),
        }
    };
    let faults: Vec<String> = (samples.par_iter())
        .filter(|sample| sample.1 != Versions::ALL)
        .filter_map(|sample| {
            let from = sample.1.iter().next_back()?;
            let mut targets = Versions::ALL.iter();
            let verdict = targets.try_for_each(|to| {
                judge(sample, from, to).with_context(|| format!("{from} to {to}:\n{}\n", sample.0))
            });
            Some(format!("{:#}", verdict.err()?))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    Ok(())
}

#[test]
fn attributes() -> Result<()> {
    check(&samples::attributes(), is_inexpressible)
}

#[test]
fn conventions() -> Result<()> {
    check(&samples::conventions(), |_, _| true)
}

#[test]
fn operations() -> Result<()> {
    check(&samples::operations(), is_inexpressible)
}

#[test]
fn types() -> Result<()> {
    check(&samples::types(), is_inexpressible)
}

#[test]
fn features() -> Result<()> {
    check(&samples::features(), is_inexpressible)
}

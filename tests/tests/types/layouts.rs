//! Offsets under data layouts that a later LLVM changes.

use anyhow::ensure;
use passmill_tests::{Llvm, Result, Run, artifacts, passmill};

use crate::run;

const OLD_X86: &str = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128";

/// A triple, an old layout of it, a struct, and its second field's offset then and in LLVM 22.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, [u64; 2])] = &[
    ("x86_64-pc-linux", OLD_X86, "{ i64, i128 }", [8, 16]),
    ("amd64-unknown-openbsd", OLD_X86, "{ i64, i128 }", [8, 16]),
    ("powerpc64-ibm-aix7.2.0.0", "E-m:a-Fi64-i64:64-n32:64-S128", "{ i32, double }", [8, 4]),
    ("i686-pc-windows-msvc", "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-a:0:32-S32", "{ i32, x86_fp80 }", [4, 16]),
    ("amdgcn-amd-amdhsa", "e-p:64:64-i64:64-n32:64-S32-A5-G1-ni:7", "{ i32, ptr addrspace(7) }", [8, 32]),
    ("s390x-ibm-linux", "E-m:e-i64:64-f128:64-a:8:16-n32:64", "{ i32, <4 x i32> }", [16, 8]),
];

fn module(triple: &str, layout: &str, ty: &str) -> String {
    format!(
        "target datalayout = \"{layout}\"
         target triple = \"{triple}\"
         define ptr @f(ptr %p) {{
           %moves = getelementptr {ty}, ptr %p, i64 0, i32 1
           %stays = getelementptr {{ i8, i32 }}, ptr %moves, i64 0, i32 1
           ret ptr %stays
         }}
         !llvm.ident = !{{!0}}
         !0 = !{{!\"clang version 15.0.7\"}}"
    )
}

pub(crate) fn a_field_that_may_move_keeps_its_gep() -> Result<()> {
    for (triple, layout, ty, _) in CASES {
        for arguments in [&[][..], &["--llvm", "22"]] {
            let output = run(module(triple, layout, ty), "gep-to-i8", arguments)?;
            let kept = format!("%moves = getelementptr {ty},");
            ensure!(output.contains(&kept), "{output}");
            ensure!(output.contains("%stays = getelementptr i8,"), "{output}");
        }
    }
    // LLVM 17 is the last to leave this layout alone.
    let (triple, layout, ty, _) = CASES[0];
    let output = run(module(triple, layout, ty), "gep-to-i8", &["--llvm", "17"])?;
    ensure!(output.contains("%moves = getelementptr i8, ptr %p, i64 8"));
    Ok(())
}

/// A plugin that never asks what is stable, as none from the first release does.
pub(crate) fn sizes_are_those_of_the_stated_llvm() -> Result<()> {
    let llvm = Llvm::find(22)?;
    for &(triple, layout, ty, [written, upgraded]) in CASES {
        let ir = module(triple, layout, ty);
        for (arguments, offset) in [(&[][..], written), (&["--llvm", "22"], upgraded)] {
            let mut command = passmill();
            command.args(["run", "-", "--passes", "offsets", "--plugin"]);
            command.arg(artifacts::test_plugin("offsets")?);
            let printed = command.args(arguments).succeed_with(&ir)?.stderr;
            assert_eq!(printed, format!("{offset}\n4\n"), "{triple} {arguments:?}");
        }
        let offset = format!("ptrtoint (ptr getelementptr ({ty}, ptr null, i32 0, i32 1) to i32)");
        let ir = format!("{ir}\n@offset = global i32 {offset}");
        let assembly = llvm.tool("llc")?.arg("-mcpu=generic").pipe(ir)?;
        let is_offset = |line: &str| {
            let value = line.split('#').next().unwrap_or_default();
            let value = value.split(['\t', ' ', '+']).rfind(|word| !word.is_empty());
            (line.contains(".long") || line.contains(".vbyte"))
                && value == Some(&upgraded.to_string())
        };
        ensure!(assembly.lines().any(is_offset), "{assembly}");
    }
    Ok(())
}

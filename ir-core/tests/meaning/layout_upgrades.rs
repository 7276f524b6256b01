//! The schema's upgrades of data layouts, against each LLVM that is installed.

use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::{Actor, Versions, upgrade_layout};
use passmill_ir::text::parse_type;
use passmill_ir::{Dialect, Module};
use passmill_tests::{Llvm, Result, Run, skip_if_missing};

/// Triples, and a layout for them that LLVM 7 reads. Some are there because they must not change.
#[rustfmt::skip]
const OLD_LAYOUTS: &[(&str, &str)] = &[
    ("x86_64-pc-linux amd64-unknown-openbsd", "e-m:e-i64:64-f80:128-n8:16:32:64-S128"),
    ("x86_64", "e-m:e-n8:16-S128"),
    ("x86_64", "e-p:64:64:64-i1:8:8-i64:64:64-f32:32:32-n8:16:32:64"),
    ("x86_64", "e-n8-i64:64"),
    ("x86_64 aarch64 amdgcn r600 s390x spir powerpc-ibm-aix", ""),
    ("i686-pc-linux i386-pc-elfiamcu", "e-m:e-p:32:32-f64:32:64-f80:32-n8:16:32-S128"),
    ("i686-pc-windows-msvc i686-pc-win32 i686-pc-windows-gnu", "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-S32"),
    ("amdgcn-amd-amdhsa r600", "e-p:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5"),
    ("spir64 spirv32 spirv-unknown-vulkan", "e-i64:64"),
    ("riscv64 loongarch64 riscv32", "e-m:e-p:64:64-i64:64-i128:128-n64-S128"),
    ("aarch64 arm64-apple-ios", "e-m:e-i8:8:32-i64:64-i128:128-n32:64-S128"),
    ("armv7-unknown-linux-gnueabi", "e-m:e-p:32:32-i64:64-v128:64:128-n32-S64"),
    ("sparc mips64 mips ppc64le powerpc wasm32 bpf nvptx64", "E-m:e-i64:64-n32:64-S128"),
    ("powerpc64-ibm-aix7.2.0.0 powerpc-ibm-aix s390x", "E-m:e-i64:64-f128:64-n32:64-S128"),
    ("mips64", "E-m:m-p:32:32-i64:64-n32-S64"),
];

fn layout_in(text: &str) -> &str {
    let line = text.split_once("target datalayout = \"");
    line.and_then(|(_, rest)| rest.split('"').next())
        .unwrap_or_default()
}

/// The installed LLVMs, oldest first.
fn llvms() -> Result<Vec<Llvm>> {
    let mut llvms = Vec::new();
    for version in Versions::ALL.iter() {
        llvms.extend(skip_if_missing(Llvm::find(version))?);
    }
    Ok(llvms)
}

#[test]
fn bitcode_readers_upgrade_as_the_rows_say_and_text_readers_do_not() -> Result<()> {
    let llvms = llvms()?;
    for (triples, layout) in OLD_LAYOUTS {
        for triple in triples.split(' ') {
            let text = format!("target datalayout = \"{layout}\"\ntarget triple = \"{triple}\"\n");
            let Some(oldest) = llvms.first() else { break };
            let bitcode = oldest.tool("llvm-as")?.succeed_with(&text)?.stdout;
            for llvm in &llvms {
                let version = llvm.version();
                let key = llvm.key("llvm-dis", &[])?.with(&bitcode);
                let read = key.text_or(|| llvm.tool("llvm-dis")?.pipe(&bitcode))?;
                let ours = upgrade_layout(layout, triple, version, Actor::BitcodeReader);
                assert_eq!(ours, layout_in(&read), "{triple} in LLVM {version}");
                assert_eq!(
                    upgrade_layout(&ours, triple, version, Actor::BitcodeReader),
                    ours
                );
            }
        }
    }
    let (triple, layout) = ("x86_64-pc-linux", OLD_LAYOUTS[0].1);
    let text = format!("target datalayout = \"{layout}\"\ntarget triple = \"{triple}\"\n");
    for llvm in llvms {
        assert_eq!(layout_in(&llvm.opt(&text, &[])?), layout);
    }
    Ok(())
}

/// An empty module with the layout of a target's back end.
fn empty_module(llvm: Llvm, triple: &str) -> Result<String> {
    // What stands in for `llc-23` has no flags.
    if llvm.version() >= 23 {
        return llvm.compile_c("", &["-nogpulib", "-target", triple]);
    }
    let stop = "-stop-after=pre-isel-intrinsic-lowering";
    let flags = ["-mtriple", triple, "-O0", stop];
    let run = || llvm.tool("llc")?.args(flags).pipe("");
    llvm.key("llc", &flags)?.text_or(run)
}

#[test]
fn the_rows_lead_from_the_oldest_back_end_to_each_later_one() -> Result<()> {
    const TRIPLES: &str = "x86_64-pc-linux i686-pc-windows-msvc aarch64 s390x-ibm-linux bpfel \
        wasm32-unknown-emscripten nvptx64 amdgcn-amd-amdhsa powerpc64le mips64 sparcv9 \
        s390x-ibm-zos powerpc64-ibm-aix";
    const TYPES: &str = "i64,i128,i256,double,x86_fp80,fp128,<4 x i32>,<8 x i32>,i8*,\
        i8 addrspace(6)*,i8 addrspace(7)*,i8 addrspace(8)*,i8 addrspace(9)*,i8 addrspace(10)*,\
        i8 addrspace(1)*,i8 addrspace(20)*,i8 addrspace(270)*";
    let tables = Module::new(Dialect::of_llvm(14)).tables;
    let measure = |layout: &str| -> Vec<_> {
        let layout = DataLayout::parse(layout).unwrap();
        let types = TYPES.split(',');
        let types = types.map(|name| (name, parse_type(&tables, name.as_bytes()).unwrap()));
        let facts = |ty| {
            (
                layout.alloc_size(&tables, ty),
                layout.abi_align(&tables, ty),
            )
        };
        types.map(|(name, ty)| (name, facts(ty))).collect()
    };
    let llvms = llvms()?;
    for triple in TRIPLES.split_whitespace() {
        let mut oldest = None;
        // `llc-12` aborts for z/OS.
        let first = if triple.ends_with("zos") { 13 } else { 0 };
        for llvm in llvms.iter().filter(|llvm| llvm.version() >= first) {
            let text = empty_module(*llvm, triple)?;
            let old = oldest.get_or_insert_with(|| layout_in(&text).to_owned());
            let ours = upgrade_layout(old, triple, llvm.version(), Actor::BackEnd);
            assert_ne!(ours, "");
            assert_eq!(
                measure(&ours),
                measure(layout_in(&text)),
                "{triple} in {llvm:?}"
            );
        }
    }
    Ok(())
}

//! Pointers that code in other files supplies, in each form that clang gives them.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::ensure;
use passmill_tests::{Llvm, Result, Run, Suite, repository};

use crate::{helpers, run_pass};

pub(crate) fn add_tests(mut suite: Suite) -> Suite {
    for version in [11, 14, 16, 19, 22, 23] {
        for target in ["spir64", "amdgcn-amd-amdhsa", "nvptx64"] {
            for level in ["-O0", "-O2"] {
                let name = format!("unknown code clang-{version} {target} {level}");
                suite = suite.named(name, move || only_safe_calls_fold(version, target, level));
            }
        }
    }
    suite.test(every_overload_of_a_built_in_is_known)
}

fn only_safe_calls_fold(version: u32, target: &str, level: &str) -> Result<()> {
    let llvm = Llvm::find(version)?;
    let source = repository().join("tests/tests/generic-cast-to-ptr/unknown_code.cl");
    let flags = format!(
        "-cl-std=CL2.0 -w -nogpulib -target {target} {level} \
         -Xclang -disable-O0-optnone -Xclang -finclude-default-header"
    );
    let input = llvm.compile(source, &flags.split_whitespace().collect::<Vec<_>>())?;
    let before = helpers(&input);
    ensure!(before.len() >= 15, "{before:?}");
    ensure!(before.iter().all(|&(_, asks)| asks), "{before:?}");
    let output = run_pass(&input, &[])?;
    let mut wrong = helpers(&output);
    wrong.retain(|&(name, asks)| asks != name.starts_with("keep_"));
    ensure!(wrong.is_empty(), "these ask, or do not: {wrong:?}");
    llvm.accepts(&output)
}

/// Each function of clang's header gets a kernel whose question folds only if it is a built-in.
fn every_overload_of_a_built_in_is_known() -> Result<()> {
    let mut clang = Llvm::find(22)?.tool("clang")?;
    let flags = "-cl-std=CL2.0 -target spir64 -cl-no-stdinc -include opencl-c.h -fsyntax-only \
                 -Xclang -ast-dump=json -xcl -";
    let tree = clang.args(flags.split_whitespace()).text()?;
    let names = tree.split("\"mangledName\": \"_Z").skip(1);
    let mut names: Vec<&str> = names.filter_map(|rest| rest.split('"').next()).collect();
    names.sort_unstable();
    names.dedup();

    let mut ir = String::from("declare ptr addrspace(1) @__to_global(ptr addrspace(4))\n");
    for name in names {
        writeln!(
            ir,
            "declare void @_Z{name}()
define spir_kernel void @fold_{name}(ptr addrspace(1) %cell) {{
  call void @_Z{name}()
  %p = load ptr addrspace(4), ptr addrspace(1) %cell
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret void
}}"
        )?;
    }
    let output = run_pass(&ir, &[])?;
    // For each identifier, the overloads that are known and those that are not.
    let mut overloads = BTreeMap::<&str, [Vec<&str>; 2]>::new();
    for (name, asks) in helpers(&output) {
        let mangled = name.trim_start_matches("fold_");
        let rest = mangled.trim_start_matches(|c: char| c.is_ascii_digit());
        let length: usize = mangled[..mangled.len() - rest.len()].parse()?;
        overloads.entry(&rest[..length]).or_default()[usize::from(asks)].push(mangled);
    }
    overloads.retain(|_, [known, _]| !known.is_empty());
    ensure!(overloads.len() > 900, "{} are known", overloads.len());
    let missed: Vec<_> = overloads.values().flat_map(|[_, it]| it.first()).collect();
    ensure!(missed.is_empty(), "{missed:?}");
    Ok(())
}

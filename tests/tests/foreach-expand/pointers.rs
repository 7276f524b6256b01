//! Cells that reach a kernel as a pointer, on targets that cannot run here.

use anyhow::ensure;
use passmill_tests::{Llvm, Result, Run, Suite};

use crate::expander;

const SOURCE: &str = "
    struct ref { const int *p; };
    struct big { int v[40]; };
    int held(struct ref cell) { return *cell.p; }
    int bare(const int *cell) { return *cell; }
    struct big big(struct big cell) { cell.v[cell.v[0] & 31] += 1; return cell; }";

pub(crate) fn add_tests(mut suite: Suite) -> Suite {
    // With each, the kernels of which only `kernels` could tell.
    for (version, target, unclear) in [
        (14, "x86_64-linux-gnu", ""),
        (22, "x86_64-linux-gnu", ""),
        (16, "i686-linux-gnu", ""),
        (16, "armv7-linux-gnueabihf", ""),
        (16, "wasm32", ""),
        (16, "nvptx64", ""),
        (14, "amdgcn-amd-amdhsa", ""),
        (22, "amdgcn-amd-amdhsa", ""),
        (14, "aarch64-linux-gnu", "big"),
        (16, "aarch64-linux-gnu", "bare big"),
        (22, "aarch64-linux-gnu", ""),
        (16, "x86_64-pc-windows-msvc", "bare big"),
        (22, "x86_64-pc-windows-msvc", ""),
        (22, "riscv64", ""),
    ] {
        let name = format!("pointers clang-{version} {target}");
        suite = suite.named(name, move || each_gets_its_own(version, target, unclear));
    }
    suite
}

/// The body of `NAME.expand`, and the warnings.
fn expand(llvm: Llvm, ir: &str, name: &str, cell: &str) -> Result<(String, String)> {
    let signature = r#"["kernel", "in", "out"]"#;
    let kernels =
        format!("kernels=[{{name={name:?}, signature={signature}, inputs=[{{{cell}}}]}}]");
    let outcome = expander(&[&kernels])?.succeed_with(ir)?;
    let output = outcome.text();
    llvm.accepts(&output)?;
    let (_, rest) = output.split_once(".expand(").expect("it is expanded");
    let (body, _) = rest.split_once("\n}").expect("it ends");
    Ok((body.to_owned(), outcome.stderr))
}

fn each_gets_its_own(version: u32, target: &str, unclear: &str) -> Result<()> {
    let llvm = Llvm::find(version)?;
    for level in ["-O0", "-O2"] {
        let ir = llvm.compile_c(SOURCE, &[level, "-w", "-nogpulib", "-target", target])?;
        for name in ["held", "bare", "big"] {
            let (mut body, mut warnings) = expand(llvm, &ir, name, "")?;
            if unclear.contains(name) {
                ensure!(warnings.contains("by-reference"), "{name} has no warning");
                let cell = format!("by-reference = {}", name == "big");
                (body, warnings) = expand(llvm, &ir, name, &cell)?;
            }
            assert_eq!(warnings, "");
            // On NVPTX even a struct of one pointer is `byval`.
            let is_in_memory = name == "big" || name == "held" && target == "nvptx64";
            assert_eq!(body.contains("%input = load"), !is_in_memory, "{body}");
            // A buffer is not in the stack's address space, and `byref` states the cell's size.
            ensure!(!body.contains("addrspacecast"), "{body}");
            if name == "big" && target.starts_with("amdgcn") {
                ensure!(body.contains(", i64 160, i1 false)"), "{body}");
                ensure!(!body.contains("%instep to"), "{body}");
            }
        }
    }
    Ok(())
}

//! The reader's own test files are valid IR, for LLVM and for the verifier.

use std::fs;

use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Llvm, Result, Run, corpus, need, passmill, repository};

#[test]
fn llvm_accepts_every_construct_as_it_is_printed() -> Result<()> {
    for path in corpus::ll_files(&repository().join("ir-core/tests/text/files"))? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let llvm = need!(Llvm::find(name["llvm".len()..][..2].parse()?));
        let output = passmill()
            .arg("run")
            .arg(&path)
            .args(["--passes", ""])
            .text()?;
        ensure_same_lines(fs::read(&path)?, &output)?;
        llvm.accepts(output)?;
    }
    Ok(())
}

/// LLVM's choice between decimal and hexadecimal depends on how it rounds.
#[test]
fn floats_are_spelled_as_llvm_spells_them() -> Result<()> {
    let llvm = need!(Llvm::find(22));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut ir = String::from("source_filename = \"floats\"\n");
    for index in 0..3000 {
        let digits = 10_u32.pow(rng.u32(1..8));
        let exponent = if index % 2 == 0 {
            rng.i32(-8..8)
        } else {
            rng.i32(-325..305)
        };
        let value: f64 = format!("{}e{exponent}", rng.u32(..digits)).parse()?;
        for (ty, value) in [("double", value), ("float", f64::from(-value as f32))] {
            ir += &format!("@{ty}{index} = global {ty} 0x{:016X}\n", value.to_bits());
        }
    }
    let output = passmill().args(["run", "-", "--passes", ""]).pipe(&ir)?;
    ensure_same_lines(llvm.opt(&ir, &[])?, output)
}

//! Floats of every format, read and printed beside LLVM 23.

use passmill_ir::FloatKind;
use passmill_ir::text::{self, ReadOptions};
use passmill_tests::{Llvm, Result, need};

fn literals(kind: FloatKind, random: &mut fastrand::Rng) -> Vec<String> {
    let fixed = [
        "0.0",
        "-0.0",
        "0.1",
        "0.3",
        "0.7",
        "1.0e3",
        "+2.5",
        "0x1.8p1",
        "-0x1.0p-14",
        "+inf",
        "-inf",
        "+qnan",
        "-qnan",
    ];
    let mut literals = Vec::from(fixed.map(str::to_owned));
    if kind != FloatKind::PpcFp128 {
        literals.extend(["+nan(0x1)", "-snan(0x1A)"].map(str::to_owned));
    }
    for _ in 0..300 {
        literals.push(format!(
            "{}.{}e{}",
            random.u8(1..10),
            random.u32(..100_000),
            random.i8(-4..4)
        ));
        // Of the two widest formats, not all bits are numbers.
        if !matches!(kind, FloatKind::X86Fp80 | FloatKind::PpcFp128) {
            let bits = random.u128(..) >> (128 - kind.bits());
            literals.push(format!("f0x{bits:00$X}", kind.bits() as usize / 4));
        }
    }
    literals
}

#[test]
fn floats_are_rounded_and_printed_as_llvm_23_does() -> Result<()> {
    let llvm = need!(Llvm::find(23));
    let (mut random, mut source) = (fastrand::Rng::with_seed(23), String::new());
    for &kind in FloatKind::ALL {
        for (index, literal) in literals(kind, &mut random).iter().enumerate() {
            source += &format!("@{0}.{index} = global {0} {literal}\n", kind.keyword());
        }
    }
    let ours = String::from_utf8(text::to_bytes(
        &text::read(source.as_bytes(), &ReadOptions::default())?.module,
    ))?;
    let theirs = llvm.opt(&source, &[])?;
    let theirs: Vec<_> = theirs
        .lines()
        .filter(|line| line.starts_with('@'))
        .collect();
    assert_eq!(ours.lines().count(), theirs.len());
    for (ours, theirs) in ours.lines().zip(theirs) {
        assert_eq!(ours, theirs);
    }
    Ok(())
}

#[test]
fn a_float_that_its_type_cannot_hold_is_refused() {
    for literal in [
        "1.0e39",
        "1.0e-46",
        "f0x1",
        "inf",
        "+nan",
        "0x1p3",
        "0x3FB999999999999A",
    ] {
        let source = format!("@g = global float {literal}");
        assert!(
            text::read(source.as_bytes(), &ReadOptions::default()).is_err(),
            "{literal}"
        );
    }
}

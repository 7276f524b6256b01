//! Seeded property tests of the reader, the verifier and the writer together.

mod compare;
mod generate;
mod survives;
mod vandalise;

use passmill_ir::text::{ReadOptions, read, to_bytes};
use passmill_ir::verify::verify_module;
use passmill_ir::{Dialect, Module};
use passmill_tests::{Llvm, Result, Run, ir_text, need};

/// Has the instructions that the generator does not make.
const SAMPLE: &[u8] = include_bytes!("sample.ll");

#[track_caller]
fn read_valid(source: &[u8], llvm: u32) -> Module {
    let options = ReadOptions {
        llvm: Some(llvm),
        ..ReadOptions::default()
    };
    let text = String::from_utf8_lossy(source);
    let module = read(source, &options)
        .unwrap_or_else(|error| panic!("{error:?}\n{text}"))
        .module;
    assert_eq!(verify_module(&module).faults, [], "{text}");
    module
}

#[test]
fn a_generated_module_is_read_back_as_it_was_built() {
    for seed in 0..200 {
        let llvm = [14, 22][seed as usize % 2];
        let built = generate::module(seed, Dialect::of_llvm(llvm));
        assert_eq!(verify_module(&built).faults, [], "seed {seed}");
        let printed = to_bytes(&built);
        let back = read_valid(&printed, llvm);
        compare::assert_same(&built, &back, seed);
        assert!(to_bytes(&back) == printed, "seed {seed}");
    }
}

#[test]
fn llvm_accepts_generated_modules() -> Result<()> {
    for seed in 0..30 {
        let version = [14, 22][seed as usize % 2];
        need!(Llvm::find(version))
            .accepts(to_bytes(&generate::module(seed, Dialect::of_llvm(version))))?;
    }
    Ok(())
}

#[test]
fn llvm_stress_comes_back_line_for_line() -> Result<()> {
    for version in [13, 16, 22] {
        let llvm = need!(Llvm::find(version));
        for seed in 0..12 {
            let source = llvm
                .tool("llvm-stress")?
                .arg(format!("-seed={seed}"))
                .arg("-size=400")
                .text()?;
            ir_text::ensure_same_lines(&source, to_bytes(&read_valid(source.as_bytes(), version)))?;
        }
    }
    Ok(())
}

#[test]
fn damaged_text_is_refused_or_survives() {
    let words: Vec<&[u8]> = SAMPLE.split_inclusive(u8::is_ascii_whitespace).collect();
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut damaged = words.clone();
        let [at, other] = [(); 2].map(|()| random.usize(..words.len()));
        match seed % 4 {
            0 => damaged[at] = b"",
            1 => damaged[at] = words[other],
            2 => damaged.insert(at, words[other]),
            _ => damaged.truncate(at),
        }
        survives::check(&damaged.concat());
    }
}

/// A pass can make any edit. The verifier must cope, and what it accepts must be readable.
#[test]
fn random_edits_are_refused_or_survive() {
    let mut accepted = 0;
    for seed in 0..1500 {
        let mut module = read_valid(SAMPLE, 22);
        vandalise::edit(&mut module, &mut fastrand::Rng::with_seed(seed));
        survives::analyse(&module);
        if verify_module(&module).faults.is_empty() {
            read_valid(&to_bytes(&module), 22);
            accepted += 1;
        }
    }
    assert!((100..1400).contains(&accepted), "{accepted}");
}

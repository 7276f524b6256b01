//! The schema's numbers for bitcode, both ways, under the first or the last LLVM of each row.

#[path = "../../../tests/schema/samples.rs"]
mod samples;

use passmill_bitcode::{ReadOptions, read, write};
use passmill_ir::text::to_bytes;
use passmill_tests::ir_text::{ensure_same_lines, without_comments};
use passmill_tests::{Llvm, Result, Run, need};
use rayon::prelude::*;
use samples::Sample;

use crate::assemble;

/// Some LLVM that reads these as text cannot write them as bitcode, or cannot read them back.
const BROKEN_IN_LLVM: [&str; 3] = ["hybrid_patchable", "noprofile", "dso_local_equivalent"];

/// Our text of LLVM's bitcode shows that the reader has the numbers right, and then our bitcode that
/// the writer has.
fn ensure_both_ways(llvm: Llvm, source: &str) -> Result<()> {
    let theirs = assemble(llvm.version(), source)?;
    let module = read(&theirs, &ReadOptions::default())?.module;
    let (text, ours) = (to_bytes(&module), write(&module)?.to_vec());
    let print = |bitcode: &[u8]| -> Result<_> {
        Ok(without_comments(llvm.tool("llvm-dis")?.pipe(bitcode)?))
    };
    // Equal bytes spare starting LLVM again.
    let again = assemble(llvm.version(), &text)?;
    let expected = print(&theirs)?;
    if again != theirs {
        ensure_same_lines(&expected, &print(&again)?)?;
    }
    ensure_same_lines(&expected, &print(&ours)?)
}

#[test]
fn each_row_survives_bitcode() -> Result<()> {
    let kinds = [
        samples::attributes,
        samples::conventions,
        samples::operations,
        samples::types,
        samples::features,
    ];
    let all: Vec<Sample> = kinds.iter().flat_map(|kind| kind()).collect();
    let all = all
        .iter()
        .filter(|(source, _)| !BROKEN_IN_LLVM.iter().any(|word| source.contains(word)));
    let mut trials = Vec::new();
    for (index, (source, versions)) in all.enumerate() {
        let ends = [versions.iter().next(), versions.iter().next_back()];
        if let Some(version) = ends[index % 2] {
            trials.push((need!(Llvm::find(version)), source));
        }
    }
    let mistakes = trials.into_par_iter().filter_map(|(llvm, source)| {
        let error = ensure_both_ways(llvm, source).err()?;
        Some(format!("LLVM {}, {source:?}: {error:#}", llvm.version()))
    });
    let mistakes: Vec<_> = mistakes.collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
    Ok(())
}

//! The schema's rows, against the real tools on both sides of each first and last version.

mod floats;
mod samples;

use passmill_ir::schema::Versions;
use passmill_ir::text::{self, ReadOptions};
use passmill_ir::verify::verify_module;
use passmill_tests::{Llvm, Result, need};
use rayon::prelude::*;
use samples::Sample;

/// The oldest and the newest LLVM, and the neighbours that differ in whether they read something.
fn boundaries(versions: Versions) -> impl Iterator<Item = u32> {
    Versions::ALL.iter().filter(move |&llvm| {
        let mut neighbours = Versions::ALL
            .iter()
            .filter(|other| other.abs_diff(llvm) == 1);
        [Versions::OLDEST, Versions::NEWEST].contains(&llvm)
            || neighbours.any(|other| versions.contains(other) != versions.contains(llvm))
    })
}

/// What is wrong: the row, or our verdict on what we print for this LLVM.
fn mistake(llvm: Llvm, (source, versions): &Sample) -> Option<String> {
    let verdict = llvm.accepts(source);
    if verdict.is_ok() != versions.contains(llvm.version()) {
        return Some(format!("the row says {versions}: {verdict:?}"));
    }
    let options = ReadOptions {
        llvm: Some(llvm.version()),
        ..ReadOptions::default()
    };
    let module = match text::read(source.as_bytes(), &options) {
        Ok(parsed) => parsed.module,
        Err(error) => return Some(error.message),
    };
    let (report, output) = (verify_module(&module), text::to_bytes(&module));
    let is_promised = report.is_valid() && report.readers.unread.is_empty();
    let is_read = if output == source.as_bytes() {
        verdict.is_ok()
    } else {
        llvm.accepts(&output).is_ok()
    };
    (is_promised != is_read || (verdict.is_ok() && !is_read))
        .then(|| format!("we say {report:?} of\n{}", String::from_utf8_lossy(&output)))
}

fn check(samples: &[Sample]) -> Result<()> {
    let mut trials = Vec::new();
    for sample in samples {
        for version in boundaries(sample.1) {
            trials.push((need!(Llvm::find(version)), sample));
        }
    }
    let mistakes = trials.into_par_iter().filter_map(|(llvm, sample)| {
        Some(format!(
            "LLVM {}, {:?}: {}",
            llvm.version(),
            sample.0,
            mistake(llvm, sample)?
        ))
    });
    let mistakes: Vec<_> = mistakes.collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
    Ok(())
}

#[test]
fn attributes() -> Result<()> {
    check(&samples::attributes())
}

#[test]
fn conventions() -> Result<()> {
    check(&samples::conventions())
}

#[test]
fn operations() -> Result<()> {
    check(&samples::operations())
}

#[test]
fn types() -> Result<()> {
    check(&samples::types())
}

#[test]
fn features() -> Result<()> {
    check(&samples::features())
}

#[test]
fn attributes_and_conventions_are_printed_as_llvm_23_prints_them() -> Result<()> {
    let llvm = need!(Llvm::find(23));
    let numbered = (0..140)
        .filter(|&number| number != 83)
        .map(|number| format!("declare cc {number} void @f(i1)"));
    let with_arguments = samples::attributes().into_iter().map(|sample| sample.0);
    let sources = with_arguments.filter(|text| {
        text.starts_with("declare") && !text.contains('\n') && text.matches('(').count() > 1
    });
    let declarations = sources.chain(numbered).enumerate();
    let declarations = declarations.map(|(index, text)| text.replace("@f", &format!("@f{index}")));
    let source = declarations
        .collect::<Vec<_>>()
        .join("\n")
        .replace("i32*", "ptr")
        .replace("i8*", "ptr");
    let options = ReadOptions {
        llvm: Some(23),
        ..ReadOptions::default()
    };
    let ours = text::to_bytes(&text::read(source.as_bytes(), &options)?.module);
    let lines = |text: &str| -> Vec<String> {
        let lines = text.lines().filter(|line| line.starts_with(['d', 'a']));
        lines.map(|line| line.replace("  ", " ")).collect()
    };
    assert_eq!(
        lines(&String::from_utf8(ours)?),
        lines(&llvm.opt(&source, &[])?)
    );
    Ok(())
}

#[test]
fn a_module_that_no_one_llvm_reads_is_noticed() {
    let [old, new] = [
        "alloca i8",
        "load atomic <2 x i32>, ptr null monotonic, align 8",
    ];
    let function = |name, body: &str| format!("define void @{name}() {{\n{body}\nret void\n}}\n");
    for functions in [
        function("f", &[old, new].join("\n")),
        function("f", old) + &function("g", new),
    ] {
        let source = format!("target triple = \"amdgcn\"\n{functions}");
        let parsed = text::read(source.as_bytes(), &ReadOptions::default()).unwrap();
        assert_eq!(verify_module(&parsed.module).readers.unread.len(), 1);
    }
}

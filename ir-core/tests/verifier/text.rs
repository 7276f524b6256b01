//! Runs the files in `cases/`.
//!
//! Blank lines divide a file into modules. A line that is at fault ends in `; error: TEXT`, or in
//! `; strips: TEXT` for debug info, where TEXT is part of the message. LLVM 22 must come to the
//! same verdict, or the version that a line `; llvm N` names. What follows a line `; shared` is
//! added to every module of the file.

use std::path::Path;

use passmill_ir::text::{ReadOptions, read};
use passmill_ir::verify::{FaultKind, retry_as_opaque, verify_module};
use passmill_tests::{Llvm, Result, Run, need};

struct Case {
    source: String,
    expected: Vec<(usize, FaultKind, String)>,
}

fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verifier/cases");
    let mut cases = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let (modules, shared) = text.split_once("\n\n; shared\n").unwrap_or((&text, ""));
        for module in modules.split("\n\n") {
            let source = format!("{module}\n{shared}");
            let expected = source.lines().enumerate().filter_map(|(index, line)| {
                let marked =
                    |mark, kind| Some((index + 1, kind, line.split_once(mark)?.1.to_owned()));
                marked("; error: ", FaultKind::Invalid)
                    .or_else(|| marked("; strips: ", FaultKind::DebugInfo))
            });
            cases.push(Case {
                expected: expected.collect(),
                source,
            });
        }
    }
    assert!(cases.len() > 100);
    cases
}

/// The faults with their lines. The reader finds some of them before the verifier can.
fn faults(source: &str) -> Vec<(usize, FaultKind, String)> {
    let line = |offset: usize| source[..offset].matches('\n').count() + 1;
    match read(source.as_bytes(), &ReadOptions::default()) {
        Err(error) => vec![(line(error.offset), FaultKind::Invalid, error.message)],
        Ok(parsed) => {
            let faults = verify_module(&parsed.module).faults.into_iter();
            faults
                .map(|fault| {
                    (
                        fault.offset.map_or(0, |offset| line(offset as usize)),
                        fault.kind,
                        fault.message,
                    )
                })
                .collect()
        }
    }
}

#[test]
fn each_fault_is_found_on_its_line() {
    let mut failures = String::new();
    for Case { source, expected } in cases() {
        let found = faults(&source);
        let agrees = found.len() == expected.len()
            && found.iter().zip(&expected).all(|(found, expected)| {
                (found.0, found.1) == (expected.0, expected.1) && found.2.contains(&expected.2)
            });
        if !agrees {
            failures += &format!("{source}found {found:?}\n\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn llvm_comes_to_the_same_verdicts() -> Result<()> {
    let mut failures = String::new();
    for Case { source, expected } in cases() {
        let version = source
            .lines()
            .find_map(|line| line.strip_prefix("; llvm ")?.parse().ok());
        let llvm = need!(Llvm::find(version.unwrap_or(22)));
        let outcome = llvm
            .tool("llvm-as")
            .unwrap()
            .arg("-disable-output")
            .outcome_with(&source)
            .unwrap();
        let verdict = match outcome.status.success() {
            true => outcome
                .stderr
                .contains("ignoring")
                .then_some(FaultKind::DebugInfo),
            false => Some(FaultKind::Invalid),
        };
        if verdict != expected.first().map(|fault| fault.1) {
            failures += &format!("{source}LLVM says {verdict:?}: {}\n\n", outcome.stderr);
        }
    }
    assert!(failures.is_empty(), "{failures}");
    Ok(())
}

#[test]
fn a_module_whose_pointees_alone_are_wrong_is_read_as_opaque() {
    let retry = |source: &str| {
        let options = ReadOptions::default();
        let parsed = read(source.as_bytes(), &options).unwrap();
        let report = verify_module(&parsed.module);
        assert!(!report.is_valid());
        retry_as_opaque(source.as_bytes(), &options, &parsed, &report)
    };
    let (opaque, _) = retry("declare void @f(i8* byval(i32))").unwrap();
    assert!(!opaque.module.tables.dialect.has_typed_pointers());
    assert!(opaque.warnings[0].message.ends_with("read as opaque"));
    assert!(retry("declare void @f(i8* zeroext)").is_none());
}

#[test]
fn faults_of_a_large_module_are_in_module_order_and_limited() {
    let padding = "  fence seq_cst\n".repeat(200);
    let source: String = (0..120)
        .map(|n| format!("define void @f{n}() {{\n{padding}  fence monotonic\n  ret void\n}}\n"))
        .collect();
    let report = verify_module(
        &read(source.as_bytes(), &ReadOptions::default())
            .unwrap()
            .module,
    );
    let functions: Vec<_> = report
        .faults
        .iter()
        .map(|fault| fault.symbol.unwrap().index())
        .collect();
    assert_eq!(functions, (0..50).collect::<Vec<_>>());
    assert_eq!(report.omitted, 70);
}

//! Checks the rows of the intrinsics against the `opt` of each LLVM.

mod accesses;
mod attributes;
mod names;
mod sample;
mod signatures;

use std::process::Command;

use passmill_ir::schema::Versions;
use passmill_tests::{Outcome, Result, Run, need, tool};

/// Fails with all that `check` finds wrong, in any LLVM.
fn for_each_llvm(mut check: impl FnMut(u32) -> Result<Vec<String>>) -> Result<()> {
    let mut faults = Vec::new();
    for version in Versions::ALL.iter() {
        need!(tool(&format!("opt-{version}")));
        let found = check(version)?.into_iter();
        faults.extend(found.map(|fault| format!("LLVM {version}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

/// Has one LLVM read, verify and print a module.
fn opt(version: u32, source: &str) -> Result<Outcome> {
    let mut opt = Command::new(tool(&format!("opt-{version}"))?);
    // Finding the names for a crash's stack takes seconds.
    opt.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    opt.arg("-S").outcome_with(source)
}

/// The declarations as one LLVM prints them, each with its function attributes in place.
fn reprinted(version: u32, declarations: &str) -> Result<Vec<String>> {
    let outcome = opt(version, declarations)?;
    assert!(outcome.status.success(), "{version}: {}", outcome.stderr);
    let text = String::from_utf8(outcome.stdout)?;
    let groups: Vec<_> = (text.lines())
        .filter_map(|line| line.strip_prefix("attributes #")?.split_once(" = "))
        .collect();
    let expand = |line: &str| match line.rsplit_once(" #") {
        Some((head, number)) => {
            let group = groups.iter().find(|group| group.0 == number).unwrap();
            format!("{head} {}", group.1)
        }
        None => line.to_owned(),
    };
    let lines = text.lines().filter(|line| line.starts_with("declare"));
    Ok(lines.map(expand).collect())
}

/// The name in a declaration.
fn declared_name(declaration: &str) -> &str {
    declaration
        .split(['@'])
        .nth(1)
        .unwrap()
        .split('(')
        .next()
        .unwrap()
}

//! No LLVM has an intrinsic that the rows lack, and each upgrades the forms that they say.

use std::collections::BTreeSet;
use std::process::Command;

use passmill_ir::schema::intrinsics;
use passmill_tests::{Result, Run, tool};

use crate::sample::{Sample, tables_of};
use crate::{declared_name, for_each_llvm, opt, reprinted};

/// The first words of the intrinsics that belong to a target.
const TARGETS: &str = "aarch64 amdgcn arm avr bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 \
                       spv ve wasm x86 xcore";

/// The strings in an LLVM's code that look like names of intrinsics.
fn names_in_binary(version: u32) -> Result<BTreeSet<String>> {
    let opt = tool(&format!("opt-{version}"))?.canonicalize()?;
    let libraries = Command::new(tool("ldd")?).arg(&opt).text()?;
    let mut libraries = libraries.split_whitespace();
    let library = libraries.find(|word| word.contains("/libLLVM-") || word.contains("/libLLVM."));
    let mut grep = Command::new(tool("grep")?);
    grep.env("LC_ALL", "C")
        .args(["-zo", r"llvm\.[A-Za-z0-9_.]*[a-z0-9]$"]);
    let found = grep.arg(library.map_or(opt, Into::into)).text()?;
    let is_general = |name: &&str| {
        let first = name.split('.').nth(1);
        first.is_some_and(|first| !TARGETS.split_whitespace().any(|target| target == first))
    };
    Ok(found
        .split('\0')
        .filter(is_general)
        .map(str::to_owned)
        .collect())
}

#[test]
fn every_intrinsic_of_each_llvm_has_a_row() -> Result<()> {
    for_each_llvm(|version| {
        let names = names_in_binary(version)?;
        assert!(names.contains("llvm.sqrt"), "{version}");
        let tables = tables_of(version);
        let (mut calls, mut declarations, mut longer) = (String::new(), String::new(), Vec::new());
        for name in &names {
            let mut rows = intrinsics::named(name.as_bytes());
            match rows.find(|row| row.knowers().contains(version)) {
                Some(row) if name["llvm.".len()..] == *row.name => {}
                // LLVM must take the rest of the name for types, and so correct it.
                Some(row) => {
                    let mut sample = Sample::new(&tables, row);
                    if row.own.contains(version) && sample.name != *name {
                        sample.name.clone_from(name);
                        declarations += &sample.declaration(&tables);
                        longer.push(name);
                    }
                }
                // It is the name of metadata or the like, so any signature must do.
                None => {
                    let call = format!("  call i7 @{name}()\n  ret void");
                    calls +=
                        &format!("declare i7 @{name}()\ndefine void @f.{name}() {{\n{call}\n}}\n");
                }
            }
        }
        let printed = reprinted(version, &declarations)?;
        longer.retain(|name| printed.iter().any(|line| declared_name(line) == *name));
        let outcome = opt(version, &calls)?;
        let refusal = (!outcome.status.success()).then_some(outcome.stderr);
        Ok(longer
            .into_iter()
            .map(|name| format!("it has {name}"))
            .chain(refusal)
            .collect())
    })
}

#[test]
fn each_llvm_upgrades_the_forms_that_the_rows_say() -> Result<()> {
    for_each_llvm(|version| {
        let tables = tables_of(version);
        let mut faults = Vec::new();
        let old = intrinsics::all().filter(|row| row.upgraded.contains(version));
        let mut rounds: Vec<Vec<Sample>> = Vec::new();
        for row in old {
            let rank = row.and_later().count() - 1;
            rounds.resize_with(rounds.len().max(rank + 1), Vec::new);
            rounds[rank].push(Sample::new(&tables, row));
        }
        for samples in rounds {
            let source: String = samples.iter().map(|it| it.declaration(&tables)).collect();
            let printed = reprinted(version, &source)?;
            // What it takes for a plain function stays as it is, with no attributes.
            let is_plain = |sample: &&Sample| {
                let mut lines = printed.iter().filter(|line| line.ends_with(')'));
                !sample.row.effects.is_empty()
                    && lines.any(|line| declared_name(line) == sample.name)
            };
            let plain = samples.iter().filter(is_plain);
            faults.extend(plain.map(|sample| format!("it does not know {}", sample.name)));
        }
        Ok(faults)
    })
}

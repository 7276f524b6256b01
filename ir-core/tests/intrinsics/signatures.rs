//! Each LLVM takes a call of each row exactly where the rows say so.

use passmill_ir::Tables;
use passmill_ir::schema::intrinsics::{self, Intrinsic};
use passmill_tests::Result;

use crate::sample::{Sample, tables_of};
use crate::{for_each_llvm, opt};

/// How LLVM starts a complaint about a declaration's name or type, in lower case. What it says of
/// the arguments' values is ignored, since they are made up.
const COMPLAINTS: [&str; 7] = [
    "intrinsic has incorrect",
    "intrinsic name not mangled",
    "intrinsic was not defined with variable",
    "callsite was not defined with variable",
    "intrinsic return type",
    "intrinsic return struct",
    "intrinsic argument",
];

#[test]
fn each_llvm_reads_the_signatures_that_the_rows_say() -> Result<()> {
    let mut crashers = Vec::new();
    for_each_llvm(|version| {
        let tables = tables_of(version);
        // Two forms of one name cannot be in one module.
        let (mut read, mut refused): (Vec<Vec<Sample>>, Vec<Sample>) = Default::default();
        for row in intrinsics::all() {
            let sample = Sample::new(&tables, row);
            let readers = tables
                .intrinsic_reading(sample.name.as_bytes(), sample.function_type)
                .readers;
            if readers.contains(version) {
                let rank = intrinsics::forms(row.name)
                    .iter()
                    .position(|form| form == row);
                read.resize_with(read.len().max(rank.unwrap() + 1), Vec::new);
                read[rank.unwrap()].push(sample);
            } else {
                refused.push(sample);
            }
        }
        let mut faults = Vec::new();
        for samples in read {
            let (alone, together): (Vec<_>, Vec<_>) = samples
                .into_iter()
                .partition(|sample| crashers.contains(&sample.row));
            for samples in alone.chunks(1).chain([&together[..]]) {
                find_refused(version, &tables, samples, &mut crashers, &mut faults)?;
            }
        }
        for sample in refused {
            let source = sample.declaration(&tables) + &sample.caller(&tables);
            if opt(version, &source)?.status.success() {
                faults.push(format!("it reads {}", sample.declaration(&tables).trim()));
            }
        }
        Ok(faults)
    })
}

/// Tries all at once, and then each half if LLVM complains or crashes.
fn find_refused(
    version: u32,
    tables: &Tables,
    samples: &[Sample],
    crashers: &mut Vec<&Intrinsic>,
    faults: &mut Vec<String>,
) -> Result<()> {
    let text = |sample: &Sample| sample.declaration(tables) + &sample.caller(tables);
    let outcome = opt(version, &samples.iter().map(text).collect::<String>())?;
    let messages = outcome.stderr.to_lowercase();
    let complaint = messages.lines().find(|line| {
        line.contains("<stdin>:") || COMPLAINTS.iter().any(|complaint| line.contains(complaint))
    });
    match (samples, complaint) {
        (_, None) if outcome.status.code().is_some() => {}
        // It got past the signature, to an argument that it did not expect.
        ([] | [_], None) => crashers.extend(samples.iter().map(|sample| sample.row)),
        ([sample], Some(complaint)) => {
            faults.push(format!(
                "{}: {complaint}",
                sample.declaration(tables).trim()
            ));
        }
        _ => {
            let (first, second) = samples.split_at(samples.len() / 2);
            find_refused(version, tables, first, crashers, faults)?;
            find_refused(version, tables, second, crashers, faults)?;
        }
    }
    Ok(())
}

//! Planting a fault of one instruction in each program.

use std::fs;

use anyhow::{Result, ensure};
use fastrand::Rng;
use passmill_tests::artifacts::target_dir;
use passmill_tests::csmith::Program;
use passmill_tests::{Llvm, Run, cpu_limited};

use super::tally::Tally;
use super::{Programs, ir_of};

/// Parts of an instruction, and what a fault puts in their place.
const SWAPS: [(&str, &str); 16] = [
    ("= add ", "= sub "),
    ("= sub ", "= add "),
    ("= mul ", "= add "),
    ("= and ", "= or "),
    ("= or i", "= and i"),
    ("= xor ", "= or "),
    ("= lshr ", "= ashr "),
    ("= ashr ", "= lshr "),
    ("= shl i", "= lshr i"),
    ("= sext ", "= zext "),
    ("= zext i", "= sext i"),
    ("icmp eq ", "icmp ne "),
    ("icmp ne ", "icmp eq "),
    ("icmp slt ", "icmp sle "),
    ("icmp sgt ", "icmp ugt "),
    ("icmp ult ", "icmp ule "),
];

/// How many faults are tried in one program until one changes what it prints.
const TRIES: usize = 4;

/// The wrong instructions that can be made of one.
fn faults_of(line: &str) -> Vec<String> {
    let swapped = SWAPS.iter().filter(|(old, _)| line.contains(old));
    let mut faults: Vec<String> = swapped
        .map(|(old, new)| line.replacen(old, new, 1))
        .collect();
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        ["store", ty, value, ..] if ty.starts_with('i') => {
            let number = value.trim_end_matches(',').parse::<i64>().ok();
            faults.push(String::new());
            faults.extend(
                number.map(|it| line.replacen(&format!(" {value}"), &format!(" {},", it ^ 1), 1)),
            );
        }
        ["br", "i1", condition, "label", yes, "label", no, ..] => {
            let [yes, no] = [yes, no].map(|label| label.trim_end_matches(','));
            faults.push(format!("  br i1 {condition} label {no}, label {yes}"));
        }
        [_, "=", "add" | "and" | "xor" | "mul" | "icmp", .., last] => {
            let start = line.strip_suffix(last).unwrap_or(line);
            faults.extend(
                last.parse::<i64>()
                    .map(|number| format!("{start}{}", number ^ 1)),
            );
        }
        _ => {}
    }
    faults
}

/// A module with one fault, outside csmith's library of safe arithmetic, of which little runs.
fn plant(ir: &str, random: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = ir.lines().collect();
    let (mut is_inside, mut faults) = (false, Vec::new());
    for (number, line) in lines.iter().enumerate() {
        if line.starts_with("define ") {
            is_inside = !line.contains("@safe_");
        } else if is_inside && line.starts_with("  ") {
            faults.extend(faults_of(line).into_iter().map(|fault| (number, fault)));
        }
    }
    let (number, fault) = random.choice(&faults)?;
    lines[*number] = fault;
    Some(lines.join("\n"))
}

/// What a program prints, or else that it crashes or does not end.
fn printed(ir: &str) -> Result<String> {
    let (llvm, flags) = (
        Llvm::find(22)?,
        ["-O0", "-jit-kind=mcjit", "-relocation-model=pic"],
    );
    llvm.key("lli", &flags)?
        .with("faulty")
        .with(ir)
        .text_or(|| {
            let outcome = cpu_limited(llvm.path("lli")?, 1)
                .args(flags)
                .outcome_with(ir)?;
            ensure!(!outcome.stderr.contains("error:"), "{}", outcome.stderr);
            Ok(outcome.text())
        })
}

/// How many faults were planted, and whether `compare` finds the last if it changes the output.
fn judge(program: &Program) -> Result<(usize, Option<bool>)> {
    let (ir, mut random) = (ir_of(program)?, Rng::with_seed(program.seed));
    for planted in 1..=TRIES {
        // The optimiser leaves nothing but a call of `printf` of some programs.
        let Some(faulty) = plant(&ir, &mut random) else {
            return Ok((0, None));
        };
        let output = printed(&faulty)?;
        if output != program.expected {
            let is_found = !Tally::of_texts(&ir, &faulty)?.alarms.is_empty();
            if !is_found {
                let folder = target_dir().join(format!("missed-faults/{}", program.seed));
                fs::create_dir_all(&folder)?;
                fs::write(folder.join("before.ll"), ir)?;
                fs::write(folder.join("after.ll"), faulty)?;
                println!("{}: missed, and prints {output:?}", folder.display());
            }
            return Ok((planted, Some(is_found)));
        }
    }
    Ok((TRIES, None))
}

pub(super) fn execute(programs: &Programs) -> Result<()> {
    let results = programs.map(judge)?;
    let planted: usize = results.iter().map(|it| it.0).sum();
    let visible = results.iter().filter(|it| it.1.is_some()).count();
    let found = results.iter().filter(|it| it.1 == Some(true)).count();
    println!(
        "{planted} faults were planted, {visible} changed the output, and `compare` found {found} of those"
    );
    ensure!(
        visible > 0 && found * 10 >= visible * 9,
        "too few were found"
    );
    Ok(())
}

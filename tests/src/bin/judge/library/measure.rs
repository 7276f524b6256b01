//! The time of one kernel beside LLVM's C API, and the memory of many.
//!
//! Each language has a program that takes `PLUGIN PASSES FILE THREADS RUNS`. It makes that many
//! runs twice over, fails if an output differs from the first, and prints for each round the
//! microseconds of a run in its quickest batch, and its resident pages.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::embedding::{KERNEL, PASS};
use passmill_tests::{Llvm, Run, tool};

use super::{Bench, Face, own_file};

const THREADS: usize = 8;
const PAGE_KIB: f64 = 4.0;
/// The allocator's own ups and downs. In 100,000 runs, a leak of the least block is three times it.
const MOST_GROWTH_KIB: f64 = 1024.0;
const TIMED_RUNS: usize = 2_000;
/// The programs take turns this often, so that a busy moment does not fall on one alone.
const TURNS: usize = 3;

struct Round {
    microseconds: f64,
    kib: f64,
}

fn measure(
    bench: &Bench,
    program: &[PathBuf],
    [passes, file]: [&str; 2],
    [threads, runs]: [usize; 2],
) -> Result<[Round; 2]> {
    let mut command = bench.command(program);
    command.arg(&bench.plugin).args([passes, file]);
    let text = command
        .args([threads, runs].map(|it| it.to_string()))
        .text()?;
    let numbers: Result<Vec<f64>, _> = text.split_whitespace().map(str::parse).collect();
    let numbers: [f64; 4] = (numbers?.try_into().ok()).with_context(|| text.clone())?;
    Ok([0, 2].map(|at| Round {
        microseconds: numbers[at],
        kib: numbers[at + 1] * PAGE_KIB,
    }))
}

/// Has each language make `runs` on many threads, after as many that warm it up.
pub(super) fn soak(bench: &Bench, faces: &[Face], runs: usize) -> Result<()> {
    for Face {
        language,
        measure: program,
        ..
    } in faces
    {
        let [first, second] = measure(bench, program, [PASS, "kernel.ll"], [THREADS, runs])?;
        let (before, after) = (first.kib, second.kib);
        println!(
            "{language}: {runs} runs on {THREADS} threads gave the same bytes; \
             {before} KiB before, {after} KiB after"
        );
        ensure!(after - before <= MOST_GROWTH_KIB, "{language} grows");
    }
    Ok(())
}

pub(super) fn times(bench: &Bench, faces: &[Face]) -> Result<()> {
    let llvm = Llvm::find(22)?;
    let bitcode = llvm.tool("llvm-as")?.succeed_with(KERNEL)?.stdout;
    fs::write(bench.path("kernel.bc"), bitcode)?;
    let with_llvm = [build_with_llvm(bench, llvm)?];
    let mut rows = vec![
        ("libLLVM-22, one context".to_owned(), &with_llvm[..], "kept"),
        (
            "libLLVM-22, a context for each".to_owned(),
            &with_llvm[..],
            "fresh",
        ),
    ];
    for (passes, suffix) in [("", ""), (PASS, ", with the pass")] {
        let row = |face: &Face| format!("{}{suffix}", face.language);
        rows.extend(faces.iter().map(|it| (row(it), &it.measure[..], passes)));
    }
    let mut times = vec![[f64::MAX; 2]; rows.len()];
    for _ in 0..TURNS {
        for ((_, program, passes), times) in rows.iter().zip(&mut times) {
            for (file, least) in ["kernel.ll", "kernel.bc"].into_iter().zip(times) {
                let rounds = measure(bench, program, [passes, file], [1, TIMED_RUNS])?;
                *least = rounds
                    .iter()
                    .map(|it| it.microseconds)
                    .fold(*least, f64::min);
            }
        }
    }
    println!("\n| Through | Text | Bitcode |\n| --- | --- | --- |");
    let mut slower = Vec::new();
    for ((name, _, passes), [text, bitcode]) in rows.iter().zip(&times) {
        println!("| {name} | {text:.1} µs | {bitcode:.1} µs |");
        if passes.is_empty() && (*text > times[0][0] || *bitcode > times[0][1]) {
            slower.push(name);
        }
    }
    ensure!(slower.is_empty(), "slower than LLVM: {slower:?}");
    Ok(())
}

fn build_with_llvm(bench: &Bench, llvm: Llvm) -> Result<PathBuf> {
    let ask = ["--cflags", "--ldflags", "--libs"];
    let (flags, program) = (
        llvm.tool("llvm-config")?.args(ask).text()?,
        bench.path("llvm"),
    );
    let mut cc = Command::new(tool("cc")?);
    cc.arg(own_file("measure.c")).args(flags.split_whitespace());
    cc.args(["-DWITH_LLVM", "-UNDEBUG", "-O2", "-pthread", "-lm", "-o"]);
    cc.arg(&program).succeed().map(|_| program)
}

//! Random C programs made of loops, for testing what analyses or rewrites them.
//!
//! A program has several functions, each a nest of loops over counters of any width and sign. A
//! small interpreter tries arguments near the limits of those types, and keeps those with which
//! the function ends quickly and does nothing undefined. `main` prints a hash for each function.

mod generate;
mod syntax;
mod validate;

use std::fmt::Write;

use anyhow::Result;
use fastrand::Rng;

use self::syntax::{ARRAYS, REACH};
use crate::artifacts::test_plugin;
use crate::{Llvm, Run, passmill};

const FUNCTIONS: usize = 6;

/// Ways from C to IR: clang's flags, and the passes that `opt` runs afterwards. The lighter ones
/// leave narrow counters, unrotated loops and several exits, which `-O2` would clean away.
const FRONT_ENDS: [(&[&str], &str); 7] = [
    (&["-O2", "-fno-unroll-loops", "-fno-vectorize"], ""),
    (&["-O1"], ""),
    (&["-O2"], ""),
    (&["-Os", "-g"], ""),
    (UNOPTIMISED, "sroa,simplifycfg"),
    (UNOPTIMISED, "sroa,early-cse,simplifycfg,loop(loop-rotate)"),
    (
        UNOPTIMISED,
        "sroa,instcombine,simplifycfg,loop-mssa(loop-rotate,licm),simplifycfg",
    ),
];
const UNOPTIMISED: &[&str] = &["-O2", "-Xclang", "-disable-llvm-passes"];

/// The IR of the program for `seed`, which also picks how far it is optimised.
pub fn ir(seed: u64, llvm: Llvm) -> Result<String> {
    let (flags, passes) = FRONT_ENDS[seed as usize % FRONT_ENDS.len()];
    let ir = llvm.compile_c(&source(seed), &[&["-w"], flags].concat())?;
    if passes.is_empty() {
        return Ok(ir);
    }
    let passes = match llvm.version() {
        18.. => passes.replace("instcombine", "instcombine<no-verify-fixpoint>"),
        _ => passes.to_owned(),
    };
    llvm.opt(ir, &[&format!("-passes={passes}")])
}

/// A program that does what `ir` does, with a second latch in each loop.
pub fn with_more_latches(ir: &str) -> Result<String> {
    let mut command = passmill();
    command.args(["run", "-", "--passes", "add-latches", "--plugin"]);
    command.arg(test_plugin("helpers")?).pipe(ir)
}

/// The C text of the program for `seed`.
pub fn source(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let list =
        |item: &dyn Fn(&str, &str) -> String| ARRAYS.map(|(name, ty)| item(name, ty)).concat();
    let parameters = list(&|name, ty| format!(", {ty} *{name}"));
    let parameters = format!("long a, long b, long c{parameters}");
    let mut text = include_str!("prelude.c").to_owned();
    let mut calls = String::new();
    for index in 0..FUNCTIONS {
        let (function, arguments) = loop {
            let function = generate::function(&mut rng);
            let arguments = validate::arguments(&function, &mut rng);
            if !arguments.is_empty() {
                break (function, arguments);
            }
        };
        _ = writeln!(text, "OPAQUE u64 f{index}({parameters}) {{\n{function}}}");
        for triple in arguments {
            let [a, b, c] = triple.map(|argument| argument as u64);
            _ = writeln!(calls, "  {{f{index}, {a}ul, {b}ul, {c}ul}},");
        }
    }
    let storage = list(&|name, ty| format!("  X({ty}, {name})"));
    let pointers = list(&|name, _| format!(", {name} + {REACH}"));
    _ = write!(
        text,
        "static const struct {{ u64 (*f)({parameters}); long a, b, c; }} calls[] = {{\n{calls}}};\n\
         #define ARRAYS(X) {storage}\n#define POINTERS {pointers}\n#define REACH {REACH}\n{}",
        include_str!("main.c")
    );
    text
}

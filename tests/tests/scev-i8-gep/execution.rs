//! Checks what scalar evolution predicts against what programs do.

use std::fmt::Write;

use anyhow::{Context, ensure};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Result, Run, loops, passmill};

/// Counts the checks of each kind that `check-scev` has added, and ends the program at a wrong one.
const RUNTIME: &str = r#"
#include <stdio.h>
#include <stdlib.h>
static long counts[4];
void checked(_Bool is_right, int kind, const char *function) {
  if (!is_right) {
    fprintf(stderr, "a claim of kind %d is wrong in @%s\n", kind, function);
    exit(1);
  }
  counts[kind]++;
}
__attribute__((destructor)) static void report(void) {
  printf("checked %ld %ld %ld %ld\n", counts[0], counts[1], counts[2], counts[3]);
}
"#;

/// Runs a program with checks, and returns how many of each kind it passed.
fn check(ir: &str, llvm: Llvm) -> Result<Vec<u64>> {
    let mut command = passmill();
    command.args(["run", "-", "--passes", "check-scev", "--plugin"]);
    let checking = command.arg(test_plugin("check-scev")?).pipe(ir)?;
    let checking = checking.replace("@checked(i1 ", "@checked(i1 zeroext ");
    let folder = tempfile::tempdir()?;
    let (runtime, program) = (
        folder.path().join("runtime.c"),
        folder.path().join("program"),
    );
    std::fs::write(&runtime, RUNTIME)?;
    llvm.build(checking, &["-w", &runtime.to_string_lossy()], &program)?;
    let output = passmill_tests::cpu_limited(program, 20).text()?;
    let (_, counts) = output.rsplit_once("checked ").context("no report")?;
    counts
        .split_whitespace()
        .map(|count| Ok(count.parse()?))
        .collect()
}

fn ensure_each_kind_ran(counts: &[u64], at_least: u64) -> Result<()> {
    ensure!(
        counts.iter().all(|&count| count >= at_least),
        "few checks ran: {counts:?}"
    );
    Ok(())
}

/// `PASSMILL_SEEDS` asks for more programs.
pub(crate) fn predictions_hold_in_generated_programs() -> Result<()> {
    let seeds = std::env::var("PASSMILL_SEEDS").map_or(Ok(14), |seeds| seeds.parse())?;
    let mut totals = [0; 4];
    for seed in 0..seeds {
        let llvm = Llvm::find([14, 22][seed as usize % 2])?;
        let mut ir = loops::ir(seed, llvm)?;
        if seed % 3 == 0 {
            ir = loops::with_more_latches(&ir)?;
        }
        let counts = check(&ir, llvm).with_context(|| format!("seed {seed}"))?;
        totals
            .iter_mut()
            .zip(counts)
            .for_each(|(total, count)| *total += count);
    }
    ensure_each_kind_ran(&totals, 1000)
}

/// Loops of five bits, with each predicate, step, flag and guard, from every start to every bound.
pub(crate) fn predictions_hold_for_every_start_and_bound() -> Result<()> {
    let (mut ir, mut calls) = (String::new(), String::new());
    for predicate in [
        "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge",
    ] {
        for step in [1, -1, 2, -3, 4, 6] {
            for flag in ["", "nsw", "nuw"] {
                for form in [Form::TestsFirst, Form::Rotated, Form::MustEnd] {
                    let shape = Shape {
                        predicate,
                        step,
                        flag,
                        form,
                    };
                    let name = format!("{predicate}.{step}.{flag}.{form:?}");
                    let valid: String = (0..32 * 32)
                        .map(|pair| shape.verdict(pair / 32, pair % 32))
                        .collect();
                    writeln!(
                        ir,
                        "{}@{name}.valid = constant [1024 x i8] c\"{valid}\"",
                        shape.function(&name)
                    )?;
                    writeln!(calls, "  call void @sweep(ptr @{name}, ptr @{name}.valid)")?;
                }
            }
        }
    }
    write!(ir, "{SWEEP}define i32 @main() {{\n{calls}  ret i32 0\n}}\n")?;
    ensure_each_kind_ran(&check(&ir, Llvm::find(22)?)?, 100_000)
}

/// Calls a function with each pair of arguments that its table marks as valid.
const SWEEP: &str = "
define void @sweep(ptr %f, ptr %valid) noinline optnone {
entry:
  br label %loop
loop:
  %pair = phi i64 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr %valid, i64 %pair
  %mark = load i8, ptr %slot
  %is.valid = icmp eq i8 %mark, 121
  br i1 %is.valid, label %call, label %latch
call:
  %high = lshr i64 %pair, 5
  %start = trunc i64 %high to i5
  %bound = trunc i64 %pair to i5
  call void %f(i5 %start, i5 %bound)
  br label %latch
latch:
  %next = add i64 %pair, 1
  %more = icmp ult i64 %next, 1024
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    /// It tests the phi, and another exit may end it first.
    TestsFirst,
    /// A guard tests the start, and the latch the next value.
    Rotated,
    /// It tests the phi, has no other exit, and is `mustprogress`.
    MustEnd,
}

struct Shape {
    predicate: &'static str,
    step: i32,
    flag: &'static str,
    form: Form,
}

impl Shape {
    /// In which iteration the other exit of [`Form::TestsFirst`] is taken.
    const LIMIT: i32 = 9;

    fn function(&self, name: &str) -> String {
        let Self {
            predicate,
            step,
            flag,
            form,
        } = *self;
        let attributes = if form == Form::MustEnd {
            "mustprogress"
        } else {
            ""
        };
        let (guard, tested) = match form {
            Form::Rotated => (format!("icmp {predicate} i5 %start, %bound"), "%next"),
            _ => ("icmp eq i5 0, 0".into(), "%i"),
        };
        let back = match form {
            Form::TestsFirst => "br i1 %within, label %loop, label %exit",
            _ => "br label %loop",
        };
        format!(
            "define void @{name}(i5 %start, i5 %bound) {attributes} {{
entry:
  %enters = {guard}
  br i1 %enters, label %loop, label %exit
loop:
  %i = phi i5 [ %start, %entry ], [ %next, %latch ]
  %k = phi i8 [ 0, %entry ], [ %k.next, %latch ]
  %next = add {flag} i5 %i, {step}
  %zext = zext i5 %i to i8
  %sext = sext i5 %i to i8
  %stays = icmp {predicate} i5 {tested}, %bound
  br i1 %stays, label %latch, label %exit
latch:
  %k.next = add i8 %k, 1
  %within = icmp ne i8 %k, {}
  {back}
exit:
  ret void
}}
",
            Self::LIMIT
        )
    }

    /// `y` if the loop ends, and branches on no poison.
    fn verdict(&self, start: i32, bound: i32) -> char {
        let signed = |bits: i32| bits << 27 >> 27;
        let holds = |left: i32| {
            let (left, right) = match self.predicate.starts_with('s') {
                true => (signed(left), signed(bound)),
                false => (left, bound),
            };
            match &self.predicate[self.predicate.len() - 2..] {
                "eq" => left == right,
                "ne" => left != right,
                "lt" => left < right,
                "le" => left <= right,
                "gt" => left > right,
                _ => left >= right,
            }
        };
        let mut value = start;
        for iteration in 0..=32 {
            if !holds(value) || self.form == Form::TestsFirst && iteration == Self::LIMIT {
                return 'y';
            }
            let is_poison = match self.flag {
                "nsw" => !(-16..16).contains(&(signed(value) + self.step)),
                "nuw" => value + (self.step & 31) > 31,
                _ => false,
            };
            if is_poison {
                break;
            }
            value = (value + self.step) & 31;
        }
        'n'
    }
}

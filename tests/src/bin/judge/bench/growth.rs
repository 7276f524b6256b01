//! Shapes on which a pass, the host or the verifier could take quadratic time.

use std::io::{self, Write};

use anyhow::Result;
use passmill_tests::artifacts::test_plugin;

use super::measure::medians;
use super::shapes::{SHAPES, Shape};
use super::table::Target::AtMost;
use super::{Bench, time};

const LOOP_PASSES: &[&str] = &["scev-i8-gep", "print-scev"];
const NO_PASS: &[&str] = &[""];
/// The passes of the test plugin `helpers`.
const HELPERS: [&str; 3] = ["replace-each", "set-attributes", "expand"];

/// Each shape with the passes that it is hard for.
#[rustfmt::skip]
const HARD: [(&[&str], Shape); 13] = [
    (LOOP_PASSES, Shape::new("20,000 sibling loops on their outer loop's pointer", 20_000, siblings)),
    (LOOP_PASSES, Shape::new("20,000 loops that each go on with their outer loop", 20_000, latches)),
    (LOOP_PASSES, Shape::new("a nest 1,000 deep", 1_000, nest)),
    (LOOP_PASSES, Shape::new("a nest 20,000 deep", 20_000, nest)),
    (&["print-scev"], Shape::new("a GEP to each of 20,000 fields", 20_000, fields)),
    (&["fold-gep-casts", "gep-to-i8"], Shape::new("a chain of 5,000 array casts with a GEP on each", 5_000, casts)),
    (&["merge-opencl-types"], Shape::new("30,000 copies of `%opencl.event_t`", 30_000, events)),
    (NO_PASS, Shape::new("20,000 distinct unknown attributes", 20_000, unknown_attributes)),
    (NO_PASS, Shape::new("20,000 loads that share as long a `!range`", 20_000, ranges)),
    (NO_PASS, Shape::new("20,000 stores that share as many access groups", 20_000, access_groups)),
    (&[HELPERS[0]], Shape::new("a table of 20,000 symbols", 20_000, table)),
    (&[HELPERS[1]], Shape::new("20 lists of 4,000 attributes", 4_000, attribute_lists)),
    (&[HELPERS[2]], Shape::new("a call with 20,000 constant arguments", 20_000, arguments)),
];

impl Bench {
    /// By processor time on one thread, which other work on the machine disturbs least.
    pub(super) fn shapes(&mut self) -> Result<()> {
        for (passes, shape) in SHAPES.map(|shape| (NO_PASS, shape)).into_iter().chain(HARD) {
            let paths = ["large.ll", "small.ll"].map(|name| self.outputs.path().join(name));
            shape.write(&paths[0], shape.size)?;
            shape.write(&paths[1], shape.size / 10)?;
            for pass in passes {
                let mut commands = paths.each_ref().map(|it| self.passmill(it, pass, &["-j1"]));
                for command in commands.iter_mut().filter(|_| HELPERS.contains(pass)) {
                    command.arg("--plugin").arg(test_plugin("helpers")?);
                }
                let [large, small] = medians(commands, self.runs)?;
                let work = match *pass {
                    "" => format!("{}, against a tenth", shape.name),
                    _ => format!("`{pass}` on {}, against a tenth", shape.name),
                };
                let figure = (large.processor / small.processor, "times the CPU time");
                (self.table).row(&work, [time(large), time(small)], figure, AtMost(12.0));
            }
        }
        Ok(())
    }
}

const TARGET: &str = "target datalayout = \"e-p:64:64-i64:64-n32:64\"\ntarget triple = \"riscv64\"";

/// A list with commas.
fn list(size: usize, item: impl Fn(usize) -> String) -> String {
    (0..size).map(item).collect::<Vec<_>>().join(", ")
}

/// A loop that starts at `%enter{n}`, clears an array at `%row`, and goes on to `exit`.
fn inner_loop(out: &mut dyn Write, n: usize, exit: &str) -> io::Result<()> {
    writeln!(
        out,
        "enter{n}:
  br label %loop{n}
loop{n}:
  %i{n} = phi i64 [ 0, %enter{n} ], [ %next{n}, %loop{n} ]
  %slot{n} = getelementptr inbounds i32, ptr %row, i64 %i{n}
  store i32 0, ptr %slot{n}
  %next{n} = add nuw nsw i64 %i{n}, 1
  %more{n} = icmp ne i64 %next{n}, %n
  br i1 %more{n}, label %loop{n}, label %{exit}"
    )
}

fn siblings(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(
        out,
        "{TARGET}
define void @f(ptr %p, ptr %end, i64 %n) {{
entry:
  br label %outer
outer:
  %row = phi ptr [ %p, %entry ], [ %row.next, %enter{size} ]
  br label %enter0"
    )?;
    (0..size).try_for_each(|n| inner_loop(out, n, &format!("enter{}", n + 1)))?;
    writeln!(
        out,
        "enter{size}:
  %row.next = getelementptr inbounds i8, ptr %row, i64 400
  %more = icmp ne ptr %row.next, %end
  br i1 %more, label %outer, label %exit
exit:
  ret void
}}"
    )
}

/// A switch picks one of the inner loops, and each of those is a latch.
fn latches(out: &mut dyn Write, size: usize) -> io::Result<()> {
    let entries = list(size, |n| format!("[ %row.next, %loop{n} ]"));
    writeln!(
        out,
        "{TARGET}
define void @f(ptr %p, i32 %which, i64 %n) {{
entry:
  br label %outer
outer:
  %row = phi ptr [ %p, %entry ], {entries}
  %row.next = getelementptr inbounds i8, ptr %row, i64 400
  switch i32 %which, label %exit ["
    )?;
    (0..size).try_for_each(|n| writeln!(out, "    i32 {n}, label %enter{n}"))?;
    writeln!(out, "  ]")?;
    (0..size).try_for_each(|n| inner_loop(out, n, "outer"))?;
    writeln!(out, "exit:\n  ret void\n}}")
}

/// With steps of two, a loop has a count only if all inside it are proved to end.
fn nest(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(out, "{TARGET}\ndefine void @f(ptr %p, i64 %n) {{")?;
    writeln!(out, "head0:\n  br label %head1")?;
    for (outer, n) in (0..size).zip(1..) {
        let inner = match n < size {
            true => format!("head{}", n + 1),
            false => format!("tail{n}"),
        };
        writeln!(
            out,
            "head{n}:
  %i{n} = phi i64 [ 0, %head{outer} ], [ %next{n}, %tail{n} ]
  %slot{n} = getelementptr inbounds i32, ptr %p, i64 %i{n}
  store i32 0, ptr %slot{n}
  br label %{inner}
tail{n}:
  %next{n} = add nsw i64 %i{n}, 2
  %more{n} = icmp ne i64 %next{n}, %n
  br i1 %more{n}, label %head{n}, label %tail{outer}"
        )?;
    }
    writeln!(out, "tail0:\n  ret void\n}}")
}

fn fields(out: &mut dyn Write, size: usize) -> io::Result<()> {
    let fields = list(size, |_| "i32".into());
    writeln!(out, "{TARGET}\n%wide = type {{ {fields} }}")?;
    writeln!(out, "define void @f(ptr %p) {{")?;
    for n in 0..size {
        writeln!(out, "  %f{n} = getelementptr %wide, ptr %p, i64 0, i32 {n}")?;
    }
    writeln!(out, "  ret void\n}}")
}

fn casts(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(out, "{TARGET}\ndefine void @f([0 x i32]* %c0, i64 %i) {{")?;
    for (last, n) in (0..size).zip(1..) {
        writeln!(
            out,
            "  %c{n} = bitcast [{last} x i32]* %c{last} to [{n} x i32]*
  %slot{n} = getelementptr inbounds [{n} x i32], [{n} x i32]* %c{n}, i64 0, i64 %i
  store i32 0, i32* %slot{n}"
        )?;
    }
    writeln!(out, "  ret void\n}}")
}

fn events(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(out, "%opencl.event_t = type opaque")?;
    (0..size).try_for_each(|n| writeln!(out, "%opencl.event_t.{n} = type opaque"))?;
    writeln!(out, "declare void @wait(%opencl.event_t*)")?;
    (0..size).try_for_each(|n| {
        writeln!(
            out,
            "define void @f{n}(%opencl.event_t.{n}* %copy) {{
  %event = bitcast %opencl.event_t.{n}* %copy to %opencl.event_t*
  call void @wait(%opencl.event_t* %event)
  ret void
}}"
        )
    })
}

/// Each gets a warning with its line.
fn unknown_attributes(out: &mut dyn Write, size: usize) -> io::Result<()> {
    (0..size).try_for_each(|n| writeln!(out, "declare void @f{n}() novel{n}"))
}

fn ranges(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(out, "define void @f(ptr %p) {{")?;
    (0..size).try_for_each(|n| writeln!(out, "  %x{n} = load i32, ptr %p, !range !0"))?;
    let pairs = list(size, |n| format!("i32 {}, i32 {}", 2 * n, 2 * n + 1));
    writeln!(out, "  ret void\n}}\n!0 = !{{{pairs}}}")
}

fn access_groups(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(out, "define void @f(ptr %p) {{")?;
    for _ in 0..size {
        writeln!(out, "  store i32 0, ptr %p, !llvm.access.group !{size}")?;
    }
    writeln!(out, "  ret void\n}}")?;
    (0..size).try_for_each(|n| writeln!(out, "!{n} = distinct !{{}}"))?;
    writeln!(out, "!{size} = !{{{}}}", list(size, |n| format!("!{n}")))
}

fn table(out: &mut dyn Write, size: usize) -> io::Result<()> {
    (0..size).try_for_each(|n| writeln!(out, "@old{n} = global i32 {n}"))?;
    let entries = list(size, |n| format!("ptr @old{n}"));
    writeln!(out, "@table = global [{size} x ptr] [{entries}]")
}

fn attribute_lists(out: &mut dyn Write, size: usize) -> io::Result<()> {
    (0..20).try_for_each(|n| writeln!(out, "declare void @f{n}() #0"))?;
    let keys: String = (0..size).map(|n| format!("\"key{n}\" ")).collect();
    writeln!(out, "attributes #0 = {{ {keys}}}")
}

fn arguments(out: &mut dyn Write, size: usize) -> io::Result<()> {
    let types = list(size, |_| "i32".into());
    let values = list(size, |n| format!("i32 {n}"));
    writeln!(out, "declare void @g({types})")?;
    writeln!(out, "define void @f() {{\n  call void @g({values})")?;
    writeln!(out, "  ret void\n}}")
}

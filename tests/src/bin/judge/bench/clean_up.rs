//! The clean-up passes against LLVM's, and on modules and functions of ten times the size.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use passmill_tests::Input;

use super::measure::medians;
use super::shapes::{SHAPES, Shape};
use super::table::Target::AtMost;
use super::{Bench, time};
use crate::standard::{CLEAN_UP, LLVM_CLEAN_UP};

/// Each alone, and all after `sroa` has made values for them.
const PIPELINES: [&str; 7] = [
    "sroa",
    "simplify",
    "simplify-cfg",
    "cse",
    "licm",
    "dce",
    "sroa,simplify,simplify-cfg,cse,licm,dce",
];

const FUNCTIONS: [Shape; 4] = [
    Shape {
        name: "a ladder of 50,000 rungs",
        size: 50_000,
        print: ladder,
    },
    Shape {
        name: "a loop that updates 50,000 variables",
        size: 50_000,
        print: variables,
    },
    Shape {
        name: "50,000 nested conditionals",
        size: 50_000,
        print: conditionals,
    },
    Shape {
        name: "50,000 loops in a row",
        size: 50_000,
        print: loops,
    },
];

impl Bench {
    pub(super) fn clean_up(&mut self) -> Result<()> {
        let path = Input::SqliteRaw.path()?;
        let commands = [
            self.passmill(&path, CLEAN_UP, &[]),
            self.opt(22, &path, &[LLVM_CLEAN_UP])?,
        ];
        let [ours, opt] = medians(commands, self.runs)?;
        self.speed(
            "Clean-up of sqlite-raw.ll, against `opt-22`",
            ours,
            opt,
            4.0,
        );
        self.memory("Clean-up of sqlite-raw.ll, peak memory", ours, opt, 0.6);
        Ok(())
    }

    pub(super) fn clean_up_scaling(&mut self) -> Result<()> {
        self.worst_scaling(
            "ten times sqlite-raw.ll",
            [Input::SqliteRawTenfold.path()?, Input::SqliteRaw.path()?],
        )?;
        // The last of the common shapes has no code.
        for shape in SHAPES[..3].iter().chain(&FUNCTIONS) {
            let paths = ["large.ll", "small.ll"].map(|name| self.outputs.path().join(name));
            shape.write(&paths[0], shape.size)?;
            shape.write(&paths[1], shape.size / 10)?;
            self.worst_scaling(shape.name, paths)?;
        }
        Ok(())
    }

    fn worst_scaling(&mut self, name: &str, paths: [PathBuf; 2]) -> Result<()> {
        let mut rows = Vec::new();
        for passes in PIPELINES {
            let commands = paths
                .each_ref()
                .map(|path| self.passmill(path, passes, &[]));
            let [large, small] = medians(commands, self.runs)?;
            rows.push((large.wall / small.wall, passes, [time(large), time(small)]));
        }
        if let Some((ratio, passes, cells)) = rows.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
            let work = format!("The worst clean-up on {name}, `{passes}`, against a tenth");
            self.table
                .row(&work, cells, (ratio, "times the time"), AtMost(12.0));
        }
        Ok(())
    }
}

/// Each variable has a phi in the header, and each step can leave for one common block.
fn variables(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(
        out,
        "define i32 @f(ptr %p, i32 %x) {{\n  %result = alloca i32"
    )?;
    (0..size).try_for_each(|n| writeln!(out, "  %s{n} = alloca i32\n  store i32 0, ptr %s{n}"))?;
    writeln!(out, "  br label %b0")?;
    for (n, next) in (0..size).zip(1..) {
        writeln!(
            out,
            "b{n}:\n  %old{n} = load i32, ptr %s{n}\n  %step{n} = load i32, ptr %p"
        )?;
        writeln!(
            out,
            "  %new{n} = add i32 %old{n}, %step{n}\n  store i32 %new{n}, ptr %s{n}"
        )?;
        writeln!(
            out,
            "  store i32 %new{n}, ptr %result\n  %c{n} = icmp eq i32 %new{n}, %x"
        )?;
        writeln!(out, "  br i1 %c{n}, label %exit, label %b{next}")?;
    }
    writeln!(out, "b{size}:\n  br label %b0")?;
    writeln!(out, "exit:\n  %y = load i32, ptr %result\n  ret i32 %y\n}}")
}

/// The joins are a chain of empty blocks.
fn conditionals(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(
        out,
        "declare i1 @ask()\ndefine i32 @f() {{\n  %s = alloca i32\n  br label %b0"
    )?;
    for (n, next) in (0..size).zip(1..) {
        writeln!(
            out,
            "b{n}:\n  store i32 {n}, ptr %s\n  %c{n} = call i1 @ask()"
        )?;
        writeln!(
            out,
            "  br i1 %c{n}, label %b{next}, label %j{n}\nj{next}:\n  br label %j{n}"
        )?;
    }
    writeln!(
        out,
        "b{size}:\n  br label %j{size}\nj0:\n  %y = load i32, ptr %s\n  ret i32 %y\n}}"
    )
}

/// None has a preheader, and each has something to hoist.
fn loops(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(
        out,
        "define void @f(ptr %p, ptr noalias %q) {{\n  br label %b0"
    )?;
    for (n, next) in (0..size).zip(1..) {
        writeln!(
            out,
            "b{n}:\n  %x{n} = load i32, ptr %p\n  %y{n} = mul i32 %x{n}, {n}"
        )?;
        writeln!(
            out,
            "  %old{n} = load i32, ptr %q\n  %new{n} = add i32 %old{n}, %y{n}"
        )?;
        writeln!(
            out,
            "  store i32 %new{n}, ptr %q\n  %c{n} = icmp slt i32 %new{n}, 0"
        )?;
        writeln!(out, "  br i1 %c{n}, label %b{n}, label %b{next}")?;
    }
    writeln!(out, "b{size}:\n  ret void\n}}")
}

/// Each block of one side leads to all later ones of the other, so frontiers are as long as can be.
fn ladder(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(
        out,
        "declare i1 @ask(i32)\ndefine void @f() {{\n  %s = alloca i32\n  br label %b0"
    )?;
    for (n, next) in (0..size).zip(1..) {
        writeln!(
            out,
            "b{n}:\n  store i32 {n}, ptr %s\n  %c{n} = call i1 @ask(i32 0)\n  \
             br i1 %c{n}, label %b{next}, label %j{n}\n\
             j{n}:\n  %x{n} = load i32, ptr %s\n  call i1 @ask(i32 %x{n})\n  br label %j{next}"
        )?;
    }
    writeln!(out, "b{size}:\n  ret void\nj{size}:\n  ret void\n}}")
}

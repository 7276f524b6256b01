//! Modules that are large in one direction only.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

type Print = fn(&mut dyn Write, usize) -> io::Result<()>;

pub(super) struct Shape {
    /// What it is, at its full size.
    pub(super) name: &'static str,
    pub(super) size: usize,
    pub(super) print: Print,
}

pub(super) const SHAPES: [Shape; 4] = [
    Shape {
        name: "a function of a million instructions",
        size: 1_000_000,
        print: instructions,
    },
    Shape {
        name: "a function of 100,000 blocks",
        size: 100_000,
        print: blocks,
    },
    Shape {
        name: "a switch of 100,000 cases",
        size: 100_000,
        print: cases,
    },
    Shape {
        name: "a metadata chain a million deep",
        size: 1_000_000,
        print: chain,
    },
];

impl Shape {
    pub(super) const fn new(name: &'static str, size: usize, print: Print) -> Self {
        Self { name, size, print }
    }

    pub(super) fn write(&self, path: &Path, size: usize) -> io::Result<()> {
        let mut out = BufWriter::new(File::create(path)?);
        (self.print)(&mut out, size)?;
        out.flush()
    }
}

fn instructions(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(out, "define i32 @f(i32 %v0) {{")?;
    (0..size).try_for_each(|n| writeln!(out, "  %v{} = add i32 %v{n}, {n}", n + 1))?;
    writeln!(out, "  ret i32 %v{size}\n}}")
}

/// A chain in which each block can also leave, so that the dominator tree is deep.
fn blocks(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(out, "define void @f(i1 %c0) {{\n  br label %b0")?;
    for (n, next) in (0..size).zip(1..) {
        writeln!(out, "b{n}:\n  %c{next} = xor i1 %c{n}, %c0")?;
        writeln!(out, "  br i1 %c{next}, label %b{next}, label %b{size}")?;
    }
    writeln!(out, "b{size}:\n  ret void\n}}")
}

/// Each case has its own block, and one phi joins them.
fn cases(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(
        out,
        "define i32 @f(i32 %x) {{\nentry:\n  switch i32 %x, label %end ["
    )?;
    (0..size).try_for_each(|n| writeln!(out, "    i32 {n}, label %b{n}"))?;
    writeln!(out, "  ]")?;
    (0..size).try_for_each(|n| writeln!(out, "b{n}:\n  br label %end"))?;
    write!(out, "end:\n  %y = phi i32 [ -1, %entry ]")?;
    (0..size).try_for_each(|n| write!(out, ", [ {n}, %b{n} ]"))?;
    writeln!(out, "\n  ret i32 %y\n}}")
}

fn chain(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(out, "!chain = !{{!0}}")?;
    (0..size).try_for_each(|n| writeln!(out, "!{n} = !{{!{}}}", n + 1))?;
    writeln!(out, "!{size} = !{{}}")
}

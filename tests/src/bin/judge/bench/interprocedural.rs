//! Linking against `llvm-link`, and how the passes across functions grow with their input.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use passmill_tests::artifacts::isolated;
use passmill_tests::{Input, Llvm, repository};

use super::measure::medians;
use super::shapes::Shape;
use super::table::Target::AtMost;
use super::{Bench, time};

const CLEAN_UP: &str = "internalize,global-dce";

/// Each shape with the passes that it is hard for. `link` gets it as its library.
const SHAPES: [(&str, Shape); 6] = [
    (
        "inline",
        Shape::new("a block of 100,000 calls", 100_000, straight_calls),
    ),
    (
        "inline",
        Shape::new(
            "a block of 100,000 calls that branch",
            100_000,
            branching_calls,
        ),
    ),
    (
        "inline",
        Shape::new("50,000 invokes with one pad", 50_000, invokes),
    ),
    (
        "inline",
        Shape::new("a chain of 100,000 functions", 100_000, chain),
    ),
    (
        CLEAN_UP,
        Shape::new("a chain of 100,000 functions", 100_000, chain),
    ),
    (
        "link",
        Shape::new("a chain of 100,000 functions", 100_000, chain),
    ),
];

impl Bench {
    pub(super) fn interprocedural(&mut self) -> Result<()> {
        self.libclc()?;
        let inputs = [Input::SqliteTenfold.path()?, Input::Sqlite.path()?];
        for passes in ["inline", CLEAN_UP, "link"] {
            self.growth(
                passes,
                "ten times sqlite.ll",
                inputs.each_ref().map(|it| &**it),
                false,
            )?;
        }
        for (passes, shape) in SHAPES {
            let paths = ["large.ll", "small.ll"].map(|name| self.outputs.path().join(name));
            shape.write(&paths[0], shape.size)?;
            shape.write(&paths[1], shape.size / 10)?;
            self.growth(passes, shape.name, paths.each_ref().map(|it| &**it), true)?;
        }
        Ok(())
    }

    fn libclc(&mut self) -> Result<()> {
        let (llvm, kernel) = (Llvm::find(22)?, self.outputs.path().join("kernel.ll"));
        let flags = [
            "--target=amdgcn-amd-amdhsa",
            "-nogpulib",
            "-cl-std=CL2.0",
            "-O2",
        ];
        let source = repository().join("examples/gpu-kernel/waves.cl");
        fs::write(&kernel, llvm.compile(source, &flags)?)?;
        let mut commands = [
            isolated(Command::new(&self.driver)),
            llvm.tool("llvm-link")?,
        ];
        commands[0].arg("link");
        for command in &mut commands {
            command
                .arg("--only-needed")
                .arg(&kernel)
                .arg(Input::Libclc.bitcode_path()?);
            command.arg("-o").arg(self.outputs.path().join("linked.bc"));
        }
        let [ours, theirs] = medians(commands, self.runs)?;
        self.speed(
            "`link --only-needed` of libclc, against `llvm-link-22`",
            ours,
            theirs,
            1.0,
        );
        Ok(())
    }

    fn growth(
        &mut self,
        passes: &str,
        what: &str,
        inputs: [&Path; 2],
        only_needed: bool,
    ) -> Result<()> {
        let user = self.outputs.path().join("user.ll");
        fs::write(&user, "declare void @f0()\n")?;
        let commands = inputs.map(|input| match passes {
            "link" => {
                let library = format!("--set=link.libraries=[{input:?}]");
                self.passmill(
                    &user,
                    passes,
                    &[&library, &format!("--set=link.only-needed={only_needed}")],
                )
            }
            _ => self.passmill(input, passes, &[]),
        });
        let [large, small] = medians(commands, self.runs)?;
        let figure = (large.wall / small.wall, "times the time");
        let work = format!("`{passes}` on {what}, against a tenth");
        self.table
            .row(&work, [time(large), time(small)], figure, AtMost(12.0));
        Ok(())
    }
}

fn calls(out: &mut dyn Write, size: usize, callee: &str) -> io::Result<()> {
    writeln!(
        out,
        "define i32 @g(i32 %x) {{\n{callee}\n}}\ndefine i32 @f(i32 %v0) {{"
    )?;
    (0..size).try_for_each(|n| writeln!(out, "  %v{} = call i32 @g(i32 %v{n})", n + 1))?;
    writeln!(out, "  ret i32 %v{size}\n}}")
}

fn straight_calls(out: &mut dyn Write, size: usize) -> io::Result<()> {
    calls(
        out,
        size,
        "%slot = alloca i32\n%y = add i32 %x, 1\nret i32 %y",
    )
}

fn branching_calls(out: &mut dyn Write, size: usize) -> io::Result<()> {
    let callee =
        "%c = icmp eq i32 %x, 0\nbr i1 %c, label %a, label %b\na:\nret i32 1\nb:\nret i32 %x";
    calls(out, size, callee)
}

/// The pad has a phi with an entry for each, and the callee has a pad of its own.
fn invokes(out: &mut dyn Write, size: usize) -> io::Result<()> {
    writeln!(
        out,
        "declare void @h()\ndefine void @g() personality ptr @h {{\n  call void @h()\n  \
         invoke void @h() to label %end unwind label %pad\nend:\n  ret void\n\
         pad:\n  %e = landingpad i32 cleanup\n  resume i32 %e\n}}\n\
         define i32 @f() personality ptr @h {{"
    )?;
    for (n, next) in (0..size).zip(1..) {
        writeln!(
            out,
            "b{n}:\n  invoke void @g() to label %b{next} unwind label %pad"
        )?;
    }
    write!(
        out,
        "b{size}:\n  ret i32 0\npad:\n  %at = phi i32 [ 0, %b0 ]"
    )?;
    (1..size).try_for_each(|n| write!(out, ", [ {n}, %b{n} ]"))?;
    writeln!(out, "\n  %e = landingpad i32 cleanup\n  ret i32 %at\n}}")
}

/// Each function is in a comdat, and calls the next.
fn chain(out: &mut dyn Write, size: usize) -> io::Result<()> {
    for (n, next) in (0..size).zip(1..) {
        writeln!(
            out,
            "$f{n} = comdat any\ndefine weak_odr void @f{n}() comdat {{"
        )?;
        writeln!(out, "  call void @f{next}()\n  ret void\n}}")?;
    }
    writeln!(out, "declare void @f{size}()")
}

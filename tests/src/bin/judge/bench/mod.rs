//! Time and peak memory of whole processes, beside `opt` in the same run.

mod clean_up;
mod growth;
mod interprocedural;
pub(crate) mod measure;
mod shapes;
pub(crate) mod table;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use passmill_tests::artifacts::{Profile, driver_with, isolated, project_plugin};
use passmill_tests::{Input, Llvm};
use tempfile::TempDir;

use measure::{Cost, medians};
use table::Table;
use table::Target::{AtLeast, AtMost};

const TYPE_PASSES: [&str; 4] = [
    "merge-opencl-types",
    "fold-gep-casts",
    "opaque-pointers",
    "gep-to-i8",
];
const OTHER_PASSES: [&str; 4] = [
    "generic-cast-to-ptr",
    "foreach-expand",
    "scev-i8-gep",
    "print-scev",
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to measure; all of it by default
    #[arg(value_enum)]
    groups: Vec<Group>,

    /// How many runs each median is taken of
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    runs: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Read, verify and write sqlite
    Sqlite,
    /// The same for sqlite-g
    SqliteG,
    /// The same for libclc
    Libclc,
    /// The same for C++ and Rust with debug information, as text and as bitcode
    Languages,
    /// Read, verify and write the bitcode of sqlite, sqlite-g and libclc
    Bitcode,
    /// Translate the bitcode of sqlite-g from LLVM 22 to 14
    Translate,
    /// scev-i8-gep against LLVM's loop strength reduction
    Scev,
    /// Each type pass against opt-14 with no pass
    Types,
    /// sroa, simplify, simplify-cfg, cse and dce against LLVM's on sqlite-raw
    CleanUp,
    /// Those and licm on ten times sqlite-raw, and on huge functions
    CleanUpScaling,
    /// Each bundled pass on a module of ten times the size
    Scaling,
    /// Modules that are huge in one direction, with the passes that each is hard for, against a tenth
    Shapes,
    /// link against llvm-link, and the passes across functions on ten times their input
    Interprocedural,
    /// The cost of visiting an instruction through the ABI
    Abi,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let mut bench = Bench {
            driver: driver_with(Profile::Release)?,
            outputs: tempfile::tempdir()?,
            runs: self.runs,
            table: Table::start(),
        };
        let groups = match &self.groups[..] {
            [] => Group::value_variants(),
            chosen => chosen,
        };
        groups.iter().try_for_each(|group| match group {
            Group::Sqlite => bench.round_trip(Input::Sqlite, 13.0),
            Group::SqliteG => bench.round_trip(Input::SqliteDebug, 18.0),
            Group::Libclc => bench.round_trip(Input::Libclc, 14.0),
            Group::Languages => [Input::CxxDebug, Input::RustDebug]
                .into_iter()
                .try_for_each(|it| bench.round_trip(it, 10.0).and(bench.bitcode(it, 5.0))),
            Group::Bitcode => [Input::Sqlite, Input::SqliteDebug, Input::Libclc]
                .into_iter()
                .try_for_each(|input| bench.bitcode(input, 10.0)),
            Group::Translate => bench.translation(),
            Group::Scev => bench.strength_reduction(),
            Group::Types => bench.type_passes(),
            Group::CleanUp => bench.clean_up(),
            Group::CleanUpScaling => bench.clean_up_scaling(),
            Group::Scaling => bench.scaling(),
            Group::Shapes => bench.shapes(),
            Group::Interprocedural => bench.interprocedural(),
            Group::Abi => bench.abi_calls(),
        })?;
        bench.table.finish()
    }
}

struct Bench {
    driver: PathBuf,
    outputs: TempDir,
    runs: u32,
    table: Table,
}

impl Bench {
    fn passmill(&self, input: &Path, passes: &str, flags: &[&str]) -> Command {
        let mut command = isolated(Command::new(&self.driver));
        command
            .arg("run")
            .arg(input)
            .args(["--passes", passes])
            .args(flags);
        command
            .arg("-o")
            .arg(self.outputs.path().join("passmill.ll"));
        command
    }

    fn opt(&self, version: u32, input: &Path, flags: &[&str]) -> Result<Command> {
        let mut command = Llvm::find(version)?.tool("opt")?;
        command.arg("-S").arg(input).args(flags);
        command.arg("-o").arg(self.outputs.path().join("opt.ll"));
        Ok(command)
    }

    fn speed(&mut self, work: &str, ours: Cost, opt: Cost, least: f64) {
        let figure = (opt.wall / ours.wall, "times as fast");
        self.table
            .row(work, [time(ours), time(opt)], figure, AtLeast(least));
    }

    fn memory(&mut self, work: &str, ours: Cost, other: Cost, most: f64) {
        let cells = [ours, other].map(|cost| format!("{:.0} MiB", cost.memory));
        let figure = (ours.memory / other.memory, "times the memory");
        self.table.row(work, cells, figure, AtMost(most));
    }

    fn round_trip(&mut self, input: Input, least: f64) -> Result<()> {
        let (path, name) = (input.path()?, input.file_name());
        let commands = [
            self.passmill(&path, "", &[]),
            self.passmill(&path, "", &["-j", "1"]),
            self.opt(22, &path, &[])?,
        ];
        let [ours, serial, opt] = medians(commands, self.runs)?;
        self.speed(&format!("{name}, against `opt-22 -S`"), ours, opt, least);
        self.speed(&format!("{name} with `-j 1`"), serial, opt, 5.0);
        self.memory(&format!("{name}, peak memory"), ours, opt, 0.4);
        Ok(())
    }

    fn translation(&mut self) -> Result<()> {
        let mut ours = isolated(Command::new(&self.driver));
        ours.args(["translate", "--to=14"]);
        let mut commands = [ours, Llvm::find(22)?.tool("opt")?];
        for command in &mut commands {
            command.arg(Input::SqliteDebug.bitcode_path()?);
            command.arg("-o").arg(self.outputs.path().join("out.bc"));
        }
        let [ours, opt] = medians(commands, self.runs)?;
        self.speed("sqlite-g.bc to LLVM 14, against `opt-22`", ours, opt, 4.0);
        Ok(())
    }

    fn bitcode(&mut self, input: Input, least: f64) -> Result<()> {
        let (path, name) = (
            input.bitcode_path()?,
            input.file_name().replace(".ll", ".bc"),
        );
        let outputs = ["passmill.bc", "opt.bc"].map(|name| self.outputs.path().join(name));
        let mut ours = isolated(Command::new(&self.driver));
        ours.env("PATH", "").args(["run", "--passes", ""]);
        let mut commands = [ours, Llvm::find(22)?.tool("opt")?];
        for (command, output) in commands.iter_mut().zip(&outputs) {
            command.arg(&path).arg("-o").arg(output);
        }
        let [ours, opt] = medians(commands, self.runs)?;
        self.speed(&format!("{name}, against `opt-22`"), ours, opt, least);
        self.memory(&format!("{name}, peak memory"), ours, opt, 0.5);
        // `opt` adds use-list orders, so the input is the fairer measure.
        let sizes = [outputs[0].metadata()?.len(), path.metadata()?.len()];
        let figure = (sizes[0] as f64 / sizes[1] as f64, "times the size");
        let cells = sizes.map(|size| format!("{} KiB", size >> 10));
        self.table.row(
            &format!("{name}, output against input"),
            cells,
            figure,
            AtMost(1.1),
        );
        Ok(())
    }

    fn strength_reduction(&mut self) -> Result<()> {
        let path = Input::Sqlite.path()?;
        let commands = [
            self.passmill(&path, "scev-i8-gep", &[]),
            self.opt(22, &path, &["-passes=loop-reduce"])?,
        ];
        let [ours, opt] = medians(commands, self.runs)?;
        self.speed(
            "`scev-i8-gep` on sqlite.ll, against `loop-reduce`",
            ours,
            opt,
            8.0,
        );
        self.memory("`scev-i8-gep` on sqlite.ll, peak memory", ours, opt, 0.4);
        Ok(())
    }

    fn type_passes(&mut self) -> Result<()> {
        let path = Input::Sqlite14.path()?;
        let [a, b, c, d] = TYPE_PASSES.map(|pass| self.passmill(&path, pass, &[]));
        let [ours @ .., opt] = medians([a, b, c, d, self.opt(14, &path, &[])?], self.runs)?;
        for (pass, ours) in TYPE_PASSES.iter().zip(ours) {
            let work = format!("`{pass}` on sqlite-14.ll, against `opt-14 -S`");
            self.speed(&work, ours, opt, 2.0);
        }
        Ok(())
    }

    fn scaling(&mut self) -> Result<()> {
        let opaque = OTHER_PASSES.map(|pass| (pass, [Input::SqliteTenfold, Input::Sqlite]));
        let typed = TYPE_PASSES.map(|pass| (pass, [Input::Sqlite14Tenfold, Input::Sqlite14]));
        for (pass, [large, small]) in opaque.into_iter().chain(typed) {
            let work = format!("`{pass}` on ten times {}", small.file_name());
            let commands =
                [large.path()?, small.path()?].map(|path| self.passmill(&path, pass, &[]));
            let [large, small] = medians(commands, self.runs)?;
            let figure = (large.wall / small.wall, "times the time");
            self.table
                .row(&work, [time(large), time(small)], figure, AtMost(12.0));
            self.memory(&format!("{work}, peak memory"), large, small, 12.0);
        }
        Ok(())
    }

    /// Runs the pass many times on one thread, so that it stands out from reading and writing.
    fn abi_calls(&mut self) -> Result<()> {
        const REPEATS: usize = 20;
        let path = Input::Libclc.path()?;
        let pass = "opcode-counter";
        let plugin = project_plugin(Profile::Release, "examples", pass)?;
        let flags = ["-j", "1", "--plugin", &plugin.to_string_lossy()];
        let commands =
            [&[pass; REPEATS].join(","), ""].map(|passes| self.passmill(&path, passes, &flags));
        let [with, without] = medians(commands, self.runs)?;
        let visits = REPEATS * count_instructions(&path)?;
        let figure = (with.wall - without.wall) * 1e6 / visits as f64;
        let work = format!("`{pass}` {REPEATS} times on libclc.ll with `-j 1`, against no pass");
        let cells = [time(with), time(without)];
        self.table
            .row(&work, cells, (figure, "ns an instruction"), AtMost(25.0));
        Ok(())
    }
}

fn time(cost: Cost) -> String {
    let digits = if cost.wall < 100.0 { 1 } else { 0 };
    format!(
        "{:.digits$} ms ({:.digits$} CPU)",
        cost.wall, cost.processor
    )
}

/// LLVM indents an instruction by exactly two spaces. It reads line by line, since the peak
/// memory of a child process is never below that of its parent.
fn count_instructions(path: &Path) -> Result<usize> {
    let mut count = 0;
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        count += usize::from(matches!(line?[..], [b' ', b' ', b'%' | b'a'..=b'z', ..]));
    }
    Ok(count)
}

//! Right rewrites must raise no alarm, and most of them must be judged.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::artifacts::{Profile, driver_with, isolated};
use passmill_tests::{Input, Llvm, corpus, passmill};

use super::tally::Tally;
use super::{Programs, RAW};
use crate::bench::measure::once;

const LEAST_JUDGED: f64 = 80.0;

/// All that change a module by themselves. Those that leave little for others come last.
const BUNDLED: &str = "generic-cast-to-ptr,foreach-expand,merge-opencl-types,fold-gep-casts,\
sroa,simplify,simplify-cfg,cse,licm,dce,scev-i8-gep,inline,gep-to-i8,opaque-pointers,\
internalize,global-dce";

#[derive(clap::Args)]
pub(crate) struct Passes {
    /// What the passes run on
    #[arg(value_enum, required = true)]
    inputs: Vec<Inputs>,

    /// The passes, which run one after another and are each judged
    #[arg(long, default_value = BUNDLED)]
    passes: String,

    /// Take only every Nth file of the corpus
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Inputs {
    Corpus,
    Sqlite,
    Sqlite14,
    SqliteRaw,
}

fn conclude(subject: &str, tally: &Tally, least_judged: f64) -> Result<()> {
    println!("{subject}: {tally}");
    ensure!(tally.alarms.is_empty(), "there are alarms");
    ensure!(
        tally.percent_judged() >= least_judged,
        "too little was judged"
    );
    Ok(())
}

fn checked(passes: &str) -> Command {
    let mut command = passmill();
    command.args(["run", "--check-meaning", "--passes", passes]);
    command
}

fn on_file(passes: &str, input: &Path) -> Command {
    let mut command = checked(passes);
    command.arg(input).args(["-o", "/dev/null"]);
    command
}

impl Passes {
    pub(super) fn execute(&self) -> Result<()> {
        for inputs in &self.inputs {
            let input = match inputs {
                Inputs::Corpus => {
                    conclude("corpus", &self.on_corpus()?, 0.0)?;
                    continue;
                }
                Inputs::Sqlite => Input::Sqlite,
                Inputs::Sqlite14 => Input::Sqlite14,
                Inputs::SqliteRaw => Input::SqliteRaw,
            };
            let tally = Tally::of(&mut on_file(&self.passes, &input.path()?))?;
            conclude(input.file_name(), &tally, LEAST_JUDGED)?;
        }
        Ok(())
    }

    /// A file that a pass refuses, as `gep-to-i8` does one with no layout, counts up to that pass.
    fn on_corpus(&self) -> Result<Tally> {
        let tally = |(folder, _)| {
            let (root, scratch) = (corpus::path(folder)?, tempfile::tempdir()?);
            let (inputs, outputs) = (scratch.path().join("in"), scratch.path().join("out"));
            fs::create_dir(&inputs)?;
            for file in corpus::ll_files(&root)?.iter().step_by(self.every.get()) {
                let name = file
                    .strip_prefix(&root)?
                    .to_string_lossy()
                    .replace('/', "--");
                fs::copy(file, inputs.join(name))?;
            }
            Tally::of(
                checked(&self.passes)
                    .arg(inputs)
                    .arg("--out-dir")
                    .arg(outputs),
            )
        };
        corpus::VALID.into_iter().map(tally).sum()
    }
}

fn compare_with_optimised(raw: &str) -> Result<Tally> {
    Tally::of_texts(raw, &Llvm::find(22)?.opt(raw, &["-O2"])?)
}

pub(super) fn optimised(programs: &Programs) -> Result<()> {
    let tallies = programs.map(|program| {
        let mut tally = compare_with_optimised(&program.ir(Llvm::find(22)?, &RAW)?)?;
        (tally.alarms.iter_mut())
            .for_each(|it| it.insert_str(0, &format!("seed {}: ", program.seed)));
        Ok(tally)
    })?;
    conclude(
        "opt -O2 on programs",
        &tallies.into_iter().sum(),
        LEAST_JUDGED,
    )
}

pub(super) fn optimised_sqlite() -> Result<()> {
    let tally = compare_with_optimised(&Input::SqliteRaw.read()?)?;
    conclude("opt -O2 on SQLite", &tally, LEAST_JUDGED)
}

pub(super) fn speed() -> Result<()> {
    let input = Input::Sqlite.path()?;
    let messages = tempfile::NamedTempFile::new()?;
    let mut run = isolated(Command::new(driver_with(Profile::Release)?));
    run.args(on_file("scev-i8-gep", &input).get_args());
    let ours = once(run.stderr(messages.reopen()?))?;
    let tally = Tally::of_messages(&fs::read_to_string(&messages)?);
    let opt = once(
        Llvm::find(22)?
            .tool("opt")?
            .arg(&input)
            .args(["-S", "-o", "/dev/null"]),
    )?;
    let ratio = ours.processor / opt.processor;
    println!(
        "{:.0} ms of processor time, {ratio:.1} times that of `opt -S`; {:.1}% of the changed blocks ran",
        ours.processor,
        tally.percent_run()
    );
    ensure!(
        ratio < 30.0 && tally.percent_run() >= 50.0,
        "it is too slow or runs too little"
    );
    conclude("scev-i8-gep on SQLite", &tally, LEAST_JUDGED)
}

//! Has `bisect` find one wrong rewrite among thousands in SQLite, from its SQL answers alone.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use passmill_tests::artifacts::{Profile, driver_with, isolated, test_plugin};
use passmill_tests::{Input, Llvm, Run, sqlite};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The function in which a comparison is turned round
    #[arg(long, value_name = "NAME", default_value = "substrFunc")]
    function: String,

    /// Which of its ordering comparisons that is, from 1; the default decides where `substr` starts
    #[arg(long, value_name = "N", default_value_t = 4)]
    rewrite: usize,

    /// Be the test: exit with 0 if this SQLite gives wrong answers
    #[arg(long, hide = true)]
    answers_wrongly: Option<PathBuf>,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let llvm = Llvm::find(22)?;
        if let Some(file) = self.answers_wrongly {
            let answers = sqlite::ensure_same_answers(llvm, fs::read(file)?);
            ensure!(answers.is_err(), "the answers are right");
            return Ok(());
        }
        let Self {
            function, rewrite, ..
        } = self;
        let mut bisect = isolated(Command::new(driver_with(Profile::Release)?));
        bisect.arg("bisect").arg(Input::Sqlite.path()?);
        bisect.arg("--plugin").arg(test_plugin("planted")?);
        bisect.args(["--passes", "scev-i8-gep,mirror,gep-to-i8"]);
        bisect.args(["--set", &format!("mirror.wrong-in={function}")]);
        bisect.args(["--set", &format!("mirror.wrong-at={rewrite}")]);
        // A first test that comes from the cache says nothing of how long one takes.
        bisect
            .args(["--test-timeout", "600"])
            .env("JUDGE", env::current_exe()?);
        let found = (bisect.args(["--test", "\"$JUDGE\" bisect --answers-wrongly"])).succeed()?;
        let (log, result) = (&found.stderr, found.text());
        println!("{log}{result}");

        let heading = format!("rewrite {rewrite} of run 1 of pass `mirror`, in @{function}.");
        ensure!(result.contains(&heading), "it is {heading}");
        let changed = result.lines().filter(|line| line.starts_with(['-', '+']));
        ensure!(changed.count() == 2, "the diff is not of one instruction");
        println!("found by {} tests", log.lines().count());
        Ok(())
    }
}

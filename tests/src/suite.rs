//! The `main` of a plugin's integration test target.

use std::any::type_name_of_val;
use std::env;
use std::path::Path;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};

use crate::missing::skip_named;
use crate::{Run, corpus, passmill, plugin, repository};

/// The tests of a target with `harness = false`. One that fails with
/// [`Missing`](crate::Missing) is skipped, unless `CI` is set.
///
/// ```no_run
/// # use passmill_tests::{Result, Suite};
/// # fn sqlite_still_answers() -> Result<()> { Ok(()) }
/// Suite::for_plugin("scev-i8-gep").test(sqlite_still_answers).run()
/// ```
#[derive(Default)]
#[must_use]
pub struct Suite {
    trials: Vec<Trial>,
}

impl Suite {
    /// One test for each `.ll` file under `tests/files/NAME`, which `passmill test` runs with the
    /// shared library of the package `passmill-NAME`. `PASSMILL_BLESS` adds `--bless`.
    pub fn for_plugin(name: &'static str) -> Self {
        let folder = repository().join("tests/files").join(name);
        let files = corpus::ll_files(&folder).unwrap_or_else(|error| panic!("{error:#}"));
        files.into_iter().fold(Self::default(), |suite, file| {
            let test = file.strip_prefix(&folder).unwrap_or(&file).display();
            suite.named(test.to_string(), move || run_file(&file, name))
        })
    }

    /// Adds a function as a test, under the function's own name.
    pub fn test(self, test: impl FnOnce() -> Result<()> + Send + 'static) -> Self {
        let path = type_name_of_val(&test);
        self.named(path.split_once("::").map_or(path, |(_, name)| name), test)
    }

    /// Adds a test under a name of your choice.
    pub fn named(
        mut self,
        name: impl Into<String>,
        test: impl FnOnce() -> Result<()> + Send + 'static,
    ) -> Self {
        let name = name.into();
        self.trials.push(Trial::test(name.clone(), move || {
            let result = skip_named(&name, test());
            result.map(drop).map_err(|e| format!("{e:#}").into())
        }));
        self
    }

    /// Runs the tests that the command line selects, and exits.
    pub fn run(self) -> ! {
        libtest_mimic::run(&Arguments::from_args(), self.trials).exit()
    }
}

fn run_file(file: &Path, plugin_name: &str) -> Result<()> {
    let mut command = passmill();
    command.arg("test").arg(file);
    command.arg("--plugin").arg(plugin(plugin_name)?);
    command.args(env::var_os("PASSMILL_BLESS").map(|_| "--bless"));
    let outcome = command.outcome()?;
    ensure!(outcome.status.success(), "{}", outcome.stderr);
    Ok(())
}

//! `passmill test`: runs `.ll` files that hold their own commands and expected output.
//!
//! The format is a subset of lit's and FileCheck's, and is frozen: see `docs/testing.md`.

mod bless;
mod check;
mod ignored;
mod runner;
mod script;
mod source;

use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, eprint_styled, one_line};
use crate::error::{Error, Result, Status};
use crate::files::search;
use crate::pipeline::Threads;
use runner::Runner;
use source::Source;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Test files, or folders to search for .ll files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Load this plugin in every passmill command that the tests run
    #[arg(long = "plugin", value_name = "LIBRARY")]
    plugins: Vec<PathBuf>,

    /// The configuration for commands that name none
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Add --check-meaning to every `passmill run` of the tests
    #[arg(long)]
    check_meaning: bool,

    /// Replace failing or absent CHECK lines with the actual output
    #[arg(long)]
    bless: bool,
}

/// How a test that does not fail ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Success {
    Passed,
    Blessed,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let files = find_tests(&self.paths)?;
        let runner = Runner::new(self.plugins, self.config, self.check_meaning)?;
        let run = |path: &PathBuf| {
            if self.bless {
                return bless::run(&runner, path);
            }
            let result = runner.run(&Source::read(path)?);
            result.map(|()| Success::Passed).map_err(|f| f.diagnostic)
        };
        Threads::default().share_all();
        let results: Vec<_> = files.par_iter().map(run).collect();
        report(&files, &results)
    }
}

fn find_tests(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found = path.metadata().map_err(|cause| {
            Error::usage(format_args!("cannot read {}: {cause}", path.display()))
        })?;
        if !found.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found = search(path, &["ll"], &[]).map_err(Error::usage)?;
        if found.is_empty() {
            return Err(Error::usage(format!("{} has no .ll file", path.display())));
        }
        files.extend(found);
    }
    files.sort();
    files.dedup();
    Ok(files)
}

fn report(files: &[PathBuf], results: &[Result<Success, Diagnostic>]) -> Result<()> {
    for (file, result) in files.iter().zip(results) {
        let (word, colour) = match result {
            Ok(Success::Passed) => ("PASS", AnsiColor::Green),
            Ok(Success::Blessed) => ("BLESSED", AnsiColor::Yellow),
            Err(_) => ("FAIL", AnsiColor::Red),
        };
        let style: Style = colour.on_default().bold();
        let name = one_line(&file.to_string_lossy());
        eprint_styled(&format!("{style}{word}{style:#} {name}\n"));
        // A pipe cannot be read again.
        if file.is_file()
            && let Ok(source) = Source::read(file)
        {
            ignored::warnings(&source).iter().for_each(Diagnostic::emit);
        }
        result.as_ref().err().inspect(|why| why.emit());
    }
    let failed = results.iter().filter(|result| result.is_err()).count();
    let passed = results.len() - failed;
    eprint_styled(&format!("{passed} passed, {failed} failed\n"));
    match failed {
        0 => Ok(()),
        _ => Err(Error::new(Status::Failure, Vec::new())),
    }
}

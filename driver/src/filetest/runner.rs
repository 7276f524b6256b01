//! Carries out the RUN lines of one test file.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use bstr::ByteSlice;

use super::script::{self, Command, Pipeline, Substitutions};
use super::{Source, check};
use crate::config;
use crate::diagnostic::Diagnostic;
use crate::error::Error;

/// Why a test failed.
pub(super) struct Failure {
    pub(super) diagnostic: Diagnostic,
    /// Set when other CHECK lines in the test file could mend it.
    pub(super) actual: Option<Box<Actual>>,
}

/// The output that the CHECK lines of one prefix should have described.
pub(super) struct Actual {
    pub(super) prefix: String,
    pub(super) output: Vec<u8>,
    /// Paths that will differ in another run, longest first.
    pub(super) paths: Vec<String>,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            actual: None,
        }
    }
}

/// What `passmill` means in a RUN line.
pub(super) struct Runner {
    program: PathBuf,
    plugins: Vec<PathBuf>,
    config: Option<PathBuf>,
    checks_meaning: bool,
}

impl Runner {
    pub(super) fn new(
        plugins: Vec<PathBuf>,
        config: Option<PathBuf>,
        checks_meaning: bool,
    ) -> Result<Self, Error> {
        let cannot = |cause| Error::io("find", Path::new("passmill"), cause);
        Ok(Self {
            program: env::current_exe().map_err(cannot)?,
            plugins,
            config,
            checks_meaning,
        })
    }

    /// Runs each RUN line, up to the first that fails.
    pub(super) fn run(&self, source: &Source) -> Result<(), Failure> {
        let scratch = tempfile::tempdir().map_err(Diagnostic::scratch)?;
        let folder = source.path.parent().filter(|&path| path != Path::new(""));
        let names = Substitutions {
            file: source.path.display().to_string(),
            folder: folder.unwrap_or(Path::new(".")).display().to_string(),
            scratch: scratch.path().join("t").display().to_string(),
        };
        let pipelines = script::parse(source, &names)?;
        let mut commands = pipelines.iter().flat_map(|pipeline| &pipeline.commands);
        if !commands.any(is_check) {
            let error = source.whole_file_error("the test checks nothing");
            let example = "; RUN: passmill run %s --passes NAME | FileCheck %s";
            return Err(error.help(format!("add a line like `{example}`")).into());
        }
        pipelines.iter().try_for_each(|pipeline| {
            let test = Test {
                runner: self,
                source,
                names: &names,
                pipeline,
            };
            let mut commands = pipeline.commands.iter();
            let output = commands.try_fold(Vec::new(), |input, command| test.run(command, input));
            output.map(drop)
        })
    }

    fn process(&self, words: &[String]) -> process::Command {
        let is_passmill = words[0] == "passmill";
        let program = if is_passmill {
            self.program.as_os_str()
        } else {
            words[0].as_ref()
        };
        let mut process = process::Command::new(program);
        process.args(&words[1..]);
        let subcommand = words[1..].iter().find(|word| !word.starts_with('-'));
        if is_passmill
            && subcommand.is_some_and(|word| matches!(&**word, "run" | "list" | "explain"))
        {
            for plugin in &self.plugins {
                process.arg("--plugin").arg(plugin);
            }
        }
        if is_passmill && self.checks_meaning && subcommand.is_some_and(|word| word == "run") {
            process.arg("--check-meaning-quietly");
        }
        // What a test sees must not depend on the settings of whoever runs it.
        process.env("NO_COLOR", "1").env_remove("RUST_LOG");
        process.envs(self.config.iter().map(|file| (config::VARIABLE, file)));
        process
    }
}

fn is_check(command: &Command) -> bool {
    command.words[0] == "FileCheck"
}

/// One RUN line being carried out.
struct Test<'a> {
    runner: &'a Runner,
    source: &'a Source,
    names: &'a Substitutions,
    pipeline: &'a Pipeline,
}

impl Test<'_> {
    fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        self.source.error(self.pipeline.span.clone(), message)
    }

    /// Returns what the command hands down the pipe.
    fn run(&self, command: &Command, piped: Vec<u8>) -> Result<Vec<u8>, Failure> {
        let cannot = |action: &str, name: &str, cause: io::Error| {
            self.error(format!("cannot {action} {name}: {cause}"))
        };
        let input = match &command.input {
            Some(file) => fs::read(file).map_err(|cause| cannot("read", file, cause))?,
            None => piped,
        };
        if is_check(command) {
            return self.check(command, input).map(|()| Vec::new());
        }
        let output = self.spawn(command, &input)?;
        self.judge_status(command, &output)?;
        let Some(file) = &command.output else {
            return Ok(output.stdout);
        };
        fs::write(file, output.stdout).map_err(|cause| cannot("write", file, cause))?;
        Ok(Vec::new())
    }

    fn spawn(&self, command: &Command, input: &[u8]) -> Result<process::Output, Diagnostic> {
        let mut process = self.runner.process(&command.words);
        // Files cannot fill up as pipes do, and one that is shared keeps the order of writes.
        let mut redirect = || {
            let (mut stdin, stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
            stdin.write_all(input)?;
            stdin.rewind()?;
            process.stdin(stdin).stdout(stdout.try_clone()?);
            if command.merges_messages {
                process.stderr(stdout.try_clone()?);
            }
            Ok(stdout)
        };
        let mut stdout = redirect().map_err(Diagnostic::scratch)?;
        let mut output = process
            .output()
            .map_err(|cause| self.error(format!("cannot run {}: {cause}", command.words[0])))?;
        let mut collect = || {
            stdout.rewind()?;
            stdout.read_to_end(&mut output.stdout)?;
            // If there is no room for more, the output has probably been cut short.
            stdout.write_all(b"\n")
        };
        collect().map_err(Diagnostic::scratch)?;
        Ok(output)
    }

    fn judge_status(&self, command: &Command, output: &process::Output) -> Result<(), Diagnostic> {
        let problem = match (output.status.code(), command.must_fail) {
            // Anything else is a crash, which is never the error that a test expects.
            (Some(0), false) | (Some(1 | 2), true) => return Ok(()),
            (Some(0), true) => "succeeded, but should have failed".to_owned(),
            _ => format!("ended with {}", output.status),
        };
        let error = self.error(format!("`{}` {problem}", command.words.join(" ")));
        let messages = if command.merges_messages {
            &output.stdout
        } else {
            &output.stderr
        };
        Err(match messages.trim_ascii_end() {
            [] => error,
            messages => error.note(format!("it said:\n{}", messages.to_str_lossy())),
        })
    }

    fn check(&self, command: &Command, input: Vec<u8>) -> Result<(), Failure> {
        let options = check::Options::parse(&command.words).map_err(|why| self.error(why))?;
        let checks = Source::read(&options.file)?;
        let (diagnostic, is_mismatch) = match check::run(&checks, &options, &input) {
            Ok(()) if command.must_fail => {
                return Err(self.error("FileCheck matched, but should not have").into());
            }
            Ok(()) => return Ok(()),
            Err(check::Fault::Malformed(diagnostic)) => return Err(diagnostic.into()),
            Err(check::Fault::Mismatch(diagnostic)) => (diagnostic, true),
            Err(check::Fault::NoChecks(diagnostic)) => (diagnostic, false),
        };
        if command.must_fail && is_mismatch {
            return Ok(());
        }
        let actual = match &options.prefixes()[..] {
            [prefix] if checks.path == self.source.path && !command.must_fail => {
                let names = self.names;
                let mut paths = vec![names.file.clone(), names.scratch.clone()];
                paths.push(format!("{}/", names.folder));
                paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
                Some(Box::new(Actual {
                    prefix: (*prefix).to_owned(),
                    output: input,
                    paths,
                }))
            }
            _ => None,
        };
        let line = self.source.text[..self.pipeline.span.start]
            .find_iter("\n")
            .count()
            + 1;
        let diagnostic = diagnostic.note(format!("in the RUN line at line {line}"));
        Err(Failure { diagnostic, actual })
    }
}

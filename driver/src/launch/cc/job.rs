//! One program that clang's driver would run, with the words that the driver has spelt out.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

use bstr::ByteSlice;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::launch::{LAUNCHED_VARIABLE, joined, starts_with};

/// The actions of `-cc1` that go through LLVM's optimiser.
const COMPILING_ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];

/// The other actions that `-Xclang` may put after one of those, to replace it.
const OTHER_ACTIONS: [&str; 8] = [
    "-E",
    "-Eonly",
    "-fsyntax-only",
    "-emit-pch",
    "-emit-module",
    "-ast-dump",
    "-ast-print",
    "-plugin",
];

/// A program and its arguments.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub(super) program: OsString,
    pub(super) arguments: Vec<OsString>,
}

/// What a job has in place of this process's streams.
#[derive(Default)]
pub(super) struct Streams<'a> {
    pub(super) stdin: Option<&'a Path>,
    pub(super) stderr: Option<&'a File>,
}

impl Job {
    /// `question` is the flag that asked for the `words`, which is no part of the user's command.
    pub(super) fn new(mut words: Vec<OsString>, question: &str) -> Option<Self> {
        let program = (!words.is_empty()).then(|| words.remove(0))?;
        let mut job = Self {
            program,
            arguments: words,
        };
        for flag in ["-record-command-line", "-dwarf-debug-flags"] {
            if let Some(recorded) = job.value(flag) {
                let recorded = recorded
                    .as_encoded_bytes()
                    .replacen(format!(" {question}"), "", 1);
                job.set(flag, OsString::from_vec(recorded));
            }
        }
        Some(job)
    }

    /// Whether this is clang proper.
    pub(super) fn is_cc1(&self) -> bool {
        self.arguments.first().is_some_and(|first| first == "-cc1")
    }

    /// The file name of the program.
    pub(super) fn name(&self) -> String {
        let name = Path::new(&self.program).file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        self.arguments.iter().any(|word| word == flag)
    }

    pub(super) fn has_prefix(&self, prefix: &str) -> bool {
        self.arguments.iter().any(|word| starts_with(word, prefix))
    }

    /// The word after the last `flag`.
    pub(super) fn value(&self, flag: &str) -> Option<&OsStr> {
        self.place_of_value(flag).map(|at| &*self.arguments[at])
    }

    /// Replaces the word after the last `flag`, if there is one.
    pub(super) fn set(&mut self, flag: &str, value: impl Into<OsString>) {
        if let Some(at) = self.place_of_value(flag) {
            self.arguments[at] = value.into();
        }
    }

    fn place_of_value(&self, flag: &str) -> Option<usize> {
        let found = self.arguments.windows(2).rposition(|pair| pair[0] == flag);
        found.map(|at| at + 1)
    }

    /// The action, if this is clang proper and makes IR or machine code.
    pub(super) fn compiling_action(&self) -> Option<&'static str> {
        self.place_of_action()
            .filter(|_| self.is_cc1())
            .and_then(|at| {
                COMPILING_ACTIONS
                    .into_iter()
                    .find(|action| self.arguments[at] == *action)
            })
    }

    fn place_of_action(&self) -> Option<usize> {
        let is_action = |word: &OsString| {
            COMPILING_ACTIONS
                .iter()
                .chain(&OTHER_ACTIONS)
                .any(|action| word == action)
        };
        self.arguments.iter().rposition(is_action)
    }

    /// Replaces the action that [`Job::compiling_action`] gives.
    pub(super) fn set_action(&mut self, action: &str) {
        let is_action = |word: &&mut OsString| COMPILING_ACTIONS.iter().any(|known| *word == known);
        (self.arguments.iter_mut().filter(is_action)).for_each(|word| *word = action.into());
    }

    /// The language and the input of `-cc1`, which follow its `-x`.
    pub(super) fn source(&self) -> Option<(&OsStr, &OsStr)> {
        let at = self.place_of_value("-x")?;
        Some((&self.arguments[at], self.arguments.get(at + 1)?))
    }

    /// Has the job read IR from standard input. So no temporary name gets into its output.
    pub(super) fn read_ir(&mut self) {
        if let Some(at) = self
            .place_of_value("-x")
            .filter(|at| at + 1 < self.arguments.len())
        {
            self.arguments.splice(at..at + 2, ["ir".into(), "-".into()]);
        }
    }

    /// Takes out the words that `flags` match, and gives them.
    pub(super) fn take(&mut self, flags: &[Flag]) -> Vec<OsString> {
        let (mut taken, mut words) = (Vec::new(), std::mem::take(&mut self.arguments).into_iter());
        while let Some(word) = words.next() {
            let has_value = flags.iter().find_map(|flag| match flag {
                Flag::Alone(name) => (word == *name).then_some(false),
                Flag::Prefix(prefix) => starts_with(&word, prefix).then_some(false),
                Flag::WithValue(name) => (word == *name).then_some(true),
            });
            match has_value {
                Some(true) => taken.extend([word].into_iter().chain(words.next())),
                Some(false) => taken.push(word),
                None => self.arguments.push(word),
            }
        }
        taken
    }

    /// The job as `-v` shows it.
    pub(super) fn line(&self) -> Vec<u8> {
        let mut line = [b" ", &*quoted(&self.program)].concat();
        for word in &self.arguments {
            let bytes = word.as_encoded_bytes();
            line.push(b' ');
            match bytes.find_byteset(" \"\\$") {
                Some(_) => line.extend(quoted(word)),
                None => line.extend(bytes),
            }
        }
        line.push(b'\n');
        line
    }

    /// Runs it to its end.
    pub(super) fn run(&self, streams: &Streams<'_>) -> Result<ExitStatus> {
        tracing::info!("running{}", self.line().trim_ascii_end().as_bstr());
        let status = match self.run_with(&self.arguments, streams) {
            Err(cause) if cause.kind() == io::ErrorKind::ArgumentListTooLong => {
                // `-cc1` counts only as the first word.
                let (first, rest) = self.arguments.split_at(1);
                let file = response_file(rest).map_err(Error::scratch)?;
                self.run_with(&[first[0].clone(), joined("@", file.path())], streams)
            }
            status => status,
        };
        status.map_err(|cause| Error::io("run", self.program.as_ref(), cause))
    }

    fn run_with(&self, arguments: &[OsString], streams: &Streams<'_>) -> io::Result<ExitStatus> {
        let mut command = Command::new(&self.program);
        command.args(arguments);
        if self.is_cc1() {
            command.env(LAUNCHED_VARIABLE, "1");
        }
        if let Some(path) = streams.stdin {
            command.stdin(File::open(path)?);
        }
        if let Some(file) = streams.stderr {
            command.stderr(file.try_clone()?);
        }
        command.status()
    }
}

/// How a flag of `-cc1` is spelt. The first that matches a word counts.
pub(super) enum Flag {
    Alone(&'static str),
    /// Each word that starts so.
    Prefix(&'static str),
    /// With the word after it.
    WithValue(&'static str),
}

fn quoted(word: &OsStr) -> Vec<u8> {
    let mut text = vec![b'"'];
    for &byte in word.as_encoded_bytes() {
        text.extend(b"\"\\$".contains(&byte).then_some(b'\\'));
        text.push(byte);
    }
    text.push(b'"');
    text
}

fn response_file(words: &[OsString]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new()?;
    file.write_all(&bstr::join("\n", words.iter().map(|word| quoted(word))))?;
    Ok(file)
}

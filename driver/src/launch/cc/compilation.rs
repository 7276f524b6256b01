//! Running the stages of one source, with the pipelines between them.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use super::job::{Job, Streams};
use crate::config::Position;
use crate::diagnostic::eprint_bytes;
use crate::error::{Error, Result};
use crate::launch::{Build, Unit};

/// Names the file for `-fsave-optimization-record`.
const RECORD: &str = "-opt-record-file";

/// A job of clang proper, and the pipelines that run within it.
pub(super) struct Compilation<'a> {
    pub(super) job: &'a Job,
    pub(super) positions: &'a [Position],
    pub(super) build: &'a Build,
    pub(super) llvm: Option<u32>,
    /// An empty folder.
    pub(super) scratch: &'a Path,
    pub(super) is_interrupted: &'a dyn Fn() -> bool,
}

/// What the stages have left that the user is to get, unless the compiler starts afresh.
struct Held {
    messages: File,
    records: Vec<PathBuf>,
}

impl Compilation<'_> {
    /// Gives the status of the first stage that fails, or of the last.
    pub(super) fn run(&self) -> Result<ExitStatus> {
        let mut held = Held {
            messages: tempfile::tempfile_in(self.scratch).map_err(Error::scratch)?,
            records: Vec::new(),
        };
        let status = self.run_stages(&mut held);
        held.show_messages()?;
        status
    }

    fn run_stages(&self, held: &mut Held) -> Result<ExitStatus> {
        let (_, name) = self.job.source().unwrap_or_default();
        let unit = Unit {
            name: if name == "-" {
                "<stdin>".as_ref()
            } else {
                name
            },
            llvm: self.llvm,
        };
        let copy = (name == "-" || name == "/dev/stdin").then(|| self.copy_stdin());
        let copy = copy.transpose().map_err(Error::scratch)?;

        let (mut rest, mut stdin, mut has_changed) = (self.job.clone(), copy.clone(), false);
        for &position in self.positions {
            let file = self.scratch.join(position.name());
            let mut stage;
            (stage, rest) = match position {
                Position::Start => (rest.until_start(&file), rest.after_start()),
                Position::End | Position::Link => (rest.until_end(&file), rest.after_end()),
            };
            if stage.has(RECORD) {
                held.records.push(file.with_extension("record"));
                stage.set(RECORD, file.with_extension("record"));
            }
            let status = stage.run(&Streams {
                stdin: stdin.as_deref(),
                stderr: Some(&held.messages),
            })?;
            // An action that `-Xclang` has slipped in may write nothing.
            if !status.success() || !file.exists() {
                return Ok(status);
            }
            self.check_interrupt()?;
            let changed = self.build.transform(position, unit, &file)?;
            self.check_interrupt()?;
            has_changed |= changed.is_some();
            stdin = Some(changed.unwrap_or(file));
        }

        // Bitcode does not carry all that decides the machine code: for an input of IR, clang
        // ignores `-ffp-contract`, for one. Only the compiler alone is sure to give its own code.
        if !has_changed && (copy.is_some() || Path::new(name).is_file()) {
            held.messages.set_len(0).map_err(Error::scratch)?;
            return self.job.run(&Streams {
                stdin: copy.as_deref(),
                stderr: None,
            });
        }
        held.show_messages()?;
        let status = rest.run(&Streams {
            stdin: stdin.as_deref(),
            stderr: None,
        })?;
        self.join_records(&held.records, &rest).map(|()| status)
    }

    /// The source may be needed twice.
    fn copy_stdin(&self) -> io::Result<PathBuf> {
        let path = self.scratch.join("stdin");
        io::copy(&mut io::stdin(), &mut File::create(&path)?).map(|_| path)
    }

    fn check_interrupt(&self) -> Result<()> {
        match (self.is_interrupted)() {
            true => Err(Error::failure("interrupted")),
            false => Ok(()),
        }
    }

    /// Puts the optimisation records of the `earlier` stages before that of the `last`.
    fn join_records(&self, earlier: &[PathBuf], last: &Job) -> Result<()> {
        let is_yaml = self
            .job
            .value("-opt-record-format")
            .is_none_or(|it| it == "yaml");
        let Some(path) = self.job.value(RECORD).map(Path::new) else {
            return Ok(());
        };
        let parts = earlier.iter().map(PathBuf::as_path);
        let parts = parts.chain(last.has(RECORD).then_some(path));
        let mut parts: Vec<_> = parts.filter_map(|part| fs::read(part).ok()).collect();
        // A file in the binary format cannot be joined. The optimiser's says most.
        if !is_yaml {
            parts = Vec::from_iter(parts.into_iter().max_by_key(Vec::len));
        }
        fs::write(path, parts.concat()).map_err(|cause| Error::io("write", path, cause))
    }
}

impl Held {
    fn show_messages(&mut self) -> Result<()> {
        let mut bytes = Vec::new();
        let file = &mut self.messages;
        let read = file.rewind().and_then(|()| io::copy(file, &mut bytes));
        read.and_then(|_| file.set_len(0)).map_err(Error::scratch)?;
        eprint_bytes(&bytes);
        Ok(())
    }
}

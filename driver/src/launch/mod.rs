//! Standing between a build and its compiler: `passmill cc` and `passmill cargo`.
//!
//! Each has the compiler stop at a position, runs that position's pipeline, and has it go on. The
//! pipeline runs in a child, as under the bridge, so that a plugin that crashes leaves no files.

pub(crate) mod cargo;
pub(crate) mod cc;

use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use tempfile::TempDir;

use crate::config::{self, Config, ConfigFile, Position};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result, Status};
use crate::programs::own_path;

/// Holds flags for each run of a pipeline in a build.
pub(crate) const FLAGS_VARIABLE: &str = "PASSMILL_FLAGS";

/// Tells a bridge in the compiler that the launcher runs the pipelines.
pub(crate) const LAUNCHED_VARIABLE: &str = "PASSMILL_LAUNCHED";

/// The configuration of a build.
pub(crate) struct Build {
    config: Config,
    path: PathBuf,
}

/// One module on its way through a compiler.
#[derive(Clone, Copy)]
struct Unit<'a> {
    /// What messages call it.
    name: &'a OsStr,
    /// The compiler's LLVM, if its bitcode need not tell.
    llvm: Option<u32>,
}

impl Build {
    pub(crate) fn new() -> Result<Self> {
        let config = Config::parse(ConfigFile::find(None)?.as_ref())?;
        let path = require_config(&config)?.to_owned();
        Ok(Self { config, path })
    }

    fn has(&self, position: Position) -> bool {
        self.config.bridge.pipeline_at(position).is_some()
    }

    /// Runs the pipeline of `position` on `file`. If that changes the module, it gives a file of
    /// bitcode beside that one.
    fn transform(
        &self,
        position: Position,
        unit: Unit<'_>,
        file: &Path,
    ) -> Result<Option<PathBuf>> {
        let output = file.with_extension("changed.bc");
        let mut run = Command::new(own_path()?);
        run.args([
            "run",
            "--bridge",
            "--empty-if-unchanged",
            "--position",
            position.name(),
        ]);
        run.args(unit.llvm.map(|llvm| format!("--llvm={llvm}")));
        run.arg(joined("--input-name=", unit.name));
        run.arg(file).arg("-o").arg(&output).stdin(Stdio::null());
        passmill_succeeded(status_of(&mut run)?)?;
        // The file appears only when it is complete, which a status of 0 does not prove.
        let found = output.metadata().map_err(|_| {
            Error::failure(
                "the pipeline has ended with no result, as when a plugin ends its process",
            )
        })?;
        Ok((found.len() > 0).then_some(output))
    }
}

/// The path of the configuration, without which a build would run no pass and not say so.
pub(crate) fn require_config(config: &Config) -> Result<&Path> {
    config.path.as_deref().ok_or_else(|| {
        Error::usage("passmill has found no configuration for this build").help(format_args!(
            "set {}, or put {} in the folder where the compiler runs",
            config::VARIABLE,
            config::FILE_NAME
        ))
    })
}

/// A pipeline at `link` may count on seeing the whole program, so it does not run on less.
pub(crate) fn warn_of_no_link(input: &str, help: &str) {
    Diagnostic::warning("the pipeline at `link` will not run on this code")
        .at(Place::file(input))
        .help(help)
        .emit();
}

/// Becomes `command`, or says why not.
pub(crate) fn exec(command: &mut Command) -> Error {
    let cause = command.exec();
    cannot_run(command, cause)
}

fn cannot_run(command: &Command, cause: std::io::Error) -> Error {
    Error::io("run", command.get_program().as_ref(), cause)
}

fn status_of(command: &mut Command) -> Result<ExitStatus> {
    tracing::info!("running {command:?}");
    command.status().map_err(|cause| cannot_run(command, cause))
}

/// A passmill that fails has said why.
fn passmill_succeeded(status: ExitStatus) -> Result<()> {
    match status.code() {
        Some(0) => Ok(()),
        Some(1) => Err(Error::new(Status::Failure, Vec::new())),
        Some(2) => Err(Error::new(Status::Usage, Vec::new())),
        _ => Err(Error::failure(format_args!("passmill ended with {status}"))),
    }
}

/// The same status for this process. A program that a signal has ended has not said so itself.
fn exit_code(program: &OsStr, status: ExitStatus) -> ExitCode {
    let Some(code) = status.code() else {
        Diagnostic::error(format_args!("{} ended with {status}", program.display())).emit();
        return ExitCode::FAILURE;
    };
    ExitCode::from(code as u8)
}

fn scratch_folder() -> Result<TempDir> {
    TempDir::with_prefix("passmill-").map_err(Error::scratch)
}

fn joined(flag: &str, value: impl AsRef<OsStr>) -> OsString {
    [flag.as_ref(), value.as_ref()].join("".as_ref())
}

fn starts_with(word: &OsStr, prefix: &str) -> bool {
    word.as_encoded_bytes().starts_with(prefix.as_bytes())
}

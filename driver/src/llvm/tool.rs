//! Running one of LLVM's tools on a module.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};

/// An installed program, and the major version of its LLVM.
pub(super) struct Tool {
    pub(super) path: PathBuf,
    pub(super) version: u32,
}

/// One run of a tool, which reads standard input and writes to standard output.
pub(super) struct Call<'a> {
    /// What messages call the module.
    pub(super) file: &'a str,
    pub(super) flags: &'a [&'a str],
    /// Where it runs, if not in the current folder.
    pub(super) folder: Option<&'a Path>,
    pub(super) timeout: Option<Duration>,
}

/// What a tool that has succeeded wrote.
pub(super) struct Answer {
    pub(super) output: Vec<u8>,
    pub(super) messages: Vec<u8>,
}

impl Tool {
    /// The flag that makes the versions with both kinds of pointer keep the module's kind.
    pub(super) fn pointer_flag(&self, is_typed: bool) -> Option<&'static str> {
        match (self.version, is_typed) {
            (13, false) => Some("-force-opaque-pointers"),
            (14 | 15, false) => Some("-opaque-pointers"),
            (15 | 16, true) => Some("-opaque-pointers=0"),
            _ => None,
        }
    }

    /// Runs the tool on what `write` gives.
    pub(super) fn run(
        &self,
        call: &Call<'_>,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<Answer> {
        let (tool, file) = (self.path.display(), call.file);
        tracing::info!("running {tool} for {file}");
        let cannot_run = |cause| Error::io("run", &self.path, cause);
        let no_room = |cause| Error::scratch(cause).in_file(file);
        // A pipe to a tool that has ended would raise SIGPIPE in the library's host.
        let new_file = || tempfile::tempfile().map_err(no_room);
        let (mut stdin, stdout, stderr) = (new_file()?, new_file()?, new_file()?);
        (write(&mut stdin).and_then(|()| stdin.rewind())).map_err(no_room)?;

        let mut command = Command::new(std::path::absolute(&self.path).map_err(cannot_run)?);
        command.args(call.flags).args(["-", "-o", "-"]).stdin(stdin);
        command.stdout(stdout.try_clone().map_err(no_room)?);
        command.stderr(stderr.try_clone().map_err(no_room)?);
        if let Some(folder) = call.folder {
            command.current_dir(folder);
        }
        let status = command.spawn().and_then(|child| wait(child, call.timeout));
        let status = status.map_err(cannot_run)?;
        let answer = Answer {
            output: contents(stdout).map_err(no_room)?,
            messages: contents(stderr).map_err(no_room)?,
        };
        let failure = match status {
            Some(status) if status.success() => return Ok(answer),
            Some(status) => format!("{tool} failed ({status})"),
            None => format!("{tool} has run past the time limit"),
        };
        Err(answer
            .quote(Diagnostic::error(failure), file)
            .into_failure())
    }
}

impl Answer {
    /// Adds the start of the tool's messages to one about `file`.
    pub(super) fn quote(&self, diagnostic: Diagnostic, file: &str) -> Diagnostic {
        let said = String::from_utf8_lossy(&self.messages);
        (said.lines().take(10)).fold(diagnostic.at(Place::file(file)), Diagnostic::note)
    }
}

/// Gives none if the child had to be killed. It polls, as the library may handle no signal.
fn wait(mut child: Child, timeout: Option<Duration>) -> io::Result<Option<ExitStatus>> {
    let Some(timeout) = timeout else {
        return child.wait().map(Some);
    };
    let start = Instant::now();
    while start.elapsed() < timeout {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

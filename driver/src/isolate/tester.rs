//! Running a command on a module, for a limited time.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::error::{Error, Result};
use crate::files::Input;
use crate::pipeline::Format;

/// Unless the user gives a limit, a run may take this many times as long as the first.
const SLOWDOWN: u32 = 10;
/// That limit is no less than this, since a short run varies much on a busy machine.
const LEAST_LIMIT: Duration = Duration::from_secs(10);
/// How soon a run ends that is no longer wanted.
const POLL: Duration = Duration::from_millis(10);
/// How much is kept of the end of what a run prints.
const MOST_OUTPUT: u64 = 1 << 20;

/// A command that takes a file's path as its last argument.
pub(crate) struct Tester {
    program: OsString,
    arguments: Vec<OsString>,
    /// The input's name, which each file has too.
    name: PathBuf,
    limit: OnceLock<Duration>,
}

/// One run of a [`Tester`].
pub(super) struct Attempt {
    /// `None` if it was cut short.
    pub(super) status: Option<ExitStatus>,
    /// Its standard output and standard error.
    pub(super) output: String,
}

impl Tester {
    pub(crate) fn new(
        program: OsString,
        arguments: Vec<OsString>,
        input: &Input,
        limit: Option<Duration>,
    ) -> Self {
        let name = input.path().and_then(Path::file_name);
        Self {
            program,
            arguments,
            name: name.unwrap_or("stdin".as_ref()).into(),
            limit: limit.map_or_else(OnceLock::new, OnceLock::from),
        }
    }

    /// For the user's `--test`: the path of a program, or else a line for the shell.
    pub(crate) fn of_user(test: &str, input: &Input, limit: Option<Duration>) -> Self {
        let path = Path::new(".").join(test);
        let line = match which::which(&path) {
            Ok(_) => shlex::try_quote(&path.to_string_lossy()).map(String::from),
            Err(_) => Ok(test.trim_end().to_owned()),
        };
        let script = format!("{} \"$1\"", line.unwrap_or_default());
        let arguments = ["-c", &script, "sh"].map(OsString::from);
        Self::new("sh".into(), arguments.into(), input, limit)
    }

    /// Runs the command on a file with these contents, which is alone in a new folder.
    pub(super) fn run(
        &self,
        contents: &[u8],
        format: Format,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Attempt> {
        let mut folder = tempfile::Builder::new();
        let folder = folder
            .prefix("passmill-")
            .permissions(Permissions::from_mode(0o700));
        let folder = folder.tempdir().map_err(Error::scratch)?;
        let path = (folder.path().join(&self.name)).with_extension(format.extension());
        let mut command = Command::new(&self.program);
        // What a failing command saves for its user, as `--check-meaning` does, goes with the folder.
        command.env("TMPDIR", folder.path());
        command.args(&self.arguments).arg(&path);
        // A group of its own lets us end all that it has started.
        command.process_group(0).stdin(Stdio::null());
        let mut prepare = || {
            fs::write(&path, contents)?;
            let output = tempfile::tempfile()?;
            command
                .stdout(output.try_clone()?)
                .stderr(output.try_clone()?);
            Ok(output)
        };
        let output = prepare().map_err(Error::scratch)?;
        let start = Instant::now();
        let is_late = || {
            self.limit
                .get()
                .is_some_and(|&limit| start.elapsed() > limit)
        };
        let status = (command.spawn())
            .and_then(|child| wait(child, || is_late() || is_unwanted()))
            .map_err(|cause| Error::io("run", Path::new(&self.program), cause))?;
        (self.limit).get_or_init(|| LEAST_LIMIT.max(start.elapsed() * SLOWDOWN));
        let output = tail(output).map_err(Error::scratch)?;
        Ok(Attempt { status, output })
    }
}

fn wait(mut child: Child, should_end: impl Fn() -> bool) -> io::Result<Option<ExitStatus>> {
    let (group, (sender, ended)) = (Pid::from_child(&child), mpsc::channel());
    thread::Builder::new().spawn(move || sender.send(child.wait()))?;
    while !should_end() {
        if let Ok(status) = ended.recv_timeout(POLL) {
            return status.map(Some);
        }
    }
    // It may have ended by itself just now.
    let _ = kill_process_group(group, Signal::KILL);
    let _ = ended.recv();
    Ok(None)
}

fn tail(mut file: File) -> io::Result<String> {
    let start = file.metadata()?.len().saturating_sub(MOST_OUTPUT);
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Attempt {
    pub(super) fn has_succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// How it ended, and the last lines that it printed.
    pub(super) fn summary(&self) -> String {
        const MOST_LINES: usize = 20;
        let ending = match self.status {
            Some(status) => format!("it ended with {status}"),
            None => "it ran out of time".to_owned(),
        };
        let lines: Vec<_> = self.output.trim_end().lines().collect();
        match &lines[lines.len().saturating_sub(MOST_LINES)..] {
            [] => ending,
            last => format!("{ending}, and said:\n{}", last.join("\n")),
        }
    }
}

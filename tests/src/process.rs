//! Running programs with a time limit and collecting what they print.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use wait_timeout::ChildExt;

/// Only there to end a hang, so it is far above what a busy machine needs.
const TIME_LIMIT: Duration = Duration::from_secs(3600);

/// How a program ended.
#[derive(Debug)]
pub struct Outcome {
    /// The exit status. It has no code after a signal, which includes reaching a time limit.
    pub status: ExitStatus,
    /// Standard output.
    pub stdout: Vec<u8>,
    /// Standard error.
    pub stderr: String,
}

impl Outcome {
    /// Standard output as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }
}

/// Ways to run a [`Command`] to its end.
pub trait Run {
    /// Feeds it `input` and returns how it ended, whatever its status.
    fn outcome_with(&mut self, input: impl AsRef<[u8]>) -> Result<Outcome>;

    /// Feeds it `input`. Any status but 0 is an error that shows the command and its messages.
    fn succeed_with(&mut self, input: impl AsRef<[u8]>) -> Result<Outcome>;

    /// [`Run::outcome_with`] with no input.
    fn outcome(&mut self) -> Result<Outcome> {
        self.outcome_with([])
    }

    /// [`Run::succeed_with`] with no input.
    fn succeed(&mut self) -> Result<Outcome> {
        self.succeed_with([])
    }

    /// Feeds it `input`, requires success and returns its standard output.
    fn pipe(&mut self, input: impl AsRef<[u8]>) -> Result<String> {
        Ok(self.succeed_with(input)?.text())
    }

    /// [`Run::pipe`] with no input.
    fn text(&mut self) -> Result<String> {
        self.pipe([])
    }
}

impl Run for Command {
    fn outcome_with(&mut self, input: impl AsRef<[u8]>) -> Result<Outcome> {
        // Files, unlike pipes, cannot fill up while we wait.
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_ref())?;
        stdin.rewind()?;
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        self.stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        let mut child = self
            .spawn()
            .with_context(|| format!("cannot start {self:?}"))?;
        let status = match child.wait_timeout(TIME_LIMIT)? {
            Some(status) => status,
            None => {
                child.kill()?;
                child.wait()?
            }
        };
        Ok(Outcome {
            status,
            stdout: contents(stdout)?,
            stderr: String::from_utf8_lossy(&contents(stderr)?).into_owned(),
        })
    }

    fn succeed_with(&mut self, input: impl AsRef<[u8]>) -> Result<Outcome> {
        let outcome = self.outcome_with(input)?;
        if !outcome.status.success() {
            let words = [self.get_program()].into_iter().chain(self.get_args());
            let words: Vec<_> = words.map(OsStr::to_string_lossy).collect();
            let (command, status) = (words.join(" "), outcome.status);
            bail!("`{command}` ended with {status}\n{}", outcome.stderr);
        }
        Ok(outcome)
    }
}

fn contents(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A command for `program` that is killed after `seconds` of processor time. Unlike a limit on
/// wall time, that gives the same verdict on a busy machine.
pub fn cpu_limited(program: impl AsRef<OsStr>, seconds: u32) -> Command {
    let mut command = Command::new("sh");
    let script = format!("ulimit -c 0; ulimit -t {seconds}; exec \"$0\" \"$@\"");
    command.arg("-c").arg(script).arg(program);
    command
}

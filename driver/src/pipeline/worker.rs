//! The processes that do the jobs of a batch, one job at a time.
//!
//! A plugin that crashes, exits or hangs takes its process with it, and so fails only one input.
//! A worker is this program with the same command line and [`FLAG`]. Its standard input is a
//! socket that carries lines of JSON: a [`Briefing`], then an [`Order`] and a [`Reply`] for each job.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::{env, mem, thread};

use rustix::event::{PollFd, PollFlags, poll};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Format, Job, Mill, Threads, batch};
use crate::config::ConfigFile;
use crate::diagnostic::{eprint_bytes, is_coloured};
use crate::error::{Error, Result, Status};
use crate::files::{Input, Output};
use crate::observe::Journal;
use crate::process::death;
use crate::process::work_on;

/// The hidden flag of `passmill run` that makes it a worker.
const FLAG: &str = "--worker";

/// In the parent: whether a worker has failed, as one can while it frees its passes.
static HAS_ENDED_BADLY: AtomicBool = AtomicBool::new(false);
/// In a worker: whether it has an order that it has not answered.
static IS_AT_WORK: AtomicBool = AtomicBool::new(false);

/// What a worker cannot take from the command line.
#[derive(Serialize, Deserialize)]
pub(crate) struct Briefing {
    /// It may have come from a pipe, which cannot be read twice.
    pub(crate) config: Option<ConfigFile>,
    pub(crate) threads: Threads,
}

/// A [`Job`]. JSON has no place for a path that is not UTF-8, but it has for an `OsString`.
#[derive(Serialize, Deserialize)]
struct Order {
    input: OsString,
    output: OsString,
    format: Format,
    relative_path: Option<OsString>,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    has_succeeded: bool,
    journal: Journal,
}

/// Has workers do the `jobs`, and names those that failed.
pub(crate) fn delegate(jobs: &[Job], threads: &Threads, config: Option<ConfigFile>) -> Result<()> {
    let briefing = Briefing {
        config,
        threads: threads.share_of_each(jobs.len()),
    };
    let succeeded = batch::run(jobs, threads, |idle: &mut Option<Worker>, job| {
        let reply = Worker::run(idle, &briefing, job).map_err(|error| {
            let error = error.in_file(&job.input.name);
            job.journal
                .get_or_init(|| Journal::of_failure(&job.input, &error));
            error
        })?;
        job.journal.get_or_init(|| reply.journal);
        match reply.has_succeeded {
            true => Ok(()),
            false => Err(Error::new(Status::Failure, Vec::new())),
        }
    });
    batch::summarise(jobs, &succeeded)?;
    match HAS_ENDED_BADLY.load(Ordering::Relaxed) {
        true => Err(Error::failure("a worker has failed after its last input")),
        false => Ok(()),
    }
}

/// The parent's hold on a worker, which ends when this is dropped.
struct Worker {
    process: Child,
    channel: Channel,
    /// Its standard error. The parent prints that, so that it stays clear of the progress bar and
    /// of other inputs' messages.
    messages: PipeReader,
}

impl Worker {
    /// Gives a job to the `idle` worker or to a new one, which is left there unless it has ended.
    fn run(idle: &mut Option<Self>, briefing: &Briefing, job: &Job) -> Result<Reply> {
        let cannot = |cause| Error::failure(format_args!("cannot start a process: {cause}"));
        let mut worker = match idle.take() {
            Some(worker) => worker,
            None => Self::start(briefing).map_err(cannot)?,
        };
        let sent = worker.channel.send(&Order::from(job));
        let answered = sent.and_then(|()| worker.forward_messages());
        if let Ok(reply) = answered.and_then(|()| worker.channel.receive()) {
            *idle = Some(worker);
            return Ok(reply);
        }
        let status = worker.end().map_err(Error::failure)?;
        Err(Error::failure(format_args!(
            "the process that worked on this input has ended early ({status})"
        )))
    }

    fn start(briefing: &Briefing) -> io::Result<Self> {
        let mut arguments: Vec<_> = env::args_os().skip(1).collect();
        // At the end it might follow a `--`.
        let subcommand = arguments
            .iter()
            .position(|word| !word.as_encoded_bytes().starts_with(b"-"));
        arguments.insert(subcommand.map_or(0, |at| at + 1), FLAG.into());

        let (ours, theirs) = UnixStream::pair()?;
        let (messages, stderr) = io::pipe()?;
        rustix::io::ioctl_fionbio(&messages, true)?;
        let process = Command::new(env::current_exe()?)
            .args(arguments)
            .envs(is_coloured().then_some(("CLICOLOR_FORCE", "1")))
            .stdin(OwnedFd::from(theirs))
            .stderr(stderr)
            .spawn()?;
        let worker = Self {
            process,
            channel: Channel(BufReader::new(ours)),
            messages,
        };
        worker.channel.send(briefing)?;
        Ok(worker)
    }

    fn end(&mut self) -> io::Result<process::ExitStatus> {
        // It fails only if the worker has gone already.
        let _ = self.channel.0.get_ref().shutdown(Shutdown::Write);
        let forwarded = self.forward_messages();
        let status = self.process.wait();
        forwarded.and(status)
    }

    /// Waits until it replies or ends, and then prints all that it has said meanwhile.
    fn forward_messages(&mut self) -> io::Result<()> {
        let mut said = Vec::new();
        let (mut is_done, mut is_open) = (false, true);
        while !is_done && is_open {
            let mut sources = [self.channel.0.get_ref().as_fd(), self.messages.as_fd()]
                .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut sources, None))?;
            is_done = !sources[0].revents().is_empty();
            is_open = match self.messages.read_to_end(&mut said) {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => true,
                read => read.map(|_| false)?,
            };
        }
        if !said.is_empty() {
            eprint_bytes(&said);
        }
        Ok(())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if !self.end().is_ok_and(|status| status.success()) {
            HAS_ENDED_BADLY.store(true, Ordering::Relaxed);
        }
    }
}

/// A worker's hold on its parent.
pub(crate) struct Parent(Channel);

impl Parent {
    pub(crate) fn connect() -> Result<(Self, Briefing)> {
        let take_stdin = || {
            let socket = io::stdin().as_fd().try_clone_to_owned()?;
            // The socket closes when this process ends: no sooner, and not only when a program
            // that a plugin has started ends.
            mem::forget(socket.try_clone()?);
            rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
            Ok(socket)
        };
        let mut channel = Channel(BufReader::new(take_stdin().map_err(lost_parent)?.into()));
        let briefing = channel.receive().map_err(lost_parent)?;
        Ok((Self(channel), briefing))
    }

    /// Does the jobs that the parent orders, until it hangs up.
    pub(crate) fn serve(self, mill: &Mill<'_>) -> Result<()> {
        let Self(mut channel) = self;
        let socket = channel.0.get_ref().try_clone().map_err(lost_parent)?;
        let replies = Channel(BufReader::new(socket));
        let (sender, orders) = mpsc::channel::<Order>();
        // This thread also listens during a job, so that no worker outlives a parent that is killed.
        let listening = thread::Builder::new().spawn(move || {
            while let Ok(order) = channel.receive() {
                IS_AT_WORK.store(true, Ordering::SeqCst);
                let _ = sender.send(order);
            }
            if IS_AT_WORK.load(Ordering::SeqCst) {
                death::die(&["the parent of this worker has ended"]);
            }
        });
        listening
            .map_err(|cause| Error::failure(format_args!("cannot start a thread: {cause}")))?;
        mill.threads.share_all();
        for job in orders.into_iter().map(Job::from) {
            let result = work_on(&job.input.name, || mill.process(&job));
            let has_succeeded = result.inspect_err(Error::emit).is_ok();
            let reply = Reply {
                has_succeeded,
                journal: job.journal.into_inner().unwrap_or_default(),
            };
            IS_AT_WORK.store(false, Ordering::SeqCst);
            replies.send(&reply).map_err(lost_parent)?;
        }
        Ok(())
    }
}

fn lost_parent(cause: io::Error) -> Error {
    Error::failure(format_args!("a worker cannot reach its parent: {cause}"))
}

/// One end of the socket.
struct Channel(BufReader<UnixStream>);

impl Channel {
    fn send(&self, message: &impl Serialize) -> io::Result<()> {
        let line = serde_json::to_string(message)? + "\n";
        self.0.get_ref().write_all(line.as_bytes())
    }

    /// Fails if the other end has closed.
    fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }
}

impl From<&Job> for Order {
    fn from(job: &Job) -> Self {
        let file = |path: Option<&Path>| path.expect("a batch has only files").into();
        Self {
            input: file(job.input.path()),
            output: file(job.output.path()),
            format: job.format,
            relative_path: job.relative_path.clone().map(OsString::from),
        }
    }
}

impl From<Order> for Job {
    fn from(order: Order) -> Self {
        Self {
            input: Input::named(order.input.as_ref()),
            output: Output::File(order.output.into()),
            format: order.format,
            relative_path: order.relative_path.map(PathBuf::from),
            journal: Default::default(),
        }
    }
}

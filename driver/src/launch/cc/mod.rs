//! `passmill cc`: asks clang what it would run, and runs that with the pipelines in between.
//!
//! It reads none of the user's flags. The driver has expanded response files and aliases, and its
//! jobs spell each flag in one way.

mod compilation;
mod job;
mod listing;
mod stages;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use super::{
    Build, cannot_run, exec, exit_code, joined, passmill_succeeded, scratch_folder, starts_with,
    status_of, warn_of_no_link,
};
use crate::bridge;
use crate::config::{ConfigFile, Position};
use crate::diagnostic::{Diagnostic, eprint_bytes, is_coloured};
use crate::error::{Error, Result};
use crate::files::{Output, create_folder, extend_depfile};
use crate::programs::own_path;
use compilation::Compilation;
use job::{Job, Streams};
use listing::Listing;
use stages::NO_PASSES;

/// Names the depfile in a job of clang proper.
const DEPFILE: &str = "-dependency-file";

/// One command of a compiler.
pub(crate) struct Launcher<'a> {
    /// The compiler and its arguments.
    pub(crate) command: Vec<OsString>,
    /// Another machine compiles what this one preprocesses.
    pub(crate) is_distributed: bool,
    pub(crate) is_interrupted: &'a dyn Fn() -> bool,
}

/// What the jobs of a command share.
struct Run<'a> {
    launcher: &'a Launcher<'a>,
    listing: &'a Listing,
    build: Build,
    /// What each depfile gains.
    reads: Vec<PathBuf>,
    scratch: &'a Path,
}

impl Launcher<'_> {
    /// Gives the compiler's status.
    pub(crate) fn run(&self) -> Result<ExitCode> {
        let mut compiler = Command::new(&self.command[0]);
        compiler.args(&self.command[1..]);
        if Listing::is_asked_for(&self.command) {
            return Err(exec(&mut compiler));
        }
        let scratch = scratch_folder()?;
        let mut listing = Listing::ask(&self.command, scratch.path())?;
        if listing.has_failed {
            return run_unlisted(&mut compiler);
        }
        if listing.is_gcc_compiling() {
            let error = Error::usage(format_args!(
                "{} is GCC, which makes no LLVM IR",
                self.command[0].display()
            ));
            return Err(error.help("`passmill cc` needs clang 8 or later"));
        }
        if let Some(flag) = bridge_for_linker(&listing)? {
            compiler.arg("-Xlinker").arg(&flag);
            let linkers = listing.jobs.iter_mut().filter(|job| is_lld(job));
            linkers.for_each(|job| job.arguments.push(flag.clone()));
        }
        let jobs = &listing.jobs;
        let has_depfile = jobs.iter().any(|job| job.is_cc1() && job.has(DEPFILE));
        if !(jobs.iter().any(compiles_source) || self.is_distributed && has_depfile) {
            drop(scratch);
            return Err(exec(&mut compiler));
        }
        let run = Run {
            launcher: self,
            listing: &listing,
            build: Build::new()?,
            reads: if has_depfile {
                list_reads()?
            } else {
                Vec::new()
            },
            scratch: scratch.path(),
        };
        // The driver itself writes this entry of a compilation database, but not when it only lists.
        if self.command.iter().any(|word| starts_with(word, "-MJ")) {
            status_of(
                compiler
                    .arg("-fdriver-only")
                    .stdin(Stdio::null())
                    .stderr(Stdio::null()),
            )?;
        }
        run.all_jobs()
    }
}

/// Leaves a command that the compiler has refused to list to the compiler, which will say why.
fn run_unlisted(compiler: &mut Command) -> Result<ExitCode> {
    let (status, program) = (status_of(compiler)?, compiler.get_program());
    if status.success() {
        let message = format!(
            "no pipeline has run, as {} does not take `-###`",
            program.display()
        );
        Diagnostic::warning(message).emit();
    }
    Ok(exit_code(program, status))
}

/// IR that is given as a file is no source: it may have been through the pipeline.
fn compiles_source(job: &Job) -> bool {
    job.compiling_action().is_some() && job.source().is_some_and(|(language, _)| language != "ir")
}

fn is_lld(job: &Job) -> bool {
    job.name().starts_with("ld.lld")
}

/// The flag that has lld run the pipeline at `link`, if there is one and lld has no bridge yet.
fn bridge_for_linker(listing: &Listing) -> Result<Option<OsString>> {
    let may_optimise = |job: &&Job| is_lld(job) || !job.is_cc1() && job.has_prefix("-plugin-opt=");
    let Some(linker) = listing.jobs.iter().find(may_optimise) else {
        return Ok(None);
    };
    let names_bridge = |word: &OsString| word.to_string_lossy().contains("load-pass-plugin");
    if linker.arguments.iter().any(names_bridge)
        || ConfigFile::find(None)?.is_none()
        || !Build::new()?.has(Position::Link)
    {
        return Ok(None);
    }
    match listing
        .llvm()
        .filter(|&llvm| llvm >= bridge::LINKS_FROM && is_lld(linker))
    {
        Some(llvm) => Ok(Some(joined("--load-pass-plugin=", bridge::library(llvm)?))),
        None => Err(Error::usage(format_args!(
            "the pipeline at `link` needs clang and lld {} or later",
            bridge::LINKS_FROM
        ))
        .help("link with `-fuse-ld=lld`")),
    }
}

/// Asks a child, so that no plugin is loaded here.
fn list_reads() -> Result<Vec<PathBuf>> {
    let mut ask = Command::new(own_path()?);
    let answer = ask.args(["cc", "--reads"]).stdin(Stdio::null()).output();
    let answer = answer.map_err(|cause| cannot_run(&ask, cause))?;
    passmill_succeeded(answer.status).inspect_err(|_| eprint_bytes(&answer.stderr))?;
    let paths = answer
        .stdout
        .split(|&byte| byte == 0)
        .filter(|path| !path.is_empty());
    Ok(paths.map(|path| OsStr::from_bytes(path).into()).collect())
}

impl Run<'_> {
    /// As the driver does, it goes on after a failure with the jobs that do not need that one.
    fn all_jobs(&self) -> Result<ExitCode> {
        let Listing {
            jobs,
            messages,
            banner,
            ..
        } = self.listing;
        let is_verbose = jobs.iter().any(|job| job.is_cc1() && job.has("-v"));
        eprint_bytes(if is_verbose { banner } else { &[] });
        eprint_bytes(messages);
        let (mut first_failure, mut lost) = (None, Vec::new());
        for (number, job) in jobs.iter().enumerate() {
            let output = job.value("-o");
            if job.arguments.iter().any(|word| lost.contains(&&**word)) {
                lost.extend(output);
                continue;
            }
            if is_verbose {
                eprint_bytes(&job.line());
            }
            let result = self.job(job, &self.scratch.join(number.to_string()));
            let is_interrupted = (self.launcher.is_interrupted)();
            if !is_interrupted && result.as_ref().is_ok_and(ExitStatus::success) {
                continue;
            }
            // A build would take the output of an earlier run for this one's.
            if let Some(path) = output.filter(|&path| Output::named(path.as_ref()).is_replaceable())
            {
                let _ = fs::remove_file(path);
            }
            if is_interrupted {
                return Ok(ExitCode::FAILURE);
            }
            lost.extend(output);
            let code = self.explain(job, result?);
            first_failure.get_or_insert(code);
        }
        Ok(first_failure.unwrap_or(ExitCode::SUCCESS))
    }

    fn job(&self, listed: &Job, scratch: &Path) -> Result<ExitStatus> {
        // The driver has made folders for its temporary files, and removed them again.
        let folder = listed.value("-o").and_then(|path| Path::new(path).parent());
        (folder.filter(|it| it.starts_with(self.scratch))).map_or(Ok(()), create_folder)?;
        if !listed.is_cc1() {
            return listed.run(&Streams::default());
        }
        create_folder(scratch)?;
        let (mut job, depfile) = (listed.clone(), scratch.join("depfile"));
        job.set(DEPFILE, &depfile);
        // The driver has decided against colours, since it wrote to a pipe.
        let is_decided = |word: &OsString| word.to_string_lossy().contains("color");
        if is_coloured() && !self.launcher.command.iter().any(is_decided) {
            job.arguments.push("-fcolor-diagnostics".into());
        }
        let status = match &self.positions_in(listed)[..] {
            [] => job.run(&Streams::default()),
            positions => Compilation {
                job: &job,
                positions,
                build: &self.build,
                llvm: self.listing.llvm(),
                scratch,
                is_interrupted: self.launcher.is_interrupted,
            }
            .run(),
        };
        if let (Some(path), Ok(rules)) = (listed.value(DEPFILE), fs::read(depfile)) {
            let rules = extend_depfile(&rules, &self.reads, job.has("-MP"))?;
            Output::named(path.as_ref()).write(|file| file.write_all(&rules))?;
        }
        status
    }

    /// The positions with a pipeline that lie within a job.
    fn positions_in(&self, job: &Job) -> Vec<Position> {
        // With `-save-temps` or offloading, the driver has cut a compilation at `start` itself.
        let goes_on_in = |first: &Job, second: &Job| {
            compiles_source(first)
                && first.has(NO_PASSES)
                && second.compiling_action().is_some()
                && second.source().map(|(_, input)| input) == first.value("-o")
        };
        let mut others = self.listing.jobs.iter();
        let (has_start, has_end) = match compiles_source(job) {
            true => (true, !others.any(|other| goes_on_in(job, other))),
            false => (false, others.any(|other| goes_on_in(other, job))),
        };
        let makes_code = matches!(job.compiling_action(), Some("-emit-obj" | "-S"));
        if has_end && makes_code && !job.is_for_lto() && self.build.has(Position::Link) {
            let name = job.source().unwrap_or_default().1.to_string_lossy();
            warn_of_no_link(&name, "compile and link with `-flto` or `-flto=thin`");
        }
        let all = [(Position::Start, has_start), (Position::End, has_end)].into_iter();
        let due = all.filter(|&(position, is_within)| is_within && self.build.has(position));
        due.map(|(position, _)| position).collect()
    }

    /// Says what the driver would of a job that has failed, and gives its status.
    fn explain(&self, job: &Job, status: ExitStatus) -> ExitCode {
        if let Some(code) = status.code().filter(|_| !job.has_prefix("-cc1")) {
            let name = job.name();
            let tool = match name.rsplit('-').next() {
                Some("as") => "assembler",
                _ if name.contains("ld") || name.contains("link") => "linker",
                _ => &name,
            };
            let driver = Path::new(&self.launcher.command[0])
                .file_name()
                .unwrap_or_default();
            let line = format!(
                "{}: error: {tool} command failed with exit code {code} (use -v to see invocation)\n",
                driver.display()
            );
            eprint_bytes(line.as_bytes());
        }
        exit_code(&job.program, status)
    }
}

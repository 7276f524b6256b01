//! An LLVM that stays loaded. Starting one of its tools takes longer than judging a small module.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use passmill_tests::{Run, cpu_limited, tool};
use tempfile::TempDir;

use super::oracle::Answer;

/// The program `server.c`, linked with one LLVM.
pub(super) struct Program(TempDir);

impl Program {
    /// Builds it, if the LLVM of this `assembler` has a shared library.
    pub(super) fn build(assembler: &Path, version: u32) -> Result<Option<Self>> {
        let assembler = assembler.canonicalize()?;
        let folders = assembler.ancestors().take(3).map(|path| path.join("lib"));
        let names = [".so", ".so.1"].map(|suffix| format!("libLLVM-{version}{suffix}"));
        let mut libraries = folders
            .chain([PathBuf::from("/usr/lib/x86_64-linux-gnu")])
            .flat_map(|folder| names.clone().map(|name| folder.join(name)));
        let Some(library) = libraries.find(|library| library.exists()) else {
            return Ok(None);
        };
        let program = Self(tempfile::tempdir()?);
        let folder = library.with_file_name("");
        Command::new(tool("cc")?)
            .args(["-xc", "-", "-xnone", "-Wl,--allow-shlib-undefined"])
            .arg(format!("-Wl,-rpath,{}", folder.display()))
            .args([&library, Path::new("-o"), &program.path()])
            .succeed_with(include_str!("server.c"))?;
        Ok(Some(program))
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("server")
    }

    pub(super) fn start(&self) -> Result<Server> {
        let folder = tempfile::tempdir()?;
        let process = cpu_limited(self.path(), 600)
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        Ok(Server { process, folder })
    }
}

/// A running [`Program`].
pub(super) struct Server {
    process: Child,
    folder: TempDir,
}

impl Server {
    pub(super) fn ask(&mut self, request: u8, input: &[u8]) -> Result<Answer> {
        let file = |name| self.folder.path().join(name);
        // A file system may write a file out at once when it is replaced by truncating it.
        for name in ["in", "out", "err"] {
            fs::remove_file(file(name)).ok();
        }
        fs::write(file("in"), input)?;
        let (requests, replies) = (self.process.stdin.as_mut())
            .zip(self.process.stdout.as_mut())
            .context("the server has no pipes")?;
        let mut reply = [0];
        requests.write_all(&[request])?;
        replies
            .read_exact(&mut reply)
            .context("LLVM's server has ended")?;
        Ok(match &reply {
            b"y" => Ok(fs::read(file("out"))?),
            _ => Err(String::from_utf8_lossy(&fs::read(file("err"))?).into_owned()),
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.process.wait().ok();
    }
}

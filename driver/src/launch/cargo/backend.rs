//! From a crate's unoptimised bitcode to machine code, with the pipelines on the way.
//!
//! The toolchain's own lld optimises and compiles. It has rustc's LLVM, and with `-r` it keeps
//! every symbol.

use std::ffi::OsString;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use ar_archive_writer::{
    ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream,
};
use object::read::archive::ArchiveFile;
use passmill_bitcode::is_bitcode;

use crate::config::Position;
use crate::error::{Error, Result};
use crate::files::Output;
use crate::launch::{Build, Unit, scratch_folder, status_of};

/// How the names of rustc's own objects end.
pub(super) const OBJECT_SUFFIX: &str = ".rcgu.o";

/// How one crate is compiled.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Backend {
    pub(super) crate_name: String,
    pub(super) lld: OsString,
    pub(super) llvm: u32,
    /// From 0 to 3.
    pub(super) level: u8,
}

impl Backend {
    /// Compiles the file, if it is bitcode. A new one takes its name, since rustc's incremental
    /// cache has a hard link to it.
    pub(super) fn compile_file(&self, build: &Build, path: &Path) -> Result<()> {
        let contents = read(path)?;
        if !is_bitcode(&contents) {
            return Ok(());
        }
        let object = self.compile(build, &contents)?;
        let written = fs::remove_file(path).and_then(|()| fs::write(path, object));
        written.map_err(|cause| Error::io("write", path, cause))
    }

    /// Compiles the crate's bitcode in an rlib or a static library.
    pub(super) fn compile_archive(&self, build: &Build, path: &Path) -> Result<()> {
        let contents = read(path)?;
        let damaged =
            |cause| Error::failure(format_args!("cannot read {}: {cause}", path.display()));
        let mut members = Vec::new();
        for member in ArchiveFile::parse(&*contents).map_err(damaged)?.members() {
            let member = member.map_err(damaged)?;
            let name = String::from_utf8_lossy(member.name()).into_owned();
            let data = member.data(&*contents).map_err(damaged)?;
            members.push(match name.ends_with(OBJECT_SUFFIX) && is_bitcode(data) {
                true => {
                    NewArchiveMember::new(self.compile(build, data)?, &DEFAULT_OBJECT_READER, name)
                }
                false => NewArchiveMember::new(data, &DEFAULT_OBJECT_READER, name),
            });
        }
        Output::File(path.to_owned()).write(|file| {
            let mut archive = Cursor::new(Vec::new());
            write_archive_to_stream(&mut archive, &members, ArchiveKind::Gnu, false, None)?;
            file.write_all(archive.get_ref())
        })
    }

    fn compile(&self, build: &Build, bitcode: &[u8]) -> Result<Vec<u8>> {
        let scratch = scratch_folder()?;
        let [start, end, object] = ["start", "end", "object"].map(|name| scratch.path().join(name));
        let unit = Unit {
            name: self.crate_name.as_ref(),
            llvm: Some(self.llvm),
        };
        let transform = |position, file: PathBuf| match build.has(position) {
            true => (build.transform(position, unit, &file)).map(|changed| changed.unwrap_or(file)),
            false => Ok(file),
        };
        let level = self.level;
        fs::write(&start, bitcode).map_err(Error::scratch)?;
        let optimiser =
            format!("--lto-emit-llvm --lto-O{level} --lto-newpm-passes=default<O{level}>");
        self.run_lld(&optimiser, &transform(Position::Start, start)?, &end)?;
        let code_generator = format!("--lto-O0 --lto-CGO{level} -mllvm -trap-unreachable");
        self.run_lld(&code_generator, &transform(Position::End, end)?, &object)?;
        read(&object)
    }

    fn run_lld(&self, flags: &str, input: &Path, output: &Path) -> Result<()> {
        let mut lld = Command::new(&self.lld);
        lld.args(["-flavor", "gnu", "-r", "--threads=1"])
            .args(flags.split(' '));
        match status_of(lld.arg(input).arg("-o").arg(output))? {
            status if status.success() => Ok(()),
            status => Err(Error::failure(format_args!(
                "{} failed on the crate `{}` ({status})",
                self.lld.display(),
                self.crate_name
            ))),
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io("read", path, cause))
}

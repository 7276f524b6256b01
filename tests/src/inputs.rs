//! Large real inputs, made on first use and kept in `PASSMILL_INPUTS` or else `target/inputs`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::artifacts::{cargo, target_dir};
use crate::{Llvm, Missing, Run, repository};

const LIBCLC: &str = "/usr/lib/clc/amdgcn-amd-amdhsa.bc";

/// A large input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// `sqlite3.c` from the crate `libsqlite3-sys` 0.30.1.
    SqliteSource,
    /// SQLite from `clang-22 -O2`.
    Sqlite,
    /// SQLite from `clang-22 -O2 -g`.
    SqliteDebug,
    /// SQLite as `clang-22 -O2` hands it to the optimiser.
    SqliteRaw,
    /// The same with `-g`.
    SqliteRawDebug,
    /// Ten copies of [`Input::SqliteRaw`] in one module.
    SqliteRawTenfold,
    /// SQLite from `clang-14 -O2`, with typed pointers.
    Sqlite14,
    /// Ten copies of [`Input::Sqlite`] in one module.
    SqliteTenfold,
    /// Ten copies of [`Input::Sqlite14`] in one module.
    Sqlite14Tenfold,
    /// The OpenCL library for amdgcn from the package `libclc-22`.
    Libclc,
    /// Much of C++'s standard library, for many types, from `clang-22 -O2 -g`.
    CxxDebug,
    /// The crate `regex-syntax` 0.8.5 from `rustc -g -C opt-level=2`.
    RustDebug,
}

impl Input {
    /// The name of its file.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::SqliteSource => "sqlite3.c",
            Self::Sqlite => "sqlite.ll",
            Self::SqliteDebug => "sqlite-g.ll",
            Self::SqliteRaw => "sqlite-raw.ll",
            Self::SqliteRawDebug => "sqlite-raw-g.ll",
            Self::SqliteRawTenfold => "sqlite-raw-x10.ll",
            Self::Sqlite14 => "sqlite-14.ll",
            Self::SqliteTenfold => "sqlite-x10.ll",
            Self::Sqlite14Tenfold => "sqlite-14-x10.ll",
            Self::Libclc => "libclc.ll",
            Self::CxxDebug => "cxx-g.ll",
            Self::RustDebug => "rust-g.ll",
        }
    }

    /// Its absolute path. Making SQLite's IR takes about a minute the first time.
    pub fn path(self) -> Result<PathBuf> {
        let folder = env::var_os("PASSMILL_INPUTS").map(PathBuf::from);
        let folder = std::path::absolute(folder.unwrap_or_else(|| target_dir().join("inputs")))?;
        let path = folder.join(self.file_name());
        if !path.exists() {
            fs::create_dir_all(&folder)?;
            let file = NamedTempFile::new_in(&folder)?;
            self.make(file.path())?;
            file.persist(&path)?;
        }
        Ok(path)
    }

    /// The path of its bitcode, as LLVM 22's compilers write it: with no use-list orders.
    pub fn bitcode_path(self) -> Result<PathBuf> {
        let text = self.path()?;
        let path = text.with_extension("bc");
        if self == Self::Libclc {
            return Ok(LIBCLC.into());
        } else if !path.exists() {
            let file = NamedTempFile::new_in(text.with_file_name(""))?;
            let mut opt = Llvm::find(22)?.tool("opt")?;
            opt.arg("-preserve-bc-uselistorder=false").arg(text);
            opt.arg("-o").arg(file.path()).succeed()?;
            file.persist(&path)?;
        }
        Ok(path)
    }

    /// Its contents.
    pub fn read(self) -> Result<String> {
        Ok(fs::read_to_string(self.path()?)?)
    }

    fn make(self, output: &Path) -> Result<()> {
        let mut command = match self {
            Self::SqliteSource => {
                let source = fetch_crate("libsqlite3-sys", "0.30.1")?.join("sqlite3/sqlite3.c");
                return Ok(fs::copy(source, output).map(drop)?);
            }
            Self::CxxDebug => {
                let mut clang = Llvm::find(22)?.tool("clang")?;
                clang.args(["-O2", "-g", "-S", "-emit-llvm", "-std=c++17"]);
                clang.arg(repository().join("tests/src/templates.cpp"));
                clang
            }
            Self::RustDebug => compile_rust()?,
            Self::Sqlite => compile_sqlite(22, &[])?,
            Self::SqliteDebug => compile_sqlite(22, &["-g"])?,
            Self::SqliteRaw => compile_sqlite(22, &["-Xclang", "-disable-llvm-passes"])?,
            Self::SqliteRawDebug => compile_sqlite(22, &["-Xclang", "-disable-llvm-passes", "-g"])?,
            Self::SqliteRawTenfold => return link_copies(22, Self::SqliteRaw, output),
            Self::Sqlite14 => compile_sqlite(14, &[])?,
            Self::SqliteTenfold => return link_copies(22, Self::Sqlite, output),
            Self::Sqlite14Tenfold => return link_copies(14, Self::Sqlite14, output),
            Self::Libclc if !Path::new(LIBCLC).exists() => {
                return Err(Missing("the package libclc-22".into()).into());
            }
            Self::Libclc => {
                let mut disassembler = Llvm::find(22)?.tool("llvm-dis")?;
                disassembler.arg(LIBCLC);
                disassembler
            }
        };
        command.arg("-o").arg(output).succeed().map(drop)
    }
}

fn compile_sqlite(version: u32, flags: &[&str]) -> Result<Command> {
    let mut clang = Llvm::find(version)?.tool("clang")?;
    let source = Input::SqliteSource.path()?;
    clang.args(["-O2", "-S", "-emit-llvm"]).args(flags);
    clang.arg(source);
    Ok(clang)
}

fn link_copies(version: u32, sqlite: Input, output: &Path) -> Result<()> {
    let mut linker = Llvm::find(version)?.tool("llvm-link")?;
    let (original, folder) = (sqlite.path()?, tempfile::tempdir()?);
    for index in 0..10 {
        // All that SQLite exports has this prefix, and the linker renames the rest. `sed` keeps
        // the text out of this process, whose peak memory the benchmark's children inherit.
        let copy = folder.path().join(format!("{index}.ll"));
        let script = format!("s/@sqlite3/@sqlite{index}/g; w {}", copy.display());
        Command::new("sed")
            .args(["-n", &script])
            .arg(&original)
            .succeed()?;
        linker.arg(copy);
    }
    linker.args(["-S", "-o"]).arg(output).succeed().map(drop)
}

/// The crate `regex-syntax`, which needs no other.
fn compile_rust() -> Result<Command> {
    let mut rustc = Command::new("rustc");
    rustc.arg(fetch_crate("regex-syntax", "0.8.5")?.join("src/lib.rs"));
    rustc.args([
        "--crate-name=regex_syntax",
        "--crate-type=lib",
        "--edition=2021",
    ]);
    rustc.args(["--cfg=feature=\"std\"", "--cap-lints=allow"]);
    rustc.args(["-g", "-Copt-level=2", "-Ccodegen-units=1", "--emit=llvm-ir"]);
    Ok(rustc)
}

/// The folder of a published crate. Cargo downloads it for a throwaway project.
pub fn fetch_crate(name: &str, version: &str) -> Result<PathBuf> {
    let manifest = format!(
        r#"
        package = {{ name = "fetch", edition = "2021" }}
        lib.path = "none.rs"
        dependencies.{name} = {{ version = "={version}", default-features = false }}
        [workspace]
        "#
    );
    let project = tempfile::tempdir()?;
    fs::write(project.path().join("Cargo.toml"), manifest)?;
    let metadata = cargo()
        .args(["metadata", "--format-version=1"])
        .current_dir(&project)
        .text()
        .context(Missing(format!("the crate {name}")))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == name)
        .and_then(|package| package["manifest_path"].as_str())
        .with_context(|| format!("Cargo did not list {name}"))?;
    Ok(Path::new(manifest).with_file_name(""))
}

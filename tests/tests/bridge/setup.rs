//! A compiler with the bridge, and a folder with a configuration for it.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use passmill_tests::artifacts::{isolated, target_dir};
use passmill_tests::{Llvm, Missing, Result, Run, passmill};
use tempfile::TempDir;

pub(crate) struct Setup {
    pub(crate) llvm: Llvm,
    pub(crate) bridge: String,
    folder: TempDir,
}

impl Setup {
    pub(crate) fn new(version: u32, config: &str) -> Result<Self> {
        let llvm = Llvm::find(version)?;
        let setup = Self {
            llvm,
            bridge: bridge(llvm)?,
            folder: tempfile::tempdir()?,
        };
        setup.configure(config)?;
        Ok(setup)
    }

    pub(crate) fn configure(&self, config: &str) -> Result<()> {
        Ok(fs::write(self.path("config.toml"), config)?)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn flag(&self) -> String {
        format!("-fpass-plugin={}", self.bridge)
    }

    /// Any program, started in the folder with `PASSMILL_CONFIG` set.
    pub(crate) fn command(&self, program: PathBuf) -> Command {
        let mut command = isolated(Command::new(program));
        command.current_dir(&self.folder);
        command.env("PASSMILL_CONFIG", self.path("config.toml"));
        command
    }

    pub(crate) fn clang(&self) -> Result<Command> {
        let mut clang = self.command(self.llvm.path("clang")?);
        clang.arg(self.flag());
        Ok(clang)
    }

    pub(crate) fn opt(&self) -> Result<Command> {
        let mut opt = self.command(self.llvm.path("opt")?);
        opt.args(["-S", "-load-pass-plugin", &self.bridge]);
        Ok(opt)
    }
}

/// Builds each version's bridge once.
fn bridge(llvm: Llvm) -> Result<String> {
    static BUILT: Mutex<BTreeMap<u32, String>> = Mutex::new(BTreeMap::new());
    let version = llvm.version();
    let headers = llvm.tool("llvm-config")?.arg("--includedir").text()?;
    if !PathBuf::from(headers.trim_end()).join("llvm/IR").exists() {
        return Err(Missing(format!("llvm-{version}-dev")).into());
    }
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(path) = built.get(&version) {
        return Ok(path.clone());
    }
    let mut command = passmill();
    command.args(["bridge", "--llvm", &version.to_string(), "--cache-dir"]);
    let path = command.arg(target_dir().join("bridge")).text()?;
    Ok(built
        .entry(version)
        .or_insert(path.trim_end().into())
        .clone())
}

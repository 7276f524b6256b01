//! A compiler, and a folder with a configuration for its bridge or launcher.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use passmill_tests::artifacts::{Profile, driver, isolated, project_plugin, target_dir};
use passmill_tests::{Llvm, Missing, Outcome, Result, Run, passmill};
use tempfile::TempDir;

pub(crate) struct Setup {
    pub(crate) llvm: Llvm,
    folder: TempDir,
}

impl Setup {
    pub(crate) fn new(version: u32, config: &str) -> Result<Self> {
        let llvm = Llvm::find(version)?;
        let setup = Self {
            llvm,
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

    pub(crate) fn write(&self, name: &str, text: &str) -> Result<()> {
        fs::create_dir_all(self.path(name).with_file_name(""))?;
        Ok(fs::write(self.path(name), text)?)
    }

    pub(crate) fn read(&self, name: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.path(name))?).into_owned())
    }

    pub(crate) fn bridge(&self) -> Result<String> {
        bridge(self.llvm)
    }

    pub(crate) fn flag(&self) -> Result<String> {
        Ok(format!("-fpass-plugin={}", self.bridge()?))
    }

    /// clang with neither bridge nor launcher. `words` are split at spaces.
    pub(crate) fn alone(&self, words: &str) -> Result<Command> {
        let mut clang = self.command(self.llvm.path("clang")?);
        clang.args(words.split_whitespace());
        Ok(clang)
    }

    /// The same under `passmill cc`.
    pub(crate) fn launched(&self, words: &str) -> Result<Command> {
        let mut passmill = self.command(driver().into());
        passmill.env("PASSMILL_BRIDGE_DIR", target_dir().join("bridge"));
        passmill
            .arg("cc")
            .arg(self.llvm.path("clang")?)
            .args(words.split_whitespace());
        Ok(passmill)
    }

    /// Runs a program that was built here.
    pub(crate) fn run(&self, program: &str) -> Result<Outcome> {
        self.command(self.path(program)).succeed()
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
        clang.arg(self.flag()?);
        Ok(clang)
    }

    pub(crate) fn opt(&self) -> Result<Command> {
        let mut opt = self.command(self.llvm.path("opt")?);
        opt.args(["-S", "-load-pass-plugin", &self.bridge()?]);
        Ok(opt)
    }
}

/// A configuration that loads the `coverage` example, and has these default `passes`.
pub(crate) fn with_coverage(passes: &str) -> Result<String> {
    let library = project_plugin(Profile::CURRENT, "examples", "coverage")?;
    Ok(format!(
        "[[plugin]]\npath = {library:?}\n[pipeline.default]\npasses = [{passes}]\n"
    ))
}

/// The counts on each line that `coverage` has printed for `function`.
pub(crate) fn counts<'a>(printed: &'a str, function: &str) -> Vec<&'a str> {
    let lines = printed
        .lines()
        .filter_map(|line| line.strip_prefix("coverage: ")?.rsplit_once(": "));
    lines
        .filter(|(name, _)| name.contains(function))
        .map(|(_, counts)| counts)
        .collect()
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

//! The library as other programs get it, and its examples.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{Run, repository, tool};

/// A kernel of 20 lines, whose call [`PASS`] folds.
pub const KERNEL: &str = include_str!("kernel.ll");
/// The pass that the examples are given, and the name of its plugin.
pub const PASS: &str = "generic-cast-to-ptr";

/// Whether this is [`KERNEL`] after [`PASS`].
pub fn is_folded(ir: &str) -> bool {
    ir.contains("%generic_cast_to_ptr = ") && !ir.contains(" call ")
}

/// Has the example `embed`, in any language, run a `plugin` on the kernel and then on a bad file.
pub fn check_example(mut embed: Command, plugin: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("kernel.ll");
    // The plugin replaces the built-in one of its name.
    embed.arg(plugin).arg(PASS).arg(&file);

    fs::write(&file, KERNEL)?;
    let outcome = embed.succeed()?;
    ensure!(is_folded(&outcome.text()), "{embed:?} left the call");
    let is_told =
        ["applied: ", "generic-cast-to-ptr: casts = 1"].map(|it| outcome.stderr.contains(it));
    ensure!(is_told == [true; 2], "{embed:?} said: {}", outcome.stderr);

    fs::write(&file, KERNEL.replace("%old, 1", "%lost, 1"))?;
    let outcome = embed.outcome()?;
    let is_placed = outcome.stderr.matches("kernel.ll:13:22: error: ").count() == 1;
    ensure!(
        outcome.status.code() == Some(1) && is_placed,
        "{embed:?} said: {}",
        outcome.stderr
    );
    Ok(())
}

/// Runs the tests of the Python module with an `interpreter` that finds it.
pub fn python_tests(mut interpreter: Command, plugin: &Path) -> Result<()> {
    let tests = repository().join("driver/python/tests/test_mill.py");
    interpreter
        .env("CASTS_PLUGIN", plugin)
        .arg(tests)
        .succeed()
        .map(drop)
}

/// The C library, installed below a prefix.
pub struct CLibrary(PathBuf);

impl CLibrary {
    /// Installs it from a `checkout`, with the libraries that are in the folder `built`.
    pub fn install(built: &Path, checkout: &Path, prefix: &Path) -> Result<Self> {
        let mut make = Command::new(tool("make")?);
        make.current_dir(checkout.join("driver/c")).arg("install");
        make.env("PREFIX", prefix).env("BUILT", built).succeed()?;
        Ok(Self(prefix.to_owned()))
    }

    /// The shared library.
    pub fn shared(&self) -> PathBuf {
        self.0.join("lib/libpassmill.so.1")
    }

    /// Builds a `program` with the flags that pkg-config gives.
    pub fn compile(&self, source: &Path, program: &Path) -> Result<()> {
        let mut ask = Command::new(tool("pkg-config")?);
        ask.env("PKG_CONFIG_PATH", self.0.join("lib/pkgconfig"));
        let flags = ask.args(["--cflags", "--libs", "passmill"]).text()?;
        let mut cc = Command::new(tool("cc")?);
        cc.args([
            "-O2",
            "-Wall",
            "-Wextra",
            "-Wpedantic",
            "-Werror",
            "-pthread",
        ]);
        cc.arg(source).args(flags.split_whitespace());
        cc.arg(joined("-Wl,-rpath,", &self.0.join("lib")));
        cc.args(["-lm", "-o"]).arg(program).succeed().map(drop)
    }

    /// Builds the example's CMake project in `folder`, and checks it with each kind of library.
    pub fn check_with_cmake(&self, folder: &Path, plugin: &Path) -> Result<()> {
        let cmake = tool("cmake")?;
        let mut configure = Command::new(&cmake);
        configure
            .arg(repository().join("driver/c/examples"))
            .arg(joined("-B", folder));
        configure
            .arg(joined("-DCMAKE_PREFIX_PATH=", &self.0))
            .succeed()?;
        Command::new(cmake).arg("--build").arg(folder).succeed()?;
        check_example(Command::new(folder.join("embed")), plugin)?;
        check_example(Command::new(folder.join("embed-static")), plugin)
    }
}

fn joined(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].join("".as_ref())
}

//! Installs the committed tree outside the checkout, and uses what was installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use passmill_tests::artifacts::{cargo, isolated};
use passmill_tests::embedding::{CLibrary, PASS, check_example, python_tests};
use passmill_tests::{Llvm, Run, plugin, repository, tool};
use tempfile::TempDir;

use super::ensure_folds;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to install; all by default
    #[arg(value_enum)]
    origins: Vec<Origin>,

    /// Install without optimisation, which is quicker
    #[arg(long)]
    debug: bool,

    /// Build in this folder, to reuse other projects' crates; it must have no packaged passmill
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Origin {
    /// `cargo install --locked --git`, with a local URL
    Git,
    /// The crates that `cargo package --workspace` builds
    Crates,
    /// `pip install ./driver/python`, in a new environment
    Wheel,
    /// `make -C driver/c install`
    C,
}

/// One installation.
struct Site<'a> {
    root: &'a Path,
    /// Holds the folder `passmill`, a clone. What is installed must need none of it.
    sources: TempDir,
    target: &'a Path,
    is_debug: bool,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let origins = match &self.origins[..] {
            [] => Origin::value_variants(),
            chosen => chosen,
        };
        // Cargo trusts what it has built of a packaged version, so no earlier run may show through.
        let fresh = tempfile::tempdir()?;
        let target = std::path::absolute(self.target_dir.as_deref().unwrap_or(fresh.path()))?;
        for origin in origins {
            let root = tempfile::tempdir()?;
            let site = Site {
                root: root.path(),
                sources: tempfile::tempdir()?,
                target: &target,
                is_debug: self.debug,
            };
            let mut git = Command::new(tool("git")?);
            git.arg("clone")
                .arg(repository())
                .arg(site.checkout())
                .succeed()?;
            let works = match origin {
                Origin::Git => site.git(),
                Origin::Crates => site.crates(),
                Origin::Wheel => site.wheel(),
                Origin::C => site.c(),
            };
            println!("{origin:?}: {} work", works?);
        }
        Ok(())
    }
}

/// Each way says what it has found to work.
impl Site<'_> {
    fn checkout(&self) -> PathBuf {
        self.sources.path().join("passmill")
    }

    fn profile(&self) -> &'static str {
        if self.is_debug { "dev" } else { "release" }
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = cargo_in(self.root, self.target);
        cargo.args([subcommand, "--profile", self.profile()]);
        cargo
    }

    fn git(self) -> Result<&'static str> {
        let url = format!("file://{}", self.checkout().display());
        let arguments = ["--root=.", "--locked", "--git", &url, "passmill"];
        self.cargo("install").args(arguments).succeed()?;
        self.sources.close()?;
        use_installed(self.root)?;
        Ok("the bundled passes, a scaffolded plugin and the bridge")
    }

    fn crates(self) -> Result<&'static str> {
        let mut install = self.cargo("install");
        install.args(unpack_crates(
            &self.checkout(),
            self.target,
            self.sources.path(),
        )?);
        install
            .args(["--root=.", "--bins", "--example=embed"])
            .succeed()?;
        self.sources.close()?;
        use_installed(self.root)?;
        check_example(Command::new(self.root.join("bin/embed")), &plugin(PASS)?)?;
        Ok("the bundled passes, a scaffolded plugin, the bridge and the library's example")
    }

    fn wheel(self) -> Result<&'static str> {
        let mut venv = Command::new(tool("python3")?);
        venv.args(["-m", "venv"]).arg(self.root).succeed()?;
        let mut pip = Command::new(self.root.join("bin/pip"));
        pip.args(["install", "./driver/python"])
            .current_dir(self.checkout());
        pip.env(
            "MATURIN_PEP517_ARGS",
            format!("--profile={}", self.profile()),
        );
        pip.env("CARGO_TARGET_DIR", self.target).succeed()?;
        self.sources.close()?;

        let python = || isolated(Command::new(self.root.join("bin/python")));
        let (mut example, plugin) = (python(), plugin(PASS)?);
        example.arg(repository().join("driver/python/examples/embed.py"));
        check_example(example, &plugin)?;
        python_tests(python(), &plugin)?;
        let mut passmill = isolated(Command::new(self.root.join("bin/passmill")));
        ensure_folds(passmill.args(["run", "-", "--passes", PASS]))?;
        Ok("the module's example, its tests and the command")
    }

    fn c(self) -> Result<&'static str> {
        let mut make = Command::new(tool("make")?);
        make.current_dir(self.checkout().join("driver/c"));
        make.env("PROFILE", self.profile())
            .env("CARGO_TARGET_DIR", self.target)
            .succeed()?;
        let built = self
            .target
            .join(if self.is_debug { "debug" } else { "release" });
        let library = CLibrary::install(&built, &self.checkout(), self.root)?;
        self.sources.close()?;

        let (program, plugin) = (self.root.join("embed"), plugin(PASS)?);
        library.compile(&repository().join("driver/c/examples/embed.c"), &program)?;
        check_example(Command::new(program), &plugin)?;
        library.check_with_cmake(&self.root.join("build"), &plugin)?;
        Ok("pkg-config, CMake, and the shared and the static library")
    }
}

fn cargo_in(folder: &Path, target: &Path) -> Command {
    let mut command = cargo();
    command.current_dir(folder).env("CARGO_TARGET_DIR", target);
    command
}

/// Packages and verifies each crate, unpacks it in `folder`, and returns the arguments that have
/// `cargo install` take them from there in place of a registry.
fn unpack_crates(clone: &Path, target: &Path, folder: &Path) -> Result<Vec<String>> {
    cargo_in(clone, target)
        .args(["package", "--locked", "--workspace"])
        .args(["tests", "c", "python"].map(|name| format!("--exclude=passmill-{name}")))
        .succeed()?;
    let mut arguments = Vec::new();
    for entry in fs::read_dir(target.join("package"))? {
        let archive = entry?.path();
        let file_name = archive.file_name().unwrap_or_default().to_string_lossy();
        let Some(stem) = file_name.strip_suffix(".crate") else {
            continue;
        };
        Command::new("tar")
            .arg("-xf")
            .arg(&archive)
            .current_dir(folder)
            .succeed()?;
        let unpacked = folder.join(stem);
        arguments.push(match stem.rsplit_once('-').context("no version")?.0 {
            "passmill" => format!("--path={}", unpacked.display()),
            name => format!("--config=patch.crates-io.{name}.path={unpacked:?}"),
        });
    }
    Ok(arguments)
}

fn use_installed(root: &Path) -> Result<()> {
    let command = |program: PathBuf, folder: &Path| {
        let mut command = isolated(Command::new(program));
        command.current_dir(folder);
        command
    };
    let passmill = |folder: &Path| command(root.join("bin/passmill"), folder);

    let listed = passmill(root).arg("list").text()?;
    for pass in ["foreach-expand", "scev-i8-gep", "opaque-pointers"] {
        ensure!(listed.contains(pass), "`{pass}` is not bundled:\n{listed}");
    }
    ensure_folds(passmill(root).args(["run", "-", "--passes=generic-cast-to-ptr"]))?;

    let project = root.join("acme");
    passmill(root).args(["new", "acme"]).succeed()?;
    cargo_in(&project, &project.join("target"))
        .arg("build")
        .succeed()?;
    passmill(&project).args(["test", "tests"]).succeed()?;

    let bridge = passmill(root)
        .args(["bridge", "--llvm=22", "--cache-dir=cache"])
        .text()?;
    let config = "[pipeline.default]\npasses = ['generic-cast-to-ptr']";
    fs::write(root.join("plugins.toml"), config)?;
    let mut opt = command(Llvm::find(22)?.path("opt")?, root);
    opt.args([
        "-S",
        "-load-pass-plugin",
        bridge.trim_end(),
        "-passes=passmill",
    ]);
    ensure_folds(&mut opt).map(drop)
}

//! Installs the committed tree outside the checkout, and uses what was installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use passmill_tests::artifacts::{cargo, isolated};
use passmill_tests::{Llvm, Run, repository, tool};

use super::ensure_folds;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to install from; both by default
    #[arg(value_enum)]
    origins: Vec<Origin>,

    /// Install without optimisation, which is quicker
    #[arg(long)]
    debug: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Origin {
    /// `cargo install --locked --git`, with a local URL
    Git,
    /// The crates that `cargo package --workspace` builds
    Crates,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let origins = match &self.origins[..] {
            [] => Origin::value_variants(),
            chosen => chosen,
        };
        // Cargo trusts what it has built of a packaged version, so no earlier run may show through.
        let target = tempfile::tempdir()?;
        for origin in origins {
            let (root, sources) = (tempfile::tempdir()?, tempfile::tempdir()?);
            let clone = sources.path().join("passmill");
            let mut git = Command::new(tool("git")?);
            git.arg("clone").arg(repository()).arg(&clone).succeed()?;

            let mut install = cargo_in(root.path(), target.path());
            install
                .args(["install", "--root=."])
                .args(self.debug.then_some("--debug"));
            match origin {
                Origin::Git => {
                    let url = format!("file://{}", clone.display());
                    install.args(["--locked", "--git", &url, "passmill"])
                }
                Origin::Crates => {
                    install.args(unpack_crates(&clone, target.path(), sources.path())?)
                }
            };
            install.succeed()?;
            // The installed binary must need none of its sources.
            sources.close()?;
            use_installed(root.path())?;
            println!("{origin:?}: the bundled passes, a scaffolded plugin and the bridge work");
        }
        Ok(())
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
            "passmill-tests" => continue,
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

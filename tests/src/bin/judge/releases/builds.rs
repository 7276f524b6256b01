//! A release's source, built as it was and on today's SDK.
//!
//! All these builds share one target folder, so that other projects' crates are built once. It is
//! not the checkout's own: Cargo knows a workspace's crates by name, version and relative path, and
//! would take a release's for today's. For the same reason a source is unpacked with new times
//! just before it is built, and the products are copied out at once.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use passmill_tests::artifacts::{cargo, target_dir};
use passmill_tests::{Run, repository, tool};
use toml::{Table, Value};

/// The crates whose public items are promised.
pub(super) const PROMISED: [&str; 2] = ["passmill_api", "passmill_abi"];

/// A copy of a release, and what has been made of it.
pub(super) struct Build {
    pub(super) source: PathBuf,
    products: PathBuf,
    /// The folder `pass-api` that the plugins are built on.
    sdk: PathBuf,
}

/// A plugin of a release that has test files.
pub(super) struct Plugin {
    name: String,
    pub(super) kind: Kind,
    /// Its package or makefile, and its test files, below the source.
    folder: String,
    pub(super) tests: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bundled,
    RustExample,
    CExample,
    /// One file in `tests/plugins`.
    OfTests,
}

impl Build {
    /// The release's host, plugins and docs. They are kept until Rust or this recipe changes.
    pub(super) fn as_released(commit: &str) -> Result<Self> {
        let build = Self::new(commit, "released", None);
        let stamp = build.products.join("recipe");
        let recipe = cargo().arg("--version").text()? + include_str!("builds.rs");
        if fs::read_to_string(&stamp).is_ok_and(|made_by| made_by == recipe) {
            return Ok(build);
        }
        build.unpack(commit)?;
        build.edit_workspace(|workspace, plugins| {
            workspace["members"].as_array_mut()?.extend(plugins);
            Some(())
        })?;
        build.document()?;
        build.compile_plugins()?;
        fs::copy(shared_target().join("debug/passmill"), build.host())?;
        fs::write(stamp, recipe)?;
        Ok(build)
    }

    /// The release's plugins, with this checkout's SDK in place of their own.
    pub(super) fn unpack_for_todays_sdk(commit: &str) -> Result<Self> {
        let build = Self::new(commit, "rebuilt", Some(repository().join("pass-api")));
        build.unpack(commit)?;
        let sdk = build
            .sdk
            .to_str()
            .context("the checkout's path is no UTF-8")?;
        build.edit_workspace(|workspace, plugins| {
            workspace["members"] = plugins.into();
            for (name, path) in [
                ("passmill-api", sdk),
                ("passmill-abi", &format!("{sdk}/abi")),
            ] {
                let source = Table::from_iter([("path".to_owned(), path.into())]);
                *workspace.get_mut("dependencies")?.get_mut(name)? = source.into();
            }
            Some(())
        })?;
        fs::copy(
            repository().join("Cargo.lock"),
            build.source.join("Cargo.lock"),
        )?;
        Ok(build)
    }

    fn new(commit: &str, variant: &str, sdk: Option<PathBuf>) -> Self {
        let folder = target_dir().join("releases").join(commit).join(variant);
        Self {
            sdk: sdk.unwrap_or_else(|| folder.join("source/pass-api")),
            source: folder.join("source"),
            products: folder.join("products"),
        }
    }

    pub(super) fn host(&self) -> PathBuf {
        self.products.join("passmill")
    }

    /// The folder that has all the plugins.
    pub(super) fn plugin_folder(&self) -> &Path {
        &self.products
    }

    pub(super) fn library(&self, plugin: &Plugin) -> PathBuf {
        self.products.join(plugin.file_name())
    }

    /// rustdoc's JSON for one of [`PROMISED`].
    pub(super) fn docs(&self, library: &str) -> PathBuf {
        self.products.join(library).with_extension("json")
    }

    pub(super) fn plugins(&self) -> Result<Vec<Plugin>> {
        let has = |path: &str| self.source.join(path).exists();
        let mut plugins = Vec::new();
        for name in self.entries("tests/files")? {
            let tests = format!("tests/files/{name}");
            let (kind, folder, name) = match format!("passes/{name}") {
                folder if has(&folder) => (Kind::Bundled, folder, format!("passmill-{name}")),
                _ => (Kind::OfTests, format!("test-plugins/{name}"), name),
            };
            plugins.push(Plugin {
                name,
                kind,
                folder,
                tests,
            });
        }
        for name in self.entries("examples")? {
            let (folder, tests) = (format!("examples/{name}"), format!("examples/{name}/tests"));
            let kind = match has(&format!("{folder}/Cargo.toml")) {
                true => Kind::RustExample,
                false => Kind::CExample,
            };
            if has(&tests) {
                plugins.push(Plugin {
                    name,
                    kind,
                    folder,
                    tests,
                });
            }
        }
        Ok(plugins)
    }

    fn entries(&self, folder: &str) -> Result<Vec<String>> {
        let entries = fs::read_dir(self.source.join(folder))?;
        let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = names.collect::<Result<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    fn unpack(&self, commit: &str) -> Result<()> {
        let archive = super::git().args(["archive", commit]).succeed()?.stdout;
        renew(&self.products)?;
        renew(&self.source)?;
        let mut tar = Command::new(tool("tar")?);
        tar.args(["-xmf", "-", "-C"]).arg(&self.source);
        tar.succeed_with(archive).map(drop)
    }

    /// Lets `edit` put the Rust plugins in the root workspace, so that one build makes them all.
    fn edit_workspace(
        &self,
        edit: impl FnOnce(&mut Value, Vec<Value>) -> Option<()>,
    ) -> Result<()> {
        let mut members = Vec::new();
        for plugin in self.plugins()? {
            if plugin.kind == Kind::OfTests {
                let folder = self.source.join(&plugin.folder);
                fs::create_dir_all(&folder)?;
                fs::write(folder.join("Cargo.toml"), plugin.manifest())?;
            }
            if plugin.kind != Kind::CExample {
                members.push(plugin.folder.into());
            }
        }
        fs::remove_file(self.source.join("examples/Cargo.toml"))?;
        let path = self.source.join("Cargo.toml");
        let mut manifest: Table = fs::read_to_string(&path)?.parse()?;
        let edited = manifest.get_mut("workspace").and_then(|workspace| {
            workspace.as_table_mut()?.remove("exclude");
            edit(workspace, members)
        });
        edited.with_context(|| format!("{} is not as expected", path.display()))?;
        Ok(fs::write(path, manifest.to_string())?)
    }

    /// Builds the whole workspace but for its tests, and the plugins in C.
    pub(super) fn compile_plugins(&self) -> Result<()> {
        let workspace = ["--workspace", "--exclude=passmill-tests"];
        self.cargo("build").args(workspace).succeed()?;
        for plugin in self.plugins()? {
            let mut folder = shared_target().join("debug");
            if plugin.kind == Kind::CExample {
                folder = self.source.join(&plugin.folder);
                let include = format!("INCLUDE={}", self.sdk.join("abi/include").display());
                let mut make = Command::new(tool("make")?);
                make.arg(include).current_dir(&folder).succeed()?;
            }
            fs::copy(folder.join(plugin.file_name()), self.library(&plugin))?;
        }
        Ok(())
    }

    /// Has rustdoc describe the SDK.
    pub(super) fn document(&self) -> Result<()> {
        let output = shared_target().join("doc");
        renew(&output)?;
        self.cargo("doc")
            .arg("--no-deps")
            .args(PROMISED.map(|library| format!("--package={}", library.replace('_', "-"))))
            .env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json")
            .succeed()?;
        for library in PROMISED {
            fs::copy(
                output.join(library).with_extension("json"),
                self.docs(library),
            )?;
        }
        Ok(())
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let mut command = cargo();
        command
            .args([subcommand, "--quiet"])
            .current_dir(&self.source)
            .env("CARGO_TARGET_DIR", shared_target())
            .env("CARGO_INCREMENTAL", "0")
            // rustdoc's JSON is unstable. Build scripts watch this variable, so it is always set.
            .env("RUSTC_BOOTSTRAP", PROMISED.join(","));
        command
    }
}

impl Plugin {
    fn file_name(&self) -> String {
        match self.kind {
            Kind::CExample => format!("lib{}.so", self.name),
            _ => format!("{DLL_PREFIX}{}{DLL_SUFFIX}", self.name.replace('-', "_")),
        }
    }

    /// A package for a plugin that is only a target of the tests' package, which is slow to build.
    fn manifest(&self) -> String {
        let (name, file) = (&self.name, self.name.replace('-', "_"));
        format!(
            "package = {{ name = '{name}', version = '0.1.0', edition.workspace = true }}
             lib = {{ path = '../../tests/plugins/{file}.rs', crate-type = ['cdylib'] }}
             dependencies = {{ passmill-api.workspace = true, serde.workspace = true }}"
        )
    }
}

fn shared_target() -> PathBuf {
    target_dir().join("releases/build")
}

/// Makes an empty folder, in place of any that is there.
fn renew(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

//! `passmill new`: a plugin project with a working pass, a configuration and a test.

mod sdk;

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::diagnostic::{eprint_styled, printable};
use crate::error::{Error, Result};
use sdk::Sdk;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to make; its last part names the pass
    #[arg(value_name = "NAME")]
    folder: PathBuf,

    /// The language of the plugin
    #[arg(long, value_enum, default_value = "rust")]
    lang: Language,

    /// Take the SDK from a checkout of passmill or a git URL [default: a copy in the project]
    #[arg(long, value_name = "PATH|URL")]
    sdk: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    C,
}

/// A file of the project: its path there, and its contents.
type File = (PathBuf, Vec<u8>);

/// Pairs each path in the project with the text of its template.
macro_rules! templates {
    ($($path:literal = $template:literal,)+) => {
        &[$(($path, include_str!(concat!("templates/", $template)))),+]
    };
}

const COMMON: &[(&str, &str)] = templates![
    "README.md" = "README.md",
    "plugins.toml" = "plugins.toml",
    "tests/shifts.ll" = "shifts.ll",
];

// A file named `Cargo.toml` would make Cargo leave its folder out of this package.
const RUST: &[(&str, &str)] = templates![
    ".gitignore" = "rust/gitignore",
    "Cargo.toml" = "rust/manifest.toml",
    "src/lib.rs" = "rust/lib.rs",
];

const C: &[(&str, &str)] = templates![
    ".gitignore" = "c/gitignore",
    "Makefile" = "c/Makefile",
    "pass.c" = "c/pass.c",
];

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let name = pass_name(&self.folder)?;
        ensure_free(&self.folder)?;
        let sdk = Sdk::named(self.sdk.as_deref())?;
        let identifier = name.replace('-', "_");
        let library = format!("lib{identifier}.{DLL_EXTENSION}");
        let (templates, build, library, (dependency, mut files)) = match self.lang {
            Language::Rust => (
                RUST,
                "cargo build",
                format!("target/debug/{library}"),
                sdk.for_rust()?,
            ),
            Language::C => (C, "make", library, (String::new(), sdk.headers()?)),
        };
        let fill = |template: &str| {
            let text = template.replace("{{name}}", name);
            let text = text.replace("{{identifier}}", &identifier);
            let text = text.replace("{{library}}", &library);
            let text = text.replace("{{build}}", build);
            // This one comes from the user and may hold anything, so it goes in last.
            text.replace("{{dependency}}", &dependency).into_bytes()
        };
        let own = COMMON.iter().chain(templates);
        files.extend(own.map(|&(path, template)| (path.into(), fill(template))));

        let written = write_project(&self.folder, &files);
        written.map_err(|cause| Error::io("create", &self.folder, cause))?;
        let folder = printable(&self.folder.to_string_lossy());
        eprint_styled(&format!(
            "Created the pass `{name}` in {folder}. In that folder, run:\n\n    {build}\n    passmill test tests\n"
        ));
        Ok(())
    }
}

/// It must suit a pass, a Cargo package and, with `_` for `-`, a C identifier.
fn pass_name(folder: &Path) -> Result<&str> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    let name = folder.file_name().and_then(|name| name.to_str());
    let name = name.filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()));
    let Some(name) = name.filter(|name| name.bytes().all(is_allowed)) else {
        let error = Error::usage(format_args!("`{}` cannot name a pass", folder.display()));
        return Err(error.help("start with a letter, and use ASCII letters, digits, `-` and `_`"));
    };
    if name.replace('_', "-").starts_with("passmill-") {
        let error = Error::usage(format_args!("the name `{name}` is taken by passmill"));
        return Err(error.help("choose another, for example with your own prefix"));
    }
    Ok(name)
}

fn ensure_free(folder: &Path) -> Result<()> {
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if folder.symlink_metadata().is_ok() && !is_empty {
        let folder = folder.display();
        return Err(Error::usage(format_args!(
            "{folder} exists, and is no empty folder"
        )));
    }
    Ok(())
}

/// The project appears whole or not at all.
fn write_project(folder: &Path, files: &[File]) -> io::Result<()> {
    let folder = std::path::absolute(folder)?;
    let parent = folder.parent().expect("the folder has a name");
    fs::create_dir_all(parent)?;
    // A temporary folder is private to its owner, so the project is one inside it.
    let scratch = tempfile::tempdir_in(parent)?;
    let project = scratch.path().join("project");
    for (path, contents) in files {
        let path = project.join(path);
        fs::create_dir_all(path.parent().expect("the file is in the project"))?;
        fs::write(path, contents)?;
    }
    fs::rename(project, folder)
}

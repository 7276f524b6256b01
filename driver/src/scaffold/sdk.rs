//! Where a new project gets the SDK from.
//!
//! The binary carries the SDK's sources, so that a project needs neither a checkout nor a published
//! crate. The folder `sdk` holds links to them, which `cargo package` turns into copies.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use include_dir::{Dir, DirEntry, include_dir};

use super::File;
use crate::error::{Error, Result};

static API: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/scaffold/sdk/api");
static ABI: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/scaffold/sdk/abi");
static HEADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/scaffold/sdk/include");
const LICENSE: &str = include_str!("sdk/LICENSE");

pub(super) enum Sdk {
    /// The copy in this binary.
    Carried,
    /// The absolute path of a `pass-api` folder.
    Folder(PathBuf),
    /// A git repository.
    Git(String),
}

impl Sdk {
    /// The one that the value of `--sdk` names.
    pub(super) fn named(argument: Option<&str>) -> Result<Self> {
        match argument {
            None => Ok(Self::Carried),
            Some(url) if url.contains("://") => Ok(Self::Git(url.to_owned())),
            Some(path) => find_in(Path::new(path)).map(Self::Folder).ok_or_else(|| {
                let error = Error::usage(format_args!("{path} does not hold passmill's SDK"));
                error.help("name a checkout, its folder pass-api, or a URL that starts like ssh://")
            }),
        }
    }

    /// The dependency on `passmill-api` in TOML, and the files that it needs in the project.
    pub(super) fn for_rust(&self) -> Result<(String, Vec<File>)> {
        let (key, place, files) = match self {
            Self::Carried => ("path", Some("sdk"), carried_crates()),
            Self::Folder(path) => ("path", path.to_str(), Vec::new()),
            Self::Git(url) => ("git", Some(url.as_str()), Vec::new()),
        };
        let place = place.ok_or_else(|| Error::usage("Cargo needs the SDK's path in UTF-8"))?;
        Ok((format!("{{ {key} = {} }}", toml::Value::from(place)), files))
    }

    /// The C headers, which are always copied into the project.
    pub(super) fn headers(&self) -> Result<Vec<File>> {
        let mut files = vec![("sdk/LICENSE".into(), LICENSE.into())];
        match self {
            Self::Carried => add_all(&HEADERS, "sdk", &mut files),
            Self::Folder(path) => add_headers_from(path, &mut files)?,
            Self::Git(url) => {
                let clone = shallow_clone(url)?;
                let missing = || Error::usage(format_args!("{url} does not hold passmill's SDK"));
                add_headers_from(&find_in(clone.path()).ok_or_else(missing)?, &mut files)?;
            }
        }
        Ok(files)
    }
}

fn find_in(folder: &Path) -> Option<PathBuf> {
    let mut candidates = [folder.join("pass-api"), folder.to_owned()].into_iter();
    let found = candidates.find(|sdk| sdk.join("abi/include/passmill.h").is_file())?;
    found.canonicalize().ok()
}

fn carried_crates() -> Vec<File> {
    let api = include_str!("templates/sdk/api.toml");
    let api = api.replace("{{version}}", env!("CARGO_PKG_VERSION"));
    let abi = include_str!("templates/sdk/abi.toml");
    let mut files = vec![
        ("sdk/LICENSE".into(), LICENSE.into()),
        ("sdk/Cargo.toml".into(), api.into()),
        ("sdk/abi/Cargo.toml".into(), abi.into()),
    ];
    add_all(&API, "sdk/src", &mut files);
    add_all(&ABI, "sdk/abi/src", &mut files);
    add_all(&HEADERS, "sdk/abi/include", &mut files);
    files
}

fn add_all(folder: &Dir, destination: &str, files: &mut Vec<File>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => add_all(inner, destination, files),
            DirEntry::File(file) => {
                files.push((
                    Path::new(destination).join(file.path()),
                    file.contents().into(),
                ));
            }
        }
    }
}

fn add_headers_from(sdk: &Path, files: &mut Vec<File>) -> Result<()> {
    let folder = sdk.join("abi/include");
    let cannot = |cause| Error::io("read", &folder, cause);
    for entry in fs::read_dir(&folder).map_err(cannot)? {
        let entry = entry.map_err(cannot)?;
        let contents = fs::read(entry.path()).map_err(cannot)?;
        files.push((Path::new("sdk").join(entry.file_name()), contents));
    }
    Ok(())
}

fn shallow_clone(url: &str) -> Result<tempfile::TempDir> {
    let cannot =
        |cause: &dyn std::fmt::Display| Error::failure(format!("cannot clone {url}: {cause}"));
    let folder = tempfile::tempdir().map_err(|cause| cannot(&cause))?;
    let mut git = Command::new("git");
    git.args(["clone", "--quiet", "--depth=1", "--", url]);
    match git.arg(folder.path()).status() {
        Ok(status) if status.success() => Ok(folder),
        Ok(status) => Err(cannot(&format_args!("git ended with {status}"))),
        Err(cause) => Err(cannot(&format_args!("cannot run git: {cause}"))),
    }
}

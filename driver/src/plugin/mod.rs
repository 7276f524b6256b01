//! Finding, checking and calling plugins. What they call back is in [`passmill_host`].
#![allow(unsafe_code, reason = "this is the loader")]

mod built_in;
mod entry;
pub(crate) mod fault;
mod files;
mod handshake;
mod inspect;
mod instance;
mod layouts;
mod registry;
mod running;
mod set;
pub(crate) mod watchdog;

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::time::Duration;

use bstr::ByteSlice;

pub(crate) use instance::{Instance, OptionError};
pub(crate) use passmill_host::Scope;
pub(crate) use registry::Registry;
pub(crate) use set::Plugins;

/// A plugin that has been accepted. It is never unloaded.
#[derive(Debug)]
pub(crate) struct Plugin {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) origin: Origin,
    /// How long making or freeing an instance may take.
    timeout: Option<Duration>,
}

/// Where a plugin's code is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn,
    /// A pass of the program that uses the library.
    LinkedIn,
    File(PathBuf),
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn => f.write_str("built in"),
            Self::LinkedIn => f.write_str("linked in"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// A pass as its plugin describes it.
#[derive(Debug)]
pub(crate) struct Pass {
    pub(crate) name: String,
    pub(crate) summary: String,
    pub(crate) description: String,
    pub(crate) kind: Scope,
    stages: Vec<passmill_host::Stage>,
    /// Whether it also runs on `optnone` functions.
    pub(crate) is_required: bool,
    pub(crate) options: Vec<OptionDoc>,
    pub(crate) plugin: &'static Plugin,
    /// Names the pass and its plugin. A signal handler prints it, so it is made in advance.
    pub(crate) label: String,
    create: Option<instance::Create>,
    run: instance::Run,
    destroy: Option<instance::Destroy>,
}

impl Pass {
    /// Whether all that it does to a function, it does with no look at any other's body.
    pub(crate) fn sees_one_function(&self) -> bool {
        self.kind == Scope::Function && self.stages == [passmill_host::Stage::Main]
    }
}

/// One option of a pass.
#[derive(Debug)]
pub(crate) struct OptionDoc {
    pub(crate) name: String,
    /// In TOML; empty if there is none.
    pub(crate) default: String,
    pub(crate) help: String,
}

/// Why a library is not accepted.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    #[error("it is not a shared library")]
    NotALibrary,
    #[error("the file is cut short or damaged")]
    Damaged,
    #[error("it is built for {0}, and this passmill for {arch}", arch = std::env::consts::ARCH)]
    Architecture(String),
    #[error("it is no passmill plugin: it exports no `passmill_plugin_*` or `passmill_c_plugin_*`")]
    NoEntry,
    #[error("its SHA-256 is {found}, not {expected}")]
    Digest { found: String, expected: String },
    #[error("{0}")]
    Linker(String),
    #[error("another part of this program has loaded it, and it cannot be copied: {0}")]
    Copy(std::io::Error),
    #[error("its layout of {0} is incompatible with this passmill's (-v shows how)")]
    Layout(String),
    #[error("it needs the table `{0}`, which only a newer passmill has")]
    MissingTable(String),
    #[error("it does not offer the table `{0}`")]
    TableNotOffered(&'static str),
    #[error("it failed to start{0}")]
    Start(fault::PanicNote),
    #[error("{0}")]
    Description(String),
    #[error("its plugin `{name}` has the same name as one from {other}")]
    Clash { name: String, other: Origin },
}

/// A plugin's text, which ought to be UTF-8.
///
/// # Safety
///
/// `bytes` must describe readable memory.
unsafe fn text(bytes: passmill_abi::Bytes) -> String {
    // SAFETY: the caller vouches for the memory, and it is copied at once.
    unsafe { bytes.as_slice() }.to_str_lossy().into_owned()
}

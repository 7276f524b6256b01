//! From a library to its plugins' entry points.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use abi_stable::library::{AbiHeaderRef, LibHeader};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use passmill_abi::{PluginEntry, RootRef};
use tempfile::NamedTempFile;

use super::inspect::EntrySymbol;
use super::{Refusal, layouts};

/// Opens a library, which runs its constructors. `path` is absolute, so nothing is searched.
pub(super) fn open(
    path: &Path,
    symbols: &[EntrySymbol],
) -> Result<Vec<&'static PluginEntry>, Refusal> {
    let library = open_for_us(path)?;
    let address = |name: &str| {
        // SAFETY: the symbol is taken for nothing but an address.
        let symbol = unsafe { library.get::<*const c_void>(name) };
        symbol
            .map(|symbol| *symbol)
            .map_err(|cause| linker(path, &cause))
    };
    let entry = |symbol: &EntrySymbol| match symbol {
        // SAFETY: a symbol of this name is a `LibHeader` of some version of `abi_stable`.
        EntrySymbol::Rust(name) => unsafe { of_header(address(name)?.cast()) },
        EntrySymbol::C(name) => {
            // SAFETY: a symbol of this name is a `PluginEntry`, and its library stays loaded.
            unsafe { address(name)?.cast::<PluginEntry>().as_ref() }.ok_or(Refusal::NoEntry)
        }
    };
    symbols.iter().map(entry).collect()
}

/// Opens a library that no other passmill uses. A process may have several, such as a GPU driver's
/// and Python's, and a plugin would answer one of them through the tables of another.
fn open_for_us(path: &Path) -> Result<&'static Library, Refusal> {
    /// By the dynamic linker's handle of the original.
    static OPENED: Mutex<BTreeMap<usize, &Library>> = Mutex::new(BTreeMap::new());
    let open = |path: &Path, flags| {
        // SAFETY: a plugin is native code that the user has chosen to trust.
        let library = unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL | flags) };
        // A plugin leaves hooks and thread-local destructors behind, so it is never unloaded.
        (library.map(Library::into_raw)).map_err(|cause| linker(path, &cause))
    };
    let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
    let was_loaded = !crate::process::is_ours() && open(path, libc::RTLD_NOLOAD).is_ok();
    let original = open(path, 0)?;
    if let Some(library) = opened.get(&original.addr()) {
        return Ok(library);
    }
    let handle = match was_loaded {
        true => open(copy_of(path).map_err(Refusal::Copy)?.path(), 0)?,
        false => original,
    };
    // SAFETY: the handle is open, and is never closed.
    let library = Box::leak(Box::new(unsafe { Library::from_raw(handle) }));
    opened.insert(original.addr(), library);
    Ok(library)
}

fn copy_of(path: &Path) -> io::Result<NamedTempFile> {
    let mut copy = NamedTempFile::with_prefix("passmill-plugin-")?;
    io::copy(&mut File::open(path)?, &mut copy).map(|_| copy)
}

/// Checks a Rust plugin's root.
///
/// # Safety
///
/// `header` must point at a `LibHeader`, of any version, that lives as long as the process.
pub(super) unsafe fn of_header(header: *const LibHeader) -> Result<&'static PluginEntry, Refusal> {
    let refuse = |cause| layouts::refusal("the root".to_owned(), &cause);
    // SAFETY: every version starts with the `AbiHeader`, and `AbiHeaderRef` is a transparent
    // reference to one. `upgrade` checks it before it looks further.
    let version = unsafe { std::mem::transmute::<*const LibHeader, AbiHeaderRef>(header) };
    let header = version.upgrade().map_err(refuse)?;
    let root = header.init_root_module::<RootRef>();
    Ok(root.map_err(refuse)?.entry())
}

fn linker(path: &Path, error: &libloading::Error) -> Refusal {
    let cause = error
        .source()
        .map_or(error.to_string(), ToString::to_string);
    let own_name = format!("{}: ", path.display());
    Refusal::Linker(cause.strip_prefix(&own_name).unwrap_or(&cause).to_owned())
}

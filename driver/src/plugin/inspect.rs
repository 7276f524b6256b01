//! Looks at a library before any of its code runs.

use std::fs::File;
use std::path::Path;

use object::{
    Architecture, BinaryFormat, FileKind, Object, ObjectKind, ObjectSegment, ObjectSymbol,
};
use passmill_abi::{C_ENTRY_PREFIX, RUST_ENTRY_PREFIX};
use sha2::{Digest, Sha256};

use super::Refusal;

/// An exported symbol that marks a plugin.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EntrySymbol {
    Rust(String),
    C(String),
}

/// The plugins in the library at `path`, if it is whole and made for this machine.
pub(super) fn entry_symbols(
    path: &Path,
    sha256: Option<&str>,
) -> Result<Vec<EntrySymbol>, Refusal> {
    let bytes = Mapping::new(path)?;
    if let Some(expected) = sha256 {
        check_digest(&bytes, expected)?;
    }
    let is_object = FileKind::parse(&*bytes).is_ok() || bytes.starts_with(b"\x7fELF");
    let file = object::File::parse(&*bytes).map_err(|_| match is_object {
        true => Refusal::Damaged,
        false => Refusal::NotALibrary,
    })?;
    if file.kind() != ObjectKind::Dynamic {
        return Err(Refusal::NotALibrary);
    }
    if native_architecture().is_some_and(|native| native != file.architecture()) {
        let name = format!("{:?}", file.architecture()).to_lowercase();
        return Err(Refusal::Architecture(name));
    }
    // The dynamic linker maps segments unseen, and dies of SIGBUS if the file ends inside one.
    if file.segments().any(|segment| segment.data().is_err()) {
        return Err(Refusal::Damaged);
    }
    let (symbols, decoration) = match file.format() {
        BinaryFormat::MachO => (file.symbols(), "_"),
        _ => (file.dynamic_symbols(), ""),
    };
    let mut entries: Vec<_> = symbols
        .filter(|symbol| symbol.is_global() && !symbol.is_undefined())
        .filter_map(|symbol| classify(symbol.name().ok()?.strip_prefix(decoration)?))
        .collect();
    entries.sort();
    match entries.is_empty() {
        true => Err(Refusal::NoEntry),
        false => Ok(entries),
    }
}

/// Checks the digest of a library that is already open.
pub(super) fn check_file_digest(path: &Path, expected: &str) -> Result<(), Refusal> {
    check_digest(&Mapping::new(path)?, expected)
}

fn check_digest(bytes: &[u8], expected: &str) -> Result<(), Refusal> {
    let digest = Sha256::digest(bytes);
    let found: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    if found.eq_ignore_ascii_case(expected) {
        return Ok(());
    }
    let expected = expected.to_owned();
    Err(Refusal::Digest { found, expected })
}

fn classify(name: &str) -> Option<EntrySymbol> {
    if name.starts_with(RUST_ENTRY_PREFIX) {
        return Some(EntrySymbol::Rust(name.to_owned()));
    }
    name.starts_with(C_ENTRY_PREFIX)
        .then(|| EntrySymbol::C(name.to_owned()))
}

/// Elsewhere the dynamic linker is left to refuse a foreign library, in its own words.
fn native_architecture() -> Option<Architecture> {
    match std::env::consts::ARCH {
        "x86_64" => Some(Architecture::X86_64),
        "aarch64" => Some(Architecture::Aarch64),
        "riscv64" => Some(Architecture::Riscv64),
        _ => None,
    }
}

/// A file in memory, of which only the pages that we look at are read.
struct Mapping(memmap2::Mmap);

impl Mapping {
    fn new(path: &Path) -> Result<Self, Refusal> {
        // Opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(Refusal::NotALibrary);
        }
        // SAFETY: the file must not change meanwhile, which the dynamic linker requires anyway.
        Ok(Self(unsafe { memmap2::Mmap::map(&File::open(path)?) }?))
    }
}

impl std::ops::Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

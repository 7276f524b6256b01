//! Which LLVM wrote a module.

use passmill_ir::schema::{Versions, llvm_of_names};
use passmill_ir::{DebugFormat, Dialect, PointerStyle, Tables};
use rustc_hash::FxHashSet;

use super::context::Names;
use super::error::{Error, Result};
use super::file::Source;

/// The LLVM whose records a module has, which may be one before 7.
pub(super) fn producer_llvm(source: &Source<'_>, names: &Names, tables: &Tables) -> Result<u32> {
    let Some(producer) = source.producer() else {
        return Err(Error::unsupported("the bitcode is older than LLVM 3.8"));
    };
    match source.stated_llvm() {
        Some(..=Versions::NEWEST) | None => {}
        Some(_) => {
            return Err(Error::unsupported(format_args!(
                "the bitcode is from {producer:.60}, which is newer than LLVM {}",
                Versions::NEWEST
            )));
        }
    }
    let by_names = || {
        let all = names.kinds.values().chain(&names.bundle_tags);
        let all: FxHashSet<&[u8]> = all.map(|&name| tables.bytes(name)).collect();
        llvm_of_names(|name| all.contains(name.as_bytes()))
    };
    Ok(match source.stated_llvm() {
        Some(next) if source.is_between_releases() && next > Versions::OLDEST => {
            by_names().clamp(next - 1, next)
        }
        Some(stated) => stated,
        None => by_names(),
    })
}

/// The dialect of a module with the records of `llvm`, whose output is for `chosen` if the user says
/// so. A fork that branched between two releases may have things of later ones.
pub(super) fn dialect(
    llvm: u32,
    source: &Source<'_>,
    chosen: Option<u32>,
    pointers: Option<PointerStyle>,
) -> Dialect {
    let mut dialect = Dialect::of_llvm(llvm);
    if source.is_between_releases() {
        dialect.stated_llvm = None;
        dialect.max_llvm = source.stated_llvm().unwrap_or(Versions::NEWEST).max(llvm);
    }
    dialect.stated_llvm = chosen.or(dialect.stated_llvm);
    dialect.pointers = pointers.unwrap_or(dialect.pointers);
    dialect
}

/// The form in which a module describes its variables, or else the one that its LLVM prefers.
pub(super) fn debug_format(tables: &Tables, has_records: bool) -> DebugFormat {
    let mut intrinsics = ["llvm.dbg.declare", "llvm.dbg.value"].iter();
    match has_records {
        true => DebugFormat::Records,
        false if intrinsics.any(|name| tables.find_symbol(name).is_some()) => {
            DebugFormat::Intrinsics
        }
        false => tables.dialect.debug_format,
    }
}

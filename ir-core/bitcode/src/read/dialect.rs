//! Which LLVM wrote a module.

use passmill_ir::schema::{FloatKind, TypeForm, Versions, llvm_of_names};
use passmill_ir::{AttrList, AttrSet, DebugFormat, Dialect, PointerStyle, Tables};
use rustc_hash::FxHashSet;

use super::context::Names;
use super::error::{Error, Result};
use super::file::Source;
use super::layout::Records;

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
    Ok(source.stated_llvm().unwrap_or_else(|| {
        let all = names.kinds.values().chain(&names.bundle_tags);
        let all: FxHashSet<&[u8]> = all.map(|&name| tables.bytes(name)).collect();
        llvm_of_names(|name| all.contains(name.as_bytes()))
    }))
}

/// The oldest LLVM that has all these types and attributes. A fork that branched between two
/// releases has some of the later one's.
pub(super) fn min_llvm(types: &Records, lists: &[AttrList], tables: &Tables) -> u32 {
    let of_types = types.iter().filter_map(|(code, ..)| {
        let float = FloatKind::from_bitcode(code.into()).map(FloatKind::versions);
        float.or(TypeForm::from_bitcode(code.into()).map(TypeForm::versions))
    });
    let lists = lists.iter().map(|&list| tables.attr_list(list));
    let sets: FxHashSet<AttrSet> = lists
        .flat_map(|list| {
            [list.function, list.result]
                .into_iter()
                .chain(list.params.iter().copied())
        })
        .collect();
    let attrs = sets.into_iter().flat_map(|set| tables.attr_set(set));
    let of_attrs = attrs.filter_map(|&attr| Some(tables.attr(attr).kind()?.versions()));
    let firsts = of_types.chain(of_attrs).filter_map(Versions::first);
    firsts.max().unwrap_or(Versions::OLDEST)
}

/// The dialect of a module from `llvm`, whose output is for `chosen` if the user says so.
pub(super) fn dialect(llvm: u32, chosen: Option<u32>, pointers: Option<PointerStyle>) -> Dialect {
    let mut dialect = Dialect::of_llvm(llvm);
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

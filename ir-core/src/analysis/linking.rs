//! What the linker may do to a symbol.

use crate::{Linkage, Md, SymbolData, Tables, Visibility};

/// Whether the linker or the loader may replace a symbol by one that behaves differently.
pub fn is_interposable(tables: &Tables, data: &SymbolData) -> bool {
    let is_dso_local =
        data.dso_local || data.linkage.is_local() || data.visibility != Visibility::Default;
    matches!(
        data.linkage,
        Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak
    ) || (!is_dso_local
        && module_flag(tables, b"SemanticInterposition").is_some_and(|value| value != 0))
}

/// The value of an integer entry of `!llvm.module.flags`.
pub fn module_flag(tables: &Tables, name: &[u8]) -> Option<u64> {
    match module_flag_value(tables, name)? {
        Md::Const(value) => tables.const_as_u64(value),
        _ => None,
    }
}

/// The value of any entry of `!llvm.module.flags`.
pub fn module_flag_value(tables: &Tables, name: &[u8]) -> Option<Md> {
    let mut flags = tables.find_named_metadata("llvm.module.flags")?.iter();
    flags.find_map(|&flag| {
        let [_, key, value] = tables.md_node(flag).fields() else {
            return None;
        };
        matches!(key.value(), Md::String(key) if tables.bytes(key) == name).then(|| value.value())
    })
}

//! `internalize`: hides from other modules what is not exported.

use passmill_api::prelude::*;
use rustc_hash::FxHashSet;

use crate::comdats::comdat_of;
use crate::names::Names;

/// What a back end or the start-up code may use though no IR names it.
const RUNTIME: [&str; 9] = [
    "__ssp_canary_word",
    "__stack_chk_fail",
    "__stack_chk_guard",
    "bcmp",
    "main",
    "memcmp",
    "memcpy",
    "memmove",
    "memset",
];

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Internalize {
    keep: Names,
}

impl Pass for Internalize {
    const NAME: &str = "internalize";
    const SUMMARY: &str = "Makes internal each definition that is not exported";
    const DESCRIPTION: &str = "\
For a module that is a whole program or a set of kernels. Exported are `main`, kernels and \
shaders, what `keep` names, what is `dllexport`, `externally_initialized`, in a section or in \
`llvm.used`, what the module's assembly mentions, and the rest of such a symbol's comdat.";
    const OPTIONS: &[OptionHelp] = &[OptionHelp::new(
        "keep",
        "[]",
        "Also export the symbols whose names match one of these patterns",
    )];
    const REQUIRED: bool = true;
}

impl ModulePass for Internalize {
    fn run(&self, module: Module) -> Result {
        let listed = listed_symbols(module);
        let mut symbols = module.symbols();
        symbols.retain(|it| !it.is_declaration() && !it.linkage().is_local());
        let (kept, hidden): (Vec<Symbol>, Vec<Symbol>) = (symbols.into_iter())
            .partition(|&it| listed.contains(&it) || self.keep.contains(it) || is_exported(it));
        // Another module's copy of a comdat may replace all of it.
        let shared: FxHashSet<Comdat> = kept.into_iter().filter_map(comdat_of).collect();
        let is_free = |it: &Symbol| !comdat_of(*it).is_some_and(|it| shared.contains(&it));
        let hidden: Vec<Symbol> = hidden.into_iter().filter(is_free).collect();
        if hidden.is_empty() || !transform::may_rewrite(module) {
            return Ok(());
        }
        // In a comdat, a symbol would be discarded in favour of another module's.
        let dissolved: FxHashSet<Comdat> = hidden.iter().copied().filter_map(comdat_of).collect();
        for symbol in module.symbols() {
            if symbol.comdat().is_some_and(|it| dissolved.contains(&it)) {
                symbol.set_comdat(None);
            }
        }
        hidden
            .iter()
            .for_each(|it| it.set_linkage(Linkage::INTERNAL));
        report::count("internalized", hidden.len() as u64);
        Ok(())
    }
}

fn is_exported(symbol: Symbol) -> bool {
    let name = symbol.name();
    matches!(
        symbol.linkage(),
        Linkage::APPENDING | Linkage::AVAILABLE_EXTERNALLY
    ) || name.starts_with("llvm.")
        || RUNTIME.iter().any(|it| *name == *it.as_bytes())
        || symbol.dll_storage().is_some()
        || symbol.section().is_some()
        || symbol
            .as_variable()
            .is_some_and(|it| it.is_externally_initialized())
        || symbol
            .as_function()
            .is_some_and(|it| !it.is_selected() || is_entry_point(it))
}

fn is_entry_point(function: Function) -> bool {
    let convention = function.calling_convention().keyword();
    let keys = ["hlsl.shader", "kernel", "wasm-export-name"];
    convention.ends_with("_kernel")
        || (convention.starts_with("amdgpu_") && !convention.starts_with("amdgpu_gfx"))
        || keys
            .iter()
            .any(|key| function.attributes().get_string(key).is_some())
}

/// The symbols that the module's lists and its assembly name.
fn listed_symbols(module: Module) -> FxHashSet<Symbol> {
    let lists = ["llvm.used", "llvm.compiler.used"].map(|name| module.variable(name));
    let entries = lists
        .into_iter()
        .flatten()
        .filter_map(|it| it.initializer());
    let mut values: Vec<Value> = entries.flat_map(Constant::operands).collect();
    let kernels = ["nvvm.annotations", "opencl.kernels"].map(|name| module.named_metadata(name));
    let nodes = kernels.into_iter().flatten().flat_map(NamedMetadata::nodes);
    values.extend(nodes.filter_map(|node| node.operands().first()?.as_value()));
    let mut listed = FxHashSet::default();
    for mut value in values {
        while let Some(cast) = value.as_operator() {
            value = cast.operand(0);
        }
        listed.extend(value.as_symbol());
    }
    let assembly = module.assembly();
    let words = assembly.split(|byte| !byte.is_ascii_alphanumeric() && !b"_.$".contains(byte));
    // Some targets write an underscore in front of each name.
    let names = words.flat_map(|word| [word, word.strip_prefix(b"_").unwrap_or(word)]);
    listed.extend(
        names
            .filter(|it| !it.is_empty())
            .filter_map(|it| module.symbol(it)),
    );
    listed
}

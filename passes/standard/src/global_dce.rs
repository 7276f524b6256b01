//! `global-dce`: removes the symbols that nothing exported leads to.

use passmill_api::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::comdats::comdat_of;

/// The attachments that make a symbol need another.
const TIES: [&str; 2] = ["associated", "implicit.ref"];

#[derive(serde::Deserialize)]
pub(crate) struct GlobalDce {}

impl Pass for GlobalDce {
    const NAME: &str = "global-dce";
    const SUMMARY: &str = "Removes unused functions, variables and declarations";
    const DESCRIPTION: &str = "\
Keeps each definition that another module may need, and all that those lead to, with the rest of \
their comdats. It removes the other symbols, also where they use each other in a cycle.";
    const REQUIRED: bool = true;
}

impl ModulePass for GlobalDce {
    fn run(&self, module: Module) -> Result {
        let mut symbols = module.symbols();
        let live = reach(&symbols);
        symbols.retain(|&symbol| !live.contains(&symbol.into()));
        let staying = module
            .symbols()
            .into_iter()
            .filter(|&it| live.contains(&it.into()));
        let occupied: FxHashSet<Comdat> = staying.filter_map(|it| it.comdat()).collect();
        let mut comdats = module.comdats();
        comdats.retain(|comdat| !occupied.contains(comdat));
        if !(symbols.is_empty() && comdats.is_empty()) && transform::may_rewrite(module) {
            report::count("erased", symbols.len() as u64);
            Value::erase_all(symbols);
            Comdat::erase_all(comdats);
        }
        Ok(())
    }
}

fn is_root(symbol: Symbol) -> bool {
    let is_optional = symbol.linkage().is_local()
        || matches!(
            symbol.linkage(),
            Linkage::LINKONCE | Linkage::LINKONCE_ODR | Linkage::AVAILABLE_EXTERNALLY
        );
    let is_spared = symbol.as_function().is_some_and(|it| !it.is_selected());
    !symbol.is_declaration() && (!is_optional || is_spared)
}

/// The constants that the roots lead to.
fn reach(symbols: &[Symbol]) -> FxHashSet<Constant> {
    let mut comdats = FxHashMap::<Comdat, Vec<Value>>::default();
    for &symbol in symbols {
        if let Some(comdat) = comdat_of(symbol) {
            comdats.entry(comdat).or_default().push(symbol.into());
        }
    }
    let roots = symbols.iter().filter(|&&symbol| is_root(symbol));
    let mut pending: Vec<Value> = roots.map(|&root| root.into()).collect();
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let Some(constant) = value.as_constant().filter(|&it| live.insert(it)) else {
            // A debug marker does not keep what it mentions, but other metadata operands do.
            let contents = value
                .as_metadata()
                .into_iter()
                .flat_map(MetadataValue::contents);
            pending.extend(contents.filter_map(|it| it.as_value()));
            continue;
        };
        let Some(symbol) = constant.as_symbol() else {
            pending.extend(constant.operands());
            continue;
        };
        pending.extend(
            symbol
                .comdat()
                .and_then(|it| comdats.remove(&it))
                .unwrap_or_default(),
        );
        let ties = symbol.attachments().into_iter();
        let ties = ties.filter(|(kind, _)| TIES.iter().any(|it| **kind == *it.as_bytes()));
        pending.extend(
            ties.flat_map(|tie| tie.1.operands())
                .filter_map(|it| it.as_value()),
        );
        let Some(function) = symbol.as_function() else {
            pending.extend(symbol.initializer().map(Value::from));
            continue;
        };
        let data = [
            function.personality(),
            function.prefix(),
            function.prologue(),
        ];
        pending.extend(data.into_iter().flatten().map(Value::from));
        for instruction in function.all_instructions() {
            match instruction.is_debug_marker() {
                true => pending.extend(instruction.as_call().map(Call::callee)),
                false => pending.extend(instruction.operands()),
            }
        }
    }
    live
}

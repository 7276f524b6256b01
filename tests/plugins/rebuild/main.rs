//! Makes every symbol of a module anew and erases the old one, using only getters and builders.
//!
//! If the module comes out the same, the ABI can read and build all that is in it.

mod body;
mod interned;
mod symbol;

use passmill_api::prelude::*;

use interned::Interned;

#[derive(serde::Deserialize)]
struct Rebuild {}

impl Pass for Rebuild {
    const NAME: &str = "rebuild";
    const SUMMARY: &str = "Makes every function and global anew";
    const REQUIRED: bool = true;
}

impl ModulePass for Rebuild {
    fn run(&self, module: Module) -> Result {
        let mut old: Vec<Symbol> = module.variables().into_iter().map(Into::into).collect();
        old.extend(module.aliases().into_iter().chain(module.ifuncs()));
        old.extend(module.functions().into_iter().map(Symbol::from));

        let mut interned = Interned::default();
        for list in module.all_named_metadata() {
            let nodes = list.nodes().into_iter().map(|node| interned.node(node));
            list.set_nodes(&nodes.collect::<Vec<_>>());
        }
        let (mut copies, mut addressed_blocks) = (Vec::new(), Vec::new());
        for &symbol in &old {
            let copy = symbol::rebuild(module, symbol, &mut interned);
            if let Some((function, copy)) = symbol.as_function().zip(copy.as_function()) {
                let blocks = body::rebuild(function, copy, &mut interned).into_iter();
                addressed_blocks.extend(blocks.filter(|(old, _)| old.is_address_taken()));
            }
            copies.push((copy, symbol.name()));
        }

        for (old, new) in addressed_blocks {
            Constant::block_address(old).replace_uses(Constant::block_address(new));
        }
        for (old, &(new, _)) in old.iter().zip(&copies) {
            old.replace_uses(new);
        }
        Value::erase_all(old);
        for (copy, name) in copies {
            copy.set_name(name);
        }
        Ok(())
    }
}

export_plugin!(module Rebuild);

//! `opaque-pointers`: every typed pointer becomes `ptr`.

mod element_types;
mod expressions;
mod handles;
mod labels;

use passmill_api::prelude::*;
use passmill_api::transform;

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct OpaquePointers {
    target_types: bool,
}

impl Pass for OpaquePointers {
    const NAME: &str = "opaque-pointers";
    const SUMMARY: &str = "Turns every typed pointer into ptr";
    const DESCRIPTION: &str = "\
Every typed pointer becomes ptr in its address space, for LLVM 15 and later. Idle bitcasts go, \
intrinsics get their new names, and declarations that then coincide are merged. Where LLVM needs a \
pointee, on indirect assembly operands and some intrinsics, it is first recorded as elementtype. \
Constant expressions that the output's LLVM has dropped become instructions. \
OpenCL and SPIR-V handles, which become bare pointers, get a remark.";
    const OPTIONS: &[OptionHelp] = &[OptionHelp::new(
        "target-types",
        "false",
        "Turn OpenCL and SPIR-V handles into target extension types, which need LLVM 16",
    )];
    // A module has one kind of pointers.
    const REQUIRED: bool = true;
}

impl ModulePass for OpaquePointers {
    fn run(&self, module: Module) -> Result {
        if !module.has_typed_pointers() {
            return Ok(());
        }
        let wants_handles = self.target_types || report::remarks_wanted();
        let handles = if wants_handles {
            handles::find(module)
        } else {
            Vec::new()
        };
        // Only a module with opaque pointers can be for an LLVM that has target types, and
        // that is sure to know `elementtype`.
        module.switch_to_opaque_pointers();
        element_types::record(module);
        let target_types = handles::plan(module, &handles, self.target_types);
        transform::map_types(module, target_types.iter().copied());
        if !target_types.is_empty() {
            handles::drop_pointer_facts(module);
        }
        expressions::expand_obsolete(module);
        let blocks = module.functions().into_iter().flat_map(Function::blocks);
        for call in blocks.filter_map(|block| block.terminator()?.as_call()) {
            labels::upgrade(call);
        }
        Ok(())
    }
}

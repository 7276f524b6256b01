//! `opaque-pointers`: every typed pointer becomes `ptr`. The rules are those of translation.

use passmill_api::prelude::*;
use passmill_api::transform::{self, Handles};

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
Whatever else the output's LLVM would refuse is translated. \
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
        let handles = match self.target_types {
            true => Handles::TargetTypes,
            false => Handles::Pointers,
        };
        transform::make_pointers_opaque(module, handles);
        Ok(())
    }
}

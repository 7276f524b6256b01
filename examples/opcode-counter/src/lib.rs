//! The smallest kind of pass: it reads the IR and prints what it found.

use std::cmp::Reverse;
use std::collections::HashMap;

use passmill_api::prelude::*;

#[derive(serde::Deserialize)]
struct OpcodeCounter {
    top: Option<usize>,
}

impl Pass for OpcodeCounter {
    const NAME: &str = "opcode-counter";
    const SUMMARY: &str = "Prints how often each opcode occurs";
    const OPTIONS: &[OptionHelp] = &[OptionHelp::new("top", "", "Print only this many lines")];
    // Functions compiled with -O0 count too.
    const REQUIRED: bool = true;
}

impl ModulePass for OpcodeCounter {
    fn run(&self, module: Module) -> Result {
        let mut counts = HashMap::<Opcode, u64>::new();
        for function in module.selected_functions() {
            for instruction in function.instructions() {
                *counts.entry(instruction.opcode()).or_default() += 1;
            }
        }
        // The opcode breaks ties, since a hash map has another order in every run.
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(opcode, count)| (Reverse(count), opcode.0));
        counts.truncate(self.top.unwrap_or(usize::MAX));
        for (opcode, count) in counts {
            report::print(format_args!("{count:>8} {opcode:?}\n"));
        }
        Ok(())
    }
}

export_plugin!(module OpcodeCounter);

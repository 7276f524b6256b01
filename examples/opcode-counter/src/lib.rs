//! The smallest kind of pass: it reads the IR and prints what it found.

use std::cmp::Reverse;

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
        // Opcodes are small numbers, but a later LLVM adds some, so the table grows on demand.
        let mut counts = Vec::new();
        for function in module.selected_functions() {
            for instruction in function.instructions() {
                let opcode = instruction.opcode().0 as usize;
                if opcode >= counts.len() {
                    counts.resize(opcode + 1, 0_u64);
                }
                counts[opcode] += 1;
            }
        }
        let mut counts = Vec::from_iter((0..).map(Opcode).zip(counts));
        counts.retain(|&(_, count)| count > 0);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts.truncate(self.top.unwrap_or(usize::MAX));
        for (opcode, count) in counts {
            report::print(format_args!("{count:>8} {opcode:?}\n"));
        }
        Ok(())
    }
}

export_plugin!(module OpcodeCounter);

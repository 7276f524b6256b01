//! A plugin that takes the host's sizes as they come.

use passmill_api::prelude::*;

#[derive(serde::Deserialize)]
struct Offsets {}

impl Pass for Offsets {
    const NAME: &str = "offsets";
    const SUMMARY: &str = "Prints the offset of the second field of each GEP's type";
}

impl FunctionPass for Offsets {
    fn run(&self, function: Function) -> Result {
        let instructions = function.instructions().into_iter();
        for offset in instructions.filter_map(|gep| gep.stored_type()?.field_offset(1)) {
            report::print(format_args!("{offset}\n"));
        }
        Ok(())
    }
}

export_plugin!(function Offsets);

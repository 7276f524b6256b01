//! `dce`: removes instructions whose results nothing needs.

use passmill_api::prelude::*;

#[derive(serde::Deserialize)]
pub(crate) struct Dce {}

impl Pass for Dce {
    const NAME: &str = "dce";
    const SUMMARY: &str = "Removes dead code";
    const DESCRIPTION: &str = "\
Removes each instruction that has no effect and whose result nothing with an effect needs, also \
where such instructions use each other in a cycle of phis.";
}

impl FunctionPass for Dce {
    fn run(&self, function: Function) -> Result {
        report::count("erased", util::erase_dead_code(function) as u64);
        Ok(())
    }
}

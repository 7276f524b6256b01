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
        let dead = util::dead_code(function);
        if !dead.is_empty() && transform::may_rewrite(function) {
            report::count("erased", dead.len() as u64);
            Value::erase_all(dead);
        }
        Ok(())
    }
}

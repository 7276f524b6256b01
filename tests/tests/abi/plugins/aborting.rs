//! A plugin that panics. The test builds it with `panic = "abort"`.

use passmill_api::prelude::*;

#[derive(serde::Deserialize)]
struct Aborting {}

impl Pass for Aborting {
    const NAME: &str = "aborting";
    const SUMMARY: &str = "For tests";
}

impl FunctionPass for Aborting {
    fn run(&self, function: Function) -> Result {
        assert!(cfg!(panic = "abort"));
        assert!(function.name() != "victim", "out of luck");
        Ok(())
    }
}

export_plugin!(function Aborting);

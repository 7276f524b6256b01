//! Passes that make the driver's decisions visible.

use std::sync::atomic::{AtomicUsize, Ordering};

use passmill_api::prelude::*;
use serde::Deserialize;

/// Takes several runs to finish, one for each `freeze`.
#[derive(Deserialize)]
struct Thaw {}

impl Pass for Thaw {
    const NAME: &str = "thaw";
    const SUMMARY: &str = "Removes the first freeze of each function";
}

impl FunctionPass for Thaw {
    fn run(&self, function: Function) -> Result {
        let mut instructions = function.instructions().into_iter();
        if let Some(freeze) = instructions.find(|found| found.opcode() == Opcode::FREEZE) {
            report::applied(freeze, format_args!("removed {}", freeze.operand_text()));
            report::count("removed", 1);
            freeze.replace_with(freeze.operand(0));
        }
        Ok(())
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Tone {
    #[default]
    Quiet,
    Loud,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Echo {
    word: String,
    tone: Tone,
    sizes: Vec<u32>,
}

impl Pass for Echo {
    const NAME: &str = "echo";
    const SUMMARY: &str = "Prints its options and what it is told of the module";
    const DESCRIPTION: &str = "It changes nothing.";
    const OPTIONS: &[OptionHelp] = &[OptionHelp::new("tone", "\"quiet\"", "How to say it")];
}

impl ModulePass for Echo {
    fn run(&self, module: Module) -> Result {
        let Self { word, tone, sizes } = self;
        let (whole, sized, llvm) = (
            module.is_whole_program(),
            module.knows_sizes(),
            module.llvm_versions(),
        );
        report::print(format_args!(
            "{word} {tone:?} {sizes:?} whole={whole} sized={sized} llvm={llvm:?}\n"
        ));
        Ok(())
    }
}

#[derive(Deserialize)]
struct Spoil {
    how: String,
}

impl Pass for Spoil {
    const NAME: &str = "spoil";
    const SUMMARY: &str = "Goes wrong in the way that it is told to";
}

impl FunctionPass for Spoil {
    fn run(&self, function: Function) -> Result {
        match (self.how.as_str(), &function.instructions()[..]) {
            ("order", [first, second, ..]) => first.move_after(*second),
            ("abort", _) => std::process::abort(),
            ("exit", _) => std::process::exit(0),
            ("hang", _) => loop {
                std::thread::park();
            },
            ("say-and-hang", _) => loop {
                println!("hanging");
                std::thread::park();
            },
            _ => return Err(Error::new("told to fail")),
        }
        Ok(())
    }
}

/// Says how many modules it has seen, when it is dropped.
#[derive(Deserialize)]
struct Tally {
    #[serde(default)]
    panics: bool,
    #[serde(skip)]
    modules: AtomicUsize,
}

impl Pass for Tally {
    const NAME: &str = "tally";
    const SUMMARY: &str = "Counts modules";
}

impl ModulePass for Tally {
    fn run(&self, _: Module) -> Result {
        self.modules.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        if let modules @ 1.. = *self.modules.get_mut() {
            assert!(!self.panics, "told to panic");
            eprintln!("saw {modules}");
        }
    }
}

export_plugin!(function Thaw, module Echo, function Spoil, module Tally);

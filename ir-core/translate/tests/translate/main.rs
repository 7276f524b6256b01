//! Translations, judged by the LLVMs that they are for.

mod cases;
mod limits;
mod meaning;
mod rows;
#[path = "../../../tests/schema/samples.rs"]
mod samples;

use passmill_ir::text::{self, ReadOptions};
use passmill_ir::verify::verify_module;
use passmill_translate::{Action, Report, translate};

/// What became of a module.
struct Translated {
    text: String,
    report: Report,
}

impl Translated {
    /// Translates valid text. Unless that is refused, it must also be writable as bitcode.
    fn new(source: &str, from: u32, to: u32) -> Self {
        let options = ReadOptions {
            llvm: Some(from),
            ..ReadOptions::default()
        };
        let parsed = text::read(source.as_bytes(), &options);
        let mut module = parsed
            .unwrap_or_else(|it| panic!("{it:?} in\n{source}"))
            .module;
        let faults = verify_module(&module).faults;
        assert!(faults.is_empty(), "{faults:?} in\n{source}");
        let report = translate(&mut module, to, false);
        // Old bitcode cannot state the address space of a slot, which its text can.
        if !report.is_refused() && !source.contains("alloca i8, addrspace") {
            let written = passmill_bitcode::write(&module);
            written.unwrap_or_else(|why| panic!("{why}, from {from} to {to}:\n{source}"));
        }
        let text = String::from_utf8(text::to_bytes(&module)).expect("text IR is ASCII");
        Self { text, report }
    }

    /// What was dealt with in this way.
    fn told(&self, action: Action) -> Vec<&str> {
        let notes = self.report.notes().iter().filter(|it| it.action == action);
        notes.map(|note| &*note.what).collect()
    }
}

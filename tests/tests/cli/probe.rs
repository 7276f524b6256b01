//! Passes that make the driver's decisions visible.
#![allow(unsafe_code, reason = "some passes misbehave as C code does")]

use std::ffi::{c_char, c_int, c_void};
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
    #[serde(deserialize_with = "read_how")]
    how: String,
}

fn read_how<'de, D: serde::Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    let how = String::deserialize(value)?;
    if how == "exit-on-a-thread-when-made" {
        let _ = std::thread::spawn(|| std::process::exit(0)).join();
    }
    Ok(how)
}

unsafe extern "C" {
    fn puts(text: *const c_char) -> c_int;
    safe fn _exit(status: c_int) -> !;
    safe fn _Exit(status: c_int) -> !;
    fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn(c_int) -> !>;
}

fn print_as_c_does() {
    // SAFETY: the text ends in a NUL.
    unsafe { puts(c"said in C".as_ptr()) };
}

/// Ends the process with status 0, in a way that passmill cannot see.
fn vanish() -> ! {
    const LAZILY: c_int = 1;
    // SAFETY: the names end in a NUL, and `_exit` has this signature.
    let exit = unsafe { dlsym(dlopen(c"libc.so.6".as_ptr(), LAZILY), c"_exit".as_ptr()) };
    exit.map_or_else(|| _exit(0), |exit| exit(0))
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
            ("_exit", _) => _exit(0),
            ("_Exit", _) => _Exit(0),
            ("vanish", _) => vanish(),
            ("print", _) => print_as_c_does(),
            ("print-and-abort", _) => {
                print_as_c_does();
                std::process::abort()
            }
            ("report-and-fail" | "report-and-abort" | "report-and-hang", _) => {
                report::print(format_args!("printed first\n"));
                report::warning(function, format_args!("warned first"));
                report::count("counted first", 7);
                match self.how.as_str() {
                    "report-and-abort" => std::process::abort(),
                    "report-and-hang" => loop {
                        std::thread::park();
                    },
                    _ => return Err(Error::new("told to fail")),
                }
            }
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

#[derive(Deserialize)]
struct Quote {
    file: InputFile,
    #[serde(default)]
    more: Option<Files>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Files {
    One(InputFile),
    Many(Vec<InputFile>),
}

impl Pass for Quote {
    const NAME: &str = "quote";
    const SUMMARY: &str = "Prints files";
}

impl ModulePass for Quote {
    fn run(&self, _: Module) -> Result {
        let more = match &self.more {
            None => &[],
            Some(Files::One(file)) => std::slice::from_ref(file),
            Some(Files::Many(files)) => files.as_slice(),
        };
        for file in [&self.file].into_iter().chain(more) {
            let text = std::fs::read_to_string(file)
                .map_err(|cause| Error::new(format_args!("cannot read {file}: {cause}")))?;
            report::print(format_args!("{text};"));
        }
        Ok(())
    }
}

export_plugin!(module Quote, function Thaw, module Echo, function Spoil, module Tally);

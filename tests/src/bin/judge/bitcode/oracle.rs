//! What one LLVM makes of text and bitcode. Its answers are cached.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use anyhow::Result;
use passmill_tests::cache::Key;
use passmill_tests::ir_text::without_comments;
use passmill_tests::{Run, tool};

use super::server::{Program, Server};

/// LLVM's output, or its messages if it refuses the input.
pub(crate) type Answer = std::result::Result<Vec<u8>, String>;

/// How LLVM is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    /// Through its library where there is one, which knows of no summary.
    Plain,
    /// Through its tools, which keep the summary.
    Summary,
}

impl View {
    /// The view that shows all of a module's text.
    pub(crate) fn of(text: &[u8]) -> Self {
        let mut lines = text.split(|&byte| byte == b'\n');
        match lines.any(|line| line.trim_ascii_start().starts_with(b"^")) {
            true => Self::Summary,
            false => Self::Plain,
        }
    }
}

pub(crate) struct Oracle {
    pub(crate) version: u32,
    assembler: PathBuf,
    disassembler: PathBuf,
    program: Option<Program>,
    idle: Mutex<Vec<Server>>,
}

impl Oracle {
    pub(crate) fn new(version: u32) -> Result<Self> {
        let assembler = tool(&format!("llvm-as-{version}"))?;
        Ok(Self {
            version,
            program: Program::build(&assembler, version)?,
            assembler,
            disassembler: tool(&format!("llvm-dis-{version}"))?,
            idle: Mutex::default(),
        })
    }

    /// The bitcode of a module that LLVM reads and verifies.
    pub(crate) fn assemble(&self, view: View, text: &[u8]) -> Result<Answer> {
        self.cached("assemble", view, text, || match self.program(view) {
            Some(program) => self.ask(program, b'a', text),
            None => answer(&mut Command::new(&self.assembler), text),
        })
    }

    /// What LLVM prints for text or bitcode, without comments.
    pub(crate) fn print(&self, view: View, module: &[u8]) -> Result<Answer> {
        self.cached("print", view, module, || {
            let printed = match self.program(view) {
                Some(program) => self.ask(program, b'p', module)?,
                None => self.print_with_tools(view, module)?,
            };
            Ok(printed.map(without_comments))
        })
    }

    /// Whether a module has debug info once LLVM has read and verified it.
    pub(crate) fn keeps_debug_info(&self, module: &[u8]) -> Result<Result<bool, String>> {
        let answer = self.cached("verify", View::Plain, module, || {
            let printed = match &self.program {
                Some(program) => self.ask(program, b'p', module)?,
                None => self.print_with_tools(View::Plain, module)?,
            };
            let has_units = |text| String::from_utf8_lossy(text).contains("\n!llvm.dbg.cu");
            Ok(printed
                .as_deref()
                .map(|it| vec![has_units(it).into()])
                .map_err(String::clone))
        })?;
        Ok(answer.map(|kept| kept == [1]))
    }

    fn print_with_tools(&self, view: View, module: &[u8]) -> Result<Answer> {
        let is_bitcode = module.starts_with(b"BC\xC0\xDE") || module.starts_with(b"\xDE\xC0");
        if !is_bitcode {
            return match self.assemble(view, module)? {
                Ok(bitcode) => self.print_with_tools(view, &bitcode),
                refusal => Ok(refusal),
            };
        }
        answer(&mut Command::new(&self.disassembler), module)
    }

    fn program(&self, view: View) -> Option<&Program> {
        self.program.as_ref().filter(|_| view == View::Plain)
    }

    fn ask(&self, program: &Program, request: u8, input: &[u8]) -> Result<Answer> {
        let idle = || self.idle.lock().expect("no thread has panicked");
        let server = idle().pop();
        let mut server = server.map_or_else(|| program.start(), Ok)?;
        let answer = server.ask(request, input)?;
        idle().push(server);
        Ok(answer)
    }

    fn cached(
        &self,
        action: &str,
        view: View,
        input: &[u8],
        compute: impl FnOnce() -> Result<Answer>,
    ) -> Result<Answer> {
        let key = Key::new(&format!("bitcode {action} {view:?}")).with_tool(&self.assembler)?;
        let mut kept = key.with(input).get_or(|| {
            Ok(match compute()? {
                Ok(output) => [&output[..], b"y"].concat(),
                Err(messages) => (messages + "n").into_bytes(),
            })
        })?;
        Ok(match kept.pop() {
            Some(b'y') => Ok(kept),
            _ => Err(String::from_utf8_lossy(&kept).into_owned()),
        })
    }
}

fn answer(tool: &mut Command, input: &[u8]) -> Result<Answer> {
    let outcome = tool.args(["-", "-o", "-"]).outcome_with(input)?;
    Ok(match outcome.status.success() {
        true => Ok(outcome.stdout),
        false => Err(outcome.stderr),
    })
}

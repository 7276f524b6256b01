//! What LLVM makes of a module. Only a hash of what it prints is cached.

use std::os::unix::process::ExitStatusExt;

use anyhow::{Result, ensure};
use passmill_tests::ir_text::{ensure_same_lines, without_comments};
use passmill_tests::{Llvm, Outcome, Run};

use super::trial::first_error;

/// A way to have LLVM print a module. Each shows something that the others hide.
#[derive(Clone, Copy, Debug)]
enum View {
    Plain,
    /// LLVM 16 erases pointee types unless it is told not to. LLVM 15 follows the text.
    TypedPointers,
    UseListOrders,
    /// `opt` drops a module's summary.
    Summary,
}

impl View {
    const ALL: [Self; 4] = [
        Self::Plain,
        Self::TypedPointers,
        Self::UseListOrders,
        Self::Summary,
    ];

    fn applies(self, llvm: Llvm, ir: &[u8]) -> bool {
        let has = |text: &str| memchr::memmem::find(ir, text.as_bytes()).is_some();
        match self {
            Self::Plain => true,
            Self::TypedPointers => llvm.version() == 16 && has("*"),
            Self::UseListOrders => has("uselistorder"),
            Self::Summary => has("\n^"),
        }
    }

    /// All input goes through standard input, so that the modules' names agree.
    fn print(self, llvm: Llvm, ir: &[u8]) -> Result<Outcome> {
        let flag = match self {
            Self::Plain => None,
            Self::TypedPointers => Some("-opaque-pointers=0"),
            Self::UseListOrders => Some("-preserve-ll-uselistorder"),
            Self::Summary => {
                let bitcode = llvm.tool("llvm-as")?.outcome_with(ir)?;
                return llvm.tool("llvm-dis")?.outcome_with(bitcode.stdout);
            }
        };
        let outcome = llvm.tool("opt")?.arg("-S").args(flag).outcome_with(ir)?;
        let was_stopped = matches!(outcome.status.signal(), Some(2 | 9 | 15));
        ensure!(!was_stopped, "opt ended with {}", outcome.status);
        Ok(outcome)
    }

    fn read(self, llvm: Llvm, ir: &[u8]) -> Result<Reading> {
        let key = llvm
            .key("opt", &["reading", &format!("{self:?}")])?
            .with(ir);
        let kept = key.text_or(|| {
            let printed = self.print(llvm, ir)?;
            if !printed.status.success() {
                return Ok(format!("refused {}", first_error(&printed.stderr)));
            }
            let is_stripped = printed.stderr.contains("ignoring invalid debug info");
            let hash = blake3::hash(&without_comments(&printed.stdout));
            Ok(format!(
                "{} {hash}",
                if is_stripped { "stripped" } else { "whole" }
            ))
        })?;
        Ok(match kept.split_once(' ').unwrap_or_default() {
            ("refused", message) => Reading::Refused(message.to_owned()),
            (state, hash) => Reading::Printed {
                hash: hash.to_owned(),
                lost_debug_info: state == "stripped",
            },
        })
    }
}

#[derive(PartialEq)]
enum Reading {
    Refused(String),
    Printed { hash: String, lost_debug_info: bool },
}

/// The module in this LLVM's dialect, unless LLVM refuses it.
pub(super) fn convert(llvm: Llvm, ir: &[u8]) -> Result<Option<Vec<u8>>> {
    let converted = llvm.key("opt", &["convert"])?.with(ir).get_or(|| {
        let mut printed = View::Plain.print(llvm, ir)?;
        if !printed.status.success() {
            printed.stdout.clear();
        }
        Ok(printed.stdout)
    })?;
    Ok((!converted.is_empty()).then_some(converted))
}

/// LLVM's message, if it refuses the module.
pub(super) fn refusal(llvm: Llvm, ir: &[u8]) -> Result<Option<String>> {
    Ok(match View::Plain.read(llvm, ir)? {
        Reading::Refused(message) => Some(message),
        Reading::Printed { .. } => None,
    })
}

/// Why LLVM likes the output less than the input, if it does.
pub(super) fn damage(llvm: Llvm, input: &[u8], output: &[u8]) -> Result<Option<String>> {
    use Reading::{Printed, Refused};
    // Ill-typed pointers go unnoticed once LLVM has erased the pointees.
    let is_typed = View::TypedPointers.applies(llvm, output) && !has_opaque_pointer(output);
    let views = [Some(View::Plain), is_typed.then_some(View::TypedPointers)];
    for view in views.into_iter().flatten() {
        match (view.read(llvm, input)?, view.read(llvm, output)?) {
            (Printed { .. }, Refused(why)) => {
                return Ok(Some(format!("LLVM refuses the output: {why}")));
            }
            (
                Printed {
                    lost_debug_info: false,
                    ..
                },
                Printed {
                    lost_debug_info: true,
                    ..
                },
            ) => {
                return Ok(Some("LLVM strips the output's debug information".into()));
            }
            _ => {}
        }
    }
    Ok(None)
}

fn has_opaque_pointer(ir: &[u8]) -> bool {
    let mut words = ir.split(|byte| b" \n,()[]<>{}".contains(byte));
    words.any(|word| word == b"ptr")
}

/// The first thing that LLVM reads differently in the two, if any. A pass drops use-list orders and
/// the summary, so `after_passes` they do not count.
pub(super) fn difference(
    llvm: Llvm,
    input: &[u8],
    output: &[u8],
    after_passes: bool,
) -> Result<Option<String>> {
    let code = without_comments(input);
    for view in View::ALL
        .into_iter()
        .filter(|view| view.applies(llvm, &code))
        .filter(|view| !after_passes || matches!(view, View::Plain | View::TypedPointers))
    {
        let Reading::Printed { hash: expected, .. } = view.read(llvm, input)? else {
            continue;
        };
        let why = match view.read(llvm, output)? {
            Reading::Printed { hash, .. } if hash == expected => continue,
            Reading::Refused(why) => format!("LLVM refuses the output: {why}"),
            Reading::Printed { .. } => {
                let (expected, actual) = (view.print(llvm, input)?, view.print(llvm, output)?);
                match ensure_same_lines(expected.stdout, actual.stdout) {
                    Err(difference) => difference.to_string(),
                    Ok(()) => "LLVM prints differently from run to run".into(),
                }
            }
        };
        return Ok(Some(format!("({view:?}) {why}")));
    }
    Ok(None)
}

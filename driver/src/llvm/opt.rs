//! LLVM's own passes, through `opt`.

use std::borrow::Cow;
use std::time::Duration;

use passmill_ir::schema::TypeForm;
use passmill_ir::{Module, text};

use super::find_oldest_tool;
use super::tool::{Answer, Call, Tool};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::Result;

/// From this version on, `instcombine` in `-passes` aborts unless one round does all that it can.
const CHECKS_FIXPOINT_FROM: u32 = 18;

/// What `opt` has made of a module.
pub(crate) struct Optimised {
    /// The version of that `opt`.
    pub(crate) llvm: u32,
    /// None if the passes have changed nothing.
    pub(crate) bitcode: Option<Vec<u8>>,
    pub(crate) printed: Vec<u8>,
}

/// Runs `passes`, in the syntax of `-passes`, on the module of `file`. Of the LLVMs that the module
/// can be for, it takes the oldest that is installed.
pub(crate) fn optimise(
    file: &str,
    module: &Module,
    passes: &str,
    timeout: Option<Duration>,
) -> Result<Optimised> {
    let tool = find(file, module)?;
    let text = text::to_bytes(module);
    let pointers = tool.pointer_flag(module.tables.dialect.has_typed_pointers());
    let run = |passes: &str| {
        let passes = format!("-passes={passes}");
        let call = Call {
            file,
            flags: &Vec::from_iter(pointers.into_iter().chain([&*passes])),
            folder: None,
            timeout,
        };
        tool.run(&call, |stdin| stdin.write_all(&text))
    };
    let Answer { output, messages } = run(&without_test_checks(passes, tool.version))?;
    // Merely to read and write a module changes its spelling, so that is what to compare with.
    let has_changed = output != run("verify")?.output;
    Ok(Optimised {
        llvm: tool.version,
        bitcode: has_changed.then_some(output),
        printed: messages,
    })
}

fn find(file: &str, module: &Module) -> Result<Tool> {
    let dialect = &module.tables.dialect;
    let (mut first, last) = dialect.versions().into_inner();
    // The versions that only experiment with `ptr` may crash on it.
    if !dialect.has_typed_pointers() {
        first = (first..last)
            .find(|&version| TypeForm::Pointer.versions().contains(version))
            .unwrap_or(last);
    }
    let (version, path) = find_oldest_tool("opt", first..=last).ok_or_else(|| {
        let versions = match first == last {
            true => first.to_string(),
            false => format!("{first} to {last}"),
        };
        let message = format!("a step needs `opt` of LLVM {versions}, and PATH has none");
        let help = format!("install it (`apt install llvm-{first}`, `brew install llvm@{first}`)");
        let error = Diagnostic::error(message).at(Place::file(file));
        error.help(help).into_failure()
    })?;
    Ok(Tool { path, version })
}

/// Makes a plain `instcombine` the pass that it is in LLVM's own pipelines.
fn without_test_checks(passes: &str, version: u32) -> Cow<'_, str> {
    if version < CHECKS_FIXPOINT_FROM {
        return passes.into();
    }
    let elements = passes.split_inclusive([',', '(', ')']);
    let mend = |element: &str| match element.strip_prefix("instcombine") {
        Some(end @ ("" | "," | ")")) => format!("instcombine<no-verify-fixpoint>{end}"),
        _ => element.to_owned(),
    };
    elements.map(mend).collect()
}

#[cfg(test)]
mod tests {
    use super::without_test_checks;

    #[test]
    fn only_a_plain_instcombine_is_respelt() {
        let passes = "function(instcombine,aggressive-instcombine),instcombine<max-iterations=2>";
        assert_eq!(without_test_checks(passes, 17), passes);
        assert_eq!(
            without_test_checks(passes, 18),
            passes.replace("(instcombine", "(instcombine<no-verify-fixpoint>")
        );
    }
}

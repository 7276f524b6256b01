//! `opaque-pointers` beside the upgrade that LLVM 15 does when it reads typed pointers.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use passmill_tests::{Llvm, corpus};
use rayon::prelude::*;

use super::canonical::{first_difference, tokens};
use super::run_passes;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder of .ll files, or one file
    folder: PathBuf,

    /// Take only this many files, evenly spread
    #[arg(long, value_name = "N")]
    sample: Option<usize>,

    /// The percentage that must be the same. An output that is invalid or still typed always fails
    #[arg(long, value_name = "PERCENT", default_value_t = 99.0)]
    at_least: f64,
}

enum Verdict {
    Same,
    Different(String),
    /// Refused by us or by LLVM, still typed, or changed by a second run.
    Wrong(String),
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let llvm = Llvm::find(15)?;
        let files = corpus::ll_files(&self.folder)?;
        let count = self.sample.unwrap_or(usize::MAX).min(files.len());
        let judge = |index: usize| {
            let file = &files[index * files.len() / count];
            let verdict = judge(llvm, file).with_context(|| file.display().to_string())?;
            match &verdict {
                Some(Verdict::Different(why)) => println!("different: {}: {why}", file.display()),
                Some(Verdict::Wrong(why)) => println!("wrong: {}: {why}", file.display()),
                _ => {}
            }
            Ok(verdict)
        };
        let verdicts: Vec<_> = (0..count)
            .into_par_iter()
            .map(judge)
            .collect::<Result<_>>()?;
        let verdicts: Vec<Verdict> = verdicts.into_iter().flatten().collect();
        ensure!(
            !verdicts.is_empty(),
            "no file has typed pointers that LLVM can upgrade"
        );

        let same = verdicts
            .iter()
            .filter(|it| matches!(it, Verdict::Same))
            .count();
        let wrong = verdicts
            .iter()
            .filter(|it| matches!(it, Verdict::Wrong(_)))
            .count();
        let percent = 100.0 * same as f64 / verdicts.len() as f64;
        let different = verdicts.len() - same - wrong;
        println!(
            "{} files with typed pointers: {same} same, {different} different, {wrong} wrong ({percent:.2}% same)",
            verdicts.len()
        );
        ensure!(wrong == 0, "{wrong} files gave a wrong result");
        ensure!(
            percent >= self.at_least,
            "under {}% are the same",
            self.at_least
        );
        Ok(())
    }
}

/// There is no verdict on a file without typed pointers, or on one that LLVM cannot upgrade.
fn judge(llvm: Llvm, file: &Path) -> Result<Option<Verdict>> {
    let input = fs::read(file)?;
    let upgrade = |ir: &[u8]| llvm.opt(ir, &["-opaque-pointers"]);
    let text = String::from_utf8_lossy(&input);
    let is_typed = text.lines().flat_map(tokens).any(|token| token == "*");
    let Some(expected) = is_typed.then(|| upgrade(&input).ok()).flatten() else {
        return Ok(None);
    };
    let checked = run_passes(&input, "opaque-pointers").and_then(|output| {
        ensure_opaque(&output)?;
        ensure!(
            run_passes(&output, "opaque-pointers")? == output,
            "a second run changes it"
        );
        upgrade(output.as_bytes())
    });
    Ok(Some(match checked {
        Ok(actual) => {
            first_difference(&expected, &actual).map_or(Verdict::Same, Verdict::Different)
        }
        Err(error) => Verdict::Wrong(
            error
                .to_string()
                .lines()
                .take(2)
                .collect::<Vec<_>>()
                .join(": "),
        ),
    }))
}

fn ensure_opaque(ir: &str) -> Result<()> {
    for token in ir.lines().flat_map(tokens) {
        ensure!(token != "*", "a typed pointer is left");
        let is_intrinsic =
            token.trim_start_matches(['@', '"']).starts_with("llvm.") && token.starts_with('@');
        ensure!(
            !is_intrinsic || !token.split('.').any(spells_typed_pointer),
            "`{token}` is left"
        );
    }
    Ok(())
}

/// Whether a word of an intrinsic's name is like `p0i8` or `v4p1f32`, and not like `p0` or `v4p1`.
fn spells_typed_pointer(word: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let lanes = word.strip_prefix("nxv").or(word.strip_prefix('v'));
    let scalar = lanes.map_or(word, |rest| rest.trim_start_matches(is_digit));
    let space = scalar
        .strip_prefix('p')
        .filter(|rest| rest.starts_with(is_digit));
    space.is_some_and(|rest| {
        !rest
            .trim_start_matches(is_digit)
            .trim_end_matches('"')
            .is_empty()
    })
}

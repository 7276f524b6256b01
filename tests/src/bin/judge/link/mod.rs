//! Linking, inlining and the other changes across functions, on real programs.

mod libclc;
mod programs;
mod versions;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Compare what --only-needed takes from libclc with what llvm-link takes
    Libclc(libclc::Args),
    /// Link a C++ library from one clang into a program from another, and run that
    Versions(versions::Args),
    /// Inline, outline and change signatures in programs, and compare what they print
    Programs(programs::Args),
}

impl Command {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::Libclc(args) => args.execute(),
            Self::Versions(args) => args.execute(),
            Self::Programs(args) => args.execute(),
        }
    }
}

/// Fails unless two modules define the same symbols with the same linkage and visibility. Returns
/// how many.
fn ensure_same_definitions(ours: &str, theirs: &str) -> Result<usize> {
    let (ours, theirs) = (definitions(ours), definitions(theirs));
    let different: Vec<_> = ours.symmetric_difference(&theirs).collect();
    ensure!(different.is_empty(), "only one linker gives {different:#?}");
    Ok(ours.len())
}

/// Each definition's name with its keywords. A local one's name lacks the number that a linker
/// may have added.
fn definitions(ir: &str) -> BTreeSet<String> {
    const KEYWORDS: &str = "private internal weak weak_odr linkonce linkonce_odr common appending \
        available_externally external hidden protected unnamed_addr local_unnamed_addr alias";
    let lines = ir
        .lines()
        .filter(|it| it.starts_with("define ") || it.starts_with('@'));
    let describe = |line: &str| {
        let name = line.split_once('@')?.1.split([' ', '(']).next()?;
        let words = line.split(['(', '[', '{']).next()?.split(' ');
        let words: Vec<_> = words
            .filter(|&it| KEYWORDS.split(' ').any(|known| known == it))
            .collect();
        let name = match words.first() {
            Some(&"external") => return None,
            Some(&"private" | &"internal") => {
                name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.')
            }
            _ => name,
        };
        Some(format!("{name} {}", words.join(" ")))
    };
    lines.filter_map(describe).collect()
}

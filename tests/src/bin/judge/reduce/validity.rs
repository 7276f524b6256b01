//! Reduces files under a test that says yes at random, so that every step meets every kind of IR.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use passmill_tests::{Run, corpus, passmill};
use rayon::prelude::*;

use crate::bitcode::oracle::{Oracle, View};

/// Larger files give many more candidates, and few new kinds.
const LARGEST_FILE: u64 = 6 << 10;

/// Keeps each candidate, and holds for the first and for one in sixteen of the others.
const TEST: &str = r#"
n=0; [ -f count ] && read n < count; echo $((n + 1)) > count
set -- $(tee "$n.ll" < "$1" | cksum)
[ $n = 0 ] || [ $(($1 % 16)) = 0 ]
"#;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder of .ll files
    folder: PathBuf,

    /// The LLVM that they are for; files that it refuses are left out
    #[arg(long, value_name = "N")]
    llvm: u32,

    /// Take N files, evenly spread
    #[arg(long, value_name = "N", default_value_t = 100)]
    sample: usize,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let oracle = Oracle::new(self.llvm)?;
        let mut files = corpus::ll_files(&std::path::absolute(&self.folder)?)?;
        files.retain(|file| file.metadata().is_ok_and(|it| it.len() <= LARGEST_FILE));
        let count = self.sample.min(files.len());
        let sample = (0..count)
            .into_par_iter()
            .map(|at| &files[at * files.len() / count]);
        let results = sample.map(|file| judge(&oracle, file));
        let results: Vec<_> =
            (results.collect::<Result<Vec<_>>>()?.into_iter().flatten()).collect();
        let candidates: usize = results.iter().map(|it| it.0).sum();
        let refused = results.iter().filter(|it| !it.1).count();
        println!(
            "{candidates} candidates of {} files; LLVM refuses one for {refused} files",
            results.len()
        );
        ensure!(
            candidates > 0 && refused == 0,
            "not all candidates are valid"
        );
        Ok(())
    }
}

/// How many candidates were judged, and whether all are valid.
fn judge(oracle: &Oracle, file: &Path) -> Result<Option<(usize, bool)>> {
    if oracle.assemble(View::Plain, &fs::read(file)?)?.is_err() {
        return Ok(None);
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("test"), TEST)?;
    let mut reduce = passmill();
    reduce.current_dir(&folder).arg("reduce").arg(file);
    reduce.args([
        "-j1",
        "--test",
        "sh test",
        "--llvm",
        &oracle.version.to_string(),
    ]);
    reduce.succeed()?;
    let candidates =
        (0..).map_while(|it| fs::read_to_string(folder.path().join(format!("{it}.ll"))).ok());
    let mut count = 0;
    for candidate in candidates {
        count += 1;
        if let Err(message) = oracle.assemble(View::Plain, candidate.as_bytes())? {
            println!("{}: {message}\n{candidate}", file.display());
            return Ok(Some((count, false)));
        }
    }
    Ok(Some((count, true)))
}

//! Reduces each module in `cases`, and compares the result with the `.reduced` file beside it.
//!
//! A case's first line is `; LLVM N`. Each `; KEEP TEXT` after it is text that a candidate must have.
//! `PASSMILL_BLESS=1` records the results.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::{env, fs};

use passmill_ir::text::{self, ReadOptions};
use passmill_reduce::{Candidate, Test, reduce};
use passmill_tests::{Llvm, Result, corpus, need};

struct Keeps(Vec<String>);

impl Test for Keeps {
    type Error = Infallible;

    fn proceed(&self, _: &'static str) -> Result<(), Infallible> {
        Ok(())
    }

    fn holds(&self, candidate: &Candidate, _: &dyn Fn() -> bool) -> Result<bool, Infallible> {
        let text = String::from_utf8_lossy(&candidate.text);
        Ok(self.0.iter().all(|piece| text.contains(piece)))
    }

    fn keep(&self, _: &Candidate) -> Result<(), Infallible> {
        Ok(())
    }
}

/// Each case's path, LLVM and result.
fn results() -> Result<Vec<(PathBuf, u32, String)>> {
    let cases = corpus::ll_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"))?;
    let result = |path: PathBuf| {
        let source = fs::read_to_string(&path)?;
        let after = |start| {
            source
                .lines()
                .filter_map(move |line| line.strip_prefix(start))
        };
        let llvm = after("; LLVM ").next().unwrap_or_default().parse()?;
        let options = ReadOptions {
            llvm: Some(llvm),
            pointers: None,
        };
        let first = Candidate::first(text::read(source.as_bytes(), &options)?.module);
        let Ok(best) = reduce(first, &Keeps(after("; KEEP ").map(str::to_owned).collect()));
        Ok((path, llvm, String::from_utf8(best.text)?))
    };
    cases.into_iter().map(result).collect()
}

#[test]
fn each_case_comes_to_its_result() -> Result<()> {
    for (path, _, result) in results()? {
        let path = path.with_extension("reduced");
        if env::var_os("PASSMILL_BLESS").is_some() {
            fs::write(&path, &result)?;
        }
        assert_eq!(result, fs::read_to_string(&path)?, "{}", path.display());
    }
    Ok(())
}

#[test]
fn its_llvm_accepts_each_result() -> Result<()> {
    for (_, llvm, result) in results()? {
        need!(Llvm::find(llvm)).accepts(result)?;
    }
    Ok(())
}

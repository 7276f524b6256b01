//! A library from one clang in a program from another, both with debug information.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use passmill_tests::{Input, Llvm, Run, passmill, sqlite};
use rayon::prelude::*;

const HEADER: &str = include_str!("shared.h");
const MAIN: &str = include_str!("main.cpp");
const LIBRARY: &str = include_str!("library.cpp");

/// What makes SQLite's workload need the library.
const SQLITE_USER: &str =
    "int sqlite3_open(const char *, void **), sqlite3_close(void *), sqlite3_exec();
void *used[] = {sqlite3_open, sqlite3_close, sqlite3_exec};";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The versions of clang. Each is paired with each, itself too
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "14,22")]
    llvm: Vec<u32>,

    /// The levels of optimisation
    #[arg(long, value_delimiter = ',', default_value = "0,2")]
    levels: Vec<u32>,

    /// Also link SQLite from clang 22 into a module from 14, and the reverse
    #[arg(long)]
    sqlite: bool,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let mut cases = Vec::new();
        for &level in &self.levels {
            for &program in &self.llvm {
                cases.extend(self.llvm.iter().map(|&library| (program, library, level)));
            }
        }
        cases
            .par_iter()
            .try_for_each(|&(program, library, level)| {
                let judged = judge(Llvm::find(program)?, Llvm::find(library)?, level);
                judged.with_context(|| {
                    format!("a library from {library} for {program}, at -O{level}")
                })
            })?;
        println!(
            "versions: {} pairs of program and library run right",
            cases.len()
        );
        let libraries = [(14, Input::SqliteDebug), (22, Input::Sqlite14)];
        for (version, library) in libraries.into_iter().filter(|_| self.sqlite) {
            let llvm = Llvm::find(version)?;
            let user = llvm.compile_c(SQLITE_USER, &["-g", "-fPIC", "-w"])?;
            let linked = passmill()
                .args(["link", "-"])
                .arg(library.path()?)
                .pipe(user)?;
            sqlite::ensure_same_answers(llvm, linked)?;
            println!(
                "{}: the same answers in a module from clang {version}",
                library.file_name()
            );
        }
        Ok(())
    }
}

fn compile(llvm: Llvm, source: &str, level: u32) -> Result<String> {
    let flags = ["-xc++", "-std=c++17", "-g", "-fPIC", &format!("-O{level}")];
    llvm.compile_text(&source.replace("#include \"shared.h\"", HEADER), &flags)
}

/// What the program prints when the system's linker joins it.
fn expected() -> Result<String> {
    let (llvm, folder) = (Llvm::find(22)?, tempfile::tempdir()?);
    let key = llvm
        .key("clang", &["linked"])?
        .with(HEADER)
        .with(MAIN)
        .with(LIBRARY);
    key.text_or(|| {
        let (main, library) = (
            folder.path().join("main.ll"),
            folder.path().join("library.ll"),
        );
        fs::write(&main, compile(llvm, MAIN, 0)?)?;
        fs::write(&library, compile(llvm, LIBRARY, 0)?)?;
        let program = folder.path().join("program");
        llvm.tool("clang++")?
            .args([&main, &library])
            .arg("-o")
            .arg(&program)
            .succeed()?;
        std::process::Command::new(program).text()
    })
}

/// The library as text, as its own LLVM's bitcode, and as an archive of that.
fn forms(llvm: Llvm, ir: &str, folder: &Path) -> Result<[PathBuf; 3]> {
    let paths = ["library.ll", "library.bc", "library.a"].map(|name| folder.join(name));
    fs::write(&paths[0], ir)?;
    llvm.tool("llvm-as")?
        .arg("-o")
        .arg(&paths[1])
        .succeed_with(ir)?;
    let mut archiver = Llvm::find(22)?.tool("llvm-ar")?;
    archiver.arg("rcS").args([&paths[2], &paths[1]]).succeed()?;
    Ok(paths)
}

fn judge(llvm: Llvm, other: Llvm, level: u32) -> Result<()> {
    let (main, folder) = (compile(llvm, MAIN, level)?, tempfile::tempdir()?);
    let [text, bitcode, archive] = forms(other, &compile(other, LIBRARY, level)?, folder.path())?;
    let link =
        |flags: &[&str], library| passmill().arg("link").args(flags).arg(library).pipe(&main);
    let (whole, needed) = (
        link(&["-"], &text)?,
        link(&["--only-needed", "-"], &bitcode)?,
    );
    ensure!(whole.contains("@_Z12never_calledv("), "a function is lost");
    ensure!(
        !needed.contains("@_Z12never_calledv("),
        "a function is not needed"
    );
    let mut pipeline = passmill();
    pipeline.args([
        "run",
        "-",
        "--passes=link,internalize,inline,global-dce",
        "--set",
    ]);
    let inlined = pipeline
        .arg(format!("link.libraries=[{archive:?}]"))
        .pipe(&main)?;

    for (form, linked) in [
        ("text", &whole),
        ("bitcode", &needed),
        ("archive", &inlined),
    ] {
        llvm.accepts(linked).context(form)?;
        ensure!(
            linked.matches("!DICompileUnit(").count() == 2,
            "{form}: a unit is lost"
        );
        let printed = llvm.run(linked).context(form)?;
        ensure!(
            printed == expected()?,
            "{form}: the program prints\n{printed}"
        );
    }
    if llvm == other && llvm.path("llvm-link").is_ok() {
        let theirs = llvm
            .tool("llvm-link")?
            .args(["-S", "-"])
            .arg(text)
            .pipe(&main)?;
        super::ensure_same_definitions(&whole, &theirs)?;
    }
    Ok(())
}

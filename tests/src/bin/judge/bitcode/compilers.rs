//! Judges the bitcode of real compilers and libraries, and has real tools consume ours.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use passmill_tests::{Input, Llvm, Run, cpu_limited, repository, tool};

use super::oracle::Oracle;
use super::tally::Tally;
use super::trial::{Case, Direction, Trial, passmill};

const LIBRARY: &str = include_str!("../compilers/library.cpp");
const WINDOWS: &str = include_str!("../compilers/windows.cpp");
const APPLE: &str = "__attribute__((objc_root_class)) @interface A @end
    @implementation A (More) - (int)f:(int (^)(void))block { @try { return block(); } @finally {} } @end";
const CONTROL: &str = include_str!("../../../../tests/kit/programs/control.c");
const EXCEPTIONS: &str = include_str!("../../../../tests/kit/programs/exceptions.cpp");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to judge; all of it by default
    #[arg(value_enum)]
    groups: Vec<Group>,

    /// The versions of clang
    #[arg(long, value_delimiter = ',', default_values_t = Llvm::WITH_CLANG)]
    llvm: Vec<u32>,
}

#[derive(clap::Args)]
pub(crate) struct Files {
    /// Files of bitcode
    #[arg(required = true)]
    paths: Vec<PathBuf>,

    /// The version of LLVM that judges
    #[arg(long)]
    llvm: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Small programs with exceptions and -g, for Linux, Windows and macOS
    Programs,
    /// A program in C++ with regular expressions, threads, exceptions and -g
    Cxx,
    /// Programs that lld-22 links from our bitcode, with full and thin LTO
    Link,
    /// OpenCL kernels that llvm-spirv-14 translates from our bitcode
    Spirv,
    /// The bitcode inside the libraries of Rust's sysroot
    Rust,
    /// The OpenCL library for amdgcn
    Libclc,
    /// SQLite from clang 22, with and without -g
    Sqlite,
}

/// Judges modules one by one, and counts the verdicts.
pub(super) struct Court<'a> {
    pub(super) driver: &'a Path,
    pub(super) directions: &'a [Direction],
    pub(super) tally: Tally,
}

impl Court<'_> {
    fn judge(&mut self, oracle: &Oracle, name: String, bitcode: Vec<u8>) -> Result<()> {
        let case = [Case::of_bitcode(oracle, name, bitcode)?];
        let (driver, version) = (self.driver, oracle.version);
        // There is no text but what LLVM prints.
        for &direction in self.directions.iter().filter(|&&it| it != Direction::Write) {
            let trial = Trial {
                oracle,
                driver,
                direction,
            };
            let (name, verdicts) = (&case[0].name, trial.judge(&case)?);
            self.tally
                .add(format_args!("{version} {direction:?} {name}"), &verdicts[0]);
        }
        Ok(())
    }

    fn conclude(&mut self, what: &str) -> bool {
        let tally = std::mem::take(&mut self.tally);
        println!("{what}: {tally}");
        tally.holds(100.0)
    }

    /// Our bitcode of a module in either form.
    fn rewrite(&self, module: &[u8]) -> Result<Vec<u8>> {
        Ok(passmill(self.driver, "bc")
            .arg("-")
            .succeed_with(module)?
            .stdout)
    }
}

impl Files {
    pub(super) fn execute(self, mut court: Court<'_>) -> Result<()> {
        let oracle = Oracle::new(self.llvm)?;
        for path in &self.paths {
            court.judge(&oracle, path.display().to_string(), fs::read(path)?)?;
        }
        ensure!(court.conclude("files"), "not all are right");
        Ok(())
    }
}

impl Args {
    pub(super) fn execute(self, mut court: Court<'_>) -> Result<()> {
        let groups = match &self.groups[..] {
            [] => Group::value_variants(),
            chosen => chosen,
        };
        let mut shortfalls = 0;
        for group in groups {
            let name = group.to_possible_value().unwrap_or_default();
            match group {
                Group::Programs => self.compile(&mut court, &SMALL_PROGRAMS)?,
                Group::Cxx => self.compile(&mut court, &[(LIBRARY, &["-xc++", "-std=c++17"])])?,
                Group::Link => link(&mut court)?,
                Group::Spirv => translate(&mut court)?,
                Group::Rust => rust_libraries(&mut court)?,
                Group::Libclc => inputs(&mut court, &[Input::Libclc])?,
                Group::Sqlite => inputs(&mut court, &[Input::Sqlite, Input::SqliteDebug])?,
            }
            shortfalls += u32::from(!court.conclude(name.get_name()));
        }
        ensure!(shortfalls == 0, "{shortfalls} rows fall short");
        Ok(())
    }

    fn compile(&self, court: &mut Court<'_>, sources: &[(&str, &[&str])]) -> Result<()> {
        for &version in &self.llvm {
            let (llvm, oracle) = (Llvm::find(version)?, Oracle::new(version)?);
            for &(source, flags) in sources {
                for level in ["-O0", "-O2"] {
                    let flags = [flags, &[level, "-g", "-c", "-emit-llvm"]].concat();
                    let name = format!("clang {}", flags.join(" "));
                    court.judge(&oracle, name, clang(llvm, source, &flags)?)?;
                }
            }
        }
        Ok(())
    }
}

const SMALL_PROGRAMS: [(&str, &[&str]); 4] = [
    (CONTROL, &["-xc", "-fno-discard-value-names"]),
    (EXCEPTIONS, &["-xc++", "-std=c++17"]),
    (WINDOWS, &["-xc++", "--target=x86_64-pc-windows-msvc"]),
    (
        APPLE,
        &["-xobjective-c", "--target=x86_64-apple-macos10.14"],
    ),
];

fn clang(llvm: Llvm, source: &str, flags: &[&str]) -> Result<Vec<u8>> {
    llvm.key("clang", flags)?.with(source).get_or(|| {
        let mut clang = llvm.tool("clang")?;
        Ok(clang
            .args(flags)
            .args(["-", "-o-"])
            .succeed_with(source)?
            .stdout)
    })
}

fn inputs(court: &mut Court<'_>, inputs: &[Input]) -> Result<()> {
    let oracle = Oracle::new(22)?;
    inputs.iter().try_for_each(|input| {
        let name = input.file_name().to_owned();
        court.judge(&oracle, name, fs::read(input.bitcode_path()?)?)
    })
}

fn link(court: &mut Court<'_>) -> Result<()> {
    let (llvm, folder) = (Llvm::find(22)?, tempfile::tempdir()?);
    let linker = format!("--ld-path={}", tool("ld.lld-22")?.display());
    let (object, program) = (folder.path().join("in.o"), folder.path().join("program"));
    for (source, language) in [(CONTROL, "-xc"), (EXCEPTIONS, "-xc++")] {
        for lto in ["-flto=full", "-flto=thin"] {
            let run = |bitcode: &[u8]| {
                fs::write(&object, bitcode)?;
                let mut clang = llvm.tool("clang++")?;
                clang.args([&linker, lto, "-O1", "-o"]);
                clang.args([&program, &object]).succeed()?;
                cpu_limited(&program, 20).text()
            };
            let theirs = clang(llvm, source, &[language, lto, "-O1", "-g", "-c"])?;
            let is_same = run(&court.rewrite(&theirs)?)? == run(&theirs)?;
            court
                .tally
                .add_check(format_args!("{language} {lto}"), is_same);
        }
    }
    Ok(())
}

fn translate(court: &mut Court<'_>) -> Result<()> {
    let source = fs::read_to_string(repository().join("examples/opencl/generic_casts.cl"))?;
    let translate = |bitcode: &[u8]| -> Result<Vec<u8>> {
        let mut translator = Command::new(tool("llvm-spirv-14")?);
        Ok(translator
            .args(["-", "-o", "-"])
            .succeed_with(bitcode)?
            .stdout)
    };
    for (level, form) in [("-O0", "-c"), ("-O2", "-c"), ("-O2", "-S")] {
        let compile = |form| {
            let flags = [
                "-xcl",
                "-cl-std=CL2.0",
                "--target=spir64",
                "-emit-llvm",
                level,
                form,
            ];
            clang(Llvm::find(14)?, &source, &flags)
        };
        let is_same = translate(&court.rewrite(&compile(form)?)?)? == translate(&compile("-c")?)?;
        court
            .tally
            .add_check(format_args!("{level} {form}"), is_same);
    }
    Ok(())
}

fn rust_libraries(court: &mut Court<'_>) -> Result<()> {
    let rustc = |question: &str| Command::new("rustc").arg(question).text();
    let about = rustc("-vV")?;
    let version = about.rsplit("LLVM version: ").next().unwrap_or_default();
    let oracle = Oracle::new(version.split('.').next().unwrap_or_default().parse()?)?;
    let llvm = Llvm::find(22)?;
    for entry in fs::read_dir(rustc("--print=target-libdir")?.trim())? {
        let (library, folder) = (entry?.path(), tempfile::tempdir()?);
        if library
            .extension()
            .is_none_or(|extension| extension != "rlib")
        {
            continue;
        }
        let mut archiver = llvm.tool("llvm-ar")?;
        archiver
            .arg("x")
            .arg(&library)
            .current_dir(&folder)
            .succeed()?;
        for member in fs::read_dir(&folder)? {
            let member = member?;
            let mut copier = llvm.tool("llvm-objcopy")?;
            copier.arg("--dump-section=.llvmbc=-").arg(member.path());
            let section = copier.arg("/dev/null").outcome()?.stdout;
            if !section.is_empty() {
                court.judge(&oracle, member.file_name().display().to_string(), section)?;
            }
        }
    }
    Ok(())
}

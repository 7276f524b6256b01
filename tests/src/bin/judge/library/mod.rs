//! The library through Rust, C and Python, with a plugin of the first release.

mod measure;

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::{Profile, build};
use passmill_tests::embedding::{CLibrary, KERNEL, PASS, check_example, python_tests};
use passmill_tests::{Run, repository, tool};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Build with optimisation, time each language beside libLLVM-22, and make 100,000 runs
    #[arg(long)]
    release: bool,

    /// A build of generic-cast-to-ptr [default: the first release's]
    #[arg(long, value_name = "LIBRARY")]
    plugin: Option<PathBuf>,

    /// Build nothing, and take the libraries and examples from this folder of Cargo's
    #[arg(long, value_name = "DIR")]
    built: Option<PathBuf>,
}

/// The programs of one language.
struct Face {
    language: &'static str,
    example: Vec<PathBuf>,
    measure: Vec<PathBuf>,
}

/// What the programs run on, and where.
struct Bench {
    folder: tempfile::TempDir,
    plugin: PathBuf,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let profile = if self.release {
            Profile::Release
        } else {
            Profile::Dev
        };
        let built = self
            .built
            .map_or_else(|| build_all(profile), Ok)?
            .canonicalize()?;
        let plugin = self
            .plugin
            .map_or_else(|| crate::releases::first_plugin(PASS), Ok)?;
        let bench = Bench {
            folder: tempfile::tempdir()?,
            plugin: plugin.canonicalize()?,
        };
        fs::write(bench.path("kernel.ll"), KERNEL)?;
        let c_library = CLibrary::install(&built, repository(), &bench.path("c"))?;
        let faces = [
            rust(&built),
            c(&c_library, &bench)?,
            python(&built, &bench)?,
        ];
        for face in &faces {
            check_example(bench.command(&face.example), &bench.plugin)?;
            ensure_starts_nothing(&bench, face)?;
            println!(
                "{}: the example ran the plugin, and started no thread",
                face.language
            );
        }
        let mut tests = bench.command(&[tool("python3")?]);
        tests.env("LIBPASSMILL", c_library.shared());
        python_tests(tests, &bench.plugin)?;
        println!("Python: the module's tests passed");
        measure::soak(&bench, &faces, if self.release { 100_000 } else { 800 })?;
        match self.release {
            true => measure::times(&bench, &faces),
            false => Ok(()),
        }
    }
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, words: &[PathBuf]) -> Command {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.folder);
        command.env("PYTHONPATH", self.path("python"));
        command
    }
}

fn build_all(profile: Profile) -> Result<PathBuf> {
    let arguments = [
        "--package=passmill",
        "--package=passmill-c",
        "--package=passmill-python",
        "--features=passmill-python/module",
        "--lib",
        "--examples",
    ];
    let example = build(profile, &arguments, "embed")?;
    Ok(example.ancestors().nth(2).context("no folder")?.to_owned())
}

fn rust(built: &Path) -> Face {
    Face {
        language: "Rust",
        example: vec![built.join("examples/embed")],
        measure: vec![built.join("examples/measure")],
    }
}

fn c(library: &CLibrary, bench: &Bench) -> Result<Face> {
    let (example, measure) = (bench.path("embed"), bench.path("measure"));
    library.compile(&repository().join("driver/c/examples/embed.c"), &example)?;
    library.compile(&own_file("measure.c"), &measure)?;
    Ok(Face {
        language: "C",
        example: vec![example],
        measure: vec![measure],
    })
}

/// Lays the package out as its wheel does. `cargo judge install wheel` goes through pip.
fn python(built: &Path, bench: &Bench) -> Result<Face> {
    let source = repository().join("driver/python");
    let mut copy = Command::new("cp");
    copy.arg("-R")
        .arg(source.join("python"))
        .arg(bench.path("python"))
        .succeed()?;
    let native = built.join(format!("libpassmill_python{DLL_SUFFIX}"));
    fs::copy(native, bench.path("python/passmill/_native.abi3.so"))?;
    // What is on PATH may be a script that starts the interpreter.
    let ask = ["-c", "import sys; print(sys.executable, end='')"];
    let python = PathBuf::from(Command::new(tool("python3")?).args(ask).text()?);
    Ok(Face {
        language: "Python",
        example: vec![python.clone(), source.join("examples/embed.py")],
        measure: vec![python, own_file("measure.py")],
    })
}

fn own_file(name: &str) -> PathBuf {
    repository().join("tests/src/bin/judge/library").join(name)
}

fn ensure_starts_nothing(bench: &Bench, face: &Face) -> Result<()> {
    let mut strace = bench.command(&[tool("strace")?]);
    strace.args(["-fqq", "-otrace", "-etrace=execve,clone,clone3,fork,vfork"]);
    strace.args(&face.example).arg(&bench.plugin);
    strace.args([PASS, "kernel.ll"]).succeed()?;
    let trace = fs::read_to_string(bench.path("trace"))?;
    let is_alone = trace.lines().count() == 1 && trace.contains("execve");
    ensure!(
        is_alone,
        "the example in {} starts something:\n{trace}",
        face.language
    );
    Ok(())
}

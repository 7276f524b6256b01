//! `passmill cc` on other people's projects.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::{Profile, driver, driver_with, isolated, project_plugin};
use passmill_tests::{Input, Llvm, Run, fetch_crate, tool};
use rayon::prelude::*;

use crate::bench::measure::medians;
use crate::bench::table::{Table, Target};

#[derive(clap::Subcommand)]
pub(crate) enum Judgement {
    /// Build NLopt, a CMake project of C and C++, with `coverage`, and run its own tests
    Project {
        /// The versions of clang
        #[arg(long, value_delimiter = ',', default_value = "11,14,22,23")]
        llvm: Vec<u32>,

        /// The kinds of LTO
        #[arg(long, value_delimiter = ',', default_value = "none,thin")]
        lto: Vec<Lto>,
    },
    /// Time compiling SQLite at -O2 with `scev-i8-gep`, beside the compiler alone
    Speed {
        /// How many runs each median is taken of
        #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
        runs: u32,
    },
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum Lto {
    None,
    Thin,
}

impl Judgement {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::Project { llvm, lto } => {
                let source = fetch_crate("nlopt", "0.8.1")?.join("nlopt-2.9.1");
                let builds =
                    (llvm.iter()).flat_map(|&llvm| lto.iter().map(move |&lto| (llvm, lto)));
                Vec::from_iter(builds)
                    .par_iter()
                    .try_for_each(|&(llvm, lto)| {
                        let name = format!("clang {llvm}, LTO {lto:?}");
                        let summary =
                            project(&source, Llvm::find(llvm)?, lto).context(name.clone())?;
                        println!("{name}: {summary}");
                        Ok(())
                    })
            }
            Self::Speed { runs } => speed(runs),
        }
    }
}

fn project(source: &Path, llvm: Llvm, lto: Lto) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let plugin = project_plugin(Profile::CURRENT, "examples", "coverage")?;
    let config = folder.path().join("plugins.toml");
    let text =
        format!("plugin = [{{ path = {plugin:?} }}]\npipeline.default.passes = ['coverage']");
    fs::write(&config, text)?;
    let command = |program: &str| -> Result<Command> {
        let mut command = Command::new(tool(program)?);
        command.current_dir(&folder).env("PASSMILL_CONFIG", &config);
        Ok(command)
    };

    let mut configure = command("cmake")?;
    configure
        .arg(source)
        .args(["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DNLOPT_TESTS=ON"]);
    configure.args(["PYTHON", "OCTAVE", "GUILE", "SWIG"].map(|it| format!("-DNLOPT_{it}=OFF")));
    let clang = llvm.path("clang")?;
    for (language, mode) in [("C", ""), ("CXX", ";--driver-mode=g++")] {
        let (key, launcher) = (format!("-DCMAKE_{language}_COMPILER"), driver().display());
        configure.arg(format!("{key}={}{mode}", clang.display()));
        configure.arg(format!("{key}_LAUNCHER={launcher};cc"));
    }
    if let Lto::Thin = lto {
        let lld = tool(&format!("ld.lld-{}", llvm.version().max(22)))?;
        configure.envs(["CFLAGS", "CXXFLAGS"].map(|name| (name, "-flto=thin")));
        configure.env("LDFLAGS", format!("-fuse-ld={}", lld.display()));
    }
    configure.succeed()?;
    command("ninja")?.args(["-j1", "all", "tests"]).succeed()?;

    let log = command("ctest")?
        .args(["--verbose", "--no-tests=error"])
        .text()?;
    // One function in C, and one in C++.
    for function in ["nlopt_optimize", "stogo_minimize"] {
        let mut lines = log.lines().filter_map(|line| line.split_once("coverage: "));
        let has_run = |counts: &str| counts.contains(function) && !counts.contains(": 0 ");
        ensure!(
            lines.any(|(_, counts)| has_run(counts)),
            "`{function}` has counted nothing"
        );
    }
    let summary = log.lines().rfind(|line| line.contains("tests passed"));
    Ok(summary.context("CTest has given no summary")?.to_owned())
}

fn speed(runs: u32) -> Result<()> {
    let (folder, clang) = (tempfile::tempdir()?, Llvm::find(22)?.path("clang")?);
    let config = "pipeline.default.passes = ['scev-i8-gep']";
    fs::write(folder.path().join("plugins.toml"), config)?;
    let mut launched = isolated(Command::new(driver_with(Profile::Release)?));
    launched.arg("cc").arg(&clang);
    let mut commands = [launched, Command::new(&clang)];
    for command in &mut commands {
        command.current_dir(&folder).args(["-O2", "-c"]);
        command.arg(Input::SqliteSource.path()?);
    }
    let times = medians(commands, runs)?.map(|cost| cost.processor / 1e3);
    let mut table = Table::start();
    table.row(
        "SQLite at `-O2` with `scev-i8-gep`, against `clang-22` alone",
        times.map(|seconds| format!("{seconds:.1} s")),
        (times[0] / times[1], "times the CPU time"),
        Target::AtMost(1.1),
    );
    table.finish()
}

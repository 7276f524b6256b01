//! Pipelines in builds: under the bridge, `passmill cc` and `passmill cargo`.

mod cargo;
mod cc;
mod positions;
mod recipes;
mod setup;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Result, Run, Suite, passmill, repository, tool};

use setup::{Setup, with_coverage};

const EMPTY_PIPELINE: &str = "[pipeline.default]\npasses = []\n";

const PROJECT_OUTPUT: &str = "total 178, value 22, assembly 77\n\
                              serial 102 after 101\n\
                              serial 103 after 101\n\
                              a part is gone\n\
                              1 short\n";

fn main() {
    type Test = fn(u32) -> Result<()>;
    let tests: [(&str, Test); 10] = [
        (
            "cmake_project_is_instrumented",
            cmake_project_is_instrumented,
        ),
        ("loop_is_rewritten", loop_is_rewritten),
        (
            "empty_pipeline_changes_nothing",
            empty_pipeline_changes_nothing,
        ),
        ("opencl_casts_fold", opencl_casts_fold),
        ("position_is_configured", position_is_configured),
        ("opt_runs_it_once_by_name", opt_runs_it_once_by_name),
        ("failures_are_compiler_errors", failures_are_compiler_errors),
        (
            "a_pass_cannot_spoil_the_result",
            a_pass_cannot_spoil_the_result,
        ),
        ("a_source_may_have_any_name", a_source_may_have_any_name),
        (
            "temporary_files_are_named_and_removed",
            temporary_files_are_named_and_removed,
        ),
    ];
    let mut suite = Suite::default()
        .test(an_absent_llvm_is_named)
        .test(fat_objects_get_one_run);
    for (name, test) in tests {
        for version in [14, 19, 22] {
            suite = suite.named(format!("{name}::llvm{version}"), move || test(version));
        }
    }
    let others = [cargo::add, cc::add, positions::add, recipes::add];
    others.iter().fold(suite, |suite, add| add(suite)).run()
}

fn project(file: &str) -> PathBuf {
    repository().join("tests/projects/cmake").join(file)
}

fn cmake_project_is_instrumented(version: u32) -> Result<()> {
    let cmake = tool("cmake")?;
    let setup = Setup::new(version, &with_coverage("'scev-i8-gep', 'coverage'")?)?;
    for level in ["-O0", "-O2"] {
        let (flags, build) = (format!("-g {level} {}", setup.flag()?), setup.path(level));
        setup
            .command(cmake.clone())
            .env("CC", setup.llvm.path("clang")?)
            .env("CXX", setup.llvm.path("clang++")?)
            .envs([("CFLAGS", &flags), ("CXXFLAGS", &flags)])
            .arg("-S")
            .arg(project(""))
            .arg("-B")
            .arg(&build)
            .succeed()?;
        setup
            .command(cmake.clone())
            .arg("--build")
            .arg(&build)
            .succeed()?;
        let run = setup.command(build.join("inventory")).succeed()?;
        assert_eq!(run.text(), PROJECT_OUTPUT);
        // One function of each file: how often it was entered, and a loop's trips.
        for (function, counts) in [
            ("main", " 1 "),
            ("Bolts4take", " 3 "),
            ("interpret", " 1 "),
            ("total_weight", " 10"),
        ] {
            let line = run.stderr.lines().find(|line| line.contains(function));
            assert!(
                line.is_some_and(|line| line.contains(counts)),
                "{function}\n{}",
                run.stderr
            );
        }
    }
    Ok(())
}

fn loop_is_rewritten(version: u32) -> Result<()> {
    let setup = Setup::new(version, EMPTY_PIPELINE)?;
    let steps_a_pointer = || -> Result<bool> {
        let mut clang = setup.clang()?;
        let ir = clang
            .args(["-g", "-O2", "-S", "-emit-llvm", "-o-"])
            .arg(project("sums.c"))
            .text()?;
        let lines = ir
            .lines()
            .skip_while(|line| !line.starts_with("define") || !line.contains("@total_weight("));
        let mut phis = lines
            .take_while(|&line| line != "}")
            .filter_map(|line| line.split_once(" = phi "));
        Ok(phis.any(|(_, phi)| phi.starts_with("ptr ") || phi.contains("* [")))
    };
    assert!(!steps_a_pointer()?);
    setup.configure(&with_coverage("'scev-i8-gep', 'coverage'")?)?;
    assert!(steps_a_pointer()?);
    Ok(())
}

/// The same object file has the same behaviour and the same line tables.
fn empty_pipeline_changes_nothing(version: u32) -> Result<()> {
    let setup = Setup::new(version, EMPTY_PIPELINE)?;
    for (file, level) in [("sums.c", "-O2"), ("main.cpp", "-O0"), ("main.cpp", "-O2")] {
        let [plain, bridged] =
            [setup.command(setup.llvm.path("clang")?), setup.clang()?].map(|mut clang| {
                clang
                    .args(["-g", level, "-c", "-o-"])
                    .arg(project(file))
                    .succeed()
            });
        let bridged = bridged?;
        assert!(plain?.stdout == bridged.stdout, "{file} differs at {level}");
        assert_eq!(bridged.stderr, "");
    }
    Ok(())
}

fn opencl_casts_fold(version: u32) -> Result<()> {
    const KERNEL: &str = "
        __attribute__((noinline)) int first(int *p) { global int *g = to_global(p); return g ? *g : -1; }
        kernel void k(global int *data) { data[0] = first(data + 1); }";
    let pipeline = "[pipeline.default]\npasses = ['generic-cast-to-ptr']\n";
    let setup = Setup::new(version, pipeline)?;
    let has_call = |source: &str| -> Result<bool> {
        let mut clang = setup.clang()?;
        clang.args([
            "-xcl",
            "-cl-std=CL2.0",
            "--target=spir64",
            "-O2",
            "-S",
            "-emit-llvm",
            "-o-",
            "-",
        ]);
        let ir = clang.pipe(source)?;
        Ok(ir
            .lines()
            .any(|line| line.contains(" call ") && line.contains("@__to_global(")))
    };
    assert!(has_call(KERNEL)?, "another file may call `first`");
    // clang 22 exports a copy of each kernel as a plain function, but that takes no generic pointer.
    assert!(!has_call(&KERNEL.replace("int first", "static int first"))?);
    setup.configure(&format!("whole-program = true\n{pipeline}"))?;
    assert!(!has_call(KERNEL)?);
    Ok(())
}

fn position_is_configured(version: u32) -> Result<()> {
    const SOURCE: &str =
        "static int inlined(int x) { return x + 1; } int f(int x) { return inlined(x); }";
    let setup = Setup::new(version, "")?;
    for (position, sees_helper) in [("start", true), ("end", false)] {
        let bridge = format!("[bridge]\npipeline = 'show'\nposition = '{position}'\n");
        setup.configure(&format!(
            "{bridge}{EMPTY_PIPELINE}[pipeline.show]\npasses = ['print-scev']"
        ))?;
        let mut clang = setup.clang()?;
        let printed = clang
            .args(["-O2", "-c", "-o-", "-xc", "-"])
            .succeed_with(SOURCE)?
            .stderr;
        assert_eq!(
            printed.matches("@inlined").count() > 0,
            sees_helper,
            "{printed}"
        );
        assert!(printed.contains("@f"), "{printed}");
    }
    Ok(())
}

fn opt_runs_it_once_by_name(version: u32) -> Result<()> {
    let setup = Setup::new(version, &with_coverage("'coverage'")?)?;
    let ir = setup.llvm.compile(project("main.cpp"), &["-g", "-O1"])?;
    let named = setup.opt()?.arg("-passes=passmill").succeed_with(&ir)?;
    assert_eq!(named.stderr, "");
    setup.llvm.accepts(&named.stdout)?;
    let lines = |ir: &str, start: &str| ir.lines().filter(|line| line.starts_with(start)).count();
    assert!(
        lines(&named.text(), "@") > lines(&ir, "@"),
        "no counters were added"
    );
    assert_eq!(named.text().matches("distinct !DICompileUnit").count(), 1);
    let types = |ir: &str| {
        ir.lines()
            .filter(|line| line.starts_with('%'))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert_eq!(types(&named.text()), types(&ir));
    let with_optimiser = setup.opt()?.arg("-passes=default<O0>,passmill").pipe(&ir)?;
    assert_eq!(lines(&with_optimiser, "@"), lines(&named.text(), "@"));
    Ok(())
}

fn failures_are_compiler_errors(version: u32) -> Result<()> {
    let setup = Setup::new(version, "[pipeline.default]\npasses = ['scev-i9-gep']")?;
    let mut unconfigured = setup.clang()?;
    unconfigured.env_remove("PASSMILL_CONFIG");
    let (mut opt, mut clang) = (setup.opt()?, setup.clang()?);
    opt.arg("-passes=passmill");
    for clang in [&mut clang, &mut unconfigured] {
        clang.args(["-c", "-xc"]);
    }
    for (mut command, message) in [
        (clang, "config.toml:2:"),
        (opt, "scev-i8-gep"),
        (unconfigured, "no configuration"),
    ] {
        let outcome = command.args(["-", "-o", "out"]).outcome()?;
        assert_eq!(outcome.status.code(), Some(1), "{}", outcome.stderr);
        assert_eq!(outcome.stderr.matches("error: passmill: ").count(), 1);
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
        assert!(!fs::exists(setup.path("out"))?, "{command:?}");
    }
    Ok(())
}

const SMALLEST: &str = "int f(void) { return 1; }";

fn with_probe(passes: &str) -> Result<String> {
    let library = test_plugin("probe")?;
    Ok(format!(
        "plugin = [{{ path = {library:?} }}]\npipeline.default.passes = [{passes}]\n"
    ))
}

fn a_pass_cannot_spoil_the_result(version: u32) -> Result<()> {
    let setup = Setup::new(version, "")?;
    let compile = |how: &str| {
        let step = format!("{{ pass = 'spoil', options.how = '{how}' }}");
        setup.configure(&with_probe(&step)?)?;
        let flags = ["-O1", "-S", "-emit-llvm", "-o-", "-xc", "-"];
        setup.clang()?.args(flags).outcome_with(SMALLEST)
    };
    let printing = compile("print")?;
    assert_eq!(printing.stderr, "said in C\n");
    assert!(printing.text().contains("@f(") && !printing.text().contains("said"));
    for (how, message) in [("_exit", "called `_exit`"), ("vanish", "no result")] {
        let ending = compile(how)?;
        assert_eq!(ending.status.code(), Some(1));
        assert!(ending.stderr.contains(message), "{}", ending.stderr);
    }
    Ok(())
}

fn a_source_may_have_any_name(version: u32) -> Result<()> {
    let setup = Setup::new(version, EMPTY_PIPELINE)?;
    let name = OsStr::from_bytes(b"caf\xe9.c");
    fs::write(setup.path("").join(name), SMALLEST)?;
    setup.clang()?.arg("-c").arg(name).succeed().map(drop)
}

fn temporary_files_are_named_and_removed(version: u32) -> Result<()> {
    let setup = Setup::new(version, EMPTY_PIPELINE)?;
    let mut clang = setup.clang()?;
    clang
        .args(["-c", "-o-", "-xc", "-"])
        .env("TMPDIR", "scratch");
    let said = clang.outcome_with(SMALLEST)?.stderr;
    assert!(said.contains("temporary file in scratch"), "{said}");
    fs::create_dir(setup.path("scratch"))?;
    clang.succeed_with(SMALLEST)?;
    assert_eq!(fs::read_dir(setup.path("scratch"))?.count(), 0);
    Ok(())
}

fn fat_objects_get_one_run() -> Result<()> {
    for version in [19, 22] {
        let setup = Setup::new(version, &with_probe("'tally'")?)?;
        for flags in [
            ["-O2", "-flto=thin"],
            ["-O2", "-flto"],
            ["-O0", "-flto=thin"],
        ] {
            let mut clang = setup.clang()?;
            clang
                .args(flags)
                .args(["-ffat-lto-objects", "-c", "-o-", "-xc", "-"]);
            assert_eq!(clang.succeed_with(SMALLEST)?.stderr, "saw 1\n");
        }
    }
    Ok(())
}

fn an_absent_llvm_is_named() -> Result<()> {
    let outcome = passmill()
        .args(["bridge", "--llvm=22"])
        .env("PATH", "")
        .outcome()?;
    assert_eq!(
        (outcome.status.code(), outcome.text()),
        (Some(1), String::new())
    );
    assert!(
        outcome.stderr.contains("install llvm-22-dev"),
        "{}",
        outcome.stderr
    );
    Ok(())
}

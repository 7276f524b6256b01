//! `passmill cc`.

use std::fs;

use passmill_tests::artifacts::driver;
use passmill_tests::{Result, Run, Suite, tool};

use crate::setup::{Setup, counts, with_coverage};
use crate::{EMPTY_PIPELINE, PROJECT_OUTPUT, project};

/// With a warning, and a call to inline.
const MAIN: &str = "#warning once\n\
    int twice(int);\n\
    static int inlined(int x) { return x + 1; }\n\
    int main(int count, char **words) { return twice(inlined(count)) != 4; }\n";
const TWICE: &str = "__attribute__((noinline)) int twice(int x) { return 2 * x; }\n";

pub(crate) fn add(suite: Suite) -> Suite {
    let mut suite = suite
        .test(a_project_of_c_and_cxx_is_instrumented)
        .test(what_compiles_no_source_passes_through)
        .test(failures_keep_their_messages_and_status)
        .test(a_failed_pipeline_leaves_no_file)
        .test(any_flags_may_come_in_a_response_file)
        .test(sanitizers_instrument_once)
        .test(opencl_is_compiled)
        .test(records_and_databases_are_whole)
        .test(gcc_is_refused)
        .test(a_bridge_in_the_compiler_stands_back);
    type Test = fn(u32) -> Result<()>;
    let tests: [(&str, Test); 4] = [
        ("each_step_is_done_once", each_step_is_done_once),
        (
            "unchanged_code_is_the_compilers",
            unchanged_code_is_the_compilers,
        ),
        (
            "lto_objects_stay_what_they_are",
            lto_objects_stay_what_they_are,
        ),
        (
            "depfiles_gain_what_the_pipeline_reads",
            depfiles_gain_what_the_pipeline_reads,
        ),
    ];
    for (name, test) in tests {
        for version in [8, 11, 14, 22, 23] {
            suite = suite.named(format!("cc::{name}::llvm{version}"), move || test(version));
        }
    }
    suite
}

/// With `coverage` at `position`, and the two sources.
pub(crate) fn covered(version: u32, position: &str) -> Result<Setup> {
    let config = format!(
        "bridge.position = '{position}'\n{}",
        with_coverage("'coverage'")?
    );
    let setup = Setup::new(version, &config)?;
    setup.write("main.c", MAIN)?;
    setup.write("twice.c", TWICE)?;
    Ok(setup)
}

fn each_step_is_done_once(version: u32) -> Result<()> {
    for (position, inlined) in [("start", &["1"][..]), ("end", &[])] {
        let setup = covered(version, position)?;
        for more in ["", "-save-temps"] {
            let words = format!("-O2 -g -Rpass=inline main.c twice.c -o program {more}");
            let said = setup.launched(&words)?.succeed()?.stderr;
            let count = |piece| said.matches(piece).count();
            assert_eq!(count("warning: once"), 1, "{position} {more}: {said}");
            // clang 8 makes no remarks on an input of IR.
            let remarks = usize::from(version > 8 || position == "end" && more.is_empty());
            let inlinings = count("inlined into main") + count("inlined into 'main'");
            assert_eq!(inlinings, remarks, "{position} {more}: {said}");
            let printed = setup.run("program")?.stderr;
            assert_eq!(counts(&printed, "twice"), ["1"], "{printed}");
            assert_eq!(counts(&printed, "inlined"), inlined, "{printed}");
        }
        let assembly = setup.launched("-S -o - -xc -")?.pipe(TWICE)?;
        assert!(
            assembly.contains("twice.counters") && !assembly.contains("passmill-"),
            "{assembly}"
        );
    }
    Ok(())
}

fn unchanged_code_is_the_compilers(version: u32) -> Result<()> {
    const FUSED: &str =
        "#warning once\nfloat f(float a, float b) { float c = a * a; return c + b; }";
    let setup = Setup::new(
        version,
        &format!("bridge = {{ start = 'default', end = 'default' }}\n{EMPTY_PIPELINE}"),
    )?;
    for flags in [
        "-g -O2 -mfma -ffp-contract=fast -frecord-gcc-switches",
        "-O2 -flto=thin",
    ] {
        let words = format!("{flags} -c -lm -o - -xc -");
        let alone = setup.alone(&words)?.succeed_with(FUSED)?;
        let launched = setup.launched(&words)?.succeed_with(FUSED)?;
        assert!(alone.stdout == launched.stdout, "{flags}");
        assert_eq!(alone.stderr, launched.stderr);
    }
    Ok(())
}

fn lto_objects_stay_what_they_are(version: u32) -> Result<()> {
    for (flag, block) in [
        ("-flto=thin", "<GLOBALVAL_SUMMARY_BLOCK"),
        ("-flto", "<FULL_LTO_GLOBALVAL_SUMMARY_BLOCK"),
    ] {
        for position in ["start", "end"] {
            let setup = covered(version, position)?;
            let said = setup
                .launched(&format!("-O2 -g -w {flag} -c main.c twice.c"))?
                .succeed()?;
            assert_eq!(said.stderr, "");
            let mut analyser = setup.command(tool("llvm-bcanalyzer-22")?);
            assert!(
                analyser.args(["-dump", "main.o"]).text()?.contains(block),
                "{flag} {position}"
            );
            let mut link = setup.alone(&format!("{flag} -O2 main.o twice.o -o program"))?;
            let lld = tool(&format!("ld.lld-{}", version.max(22)))?;
            link.arg(format!("-fuse-ld={}", lld.display())).succeed()?;
            assert_eq!(counts(&setup.run("program")?.stderr, "twice"), ["1"]);
        }
    }
    Ok(())
}

fn depfiles_gain_what_the_pipeline_reads(version: u32) -> Result<()> {
    let setup = covered(version, "end")?;
    setup.write("Makefile", "-include twice.d\ntwice.o: ; false\n")?;
    let is_fresh = || -> Result<bool> {
        Ok(setup
            .command(tool("make")?)
            .args(["-q", "twice.o"])
            .outcome()?
            .status
            .success())
    };
    setup.launched("-c -MMD -MP twice.c")?.succeed()?;
    let rules = setup.read("twice.d")?;
    assert!(
        rules.starts_with("twice.o: twice.c \\\n") && rules.contains("libcoverage.so:\n"),
        "{rules}"
    );
    assert!(is_fresh()?);
    let later =
        fs::metadata(setup.path("twice.o"))?.modified()? + std::time::Duration::from_secs(1);
    fs::File::options()
        .write(true)
        .open(setup.path("config.toml"))?
        .set_modified(later)?;
    assert!(!is_fresh()?);

    setup.configure(EMPTY_PIPELINE)?;
    let rules = setup.launched("-c -MD -MF - twice.c")?.text()?;
    assert_eq!(
        (
            rules.matches(':').count(),
            rules.matches("config.toml").count()
        ),
        (1, 1),
        "{rules}"
    );
    Ok(())
}

fn a_project_of_c_and_cxx_is_instrumented() -> Result<()> {
    let setup = Setup::new(22, &with_coverage("'scev-i8-gep', 'coverage'")?)?;
    for flags in [
        "-O0",
        "-O2 -flto=thin -fwhole-program-vtables -fvisibility=hidden",
        "-O2 -flto -ffat-lto-objects",
    ] {
        let mut clang = setup.launched(&format!("-g {flags} -c"))?;
        let said = clang
            .args(["main.cpp", "parts.cpp", "sums.c"].map(project))
            .succeed()?;
        assert_eq!(said.stderr, "");
        // A fat object must be right both as bitcode and as machine code.
        for lto in [flags]
            .into_iter()
            .chain(flags.contains("fat").then_some(""))
        {
            let words = format!("{lto} -fuse-ld=lld main.o parts.o sums.o -lstdc++ -o program");
            setup.launched(&words)?.succeed()?;
            let run = setup.run("program")?;
            assert_eq!(run.text(), PROJECT_OUTPUT);
            assert_eq!(
                counts(&run.stderr, "total_weight").len(),
                1,
                "{}",
                run.stderr
            );
        }
    }
    Ok(())
}

fn what_compiles_no_source_passes_through() -> Result<()> {
    let setup = covered(22, "end")?;
    setup.write("nothing.s", "nop\n")?;
    setup.alone("-S -emit-llvm twice.c")?.succeed()?;
    // It would be an error to read this.
    setup.configure("not TOML")?;
    for words in [
        "--version",
        "-v",
        "",
        "-print-prog-name=ld",
        "-dumpmachine",
        "-E main.c",
        "-M main.c",
        "-fsyntax-only main.c",
        "-c nothing.s -o -",
        "-c twice.ll -o -",
        "-xc-header twice.c -o /dev/null",
        "-### -c twice.c",
        "-c missing.c",
        "-c -fno-such-flag twice.c",
        "-shared -o /dev/null -lmissing",
    ] {
        let (alone, launched) = (
            setup.alone(words)?.outcome()?,
            setup.launched(words)?.outcome()?,
        );
        assert_eq!(
            (alone.status, alone.stdout, alone.stderr),
            (launched.status, launched.stdout, launched.stderr),
            "{words}"
        );
    }
    Ok(())
}

fn failures_keep_their_messages_and_status() -> Result<()> {
    let setup = covered(22, "end")?;
    setup.write("bad.c", "int bad(void) { return missing; }")?;
    setup.write("bad.o", "of an earlier build")?;
    for words in ["-c bad.c twice.c -lm", "-Werror -c main.c", "bad.c main.c"] {
        let launched = setup.launched(words)?.outcome()?;
        assert!(!setup.path("bad.o").exists() && setup.path("twice.o").exists());
        let alone = setup.alone(words)?.outcome()?;
        assert_eq!(
            (alone.status, alone.stderr),
            (launched.status, launched.stderr)
        );
    }
    let unlinked = setup.launched("main.c")?.outcome()?;
    assert_eq!(unlinked.status.code(), Some(1));
    assert_eq!(
        unlinked
            .stderr
            .matches("error: linker command failed")
            .count(),
        1
    );
    Ok(())
}

fn a_failed_pipeline_leaves_no_file() -> Result<()> {
    let setup = covered(22, "end")?;
    setup.configure(&crate::with_probe(
        "{ pass = 'spoil', options.how = '_exit' }",
    )?)?;
    setup.write("main.o", "of an earlier build")?;
    fs::create_dir(setup.path("scratch"))?;
    let mut clang = setup.launched("-O1 -c main.c")?;
    let failed = clang.env("TMPDIR", "scratch").outcome()?;
    assert_eq!(failed.status.code(), Some(1));
    for piece in ["called `_exit`", "warning: once"] {
        assert_eq!(failed.stderr.matches(piece).count(), 1, "{}", failed.stderr);
    }
    assert!(!setup.path("main.o").exists());
    assert_eq!(fs::read_dir(setup.path("scratch"))?.count(), 0);

    let unconfigured = clang.env_remove("PASSMILL_CONFIG").outcome()?;
    assert_eq!(unconfigured.status.code(), Some(2));
    assert!(unconfigured.stderr.contains("no configuration"));
    Ok(())
}

fn any_flags_may_come_in_a_response_file() -> Result<()> {
    let setup = covered(22, "end")?;
    setup.write(
        "a \"$b.c",
        "#include <stdio.h>\nint main(void) { return puts(TEXT) < 0; }",
    )?;
    // More than one word of a command line may have.
    let long = "x".repeat(200_000);
    let flags =
        format!(r#"-w -mllvm -inline-threshold=9 '-DTEXT="-o $x \\"y"' -DLONG={long} 'a "$b.c'"#);
    setup.write("flags", &flags)?;
    setup.launched("@flags -c -o /dev/null")?.succeed()?;
    let said = setup.launched("@flags -v -o program")?.succeed()?.stderr;
    for piece in ["InstalledDir", "search starts here:\n /", "-dynamic-linker"] {
        assert_eq!(said.matches(piece).count(), 1, "{piece}");
    }
    let run = setup.run("program")?;
    assert_eq!(
        (&*run.text(), counts(&run.stderr, "main").len()),
        ("-o $x \"y\n", 1)
    );
    Ok(())
}

fn sanitizers_instrument_once() -> Result<()> {
    const SOURCE: &str = "int main(int n, char **v) { volatile int a[2] = {0}; return a[n + 1]; }";
    for (version, position, more) in [
        (13, "start", ""),
        (13, "end", ""),
        (11, "end", "-flto=thin"),
        (22, "end", "-flto=thin"),
        (22, "end", "-flto"),
    ] {
        let setup = covered(version, position)?;
        let words = format!("-O1 -fsanitize=address {more} -xc -");
        let ir = setup
            .launched(&format!("{words} -S -emit-llvm -o -"))?
            .pipe(SOURCE)?;
        assert_eq!(ir.matches("call void @__asan_init()").count(), 1, "{ir}");
        assert!(ir.contains("@main.counters"), "{ir}");
        // Debian's later clangs come without the runtime.
        if version == 13 {
            setup
                .launched(&format!("{words} -o program"))?
                .succeed_with(SOURCE)?;
            let mut program = setup.command(setup.path("program"));
            let said = program.env("ASAN_OPTIONS", "symbolize=0").outcome()?;
            assert!(!said.status.success());
        }
    }
    Ok(())
}

fn opencl_is_compiled() -> Result<()> {
    const KERNEL: &str = "
        __attribute__((noinline)) static int first(int *p) { global int *g = to_global(p); return g ? *g : -1; }
        kernel void k(global int *data) { data[0] = first(data + 1); }";
    for version in [14, 22] {
        let setup = Setup::new(version, "pipeline.default.passes = ['generic-cast-to-ptr']")?;
        let words = "-xcl -cl-std=CL2.0 --target=spir64 -O2 -S -emit-llvm -o - -";
        let has_call = |ir: String| {
            ir.lines()
                .any(|it| it.contains(" call ") && it.contains("@__to_global("))
        };
        assert!(has_call(setup.alone(words)?.pipe(KERNEL)?));
        assert!(!has_call(setup.launched(words)?.pipe(KERNEL)?));
    }
    Ok(())
}

fn records_and_databases_are_whole() -> Result<()> {
    let setup = covered(22, "end")?;
    let words =
        "-O2 -c main.c -fsave-optimization-record -MJ entry.json --serialize-diagnostics main.dia";
    setup.launched(words)?.succeed()?;
    let record = setup.read("main.opt.yaml")?;
    assert!(
        record.contains("Inlined") && record.contains("asm-printer"),
        "{record}"
    );
    assert!(setup.read("entry.json")?.contains("\"file\": \"main.c\""));
    assert!(setup.read("main.dia")?.contains("once"));
    Ok(())
}

fn gcc_is_refused() -> Result<()> {
    let setup = covered(22, "end")?;
    let mut gcc = setup.command(driver().into());
    let refused = gcc
        .arg("cc")
        .arg(tool("gcc")?)
        .args(["-c", "twice.c"])
        .outcome()?;
    assert_eq!(refused.status.code(), Some(2));
    assert!(refused.stderr.contains("needs clang"), "{}", refused.stderr);
    assert!(gcc.arg("-E").text()?.contains("twice"));
    Ok(())
}

fn a_bridge_in_the_compiler_stands_back() -> Result<()> {
    let setup = covered(22, "end")?;
    setup
        .launched("-O1 main.c twice.c -o program")?
        .arg(setup.flag()?)
        .succeed()?;
    assert_eq!(counts(&setup.run("program")?.stderr, "twice"), ["1"]);
    Ok(())
}

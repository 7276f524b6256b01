//! A pipeline for each position, the link, and seeing what happens in a build.

use std::fs;
use std::process::Command;

use passmill_tests::artifacts::driver;
use passmill_tests::{Result, Run, Suite};

use crate::cc::covered;
use crate::setup::{Setup, counts, with_coverage};
use crate::{EMPTY_PIPELINE, SMALLEST};

const EVERYWHERE: &str = "bridge = { start = 'default', end = 'default', link = 'default' }\n";

pub(crate) fn add(suite: Suite) -> Suite {
    suite
        .test(each_position_has_one_run)
        .test(a_pass_at_the_link_changes_the_program)
        .test(a_legaliser_at_the_link_has_the_last_word)
        .test(code_that_no_link_optimises_is_warned_of)
        .test(opt_picks_a_pipeline_by_name)
        .test(an_old_bridge_is_served_or_refused)
        .test(compilations_keep_their_own_files)
}

/// Where a command has run a pipeline, and on what.
fn runs(command: &mut Command) -> Result<Vec<String>> {
    let said = command
        .env("PASSMILL_FLAGS", "--time-passes")
        .succeed()?
        .stderr;
    let headings = said
        .lines()
        .filter_map(|line| line.strip_suffix(':')?.split_once(", at "));
    let mut runs: Vec<_> = headings
        .map(|(input, place)| format!("{place} {input}"))
        .collect();
    runs.sort();
    Ok(runs)
}

fn linker_flag(setup: &Setup) -> Result<String> {
    Ok(format!("-Wl,--load-pass-plugin={}", setup.bridge()?))
}

fn each_position_has_one_run() -> Result<()> {
    let setup = covered(22, "end")?;
    setup.configure(&format!("{EVERYWHERE}{EMPTY_PIPELINE}"))?;
    let compiled = ["end main.c", "end twice.c", "start main.c", "start twice.c"];
    let (thin, full) = (
        &["link main.c", "link twice.c"][..],
        &["link ld-temp.o"][..],
    );
    for (flags, linked) in [
        ("-O2 -flto=thin", thin),
        ("-O0 -flto=thin", thin),
        ("-O2 -flto", full),
        ("-O0 -flto", full),
        ("-O2 -flto -ffat-lto-objects", full),
    ] {
        let mut compile = setup.alone(&format!("{flags} -c main.c twice.c"))?;
        assert_eq!(runs(compile.arg(setup.flag()?))?, compiled, "{flags}");
        let mut link = setup.alone(&format!("{flags} -fuse-ld=lld main.o twice.o"))?;
        assert_eq!(runs(link.arg(linker_flag(&setup)?))?, linked, "{flags}");
        let mut all = [&compiled[..], linked].concat();
        all.sort_unstable();
        let mut launched = setup.launched(&format!("{flags} -fuse-ld=lld main.c twice.c"))?;
        assert_eq!(runs(&mut launched)?, all, "{flags}");
    }
    Ok(())
}

fn a_pass_at_the_link_changes_the_program() -> Result<()> {
    let setup = covered(22, "link")?;
    for flags in ["-O2 -flto=thin", "-O0 -flto=thin", "-O2 -flto"] {
        let said = setup
            .launched(&format!("-g -w {flags} -c main.c twice.c"))?
            .succeed()?;
        assert_eq!(said.stderr, "");
        let link = format!("{flags} -fuse-ld=lld main.o twice.o -o program");
        let mut by_flag = setup.alone(&link)?;
        by_flag.arg(linker_flag(&setup)?);
        for mut link in [by_flag, setup.launched(&link)?] {
            assert_eq!(link.succeed()?.stderr, "");
            assert_eq!(
                counts(&setup.run("program")?.stderr, "twice"),
                ["1"],
                "{flags}"
            );
        }
    }
    let other_linker = setup
        .launched("-flto -fuse-ld=bfd main.o twice.o")?
        .outcome()?;
    assert!(
        other_linker.stderr.contains("-fuse-ld=lld"),
        "{}",
        other_linker.stderr
    );
    Ok(())
}

fn a_legaliser_at_the_link_has_the_last_word() -> Result<()> {
    const SOURCE: &str = "void copy(char *restrict to, char *restrict from, long n) { __builtin_memcpy(to, from, n); }";
    let setup = Setup::new(22, "")?;
    let plugin = with_coverage("'expand-memcpy'")?.replace("libcoverage", "liblegalize");
    setup.write("copy.c", SOURCE)?;
    for flag in ["-flto=thin", "-flto"] {
        setup.configure(&format!("bridge.position = 'link'\n{plugin}"))?;
        let words = format!("-O2 {flag} -fuse-ld=lld -fPIC -shared -nostdlib copy.c -o copy.so");
        setup.alone(&words)?.succeed()?;
        assert!(setup.read("copy.so")?.contains("memcpy"));
        setup.launched(&words)?.succeed()?;
        assert!(!setup.read("copy.so")?.contains("memcpy"), "{flag}");
    }
    Ok(())
}

fn code_that_no_link_optimises_is_warned_of() -> Result<()> {
    for version in [14, 19, 22] {
        let setup = covered(version, "link")?;
        for (flag, warnings) in [("", 1), ("-flto", 0), ("-flto=thin", 0)] {
            let words = format!("-O1 {flag} -c twice.c");
            let mut bridged = setup.alone(&words)?;
            bridged.arg(setup.flag()?);
            for mut clang in [bridged, setup.launched(&words)?] {
                let said = clang.succeed()?.stderr;
                assert_eq!(
                    said.matches("twice.c: warning: the pipeline at `link`")
                        .count(),
                    warnings,
                    "{clang:?}"
                );
                assert!(!setup.read("twice.o")?.contains("coverage"));
            }
        }
    }
    Ok(())
}

fn opt_picks_a_pipeline_by_name() -> Result<()> {
    for version in [14, 22] {
        let config = with_coverage("")? + "[pipeline.count]\npasses = ['coverage']";
        let setup = Setup::new(version, &config)?;
        let ir = setup.llvm.compile_c(SMALLEST, &["-O1"])?;
        let run = |passes: &str| {
            setup
                .opt()?
                .arg(format!("-passes={passes}"))
                .outcome_with(&ir)
        };
        assert!(!run("passmill")?.text().contains("@f.counters"));
        assert!(
            run("passmill<default>,passmill<count>")?
                .text()
                .contains("@f.counters")
        );
        let unknown = run("passmill<cuont>")?;
        assert!(!unknown.status.success() && unknown.stderr.contains("did you mean `count`"));
    }
    Ok(())
}

/// It would take any other answer for a position that never comes.
fn an_old_bridge_is_served_or_refused() -> Result<()> {
    let setup = covered(22, "start")?;
    let mut ask = setup.command(driver().into());
    assert_eq!(ask.args(["run", "--bridge-position"]).text()?, "start\n");
    for bridge in [EVERYWHERE, "bridge.position = 'link'\n"] {
        setup.configure(&format!("{bridge}{EMPTY_PIPELINE}"))?;
        let refused = ask.outcome()?;
        assert!(!refused.status.success() && refused.stderr.contains("`passmill bridge` again"));
    }
    Ok(())
}

fn compilations_keep_their_own_files() -> Result<()> {
    const FLAGS: &str =
        "--stats --check-meaning --dump-dir 'the dumps' --remarks-file=seen/all.json";
    let setup = covered(22, "start")?;
    setup.configure("bridge.start = 'default'\npipeline.default.passes = ['sroa']")?;
    let compile = |number: usize| -> Result<String> {
        let words = format!("-O1 -c twice.c -o {number}.o");
        let mut clang = if number < 2 {
            setup.launched(&words)?
        } else {
            setup.alone(&words)?
        };
        clang.arg(setup.flag()?).env("PASSMILL_FLAGS", FLAGS);
        Ok(clang.succeed()?.stderr)
    };
    let said = std::thread::scope(|scope| {
        [0, 1, 2]
            .map(|number| scope.spawn(move || compile(number)))
            .map(|it| it.join().unwrap())
    });
    for said in said {
        let said = said?;
        assert!(
            said.contains("twice.c, at start:\n") && said.contains("judged 1 of 1"),
            "{said}"
        );
    }
    for number in ["", ".2", ".3"] {
        assert!(
            setup
                .read(&format!("the dumps/twice.c.start{number}/001-sroa.ll"))?
                .contains("@twice")
        );
        assert!(fs::exists(
            setup.path(&format!("seen/all.twice.c.start{number}.json"))
        )?);
    }
    let wrong = setup
        .launched("-c twice.c")?
        .env("PASSMILL_FLAGS", "-o x")
        .outcome()?;
    assert!(
        wrong.stderr.starts_with("error: PASSMILL_FLAGS: "),
        "{}",
        wrong.stderr
    );
    Ok(())
}

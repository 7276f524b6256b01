//! RUN lines, exit statuses and `--bless`.

use std::fs;

use passmill_tests::{Outcome, Result, Run, passmill};

/// Runs a test file, with `data` beside it, and returns its text afterwards too.
fn run(test: &str, data: &str, flags: &[&str]) -> Result<(Outcome, String)> {
    let folder = tempfile::Builder::new().prefix("it's a ").tempdir()?;
    let file = folder.path().join("test.ll");
    fs::write(&file, test)?;
    fs::write(folder.path().join("data"), data)?;
    let outcome = passmill().arg("test").arg(&file).args(flags).outcome()?;
    Ok((outcome, fs::read_to_string(file)?))
}

fn assert_fails(test: &str, message: &str) -> Result<()> {
    let (outcome, _) = run(test, "one\ntwo\n", &[])?;
    assert_eq!(outcome.status.code(), Some(1), "{test}");
    assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    Ok(())
}

#[test]
fn pipes_files_and_expected_errors_work_as_files_are_saved() -> Result<()> {
    let test = "; RUN: passmill --version > %t\n\
                ;; RUN: FileCheck %s \\\n\
                ; RUN:\t--check-prefix=A < %t\n\
                ; RUN: not passmill nonsense 2>&1 | FileCheck %s\n\
                ; RUN: not FileCheck %s < %S/data\n\
                ; A: passmill {{[0-9]+}}\n\
                ; CHECK: error: {{.*}}nonsense";
    for test in [test, &format!("\u{feff}{}", test.replace('\n', "\r\n"))] {
        let (outcome, _) = run(test, "other", &[])?;
        assert!(outcome.status.success(), "{}", outcome.stderr);
        assert!(outcome.stderr.ends_with("1 passed, 0 failed\n"));
    }
    Ok(())
}

#[test]
fn a_test_that_checks_nothing_fails() -> Result<()> {
    assert_fails("; CHECK: one", "checks nothing")?;
    assert_fails("; RUN: passmill --version", "checks nothing")?;
    assert_fails("; RUN: FileCheck %s < %S/data", "no `CHECK:` line")?;
    assert_fails("; RUN: not FileCheck %s < %S/data", "no `CHECK:` line")
}

#[test]
fn each_command_must_end_as_the_line_says() -> Result<()> {
    let test = |command| format!("; RUN: {command} 2>&1 | FileCheck %s\n; CHECK: {{{{.}}}}");
    assert_fails(&test("passmill nonsense"), "exit status: 2")?;
    assert_fails(&test("not passmill --version"), "should have failed")?;
    assert_fails(&test("not sh -c 'echo x; kill -9 $$'"), "signal: 9")?;
    assert_fails(&test("not no-such-program"), "cannot run no-such-program")
}

#[test]
fn a_mismatch_shows_the_directive_and_the_output() -> Result<()> {
    let test = "; RUN: FileCheck %s < %S/data\n; CHECK: two\n; CHECK: one";
    assert_fails(test, "test.ll:3:3: error: CHECK is not found")?;
    assert_fails(test, ">   2 | two")
}

#[test]
fn finding_no_test_is_a_wrong_command_line() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for path in [folder.path(), &folder.path().join("absent.ll")] {
        assert_eq!(
            passmill().arg("test").arg(path).outcome()?.status.code(),
            Some(2)
        );
    }
    Ok(())
}

#[test]
fn bless_rewrites_only_the_checks_that_fail() -> Result<()> {
    let head = "; RUN: FileCheck %s < %S/data\n\
                ; RUN: echo x%s | FileCheck %s --check-prefix=PATH\n\
                ; RUN: FileCheck %s --check-prefix=KEPT < %S/data\n\
                ; KEPT: one\n";
    let test = format!("{head}; CHECK: stale\nret void ; CHECK-NEXT: stale\n");
    let data = "one [[[x]] {{y}}\n\n  RUN: two {}\n";
    let (outcome, blessed) = run(&test, data, &["--bless"])?;
    assert!(outcome.stderr.starts_with("BLESSED"), "{}", outcome.stderr);
    let checks = "; CHECK:      one {{\\[}}{{\\[}}[x]] {{[{]}}{{[{]}}y{{[}]}}{{[}]}}\n\
                  ; CHECK-EMPTY:\n\
                  ; CHECK-NEXT:   RUN: two {}\n\n\
                  ; PATH:      x{{.*}}\n";
    assert_eq!(blessed, format!("{head}ret void\n\n{checks}"));
    assert!(run(&blessed, data, &[])?.0.status.success());
    assert!(
        !run(&blessed, &data.replace('y', "z"), &[])?
            .0
            .status
            .success()
    );
    Ok(())
}

#[test]
fn bless_leaves_a_test_that_it_cannot_mend() -> Result<()> {
    let test = "; RUN: echo a | FileCheck %s\n; RUN: echo b | FileCheck %s\n; CHECK: c";
    let (outcome, after) = run(test, "", &["--bless"])?;
    assert_eq!((outcome.status.code(), after.as_str()), (Some(1), test));
    Ok(())
}

#[test]
fn a_run_line_among_unseen_characters_is_run() -> Result<()> {
    let passing = "; RUN: FileCheck %s < %S/data\n; CHECK: one\n";
    for start in [";\u{a0}", "\u{a0};", ";\u{200b}", "\u{feff}; ", ";\u{3000}"] {
        let test = format!("{passing}{start}RUN:\u{a0}not passmill --version");
        assert_fails(&test, "should have failed")?;
    }
    Ok(())
}

#[test]
fn what_only_lit_obeys_gets_a_warning() -> Result<()> {
    let passing = "; RUN: FileCheck %s --check-prefix=DEFINE < %S/data\n; DEFINE: one\n";
    for (line, warning) in [
        ("; XFAIL: *", Some("`XFAIL:` is ignored")),
        ("; REQUIRES: asserts", Some("`REQUIRES:` is ignored")),
        (";UNSUPPORTED: system-linux", Some("`UNSUPPORTED:` is")),
        ("// RUN: false", Some("this is not run")),
        ("ret void ; RUN: false", Some("this is not run")),
        ("; COM: RUN: false", None),
        ("; It REQUIRES: no RUN: line", None),
    ] {
        let (outcome, _) = run(&format!("{passing}{line}"), "one", &[])?;
        assert!(outcome.status.success(), "{}", outcome.stderr);
        let expected = format!("test.ll:3:1: warning: {}", warning.unwrap_or_default());
        assert_eq!(
            outcome.stderr.contains(&expected),
            warning.is_some(),
            "{line}"
        );
        assert!(!outcome.stderr.contains("test.ll:2"));
    }
    Ok(())
}

//! Which files a folder stands for.

use std::os::unix::fs::symlink;

use passmill_tests::{Result, Run};

use crate::project::{MODULE, Project, assert_has, expect, probe};

/// A module that is also a test.
fn test_file() -> String {
    format!("; RUN: echo a | FileCheck %s\n; CHECK: a\n{MODULE}")
}

#[test]
fn what_other_programs_leave_beside_a_file_is_passed_over() -> Result<()> {
    let project = Project::new();
    for name in ["s/a.ll", "s/.hidden.ll"] {
        project.write(name, test_file());
    }
    project.write("s/._a.ll", b"\0\x05\x16\x07");
    symlink("user@host.1234", project.path("s/.#a.ll"))?;
    assert_eq!(project.ok("run s --out-dir out --passes ''").err, "");
    assert_eq!(project.files("out"), [".hidden.ll", "a.ll"]);
    project.ok("verify s");
    assert_has(&project.ok("test s").err, &["2 passed, 0 failed"]);
    Ok(())
}

#[test]
fn what_other_programs_leave_beside_a_plugin_is_passed_over() -> Result<()> {
    let project = Project::new();
    project.write("lib/._probe.so", b"\0\x05\x16\x07");
    symlink("user@host.1234", project.path("lib/.#probe.so"))?;
    symlink(probe(), project.path("lib/probe.so"))?;
    let mut run = project.command("run in.ll --passes thaw");
    assert_eq!(expect(0, run.env("PASSMILL_PLUGIN_PATH", "lib")).err, "");
    Ok(())
}

#[test]
fn a_run_does_not_take_in_its_own_dumps() {
    let project = Project::new();
    project.write("s/a.ll", MODULE);
    for _ in 0..2 {
        project.ok("run s --out-dir out --dump-dir s/dumps --passes ''");
        assert_eq!(project.files("out"), ["a.ll"]);
    }
}

#[test]
fn linked_folders_are_searched_but_not_in_circles() -> Result<()> {
    let project = Project::new();
    for name in ["s/a.ll", "vendor/b.ll"] {
        project.write(name, test_file());
    }
    for (link, target) in [
        ("s/lib", "../vendor"),
        ("s/up", ".."),
        ("vendor/back", "../s"),
    ] {
        symlink(target, project.path(link))?;
    }
    let said = project.ok("run s --out-dir out --passes ''").err;
    assert_has(&said, &["s/up: warning: ", "s/lib/back: warning: "]);
    assert_eq!(project.files("out"), ["a.ll", "lib/b.ll"]);
    assert_has(&project.ok("test s").err, &["2 passed, 0 failed"]);
    Ok(())
}

#[test]
fn a_named_pipe_in_a_folder_is_not_waited_for() -> Result<()> {
    let project = Project::new();
    project.write("s/a.ll", test_file());
    project.shell("mkfifo s/pipe.ll").succeed()?;
    for arguments in ["run s --out-dir out --passes ''", "verify s", "test s"] {
        // Whoever opens the pipe gets no IR from this writer, and so fails in place of hanging.
        let writer = "echo junk > s/pipe.ll &";
        let script = format!("{writer} \"$0\" {arguments}; s=$?; kill $!; exit $s");
        let said = expect(0, &mut project.shell(&script)).err;
        assert_has(&said, &["s/pipe.ll: warning: skipped"]);
    }
    Ok(())
}

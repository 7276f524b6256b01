//! Inputs, outputs, and the messages about them.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Result, Run};

use crate::project::{MODULE, Project, assert_has, expect};

#[test]
fn standard_streams_and_devices() -> Result<()> {
    let project = Project::new();
    ensure_same_lines(MODULE, project.command("run - --passes ''").pipe(MODULE)?)?;
    ensure_same_lines(MODULE, project.ok("run in.ll --passes '' -o -").out)?;
    assert_eq!(project.ok("run in.ll --passes '' -o /dev/null").out, "");
    assert!(!fs::metadata("/dev/null")?.is_file());

    project.write("log", "; first\n");
    let log = File::options().append(true).open(project.path("log"))?;
    assert!(
        project
            .command("run in.ll --passes '' -o /dev/stdout")
            .stdout(log)
            .status()?
            .success()
    );
    assert_has(&project.read("log"), &["; first", "@cold"]);
    Ok(())
}

/// Bazel and other hermetic builds name the current folder so.
#[test]
#[cfg(target_os = "linux")]
fn a_file_reached_through_proc_is_replaced_like_any_other() -> Result<()> {
    let project = Project::new();
    for _ in 0..2 {
        project.ok("run in.ll --passes '' -o /proc/self/cwd/out.ll");
        ensure_same_lines(MODULE, project.read("out.ll"))?;
    }
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure() -> Result<()> {
    let project = Project::new();
    for flag in ["-o", "-o out.ll --depfile", "-o out.ll --report"] {
        let message = project.fails(1, &format!("run in.ll --passes '' {flag} /dev/full"));
        assert_has(&message, &["cannot write /dev/full", "No space"]);
    }
    let mut command = project.command("run in.ll --passes ''");
    let output = command.stdout(File::create("/dev/full")?).output()?;
    assert_eq!(output.status.code(), Some(1));
    Ok(())
}

#[test]
fn a_closed_pipe_is_a_quiet_end() -> Result<()> {
    let project = Project::with_probe("");
    for arguments in ["run in.ll --passes ''", "list", "completions bash"] {
        let (_, writer) = std::io::pipe()?;
        let output = project
            .command(arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()?;
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
    Ok(())
}

#[test]
fn a_closed_pipe_ends_only_what_is_written_to_it() -> Result<()> {
    let project = Project::new();
    for (flags, status, file) in [
        ("--depfile - -o out.ll", 0, "out.ll"),
        ("--remarks-file - --report page.html", 0, "page.html"),
        ("--report absent/page.html", 1, "in.ll"),
    ] {
        let (_, writer) = std::io::pipe()?;
        let mut command = project.command(&format!("run in.ll --passes '' {flags}"));
        assert_eq!(command.stdout(writer).output()?.status.code(), Some(status));
        assert!(project.path(file).exists() && !project.path("-").exists());
    }
    Ok(())
}

#[test]
fn replacing_keeps_links_and_permissions() -> Result<()> {
    let project = Project::new();
    project.write("real/out.ll", "old");
    fs::set_permissions(
        project.path("real/out.ll"),
        PermissionsExt::from_mode(0o640),
    )?;
    for (link, target) in [("real/link.ll", "out.ll"), ("real/dangling.ll", "new.ll")] {
        symlink(target, project.path(link))?;
        project.ok(&format!("run in.ll --passes '' -o {link}"));
        assert!(project.path(link).is_symlink());
        ensure_same_lines(MODULE, project.read(&format!("real/{target}")))?;
    }
    let mode =
        |name| fs::metadata(project.path(name)).map(|found| found.permissions().mode() & 0o777);
    assert_eq!(
        (mode("real/out.ll")?, mode("real/new.ll")?),
        (0o640, mode("in.ll")?)
    );
    assert_eq!(project.files("real").len(), 4);

    project.ok("run in.ll --passes '' -o in.ll");
    ensure_same_lines(MODULE, project.read("in.ll"))
}

#[test]
fn a_file_large_enough_to_be_mapped_can_replace_itself() -> Result<()> {
    let project = Project::new();
    project.write("in.ll", format!(";{}\n{MODULE}", " ".repeat(1 << 20)));
    project.ok("run in.ll --passes '' -o in.ll");
    assert!(project.read("in.ll").len() < 1000);
    ensure_same_lines(MODULE, project.read("in.ll"))
}

#[test]
fn a_run_that_is_killed_while_writing_leaves_only_the_old_file() -> Result<()> {
    let project = Project::new();
    project.write(
        "in.ll",
        format!("@s = constant [9000 x i8] c\"{}\"", "x".repeat(9000)),
    );
    project.write("out/a.ll", "old");
    // The kernel ends the process with a signal at the byte that passes this limit.
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        "ulimit -c 0; ulimit -f 2; exec \"$0\" run in.ll --passes '' -o out/a.ll",
    ]);
    let outcome = limited
        .arg(passmill_tests::artifacts::driver())
        .current_dir(project.path(""))
        .outcome()?;
    assert!(!outcome.status.success());
    assert_eq!(project.read("out/a.ll"), "old");
    if cfg!(target_os = "linux") {
        assert_eq!(project.files("out"), ["a.ll"]);
    }
    Ok(())
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let project = Project::new();
    assert_has(
        &project.fails(1, "verify absent.ll"),
        &["cannot read absent.ll"],
    );
    assert_has(
        &project.fails(1, "run in.ll --passes '' -o absent/out.ll"),
        &["cannot write absent/out.ll"],
    );
    assert_has(
        &project.fails(1, "run in.ll --passes '' -o ."),
        &["cannot write ."],
    );
    assert_has(
        &project.fails(2, "run in.ll in.ll --passes ''"),
        &["--out-dir"],
    );
}

#[test]
fn a_file_past_the_limit_is_refused_unread() -> Result<()> {
    let project = Project::new();
    File::create(project.path("huge.ll"))?.set_len(1 << 40)?;
    assert_has(&project.fails(1, "verify huge.ll"), &["huge.ll", "limit"]);
    Ok(())
}

#[test]
fn a_syntax_error_shows_its_line_and_keeps_the_old_output() {
    let project = Project::new();
    project.write("in.ll", MODULE.replace("add i32", "dad i32"));
    project.write("out.ll", "old");
    let message = project.fails(1, "run in.ll --passes '' -o out.ll");
    assert_has(
        &message,
        &[
            "in.ll:12:8: error: ",
            "   12 |   %e = dad i32 %d, 1\n      |        ^",
        ],
    );
    assert_eq!(project.read("out.ll"), "old");
    assert!(
        project
            .fails(1, "run in.ll --passes '' --input-name a.c")
            .starts_with("a.c:12:8:")
    );
}

#[test]
fn verifier_errors_come_together_with_their_lines() {
    let project = Project::new();
    project.write(
        "in.ll",
        MODULE
            .replace("freeze i32 %x", "freeze i32 %c")
            .replace("freeze i32 %y", "freeze i32 %e"),
    );
    let pieces = [
        "in.ll:4:3: error: ",
        "%a = freeze i32 %c",
        "in.ll:11:3: error: ",
        "%d = freeze i32 %e",
    ];
    assert_has(&project.fails(1, "verify in.ll"), &pieces);
}

#[test]
fn what_is_not_ir_gets_advice() {
    let project = Project::new();
    let cases: [(&str, &[u8], &str); 4] = [
        ("a.c", b"long f(void);", "clang -S -emit-llvm"),
        ("source", b"\n#include <stdio.h>\n", "clang -S -emit-llvm"),
        ("a.o", b"\x7fELF\x02\x01\x01\0", "in place of `-c`"),
        ("a.spv", b"\x03\x02\x23\x07\0\0", "llvm-spirv -r"),
    ];
    for (name, contents, advice) in cases {
        project.write(name, contents);
        assert_has(
            &project.fails(1, &format!("verify {name}")),
            &[name, "not LLVM IR", advice],
        );
    }
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let project = Project::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = project.command("verify absent.ll");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        expect(1, command.envs(variables.iter().map(|name| (name, "1"))))
            .err
            .contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

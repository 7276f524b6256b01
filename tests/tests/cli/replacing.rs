//! What a file keeps when its contents are replaced, and who may read what a run writes.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Missing, Result, Run, artifacts, need, tool};

use crate::project::{MODULE, Project, assert_has, expect};

const NOBODY: u32 = 65534;

fn is_root(project: &Project) -> Result<bool> {
    Ok(project.shell("id -u").text()?.trim() == "0")
}

fn set_mode(project: &Project, name: &str, mode: u32) -> Result<()> {
    Ok(fs::set_permissions(
        project.path(name),
        PermissionsExt::from_mode(mode),
    )?)
}

/// passmill as a user whom permissions bind, and who owns the project.
fn unprivileged(project: &Project, arguments: &str) -> Result<Command> {
    if !is_root(project)? {
        return Ok(project.command(arguments));
    }
    // That user may be unable to reach the checkout.
    let script = format!("cp \"$0\" passmill && chown -R {NOBODY}:{NOBODY} .");
    project.shell(&script).succeed()?;
    let mut command = artifacts::isolated(Command::new(project.path("passmill")));
    command
        .current_dir(project.path(""))
        .uid(NOBODY)
        .gid(NOBODY);
    command.args(arguments.split(' '));
    Ok(command)
}

#[test]
fn the_owner_and_the_group_stay() -> Result<()> {
    let project = Project::new();
    need!(
        is_root(&project)?
            .then_some(())
            .ok_or_else(|| Missing("root".into()).into())
    );
    let mut as_nobody = unprivileged(&project, "run in.ll --passes= -o out.ll")?;
    for command in [
        &mut project.command("run in.ll --passes= -o out.ll"),
        &mut as_nobody,
    ] {
        project.write("out.ll", "old");
        chown(project.path("out.ll"), Some(1234), Some(NOBODY))?;
        set_mode(&project, "out.ll", 0o660)?;
        expect(0, command);
        let found = fs::metadata(project.path("out.ll"))?;
        assert_eq!(
            (found.uid(), found.gid(), found.mode() & 0o777),
            (1234, NOBODY, 0o660)
        );
        ensure_same_lines(MODULE, project.read("out.ll"))?;
    }
    Ok(())
}

#[test]
fn an_access_control_list_is_neither_lost_nor_gained() -> Result<()> {
    need!(tool("setfacl"));
    let project = Project::new();
    for name in ["listed.ll", "plain.ll"] {
        project.write(name, "old");
        set_mode(&project, name, 0o640)?;
    }
    let script = "setfacl -m g::-,u:1234:r listed.ll && setfacl -d -m u:4321:r .";
    project.shell(script).succeed()?;
    let lists = || project.shell("getfacl -n listed.ll plain.ll").text();
    let before = lists()?;
    for name in ["listed.ll", "plain.ll"] {
        project.ok(&format!("run in.ll --passes '' -o {name}"));
    }
    assert_eq!(lists()?, before);
    Ok(())
}

#[test]
fn hard_links_stay_one_file() -> Result<()> {
    let long = format!(";{}\n{MODULE}", " ".repeat(1 << 20));
    for (old, input) in [("", "in.ll"), (&*long, "in.ll"), (&*long, "out.ll")] {
        let project = Project::new();
        project.write("out.ll", old);
        fs::hard_link(project.path("out.ll"), project.path("twin.ll"))?;
        let expected = project.ok("run in.ll --passes ''").out;
        project.ok(&format!("run {input} --passes '' -o out.ll"));
        assert!(project.read("twin.ll") == expected);
        assert_eq!(project.files(""), ["in.ll", "out.ll", "twin.ll"]);
    }
    Ok(())
}

#[test]
fn a_linked_file_that_cannot_be_written_whole_stays_as_it_was() -> Result<()> {
    let project = Project::new();
    project.write(
        "in.ll",
        format!("@s = constant [9000 x i8] c\"{}\"", "x".repeat(9000)),
    );
    project.write("out.ll", "");
    fs::hard_link(project.path("out.ll"), project.path("twin.ll"))?;
    for old in ["old".to_owned(), "old".repeat(9000)] {
        for start in ["", "trap '' XFSZ;"] {
            project.write("out.ll", &old);
            let run = "ulimit -c 0; ulimit -f 2; exec \"$0\" run in.ll --passes '' -o out.ll";
            assert!(
                !project
                    .shell(&format!("{start} {run}"))
                    .outcome()?
                    .status
                    .success()
            );
            assert!(project.read("out.ll") == old);
        }
    }
    Ok(())
}

#[test]
fn a_read_only_file_is_refused() -> Result<()> {
    let project = Project::new();
    project.write("out.ll", "old");
    set_mode(&project, "out.ll", 0o444)?;
    let said = expect(
        1,
        &mut unprivileged(&project, "run in.ll --passes= -o out.ll")?,
    )
    .err;
    assert_has(&said, &["cannot write out.ll", "ermission denied"]);
    assert_eq!(project.read("out.ll"), "old");
    Ok(())
}

#[test]
fn a_file_in_a_read_only_folder_is_written() -> Result<()> {
    let project = Project::new();
    for input in ["in.ll", "locked/a.ll"] {
        project.write("locked/a.ll", format!("; old\n{MODULE}"));
        set_mode(&project, "locked", 0o555)?;
        let arguments = format!("run {input} --passes= -o locked/a.ll");
        let outcome = unprivileged(&project, &arguments)?.succeed();
        set_mode(&project, "locked", 0o755)?;
        outcome?;
        assert_eq!(
            project.read("locked/a.ll"),
            project.ok("run in.ll --passes=").out
        );
    }
    Ok(())
}

#[test]
fn what_shows_an_input_is_no_more_readable_than_it() -> Result<()> {
    for (mode, expected) in [(0o644, 0o644), (0o600, 0o600), (0o640, 0o600)] {
        let project = Project::with_probe("");
        project.write("public.ll", MODULE);
        project.write("old.json", "");
        for (name, mode) in [("in.ll", mode), ("public.ll", 0o644), ("old.json", 0o644)] {
            set_mode(&project, name, mode)?;
        }
        let flags = "--passes thaw --dump-dir d --report r.html --remarks-file old.json";
        let script = format!("umask 022; \"$0\" run in.ll public.ll --out-dir out {flags}");
        project.shell(&script).succeed()?;
        let mode_of = |name| fs::metadata(project.path(name)).map(|it| it.mode() & 0o777);
        for name in [
            "d/in.ll/000-input.ll",
            "d/in.ll/001-thaw.ll",
            "r.html",
            "old.json",
        ] {
            assert_eq!(mode_of(name)?, expected, "{name}");
        }
        assert_eq!(mode_of("d/public.ll/001-thaw.ll")?, 0o644);
    }
    Ok(())
}

/// No test can cut the power, but this is the order of calls that survives it.
#[test]
#[cfg(target_os = "linux")]
fn an_input_is_on_disk_before_it_is_replaced() -> Result<()> {
    need!(tool("strace"));
    let project = Project::new();
    let calls = |arguments: &str| {
        let traced = "-e trace=/^rename,fsync,pwrite64";
        let script = format!("strace -f {traced} \"$0\" run --passes '' {arguments} 2>&1");
        project.shell(&script).text()
    };
    assert_has(&calls("in.ll -o in.ll")?, &["fsync(", "rename"]);
    assert_has(&calls("- -o in.ll < in.ll")?, &["fsync(", "rename"]);
    project.write("out.ll", "old");
    assert!(!calls("in.ll -o out.ll")?.contains("RENAME_EXCHANGE"));
    fs::hard_link(project.path("in.ll"), project.path("twin.ll"))?;
    assert_has(
        &calls("in.ll -o in.ll")?,
        &["fsync(", "pwrite64(", "fsync("],
    );
    Ok(())
}

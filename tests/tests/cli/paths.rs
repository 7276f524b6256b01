//! No path of a run destroys another, or a file of the user's.

use std::fs;
use std::os::unix::fs::symlink;

use passmill_tests::Result;

use crate::project::{MODULE, Project, assert_has, expect, frozen, probe};

/// Every file's name and contents.
fn snapshot(project: &Project) -> Vec<(String, Option<Vec<u8>>)> {
    let read = |name: String| (name.clone(), fs::read(project.path(&name)).ok());
    project.files("").into_iter().map(read).collect()
}

#[track_caller]
fn assert_refused(project: &Project, arguments: &str) {
    let before = snapshot(project);
    let script = format!("\"$0\" run --passes thaw {arguments}");
    let said = expect(2, &mut project.shell(&script)).err;
    assert_has(&said, &["error: ", "would "]);
    assert!(snapshot(project) == before, "{arguments} has written");
}

#[test]
fn a_side_output_replaces_nothing_else_of_the_run() -> Result<()> {
    let project = Project::new();
    fs::copy(probe(), project.path("probe.so"))?;
    project.write("plugins.toml", "plugin = [{ path = 'probe.so' }]");
    project.write("source", MODULE);
    fs::hard_link(project.path("source"), project.path("hard"))?;
    for (link, target) in [("soft", "source"), ("here", "."), ("dangling", "out")] {
        symlink(target, project.path(link))?;
    }
    for flag in ["--report", "--remarks-file", "--depfile"] {
        for victim in [
            "source",
            "hard",
            "soft",
            "here/source",
            "out",
            "./out",
            "here/out",
            "dangling",
            "plugins.toml",
            "probe.so",
        ] {
            assert_refused(&project, &format!("source -o out {flag} {victim}"));
        }
    }
    for arguments in [
        "source -o plugins.toml",
        "source --report same --remarks-file same",
        "source --out-dir new/dir --report new/x/../dir/source",
        "- --report source < source",
        "source --report hard >> hard",
        "source -o out --report - >> source",
    ] {
        assert_refused(&project, arguments);
    }
    project.ok("run source --passes '' -o /dev/null --report /dev/null --remarks-file /dev/null");
    Ok(())
}

#[test]
fn a_flag_that_has_swallowed_the_first_source_does_not_replace_it() {
    let project = Project::with_probe("");
    project.write("a.ll", MODULE);
    project.write("a.ir", format!("; ModuleID = 'a.c'\n{MODULE}"));
    for flag in ["--report", "--remarks-file", "--depfile"] {
        assert_refused(&project, &format!("-o out {flag} *.ll"));
        assert_refused(&project, &format!("-o out {flag} a.ir in.ll"));
    }
}

#[test]
fn an_output_replaces_only_its_own_input() -> Result<()> {
    let project = Project::with_probe("");
    for name in ["s/a.ll", "s/out/a.ll"] {
        project.write(name, MODULE);
    }
    assert_refused(&project, "s/a.ll s/out/a.ll --out-dir s/out");
    assert_refused(&project, "s/out/a.ll s/a.ll --out-dir new/../s/out");

    // One file under three names gets the passes once.
    symlink("a.ll", project.path("s/b.ll"))?;
    fs::hard_link(project.path("s/a.ll"), project.path("s/c.ll"))?;
    project.ok("run s --out-dir s --passes thaw -j 1");
    for name in ["s/a.ll", "s/b.ll", "s/c.ll", "s/out/a.ll"] {
        assert_eq!(frozen(&project.read(name)), "bc", "{name}");
    }
    Ok(())
}

#[test]
fn dumps_replace_only_dumps() {
    for name in ["reproduce.sh", "reproduce.toml", "001-thaw.ll"] {
        let project = Project::with_probe("");
        project.write(name, "mine");
        assert_refused(&project, "in.ll --dump-dir .");
    }
    let project = Project::with_probe("");
    assert_refused(&project, "in.ll --dump-dir d -o d/001-thaw.ll");
    assert_refused(&project, "in.ll --dump-dir d --report d/reproduce.sh");
    assert_refused(&project, "in.ll --dump-dir d --out-dir d");
    project.ok("run in.ll --passes thaw --dump-dir d -o d/out.ll");
    assert_refused(&project, "d/001-thaw.ll --dump-dir d");
}

#[test]
fn old_dumps_make_way_for_new_ones() {
    let project = Project::with_probe("");
    project.fails(
        1,
        "run in.ll --passes echo,thaw,spoil --set spoil.how=fail --dump-dir d",
    );
    project.write("d/002-thaw-saved.ll", "mine");
    let said = project.ok("run in.ll --passes thaw --dump-dir d").err;
    assert_has(&said, &["002-thaw-saved.ll: warning: "]);
    assert_eq!(
        project.files("d"),
        ["000-input.ll", "001-thaw.ll", "002-thaw-saved.ll"]
    );

    project.write("in.ll", "define");
    project.fails(1, "run in.ll --passes thaw --dump-dir d");
    assert_eq!(project.files("d"), ["002-thaw-saved.ll"]);
}

/// `sub/c.toml` runs `quote` on three files beside it, of which two have namesakes above.
fn quoting() -> Project {
    let project = Project::new();
    let config = "pass.quote.file = 'a'
        pipeline.default.passes = [{ pass = 'quote', options = { more = ['b', 'c', 'a'] } }]
        pipeline.unused.passes = [{ pass = 'quote', options = { file = 'unmade' } }]";
    let config = format!("plugin = [{{ path = {:?} }}]\n{config}", probe());
    project.write("sub/c.toml", config);
    for name in ["a", "b", "sub/a", "sub/b", "sub/c"] {
        project.write(name, name);
    }
    project
}

#[test]
fn a_file_option_is_relative_to_where_it_was_given() {
    let project = quoting();
    let run = "run in.ll --config sub/c.toml -o out.ll";
    for (flags, expected) in [
        ("", "sub/a;sub/b;sub/c;sub/a;"),
        ("--set quote.more=b", "sub/a;b;"),
        ("--set quote.file=a", "a;sub/b;sub/c;sub/a;"),
    ] {
        assert_has(&project.ok(&format!("{run} {flags}")).err, &[expected]);
    }
    let said = project.fails(2, &format!("{run} --set quote.file="));
    assert_has(&said, &["option `file`", "a path cannot be empty"]);
}

#[test]
fn a_file_option_is_a_dependency_that_nothing_replaces() {
    let project = quoting();
    let run = "run in.ll --config sub/c.toml";
    project.ok(&format!("{run} -o out.ll --depfile out.d"));
    let depfile = project.read("out.d");
    let rules: Vec<_> = depfile
        .lines()
        .filter(|it| it.starts_with("sub/"))
        .collect();
    assert_eq!(rules, ["sub/c.toml:", "sub/a:", "sub/b:", "sub/c:"]);
    for flags in ["-o sub/b", "-o out.ll --report sub/../sub/a"] {
        let said = project.fails(2, &format!("{run} {flags}"));
        assert_has(&said, &["would overwrite a pass's file sub/"]);
    }
}

#[test]
fn the_script_of_a_failure_finds_the_files_of_its_pass() -> Result<()> {
    let project = quoting();
    fs::remove_file(project.path("sub/c"))?;
    project.fails(1, "run in.ll --config sub/c.toml --dump-dir d");
    project.write("sub/c", "mended");
    let said = expect(0, &mut project.shell("sh d/reproduce.sh")).err;
    assert_has(&said, &["sub/a;sub/b;mended;"]);
    Ok(())
}

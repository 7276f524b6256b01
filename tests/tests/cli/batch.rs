//! Many inputs at once, and dependency files.

use std::fs::File;
use std::process::Command;
use std::time::{Duration, SystemTime};

use passmill_tests::{Result, Run, artifacts, need, tool};

use crate::project::{MODULE, Project, assert_has, frozen};

#[test]
fn one_bad_module_does_not_stop_the_rest() {
    let project = Project::with_probe("");
    for name in ["src/a/x.ll", "src/b/x.ll", "src/z.ll"] {
        project.write(name, MODULE);
    }
    project.write("src/b/bad.ll", "define");
    project.write("src/notes.txt", "not IR");
    for (inputs, folder) in [
        ("src", "src/out"),
        ("src", "src/out"),
        ("src/a/x.ll src/b src/a/../z.ll ./src/z.ll", "listed"),
    ] {
        let message = project.fails(
            1,
            &format!("run {inputs} --out-dir {folder} --passes thaw --stats -j 3"),
        );
        assert_has(
            &message,
            &[
                "src/b/bad.ll:1:",
                " 6  thaw: removed",
                "1 of 4 inputs failed",
                "src/b/bad.ll",
            ],
        );
        assert_eq!(project.files(folder), ["a/x.ll", "b/x.ll", "z.ll"]);
        assert_eq!(frozen(&project.read(&format!("{folder}/b/x.ll"))), "bc");
    }
    assert_has(
        &project.fails(1, "verify src/b in.ll"),
        &["1 of 3 inputs failed"],
    );
}

#[test]
fn outputs_must_have_names_of_their_own() {
    let project = Project::new();
    project.write("in.bc", MODULE);
    assert_has(
        &project.fails(2, "run in.ll in.bc --out-dir out --emit ll --passes ''"),
        &["would both be written to out/in.ll"],
    );
    assert_has(
        &project.fails(2, "run - --out-dir out --passes ''"),
        &["standard input"],
    );
}

#[test]
fn make_rebuilds_when_the_configuration_or_a_plugin_changes() -> Result<()> {
    let make = need!(tool("make"));
    let project = Project::new();
    let dependencies = ["in.ll", "my #1.toml", "lib $probe.so"];
    std::fs::copy(crate::project::probe(), project.path(dependencies[2]))?;
    project.write(
        dependencies[1],
        "plugin = [{ path = 'lib $probe.so' }]\npipeline.default.passes = ['thaw']",
    );
    project.write("Makefile", "out.ll:\n\t\"$$PASSMILL\" run in.ll -o $@ --config 'my #1.toml' --depfile out.d\n-include out.d\n");
    let make = |arguments: &[&str]| {
        Command::new(&make)
            .args(arguments)
            .env("PASSMILL", artifacts::driver())
            .current_dir(project.path(""))
            .outcome()
    };
    assert!(make(&[])?.status.success());
    for dependency in dependencies {
        assert_eq!(make(&["-q"])?.status.code(), Some(0));
        let file = File::open(project.path(dependency))?;
        file.set_modified(SystemTime::now() + Duration::from_secs(60))?;
        assert_eq!(make(&["-q"])?.status.code(), Some(1), "{dependency}");
        file.set_modified(SystemTime::now() - Duration::from_secs(60))?;
    }
    Ok(())
}

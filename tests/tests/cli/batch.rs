//! Many inputs at once, and dependency files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};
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
fn below_a_base_folder_an_output_does_not_depend_on_the_other_inputs() {
    let project = Project::new();
    for name in ["src/a/x.ll", "src/b/x.ll"] {
        project.write(name, MODULE);
        project.ok(&format!(
            "run {name} --base-dir src --out-dir out --passes ''"
        ));
    }
    assert_eq!(project.files("out"), ["a/x.ll", "b/x.ll"]);
    for base in ["src", "in.ll"] {
        assert_has(
            &project.fails(
                2,
                &format!("run in.ll --base-dir {base} --out-dir out --passes ''"),
            ),
            &["in.ll is not below ", base],
        );
    }
}

#[test]
fn make_rebuilds_when_the_configuration_or_a_plugin_changes() -> Result<()> {
    let make = need!(tool("make"));
    let project = Project::new();
    let dependencies = ["in.ll", "my #1.toml", "lib $probe.so"];
    fs::copy(crate::project::probe(), project.path(dependencies[2]))?;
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

#[test]
fn make_and_ninja_follow_a_depfile_in_any_folder() -> Result<()> {
    let (make, ninja) = (need!(tool("make")), need!(tool("ninja")));
    for folder in ["feature%2Fx", "arch=x86", "a=b%c"] {
        let project = Project::new();
        let [input, config, output] =
            ["in.ll", "c.toml", "out.ll"].map(|it| format!("{folder}/{it}"));
        project.write(&input, MODULE);
        project.write(&config, "pipeline.default.passes = []");
        let driver = artifacts::driver().display();
        let run = format!("'{driver}' run {input} -o {output} --config {config} --depfile out.d");
        let rules = format!("all: $(OUT)\n%/out.ll:\n\t{run}\n-include out.d\n");
        project.write("Makefile", rules);
        let rule = format!("rule r\n command = {run}\n depfile = out.d\n deps = gcc\n");
        project.write("build.ninja", format!("{rule}build {output}: r\n"));
        for (program, arguments) in [(&make, &[format!("OUT={output}")][..]), (&ninja, &[])] {
            let is_rebuilt = || -> Result<bool> {
                let mut command = Command::new(program);
                command.args(arguments).current_dir(project.path(""));
                Ok(command.text()?.contains("--depfile"))
            };
            assert!(is_rebuilt()?);
            for dependency in [&input, &config] {
                assert!(!is_rebuilt()?, "{program:?} in {folder}");
                let file = File::open(project.path(dependency))?;
                file.set_modified(SystemTime::now() + Duration::from_secs(60))?;
                assert!(is_rebuilt()?, "{program:?} misses {dependency}");
                file.set_modified(SystemTime::now() - Duration::from_secs(60))?;
            }
        }
    }
    Ok(())
}

/// The configuration spoils the modules that have a function `doomed`, after it has thawed all.
fn project_with_a_doomed_module() -> Project {
    let project = Project::with_probe(
        "pipeline.default.passes = ['thaw', { pass = 'spoil', functions = 'doomed' }]",
    );
    for name in ["src/a.ll", "src/c.ll", "src/e.ll"] {
        project.write(name, MODULE);
    }
    project.write("src/b.ll", MODULE.replace("@cold", "@doomed"));
    project
}

#[test]
fn a_plugin_that_ends_its_process_fails_only_that_input() {
    for (how, cause) in [
        ("abort", "crashed"),
        ("exit", "`exit`"),
        ("hang", "timeout"),
    ] {
        for threads in [1, 3] {
            let project = project_with_a_doomed_module();
            let flags = format!("-j {threads} --set spoil.how={how} --timeout 1 --stats");
            let message = project.fails(1, &format!("run --out-dir out {flags} -- src"));
            let pieces = [
                "`spoil`",
                cause,
                "`@doomed`",
                "src/b.ll: error: ",
                " 6  thaw: removed",
                "1 of 4 inputs failed",
            ];
            assert_has(&message, &pieces);
            assert_eq!(project.files("out"), ["a.ll", "c.ll", "e.ll"]);
            assert_eq!(frozen(&project.read("out/e.ll")), "bc");
        }
    }
}

#[test]
fn no_process_outlives_a_batch_that_is_killed() -> Result<()> {
    let project = project_with_a_doomed_module();
    let mut command = project.command("run src --out-dir out -j 1 --set spoil.how=say-and-hang");
    let mut batch = command.stdout(Stdio::piped()).spawn()?;
    // The pass says so when it begins to hang. The pipe closes when the last process has ended.
    let mut lines = BufReader::new(batch.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap()?, "hanging");
    batch.kill()?;
    batch.wait()?;
    assert!(lines.next().is_none());
    assert_eq!(project.files("out"), ["a.ll"]);
    Ok(())
}

#[test]
fn a_batch_takes_any_names_and_a_configuration_from_a_pipe() -> Result<()> {
    let project = Project::with_probe("pipeline.default.passes = ['thaw']");
    let names = [&b"-it's \"a\"\n.ll"[..], b"\xff.ll"].map(OsStr::from_bytes);
    for name in names {
        fs::write(project.path("").join(name), MODULE)?;
    }
    let mut command = project.command("run --config /dev/stdin --out-dir out --");
    command.args(names).pipe(project.read("plugins.toml"))?;
    for name in names {
        let output = fs::read_to_string(project.path("out").join(name))?;
        assert_eq!(frozen(&output), "bc");
    }
    Ok(())
}

#[test]
fn passes_are_dropped_in_the_process_that_ran_them() {
    let project = Project::with_probe("pipeline.default.passes = ['tally']");
    project.write("other.ll", MODULE);
    for (inputs, said) in [("in.ll", "saw 1\n"), ("in.ll other.ll", "saw 2\n")] {
        let command = format!("run {inputs} --out-dir out -j 1");
        assert_eq!(project.ok(&command).err, said);
        let message = project.fails(1, &format!("{command} --set tally.panics=true"));
        assert_has(&message, &["`tally`", "while being freed", "told to panic"]);
    }
}

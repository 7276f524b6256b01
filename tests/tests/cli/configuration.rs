//! Finding the configuration and the plugins, and faults in them.

use std::fs;
use std::process::Command;

use passmill_tests::{Result, Run, need, tool};

use crate::project::{Project, assert_has, expect, frozen, probe};

const THAW: &str = "pipeline.default.passes = ['thaw']";

#[test]
fn the_flag_wins_over_the_variable_and_that_over_the_folder() {
    let config =
        |word: &str| format!("pass.echo.word = '{word}'\npipeline.default.passes = ['echo']");
    let project = Project::with_probe(&config("folder"));
    for word in ["flag", "variable"] {
        project.write(
            word,
            project
                .read("plugins.toml")
                .replace("'folder'", &format!("'{word}'")),
        );
    }
    let said = |arguments, variable| {
        expect(
            0,
            project.command(arguments).env("PASSMILL_CONFIG", variable),
        )
        .err
    };
    assert!(said("run in.ll --config flag", "variable").starts_with("flag "));
    assert!(said("run in.ll", "variable").starts_with("variable "));
    assert!(said("run in.ll", "").starts_with("folder "));
    assert_has(
        &project.fails(2, "run in.ll --config absent.toml"),
        &["absent.toml"],
    );
}

#[test]
fn a_parent_folder_is_not_searched() {
    let project = Project::with_probe(THAW);
    project.write("below/in.ll", "");
    let printed = expect(
        2,
        project
            .command("run in.ll")
            .current_dir(project.path("below")),
    );
    assert_has(&printed.err, &["no plugins.toml", "--passes"]);
}

#[test]
fn plugins_come_from_folders_relative_to_the_file_and_from_the_variable() {
    let project = Project::new();
    project.write("etc/lib/README", "not a library");
    std::os::unix::fs::symlink(probe(), project.path("etc/lib/libprobe.so")).unwrap();
    project.write("etc/p.toml", format!("plugin-dirs = ['lib']\n{THAW}"));
    assert_eq!(
        frozen(&project.ok("run in.ll --config etc/p.toml").out),
        "bc"
    );

    let listed = expect(
        0,
        project
            .command("list")
            .env("PASSMILL_PLUGIN_PATH", "absent::etc/lib"),
    );
    assert_has(
        &listed.out,
        &["thaw ", "libprobe.so", "Removes the first freeze"],
    );
    // An empty entry must not load what lies in the current folder.
    let mut inside = project.command("list");
    inside
        .current_dir(project.path("etc/lib"))
        .env("PASSMILL_PLUGIN_PATH", ":");
    assert!(!expect(0, &mut inside).out.contains("thaw"));

    fs::remove_dir_all(project.path("etc/lib")).unwrap();
    assert_has(
        &project.fails(2, "list --config etc/p.toml"),
        &["etc/p.toml:1:16: error: cannot read the plugin folder"],
    );
}

#[test]
fn a_library_that_is_no_plugin_is_refused_only_if_it_is_named() -> Result<()> {
    let project = Project::new();
    project.write("plugins.toml", "plugin-dirs = ['.']");
    let mut compiler = Command::new(need!(tool("cc")));
    compiler
        .args(["-shared", "-xc", "-", "-o"])
        .arg(project.path("libhelper.so"))
        .succeed_with("int helper;")?;
    project.ok("list");
    assert_has(
        &project.fails(2, "list --plugin libhelper.so"),
        &["libhelper.so"],
    );
    project.write("libhelper.so", "cut short");
    assert_has(&project.fails(2, "list"), &["libhelper.so"]);
    Ok(())
}

#[test]
fn faults_are_reported_before_any_ir_is_read() {
    let cases: &[(&str, &[&str])] = &[
        (
            "pipeline.unused.passes = ['thwa']",
            &["2:27: error: unknown pass `thwa`", "`thaw`?"],
        ),
        (
            "[pass.ecoh]",
            &["2:7: error: unknown pass `ecoh`", "`echo`?"],
        ),
        (
            "[pass.echo]\nwrod = 'a'",
            &["3:1: error: ", "`wrod`", "`word`?"],
        ),
        (
            "[pass.echo]\ntone = 'luod'",
            &["3:8: error: option `tone` of pass `echo`", "`loud`?"],
        ),
        (
            "[pass.echo]\nsizes = [1,\n'two']",
            &["4:1: error: option `sizes.1` of pass `echo`"],
        ),
        (
            "pipeline.p.passes = [{ pass = 'echo', options.word = 1 }]",
            &["2:54: error: option `word`"],
        ),
        ("data-layout = 'e-p:x'", &["2:15: error: "]),
    ];
    for (config, pieces) in cases {
        let message = Project::with_probe(config).fails(2, "run absent.ll --passes thaw");
        assert!(message.starts_with("plugins.toml:"), "{message}");
        assert_has(&message, pieces);
    }
}

#[test]
fn faults_on_the_command_line_have_advice() {
    let project = Project::with_probe("pipeline.cleanup.passes = []");
    let cases: &[(&str, &[&str])] = &[
        ("", &["has no [pipeline.default]", "--pipeline"]),
        (
            "--pipeline claenup",
            &["unknown pipeline `claenup`", "`cleanup`?"],
        ),
        ("--passes thaw,ecko", &["unknown pass `ecko`", "`echo`?"]),
        (
            "--passes '' --set echo.tnoe=loud",
            &["--set:1:6: error: ", "`tone`?"],
        ),
        ("--passes '' --set echo", &["PASS.KEY=VALUE"]),
        ("--passes spoil", &["pass `spoil`", "`how`"]),
        (
            "--passes thaw --stop-after echo",
            &["`echo`, which is not in the pipeline"],
        ),
        ("--passes '' --remarks json", &["`--remarks=json`?"]),
        (
            "--passes '' --llvm 6",
            &["a major version of LLVM, ", " or later"],
        ),
        ("--passes '' --timeout 0", &["positive"]),
    ];
    for (arguments, pieces) in cases {
        assert_has(
            &project.fails(2, &format!("run absent.ll {arguments}")),
            pieces,
        );
    }
}

#[test]
fn options_are_layered() {
    let project = Project::with_probe(
        "pass.echo = { word = 'table', sizes = [1] }
         pipeline.default.passes = ['echo', { pass = 'echo', options = { word = 'step', sizes = [2] } }]",
    );
    assert_has(
        &project.ok("run in.ll").err,
        &["table Quiet [1]", "step Quiet [2]"],
    );
    let set = project.ok("run in.ll --set echo.word=set --set echo.tone=loud");
    assert_has(&set.err, &["set Loud [1]", "set Loud [2]"]);
}

#[test]
fn facts_about_the_module_reach_passes() {
    let plain = Project::with_probe("");
    assert_has(
        &plain.ok("run in.ll --passes echo").err,
        &["whole=false sized=false"],
    );
    let project = Project::with_probe("llvm = 16\nwhole-program = false\ndata-layout = 'e-i64:64'");
    let printed = project.ok("run in.ll --passes echo");
    assert_has(&printed.err, &["whole=false sized=true llvm=16..=16"]);
    assert!(!printed.out.contains("datalayout"));
    let flags = project.ok("run in.ll --passes echo --llvm 19 --whole-program");
    assert_has(&flags.err, &["whole=true sized=true llvm=19..=19"]);
}

#[test]
fn the_bridge_has_its_own_pipeline_and_defaults() {
    let project = Project::with_probe(
        "bridge = { pipeline = 'b', position = 'start' }\npipeline.b.passes = ['echo']",
    );
    assert_has(&project.ok("run --bridge in.ll").err, &["whole=false"]);
    assert_eq!(project.ok("run --bridge-position").out, "start\n");
    assert_has(
        &Project::new().fails(2, "run --bridge-position"),
        &["PASSMILL_CONFIG"],
    );
}

#[test]
fn explain_shows_a_pass_and_its_options() {
    let project = Project::with_probe("");
    let pieces = [
        "echo: Prints its options",
        "A module pass",
        "It changes nothing.",
        "tone (default: \"quiet\")",
        "How to say it",
    ];
    assert_has(&project.ok("explain echo").out, &pieces);
    assert_has(&project.fails(2, "explain ecko"), &["`echo`?"]);
}

#[test]
fn verify_loads_no_configuration() {
    let project = Project::new();
    project.write("plugins.toml", "not TOML");
    assert_eq!(project.ok("verify in.ll").err, "");
}

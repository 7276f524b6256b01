//! What each call gives back.

use std::fs;
use std::process::Command;

use passmill::{ErrorKind, Format, Input, Mill, Options, RemarkKind, Severity};
use passmill_tests::artifacts::test_plugin;
use passmill_tests::embedding::{KERNEL, PASS, check_example, is_folded};
use passmill_tests::{Llvm, Result, Run, need, passmill, plugin};

use crate::{mill, passes};

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("it is text")
}

#[test]
fn the_example_runs_a_plugin() -> Result<()> {
    // An example is found as a test's plugin is.
    check_example(Command::new(test_plugin("embed")?), &plugin(PASS)?)
}

#[test]
fn the_output_is_the_commands() -> Result<()> {
    let mill = mill()?;
    for (format, emit) in [(Format::Text, "ll"), (Format::Bitcode, "bc")] {
        let options = passes([PASS]).translate_to(14).format(format);
        let output = mill.run(KERNEL, &options)?.output;
        let flags = [
            "run",
            "-",
            "--passes",
            PASS,
            "--translate-to=14",
            "--emit",
            emit,
        ];
        assert_eq!(output, passmill().args(flags).succeed_with(KERNEL)?.stdout);
    }
    Ok(())
}

#[test]
fn the_output_has_the_inputs_format() -> Result<()> {
    let mill = mill()?;
    let bitcode = mill
        .run(KERNEL, &passes([]).format(Format::Bitcode))?
        .output;
    let folded = mill.run(&bitcode, &passes([PASS]))?.output;
    assert!(folded.starts_with(b"BC"));
    assert!(is_folded(text(
        &mill.run(&folded, &passes([]).format(Format::Text))?.output
    )));
    Ok(())
}

#[test]
fn remarks_and_counters_are_values() -> Result<()> {
    let mill = mill()?;
    let report = mill.run(KERNEL, &passes([PASS]).remarks(true))?;
    let [remark] = &report.remarks[..] else {
        panic!("{report:?}");
    };
    assert_eq!((remark.kind, &*remark.pass), (RemarkKind::Applied, PASS));
    assert_eq!(
        (remark.function.as_deref(), remark.input_line),
        (Some("increment"), Some(8))
    );
    assert!(
        report
            .counters
            .iter()
            .any(|it| (&*it.name, it.value) == ("casts", 1))
    );
    assert_eq!(report.diagnostics, []);

    let plain = mill.run(KERNEL, &passes([PASS]))?;
    assert_eq!((plain.remarks, plain.counters), (vec![], report.counters));
    Ok(())
}

#[test]
fn bad_input_is_an_error_with_a_place() -> Result<()> {
    let (mill, bad) = (mill()?, KERNEL.replace("%old, 1", "%lost, 1"));
    let error = mill
        .verify(Input::named("k.ll", &bad), &Options::new())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failure);
    let found = &error.report().diagnostics[0];
    assert_eq!(
        (found.file.as_deref(), found.line, found.column),
        (Some("k.ll"), Some(13), Some(22))
    );
    assert!(
        error.to_string().starts_with("k.ll:13:22: error: "),
        "{error}"
    );
    assert_eq!(mill.verify(KERNEL, &Options::new())?.output, b"");
    Ok(())
}

#[test]
fn a_failure_keeps_what_the_pass_has_said() -> Result<()> {
    let mill = Mill::builder().plugin(test_plugin("probe")?).build()?;
    let options = passes(["spoil"]).set("spoil.how=report-and-fail");
    let error = mill.run(KERNEL, &options).unwrap_err();
    let report = error.report();
    let severities: Vec<_> = report.diagnostics.iter().map(|it| it.severity).collect();
    assert_eq!(severities, [Severity::Warning, Severity::Error]);
    assert_eq!(
        (text(&report.printed), report.counters[0].value),
        ("printed first\n", 7)
    );
    assert_eq!(report.output, b"");
    Ok(())
}

#[test]
fn wrong_options_and_configurations_are_usage_errors() -> Result<()> {
    let mill = mill()?;
    let run = |options| mill.run(KERNEL, &options).unwrap_err();
    let configure = |toml| Mill::builder().config_text(toml).build().unwrap_err();
    for (error, cause) in [
        (run(Options::new()), "there is no configuration"),
        (
            run(passes(["generic-cast"])),
            "did you mean `generic-cast-to-ptr`",
        ),
        (run(passes([]).llvm(3)), "cannot read LLVM 3"),
        (
            run(passes([]).translate_to(99)),
            "cannot translate for LLVM 99",
        ),
        (
            run(passes([PASS]).set("generic-cast-to-ptr.no=1")),
            "unknown option `no`",
        ),
        (
            mill.link([KERNEL; 0], &Options::new()).unwrap_err(),
            "no input",
        ),
        (
            configure("[pipeline.x]\npasses = ['no']"),
            "<configuration>:2:11: error: unknown pass",
        ),
        (
            Mill::builder().plugin("no.so").build().unwrap_err(),
            "cannot load the plugin no.so",
        ),
    ] {
        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
    Ok(())
}

#[test]
fn a_configuration_names_plugins_and_pipelines() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let config = folder.path().join("plugins.toml");
    fs::copy(plugin(PASS)?, folder.path().join("casts.so"))?;
    let pipelines = format!("pipeline.default.passes = ['{PASS}']\npipeline.none.passes = []");
    fs::write(
        &config,
        format!("plugin = [{{ path = 'casts.so' }}]\n{pipelines}"),
    )?;
    let mill = Mill::builder().config(config).build()?;
    let folds = |options| {
        mill.run(KERNEL, &options)
            .map(|it| is_folded(text(&it.output)))
    };
    assert!(folds(Options::new())?);
    assert!(!folds(Options::new().pipeline("none"))?);
    assert!(!folds(Options::new().functions("!increment"))?);
    Ok(())
}

#[test]
fn modules_link() -> Result<()> {
    let main = "declare i32 @one()\ndefine i32 @main() {\n %r = call i32 @one()\n ret i32 %r\n}";
    let library = "define i32 @one() {\n ret i32 1\n}\ndefine i32 @two() {\n ret i32 2\n}";
    let mill = mill()?;
    for is_only_needed in [false, true] {
        let output = mill
            .link([main, library], &Options::new().only_needed(is_only_needed))?
            .output;
        assert!(text(&output).contains("ret i32 1"));
        assert_eq!(text(&output).contains("@two"), !is_only_needed);
    }
    let twice = mill.link([library, library], &Options::new()).unwrap_err();
    assert!(twice.to_string().contains("one"), "{twice}");
    Ok(())
}

#[test]
fn a_translation_runs_no_pipeline() -> Result<()> {
    let config = format!("pipeline.default.passes = ['{PASS}']");
    let mill = Mill::builder()
        .plugin(plugin(PASS)?)
        .config_text(config)
        .build()?;
    let output = mill.translate(KERNEL, 13, &Options::new())?.output;
    assert!(text(&output).contains("i32 addrspace(1)*") && text(&output).contains(" call "));
    need!(Llvm::find(13)).accepts(output)
}

//! A library that cannot be loaded is refused in one line that names the file and the cause.

use std::fs;
use std::path::Path;
use std::process::Command;

use passmill_tests::{Result, Run, need, passmill, tool};

use crate::fixtures::{assert_ends, compile, guest, raw, run};

#[track_caller]
pub(crate) fn check_refusal(library: &Path, persona: &str, cause: &str) -> Result<()> {
    let outcome = run(library, "").env("PERSONA", persona).outcome()?;
    assert_ends(&outcome, 2, &[&library.display().to_string(), cause]);
    assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
    assert!(outcome.stdout.is_empty());
    Ok(())
}

#[track_caller]
fn check_contents(contents: &[u8], cause: &str) -> Result<()> {
    let file = tempfile::NamedTempFile::with_suffix(".so")?;
    fs::write(&file, contents)?;
    check_refusal(file.path(), "", cause)
}

#[test]
fn missing_file() -> Result<()> {
    check_refusal(Path::new("nowhere/libmissing.so"), "", "No such file")
}

#[test]
fn no_library() -> Result<()> {
    check_refusal(
        Path::new(env!("CARGO_TARGET_TMPDIR")),
        "",
        "not a shared library",
    )?;
    check_contents(b"", "not a shared library")?;
    check_contents(
        b"just some text that is longer than a header",
        "not a shared library",
    )
}

#[test]
fn cut_short() -> Result<()> {
    let whole = fs::read(raw()?)?;
    let mut lengths = [5, 64, 4096, whole.len() / 2, whole.len() - 1].into_iter();
    lengths.try_for_each(|length| check_contents(&whole[..length], "cut short"))
}

#[test]
#[cfg(target_os = "linux")]
fn another_architecture() -> Result<()> {
    const MACHINE: usize = 18;
    const POWERPC_64: u16 = 21;
    let mut library = fs::read(raw()?)?;
    library[MACHINE..][..2].copy_from_slice(&POWERPC_64.to_ne_bytes());
    check_contents(&library, "built for powerpc64")
}

/// A library whose constructor would end the process with status 77.
#[test]
fn no_code_runs_of_what_is_no_plugin() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let library = folder.path().join("libplain.so");
    let source =
        "#include <unistd.h>\n__attribute__((constructor)) static void start(void) { _exit(77); }";
    let mut cc = Command::new(need!(tool("cc")));
    cc.args(["-shared", "-fPIC", "-xc", "-", "-o"])
        .arg(&library)
        .pipe(source)?;
    check_refusal(&library, "", "no passmill plugin")
}

#[test]
fn unresolved_symbol() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let library = folder.path().join("libneedy.so");
    let source = "int absent(void); int passmill_c_plugin_needy(void) { return absent(); }";
    let mut cc = Command::new(need!(tool("cc")));
    cc.args(["-shared", "-fPIC", "-xc", "-", "-o"])
        .arg(&library)
        .pipe(source)?;
    check_refusal(&library, "", "absent")
}

#[test]
fn incompatible_root() -> Result<()> {
    check_refusal(
        &compile("wrong_root", &[])?,
        "",
        "layout of the root is incompatible",
    )
}

#[test]
fn bad_descriptions() -> Result<()> {
    let raw = raw()?;
    check_refusal(&raw, "failing", "failed to start")?;
    check_refusal(
        &raw,
        "no-passes",
        "does not offer the table `passmill.passes/1`",
    )?;
    check_refusal(&raw, "bad-name", "pass `a,b` needs a name")?;
    check_refusal(&raw, "repeated-name", "two passes named `hoard`")?;
    check_refusal(&raw, "unknown-kind", "is of a kind")?;
    check_refusal(&raw, "unknown-flag", "has a flag")
}

#[test]
fn digest() -> Result<()> {
    let (folder, raw) = (tempfile::tempdir()?, raw()?);
    let config = folder.path().join("plugins.toml");
    let list = |digest: &str, persona| {
        fs::write(
            &config,
            format!("[[plugin]]\npath = {raw:?}\nsha256 = \"{digest}\"\n"),
        )?;
        passmill()
            .args(["list", "--config"])
            .arg(&config)
            .env("PERSONA", persona)
            .outcome()
    };
    let right = Command::new(need!(tool("sha256sum"))).arg(&raw).text()?[..64].to_owned();
    assert!(list(&right.to_uppercase(), "")?.text().contains("hello"));
    assert_ends(
        &list(&"0".repeat(64), "crashing")?,
        2,
        &["libraw", "SHA-256", &right],
    );
    Ok(())
}

#[test]
fn side_by_side_and_twice() -> Result<()> {
    let mut command = run(&raw()?, "hello,idle");
    let outcome = command
        .arg("--plugin")
        .arg(guest()?)
        .arg("--plugin")
        .arg(raw()?)
        .outcome()?;
    assert_ends(&outcome, 0, &["hello"]);
    Ok(())
}

#[test]
fn two_plugins_cannot_share_a_name() -> Result<()> {
    let mut command = run(&guest()?, "");
    command
        .arg("--plugin")
        .arg(raw()?)
        .env("PLUGIN_NAME", "guest");
    assert_ends(
        &command.outcome()?,
        2,
        &["libraw", "plugin `guest`", "libguest"],
    );
    Ok(())
}

#[test]
fn two_passes_of_one_name_are_told_apart_by_their_plugins() -> Result<()> {
    let with = |passes| {
        let mut command = run(&guest()?, passes);
        command.arg("--plugin").arg(raw()?);
        command.env("PERSONA", "taken-name").outcome()
    };
    assert_ends(&with("idle")?, 0, &[]);
    assert_ends(&with("raw/stamp")?, 0, &["hello"]);
    let other = with("guest/stamp")?;
    assert!(other.status.success() && !other.stderr.contains("hello"));
    assert_ends(&with("stamp")?, 2, &["`guest/stamp` or `raw/stamp`"]);
    Ok(())
}

#[test]
fn a_loaded_pass_wins_over_the_built_in_one_of_its_name() -> Result<()> {
    let with = |arguments: &[&str]| {
        let mut command = passmill();
        command.args(arguments).arg("--plugin").arg(raw()?);
        command.env("PERSONA", "built-in-name").succeed()
    };
    let built_in = "passmill-types/gep-to-i8";
    assert_eq!(
        with(&["run", "-", "--passes", "gep-to-i8"])?.stderr,
        "hello\n"
    );
    assert_eq!(with(&["run", "-", "--passes", built_in])?.stderr, "");
    let list = with(&["list"])?.text();
    let origin = |name| list.lines().find_map(|line| line.strip_prefix(name));
    assert!(origin("gep-to-i8").is_some_and(|rest| rest.contains("libraw")));
    assert!(origin(built_in).is_some_and(|rest| rest.contains("built in")));
    Ok(())
}

#[test]
fn loaded_plugin_replaces_the_built_in_one_of_its_name() -> Result<()> {
    let has_built_in = |name| {
        let list = passmill()
            .args(["list", "--plugin"])
            .arg(raw()?)
            .env("PLUGIN_NAME", name)
            .text()?;
        assert!(list.contains("hello"));
        anyhow::Ok(
            list.split_whitespace()
                .any(|word| word == "generic-cast-to-ptr"),
        )
    };
    assert!(has_built_in("another")?);
    assert!(!has_built_in("passmill-generic-cast-to-ptr")?);
    Ok(())
}

#[test]
fn wrong_options() -> Result<()> {
    let with = |setting| {
        run(&guest()?, "fault")
            .args(["--set=fault.how=exit", "--set", setting])
            .outcome()
    };
    assert_ends(&with("fault.hwo=1")?, 2, &["`hwo`", "did you mean `how`"]);
    assert_ends(
        &with("fault.how=panik")?,
        2,
        &["panik", "did you mean `panic`"],
    );
    assert_ends(
        &with("fault.limits=[{ bytes = 1 }, { byte = 2 }]")?,
        2,
        &["`byte`", "did you mean `bytes`"],
    );
    Ok(())
}

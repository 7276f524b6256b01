//! A scratch folder in which passmill runs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use passmill_tests::{Run, artifacts, passmill};
use tempfile::TempDir;

/// The text of `in.ll`, as passmill prints it.
pub(crate) const MODULE: &str = r#"target triple = "spir64"

define i32 @hot(i32 %x) {
  %a = freeze i32 %x
  %b = freeze i32 %a
  %c = freeze i32 %b
  ret i32 %c
}

define i32 @cold(i32 %y) {
  %d = freeze i32 %y
  %e = add i32 %d, 1
  ret i32 %e
}
"#;

pub(crate) struct Project(TempDir);

/// What a run printed.
pub(crate) struct Printed {
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn probe() -> PathBuf {
    artifacts::test_plugin("probe").unwrap()
}

impl Project {
    /// A folder with `in.ll`.
    pub(crate) fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("in.ll", MODULE);
        project
    }

    /// Also with a `plugins.toml` whose first line loads the probe plugin, and then has `config`.
    pub(crate) fn with_probe(config: &str) -> Self {
        let project = Self::new();
        project.write(
            "plugins.toml",
            format!("plugin = [{{ path = {:?} }}]\n{config}", probe()),
        );
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files below a folder, sorted.
    pub(crate) fn files(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let entries = walkdir::WalkDir::new(&folder)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|file| {
                file.path()
                    .strip_prefix(&folder)
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }

    /// passmill with arguments written as in a shell.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = passmill();
        command
            .current_dir(self.0.path())
            .args(shlex::split(arguments).unwrap());
        command
    }

    /// A shell script in which `$0` is passmill.
    pub(crate) fn shell(&self, script: &str) -> Command {
        let mut shell = artifacts::isolated(Command::new("sh"));
        shell.current_dir(self.0.path());
        shell.args(["-c", script]).arg(artifacts::driver());
        shell
    }

    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> Printed {
        expect(0, &mut self.command(arguments))
    }

    /// The messages of a run that must end with `status` and print no result.
    #[track_caller]
    pub(crate) fn fails(&self, status: i32, arguments: &str) -> String {
        let printed = expect(status, &mut self.command(arguments));
        assert_eq!(printed.out, "");
        printed.err
    }
}

#[track_caller]
pub(crate) fn expect(status: i32, command: &mut Command) -> Printed {
    let outcome = command.outcome().unwrap();
    assert_eq!(outcome.status.code(), Some(status), "{}", outcome.stderr);
    Printed {
        out: outcome.text(),
        err: outcome.stderr,
    }
}

/// Checks that `text` has these pieces, in this order.
#[track_caller]
pub(crate) fn assert_has(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else {
            panic!("no {piece:?} at its place in:\n{text}");
        };
        rest = after;
    }
}

/// The names of the `freeze` instructions that are left of [`MODULE`], one letter each.
pub(crate) fn frozen(module: &str) -> String {
    let names = module
        .lines()
        .filter_map(|line| line.strip_prefix("  %")?.split_once(" = freeze"));
    names.map(|(name, _)| name).collect()
}

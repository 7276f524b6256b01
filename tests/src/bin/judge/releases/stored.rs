//! What users have stored: a release's test files and configurations, run with its plugins.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::artifacts::{driver, isolated};
use passmill_tests::{Run, corpus};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::builds::{Build, Kind};
use super::{Difference, list};

/// The input of the README's first command.
const KERNELS: &str = "examples/opencl/generic_casts.ll";

/// Runs each test file with each pairing of a host and a build of its plugin.
pub(super) fn test_files(
    commit: &str,
    released: &Build,
    rebuilt: Option<&Build>,
) -> Result<Vec<Difference>> {
    let whole_program = tempfile::NamedTempFile::with_suffix(".toml")?;
    fs::write(&whole_program, "whole-program = true")?;
    let old_host = released.host();
    let mut runs = Vec::new();
    for plugin in released.plugins()? {
        let mut pairings = vec![("old binary", driver(), Some(released.library(&plugin)))];
        if plugin.kind == Kind::Bundled {
            pairings.push(("built in", driver(), None));
        }
        if let Some(library) = rebuilt.map(|build| build.library(&plugin)) {
            pairings.push(("rebuilt", driver(), Some(library.clone())));
            pairings.push(("rebuilt, old host", &old_host, Some(library)));
        }
        for path in corpus::ll_files(&released.source.join(&plugin.tests))? {
            let file = path.strip_prefix(&released.source)?.to_string_lossy();
            for (pairing, host, library) in &pairings {
                let mut command = isolated(Command::new(host));
                command.arg("test").arg(&path);
                if let Some(library) = library {
                    command.arg("--plugin").arg(library);
                }
                if commit == list::WHOLE_PROGRAM.0 && list::WHOLE_PROGRAM.1.contains(&&*file) {
                    command.arg("--config").arg(whole_program.path());
                }
                runs.push((file.to_string(), *pairing, command));
            }
        }
    }
    println!("{commit}: making {} runs of test files", runs.len());
    let run = |(file, pairing, mut command): (String, &str, Command)| {
        let outcome = command.outcome()?;
        let details = outcome.stderr;
        // With its line in the name, a listed difference excuses no other failure of the file.
        let place = details.split_once(&format!("{file}:"));
        let line = place.and_then(|(_, rest)| rest.split(':').next()?.parse::<u32>().ok());
        let name = format!("{file}:{} ({pairing})", line.unwrap_or(0));
        Ok((!outcome.status.success()).then_some(Difference { name, details }))
    };
    let found = runs.into_par_iter().map(run).collect::<Result<Vec<_>>>()?;
    Ok(found.into_iter().flatten().collect())
}

/// Has both hosts read each configuration in the release, and run the one at its root.
pub(super) fn configurations(commit: &str, released: &Build) -> Result<Vec<Difference>> {
    let (mut found, mut count) = (Vec::new(), 0);
    let mut compare = |name: String, prepare: &dyn Fn(&mut Command) -> &mut Command| {
        let run = |host: &Path| {
            let mut command = isolated(Command::new(host));
            prepare(command.current_dir(&released.source).arg("run")).text()
        };
        let expected = run(&released.host())?;
        let details = match run(driver()) {
            Ok(output) if output == expected => return Ok(()),
            Ok(output) => similar::TextDiff::from_lines(&expected, &output)
                .unified_diff()
                .to_string(),
            Err(error) => format!("{error:#}"),
        };
        found.push(Difference { name, details });
        anyhow::Ok(())
    };

    let mut has_every_key = false;
    for entry in WalkDir::new(&released.source).sort_by_file_name() {
        let entry = entry?;
        let file_name = entry.file_name().to_string_lossy();
        let is_every_key = file_name.starts_with("every-key");
        if !is_every_key && file_name != "plugins.toml" {
            continue;
        }
        let file = entry.path().strip_prefix(&released.source)?;
        // A file that names made-up plugins can only be read, which is all that the first does.
        let arguments: &[&str] = match fs::read_to_string(entry.path())?.contains("\n[[plugin]]") {
            true => &["--bridge-position"],
            false => &["-", "--passes="],
        };
        compare(file.display().to_string(), &|run| {
            run.args(arguments).env("PASSMILL_CONFIG", file)
        })?;
        has_every_key |= is_every_key;
        count += 1;
    }
    ensure!(has_every_key, "{commit} has no `every-key*.toml`");

    let kernels = [KERNELS, "--whole-program=true"];
    compare("the default pipeline (built in)".to_owned(), &|run| {
        run.args(kernels)
    })?;
    compare("the default pipeline (old binary)".to_owned(), &|run| {
        run.args(kernels)
            .env("PASSMILL_PLUGIN_PATH", released.plugin_folder())
    })?;
    compare("the command of a built bridge".to_owned(), &|run| {
        run.args(["--bridge", "--llvm=19", "--input-name=a.c", "-"])
    })?;
    println!("{commit}: read {count} configurations, and ran the default pipeline");
    Ok(found)
}

//! What worked with a release must work today.
//!
//! Each check compares today's tree with the release's own, from the history, and reports
//! [`Difference`]s. They must be exactly those that [`list`] explains.

mod builds;
mod commands;
mod items;
mod list;
mod stored;

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::artifacts::driver;
use passmill_tests::{Run, repository, snapshot};

use builds::Build;

/// Something of a release that is not as it was.
struct Difference {
    /// How [`list::INTENDED`] names it.
    name: String,
    details: String,
}

/// Things that programs may rely on, each a name and what is true of it.
type Facts = BTreeSet<(String, String)>;

pub(crate) fn execute() -> Result<()> {
    // A history that reaches the first release has them all, so a mistyped commit is an error.
    let has_history = has_commit(list::RELEASES[0]);
    let mut faults = 0;
    for &commit in list::RELEASES {
        if has_history || has_commit(commit) {
            faults += review(commit, &differences(commit)?);
        } else {
            println!("skipped the release {commit}: this checkout does not have its history");
        }
    }
    ensure!(faults == 0, "{faults} checks against releases failed");
    Ok(())
}

/// The binary of the bundled plugin `name` in the first release.
pub(crate) fn first_plugin(name: &str) -> Result<PathBuf> {
    let commit = list::RELEASES[0];
    if !has_commit(commit) {
        println!("skipped the release {commit}, whose history is lacking, for today's plugin");
        return passmill_tests::plugin(name);
    }
    let file = format!(
        "{DLL_PREFIX}passmill_{}{DLL_SUFFIX}",
        name.replace('-', "_")
    );
    Ok(Build::as_released(commit)?.plugin_folder().join(file))
}

fn git() -> Command {
    let mut git = Command::new("git");
    git.current_dir(repository());
    git
}

fn has_commit(commit: &str) -> bool {
    let outcome = git().args(["cat-file", "-e", commit]).outcome();
    outcome.is_ok_and(|outcome| outcome.status.success())
}

fn differences(commit: &str) -> Result<Vec<Difference>> {
    let released = Build::as_released(commit)?;
    let rebuilt = Build::unpack_for_todays_sdk(commit)?;
    rebuilt.document()?;

    let mut found = abi_changes(&released.source)?;
    for library in builds::PROMISED {
        let [old, new] = [&released, &rebuilt].map(|build| items::read(&build.docs(library)));
        found.extend(lost(commit, library, &old?, &new?)?);
    }
    let (old, new) = (commands::read(&released.host())?, commands::read(driver())?);
    found.extend(lost(commit, "the command line", &old, &new)?);
    found.extend(stored::configurations(commit, &released)?);

    let compiled = rebuilt.compile_plugins().inspect_err(|error| {
        found.push(Difference {
            name: "the source of its plugins".to_owned(),
            details: format!("{error:#}"),
        });
    });
    let rebuilt = compiled.is_ok().then_some(&rebuilt);
    found.extend(stored::test_files(commit, &released, rebuilt)?);
    Ok(found)
}

fn abi_changes(released: &Path) -> Result<Vec<Difference>> {
    let [old, new] = [released, repository()].map(|root| root.join(snapshot::PATH));
    let lost = snapshot::lost_entries(&fs::read_to_string(old)?, &fs::read_to_string(new)?);
    let describe = |entry: String| Difference {
        name: format!("ABI {}", entry.lines().next().unwrap_or_default()),
        details: format!("{} no longer has\n{entry}", snapshot::PATH),
    };
    Ok(lost.into_iter().map(describe).collect())
}

/// The `old` facts that are not among the `new`.
fn lost(commit: &str, topic: &str, old: &Facts, new: &Facts) -> Result<Vec<Difference>> {
    ensure!(!old.is_empty(), "nothing was found out about {topic}");
    println!("{commit}: compared {} facts about {topic}", old.len());
    let mut lost = BTreeMap::<_, String>::new();
    for (name, fact) in old.difference(new) {
        *lost.entry(name).or_default() += &format!("it was: {fact}\n");
    }
    let describe = |(name, was): (&String, String)| {
        let now = new.difference(old).filter(|(other, _)| other == name);
        Difference {
            name: name.clone(),
            details: now.fold(was, |text, (_, fact)| text + &format!("it is:  {fact}\n")),
        }
    };
    Ok(lost.into_iter().map(describe).collect())
}

/// Prints the differences, and counts those that are not listed and those that are only listed.
fn review(commit: &str, found: &[Difference]) -> usize {
    let mut intended: BTreeMap<_, _> = list::INTENDED
        .iter()
        .filter(|change| change.release == commit)
        .flat_map(|change| change.names.iter().map(|&name| (name, change.reason)))
        .collect();
    let mut faults = 0;
    for Difference { name, details } in found {
        if let Some(reason) = intended.remove(name.as_str()) {
            println!("{commit}: changed on purpose: {name}: {reason}");
        } else {
            println!("{commit}: BROKEN: {name}\n{}\n", details.trim_end());
            faults += 1;
        }
    }
    for name in intended.keys() {
        println!("{commit}: LISTED, BUT NOT FOUND: {name}");
    }
    faults + intended.len()
}

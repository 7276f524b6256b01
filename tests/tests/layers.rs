//! In each crate, the folders and files of `src` use each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use passmill_tests::repository;
use regex_lite::Regex;

/// The code of each module at the top of a crate, with that of those inside it.
type Sources = BTreeMap<String, String>;

fn code_in(path: &Path) -> String {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap().map(|it| it.unwrap());
        // The scaffold has links to the SDK.
        let own = entries.filter(|entry| !entry.file_type().unwrap().is_symlink());
        return own.map(|entry| code_in(&entry.path())).collect();
    } else if path.extension().is_none_or(|it| it != "rs") || path.ends_with("tests.rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|&line| line != "mod tests {");
    lines
        .flat_map(|line| [line.split("//").next().unwrap(), "\n"])
        .collect()
}

fn sources(package: &str) -> Sources {
    let entries = fs::read_dir(repository().join(package).join("src")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let name = |path: &Path| path.file_stem().unwrap().to_string_lossy().into_owned();
    paths.map(|path| (name(&path), code_in(&path))).collect()
}

/// The modules that lie on a circle, or between two.
fn circles(sources: &Sources) -> BTreeSet<&str> {
    let [paths, exports, words] = [
        r"[^$]crate::(\w+|\{[^;]*\})",
        r"\npub use (\w+)::([^;]*);",
        r"(?:^|[{,])\s*(\w+|\*)",
    ]
    .map(|pattern| Regex::new(pattern).unwrap());
    let first_words = |text| words.captures_iter(text).map(|it| it.extract::<1>().1[0]);
    let mut homes: BTreeMap<&str, &str> = sources.keys().map(|it| (&**it, &**it)).collect();
    for (_, [home, names]) in exports
        .captures_iter(&sources["lib"])
        .map(|it| it.extract())
    {
        homes.extend(first_words(names).map(|name| (name, home)));
    }
    let mut edges = BTreeSet::new();
    for (user, code) in sources.iter().filter(|(name, _)| *name != "lib") {
        let trees = paths.captures_iter(code).map(|it| it.extract::<1>().1[0]);
        let used = trees.flat_map(first_words);
        let used = used.filter_map(|name| homes.get(name).or(homes.get("*")));
        edges.extend(used.filter(|&used| used != user).map(|&it| (&**user, it)));
    }
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = edges.iter().copied().unzip();
        if users == used {
            return users;
        }
        edges.retain(|(from, to)| used.contains(from) && users.contains(to));
    }
}

#[test]
fn no_folders_form_a_circle() {
    let inside_core = ["bitcode", "interpret", "link", "reduce", "translate"];
    let others = ["ir-core", "pass-api", "pass-api/abi", "driver"].map(String::from);
    for package in inside_core
        .map(|it| format!("ir-core/{it}"))
        .iter()
        .chain(&others)
    {
        assert_eq!(circles(&sources(package)), BTreeSet::new(), "{package}");
    }
}

#[test]
fn a_use_in_the_wrong_direction_is_found() {
    for (package, user, addition) in [
        ("ir-core", "schema", " use crate::{Tables, Type};"),
        ("pass-api", "ir", " use crate::Builder;"),
        ("driver", "files", " use crate::pipeline::Job;"),
    ] {
        let mut sources = sources(package);
        *sources.get_mut(user).unwrap() += addition;
        assert!(circles(&sources).contains(user), "{package}");
    }
}

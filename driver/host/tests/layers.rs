//! The host's modules use each other in one direction only.
//!
//! A module uses another by importing from it, or by calling a method that the other gives `Run`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The path of a module from the crate's root.
type Module = Vec<String>;
type Sources = BTreeMap<Module, String>;

fn read_sources(folder: &Path, parent: &[String], sources: &mut Sources) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let mut module = parent.to_vec();
        module.extend((name != "mod" && name != "lib").then_some(name));
        if path.is_dir() {
            read_sources(&path, &module, sources);
        } else {
            sources.insert(module, fs::read_to_string(path).unwrap());
        }
    }
}

fn first_word(text: &str) -> &str {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap_or_default()
}

/// The parts of a file that are in an `impl Run`.
fn run_impls(source: &str) -> impl Iterator<Item = &str> {
    let impls = source.split("\nimpl").skip(1);
    let of_run = impls.filter(|text| text.trim_start_matches("<'a>").starts_with(" Run<"));
    of_run.map(|text| text.split("\n}").next().unwrap())
}

/// The methods that `text` calls on `receiver`.
fn members<'a>(text: &'a str, receiver: &str) -> impl Iterator<Item = &'a str> {
    let rests = text.split(receiver).skip(1);
    let members = rests.filter_map(|rest| rest.trim_start().strip_prefix('.'));
    members
        .filter(|rest| rest[first_word(rest).len()..].starts_with('('))
        .map(first_word)
}

fn imports(sources: &Sources, module: &Module) -> Vec<Module> {
    let mut found = Vec::new();
    for tree in sources[module].split("use ").skip(1) {
        let tree = tree.split(';').next().unwrap();
        let (stem, leaves) = tree.split_once('{').unwrap_or((tree, ""));
        for leaf in leaves.split(',') {
            let mut path = module.clone();
            for step in format!("{stem}{}", leaf.trim()).split("::") {
                match first_word(step) {
                    "crate" => path.clear(),
                    "super" => _ = path.pop(),
                    name if sources.contains_key(&[&path[..], &[name.into()]].concat()) => {
                        path.push(name.into())
                    }
                    _ => break,
                }
            }
            found.push(path);
        }
    }
    found
}

/// Who uses whom, among the children of each module and that module's own file.
fn dependencies(sources: &Sources) -> BTreeSet<(Module, Module)> {
    let mut homes = BTreeMap::new();
    for (module, source) in sources {
        let methods = run_impls(source).flat_map(|text| text.split(" fn ").skip(1));
        homes.extend(methods.map(|method| (first_word(method), module)));
    }
    let mut edges = BTreeSet::new();
    for (user, source) in sources {
        let called = run_impls(source).flat_map(|text| members(text, "self"));
        let called = called.chain(members(source, "run"));
        let called = called.filter_map(|method| homes.get(method).copied().cloned());
        for used in called.chain(imports(sources, user)).filter(|it| it != user) {
            let shared = user.iter().zip(&used).take_while(|(a, b)| a == b).count();
            let branch = |module: &Module| module.iter().take(shared + 1).cloned().collect();
            edges.insert((branch(user), branch(&used)));
        }
    }
    edges
}

/// The uses that lie on a circle, or between two.
fn circles(sources: &Sources) -> Vec<String> {
    let mut edges = dependencies(sources);
    loop {
        let before = edges.clone();
        edges.retain(|(user, used)| {
            before.iter().any(|edge| edge.0 == *used) && before.iter().any(|edge| edge.1 == *user)
        });
        if edges == before {
            let show = |(user, used): (Module, Module)| {
                format!("{} uses {}", user.join("::"), used.join("::"))
            };
            return edges.into_iter().map(show).collect();
        }
    }
}

fn sources() -> Sources {
    let mut sources = Sources::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    read_sources(&folder, &[], &mut sources);
    sources
}

#[test]
fn no_modules_form_a_circle() {
    assert_eq!(circles(&sources()), [""; 0]);
}

#[test]
fn a_use_in_the_wrong_direction_is_found() {
    for (module, addition, expected) in [
        ("base::shape", "use crate::run::Run;", "base uses run"),
        ("run::values", "run.guarantees(call)", "run uses topics"),
        (
            "run::changes",
            "\nimpl Run<'_> { fn up(&self) { self\n.uses(it) } }",
            "run::changes uses run::users",
        ),
    ] {
        let mut sources = sources();
        let module: Module = module.split("::").map(String::from).collect();
        *sources.get_mut(&module).unwrap() += addition;
        assert!(circles(&sources).contains(&expected.into()), "{expected}");
    }
}

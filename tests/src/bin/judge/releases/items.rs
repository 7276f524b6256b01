//! The public items of a crate, with their signatures, from rustdoc's JSON.
//!
//! Each fact is something that a user's code may rely on, so an addition only adds facts, unless it
//! breaks such code: a field of a struct that anyone can build, a variant of an exhaustive enum, or
//! an item that implementations of a trait must have. A renamed type parameter counts as a change.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::Facts;

/// Traits that stable Rust cannot name.
const INTERNAL_TRAITS: [&str; 3] = ["Freeze", "UnsafeUnpin", "StructuralPartialEq"];

pub(super) fn read(path: &Path) -> Result<Facts> {
    let docs: Value = serde_json::from_slice(&fs::read(path)?)?;
    let mut reader = Reader {
        docs: &docs,
        facts: Facts::new(),
        open_modules: Vec::new(),
    };
    let root = reader
        .find(&docs["root"])
        .context("rustdoc names no root")?;
    reader.item(name(root), root)?;
    Ok(reader.facts)
}

struct Reader<'a> {
    docs: &'a Value,
    facts: Facts,
    /// Modules may export each other.
    open_modules: Vec<&'a Value>,
}

impl<'a> Reader<'a> {
    fn find(&self, id: &Value) -> Option<&'a Value> {
        self.docs["index"].get(id.to_string())
    }

    fn find_all(&self, ids: &Value) -> Vec<&'a Value> {
        elements(ids).filter_map(|id| self.find(id)).collect()
    }

    fn note(&mut self, path: &str, fact: impl Into<String>) {
        self.facts.insert((path.to_owned(), fact.into()));
    }

    fn item(&mut self, path: &str, item: &'a Value) -> Result<()> {
        let (kind, inner) = variant(&item["inner"]);
        let is_exhaustive = !item["attrs"].to_string().contains("non_exhaustive");
        let parts: &[&str] = match kind {
            "module" => {
                self.exports(path, item)?;
                &[]
            }
            "struct" | "variant" => {
                self.fields(path, &inner["kind"], is_exhaustive)?;
                &["generics"]
            }
            "enum" => {
                let variants = self.members(path, &inner["variants"])?;
                if is_exhaustive && inner["has_stripped_variants"] == false {
                    self.note(path, format!("matched by {}", names(variants)));
                }
                &["generics"]
            }
            "trait" => {
                let mut members = self.members(path, &inner["items"])?;
                members.retain(|member| is_required(member));
                self.note(path, format!("implemented by {}", names(members)));
                if inner["is_dyn_compatible"] == true {
                    self.note(path, "usable with dyn");
                }
                &["generics", "bounds", "is_unsafe"]
            }
            "function" => {
                self.function(path, inner);
                return Ok(());
            }
            "struct_field" => {
                self.note(path, format!("field {}", self.spell(inner)));
                return Ok(());
            }
            "constant" | "assoc_const" | "static" | "type_alias" | "assoc_type" => {
                &["type", "generics", "bounds", "is_mutable"]
            }
            // The release's plugins, which are built on today's SDK, use the macros.
            "macro" | "proc_macro" | "extern_crate" => &[],
            _ => bail!("{path} is a `{kind}`, which this check does not know"),
        };
        let parts = parts.iter().map(|part| self.spell(&inner[part]));
        self.note(path, format!("{kind} {}", joined(parts)));
        let blocks = [&inner["impls"], &inner["implementations"]].map(|ids| self.find_all(ids));
        let mut blocks = blocks.into_iter().flatten();
        blocks.try_for_each(|block| self.implementation(path, &block["inner"]["impl"]))
    }

    fn members(&mut self, path: &str, ids: &Value) -> Result<Vec<&'a Value>> {
        let members = self.find_all(ids);
        for &member in &members {
            self.item(&format!("{path}::{}", name(member)), member)?;
        }
        Ok(members)
    }

    fn exports(&mut self, path: &str, module: &'a Value) -> Result<()> {
        if self.open_modules.contains(&&module["id"]) {
            return Ok(());
        }
        self.open_modules.push(&module["id"]);
        for item in self.find_all(&module["inner"]["module"]["items"]) {
            let Some(import) = item["inner"].get("use") else {
                self.item(&format!("{path}::{}", name(item)), item)?;
                continue;
            };
            let below = format!("{path}::{}", name(import));
            match (self.find(&import["id"]), import["is_glob"] == true) {
                (Some(target), false) => self.item(&below, target)?,
                (Some(target), true) => {
                    self.exports(path, target)?;
                    self.members(path, &target["inner"]["enum"]["variants"])?;
                }
                (None, is_glob) => {
                    let all = if is_glob { "all of " } else { "" };
                    self.note(&below, format!("{all}{}", self.resolve(import)));
                }
            }
        }
        self.open_modules.pop();
        Ok(())
    }

    fn fields(&mut self, path: &str, shape: &Value, is_exhaustive: bool) -> Result<()> {
        let (form, content) = variant(shape);
        let ids = content.get("fields").unwrap_or(content);
        let has_private =
            content["has_stripped_fields"] == true || elements(ids).any(Value::is_null);
        let fields = self.members(path, ids)?;
        if is_exhaustive && !has_private {
            self.note(path, format!("built as {form} of {}", names(fields)));
        }
        Ok(())
    }

    fn function(&mut self, path: &str, function: &Value) {
        let (signature, header) = (&function["sig"], &function["header"]);
        let inputs = elements(&signature["inputs"]).map(|input| {
            let receiver = if input[0] == "self" { "self: " } else { "" };
            format!("{receiver}{}", self.spell(&input[1]))
        });
        let fact = format!(
            "fn({}) -> {} {}",
            joined(inputs),
            self.spell(&signature["output"]),
            joined([&function["generics"], &header["abi"]].map(|part| self.spell(part))),
        );
        self.note(path, fact);
        for (key, value) in [
            ("is_const", true),
            ("is_unsafe", false),
            ("is_async", false),
        ] {
            if header[key] == value {
                self.note(path, format!("{key} = {value}"));
            }
        }
    }

    fn implementation(&mut self, path: &str, block: &Value) -> Result<()> {
        let of_trait = &block["trait"];
        if block["is_negative"] == true
            || !block["blanket_impl"].is_null()
            || INTERNAL_TRAITS.iter().any(|name| of_trait["path"] == *name)
        {
            return Ok(());
        }
        let subject = joined([&block["for"], &block["generics"]].map(|part| self.spell(part)));
        if of_trait.is_null() {
            for member in self.members(path, &block["items"])? {
                self.note(
                    &format!("{path}::{}", name(member)),
                    format!("of {subject}"),
                );
            }
            return Ok(());
        }
        let members = self.find_all(&block["items"]);
        let types = members
            .iter()
            .map(|member| self.spell(&member["inner"]["assoc_type"]["type"]));
        let fact = format!(
            "impl {} for {subject} {}",
            self.spell(of_trait),
            joined(types)
        );
        self.note(path, fact);
        Ok(())
    }

    /// The crate and name of what a reference means. Modules between them may be private.
    fn resolve(&self, reference: &Value) -> String {
        let path = &self.docs["paths"][reference["id"].to_string()]["path"];
        let path: Vec<_> = elements(path).filter_map(Value::as_str).collect();
        match path[..] {
            [library, .., name] => format!("{library}::{name}"),
            [library] => library.to_owned(),
            [] => self.spell(reference.get("path").unwrap_or(&reference["source"])),
        }
    }

    /// Any part of a signature, as text that does not depend on rustdoc's numbers or on imports.
    fn spell(&self, value: &Value) -> String {
        match value {
            Value::Null | Value::Bool(false) => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| self.spell(item)).collect();
                items.join(", ")
            }
            Value::Object(parts) if parts.contains_key("id") => {
                self.resolve(value) + &self.spell(&value["args"])
            }
            Value::Object(parts) => {
                joined(
                    parts
                        .iter()
                        .map(|(key, part)| match (key.as_str(), self.spell(part)) {
                            ("resolved_path" | "primitive" | "generic" | "type" | "args", text) => {
                                text
                            }
                            ("angle_bracketed", text) if !text.is_empty() => format!("<{text}>"),
                            (key, text) if !text.is_empty() || key == "tuple" => {
                                format!("{key}({text})")
                            }
                            _ => String::new(),
                        }),
                )
            }
            Value::Bool(true) | Value::Number(_) => value.to_string(),
        }
    }
}

/// Whether each implementation of a trait must have this member.
fn is_required(member: &Value) -> bool {
    match variant(&member["inner"]) {
        ("function", function) => function["has_body"] == false,
        ("assoc_const", constant) => constant["value"].is_null(),
        (_, other) => other["type"].is_null(),
    }
}

/// The name and content of a variant of one of rustdoc's enums.
fn variant(value: &Value) -> (&str, &Value) {
    match value.as_object().and_then(|object| object.iter().next()) {
        Some((name, content)) => (name, content),
        None => (value.as_str().unwrap_or_default(), &Value::Null),
    }
}

fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn name(item: &Value) -> &str {
    item["name"].as_str().unwrap_or_default()
}

fn names(items: Vec<&Value>) -> String {
    let mut names: Vec<_> = items.into_iter().map(name).collect();
    names.sort_unstable();
    format!("{{{}}}", names.join(", "))
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(", ")
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use passmill_tests::Run;

    use super::*;

    const SOURCE: &str = "
        mod inner {
            #[derive(Clone)] pub struct Open { pub a: u8 }
            pub struct Closed { pub b: u16, c: u32 }
            impl Closed { pub const fn get(&self, index: usize) -> Option<Open> { None } }
            impl std::ops::Deref for Closed { type Target = u32; fn deref(&self) -> &Self::Target { &0 } }
        }
        pub use inner::*;
        pub mod prelude { pub use crate::Open; pub use std::fmt::Debug; }
        pub enum Fixed { One(i8) }
        #[non_exhaustive] pub enum Growing { First }
        pub trait Pass { fn run(&self); fn name(&self) {} }
        pub fn each(items: impl Iterator<Item = char>) {}
        pub const LIMIT: i64 = 1;";

    fn facts(source: &str) -> Result<Facts> {
        let folder = tempfile::tempdir()?;
        Command::new("rustdoc")
            .args([
                "-",
                "--edition=2024",
                "--crate-name=sdk",
                "-Zunstable-options",
            ])
            .args(["--output-format=json", "-o"])
            .arg(folder.path())
            .env("RUSTC_BOOTSTRAP", "1")
            .succeed_with(source)?;
        read(&folder.path().join("sdk.json"))
    }

    #[test]
    fn what_breaks_a_user_loses_a_fact() -> Result<()> {
        let released = facts(SOURCE)?;
        for (old, new) in [
            ("pub const fn get", "const fn get"),
            ("const fn get", "fn get"),
            ("const fn get", "const unsafe fn get"),
            ("index: usize", "index: u64"),
            ("get(&self", "get(&mut self"),
            ("Option<Open>", "Option<Closed>"),
            ("#[derive(Clone)]", ""),
            ("pub a: u8", "pub a: u8, pub z: u8"),
            ("pub b: u16", "pub b: i16"),
            ("c: u32", "c: *const u32"),
            ("Target = u32", "Target = u64"),
            ("pub use crate::Open;", ""),
            ("pub use std::fmt::Debug;", ""),
            ("One(i8)", "One(i8), Two"),
            ("One(i8)", "One(i8, i8)"),
            ("First", "Second"),
            ("fn name(&self) {}", "fn name(&self);"),
            ("trait Pass", "trait Pass: Send"),
            ("Item = char", "Item = u8"),
            ("LIMIT: i64", "LIMIT: u64"),
        ] {
            let changed = facts(&SOURCE.replace(old, new))?;
            assert!(!released.is_subset(&changed), "{old} -> {new}");
        }
        Ok(())
    }

    #[test]
    fn additions_and_private_changes_lose_none() -> Result<()> {
        let changes = [
            ("inner", "moved"),
            ("index:", "at:"),
            ("c: u32", "d: u64, pub e: u8"),
            ("First", "First, Second"),
            ("fn run(&self);", "fn run(&self); fn more(&self) {}"),
            ("pub fn each", "pub fn new() {} pub const fn each"),
            ("Option<Open>", "core::option::Option<crate::Open>"),
        ];
        let changed = changes
            .iter()
            .fold(SOURCE.to_owned(), |text, (old, new)| text.replace(old, new));
        let (released, changed) = (facts(SOURCE)?, facts(&changed)?);
        assert_eq!(released.difference(&changed).next(), None);
        Ok(())
    }
}

//! A pass's options, layered from `[pass.NAME]`, a pipeline's step and `--set`.

use std::path::PathBuf;

use serde_json::Value as Json;

use super::tree::{Node, Table, Value};
use super::{Name, Span};
use crate::error::Result;

/// Option values, each with the place that set it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options(pub(super) Table);

/// One `--set PASS.KEY=VALUE`.
#[derive(Debug)]
pub(crate) struct Override {
    pub(crate) pass: Name,
    pub(crate) options: Options,
}

impl Override {
    /// The left side is a dotted TOML key, perhaps after `PLUGIN/`. The right side is a TOML value
    /// or else a plain string.
    pub(crate) fn parse(argument: &str) -> Result<Self> {
        let whole = Span::whole(Some("--set".to_owned()), argument.to_owned());
        let malformed = || whole.error("`--set` takes PASS.KEY=VALUE");
        let (path, value) = argument
            .split_once('=')
            .filter(|(path, _)| !path.contains('\n'))
            .ok_or_else(malformed)?;

        let span = whole.part(path.len() + 1..argument.len());
        let mut node = match Node::parse(&span) {
            Err(_) if !value.starts_with(['[', '{', '"', '\'']) => Node {
                value: Value::String(value.to_owned()),
                span,
            },
            parsed => parsed?,
        };

        // A slash needs quotes in a TOML key, which would be tiresome in a shell.
        let slash = path
            .find(['/', '"', '\''])
            .filter(|&at| path[at..].starts_with('/'));
        let (plugin, path) = path.split_at(slash.map_or(0, |at| at + 1));
        let dotted = whole.part(plugin.len()..argument.len());

        // With a stand-in value, the TOML parser splits the key into a chain of tables.
        let mut keys = Vec::new();
        let mut chain =
            Table::parse(&Name::argument(&format!("{path}=0")).span).map_err(|_| malformed())?;
        while let Some((key, inner)) = chain.0.pop() {
            keys.push(Name {
                span: dotted.part(key.span.range()),
                ..key
            });
            if let Value::Table(inner) = inner.value {
                chain = inner;
            }
        }
        for key in keys.drain(1.min(keys.len())..).rev() {
            node = Node {
                span: key.span.clone(),
                value: Value::Table(Table(vec![(key, node)])),
            };
        }
        match (keys.pop(), node.value) {
            (Some(pass), Value::Table(options)) => Ok(Self {
                pass: Name {
                    text: format!("{plugin}{}", pass.text),
                    span: whole.part(0..pass.span.range().end),
                },
                options: Options(options),
            }),
            _ => Err(malformed()),
        }
    }
}

impl Options {
    /// Lays `upper` over these options: tables merge key by key, and any other value replaces.
    pub(crate) fn overlay(&mut self, upper: &Self) {
        merge(&mut self.0, &upper.0);
    }

    /// The values as a JSON object.
    pub(crate) fn to_json(&self) -> serde_json::Map<String, Json> {
        table_to_json(&self.0)
    }

    /// Where the value at `path` starts, if it is a relative path.
    pub(crate) fn folder_of(&self, path: &[String]) -> PathBuf {
        let folder = self
            .locate(path)
            .map(|(_, value)| value.folder().to_owned());
        folder.unwrap_or_default()
    }

    /// Follows `path`, of keys and array indices, as far as it exists. Gives the last key on it
    /// and the place of the last value.
    pub(crate) fn locate<S: AsRef<str>>(&self, path: &[S]) -> Option<(&Name, &Span)> {
        let (first, rest) = path.split_first()?;
        let (key, node) = self.0.entry(first.as_ref())?;
        let (mut key, mut node) = (key, node);
        for step in rest.iter().map(S::as_ref) {
            let next = match &node.value {
                Value::Table(table) => table.entry(step).map(|(key, node)| (key, node)),
                Value::Array(items) => step
                    .parse()
                    .ok()
                    .and_then(|index: usize| Some((key, items.get(index)?))),
                _ => None,
            };
            let Some(next) = next else { break };
            (key, node) = next;
        }
        Some((key, &node.span))
    }
}

fn merge(lower: &mut Table, upper: &Table) {
    for (key, node) in &upper.0 {
        let Some(entry) = lower.0.iter_mut().find(|(name, _)| name.text == key.text) else {
            lower.0.push((key.clone(), node.clone()));
            continue;
        };
        match (&mut entry.1.value, &node.value) {
            (Value::Table(lower), Value::Table(upper)) => merge(lower, upper),
            _ => *entry = (key.clone(), node.clone()),
        }
    }
}

fn table_to_json(table: &Table) -> serde_json::Map<String, Json> {
    table
        .0
        .iter()
        .map(|(key, node)| (key.text.clone(), to_json(node)))
        .collect()
}

fn to_json(node: &Node) -> Json {
    match &node.value {
        Value::String(string) => string.as_str().into(),
        Value::Integer(integer) => (*integer).into(),
        Value::Float(float) => (*float).into(),
        Value::Boolean(boolean) => (*boolean).into(),
        Value::Array(items) => items.iter().map(to_json).collect(),
        Value::Table(table) => table_to_json(table).into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn layered(arguments: &[&str]) -> Json {
        let mut options = Options::default();
        for argument in arguments {
            options.overlay(&Override::parse(argument).unwrap().options);
        }
        options.to_json().into()
    }

    #[test]
    fn a_value_is_toml_or_else_a_string() {
        let arguments = [
            "p.a=true",
            "p.b=0x10",
            "p.c=base",
            "p.d='1'",
            "p.e=[1.5]",
            "p.f=",
            "p.g=x=y",
            "p.h=inf",
        ];
        let expected = json!({"a": true, "b": 16, "c": "base", "d": "1", "e": [1.5], "f": "", "g": "x=y", "h": "inf"});
        assert_eq!(layered(&arguments), expected);
    }

    #[test]
    fn tables_merge_and_arrays_replace() {
        let arguments = ["p.t={ a = 1, b = [1] }", "p.t.b=[2]", "p.t.'c.d'=3"];
        assert_eq!(
            layered(&arguments),
            json!({"t": {"a": 1, "b": [2], "c.d": 3}})
        );
    }

    #[test]
    fn a_plugins_name_needs_no_quotes() {
        for (argument, pass, key) in [
            ("acme/p.k=a/b", "acme/p", "k"),
            ("com.acme/p.k=1", "com.acme/p", "k"),
            ("'acme/p'.k=1", "acme/p", "k"),
            ("p.'a/b'=1", "p", "a/b"),
        ] {
            let set = Override::parse(argument).unwrap();
            assert_eq!(set.pass.text, pass);
            assert!(set.options.to_json().contains_key(key), "{argument}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_setting() {
        for argument in [
            "", "p", "p.k", "p=1", "=1", "p.=1", "#=1", "p.k=[1", "[p]\nk=1",
        ] {
            assert!(Override::parse(argument).is_err(), "{argument:?}");
        }
    }
}

//! TOML values that remember where they were written, so that any later check can point there.

use std::ops::RangeInclusive;

use toml::de::{DeTable, DeValue};

use super::{Name, Span};
use crate::error::{Error, Result};

/// A value and where it was written.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) value: Value,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    String(String),
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Array(Vec<Node>),
    Table(Table),
}

/// Keys and their values, in the order of the file.
#[derive(Clone, Debug, Default)]
pub(super) struct Table(pub(super) Vec<(Name, Node)>);

impl Table {
    /// Parses the TOML document in `text`.
    pub(super) fn parse(text: &Span) -> Result<Self> {
        let table = DeTable::parse(text.text()).map_err(|error| {
            text.part(error.span().unwrap_or_default())
                .error(error.message())
        })?;
        Self::convert(table.into_inner(), text)
    }

    fn convert(table: DeTable<'_>, text: &Span) -> Result<Self> {
        let mut entries = Vec::new();
        for (key, value) in table {
            let key = Name {
                span: text.part(key.span()),
                text: key.into_inner().into_owned(),
            };
            entries.push((key, Node::convert(value, text)?));
        }
        entries.sort_by_key(|(key, _)| key.span.range().start);
        Ok(Self(entries))
    }

    pub(super) fn entry(&self, key: &str) -> Option<&(Name, Node)> {
        self.0.iter().find(|(name, _)| name.text == key)
    }

    /// The values of `keys`, which are all the keys that this table may have.
    pub(super) fn fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&Node>; N]> {
        match self
            .0
            .iter()
            .find(|(key, _)| !keys.contains(&key.text.as_str()))
        {
            Some((unknown, _)) => Err(unknown.unknown("key", keys)),
            None => Ok(keys.map(|key| self.entry(key).map(|(_, node)| node))),
        }
    }
}

impl Node {
    /// Parses the single TOML value in `text`.
    pub(super) fn parse(text: &Span) -> Result<Self> {
        let value = DeValue::parse(text.text()).map_err(|error| {
            text.part(error.span().unwrap_or_default())
                .error(error.message())
        })?;
        Self::convert(value, text)
    }

    // The TOML parser limits the depth.
    fn convert(value: toml::Spanned<DeValue<'_>>, text: &Span) -> Result<Self> {
        let span = text.part(value.span());
        let value = match value.into_inner() {
            DeValue::String(string) => Value::String(string.into_owned()),
            DeValue::Datetime(_) => Value::String(span.text().to_owned()),
            DeValue::Boolean(boolean) => Value::Boolean(boolean),
            DeValue::Integer(integer) => {
                match i64::from_str_radix(integer.as_str(), integer.radix()) {
                    Ok(integer) => Value::Integer(integer),
                    Err(_) => {
                        return Err(span.error("an integer must fit in 64 bits with its sign"));
                    }
                }
            }
            DeValue::Float(float) => match float.as_str().parse::<f64>() {
                Ok(float) if float.is_finite() => Value::Float(float),
                _ => return Err(span.error("a number must be finite")),
            },
            DeValue::Array(items) => {
                let items = items.into_iter().map(|item| Self::convert(item, text));
                Value::Array(items.collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Value::Table(Table::convert(table, text)?),
        };
        Ok(Self { value, span })
    }

    /// The error for a value of the wrong type.
    pub(super) fn mismatch(&self, expected: &str) -> Error {
        let found = match self.value {
            Value::String(_) => "a string",
            Value::Integer(_) => "an integer",
            Value::Float(_) => "a float",
            Value::Boolean(_) => "a boolean",
            Value::Array(_) => "an array",
            Value::Table(_) => "a table",
        };
        self.span
            .error(format_args!("expected {expected}, found {found}"))
    }

    pub(super) fn string(&self) -> Result<Name> {
        match &self.value {
            Value::String(text) => Ok(Name {
                text: text.clone(),
                span: self.span.clone(),
            }),
            _ => Err(self.mismatch("a string")),
        }
    }

    pub(super) fn boolean(&self) -> Result<bool> {
        match self.value {
            Value::Boolean(boolean) => Ok(boolean),
            _ => Err(self.mismatch("`true` or `false`")),
        }
    }

    pub(super) fn integer_in(&self, range: RangeInclusive<u32>) -> Result<u32> {
        let expected = format!("an integer from {} to {}", range.start(), range.end());
        let Value::Integer(integer) = self.value else {
            return Err(self.mismatch(&expected));
        };
        let valid = u32::try_from(integer)
            .ok()
            .filter(|integer| range.contains(integer));
        valid.ok_or_else(|| {
            self.span
                .error(format_args!("expected {expected}, found {integer}"))
        })
    }

    pub(super) fn array(&self) -> Result<&[Node]> {
        match &self.value {
            Value::Array(items) => Ok(items),
            _ => Err(self.mismatch("an array")),
        }
    }

    pub(super) fn table(&self) -> Result<&Table> {
        match &self.value {
            Value::Table(table) => Ok(table),
            _ => Err(self.mismatch("a table")),
        }
    }
}

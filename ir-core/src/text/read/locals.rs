//! The names of one function's values, which can be used before they are defined.

use std::borrow::Cow;

use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use super::cursor::Name;
use super::error::{Error, Result};
use crate::ir::{name_hash, widen};
use crate::{Type, Value};

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) struct Local {
    /// A placeholder, or an unplaced block, while it is not defined.
    pub(super) value: Value,
    pub(super) ty: Type,
    /// Its position in `Locals::forwards` plus one, while it is not defined.
    forward: Option<std::num::NonZeroU32>,
}

/// The first use of a name that was not defined at that point.
struct Forward {
    offset: usize,
    definition: Option<Value>,
}

/// How a definition relates to what went before.
pub(super) enum Definition {
    New,
    /// It was used as this, at this offset.
    Awaited(Local, usize),
    Repeated,
}

#[derive(Default)]
pub(super) struct Locals<'s> {
    named: NamedLocals<'s>,
    dense: Vec<Option<Local>>,
    /// Holds the numbers from `dense_limit` on.
    sparse: FxHashMap<u32, Option<Local>>,
    dense_limit: usize,
    forwards: Vec<Forward>,
    has_placeholders: bool,
    pub(super) next_number: u32,
}

impl<'s> Locals<'s> {
    /// Gets ready for a function whose text has this length.
    pub(super) fn reset(&mut self, text_len: usize) {
        self.named.clear(text_len);
        self.dense.clear();
        self.sparse = FxHashMap::default();
        self.forwards.clear();
        (self.dense_limit, self.has_placeholders, self.next_number) = (text_len / 8, false, 0);
    }

    /// What `name` stands for, if it has been defined or used.
    #[inline]
    pub(super) fn get(&self, name: &Name<'_>) -> Option<Local> {
        match name {
            &Name::Number(number) => *self
                .dense
                .get(number as usize)
                .or_else(|| self.sparse.get(&number))?,
            Name::Text(text) => self.named.get(text),
        }
    }

    /// A short cut of `get` that knows only the low numbers, which most operands have.
    #[inline(always)]
    pub(super) fn get_numbered(&self, number: u32) -> Option<Local> {
        *self.dense.get(number as usize)?
    }

    #[inline(always)]
    fn slot(&mut self, name: Name<'s>) -> &mut Option<Local> {
        match name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                let number = number as usize;
                if self.dense.len() <= number {
                    self.dense.resize((number + 64).min(self.dense_limit), None);
                }
                &mut self.dense[number]
            }
            Name::Number(number) => self.sparse.entry(number).or_default(),
            Name::Text(text) => self.named.slot(text),
        }
    }

    /// Notes the first use of a name that is not defined yet. Without `block`, it stands for a
    /// placeholder until `resolve`.
    pub(super) fn await_definition(
        &mut self,
        name: Name<'s>,
        ty: Type,
        offset: usize,
        block: Option<Value>,
    ) -> Value {
        self.has_placeholders |= block.is_none();
        let value = block.unwrap_or(Value::placeholder(self.forwards.len()));
        self.forwards.push(Forward {
            offset,
            definition: None,
        });
        let forward = std::num::NonZeroU32::new(self.forwards.len() as u32);
        *self.slot(name) = Some(Local { value, ty, forward });
        value
    }

    #[inline(always)]
    pub(super) fn define(&mut self, name: Name<'s>, value: Value, ty: Type) -> Definition {
        match self.slot(name).replace(Local {
            value,
            ty,
            forward: None,
        }) {
            None => Definition::New,
            Some(
                used @ Local {
                    forward: Some(position),
                    ..
                },
            ) => {
                let forward = &mut self.forwards[position.get() as usize - 1];
                forward.definition = Some(value);
                Definition::Awaited(used, forward.offset)
            }
            Some(_) => Definition::Repeated,
        }
    }

    /// Requires that every name that was used is defined.
    pub(super) fn check_defined(&self) -> Result<()> {
        match self
            .forwards
            .iter()
            .find(|forward| forward.definition.is_none())
        {
            Some(forward) => Err(Error::new(
                forward.offset,
                "this value or label is not defined",
            )),
            None => Ok(()),
        }
    }

    /// Replaces placeholders by their definitions.
    pub(super) fn resolve(&self, values: &mut [Value]) {
        if !self.has_placeholders {
            return;
        }
        for value in values {
            if let Some(definition) = value
                .as_placeholder()
                .and_then(|position| self.forwards[position].definition)
            {
                *value = definition;
            }
        }
    }
}

/// A map whose entries lie in the order of definition. Most uses are of recent values, so this
/// stays in the processor's cache however large the function is.
#[derive(Default)]
struct NamedLocals<'s> {
    /// A name's hash, and its position in `entries`.
    index: HashTable<(u32, u32)>,
    entries: Vec<(Cow<'s, [u8]>, Option<Local>)>,
}

impl<'s> NamedLocals<'s> {
    fn clear(&mut self, text_len: usize) {
        // Clearing takes time in proportion to the capacity that a larger function has left.
        if self.index.capacity() > text_len {
            self.index = HashTable::new();
        }
        self.index.clear();
        self.entries.clear();
    }

    #[inline]
    fn position(&self, hash: u32, name: &[u8]) -> Option<usize> {
        let is_match = |&(other, position): &(u32, u32)| {
            other == hash && self.entries[position as usize].0 == name
        };
        self.index
            .find(widen(hash), is_match)
            .map(|&(_, position)| position as usize)
    }

    fn get(&self, name: &[u8]) -> Option<Local> {
        self.entries[self.position(name_hash(name), name)?].1
    }

    fn slot(&mut self, name: Cow<'s, [u8]>) -> &mut Option<Local> {
        let hash = name_hash(&name);
        let position = self.position(hash, &name).unwrap_or_else(|| {
            let entry = (hash, self.entries.len() as u32);
            self.index
                .insert_unique(widen(hash), entry, |&(hash, _)| widen(hash));
            self.entries.push((name, None));
            self.entries.len() - 1
        });
        &mut self.entries[position].1
    }
}

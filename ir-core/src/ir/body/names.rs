//! The names of parameters, blocks and instructions.

use rustc_hash::FxHashMap;

use super::Body;
use crate::ir::strings::unique_name;
use crate::{Arg, Block, Inst, Value, ValueKind};

/// Where a name is in `Names::bytes`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Name(u32);

impl Name {
    pub(super) const NONE: Self = Self(u32::MAX);
}

#[derive(Clone, Default)]
pub(super) struct Names {
    /// Each name is four bytes of length, and then its bytes.
    bytes: Vec<u8>,
    /// Built when a pass first names a value.
    holders: Option<FxHashMap<Box<[u8]>, Value>>,
    counter: u32,
}

impl Names {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
    }

    #[inline]
    fn get(&self, name: Name) -> &[u8] {
        let entry = self
            .bytes
            .get(name.0 as usize..)
            .and_then(<[u8]>::split_first_chunk);
        entry.map_or(&[], |(len, rest)| {
            &rest[..u32::from_le_bytes(*len) as usize]
        })
    }

    fn push(&mut self, bytes: &[u8]) -> Name {
        if bytes.is_empty() {
            return Name::NONE;
        }
        let name = Name(self.bytes.len() as u32);
        self.bytes
            .extend_from_slice(&(bytes.len() as u32).to_le_bytes());
        self.bytes.extend_from_slice(bytes);
        name
    }
}

impl Body {
    /// The name of a parameter, block or instruction. It is empty for any other value, and for
    /// one that is printed as a number.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> &[u8] {
        self.names.get(self.name_of(value.into()))
    }

    /// Whether [`name`](Self::name) is not empty.
    #[inline(always)]
    pub(crate) fn is_named(&self, value: impl Into<Value>) -> bool {
        self.name_of(value.into()) != Name::NONE
    }

    #[inline(always)]
    fn name_of(&self, value: Value) -> Name {
        match value.kind() {
            ValueKind::Inst(inst) => self.insts[inst.index()].name,
            ValueKind::Arg(arg) => self.args[arg.index()].name,
            ValueKind::Block(block) => self.blocks[block.index()].name,
            ValueKind::Const(_) | ValueKind::Metadata(_) => Name::NONE,
        }
    }

    /// Names a parameter, block or instruction. A name that is taken gets a suffix, and an empty
    /// one removes the name.
    pub fn set_name(&mut self, value: impl Into<Value>, name: &[u8]) {
        let value = value.into();
        // With AVX-512, `memcmp` is very slow on empty slices, since those point to no page.
        let is_same = match name {
            [] => !self.is_named(value),
            _ => self.name(value) == name,
        };
        if !value.is_local() || is_same {
            return;
        }
        self.note_edit(false);
        if name.is_empty() && self.names.holders.is_none() {
            return self.set_unique_name(value, name);
        }
        let mut holders = self
            .names
            .holders
            .take()
            .unwrap_or_else(|| self.name_holders());
        holders.remove(self.name(value));
        let name = unique_name(name, &mut self.names.counter, |name| {
            holders.contains_key(name)
        });
        self.set_unique_name(value, &name);
        if !name.is_empty() {
            holders.insert(name.into(), value);
        }
        self.names.holders = Some(holders);
    }

    /// Sets a name that the caller knows to be free.
    #[inline]
    pub(crate) fn set_unique_name(&mut self, value: Value, name: &[u8]) {
        let name = self.names.push(name);
        match value.kind() {
            ValueKind::Inst(inst) => self.insts[inst.index()].name = name,
            ValueKind::Arg(arg) => self.args[arg.index()].name = name,
            ValueKind::Block(block) => self.blocks[block.index()].name = name,
            ValueKind::Const(_) | ValueKind::Metadata(_) => {}
        }
    }

    fn name_holders(&self) -> FxHashMap<Box<[u8]>, Value> {
        let args = (0..self.args.len()).map(|index| Value::from(Arg::new(index)));
        let blocks = (0..self.blocks.len()).map(|index| Block::new(index).into());
        let insts = (0..self.insts.len()).map(|index| Inst::new(index).into());
        let named = args
            .chain(blocks)
            .chain(insts)
            .filter(|&value| !self.name(value).is_empty());
        named
            .map(|value| (self.name(value).into(), value))
            .collect()
    }
}

//! What is often asked of a set of attributes, worked out when the set is made.

use super::{AttrData, AttrValue};
use crate::schema::{Access, AttrKind, AttrRole, Effects, MemoryEffects};

#[derive(Clone, PartialEq, Eq)]
pub(super) struct AttrSummary {
    /// The [`kind_bit`] of each. Most searches are for what is absent, and a GPU's sets are long.
    kinds: u128,
    pub(super) effects: Effects,
    pub(super) memory: MemoryEffects,
}

impl AttrSummary {
    pub(super) fn of<'a>(attrs: impl Iterator<Item = &'a AttrData> + Clone) -> Self {
        let of_role = |role| match role {
            AttrRole::Promises(effects) | AttrRole::Limits(effects) => effects,
            _ => Effects::empty(),
        };
        let kinds = attrs.clone().filter_map(AttrData::kind);
        let roles = attrs.clone().filter_map(AttrData::role);
        Self {
            kinds: kinds.fold(0, |all, kind| all | kind_bit(kind)),
            effects: roles.map(of_role).collect(),
            memory: memory(attrs),
        }
    }

    #[inline]
    pub(super) fn may_have(&self, kind: AttrKind) -> bool {
        self.kinds & kind_bit(kind) != 0
    }
}

fn kind_bit(kind: AttrKind) -> u128 {
    1 << (kind as u32 % u128::BITS)
}

fn memory<'a>(attrs: impl Iterator<Item = &'a AttrData>) -> MemoryEffects {
    // Of several that answer one question, LLVM keeps one. Which depends on whether each was
    // written in a group, so only what all of them say holds.
    let (mut stated, mut access, mut places) = (None, None, None);
    for attr in attrs {
        let (answer, effects) = match (attr, attr.kind().and_then(AttrKind::memory_limit)) {
            (&AttrData::Known(_, AttrValue::Memory(effects)), _) => (&mut stated, effects),
            (AttrData::Known(AttrKind::Memory, _), _) => (&mut stated, MemoryEffects::ANY),
            (_, Some(limit)) if limit.anywhere() == Access::all() => (&mut places, limit),
            (_, Some(limit)) => (&mut access, limit),
            (_, None) => continue,
        };
        *answer = Some(effects.union(answer.unwrap_or(effects)));
    }
    let by_keywords = access
        .into_iter()
        .chain(places)
        .reduce(MemoryEffects::intersection);
    let either = stated.into_iter().chain(by_keywords);
    either
        .reduce(MemoryEffects::union)
        .unwrap_or(MemoryEffects::ANY)
}

//! `memory(...)`, and the keywords that came before it. A parameter still has three of those.

use super::Attrs;
use crate::schema::AttrKind::{self, *};
use crate::schema::{Access, AttrRole, Location, MemoryEffects};
use crate::{Attr, AttrData, AttrValue};

/// The keywords for what is done, and those for where. The strongest of each comes first.
const KEYWORDS: [[AttrKind; 3]; 2] = [
    [ReadNone, ReadOnly, WriteOnly],
    [ArgMemOnly, InaccessibleMemOnly, InaccessibleMemOrArgMemOnly],
];

fn limit(keyword: AttrKind) -> MemoryEffects {
    keyword.memory_limit().unwrap_or(MemoryEffects::ANY)
}

/// The fewest keywords that say as much of `effects` as keywords can.
fn keywords(effects: MemoryEffects) -> impl Iterator<Item = AttrKind> {
    let holds = move |&keyword: &AttrKind| effects.is_within(limit(keyword));
    let groups = KEYWORDS
        .into_iter()
        .take(if effects == MemoryEffects::NONE { 1 } else { 2 });
    groups.filter_map(move |group| group.into_iter().find(holds))
}

fn of_keywords(keywords: impl Iterator<Item = AttrKind>) -> MemoryEffects {
    keywords
        .map(limit)
        .fold(MemoryEffects::ANY, MemoryEffects::intersection)
}

impl Attrs<'_> {
    /// What stands for `kind`, which is not in the list.
    pub(super) fn find_memory(&self, kind: AttrKind) -> Option<Attr> {
        let effects = self.effects();
        if kind == Memory {
            let stated = AttrData::Known(Memory, AttrValue::Memory(effects));
            return (self.is_whole && effects != MemoryEffects::ANY)
                .then(|| self.tables.intern_attr(stated));
        }
        let applies = self.is_whole || KEYWORDS[0].contains(&kind);
        let implies = |&stronger: &AttrKind| limit(stronger).is_within(limit(kind));
        let sources = KEYWORDS
            .into_iter()
            .flatten()
            .rev()
            .filter(implies)
            .chain([Memory]);
        let mut found = sources.filter_map(|source| self.of_kind(source));
        found
            .next()
            .filter(|_| applies && effects.is_within(limit(kind)))
    }

    /// Whoever removes a keyword takes keywords for all there is, so only what the others say stays.
    pub(super) fn remove_memory(&mut self, kind: AttrKind) {
        if !self.is_whole && !KEYWORDS[0].contains(&kind) {
            return;
        }
        let is_kept = |&keyword: &AttrKind| !limit(keyword).is_within(limit(kind));
        if self.of_kind(Memory).is_none() {
            return self.remove_kinds(|other| other.role() == AttrRole::Memory && !is_kept(&other));
        }
        let effects = self.effects();
        let left = of_keywords(keywords(effects).filter(is_kept));
        if left != effects || kind == Memory {
            self.set_memory(left);
        }
    }

    /// A function that writes nothing also frees nothing.
    pub(super) fn allow_writes_if_none(&mut self) {
        if !self.effects().anywhere().contains(Access::WRITE) {
            self.remove_memory(ReadOnly);
        }
    }

    pub(super) fn add_memory(&mut self, attr: Attr) {
        let is_alone =
            !(self.list.iter()).any(|&old| self.tables.attr(old).role() == Some(AttrRole::Memory));
        match *self.tables.attr(attr) {
            AttrData::Known(_, AttrValue::Memory(effects)) if self.is_whole => {
                self.set_memory(effects)
            }
            AttrData::Known(keyword, _)
                if !is_alone && (self.is_whole || KEYWORDS[0].contains(&keyword)) =>
            {
                self.set_memory(self.effects().intersection(limit(keyword)));
            }
            _ => self.put(attr),
        }
    }

    /// States `effects`, or as much of them as the module's LLVM can.
    fn set_memory(&mut self, mut effects: MemoryEffects) {
        let (tables, dialect) = (self.tables, self.tables.dialect);
        let is_memory = |&attr: &Attr| tables.attr(attr).role() == Some(AttrRole::Memory);
        let position = self
            .list
            .iter()
            .position(is_memory)
            .unwrap_or(self.list.len());
        self.list.retain(|attr| !is_memory(attr));
        let spelled: Vec<AttrData> = if effects == MemoryEffects::ANY {
            Vec::new()
        } else if self.is_whole && dialect.all_read(Memory.versions()) {
            if !dialect.all_read(effects.versions()) {
                effects =
                    effects.without_locations(|location| !dialect.all_read(location.versions()));
            }
            vec![AttrData::Known(Memory, AttrValue::Memory(effects))]
        } else {
            keywords(effects).map(AttrData::from).collect()
        };
        let spelled = spelled.into_iter().map(|data| tables.intern_attr(data));
        self.list.splice(position..position, spelled);
    }
}

impl MemoryEffects {
    /// These effects for an LLVM that does not tell some locations apart. It has `errno` among
    /// the other memory, and a target's state among the inaccessible.
    fn without_locations(self, is_missing: impl Fn(Location) -> bool) -> Self {
        let missing = || {
            Location::ALL
                .into_iter()
                .filter(|&location| is_missing(location))
        };
        let widened = missing().fold(self, |all, location| {
            let home = match location {
                Location::Errno => Location::Other,
                _ => Location::Inaccessible,
            };
            all.with(home, all.at(home) | self.at(location))
        });
        missing().fold(widened, |all, location| {
            all.with(location, widened.at(Location::Other))
        })
    }
}

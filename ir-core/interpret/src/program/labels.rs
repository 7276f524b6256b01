//! The metadata by which two accesses promise not to overlap.
//!
//! Generated inputs know nothing of types, so they can break these promises where no real caller
//! does. Each byte therefore remembers the labels with which it was read and written. This is
//! stricter than LangRef, which is safe: a run that breaks a promise is only left out.

use passmill_ir::{Body, Inst, Md, MdNode, Tables};
use rustc_hash::FxHashMap;

/// How many levels of a type are followed. Metadata can form a cycle.
const MOST_LEVELS: usize = 64;

/// What an access promises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    tbaa: Option<MdNode>,
    scopes: Option<MdNode>,
    noalias: Option<MdNode>,
    /// Nothing writes these bytes.
    is_invariant: bool,
}

impl Label {
    pub(crate) const INVARIANT: Self = Self {
        tbaa: None,
        scopes: None,
        noalias: None,
        is_invariant: true,
    };

    pub(super) fn of(tables: &Tables, body: &Body, inst: Inst) -> Self {
        let mut label = Self::default();
        for attachment in body.attachments(inst) {
            match tables.bytes(attachment.kind) {
                b"tbaa" => label = label.typed(tables, attachment.node),
                b"alias.scope" => label.scopes = Some(attachment.node),
                b"noalias" => label.noalias = Some(attachment.node),
                b"invariant.load" | b"invariant.group" => label.is_invariant = true,
                _ => {}
            }
        }
        label
    }

    fn typed(self, tables: &Tables, tag: MdNode) -> Self {
        let is_constant = tables.md_node(tag).fields().len() == 4
            && number(tables, operand(tables, tag, 3)) == Some(1);
        Self {
            tbaa: Some(tag),
            is_invariant: self.is_invariant || is_constant,
            ..self
        }
    }

    /// The offset, size and label of each field in the `!tbaa.struct` of a copy.
    pub(super) fn of_fields(tables: &Tables, body: &Body, inst: Inst) -> Vec<(u64, u64, Self)> {
        let kind = tables.find_str("tbaa.struct");
        let Some(list) = kind.and_then(|kind| body.attachment(inst, kind)) else {
            return Vec::new();
        };
        let operands: Vec<Md> = tables.md_node(list).operands().collect();
        let field = |field: &[Md]| {
            let label = Self::default().typed(tables, field[2].as_node()?);
            Some((number(tables, field[0])?, number(tables, field[1])?, label))
        };
        operands.chunks_exact(3).filter_map(field).collect()
    }

    fn excludes(self, tables: &Tables, other: Self) -> bool {
        let differ = |(first, second)| {
            first != second && !contains(tables, first, second) && !contains(tables, second, first)
        };
        self.is_invariant
            || other.is_invariant
            || self.tbaa.zip(other.tbaa).is_some_and(differ)
            || self.is_outside(tables, other)
            || other.is_outside(tables, self)
    }

    /// Whether in some domain `other` is said not to alias any scope that this is in.
    fn is_outside(self, tables: &Tables, other: Self) -> bool {
        let Some((scopes, noalias)) = self.scopes.zip(other.noalias) else {
            return false;
        };
        let members = |list| tables.md_node(list).operands().filter_map(Md::as_node);
        let domain = |scope| operand(tables, scope, 1);
        members(scopes).any(|chosen| {
            let mut peers = members(scopes).filter(|&scope| domain(scope) == domain(chosen));
            peers.all(|scope| members(noalias).any(|excluded| excluded == scope))
        })
    }
}

fn operand(tables: &Tables, node: MdNode, position: usize) -> Md {
    let operand = tables.md_node(node).operands().nth(position);
    operand.unwrap_or(Md::Null)
}

fn number(tables: &Tables, operand: Md) -> Option<u64> {
    match operand {
        Md::Const(constant) => tables.const_as_u64(constant),
        _ => None,
    }
}

/// Whether the path of the tag `outer` goes through what the tag `inner` names.
fn contains(tables: &Tables, outer: MdNode, inner: MdNode) -> bool {
    let start = |tag| match operand(tables, tag, 0) {
        Md::Node(base) => (base, number(tables, operand(tables, tag, 2)).unwrap_or(0)),
        _ => (tag, 0),
    };
    let step = |&(ty, offset): &(MdNode, u64)| {
        let operands: Vec<Md> = tables.md_node(ty).operands().skip(1).collect();
        operands.chunks(2).rev().find_map(|field| {
            let begin = field.get(1).and_then(|&it| number(tables, it)).unwrap_or(0);
            Some((field[0].as_node()?, offset.checked_sub(begin)?))
        })
    };
    let mut path = std::iter::successors(Some(start(outer)), step).take(MOST_LEVELS);
    path.any(|place| place == start(inner))
}

/// The sets of accesses that bytes have had, by number. Number 0 is the empty set.
#[derive(Default)]
pub(crate) struct Histories {
    sets: Vec<Vec<(Label, bool)>>,
    steps: FxHashMap<(u32, Label, bool), Option<u32>>,
}

impl Histories {
    /// The history after one more access, unless that breaks a promise.
    #[inline]
    pub(crate) fn after(
        &mut self,
        tables: &Tables,
        history: u32,
        label: Label,
        is_write: bool,
    ) -> Option<u32> {
        let sets = &mut self.sets;
        let step = self.steps.entry((history, label, is_write));
        *step.or_insert_with(|| {
            let earlier = history.checked_sub(1);
            let mut set = earlier.map_or(Vec::new(), |it| sets[it as usize].clone());
            if set.contains(&(label, is_write)) {
                return Some(history);
            }
            let clashes = |&(other, wrote): &(Label, bool)| {
                (wrote || is_write) && label.excludes(tables, other)
            };
            set.push((label, is_write));
            if set.iter().any(clashes) {
                return None;
            }
            sets.push(set);
            Some(sets.len() as u32)
        })
    }
}

//! What `!tbaa`, `!alias.scope` and `!noalias` say of two accesses.

use smallvec::SmallVec;

use super::{Code, Place};
use crate::{AttrKind, Inst, Md, MdField, MdNode, Tables};

/// How deep types are followed. They are not verified, and may form a cycle.
const MOST_DEPTH: usize = 64;
/// Longer lists of scopes are not compared.
const MOST_SCOPES: usize = 256;

impl Code<'_> {
    pub(super) fn tags_tell_apart(&self, a: Inst, place: &Place) -> bool {
        let Some(b) = place.region.access else {
            return false;
        };
        let tag = |inst| Tag::read(self.tables, self.attachment(inst, "tbaa")?);
        let by_type = || tag(a)?.may_alias(self.tables, tag(b)?);
        let by_scope = || self.excludes(a, b) == Some(true) || self.excludes(b, a) == Some(true);
        // That sanitizer is there to find the accesses whose tags are wrong.
        by_type() == Some(false) && !self.has_attr(AttrKind::SanitizeType)
            || place.has_scopes && by_scope()
    }

    /// Whether the place's access has a list of scopes that counts.
    pub(super) fn is_scoped(&self, place: &Place) -> bool {
        let has = |kind| {
            place
                .region
                .access
                .and_then(|it| self.attachment(it, kind))
                .is_some()
        };
        place.has_scopes && (has("alias.scope") || has("noalias"))
    }

    /// Whether `call` may start anew a scope that the place's access names. What the scopes say
    /// holds only from there on, and not of an earlier iteration of a loop.
    pub(super) fn starts_scope_of(&self, call: Inst, place: &Place) -> bool {
        let callee = self.body.called_symbol(self.tables, call);
        let name = callee.map(|callee| self.tables.symbol_name_bytes(callee));
        if name != Some(b"llvm.experimental.noalias.scope.decl") || !self.is_scoped(place) {
            return false;
        }
        let declared = self.body.operands(call)[0].as_md_node();
        let scope = declared.and_then(|list| self.tables.md_node(list).fields().first());
        let lists =
            ["alias.scope", "noalias"].map(|kind| self.attachment(place.region.access?, kind));
        let mut lists = lists
            .into_iter()
            .flatten()
            .map(|list| self.tables.md_node(list).fields());
        lists.any(|list| list.len() > MOST_SCOPES || scope.is_none_or(|scope| list.contains(scope)))
    }

    /// Whether, in some domain, all scopes of `b` are among those that `a` does not alias.
    fn excludes(&self, a: Inst, b: Inst) -> Option<bool> {
        let list = |inst, kind| {
            let fields = self.tables.md_node(self.attachment(inst, kind)?).fields();
            (fields.len() <= MOST_SCOPES).then_some(fields)
        };
        let (excluded, scopes) = (list(a, "noalias")?, list(b, "alias.scope")?);
        let domain = |scope: &MdField| node_at(self.tables, scope.value().as_node()?, 1);
        let allowed = scopes.iter().filter(|scope| !excluded.contains(scope));
        let open: SmallVec<[_; 8]> = allowed.map(domain).collect();
        let mut domains = scopes.iter().map(domain);
        Some(domains.any(|it| it.is_some() && !open.contains(&it)))
    }
}

/// An access of the scalar type `access`, at `offset` in an object of the type `base`.
#[derive(Clone, Copy)]
struct Tag {
    base: MdNode,
    access: MdNode,
    offset: u64,
}

impl Tag {
    /// Only the usual format is understood, in which a type starts with its name.
    fn read(tables: &Tables, node: MdNode) -> Option<Self> {
        let (base, access) = (node_at(tables, node, 0)?, node_at(tables, node, 1)?);
        let offset = number_at(tables, node, 2)?;
        (node_at(tables, access, 0).is_none()).then_some(Self {
            base,
            access,
            offset,
        })
    }

    /// `None` if the tags are malformed, or from type systems that do not know each other.
    fn may_alias(self, tables: &Tables, other: Self) -> Option<bool> {
        let ancestors =
            |ty| std::iter::successors(Some(ty), |&ty| node_at(tables, ty, 1)).take(MOST_DEPTH);
        let common =
            ancestors(self.access).find(|&ty| ancestors(other.access).any(|it| it == ty))?;
        let found = self.may_hold(tables, other, common)?;
        Some(
            found
                .or(other.may_hold(tables, self, common)?)
                .unwrap_or(false),
        )
    }

    /// If the object of `inner` can be part of that of `self`, whether the accesses may then meet.
    fn may_hold(self, tables: &Tables, inner: Self, common: MdNode) -> Option<Option<bool>> {
        if self.base == self.access && self.access == common {
            return Some(Some(true));
        }
        let (mut ty, mut offset) = (self.base, self.offset);
        for _ in 0..MOST_DEPTH {
            if ty == inner.base {
                let is_whole = ty == self.access || inner.base == inner.access;
                return Some(Some(is_whole || offset == inner.offset));
            }
            // After the name come pairs of a type and an offset. A scalar's one pair is its parent.
            let count = tables.md_node(ty).fields().len() / 2;
            if count == 0 {
                return Some(None);
            }
            let start = |pair: usize| number_at(tables, ty, 2 * pair + 2).unwrap_or(0);
            let pair = (0..count)
                .take_while(|&pair| start(pair) <= offset)
                .last()?;
            (ty, offset) = (node_at(tables, ty, 2 * pair + 1)?, offset - start(pair));
        }
        None
    }
}

fn node_at(tables: &Tables, node: MdNode, position: usize) -> Option<MdNode> {
    tables
        .md_node(node)
        .fields()
        .get(position)?
        .value()
        .as_node()
}

fn number_at(tables: &Tables, node: MdNode, position: usize) -> Option<u64> {
    match tables.md_node(node).fields().get(position)?.value() {
        Md::Const(number) => tables.const_as_u64(number),
        _ => None,
    }
}

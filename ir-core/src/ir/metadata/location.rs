//! Locations as compilers write them. They are most of the nodes, so each node notes once whether
//! it is one, and then needs neither searching nor checking.

use smallvec::SmallVec;

use super::node::Fields;
use super::{Md, MdField, MdNode};
use crate::DiField;
use crate::schema::Versions;

/// The fields of an ordinary `DILocation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugLoc {
    /// `line`
    pub line: u32,
    /// `column`
    pub column: u16,
    /// `scope`
    pub scope: MdNode,
    /// `inlinedAt`
    pub inlined_at: Option<MdNode>,
    /// `atomGroup`
    pub atom_group: u32,
    /// `atomRank`
    pub atom_rank: u8,
}

bitflags::bitflags! {
    /// The fields of an ordinary location, which are in this order. Any other node has none.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Parts: u8 {
        const LINE = 1;
        const COLUMN = 2;
        const SCOPE = 4;
        const INLINED_AT = 8;
        const ATOM_GROUP = 16;
        const ATOM_RANK = 32;
    }
}

impl Parts {
    /// Those of a `DILocation` with these fields.
    #[inline]
    pub(super) fn of(mut fields: &[MdField]) -> Self {
        let mut parts = Self::empty();
        let mut take = |part: Self, name: DiField, fits: fn(Md) -> bool| {
            if let [first, rest @ ..] = fields
                && first.is(name)
                && fits(first.value())
            {
                (parts, fields) = (parts | part, rest);
            }
        };
        take(Self::LINE, DiField::Line, |it| matches!(it, Md::Int(_)));
        take(Self::COLUMN, DiField::Column, |it| {
            matches!(it, Md::Int(..=0xffff))
        });
        take(Self::SCOPE, DiField::Scope, |it| matches!(it, Md::Node(_)));
        take(Self::INLINED_AT, DiField::InlinedAt, |it| {
            matches!(it, Md::Node(_))
        });
        take(Self::ATOM_GROUP, DiField::AtomGroup, |it| {
            matches!(it, Md::Int(_))
        });
        take(Self::ATOM_RANK, DiField::AtomRank, |it| {
            matches!(it, Md::Int(..=0xff))
        });
        match fields.is_empty() && parts.contains(Self::LINE | Self::SCOPE) {
            true => parts,
            false => Self::empty(),
        }
    }

    /// The LLVMs that read an ordinary location.
    #[inline]
    pub(super) fn versions(self) -> Versions {
        match self.intersects(Self::ATOM_GROUP | Self::ATOM_RANK) {
            true => crate::DiKind::ATOMS,
            false => Versions::ALL,
        }
    }

    #[inline(always)]
    pub(super) fn read(self, fields: &[MdField]) -> Option<DebugLoc> {
        let mut payloads = fields.iter().map(|field| field.payload());
        let mut take = |part| self.contains(part).then(|| payloads.next()).flatten();
        let node = |index: u32| MdNode::new(index as usize & ((1 << 28) - 1));
        Some(DebugLoc {
            line: take(Self::LINE)?,
            column: take(Self::COLUMN).unwrap_or(0) as u16,
            scope: node(take(Self::SCOPE)?),
            inlined_at: take(Self::INLINED_AT).map(node),
            atom_group: take(Self::ATOM_GROUP).unwrap_or(0),
            atom_rank: take(Self::ATOM_RANK).unwrap_or(0) as u8,
        })
    }
}

impl DebugLoc {
    /// The fields that LLVM prints.
    #[inline(always)]
    pub(super) fn fields(self) -> (Parts, Fields) {
        let mut all = [MdField::new(DiField::Line, Md::Int(self.line)); 6];
        let (mut parts, mut len) = (Parts::LINE, 1);
        let mut add = |is_shown: bool, part: Parts, name: DiField, value: Md| {
            all[len] = MdField::new(name, value);
            parts.set(part, is_shown);
            len += usize::from(is_shown);
        };
        let (outer, rank) = (self.inlined_at.unwrap_or(self.scope), self.atom_rank.into());
        add(
            self.column != 0,
            Parts::COLUMN,
            DiField::Column,
            Md::Int(self.column.into()),
        );
        add(true, Parts::SCOPE, DiField::Scope, Md::Node(self.scope));
        add(
            self.inlined_at.is_some(),
            Parts::INLINED_AT,
            DiField::InlinedAt,
            Md::Node(outer),
        );
        add(
            self.atom_group != 0,
            Parts::ATOM_GROUP,
            DiField::AtomGroup,
            Md::Int(self.atom_group),
        );
        add(
            rank != 0,
            Parts::ATOM_RANK,
            DiField::AtomRank,
            Md::Int(rank),
        );
        (parts, SmallVec::from_buf_and_len(all, len))
    }
}

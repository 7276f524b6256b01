//! Locations, which are most of the nodes.
//!
//! An instruction's record has the fields of its location and not a number, so equal ones have to
//! be found. Their scope ties them to one function, so each body has a table of its own.

use std::hash::{Hash, Hasher};

use passmill_ir::{DebugLoc, DiField, DiKind, Md, MdField, MdNode};
use rustc_hash::FxHashMap;

use super::block::{Blocks, Stop};
use crate::debug_layout::DISTINCT;
use crate::read::bitstream::{Fields, narrow};
use crate::read::error::Result;

/// Clearing a table takes time by its capacity, which one large body must not set for all.
const KEPT_CAPACITY: usize = 2048;

/// A location as its record has it. Nodes are one more than their number.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    line: u32,
    scope: u32,
    inlined_at: u32,
    column: u16,
    is_implicit: bool,
    atom_rank: u8,
    atom_group: u64,
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let small = u32::from(self.column) << 16 | u32::from(self.atom_rank);
        state.write_u64(u64::from(self.line) << 32 | u64::from(small));
        state.write_u64(u64::from(self.scope) << 32 | u64::from(self.inlined_at));
        state.write_u64(self.atom_group);
    }
}

/// The locations that are not distinct.
#[derive(Default)]
pub(super) struct Locations(FxHashMap<Key, MdNode>);

impl Locations {
    pub(super) fn clear(&mut self) {
        self.0.clear();
        self.0.shrink_to(KEPT_CAPACITY);
    }
}

impl Blocks<'_> {
    /// `scope_base` is what has to be added to the scope's field.
    #[inline(always)]
    fn key(&self, mut fields: Fields<'_>, scope_base: u64) -> Result<Key> {
        let [line, column, scope, inlined_at] = fields.array()?;
        let mut rest = [fields.or_zero(), fields.or_zero(), fields.or_zero()];
        let known = self.module.shared.location_extras;
        for value in rest.iter_mut().skip(known) {
            self.lose(std::mem::take(value));
        }
        fields.0.iter().for_each(|&field| self.lose(field));
        Ok(Key {
            line: line as u32,
            // As in LLVM, a column that does not fit is unknown.
            column: column.try_into().unwrap_or(0),
            scope: narrow(scope.saturating_add(scope_base))?,
            inlined_at: narrow(inlined_at)?,
            is_implicit: rest[0] != 0,
            atom_group: rest[1],
            atom_rank: rest[2] as u8,
        })
    }

    #[inline(always)]
    fn fill_location(
        &mut self,
        node: MdNode,
        is_distinct: bool,
        key: Key,
    ) -> std::result::Result<(), Stop> {
        let scope = self.numbers.operand(key.scope.into())?;
        let outer = self.numbers.operand(key.inlined_at.into())?;
        match (scope, outer, u32::try_from(key.atom_group)) {
            (Md::Node(scope), Md::Node(_) | Md::Null, Ok(atom_group)) if !key.is_implicit => {
                let location = DebugLoc {
                    line: key.line,
                    column: key.column,
                    scope,
                    inlined_at: outer.as_node(),
                    atom_group,
                    atom_rank: key.atom_rank,
                };
                self.batch.fill_location(node, is_distinct, location);
            }
            _ => self.fill_unusual_location(node, is_distinct, key, [scope, outer]),
        }
        if !is_distinct {
            self.locations.0.insert(key, node);
        }
        Ok(())
    }

    #[cold]
    fn fill_unusual_location(
        &mut self,
        node: MdNode,
        is_distinct: bool,
        key: Key,
        [scope, outer]: [Md; 2],
    ) {
        let all = [
            (DiField::Line, Md::Int(key.line)),
            (DiField::Column, Md::Int(key.column.into())),
            (DiField::Scope, scope),
            (DiField::InlinedAt, outer),
            (DiField::IsImplicitCode, Md::Bool(key.is_implicit)),
            (DiField::AtomGroup, self.tables.md_integer(key.atom_group)),
            (DiField::AtomRank, Md::Int(key.atom_rank.into())),
        ];
        let shown = all.into_iter().filter(|&(name, value)| {
            name == DiField::Line || !matches!(value, Md::Int(0) | Md::Null | Md::Bool(false))
        });
        let fields: Vec<_> = shown
            .map(|(name, value)| MdField::new(name, value))
            .collect();
        (self.batch).fill(node, DiKind::Location.into(), is_distinct, &fields);
    }

    /// Fills a node from the record of a `DILocation`.
    pub(super) fn location_node(
        &mut self,
        node: MdNode,
        fields: &[u64],
    ) -> std::result::Result<(), Stop> {
        let mut fields = Fields(fields);
        let is_distinct = fields.next()? & DISTINCT != 0;
        self.fill_location(node, is_distinct, self.key(fields, 1)?)
    }

    /// The node for the record of an instruction's location.
    #[inline]
    pub(super) fn location(&mut self, fields: &[u64]) -> Result<Option<MdNode>> {
        let key = self.key(Fields(fields), 0)?;
        let is_shared = key.scope.max(key.inlined_at) as usize <= self.module.by_number.len();
        let shared = is_shared.then(|| self.module.locations.0.get(&key));
        let found = shared.flatten().or_else(|| self.locations.0.get(&key));
        if found.is_some() || key.scope == 0 {
            return Ok(found.copied());
        }
        let node = self.reserve()?;
        self.fill_location(node, false, key)
            .map_err(Stop::into_error)?;
        Ok(Some(node))
    }
}

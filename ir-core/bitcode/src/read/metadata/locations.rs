//! Locations, which are most of the nodes.
//!
//! An instruction's record has the fields of its location and not a number, so equal ones have to
//! be found. Their scope ties them to one function, so each body has a table of its own.

use std::hash::{Hash, Hasher};

use passmill_ir::{DiField, DiKind, Md, MdField, MdNode};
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
        if rest != [0; 3] {
            let names = [
                DiField::IsImplicitCode,
                DiField::AtomGroup,
                DiField::AtomRank,
            ];
            for (value, name) in rest.iter_mut().zip(names) {
                let row = DiKind::Location.row().field(name);
                if !row.is_some_and(|(_, row)| row.versions.contains(self.module.shared.llvm)) {
                    self.lose(std::mem::take(value));
                }
            }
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
    fn location_fields(&mut self, key: Key) -> std::result::Result<(), Stop> {
        let scope = self.numbers.operand(key.scope.into())?;
        let inlined_at = self.numbers.operand(key.inlined_at.into())?;
        self.fields.clear();
        let mut add = |is_shown: bool, name: DiField, value: Md| {
            if is_shown {
                self.fields.push(MdField::new(name, value));
            }
        };
        add(true, DiField::Line, Md::Int(key.line));
        add(key.column != 0, DiField::Column, Md::Int(key.column.into()));
        add(true, DiField::Scope, scope);
        add(key.inlined_at != 0, DiField::InlinedAt, inlined_at);
        add(key.is_implicit, DiField::IsImplicitCode, Md::Bool(true));
        if key.atom_group != 0 {
            add(
                true,
                DiField::AtomGroup,
                self.tables.md_integer(key.atom_group),
            );
        }
        add(
            key.atom_rank != 0,
            DiField::AtomRank,
            Md::Int(key.atom_rank.into()),
        );
        Ok(())
    }

    /// Fills a node from the record of a `DILocation`.
    pub(super) fn location_node(
        &mut self,
        node: MdNode,
        fields: &[u64],
    ) -> std::result::Result<(), Stop> {
        let mut fields = Fields(fields);
        let is_distinct = fields.next()? & DISTINCT != 0;
        let key = self.key(fields, 1)?;
        self.location_fields(key)?;
        (self.batch).fill(node, DiKind::Location.into(), is_distinct, &self.fields);
        if !is_distinct {
            self.locations.0.insert(key, node);
        }
        Ok(())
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
        self.location_fields(key).map_err(Stop::into_error)?;
        let node = self.reserve()?;
        (self.batch).fill(node, DiKind::Location.into(), false, &self.fields);
        self.locations.0.insert(key, node);
        Ok(Some(node))
    }
}

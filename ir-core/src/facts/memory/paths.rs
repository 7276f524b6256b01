//! What may have been written on the way to an instruction.

use std::cell::Cell;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Code, Overlap, Place, Region};
use crate::schema::Access;
use crate::{Inst, Opcode};

/// How many instructions and edges one question may look at.
const MOST_STEPS: usize = 1_000;

/// What a walk backwards does at an instruction.
enum Step {
    GoOn,
    EndPath,
    GiveUp,
}

impl Code<'_> {
    /// Whether what `reader` reads may have been written since `earlier` last ran.
    pub fn may_be_written_since(&self, earlier: Inst, reader: Inst) -> bool {
        let is_clear = |spoils: &dyn Fn(Inst) -> bool| {
            self.walk_back(reader, |inst| match inst == earlier {
                true => Step::EndPath,
                false if spoils(inst) => Step::GiveUp,
                false => Step::GoOn,
            })
        };
        let Some(region) = self.region_of(reader) else {
            return !is_clear(&|it| self.could_write(it) && self.may_feed(it, reader));
        };
        // Above where an address is computed, its parts may be those of an earlier iteration, so
        // offsets tell nothing.
        let is_recomputed = Cell::new(false);
        let is_unwritten = |region| {
            let walk = |place: &Place| {
                let spoils = |inst| {
                    is_recomputed.set(is_recomputed.get() || place.address.has_part(inst));
                    self.could_write(inst) && self.access_at(inst, place).contains(Access::WRITE)
                };
                is_clear(&spoils).then_some(())
            };
            self.with_and_without_scopes(region, walk).is_some()
        };
        !is_unwritten(region) || is_recomputed.get() && !is_unwritten(region.unbounded())
    }

    /// Whether `writer` may write what the call `reader` reads, in the same iteration or a later.
    fn may_feed(&self, writer: Inst, reader: Inst) -> bool {
        let Some(written) = self.region_of(writer).filter(|_| self.is_plain(writer)) else {
            return self.own_access(writer).contains(Access::WRITE);
        };
        let place = Place {
            has_scopes: false,
            ..self.place(written.unbounded())
        };
        self.access_at(reader, &place).contains(Access::READ)
    }

    /// The plain store that, on every path to a plain load, was the last to write all that it reads.
    pub fn store_seen_by(&self, load: Inst) -> Option<Inst> {
        let is_load = self.body.opcode(load) == Opcode::Load && self.is_plain(load);
        self.with_and_without_scopes(self.region_of(load).filter(|_| is_load)?, |place| {
            let is_whole = |store: Inst| {
                let region = self.region_of(store).filter(|_| self.is_plain(store));
                self.body.opcode(store) == Opcode::Store
                    && region
                        .is_some_and(|it| self.compare(&self.place(it), place) == Overlap::Exact)
            };
            let mut found = None;
            let is_only = self.walk_back(load, |inst| {
                if !self.could_write(inst) || !self.access_at(inst, place).contains(Access::WRITE) {
                    Step::GoOn
                } else if is_whole(inst) && *found.get_or_insert(inst) == inst {
                    Step::EndPath
                } else {
                    Step::GiveUp
                }
            });
            found.filter(|_| is_only)
        })
    }

    /// A walk that goes by scopes ends where they are declared, and one that does not may get past.
    fn with_and_without_scopes<T>(
        &self,
        region: Region,
        walk: impl Fn(&Place) -> Option<T>,
    ) -> Option<T> {
        let place = self.place(region);
        walk(&place).or_else(|| {
            self.is_scoped(&place).then(|| {
                walk(&Place {
                    has_scopes: false,
                    ..place
                })
            })?
        })
    }

    /// Whether `visit` ends every path from `start` back to the entry.
    fn walk_back(&self, start: Inst, mut visit: impl FnMut(Inst) -> Step) -> bool {
        let body = self.body;
        let Some(block) = body.inst_block(start) else {
            return false;
        };
        let mut pending: SmallVec<[_; 8]> = smallvec![(block, body.prev_inst(start))];
        let (mut seen, mut budget) = (FxHashSet::default(), 0..MOST_STEPS);
        'paths: while let Some((block, last)) = pending.pop() {
            let insts = std::iter::successors(last, |&inst| body.prev_inst(inst));
            for inst in insts.filter(|&inst| !body.is_debug_marker(self.tables, inst)) {
                match budget.next().map(|_| visit(inst)) {
                    Some(Step::GoOn) => {}
                    Some(Step::EndPath) => continue 'paths,
                    Some(Step::GiveUp) | None => return false,
                }
            }
            if body.entry_block() == Some(block) {
                return false;
            }
            for from in body.predecessors(block) {
                if budget.next().is_none() {
                    return false;
                } else if seen.insert(from) {
                    pending.push((from, body.last_inst(from)));
                }
            }
        }
        true
    }
}

//! Proving that After is in a loop which it never leaves.
//!
//! Whatever differs from one turn of the loop to the next is taken for unknown, which poison stands
//! for. If a turn then needs no unknown value to find its way, and leaves all known values as they
//! were, every later turn goes the same way or is undefined.

use rustc_hash::FxHashMap;

use super::memory::Object;
use super::{Event, Machine};
use crate::stop::{Result, Stop};
use crate::value::{Byte, Scalar};

/// The fuel that is kept back, so that a run ends between two operations.
const RESERVE: u64 = 1000;
/// How many steps are watched to find the loop. The proof may take three times as many.
const WATCHED_STEPS: u64 = 20_000;

/// How many callers there are, and the position of the next operation.
type Point = (usize, usize);

impl<'a> Machine<'a> {
    /// As [`Machine::run`], but with [`Stop::Endless`] where no more fuel would help.
    pub(crate) fn run_warily(&mut self) -> Result<Event<'a>> {
        while self.fuel > RESERVE {
            if let Some(event) = self.next_step()? {
                return Ok(event);
            }
        }
        self.fuel = 4 * WATCHED_STEPS;
        Err(self
            .prove_endless()
            .map_or(Stop::Budget, |()| Stop::Endless))
    }

    fn point(&self) -> Point {
        (self.callers.len(), self.frame.next)
    }

    fn silent_step(&mut self) -> Option<()> {
        matches!(self.next_step(), Ok(None)).then_some(())
    }

    /// Of the points that recur in the outermost function that runs, the one that does least.
    fn find_loop(&mut self) -> Option<Point> {
        let mut counts: FxHashMap<Point, u32> = FxHashMap::default();
        for _ in 0..WATCHED_STEPS {
            self.silent_step()?;
            *counts.entry(self.point()).or_default() += 1;
        }
        let recurring = counts.into_iter().filter(|&(_, count)| count > 1);
        let least = recurring.min_by_key(|&((depth, next), count)| (depth, count, next));
        least.map(|(point, _)| point)
    }

    /// Goes on to a point, unless its function ends.
    fn run_to(&mut self, point: Point) -> Option<()> {
        loop {
            self.silent_step()?;
            if self.point() == point || self.callers.len() < point.0 {
                return (self.point() == point).then_some(());
            }
        }
    }

    fn prove_endless(&mut self) -> Option<()> {
        let point = self.find_loop()?;
        self.run_to(point)?;
        self.has_unknowns = true;
        loop {
            self.spend(self.bytes_held as u64 / 64).ok()?;
            let registers = self.registers.clone();
            let (own, shared) = (self.own.clone(), self.shared.clone());
            self.run_to(point)?;
            let are_settled = [
                widen(&mut self.registers, &registers, Scalar::POISON),
                widen_objects(&mut self.own, &own),
                widen_objects(&mut self.shared, &shared),
            ];
            if are_settled == [true; 3] {
                return Some(());
            }
        }
    }
}

/// Makes each value `unknown` that is not what it was, and says whether all that were known are.
fn widen<T: Copy + PartialEq>(values: &mut [T], earlier: &[T], unknown: T) -> bool {
    let mut is_settled = true;
    for (value, &earlier) in values.iter_mut().zip(earlier) {
        if *value != earlier {
            is_settled &= earlier == unknown;
            *value = unknown;
        }
    }
    is_settled
}

fn widen_objects(objects: &mut [Object], earlier: &[Object]) -> bool {
    let unknown = Byte::Known(Scalar::POISON.piece(0, 1, false));
    let outline = |it: &Object| (it.base, it.is_live, it.fill, it.held());
    let mut is_settled = objects.len() == earlier.len();
    for (object, earlier) in objects.iter_mut().zip(earlier) {
        is_settled &= outline(object) == outline(earlier)
            && widen(&mut object.bytes, &earlier.bytes, unknown);
    }
    is_settled
}

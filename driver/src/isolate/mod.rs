//! Narrowing a fault down: to the rewrite that brings it, and to the least IR that shows it.
//!
//! Nothing here prints, or handles a signal. The commands hear of the progress and do that.

mod bisect;
mod failure;
mod reduce;
mod tester;

pub(crate) use bisect::{Bisection, Culprit, Point};
pub(crate) use reduce::{Goal, Reduction, Watcher};
pub(crate) use tester::Tester;

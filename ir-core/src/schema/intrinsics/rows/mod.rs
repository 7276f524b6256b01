//! The rows, by topic. Those of one name stand together, oldest first.

mod constrained;
mod control;
mod coroutines;
mod floats;
mod hints;
mod instrumentation;
mod integers;
mod memory;
mod predicated;
mod reductions;
mod runtimes;
mod terms;
mod vectors;

use super::Intrinsic;

pub(super) static TOPICS: [&[Intrinsic]; 12] = [
    constrained::ROWS,
    control::ROWS,
    coroutines::ROWS,
    floats::ROWS,
    hints::ROWS,
    instrumentation::ROWS,
    integers::ROWS,
    memory::ROWS,
    predicated::ROWS,
    reductions::ROWS,
    runtimes::ROWS,
    vectors::ROWS,
];

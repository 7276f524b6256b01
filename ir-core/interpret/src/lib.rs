//! Runs IR by LangRef's rules, and finds inputs on which two modules differ.
//!
//! A module may do several things on one input: `undef`, `freeze`, a NaN's payload and the address
//! of a stack slot are all open. A rewrite is right if what the module does after it is among what
//! it could do before. So the two sides run differently:
//!
//! - **Before** stands for all its executions at once. It marks each bit that is open, takes for
//!   poison or undefined whatever may be, and checks the promises that optimisers rely on.
//! - **After** is one real execution, which picks a value wherever it may.
//!
//! Every doubt thus falls on the side of silence, and a difference is a real one.
//!
//! | Module | Job |
//! | --- | --- |
//! | `program` | A module in the form that runs, lowered on first use |
//! | `world` | What both sides are given: arguments, memory and the results of unknown calls |
//! | `machine` | One side's registers and memory, and what each instruction does to them |
//! | `check` | Running two machines in step, and searching for inputs |

mod check;
mod execute;
mod machine;
mod program;
mod stop;
mod value;
mod world;

pub use check::{Comparison, Difference, Options, Scope, Unjudged, compare, observe};
pub use execute::{Execution, execute};
pub use machine::Access;
pub use stop::Stop;

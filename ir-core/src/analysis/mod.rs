//! Control flow, dominance, loops and linkage.
//!
//! Each analysis is a snapshot that takes its prerequisites as arguments. One of a body stays
//! valid while [`Body::cfg_edit_count`](crate::Body::cfg_edit_count) is unchanged. All of them
//! work on IR that is still being built, and take near-linear time.

mod cfg;
mod dominators;
mod graph;
mod linking;
mod loops;
mod types;

pub use cfg::Cfg;
pub use dominators::{DominatorTree, PostDominatorTree};
pub use graph::nodes_on_cycles;
pub use linking::{is_interposable, module_flag, module_flag_value};
pub use loops::{Loop, Loops};
pub use types::used_types;

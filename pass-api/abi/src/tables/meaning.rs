//! Questions that only the host can answer for IR that is newer than the plugin.

use abi_stable::StableAbi;

use crate::{Assumptions, Context, Guarantees, Handle, Relation};

/// `passmill.meaning/1`
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct MeaningTable {
    /// What is certain of an instruction.
    pub guarantees: unsafe extern "C" fn(cx: *mut Context, instruction: Handle) -> Guarantees,
    /// Drops the assumptions of an instruction, or the `EFFECTS` of a function, including those
    /// that the plugin does not know.
    pub drop_assumptions:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, which: Assumptions),
    /// 1 if the relation holds, else 0.
    pub holds:
        unsafe extern "C" fn(cx: *mut Context, relation: Relation, a: Handle, b: Handle) -> u32,
    /// 1 if `value` may be operand `index` of `user`, else 0. A phi uses a value on an edge.
    pub dominates_use:
        unsafe extern "C" fn(cx: *mut Context, value: Handle, user: Handle, index: u64) -> u32,
}

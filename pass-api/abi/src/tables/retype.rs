//! Mapping types whose constants need new values, as those of `half` do to become `float`.

use abi_stable::StableAbi;

use crate::{Context, PairList};

/// `passmill.retype/1`, for module passes. The first release lacks it.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct RetypeTable {
    /// The integers, floats and strings of bytes whose type a map of types would change, each with
    /// its new type. The module need not use them all.
    pub literals: unsafe extern "C" fn(cx: *mut Context, types: PairList) -> PairList,
    /// [`TransformTable::map_types`](crate::TransformTable::map_types), in which each first
    /// constant of `literals` becomes the second, which has its new type.
    pub map_types: unsafe extern "C" fn(cx: *mut Context, types: PairList, literals: PairList),
}

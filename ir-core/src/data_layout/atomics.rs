//! The alignment of `cmpxchg` and `atomicrmw`.

use super::DataLayout;
use crate::{InstData, Opcode, Tables};

/// Whether the alignment is below the size, which is what an LLVM that cannot state one assumes.
/// A greater one is only a promise.
pub fn is_under_aligned(tables: &Tables, data: &InstData) -> bool {
    let size = || {
        let ty = match data.opcode {
            Opcode::CmpXchg => tables.member_type(data.ty, 0)?,
            _ => data.ty,
        };
        let layout = DataLayout::parse(tables.header.data_layout.as_deref().unwrap_or_default());
        layout.ok()?.store_size(tables, ty)?.fixed()
    };
    data.align
        .is_some_and(|align| size().is_some_and(|size| align.bytes() < size))
}

//! Type-based alias metadata, which tells LLVM that no store to a cell changes a buffer pointer.

use passmill_api::prelude::*;

use crate::kernel::{Kernel, Style};

/// The runtime functions through which a script can get a pointer into an allocation.
const ESCAPES: [&str; 9] = [
    "_Z14rsGetElementAt13rs_allocationj",
    "_Z14rsGetElementAt13rs_allocationjj",
    "_Z14rsGetElementAt13rs_allocationjjj",
    "_Z14rsSetElementAt13rs_allocationPvj",
    "_Z14rsSetElementAt13rs_allocationPvjj",
    "_Z14rsSetElementAt13rs_allocationPvjjj",
    "_Z25rsGetElementAtYuv_uchar_Y13rs_allocationjj",
    "_Z25rsGetElementAtYuv_uchar_U13rs_allocationjj",
    "_Z25rsGetElementAtYuv_uchar_V13rs_allocationjj",
];

/// Where the tags hang.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hierarchy {
    /// Under C's root, which says that no access in C code touches a cell.
    UnderC,
    /// Under a root of their own, which says nothing of other code.
    Apart,
}

impl Hierarchy {
    pub(crate) fn of(module: Module, has_old_style_kernel: bool) -> Hierarchy {
        let may_be_called = |name: &&str| {
            module
                .function(name)
                .is_none_or(|function| function.is_used())
        };
        match has_old_style_kernel || ESCAPES.iter().any(may_be_called) {
            true => Hierarchy::Apart,
            false => Hierarchy::UnderC,
        }
    }
}

/// The tags for one expanded function.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tags {
    pointer: Option<Node>,
    allocation: Option<Node>,
}

impl Tags {
    pub(crate) fn new(kernel: &Kernel, hierarchy: Hierarchy) -> Tags {
        if kernel.style == Style::Old {
            return Tags::default();
        }
        let offset = Metadata::from(Constant::i64(0));
        let child = |name: &str, parent: Node| {
            Node::tuple([Metadata::string(name), parent.into(), offset.clone()])
        };
        let root = |name: &str| Node::tuple([Metadata::string(name)]);
        // A kernel that writes through `sret` does so with C's tags, and may be launched in place.
        let parent = match hierarchy == Hierarchy::UnderC && !kernel.sees_buffers() {
            true => child("RenderScript TBAA", root("Simple C/C++ TBAA")),
            false => root("RenderScript TBAA"),
        };
        let tag = |name: &str| {
            let ty = child(name, parent);
            Some(Node::tuple([ty.into(), ty.into(), offset.clone()]))
        };
        Tags {
            pointer: tag("pointer"),
            allocation: tag("allocation"),
        }
    }

    /// Tags the load of a buffer pointer.
    pub(crate) fn pointer(self, load: Instruction) -> Value {
        load.set_attachment("tbaa", self.pointer);
        load.into()
    }

    /// Tags a load or store of a cell.
    pub(crate) fn allocation(self, access: Instruction) -> Value {
        access.set_attachment("tbaa", self.allocation);
        access.into()
    }
}

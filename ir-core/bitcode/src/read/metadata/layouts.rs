//! Which LLVM's layout the record of a debug node has.
//!
//! The record tells, and not the producer's name: a fork may have branched between two releases,
//! or have added fields of its own.

use std::sync::OnceLock;

use passmill_ir::DiKind;

use crate::debug_layout::DebugLayout;

pub(super) struct Layouts {
    llvm: u32,
    by_kind: [OnceLock<Candidates>; DiKind::ALL.len()],
}

struct Candidates {
    /// Those of the LLVMs up to ours, newest first, and then those of the later ones.
    layouts: Vec<DebugLayout>,
    /// The bits of the first number that tell layouts apart.
    head_mask: u64,
    shortest: usize,
}

impl Layouts {
    pub(super) fn new(llvm: u32) -> Self {
        Self {
            llvm,
            by_kind: [const { OnceLock::new() }; DiKind::ALL.len()],
        }
    }

    /// The layout with the record's length, or else the nearest one that has its first number.
    #[inline]
    pub(super) fn of_record(&self, kind: DiKind, head: u64, len: usize) -> Option<&DebugLayout> {
        let candidates = self.by_kind[kind as usize].get_or_init(|| self.candidates(kind));
        let mut layouts =
            (candidates.layouts.iter()).filter(|layout| layout.head == head & candidates.head_mask);
        let exact = layouts.clone().find(|layout| layout.len == Some(len));
        exact.or_else(|| layouts.next().filter(|_| len >= candidates.shortest))
    }

    fn candidates(&self, kind: DiKind) -> Candidates {
        let row = kind.row();
        let mut llvms: Vec<u32> = row.versions.iter().collect();
        llvms.sort_by_key(|&llvm| (llvm > self.llvm, llvm.abs_diff(self.llvm)));
        llvms.dedup_by(|&mut a, &mut b| {
            row.head_in(a) == row.head_in(b) && row.record_in(a).eq(row.record_in(b))
        });
        let layouts: Vec<_> = llvms.iter().map(|&it| DebugLayout::of(kind, it)).collect();
        let lens = layouts.iter().filter_map(|layout| layout.len);
        Candidates {
            head_mask: layouts.iter().fold(0, |mask, layout| mask | layout.head),
            shortest: lens.min().unwrap_or(1),
            layouts,
        }
    }
}

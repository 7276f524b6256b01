//! Types whose layout depends on which LLVM reads the module.
//!
//! On some targets, LLVM 18 and later add `i128:128` to an older data layout as they read it. That
//! moves fields, and an offset that was computed before would no longer find them.

use passmill_api::prelude::*;
use rustc_hash::FxHashSet;

const TARGETS: [&str; 10] = [
    "x86_64",
    "i386",
    "i486",
    "i586",
    "i686",
    "mips64",
    "powerpc64",
    "ppc64",
    "sparc",
    "wasm",
];

pub(super) struct WideIntegers {
    may_be_realigned: bool,
    /// Types that are known to hold none.
    free: FxHashSet<Type>,
}

impl WideIntegers {
    pub(super) fn new(module: Module) -> Self {
        let triple = module.triple().unwrap_or_default();
        let is_old = module
            .data_layout()
            .is_some_and(|layout| !layout.contains("i128:"));
        let may_be_realigned = is_old && TARGETS.iter().any(|target| triple.starts_with(target));
        Self {
            may_be_realigned,
            free: FxHashSet::default(),
        }
    }

    /// Whether a later LLVM may give `root` another size, or its fields other offsets.
    pub(super) fn may_change(&mut self, root: Type) -> bool {
        // On its own, an integer of up to 128 bits keeps its size.
        if !self.may_be_realigned
            || root.bit_width().is_some_and(|width| width <= 128)
            || self.free.contains(&root)
        {
            return false;
        }
        let (mut pending, mut seen) = (vec![root], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if self.free.contains(&ty) || !seen.insert(ty) {
                continue;
            }
            match ty.kind() {
                TypeKind::INTEGER if ty.bit_width() > Some(64) => return true,
                TypeKind::STRUCT => pending.extend(ty.members()),
                TypeKind::ARRAY => pending.extend(ty.element()),
                _ => {}
            }
        }
        self.free.extend(seen);
        false
    }
}

//! Open sets of keywords. Each has constants for the usual ones, and holds any other as well.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::Text;

macro_rules! keywords {
    ($(#[$doc:meta])* $set:ident { $($name:ident = $keyword:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $set(&'static str);

        impl $set {
            $(
                #[doc = concat!("`", $keyword, "`")]
                pub const $name: Self = Self($keyword);
            )+

            /// Any keyword, as LLVM writes it. The host refuses a wrong one when it is used.
            pub const fn new(keyword: &'static str) -> Self {
                Self(keyword)
            }

            /// The keyword, as LLVM writes it.
            pub const fn keyword(self) -> &'static str {
                self.0
            }

            pub(super) fn read(text: Text) -> Self {
                match text.to_str() {
                    $(Some($keyword) => Self::$name,)+
                    _ => Self(intern(&text.to_string())),
                }
            }
        }

        impl fmt::Display for $set {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.0)
            }
        }
    };
}

/// Keeps a keyword that has no constant for ever, so that the sets stay `Copy` and matchable.
fn intern(keyword: &str) -> &'static str {
    static SEEN: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    seen.get(keyword).copied().unwrap_or_else(|| {
        let kept: &'static str = keyword.to_owned().leak();
        seen.insert(kept);
        kept
    })
}

keywords! {
    /// How a symbol is linked.
    Linkage {
        EXTERNAL = "external",
        PRIVATE = "private",
        INTERNAL = "internal",
        AVAILABLE_EXTERNALLY = "available_externally",
        LINKONCE = "linkonce",
        LINKONCE_ODR = "linkonce_odr",
        WEAK = "weak",
        WEAK_ODR = "weak_odr",
        COMMON = "common",
        APPENDING = "appending",
        EXTERN_WEAK = "extern_weak",
    }
}

keywords! {
    /// Which other shared objects see a symbol.
    Visibility {
        DEFAULT = "default",
        HIDDEN = "hidden",
        PROTECTED = "protected",
    }
}

keywords! {
    /// Whether a symbol crosses a DLL's boundary.
    DllStorage {
        IMPORT = "dllimport",
        EXPORT = "dllexport",
    }
}

keywords! {
    /// How a thread-local variable is reached.
    ThreadLocalMode {
        GENERAL_DYNAMIC = "generaldynamic",
        LOCAL_DYNAMIC = "localdynamic",
        INITIAL_EXEC = "initialexec",
        LOCAL_EXEC = "localexec",
    }
}

keywords! {
    /// Where a symbol's address is of no significance.
    UnnamedAddress {
        EVERYWHERE = "unnamed_addr",
        IN_MODULE = "local_unnamed_addr",
    }
}

keywords! {
    /// Which of several comdats of one name the linker keeps.
    ComdatSelection {
        ANY = "any",
        EXACT_MATCH = "exactmatch",
        LARGEST = "largest",
        NO_DEDUPLICATE = "nodeduplicate",
        SAME_SIZE = "samesize",
    }
}

keywords! {
    /// How arguments and results are passed.
    CallingConvention {
        C = "ccc",
        FAST = "fastcc",
        COLD = "coldcc",
        SPIR_FUNC = "spir_func",
        SPIR_KERNEL = "spir_kernel",
        AMDGPU_KERNEL = "amdgpu_kernel",
        PTX_DEVICE = "ptx_device",
        PTX_KERNEL = "ptx_kernel",
    }
}

keywords! {
    /// What an atomic access synchronises.
    AtomicOrdering {
        UNORDERED = "unordered",
        MONOTONIC = "monotonic",
        ACQUIRE = "acquire",
        RELEASE = "release",
        ACQ_REL = "acq_rel",
        SEQ_CST = "seq_cst",
    }
}

keywords! {
    /// What an `atomicrmw` does.
    AtomicOperation {
        XCHG = "xchg",
        ADD = "add",
        SUB = "sub",
        AND = "and",
        NAND = "nand",
        OR = "or",
        XOR = "xor",
        MAX = "max",
        MIN = "min",
        UMAX = "umax",
        UMIN = "umin",
        FADD = "fadd",
        FSUB = "fsub",
        FMAX = "fmax",
        FMIN = "fmin",
    }
}

impl Linkage {
    /// Whether no other module can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::PRIVATE | Self::INTERNAL)
    }
}

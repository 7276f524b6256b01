//! Which LLVM a module is written for.

/// How a module spells pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerStyle {
    /// `i8*`
    Typed,
    /// `ptr`
    Opaque,
}

/// How a module describes where variables are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugFormat {
    /// `call void @llvm.dbg.value(...)`
    Intrinsics,
    /// `#dbg_value(...)`
    Records,
}

/// The spellings that a module uses, and so the ones that new IR must use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// Typed or opaque pointers.
    pub pointers: PointerStyle,
    /// The form that the module uses, or else the form that its LLVM prefers.
    pub debug_format: DebugFormat,
    /// The oldest LLVM that can be the module's, judged by its syntax.
    pub min_llvm: u32,
    /// The newest LLVM that can be the module's, judged by its syntax.
    pub max_llvm: u32,
    /// The LLVM that is configured, or else that the producer string names.
    pub stated_llvm: Option<u32>,
}

impl Dialect {
    /// The oldest supported LLVM.
    pub const OLDEST_LLVM: u32 = 13;
    /// The newest supported LLVM.
    pub const NEWEST_LLVM: u32 = 22;

    /// What the clang of this major version writes.
    pub fn of_llvm(version: u32) -> Self {
        Self {
            pointers: if version < 15 {
                PointerStyle::Typed
            } else {
                PointerStyle::Opaque
            },
            debug_format: if version < 19 {
                DebugFormat::Intrinsics
            } else {
                DebugFormat::Records
            },
            min_llvm: version,
            max_llvm: version,
            stated_llvm: Some(version),
        }
    }

    /// The versions that must be able to read new IR: the stated one, else all that fit.
    pub fn versions(&self) -> std::ops::RangeInclusive<u32> {
        match self.stated_llvm {
            Some(version) => version..=version,
            None => self.min_llvm..=self.max_llvm,
        }
    }

    /// Whether pointer types have a pointee.
    #[inline]
    pub fn has_typed_pointers(&self) -> bool {
        self.pointers == PointerStyle::Typed
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self::of_llvm(Self::NEWEST_LLVM)
    }
}

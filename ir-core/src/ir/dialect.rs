//! Which LLVM a module is written for.

use crate::schema::{Opcode, TypeForm, Versions};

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
pub enum DebugFormat {
    /// `call void @llvm.dbg.value(...)`
    Intrinsics,
    /// `#dbg_value(...)`
    Records,
}

/// The spellings that a module uses, and so the ones that new IR must use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Text is taken for that of an LLVM before this only if something says so.
    pub(crate) const OLDEST_ASSUMED: u32 = 13;

    /// What the clang of this major version writes.
    pub fn of_llvm(version: u32) -> Self {
        Self {
            pointers: match TypeForm::Pointer.versions().contains(version) {
                true => PointerStyle::Opaque,
                false => PointerStyle::Typed,
            },
            debug_format: match Opcode::DbgValue.versions().contains(version) {
                true => DebugFormat::Records,
                false => DebugFormat::Intrinsics,
            },
            min_llvm: version,
            max_llvm: version,
            stated_llvm: Some(version),
        }
    }

    /// The versions that must be able to read new IR: the stated one, else all that fit.
    #[inline]
    pub fn versions(&self) -> std::ops::RangeInclusive<u32> {
        match self.stated_llvm {
            Some(version) => version..=version,
            None if self.max_llvm < Self::OLDEST_ASSUMED => self.min_llvm..=self.max_llvm,
            None => self.min_llvm.max(Self::OLDEST_ASSUMED)..=self.max_llvm,
        }
    }

    /// The same as a set.
    #[inline]
    pub fn readers(&self) -> Versions {
        self.versions().into()
    }

    /// Whether every LLVM that can be the module's reads something. What is added must pass this.
    #[inline]
    pub fn all_read(&self, versions: impl Into<Versions>) -> bool {
        versions.into().covers(self.readers())
    }

    /// Whether some LLVM that can be the module's reads something.
    #[inline]
    pub fn some_read(&self, versions: impl Into<Versions>) -> bool {
        versions.into().meets(self.readers())
    }

    /// Whether pointer types have a pointee.
    #[inline]
    pub fn has_typed_pointers(&self) -> bool {
        self.pointers == PointerStyle::Typed
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self::of_llvm(Versions::NEWEST)
    }
}

//! What the type of a parameter or result says of the size of the C object that it carries.

use passmill_api::prelude::*;

/// How a cell's size relates to the IR type that carries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// The type is the cell's own.
    Exact,
    /// The type is used for nothing of another size, but the cell may be less aligned.
    SameSize,
    /// The cell has every byte of the type's fields, and may have padding after them.
    AtLeast,
    /// The cell may also be smaller.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Parameter,
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Convention {
    X86_64,
    AArch64,
    Arm,
    Other,
}

impl Convention {
    pub(crate) fn of(module: Module) -> Convention {
        let triple = module.triple().unwrap_or_default();
        let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| triple.starts_with(prefix));
        if is(&["x86_64", "amd64"]) {
            Convention::X86_64
        } else if is(&["aarch64", "arm64"]) {
            Convention::AArch64
        } else if is(&["arm", "thumb"]) {
            Convention::Arm
        } else {
            Convention::Other
        }
    }

    /// The fit of a parameter or result with these attributes.
    pub(crate) fn fit(self, ty: Type, role: Role, attributes: Attributes) -> Fit {
        // Only true integers are extended.
        if attributes.has("signext") || attributes.has("zeroext") {
            return Fit::Exact;
        }
        let integer_width = ty.bit_width().filter(|_| ty.is_integer());
        let is_own = ty.is_float() || ty.is_vector();
        match (self, integer_width, role) {
            (Convention::Other, ..) => Fit::Unknown,
            (Convention::X86_64, ..) if ends_in_four_halves(ty) => Fit::Unknown,
            (Convention::X86_64, ..) if is_own && ty.alloc_size() >= Some(16) => Fit::Exact,
            // A struct of up to 16 bytes travels without its tail: `float` may be an aligned one.
            (Convention::X86_64, ..) => Fit::AtLeast,
            _ if is_own => Fit::Exact,
            // On both ARMs, a struct of floats or of vectors is an array of them.
            _ if ty
                .element()
                .is_some_and(|item| item.is_float() || item.is_vector()) =>
            {
                Fit::SameSize
            }
            // Structs are widened to `i64`, and as parameters tiny vectors to `i32` or `i16`.
            (Convention::AArch64, Some(1 | 8), _)
            | (Convention::AArch64, Some(16 | 32), Role::Result) => Fit::SameSize,
            // Structs arrive as arrays of integers, and three bytes are returned as `i32`.
            (Convention::Arm, Some(64), _) | (Convention::Arm, Some(8 | 16), Role::Result) => {
                Fit::SameSize
            }
            _ => Fit::Unknown,
        }
    }
}

/// On x86-64, three 16-bit floats travel as a vector of four.
fn ends_in_four_halves(ty: Type) -> bool {
    let last = ty.members().pop().unwrap_or(ty);
    last.length() == Some(4) && last.scalar().is_float() && last.scalar().bit_width() == Some(16)
}

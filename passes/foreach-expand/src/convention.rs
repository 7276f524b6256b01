//! What the type of a parameter or result says of the size of the C object that it carries.

use passmill_api::prelude::*;

/// How a cell's size relates to the IR type that carries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// The type is used for nothing of another size.
    Exact,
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
        if is(&["x86_64"]) {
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
        let is_exact = match self {
            // A struct of up to 16 bytes travels without its tail: `float` may be an aligned one.
            Convention::X86_64 if ty.alloc_size() < Some(16) || ty.kind() == TypeKind::STRUCT => {
                return Fit::AtLeast;
            }
            Convention::X86_64 => true,
            // Structs are widened to `i64`, and as parameters tiny vectors to `i32` or `i16`.
            Convention::AArch64 => match (integer_width, role) {
                (Some(1 | 8), _) | (Some(16 | 32), Role::Result) => true,
                _ => is_float_or_vector(ty),
            },
            // Structs arrive as arrays of integers, and three bytes are returned as `i32`.
            Convention::Arm => match (integer_width, role) {
                (Some(64), _) | (Some(8 | 16), Role::Result) => true,
                _ => is_float_or_vector(ty),
            },
            Convention::Other => false,
        };
        if is_exact { Fit::Exact } else { Fit::Unknown }
    }
}

/// Whether it is a float or a vector, or an array of them.
fn is_float_or_vector(ty: Type) -> bool {
    let element = ty
        .element()
        .filter(|_| ty.kind() == TypeKind::ARRAY)
        .unwrap_or(ty);
    element.is_float() || element.is_vector()
}

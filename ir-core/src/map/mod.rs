//! The value mapper: replacing constants, cloning code, changing types and importing modules.
//!
//! | To | Use |
//! | --- | --- |
//! | replace a constant inside others | [`ConstMap`] |
//! | copy code | [`clone_within`], [`clone_across`], [`clone_function`] |
//! | change types everywhere | [`map_types`] |
//! | give intrinsics the forms of the module's LLVM | [`DeclaredIntrinsics`] |
//! | make operands fit under typed pointers | [`casts`] |
//! | link another module in | [`import`], [`Importer`] |
//! | move code between functions | [`inline_call`], [`outline`] |
//! | change a signature | [`retype_function`], [`retype_call`] |

/// Returns an [`Obstacle`] if the condition holds.
macro_rules! forbid {
    ($condition:expr, $reason:expr) => {
        (!$condition).then_some(()).ok_or(Obstacle($reason))?
    };
}

pub mod casts;
mod clone;
mod code;
mod constants;
mod debug;
mod import;
mod inline;
mod mangle;
mod outline;
mod remangle;
mod respell;
mod signature;
mod stripping;
mod substitution;
#[cfg(test)]
mod tests;
mod types;
pub mod upgrades;

pub use clone::{Code, ValueMap, clone_across, clone_function, clone_within};
pub use constants::ConstMap;
pub use import::{Imported, Importer, comdat_prevails, import, prevails};
pub use inline::{inlinable_callee, inline_call};
pub use mangle::intrinsic_name;
pub use outline::{check_outlining, outline};
pub use remangle::retyped_intrinsic_name;
pub use respell::{DeclaredIntrinsics, has_own_form, own_intrinsic_name};
pub use signature::{Signature, retype_call, retype_function};
pub use stripping::{drop_loop_locations, strip_body, strip_debug_info};
pub use substitution::map_inner_types;
pub use types::{LiteralMap, TypeMap, map_types, map_types_with, remove_casts, retyped_literals};

use crate::{Body, Inst, Symbol};

/// Why code cannot be inlined or outlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Obstacle(pub &'static str);

/// Why a mapping cannot be done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct MapError {
    /// The cause.
    pub message: String,
    /// The symbol at fault, or the function of `inst`.
    pub symbol: Option<Symbol>,
    /// The instruction at fault.
    pub inst: Option<Inst>,
}

impl MapError {
    fn new(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            symbol: None,
            inst: None,
        }
    }

    fn at_symbol(self, symbol: Symbol) -> Self {
        Self {
            symbol: Some(symbol),
            ..self
        }
    }

    fn at_inst(self, body: &Body, inst: Inst) -> Self {
        Self {
            inst: Some(inst),
            ..self.at_symbol(body.function())
        }
    }
}

/// The instructions that are not erased, metadata wrappers among them. It borrows nothing.
fn inst_ids(body: &Body) -> Vec<Inst> {
    let all = (0..body.inst_slots()).map(Inst::new);
    all.filter(|&inst| !body.is_erased(inst)).collect()
}

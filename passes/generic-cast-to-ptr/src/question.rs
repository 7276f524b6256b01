//! The calls that ask which memory a generic pointer points to.

use std::fmt;

use passmill_api::prelude::*;
use rustc_hash::FxHashMap;

use crate::target::{Space, Target};

/// A direct call of `to_global`, `to_local` or `to_private`, in any producer's spelling.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub(crate) call: Call,
    pub(crate) space: Space,
}

impl Question {
    /// The pointer that is asked about.
    pub(crate) fn pointer(self) -> Value {
        self.call.operand(0)
    }

    /// Whether it takes a generic pointer and gives a pointer into its space.
    pub(crate) fn is_well_typed(self, target: Target) -> bool {
        let (arguments, result) = (self.call.arguments(), self.call.ty());
        // On nvptx, clang's private pointers are generic ones.
        let stays_generic =
            target == Target::Nvptx && self.space == Space::Private && target.is_generic(result);
        arguments
            .first()
            .is_some_and(|pointer| pointer.ty().address_space() == Some(target.generic()))
            && result.is_pointer()
            && (target.space_of(result) == Some(self.space) || stays_generic)
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "to_{}", self.space)
    }
}

/// Every question in the module, in order.
pub(crate) fn find_all(module: Module, target: Target) -> Vec<Question> {
    let functions = module.functions();
    let asks: FxHashMap<Value, Space> = (functions.iter())
        .filter_map(|&function| Some((function.into(), space_asked_by(function, target)?)))
        .collect();
    if asks.is_empty() {
        return Vec::new();
    }
    (functions.into_iter().flat_map(Function::instructions))
        .filter_map(|instruction| instruction.as_call())
        .filter_map(|call| {
            Some(Question {
                call,
                space: *asks.get(&call.callee())?,
            })
        })
        .collect()
}

fn space_asked_by(callee: Function, target: Target) -> Option<Space> {
    const SPELLINGS: [(Space, &str, &str); 3] = [
        (
            Space::Global,
            "__to_global",
            "spirv_GenericCastToPtrExplicit_ToGlobal",
        ),
        (
            Space::Local,
            "__to_local",
            "spirv_GenericCastToPtrExplicit_ToLocal",
        ),
        (
            Space::Private,
            "__to_private",
            "spirv_GenericCastToPtrExplicit_ToPrivate",
        ),
    ];
    let name = callee.name();
    if name.starts_with("llvm.spv.generic.cast.to.ptr.explicit.") {
        return target.space_of(callee.result_type());
    }
    let spelling = SPELLINGS
        .iter()
        .find(|&&(_, clang, translator)| name == clang || name.contains(translator));
    spelling.map(|&(space, ..)| space)
}

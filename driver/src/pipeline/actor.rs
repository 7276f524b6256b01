//! What a step runs, as `--stop-after` and a bisection count it.

use std::ptr;

use crate::plugin::{Pass, Registry, Scope};

/// What dumps, times and `--stop-after` call a step of LLVM's own passes.
pub(super) const OPT: &str = "opt";

/// What changes a module in one run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Actor {
    Pass(&'static Pass),
    /// The installed `opt`, with any passes.
    Opt,
}

impl Actor {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Pass(pass) => &pass.name,
            Self::Opt => OPT,
        }
    }

    /// The shortest name that means it and no other.
    pub(super) fn exact_name(self, registry: &Registry) -> String {
        match self {
            Self::Pass(pass) if pass.name == OPT => pass.full_name(),
            Self::Pass(pass) => registry.shortest_name(pass),
            Self::Opt => OPT.to_owned(),
        }
    }

    pub(super) fn scope(self) -> Scope {
        match self {
            Self::Pass(pass) => pass.kind,
            Self::Opt => Scope::Module,
        }
    }

    /// Equal for two that are the same.
    pub(crate) fn id(self) -> Option<*const Pass> {
        match self {
            Self::Pass(pass) => Some(ptr::from_ref(pass)),
            Self::Opt => None,
        }
    }
}

//! Why a run cannot go on.

/// Why a run has ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Stop {
    /// Behaviour is undefined, because the code does this.
    #[error("undefined behaviour: it {0}")]
    Undefined(&'static str),
    /// The interpreter has no model of this.
    #[error("{0} is not modelled")]
    Unmodelled(&'static str),
    /// It needs more steps or memory than it may have.
    #[error("it does not end within the budget")]
    Budget,
    /// It is in a loop that it cannot leave.
    #[error("it never ends")]
    Endless,
}

pub(crate) type Result<T = (), E = Stop> = std::result::Result<T, E>;

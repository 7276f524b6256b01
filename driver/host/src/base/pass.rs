//! What the host needs of a pass, and how one can fail.
#![allow(unsafe_code, reason = "this is the ABI boundary")]

use passmill_abi::{Context, Handle};

use crate::base::outcome::{Remark, SourcePlace};

/// A pass with its options. Whoever has loaded it knows how to call it, and guards the call.
pub trait Pass: Sync {
    /// What it runs on.
    fn scope(&self) -> Scope;

    /// Whether it also runs on `optnone` functions.
    fn is_required(&self) -> bool;

    /// Its stages in order, which only for a function pass may be more than [`Stage::Main`].
    fn stages(&self) -> &[Stage];

    /// Calls the plugin on `subject`. If that is a function, `function` is the subject's name.
    ///
    /// # Safety
    ///
    /// `context` must be what the host's tables expect.
    unsafe fn call(
        &self,
        context: *mut Context,
        subject: Handle,
        function: Option<&str>,
    ) -> Result<(), Cause>;

    /// Hears at once that the host has refused a call, as the plugin may not live to return.
    fn note_refusal(&self, message: &str);

    /// Hears at once, for the same reason, what the outcome will have as printed.
    fn note_print(&self, _text: &[u8]) {}

    /// The same for a warning.
    fn note_warning(&self, _warning: &Remark) {}
}

/// What a pass runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The whole module, once.
    Module,
    /// Each selected function, on any thread.
    Function,
}

/// A part of what a pass does with one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A function pass's step on the module, before its runs.
    Before,
    /// A module pass, or the runs of a function pass.
    Main,
    /// A function pass's step on the module, after its runs.
    After,
}

/// A pass has failed, and its module must be thrown away.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The name of the function that it is about, without the `@`.
    pub function: Option<String>,
    /// The source of what it is about.
    pub place: Option<SourcePlace>,
    /// How it has failed.
    pub cause: Cause,
}

/// How a pass has failed.
#[derive(Clone, Debug)]
pub enum Cause {
    /// It has given this reason, or the host has refused one of its calls for it.
    Error(String),
    /// It has panicked, with this message if it has reported one.
    Panic(Option<String>),
    /// It has returned a failure and no reason.
    Unexplained,
}

//! Where messages go: to whoever listens on this thread, or else to the command's standard error.
//!
//! A job says everything on the thread that it began on, never from within a parallel loop.

use std::cell::RefCell;

use super::Diagnostic;

/// What was said while someone listened.
#[derive(Default)]
pub(crate) struct Heard {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// What would have been written to standard error besides them.
    pub(crate) printed: Vec<u8>,
}

thread_local! {
    static HEARD: RefCell<Option<Heard>> = const { RefCell::new(None) };
}

/// Does `work`, and gives what it has said in place of printing that.
pub(crate) fn listen<T>(work: impl FnOnce() -> T) -> (T, Heard) {
    struct Restore(Option<Heard>);
    impl Drop for Restore {
        fn drop(&mut self) {
            HEARD.set(self.0.take());
        }
    }
    let _restore = Restore(HEARD.replace(Some(Heard::default())));
    (work(), HEARD.take().unwrap_or_default())
}

pub(super) fn emit(diagnostic: &Diagnostic) {
    if keep(|heard| heard.diagnostics.push(diagnostic.clone())) {
        return;
    }
    match crate::process::is_ours() {
        true => eprint_styled(&diagnostic.styled()),
        false => tracing::warn!("{diagnostic}"),
    }
}

/// Says `text`, in colour only on a terminal and without `NO_COLOR`.
pub(crate) fn eprint_styled(text: &str) {
    if !keep(|heard| heard.printed.extend_from_slice(text.as_bytes())) {
        #[cfg(feature = "cli")]
        super::console::write_styled(text);
    }
}

/// Says `bytes` in one piece, so that parallel jobs do not mix their messages.
pub(crate) fn eprint_bytes(bytes: &[u8]) {
    if !keep(|heard| heard.printed.extend_from_slice(bytes)) {
        #[cfg(feature = "cli")]
        super::console::write_bytes(bytes);
    }
}

/// Says whether anyone listens.
fn keep(add: impl FnOnce(&mut Heard)) -> bool {
    HEARD.with_borrow_mut(|heard| heard.as_mut().map(add).is_some())
}

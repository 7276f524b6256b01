//! Standard error, which messages from any thread share with a progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Writes to standard error, in colour only on a terminal and without `NO_COLOR`.
pub(crate) fn eprint_styled(text: &str) {
    let mut adapted = AutoStream::new(Vec::new(), AutoStream::choice(&io::stderr()));
    if adapted.write_all(text.as_bytes()).is_ok() {
        eprint_bytes(&adapted.into_inner());
    }
}

/// Whether [`eprint_styled`] keeps colours.
pub(crate) fn is_coloured() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// Writes to standard error in one piece, so that parallel jobs do not mix their messages.
pub(crate) fn eprint_bytes(bytes: &[u8]) {
    // There is nowhere left to report that standard error is closed.
    let write = || drop(io::stderr().write_all(bytes));
    match BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// A progress bar, drawn only on a terminal and until this is dropped.
pub(crate) struct Progress(Option<&'static ProgressBar>);

impl Progress {
    pub(crate) fn start(total: usize) -> Self {
        let create = || {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
            ProgressBar::new(total as u64).with_style(style.expect("the template is valid"))
        };
        Self(io::stderr().is_terminal().then(|| BAR.get_or_init(create)))
    }

    pub(crate) fn advance(&self) {
        self.0.inspect(|bar| bar.inc(1));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.inspect(|bar| bar.finish_and_clear());
    }
}

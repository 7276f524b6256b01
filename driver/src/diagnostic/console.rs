//! Standard error, which messages from any thread share with a progress bar.

use std::io::{self, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

/// The bar that is on the last line of the terminal.
static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Writes to standard error, in colour only on a terminal and without `NO_COLOR`.
pub(super) fn write_styled(text: &str) {
    let mut adapted = AutoStream::new(Vec::new(), AutoStream::choice(&io::stderr()));
    if adapted.write_all(text.as_bytes()).is_ok() {
        write_bytes(&adapted.into_inner());
    }
}

/// Whether [`write_styled`] keeps colours.
pub(crate) fn is_coloured() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// Writes to standard error in one piece, so that parallel jobs do not mix their messages.
pub(super) fn write_bytes(bytes: &[u8]) {
    // There is nowhere left to report that standard error is closed.
    let write = || drop(io::stderr().write_all(bytes));
    match BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// The progress bar of a command's one batch, drawn only on a terminal and until this is dropped.
pub(crate) struct Progress(&'static ProgressBar);

impl Progress {
    pub(crate) fn start(total: usize) -> Self {
        let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = BAR.get_or_init(|| ProgressBar::new(total as u64).with_style(style));
        bar.tick();
        Self(bar)
    }

    pub(crate) fn advance(&self) {
        self.0.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

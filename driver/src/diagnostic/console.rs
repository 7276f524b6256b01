//! Standard error, which messages from any thread share with a progress bar.

use std::env;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstream::{AutoStream, ColorChoice};

const ERASE_LINE: &[u8] = b"\r\x1b[K";

/// The bar that is on the last line of the terminal.
static BAR: Mutex<Option<Bar>> = Mutex::new(None);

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
    match &*bar() {
        Some(bar) => write(&[ERASE_LINE, bytes, bar.to_string().as_bytes()].concat()),
        None => write(bytes),
    }
}

fn write(bytes: &[u8]) {
    // There is nowhere left to report that standard error is closed.
    let _ = io::stderr().write_all(bytes);
}

fn bar() -> MutexGuard<'static, Option<Bar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A progress bar, drawn only on a terminal and until this is dropped.
///
/// It is not `indicatif`'s, which needs the maths library: loading that would be a twentieth of
/// every run on a small module.
pub(crate) struct Progress(());

impl Progress {
    pub(crate) fn start(total: usize) -> Self {
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        if io::stderr().is_terminal() && !is_dumb {
            *bar() = Some(Bar { done: 0, total });
            eprint_bytes(b"");
        }
        Self(())
    }

    pub(crate) fn advance(&self) {
        if let Some(bar) = &mut *bar() {
            bar.done += 1;
            write(format!("\r{bar}").as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if bar().take().is_some() {
            write(ERASE_LINE);
        }
    }
}

struct Bar {
    done: usize,
    total: usize,
}

impl Display for Bar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WIDTH: usize = 30;
        let Self { done, total } = *self;
        let filled = "=".repeat(WIDTH * done / total.max(1));
        write!(f, "[{filled:WIDTH$}] {done}/{total}")
    }
}

#[cfg(test)]
mod tests {
    use super::Bar;

    #[test]
    fn the_bar_fills_in_proportion() {
        let draw = |done| Bar { done, total: 3 }.to_string();
        assert_eq!(draw(0), "[                              ] 0/3");
        assert_eq!(draw(1), "[==========                    ] 1/3");
        assert_eq!(draw(3), "[==============================] 3/3");
    }
}

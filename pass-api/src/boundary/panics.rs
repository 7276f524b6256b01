//! Stops panics at the plugin's entries, and tells the host their message and place.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use passmill_abi::{Level, Status};

use super::connection;

thread_local! {
    static IN_ENTRY: Cell<bool> = const { Cell::new(false) };
}

static HOOK: Once = Once::new();

/// Unwinds a pass whose call the host has refused. The host knows why.
struct Refused;

/// Runs the body of an entry.
pub(crate) fn guard(entry: impl FnOnce() -> Status) -> Status {
    let outer = IN_ENTRY.replace(true);
    let status = match panic::catch_unwind(AssertUnwindSafe(entry)) {
        Ok(status) => status,
        Err(payload) if payload.is::<Refused>() => Status::FAILED,
        Err(payload) => {
            if !HOOK.is_completed() {
                connection::report(Level::PANIC, "", message_of(&*payload));
            }
            Status::PANICKED
        }
    };
    IN_ENTRY.set(outer);
    status
}

/// Ends the pass after a refused call, unless it is ending already.
#[cold]
pub(super) fn leave_pass() {
    if !std::thread::panicking() {
        panic::resume_unwind(Box::new(Refused));
    }
}

/// Reports from the hook, which alone knows the place and which also runs before an abort.
pub(crate) fn install_hook() {
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if IN_ENTRY.get() {
                connection::report(Level::PANIC, "", &describe(info));
            }
            let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|v| v != "0");
            if !IN_ENTRY.get() || wants_backtrace {
                previous(info);
            }
        }));
    });
}

fn message_of(payload: &dyn Any) -> &str {
    (payload.downcast_ref::<&str>().copied())
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("no message")
}

fn describe(info: &PanicHookInfo<'_>) -> String {
    let message = message_of(info.payload());
    match info.location() {
        Some(place) => format!("{message} (at {place})"),
        None => message.to_owned(),
    }
}

//! Runs a pass in the host, with every guard around the plugin's code.

use std::time::Duration;

use passmill_abi::{Context, Handle, Status};
use passmill_host::{Cause, Failure, Filter, Outcome, Remark, Scope, Session, Stage};

use super::watchdog::Watchdog;
use super::{Instance, fault};
use crate::diagnostic::{Diagnostic, one_line};
use crate::error::{Error, Result};
use crate::process::last_words;

impl Instance {
    /// Runs the pass on the functions that `filter` accepts. A pass that fails has an
    /// outcome too, with all that it has said until then.
    pub(crate) fn run_in(
        &self,
        session: &mut Session,
        filter: Filter<'_>,
        timeout: Option<Duration>,
    ) -> (Outcome, Result<()>) {
        let label = &self.pass().label;
        let (outcome, result) = fault::guard_threads(label, || {
            Watchdog::watch(label, timeout, |watchdog| {
                let instance = self;
                session.run(&Guarded { instance, watchdog }, filter)
            })
        });
        last_words::forget();
        (outcome, result.map_err(|failure| explain(label, failure)))
    }
}

struct Guarded<'a> {
    instance: &'a Instance,
    watchdog: &'a Watchdog,
}

impl passmill_host::Pass for Guarded<'_> {
    fn scope(&self) -> Scope {
        self.instance.pass().kind
    }

    fn stages(&self) -> &[Stage] {
        &self.instance.pass().stages
    }

    fn is_required(&self) -> bool {
        self.instance.pass().is_required
    }

    unsafe fn call(
        &self,
        context: *mut Context,
        subject: Handle,
        function: Option<&str>,
    ) -> Result<(), Cause> {
        let label = &self.instance.pass().label;
        self.watchdog.guard(label, &occasion(function), || {
            // SAFETY: the caller vouches for `context`.
            match unsafe { self.instance.run(context, subject) } {
                Status::OK => Ok(()),
                Status::PANICKED => Err(Cause::Panic(fault::take_panic().into_message())),
                _ => Err(Cause::Unexplained),
            }
        })
    }

    fn note_refusal(&self, message: &str) {
        fault::keep_refusal(message);
    }

    fn note_print(&self, text: &[u8]) {
        last_words::keep(text);
    }

    fn note_warning(&self, warning: &Remark) {
        let (label, message) = (&self.instance.pass().label, &warning.message);
        let occasion = occasion(warning.function.as_deref());
        let warning = Diagnostic::warning(format_args!("{label} warned{occasion}: {message}"));
        last_words::keep(warning.to_string().as_bytes());
    }
}

fn occasion(function: Option<&str>) -> String {
    match function {
        None => String::new(),
        Some("") => " in an unnamed function".to_owned(),
        Some(name) => [" in function `@", &one_line(name), "`"].concat(),
    }
}

fn explain(label: &str, failure: Failure) -> Error {
    let occasion = occasion(failure.function.as_deref());
    let mut diagnostic = Diagnostic::error(match failure.cause {
        Cause::Error(message) => format!("{label} failed{occasion}: {message}"),
        Cause::Panic(Some(message)) => format!("{label} panicked{occasion}: {message}"),
        Cause::Panic(None) => format!("{label} panicked{occasion}"),
        Cause::Unexplained => format!("{label} failed{occasion}, and does not say why"),
    });
    if let Some(place) = &failure.place {
        diagnostic = diagnostic.note(format!(
            "the source is at {}:{}",
            one_line(&place.file),
            place.line
        ));
    }
    diagnostic.into_failure()
}

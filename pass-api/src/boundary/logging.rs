//! Forwards `tracing` events: a shared library has its own copy of `tracing`, with no subscriber.

use std::fmt::{self, Write};

use passmill_abi::Level;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::connection;

/// Forwards events from now on, if the host wants any.
pub(crate) fn install() {
    let Some(host) = connection::host() else {
        return;
    };
    // SAFETY: a host lives for ever.
    let most_verbose = unsafe { (connection::tables().setup.log_level)(host.as_ptr()) };
    if most_verbose != Level::OFF {
        // A built-in plugin shares the driver's `tracing`, whose subscriber is then set already.
        let _ = tracing::subscriber::set_global_default(Forwarder { most_verbose });
    }
}

struct Forwarder {
    most_verbose: Level,
}

fn level_of(metadata: &Metadata<'_>) -> Level {
    match *metadata.level() {
        tracing::Level::ERROR => Level::ERROR,
        tracing::Level::WARN => Level::WARN,
        tracing::Level::INFO => Level::INFO,
        tracing::Level::DEBUG => Level::DEBUG,
        tracing::Level::TRACE => Level::TRACE,
    }
}

impl Subscriber for Forwarder {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && level_of(metadata).0 <= self.most_verbose.0
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let _ = match field.name() {
                "message" => write!(line, " {value:?}"),
                name => write!(line, " {name}={value:?}"),
            };
        });
        let metadata = event.metadata();
        connection::report(level_of(metadata), metadata.target(), line.trim_start());
    }

    // No span is enabled: the host has its own for the pass and the function.
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

//! Where `tracing` events go.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::diagnostic::Diagnostic;

/// Sends events to standard error as `-v` or, without it, `RUST_LOG` asks.
pub(super) fn start(verbosity: u8) {
    let filter = match verbosity {
        0 => match std::env::var("RUST_LOG").map(|directives| directives.parse()) {
            Ok(Ok(filter)) => filter,
            Ok(Err(cause)) => {
                return Diagnostic::warning(format!("RUST_LOG is ignored: {cause}")).emit();
            }
            Err(_) => return,
        },
        1 => Targets::new().with_default(LevelFilter::INFO),
        2 => Targets::new().with_default(LevelFilter::DEBUG),
        _ => Targets::new().with_default(LevelFilter::TRACE),
    };
    tracing_subscriber::fmt()
        .with_max_level(LevelFilter::TRACE)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .finish()
        .with(filter)
        .init();
}

//! Whether a step is meant for a module, and whether its patterns are meant as they are written.

use passmill_host::Identity;
use passmill_ir::Module;
use rustc_hash::FxHashSet;

use crate::config::{Conditions, Fit, LlvmRange, Patterns};
use crate::diagnostic::Diagnostic;
use crate::error::Result;

/// Chooses the steps for one input.
pub(super) struct Selection<'a> {
    input: &'a str,
    /// The suspect patterns that have been tried, so that each is warned of once.
    tried: FxHashSet<&'a str>,
    is_silent: bool,
}

impl<'a> Selection<'a> {
    pub(super) fn new(input: &'a str, is_silent: bool) -> Self {
        Self {
            input,
            tried: FxHashSet::default(),
            is_silent,
        }
    }

    /// Whether a step with these conditions runs on the module as it is now.
    pub(super) fn admits(&mut self, conditions: &'a Conditions, module: &Module) -> Result<bool> {
        let triple = module.tables.header.triple.as_deref().unwrap_or_default();
        if let Some(wanted) = &conditions.triple
            && !wanted.matches(triple)
        {
            tracing::info!(
                "a step is skipped, as it is not for the triple \"{}\"",
                triple.escape_ascii()
            );
            return Ok(false);
        }
        if let Some(wanted) = &conditions.llvm
            && !self.is_in_range(wanted, module)?
        {
            tracing::info!("a step is skipped, as it is for LLVM {}", wanted.0);
            return Ok(false);
        }
        if let Some(patterns) = conditions.functions.as_ref().filter(|_| !self.is_silent) {
            self.warn_of_suspects(patterns, module);
        }
        Ok(true)
    }

    /// A step may be needed for one LLVM and wrong for another, so there is no safe guess.
    fn is_in_range(&self, wanted: &LlvmRange, module: &Module) -> Result<bool> {
        let versions = module.tables.dialect.versions();
        match wanted.fit(versions.clone()) {
            Fit::All => Ok(true),
            Fit::None => Ok(false),
            Fit::Some => Err(Diagnostic::error(format_args!(
                "this step is for LLVM {}, and {} could be for any LLVM from {} to {}",
                wanted.0,
                self.input,
                versions.start(),
                versions.end()
            ))
            .at(wanted.0.span().place())
            .help("say which with `--llvm N`, or with `llvm = N` at the top of the file")
            .into_failure()),
        }
    }

    fn warn_of_suspects(&mut self, patterns: &'a Patterns, module: &Module) {
        let tables = &module.tables;
        for suspect in &patterns.suspects {
            let mut functions = tables
                .symbols()
                .filter(|&symbol| module.bodies.get(symbol).is_some())
                .map(|it| Identity::new(tables, tables.symbol_name_bytes(it), tables.symbol(it)));
            if self.tried.insert(&suspect.written.text) && !functions.any(|it| suspect.matches(&it))
            {
                Diagnostic::warning(format_args!(
                    "the pattern `{}` matches no function that {} defines",
                    suspect.written.text, self.input
                ))
                .at(suspect.written.span.place())
                .help(suspect.advice)
                .emit();
            }
        }
    }
}

//! Giving symbols names that are free.

use passmill_ir::{Str, Symbol, Tables};

use crate::base::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    /// Notes that the pass knows a symbol by the name that it has now.
    pub(crate) fn note_named(&self, symbol: Symbol) {
        let name = self.tables().symbol_name(symbol);
        if let Some(name) = name.filter(|_| self.own_function().is_none()) {
            self.named_symbols.borrow_mut().insert((symbol, name));
        }
    }

    pub(crate) fn rename_symbol(&mut self, symbol: Symbol, name: &[u8]) -> Result<()> {
        let old = self
            .symbol_name(symbol)
            .map(|old| self.tables().intern(old));
        let is_intrinsic = |name: &[u8]| name.starts_with(b"llvm.");
        if self.own_function().is_none() {
            // What the calls of a function must look like depends on whether it is an intrinsic.
            self.changes.everything |=
                is_intrinsic(name) || self.symbol_name(symbol).is_some_and(is_intrinsic);
            self.changes.headers.insert(symbol);
            let tables = &mut self.module_mut()?.tables;
            rename(tables, symbol, Some(tables.intern(name)));
            if let Some(function) = tables.symbol_mut(symbol).function_mut() {
                function.is_implicit = false;
            }
            self.note_named(symbol);
            return Ok(());
        }
        self.header_mut(symbol)?.name = None;
        if let Some((overlay, old)) = self.overlay_mut().zip(old) {
            overlay.by_name.remove(&old);
        }
        self.header_mut(symbol)?.name = self.claim_own_name(symbol, name);
        Ok(())
    }

    /// Gives `symbol`, which this run has added, the `name` of the local symbol `holder`.
    pub(crate) fn take_over_name(
        &mut self,
        symbol: Symbol,
        holder: Symbol,
        name: &[u8],
    ) -> Result<()> {
        let name = self.tables().intern(name);
        if self.own_function().is_none() {
            self.changes.headers.insert(holder);
            let tables = &mut self.module_mut()?.tables;
            rename(tables, symbol, None);
            tables.vacate_name(holder);
            rename(tables, symbol, Some(name));
            return Ok(());
        }
        // The holder is only hidden from this run. It gives way when the runs are merged.
        let old = self.header_mut(symbol)?.name.replace(name);
        if let Some((overlay, old)) = self.overlay_mut().zip(old) {
            overlay.by_name.remove(&old);
            overlay.by_name.insert(name, symbol);
        }
        Ok(())
    }

    /// Enters a symbol of a function pass under a name that is free as far as this run can see.
    fn claim_own_name(&mut self, symbol: Symbol, name: &[u8]) -> Option<Str> {
        let mut counter = self.overlay().filter(|_| !name.is_empty())?.name_counter;
        let name = self.free_name(name, &mut counter, |name| self.find_symbol(name).is_some());
        let overlay = self.overlay_mut()?;
        overlay.name_counter = counter;
        overlay.by_name.insert(name, symbol);
        Some(name)
    }

    /// `name`, with the first suffix after `counter` that makes it free.
    pub(crate) fn free_name(
        &self,
        name: &[u8],
        counter: &mut u32,
        is_taken: impl Fn(&[u8]) -> bool,
    ) -> Str {
        self.tables()
            .intern(passmill_ir::unique_name(name, counter, is_taken))
    }
}

/// Renames a symbol, with a suffix if the name is taken.
pub(crate) fn rename(tables: &mut Tables, symbol: Symbol, name: Option<Str>) {
    if tables.set_symbol_name(symbol, name).is_err() {
        let name = name.map(|name| tables.unique_symbol_name(name));
        tables
            .set_symbol_name(symbol, name)
            .expect("the name is free");
    }
}

//! Keeps the index of constants' users current.

use std::cell::{RefCell, RefMut};

use passmill_ir::{Md, MdNode, Symbol, Value};

use crate::caches::users::{User, UserIndex};
use crate::run::Run;

impl Run<'_> {
    /// To be called with all operands that are written into `function`.
    #[inline]
    pub(crate) fn note_operands(&self, function: Symbol, operands: &[Value]) {
        if let Some(index) = self.users.get() {
            index
                .borrow_mut()
                .enter_operands(self.tables(), function, operands);
        }
    }

    /// To be called after a symbol has changed.
    pub(crate) fn note_symbol(&self, symbol: Symbol) {
        if let Some(index) = self.users.get() {
            self.enter_symbol(&mut index.borrow_mut(), symbol);
        }
    }

    /// To be called after a node has been made or changed.
    pub(crate) fn note_node(&mut self, node: MdNode) {
        let mut operands = self.tables().md_node(node).operands();
        if !operands.any(|operand| matches!(operand, Md::Const(_))) {
            return;
        }
        drop(operands);
        if let Some(index) = self.users.get() {
            index.borrow_mut().enter_node(self.tables(), node);
        }
        if let Some(overlay) = self.overlay_mut() {
            overlay.nodes.push(node);
        }
    }

    fn enter_symbol(&self, index: &mut UserIndex, symbol: Symbol) {
        for constant in self.symbol(symbol).constants() {
            index.enter(self.tables(), constant, User::Symbol(symbol));
        }
    }

    /// The index of all that this run may edit.
    pub(super) fn index(&self) -> RefMut<'_, UserIndex> {
        let build = || {
            let mut index = UserIndex::default();
            let own = self
                .overlay()
                .map(|overlay| overlay.headers.keys().copied().chain(self.own_function()));
            let symbols: Vec<Symbol> =
                own.map_or_else(|| self.symbols().collect(), Iterator::collect);
            for symbol in symbols {
                self.enter_symbol(&mut index, symbol);
                if let Some(body) = self.try_body(symbol) {
                    index.enter_body(self.tables(), body);
                }
            }
            RefCell::new(index)
        };
        let mut index = self.users.get_or_init(build).borrow_mut();
        index.sweep(self.tables());
        index
    }
}

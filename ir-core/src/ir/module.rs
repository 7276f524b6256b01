//! A module: shared tables, and the bodies beside them.

use std::sync::Arc;

use super::{Body, Dialect, LtoRecords, Symbol, Tables, Term, UseOrders, Value};

/// An LLVM module. Its two fields can be borrowed apart, so that many threads each edit one
/// body while all of them read, and add to, the tables.
///
/// A clone is cheap, and can be read, printed and edited apart from the original. Every id means
/// the same in both until either adds to it. The two share strings, and share bodies and metadata
/// until one of them edits those. No thread may add to the tables while they are cloned.
#[derive(Clone)]
pub struct Module {
    /// Everything but the bodies. It is boxed because it takes kilobytes, and modules are moved.
    pub tables: Box<Tables>,
    /// The body of each defined function.
    pub bodies: Bodies,
    /// The summary and the hash, if the module was read from bitcode.
    pub lto_records: LtoRecords,
    /// The `^N = ...` entries.
    pub(crate) summary: Vec<(u32, Term)>,
    pub(crate) use_list_orders: Vec<UseListOrder>,
    use_orders: UseOrders,
}

/// A `uselistorder` directive.
#[derive(Clone, Debug)]
pub struct UseListOrder {
    /// Whose uses it orders.
    pub value: Value,
    /// It is a `uselistorder_bb`, and `value` is the address of the block.
    pub is_for_block: bool,
    /// Where each use goes.
    pub indexes: Box<[u32]>,
}

/// What [`Module::drop_stale_records`] dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dropped {
    /// The module had a summary.
    pub summary: bool,
    /// The module had use-list orders.
    pub use_list_orders: bool,
}

/// The function bodies of a module, by symbol.
#[derive(Clone, Default)]
pub struct Bodies(Vec<Option<Arc<Body>>>);

impl Bodies {
    /// The body of a function, if it is defined.
    #[inline]
    pub fn get(&self, function: Symbol) -> Option<&Body> {
        self.0.get(function.index())?.as_deref()
    }

    /// The body of the symbol with this index, if there is such a function.
    #[inline]
    pub fn at(&self, index: usize) -> Option<&Body> {
        self.0.get(index)?.as_deref()
    }

    /// The body of a function, to edit.
    #[inline]
    pub fn get_mut(&mut self, function: Symbol) -> Option<&mut Body> {
        self.0
            .get_mut(function.index())?
            .as_mut()
            .map(Arc::make_mut)
    }

    /// The bodies of the listed functions, in module order.
    pub fn in_order(&self, tables: &Tables) -> Vec<&Body> {
        tables
            .symbols()
            .filter_map(|symbol| self.get(symbol))
            .collect()
    }

    /// The bodies of the listed functions, in module order, to edit at the same time.
    pub fn in_order_mut(&mut self, tables: &Tables) -> Vec<&mut Body> {
        let bodies = self.shared_in_order_mut(tables).into_iter();
        bodies.map(Arc::make_mut).collect()
    }

    /// The same for a caller that may edit only some, and so need not copy all that are shared.
    pub fn shared_in_order_mut(&mut self, tables: &Tables) -> Vec<&mut Arc<Body>> {
        let mut bodies: Vec<_> = self.0.iter_mut().map(Option::as_mut).collect();
        tables
            .symbols()
            .filter_map(|symbol| bodies.get_mut(symbol.index())?.take())
            .collect()
    }
}

impl Module {
    /// An empty module.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            tables: Box::new(Tables::new(dialect)),
            bodies: Bodies::default(),
            lto_records: LtoRecords::default(),
            summary: Vec::new(),
            use_list_orders: Vec::new(),
            use_orders: UseOrders::default(),
        }
    }

    /// Makes `body` the body of `function`, in place of any that it had.
    pub fn set_body(&mut self, function: Symbol, body: impl Into<Arc<Body>>) {
        let mut body = body.into();
        if body.function != function {
            Arc::make_mut(&mut body).function = function;
        }
        if self.bodies.0.len() <= function.index() {
            self.bodies.0.resize_with(function.index() + 1, || None);
        }
        self.bodies.0[function.index()] = Some(body);
        self.tables.set_has_body(function, true);
    }

    /// Takes a function's body, which leaves a declaration.
    pub fn take_body(&mut self, function: Symbol) -> Option<Body> {
        self.remove_body(function).map(Arc::unwrap_or_clone)
    }

    /// Like [`take_body`](Self::take_body), but does not copy a body that another module shares.
    pub fn remove_body(&mut self, function: Symbol) -> Option<Arc<Body>> {
        self.tables.set_has_body(function, false);
        self.bodies.0.get_mut(function.index())?.take()
    }

    /// Erases a symbol and its body. Metadata that names it is printed as `null`; any other use
    /// that is left makes the module invalid.
    pub fn erase_symbol(&mut self, symbol: Symbol) {
        self.remove_body(symbol);
        self.tables.mark_erased(symbol);
    }

    /// Whether it has the text of a summary for link-time optimisation.
    pub fn has_text_summary(&self) -> bool {
        !self.summary.is_empty()
    }

    /// The use-list orders that bitcode had outside the bodies.
    pub fn use_orders(&self) -> &UseOrders {
        &self.use_orders
    }

    /// Replaces the use-list orders for bitcode.
    pub fn set_use_orders(&mut self, orders: UseOrders) {
        self.use_orders = orders;
    }

    /// The `uselistorder` directives that text had outside the bodies.
    pub fn use_list_directives(&self) -> &[UseListOrder] {
        &self.use_list_orders
    }

    pub(crate) fn has_use_list_orders(&self) -> bool {
        let mut bodies = self.bodies.0.iter().flatten();
        !self.use_list_orders.is_empty() || bodies.any(|body| !body.use_list_orders.is_empty())
    }

    /// Drops the summary and the use-list orders, which any change to the module makes stale.
    pub fn drop_stale_records(&mut self) -> Dropped {
        let mut dropped = Dropped {
            summary: !std::mem::take(&mut self.summary).is_empty()
                | std::mem::take(&mut self.lto_records)
                    .summary_block
                    .is_some(),
            use_list_orders: !std::mem::take(&mut self.use_list_orders).is_empty(),
        };
        // Compilers put these in all bitcode, unasked, so their loss is not worth telling.
        self.use_orders.clear();
        let has_orders =
            |body: &Body| !body.use_orders.is_empty() || !body.use_list_orders.is_empty();
        for body in self
            .bodies
            .0
            .iter_mut()
            .flatten()
            .filter(|body| has_orders(body))
        {
            let body = Arc::make_mut(body);
            body.use_orders.clear();
            dropped.use_list_orders |= !std::mem::take(&mut body.use_list_orders).is_empty();
        }
        dropped
    }
}

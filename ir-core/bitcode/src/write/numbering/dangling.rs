//! Constants that name something erased, as only metadata may have them.

use passmill_ir::{Const, ConstKind, Module, Tables};

/// Whether each constant is one.
pub(in crate::write) struct Dangling(Vec<bool>);

impl Dangling {
    pub(in crate::write) fn of(module: &Module) -> Self {
        let tables = &*module.tables;
        let mut found = Self(Vec::with_capacity(tables.const_count()));
        // A constant's operands come before it.
        for constant in (0..).map_while(|index| tables.const_from_index(index)) {
            let is_dangling = match *tables.const_kind(constant) {
                ConstKind::Symbol(symbol) => tables.is_erased_symbol(symbol),
                ConstKind::BlockAddress { function, block } => {
                    let body = module.bodies.get(function);
                    !body.is_some_and(|body| body.has_block(block))
                }
                ref kind => kind.operands().iter().any(|&part| found.contains(part)),
            };
            found.0.push(is_dangling);
        }
        found
    }

    #[inline]
    pub(in crate::write) fn contains(&self, constant: Const) -> bool {
        self.0.get(constant.index()) == Some(&true)
    }

    /// What is written for a constant that an instruction has as metadata.
    #[inline]
    pub(in crate::write) fn or_undef(&self, tables: &Tables, constant: Const) -> Const {
        match self.contains(constant) {
            true => tables.const_undef(tables.const_type(constant)),
            false => constant,
        }
    }
}

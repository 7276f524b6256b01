//! Rebuilding constants when some of what they are made of is replaced.

use rustc_hash::FxHashMap;

use crate::{Const, Md, Tables, Value, ValueKind};

/// Replacements for constants, which also apply inside other constants.
///
/// A replacement is taken as it is, so it may contain what it replaces. To replace a symbol,
/// replace its [address](Tables::const_symbol); a `blockaddress` has no operands, and stays.
#[derive(Clone, Debug, Default)]
pub struct ConstMap {
    replacements: FxHashMap<Const, Const>,
    /// What `map` has found, so that constants which share parts take linear time.
    rebuilt: FxHashMap<Const, Const>,
}

impl ConstMap {
    /// A map that replaces nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it replaces nothing.
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    /// Lets `to` stand for `from`. The two should have one type.
    pub fn insert(&mut self, from: Const, to: Const) {
        self.replacements.insert(from, to);
        self.rebuilt.clear();
    }

    /// `constant` with every replacement made. It is the same id if none applies.
    pub fn map(&mut self, tables: &Tables, constant: Const) -> Const {
        self.map_with(tables, constant, |_| None)
    }

    /// An operand with every replacement made, also when it is a constant passed as metadata.
    pub fn map_value(&mut self, tables: &Tables, value: Value) -> Value {
        map_constant_operand(value, |constant| self.map(tables, constant))
    }

    /// Like [`map`](Self::map), with `leaf` to replace constants that have no operands.
    pub(super) fn map_with(
        &mut self,
        tables: &Tables,
        root: Const,
        leaf: impl Fn(Const) -> Option<Const>,
    ) -> Const {
        let known = |map: &Self, constant: Const| match map.replacements.get(&constant) {
            Some(&replacement) => Some(replacement),
            None if tables.const_kind(constant).operands().is_empty() => {
                Some(leaf(constant).unwrap_or(constant))
            }
            None => map.rebuilt.get(&constant).copied(),
        };
        if let Some(result) = known(self, root) {
            return result;
        }
        // Each entry is a constant, with how many of its operands are done.
        let mut stack = vec![(root, 0)];
        while let Some((constant, done)) = stack.pop() {
            let kind = tables.const_kind(constant);
            let operands = kind.operands();
            let is_pending = |&position: &usize| known(self, operands[position]).is_none();
            if let Some(position) = (done..operands.len()).find(is_pending) {
                stack.extend([(constant, position + 1), (operands[position], 0)]);
                continue;
            }
            let mapped = |operand: Const| known(self, operand).unwrap_or(operand);
            let mut result = constant;
            if operands.iter().any(|&operand| mapped(operand) != operand) {
                let mut kind = kind.clone();
                for operand in kind.operands_mut() {
                    *operand = mapped(*operand);
                }
                result = tables.intern_const(tables.const_type(constant), kind);
            }
            self.rebuilt.insert(constant, result);
        }
        self.rebuilt[&root]
    }
}

/// Applies `map` to an operand that is a constant, or a constant passed as metadata.
pub(super) fn map_constant_operand(value: Value, map: impl FnOnce(Const) -> Const) -> Value {
    match value.kind() {
        ValueKind::Const(constant) => map(constant).into(),
        ValueKind::Metadata(Md::Const(constant)) => {
            Value::metadata(Md::Const(map(constant))).unwrap_or(value)
        }
        _ => value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ConstExpr, Dialect, Module, Opcode, Type};

    #[test]
    fn deep_and_shared_constants_are_rebuilt_in_linear_time() {
        let tables = Module::new(Dialect::default()).tables;
        let tower = |base: Const| {
            (0..50_000).fold(base, |below, _| {
                tables.const_expr(Type::I32, ConstExpr::new(Opcode::Add, &[below, below]))
            })
        };
        let [one, two, three] = [1, 2, 3].map(|number| tables.const_int(Type::I32, number));
        let mut map = ConstMap::new();
        map.insert(one, two);
        map.insert(two, one);
        assert_eq!(map.map(&tables, tower(one)), tower(two));
        assert_eq!(map.map(&tables, tower(three)), tower(three));
    }
}

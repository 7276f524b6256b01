//! Rewriting the GEPs that are constant expressions, however deep in a constant they are.

use passmill_api::prelude::*;
use rustc_hash::FxHashMap;

/// Applies `rewrite` to each constant GEP, inner ones first. It gives a constant of the same type,
/// or `None` to leave the GEP.
pub(crate) struct ConstantGeps<F> {
    rewrite: F,
    done: FxHashMap<Value, Value>,
}

impl<F: FnMut(Operator) -> Option<Constant>> ConstantGeps<F> {
    pub(crate) fn new(rewrite: F) -> Self {
        Self {
            rewrite,
            done: FxHashMap::default(),
        }
    }

    pub(crate) fn rewrite_operands(&mut self, instruction: Instruction) {
        for (index, operand) in instruction.operands().into_iter().enumerate() {
            let rewritten = self.rewrite(operand);
            if rewritten != operand {
                instruction.set_operand(index, rewritten);
            }
        }
    }

    /// The host limits how deeply constants nest, and so this recursion.
    pub(crate) fn rewrite(&mut self, value: Value) -> Value {
        if value.kind() != Kind::CONSTANT {
            return value;
        } else if let Some(&rewritten) = self.done.get(&value) {
            return rewritten;
        }
        let rebuilt = value
            .as_constant()
            .and_then(|constant| self.rebuild(constant));
        let rebuilt = rebuilt.map_or(value, Value::from);
        let rewritten = rebuilt
            .as_operator_with(Opcode::GEP)
            .and_then(&mut self.rewrite);
        let rewritten = rewritten.map_or(rebuilt, Value::from);
        self.done.insert(value, rewritten);
        rewritten
    }

    /// The constant with its operands rewritten, if that changes any.
    fn rebuild(&mut self, constant: Constant) -> Option<Constant> {
        let kind = constant.constant_kind();
        // Its block may be in a function that this run cannot see.
        if kind == ConstantKind::BLOCK_ADDRESS {
            return None;
        }
        let old = constant.operands();
        let new: Vec<Value> = old.iter().map(|&operand| self.rewrite(operand)).collect();
        if new == old {
            return None;
        }
        let Some(expression) = constant.as_operator() else {
            return Some(Constant::from_operands(kind, constant.ty(), &new));
        };
        let operation = expression.operation().with_operands(new);
        Constant::expression(&match expression.opcode() {
            Opcode::GEP => operation.with_indices(&expression.in_range()),
            _ => operation,
        })
    }
}

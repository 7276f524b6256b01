//! Constant expressions that the module's old LLVM had, and its new one lacks.

use passmill_api::prelude::*;
use rustc_hash::FxHashMap;

/// Turns them into instructions. LLVM 15 has no constant `sdiv`, for one, so without this no
/// LLVM would read the module.
pub(super) fn expand_obsolete(module: Module) {
    let mut known = FxHashMap::default();
    for function in module.functions() {
        for instruction in function.instructions() {
            let mut operands = instruction.operands().into_iter();
            if operands.any(|operand| is_obsolete(operand, &mut known)) {
                util::expand_constant_expressions(instruction);
                report::applied(
                    instruction,
                    "expanded a constant expression that LLVM has dropped",
                );
                report::count("constant expressions expanded", 1);
            }
        }
    }
    for variable in module.variables() {
        if variable
            .initializer()
            .is_some_and(|value| is_obsolete(value.into(), &mut known))
        {
            let name = variable.operand_text();
            report::warning(
                variable,
                format_args!("`{name}` starts as a constant expression that LLVM has dropped"),
            );
        }
    }
}

/// The host limits how deeply constants nest, and so this recursion.
fn is_obsolete(value: Value, known: &mut FxHashMap<Value, bool>) -> bool {
    if value.kind() != Kind::CONSTANT {
        return false;
    } else if let Some(&answer) = known.get(&value) {
        return answer;
    }
    let is_dropped = |expression: Operator| Constant::expression(&expression.operation()).is_none();
    let mut parts = value.as_constant().into_iter().flat_map(Constant::operands);
    let answer =
        value.as_operator().is_some_and(is_dropped) || parts.any(|part| is_obsolete(part, known));
    known.insert(value, answer);
    answer
}

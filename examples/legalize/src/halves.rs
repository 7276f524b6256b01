//! `half` as `float`, for a target that has only the wider one.

use std::collections::HashSet;

use passmill_api::prelude::*;

#[derive(serde::Deserialize)]
pub struct WidenHalf {}

impl Pass for WidenHalf {
    const NAME: &str = "widen-half";
    const SUMMARY: &str = "Computes in float what was half";
    const DESCRIPTION: &str = "Results are no longer rounded to half, and signatures change, so \
        every module of the program needs it. It refuses a module that has a half in memory or \
        looks at the bits of one: run sroa first.";
    const REQUIRED: bool = true;
}

impl ModulePass for WidenHalf {
    fn run(&self, module: Module) -> Result {
        let half = Type::simple(TypeKind::HALF);
        if let Some(obstacle) = obstacle(module, half) {
            return Err(Error::at(obstacle, "this relies on the format of `half`"));
        }
        if module.types().contains(&half) && transform::may_rewrite(module) {
            module.functions().into_iter().for_each(forget_classes);
            // Every half is a float exactly.
            let widen = |old: Constant, _| Some(Constant::f32(old.as_f64()? as f32));
            transform::map_types_with(module, [(half, Type::float())], widen);
        }
        Ok(())
    }
}

/// Something that would go wrong if `half` had other bits, also deep inside a constant.
fn obstacle(module: Module, half: Type) -> Option<Value> {
    let code = module
        .functions()
        .into_iter()
        .flat_map(Function::instructions);
    let symbols = module
        .variables()
        .into_iter()
        .map(Symbol::from)
        .chain(module.aliases());
    let mut pending: Vec<Value> = code
        .map(Value::from)
        .chain(symbols.map(Value::from))
        .collect();
    let mut seen = HashSet::new();
    while let Some(value) = pending.pop() {
        if needs_format(value, half) {
            return Some(value);
        }
        let parts = match (value.as_instruction(), value.as_symbol()) {
            (Some(instruction), _) => instruction.operands(),
            (_, Some(symbol)) => Vec::from_iter(symbol.initializer().map(Value::from)),
            _ => value
                .as_constant()
                .map(Constant::operands)
                .unwrap_or_default(),
        };
        let constants = parts.into_iter().filter(|it| it.kind() == Kind::CONSTANT);
        pending.extend(constants.filter(|&it| seen.insert(it)));
    }
    None
}

fn needs_format(value: Value, half: Type) -> bool {
    let Some(operator) = value.as_operator() else {
        return (value.as_variable()).is_some_and(|it| holds(it.stored_type(), half));
    };
    let is_given_one = || operator.operands().iter().any(|it| holds(it.ty(), half));
    let is_accessed = |access: Access| match access.extent {
        Extent::Value(ty) | Extent::Lanes(Lanes { vector: ty, .. }) => holds(ty, half),
        _ => false,
    };
    match operator.opcode() {
        Opcode::ALLOCA | Opcode::GEP => operator.stored_type().is_some_and(|it| holds(it, half)),
        Opcode::BITCAST => holds(value.ty(), half) || is_given_one(),
        // A subnormal half is a normal float.
        _ if value
            .as_call()
            .is_some_and(|it| it.callee().name().starts_with("llvm.is.fpclass")) =>
        {
            is_given_one()
        }
        _ => (value.as_instruction()).is_some_and(|it| it.accesses().into_iter().any(is_accessed)),
    }
}

/// `nofpclass` promises classes that the wider values may leave.
fn forget_classes(function: Function) {
    let mut sets = vec![function.result_attributes()];
    sets.extend(function.arguments().into_iter().map(Argument::attributes));
    for call in function.instructions().iter().filter_map(|it| it.as_call()) {
        sets.push(call.result_attributes());
        sets.extend((0..call.arguments().len()).map(|it| call.argument_attributes(it)));
    }
    sets.into_iter().for_each(|set| set.remove("nofpclass"));
}

/// Whether a value of `ty` has a `part` in it.
fn holds(ty: Type, part: Type) -> bool {
    let mut inner = ty.element().into_iter().chain(ty.members());
    ty == part || inner.any(|it| holds(it, part))
}

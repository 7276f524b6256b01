//! `half` as `float`, for a target that has only the wider one.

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
        let variables = module.variables().into_iter();
        let variables = variables.filter(|it| holds(it.stored_type(), half));
        let code = module
            .functions()
            .into_iter()
            .flat_map(Function::instructions);
        let code = code.filter(|&it| needs_layout(it, half));
        if let Some(obstacle) = (variables.map(Value::from).chain(code.map(Value::from))).next() {
            return Err(Error::at(obstacle, "this relies on the layout of `half`"));
        }
        if transform::may_rewrite(module) {
            // Every half is a float exactly.
            let widen = |old: Constant, _| Some(Constant::f32(old.as_f64()? as f32));
            transform::map_types_with(module, [(half, Type::float())], widen);
        }
        Ok(())
    }
}

fn needs_layout(instruction: Instruction, half: Type) -> bool {
    let is_accessed = |access: Access| match access.extent {
        Extent::Value(ty) | Extent::Lanes(Lanes { vector: ty, .. }) => holds(ty, half),
        _ => false,
    };
    match instruction.opcode() {
        Opcode::ALLOCA | Opcode::GEP => instruction.stored_type().is_some_and(|it| holds(it, half)),
        Opcode::BITCAST => {
            holds(instruction.ty(), half) || holds(instruction.operand(0).ty(), half)
        }
        _ => instruction.accesses().into_iter().any(is_accessed),
    }
}

/// Whether a value of `ty` has a `part` in it.
fn holds(ty: Type, part: Type) -> bool {
    let mut inner = ty.element().into_iter().chain(ty.members());
    ty == part || inner.any(|it| holds(it, part))
}

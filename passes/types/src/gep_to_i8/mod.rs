//! `gep-to-i8`: every GEP becomes one `i8` GEP with an offset in bytes.

mod emit;
mod offset;

use passmill_api::prelude::*;

use crate::casts::erase_unused_casts;
use crate::constant_geps::ConstantGeps;
use offset::Offset;

#[derive(serde::Deserialize)]
pub(crate) struct GepToI8 {}

impl Pass for GepToI8 {
    const NAME: &str = "gep-to-i8";
    const SUMMARY: &str = "Turns every GEP into one i8 GEP with a byte offset";
    const DESCRIPTION: &str = "\
Every GEP, in code and in constants, becomes one i8 GEP whose offset is computed explicitly, with \
the flags that still hold. Vectors of pointers work, and scalable vectors use llvm.vscale. A GEP \
whose offset cannot be written so is left with a remark, as is a module whose sizes are unknown.";
}

impl ModulePass for GepToI8 {
    fn run(&self, module: Module) -> Result {
        if !module.knows_sizes() {
            report::missed(
                module,
                "left the module: it has a triple and no data layout, so sizes are unknown",
            );
            return Ok(());
        }
        let mut constants = ConstantGeps::new(|gep| lower_constant(module, gep));
        let variables = module.variables().into_iter().map(Symbol::from);
        for symbol in variables.chain(module.aliases()).chain(module.ifuncs()) {
            if let Some(initializer) = symbol.initializer() {
                symbol.set_initializer(constants.rewrite(initializer.into()).as_constant());
            }
        }
        let mut lowered = 0;
        for function in module.selected_functions() {
            let mut geps = function.instructions();
            geps.iter()
                .for_each(|&instruction| constants.rewrite_operands(instruction));
            geps.retain(|instruction| {
                instruction.opcode() == Opcode::GEP && !is_lowered(**instruction)
            });
            for gep in geps {
                match Offset::of(gep.into()) {
                    Ok(offset) => {
                        lower_instruction(module, gep, &offset);
                        lowered += 1;
                    }
                    Err(reason) => report::missed(gep, format_args!("left the GEP: {reason}")),
                }
            }
        }
        if lowered > 0 {
            report::count("GEPs lowered", lowered);
        }
        Ok(())
    }
}

fn is_lowered(gep: Operator) -> bool {
    gep.operand_count() == 2 && gep.stored_type() == Some(Type::int(8))
}

/// The pointer type, or vector of them, that an `i8` GEP takes in the place of `ty`.
fn byte_pointer(ty: Type) -> Type {
    ty.with_scalar(Type::pointer(
        ty.scalar().address_space().unwrap_or_default(),
    ))
}

/// Edits the GEP in place, so that it keeps its name and metadata.
fn lower_instruction(module: Module, gep: Instruction, offset: &Offset) {
    let builder = Builder::before(gep);
    let bytes = emit::instructions(&builder, offset);
    if module.has_typed_pointers() {
        let (ty, old_base) = (gep.ty(), gep.operand(0));
        let wanted = byte_pointer(old_base.ty());
        let source = Some(old_base.strip_bitcasts()).filter(|source| source.ty() == wanted);
        let base = source.unwrap_or_else(|| builder.pointer_cast(old_base, wanted));
        gep.set_operands(&[base, bytes]);
        if ty != byte_pointer(ty) {
            let cast = Builder::after(gep).cast(Opcode::BITCAST, Constant::undef(ty), ty);
            gep.replace_uses(cast);
            cast.set_operand(0, gep);
        }
        gep.set_stored_type(Type::int(8));
        erase_unused_casts(old_base);
    } else {
        gep.set_operands(&[gep.operand(0), bytes]);
        gep.set_stored_type(Type::int(8));
    }
    gep.set_flags(offset.flags);
    report::applied(gep, "made the offset explicit");
}

fn lower_constant(module: Module, gep: Operator) -> Option<Constant> {
    if is_lowered(gep) {
        return None;
    }
    let literal = |offset: Offset| {
        let bytes = emit::constant(&offset)
            .ok_or("its offset is known only when the program is linked or run")?;
        Ok((bytes, offset.flags))
    };
    let leave =
        |reason: &&str| report::missed(module, format_args!("left the constant `{gep}`: {reason}"));
    let (bytes, flags) = Offset::of(gep).and_then(literal).inspect_err(leave).ok()?;

    let base = gep
        .operand(0)
        .strip_bitcasts()
        .as_constant()
        .filter(|base| base.ty().is_pointer() == gep.operand(0).ty().is_pointer());
    let base = base.or(gep.operand(0).as_constant())?;
    // The `inrange` of LLVM 19 is in bytes and still holds. The older one marks an index that goes.
    let bounds = Some(gep.in_range()).filter(|bounds| bounds.len() == 2);
    let lowered = if bytes.is_zero() && bounds.is_none() && !bytes.ty().is_vector() {
        base
    } else {
        let operands = [base.pointer_cast(byte_pointer(base.ty())), bytes];
        let operation = Operation::new(Opcode::GEP, operands)
            .stored_type(Type::int(8))
            .flags(flags);
        Constant::expression(&operation.indices(&bounds.unwrap_or_default()))?
    };
    report::count("constant GEPs lowered", 1);
    Some(lowered.pointer_cast(gep.ty()))
}

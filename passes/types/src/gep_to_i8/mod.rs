//! `gep-to-i8`: every GEP becomes one `i8` GEP with an offset in bytes.

mod emit;
mod layouts;
mod offset;

use passmill_api::prelude::*;

use crate::casts::{ChainEnds, erase_unused_casts};
use crate::constant_geps::ConstantGeps;
use layouts::{Layouts, Reason};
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
        if !Type::pointer(0).has_stable_addresses() {
            report::missed(
                module,
                "left the module: the pointer size is not known; state a data layout",
            );
            return Ok(());
        }
        let (mut layouts, mut constant_layouts) = (Layouts::new(), Layouts::new());
        let mut constants =
            ConstantGeps::new(|gep| lower_constant(module, gep, &mut constant_layouts));
        let variables = module.variables().into_iter().map(Symbol::from);
        for symbol in variables.chain(module.aliases()).chain(module.ifuncs()) {
            if let Some(initializer) = symbol.initializer() {
                symbol.set_initializer(constants.rewrite(initializer.into()).as_constant());
            }
        }
        let mut lowered = 0;
        for function in module.selected_functions() {
            let mut bitcasts = ChainEnds::default();
            let mut geps = function.instructions();
            geps.iter()
                .for_each(|&instruction| constants.rewrite_operands(instruction));
            geps.retain(|it| it.opcode() == Opcode::GEP && !is_lowered(**it, &layouts));
            for gep in geps {
                match lower_instruction(gep, &mut layouts, &mut bitcasts) {
                    Ok(is_changed) => lowered += u64::from(is_changed),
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

fn is_lowered(gep: Operator, layouts: &Layouts) -> bool {
    gep.stored_type() == Some(layouts.byte) && gep.operand_count() == 2
}

/// Edits the GEP in place, so that it keeps its name and metadata. Says whether it was allowed to.
fn lower_instruction(
    gep: Instruction,
    layouts: &mut Layouts,
    bitcasts: &mut ChainEnds,
) -> Result<bool, Reason> {
    let offset = Offset::of(gep.into(), layouts)?;
    let (ty, old_base) = (gep.ty(), gep.operand(0));
    let base_type = layouts.pointer(old_base.ty())?.to_bytes;
    let result_type = layouts.pointer(ty)?.to_bytes;
    if !transform::may_rewrite(gep) {
        return Ok(false);
    }

    let builder = Builder::before(gep);
    let bytes = emit::instructions(&builder, &offset);
    // Only typed pointers need casts. One from `i8*` is often left by the GEP before.
    let candidates = [old_base, bitcasts.strip_bitcasts(old_base)];
    let base = candidates.into_iter().find(|base| base.ty() == base_type);
    let base = base.unwrap_or_else(|| builder.pointer_cast(old_base, base_type));
    gep.set_operands(&[base, bytes]);
    if ty != result_type {
        let cast = Builder::after(gep).cast(Opcode::BITCAST, gep, ty);
        gep.replace_uses(cast);
        cast.set_operand(0, gep);
    }
    gep.set_stored_type(layouts.byte);
    gep.set_flags(offset.flags);
    if base != old_base {
        erase_unused_casts(old_base);
    }
    report::applied(gep, "made the offset explicit");
    Ok(true)
}

fn lower_constant(module: Module, gep: Operator, layouts: &mut Layouts) -> Option<Constant> {
    if is_lowered(gep, layouts) {
        return None;
    }
    let leave = |reason: &Reason| {
        report::missed(module, format_args!("left the constant `{gep}`: {reason}"))
    };
    let lowered = byte_constant(gep, layouts).inspect_err(leave).ok()?;
    transform::may_rewrite(module).then_some(())?;
    report::count("constant GEPs lowered", 1);
    Some(lowered.pointer_cast(gep.ty()))
}

/// The address that a constant GEP computes, with any pointee.
fn byte_constant(gep: Operator, layouts: &mut Layouts) -> Result<Constant, Reason> {
    const NO_EXPRESSION: Reason = "this LLVM has no constant for it";
    let offset = Offset::of(gep, layouts)?;
    let bytes = emit::constant(&offset)
        .ok_or("its offset is known only when the program is linked or run")?;
    let written = gep.operand(0);
    let base = Some(written.strip_bitcasts())
        .filter(|base| base.ty().is_pointer() && written.ty().is_pointer());
    let base = base.unwrap_or(written).as_constant().ok_or(NO_EXPRESSION)?;
    // The `inrange` of LLVM 19 is in bytes and still holds. The older one marks an index that goes.
    let bounds = Some(gep.in_range()).filter(|bounds| bounds.len() == 2);
    if bytes.is_zero() && bounds.is_none() && !bytes.ty().is_vector() {
        return Ok(base);
    }
    let operands = [
        base.pointer_cast(layouts.pointer(base.ty())?.to_bytes),
        bytes,
    ];
    let operation = Operation::new(Opcode::GEP, operands)
        .with_stored_type(layouts.byte)
        .with_flags(offset.flags);
    Constant::expression(&operation.with_indices(&bounds.unwrap_or_default())).ok_or(NO_EXPRESSION)
}

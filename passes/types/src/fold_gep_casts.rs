//! `fold-gep-casts`: a GEP on a cast between arrays uses the pointer that was cast.

use passmill_api::prelude::*;

use crate::casts::{cast_source, erase_unused_casts};
use crate::constant_geps::ConstantGeps;

#[derive(serde::Deserialize)]
pub(crate) struct FoldGepCasts {}

impl Pass for FoldGepCasts {
    const NAME: &str = "fold-gep-casts";
    const SUMMARY: &str = "Builds a GEP on the original pointer, not on its cast to an array";
    const DESCRIPTION: &str = "\
Under typed pointers, a GEP with a leading zero on a cast of [N x T]* to [M x T]* uses the original \
pointer, with [N x T] as its source element type. On a cast of T* it loses the zero. A change of \
address space follows the GEP. Under opaque pointers there is nothing to do.";
}

impl FunctionPass for FoldGepCasts {
    fn run(&self, function: Function) -> Result {
        if !Module::current().has_typed_pointers() {
            return Ok(());
        }
        let mut constants = ConstantGeps::new(|gep| fold_constant(gep, function));
        // Only reachable code is sure to have no cycle of casts. In this order a GEP comes after
        // the cast that folding its base leaves, so one sweep finds everything.
        for block in function.reverse_post_order() {
            for instruction in block.instructions() {
                constants.rewrite_operands(instruction);
                if instruction.opcode() == Opcode::GEP {
                    fold_instruction(instruction);
                }
            }
        }
        Ok(())
    }
}

/// The parts of a GEP that a fold changes.
struct Gep {
    source_type: Type,
    base: Value,
    indices: Vec<Value>,
    flags: Flags,
}

impl Gep {
    /// `gep` after every fold, if there is one. Remarks are about `subject`.
    fn folded(gep: Operator, subject: Value) -> Option<Gep> {
        let base = gep.operand(0);
        cast_source(base)?;
        let mut parts = Gep {
            source_type: gep.stored_type()?,
            base,
            indices: gep.operands().split_off(1),
            flags: gep.flags(),
        };
        while parts.fold(subject).is_some() {}
        (parts.base != base).then_some(parts)
    }

    fn fold(&mut self, subject: Value) -> Option<()> {
        let element = array_element(self.source_type)?;
        let first = self
            .indices
            .first()?
            .as_constant()
            .filter(|first| first.is_zero())?;
        let source = cast_source(self.base)?;
        // A vector of zeros makes the result a vector, so it cannot go.
        let can_drop_zero = self.indices.len() > 1 && !first.ty().is_vector();
        let fits = |original: Value| {
            let pointee = original.ty().pointee()?;
            let fits =
                array_element(pointee) == Some(element) || (pointee == element && can_drop_zero);
            fits.then_some((original, pointee))
        };
        let (original, pointee) = fits(source).or_else(|| fits(source.strip_bitcasts()))?;

        if !self.flags.contains(Flags::INBOUNDS) && may_be_narrower(original.ty(), self.base.ty()) {
            let reason =
                "it is not `inbounds`, and its offset could wrap in the narrower address space";
            report::missed(
                subject,
                format_args!("left a GEP on an `addrspacecast`: {reason}"),
            );
            return None;
        }
        if pointee == element {
            self.indices.remove(0);
        }
        (self.source_type, self.base) = (pointee, original);
        Some(())
    }

    fn operation(&self) -> Operation {
        let operands = std::iter::once(self.base).chain(self.indices.iter().copied());
        Operation::new(Opcode::GEP, operands)
            .with_stored_type(self.source_type)
            .with_flags(self.flags)
    }
}

fn array_element(ty: Type) -> Option<Type> {
    ty.element().filter(|_| ty.kind() == TypeKind::ARRAY)
}

fn fold_instruction(old: Instruction) {
    let Some(folded) = Gep::folded(old.into(), old.into()) else {
        return;
    };
    if !transform::may_rewrite(old) {
        return;
    }
    let (cast, name) = (old.operand(0), old.name());
    let builder = Builder::before(old);
    let new = builder.insert(folded.operation());
    new.set_attachments(&old.attachments());
    old.replace_with(builder.pointer_cast(new, old.ty()));
    new.set_name(name);
    erase_unused_casts(cast);
    report::applied(new, "built the GEP on the pointer that was cast");
    report::count("GEPs folded", 1);
}

fn fold_constant(old: Operator, function: Function) -> Option<Constant> {
    // It marks an index by position, and bounds it by the old array.
    if !old.in_range().is_empty() {
        return None;
    }
    let new = Constant::expression(&Gep::folded(old, function.into())?.operation())?;
    transform::may_rewrite(function).then_some(())?;
    report::applied(
        function,
        "built a constant GEP on the pointer that was cast",
    );
    report::count("constant GEPs folded", 1);
    Some(new.pointer_cast(old.ty()))
}

/// Whether GEPs on one pointer type may compute in fewer bits than those on another.
fn may_be_narrower(pointer: Type, other: Type) -> bool {
    let is_known = pointer.has_stable_addresses() && other.has_stable_addresses();
    pointer.scalar().address_space() != other.scalar().address_space()
        && !(is_known && pointer.index_width() >= other.index_width())
}

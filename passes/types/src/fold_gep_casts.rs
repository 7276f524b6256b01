//! `fold-gep-casts`: a GEP on a cast between arrays uses the pointer that was cast.

use passmill_api::prelude::*;
use rustc_hash::FxHashMap;

use crate::casts::{ChainEnds, cast_source, erase_unused_casts};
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
        let (mut casts, mut constant_casts) = (Casts::default(), Casts::default());
        let mut constants =
            ConstantGeps::new(|gep| fold_constant(gep, function, &mut constant_casts));
        // Only reachable code is sure to have no cycle of casts. In this order a GEP comes after
        // the cast that folding its base leaves, so one sweep finds everything.
        for block in function.reverse_post_order() {
            for instruction in block.instructions() {
                constants.rewrite_operands(instruction);
                if instruction.opcode() == Opcode::GEP {
                    fold_instruction(instruction, &mut casts);
                }
            }
        }
        Ok(())
    }
}

/// What has been learnt about the casts of one function.
#[derive(Default)]
struct Casts {
    bitcasts: ChainEnds,
    /// How far back the casts between arrays can be folded, for each kind of GEP.
    arrays: FxHashMap<Freedom, ChainEnds>,
}

/// What a fold needs to know of a GEP with a leading zero, apart from its base.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Freedom {
    element: Type,
    can_drop_zero: bool,
    is_in_bounds: bool,
}

impl Freedom {
    /// The pointer behind the cast `base` that the GEP could be built on, as far as types go.
    fn original(self, base: Value, bitcasts: &mut ChainEnds) -> Option<Value> {
        let fits = |original: &Value| {
            original.ty().pointee().is_some_and(|pointee| {
                array_element(pointee) == Some(self.element)
                    || (pointee == self.element && self.can_drop_zero)
            })
        };
        let source = cast_source(base).filter(|source| source.ty().scalar().is_pointer())?;
        (Some(source).filter(fits)).or_else(|| Some(bitcasts.strip_bitcasts(source)).filter(fits))
    }

    fn may_wrap(self, original: Value, base: Value) -> bool {
        !self.is_in_bounds && may_be_narrower(original.ty(), base.ty())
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
    fn folded(gep: Operator, subject: Value, casts: &mut Casts) -> Option<Gep> {
        let base = gep.operand(0);
        cast_source(base)?;
        let mut parts = Gep {
            source_type: gep.stored_type()?,
            base,
            indices: gep.operands().split_off(1),
            flags: gep.flags(),
        };
        while parts.fold(subject, casts).is_some() {}
        (parts.base != base).then_some(parts)
    }

    /// Goes back through all casts between arrays, and then through one from their element.
    fn fold(&mut self, subject: Value, casts: &mut Casts) -> Option<()> {
        let first = (self.indices.first()?.as_constant()).filter(|first| first.is_zero())?;
        let freedom = Freedom {
            element: array_element(self.source_type)?,
            // A vector of zeros makes the result a vector, so it cannot go.
            can_drop_zero: self.indices.len() > 1 && !first.ty().is_vector(),
            is_in_bounds: self.flags.contains(Flags::INBOUNDS),
        };
        let Casts { bitcasts, arrays } = casts;
        let array = arrays
            .entry(freedom)
            .or_default()
            .follow(self.base, |base| {
                freedom.original(base, bitcasts).filter(|&original| {
                    original.ty().pointee() != Some(freedom.element)
                        && !freedom.may_wrap(original, base)
                })
            });
        if array != self.base {
            (self.source_type, self.base) = (array.ty().pointee()?, array);
        }

        let original = freedom.original(self.base, bitcasts)?;
        if freedom.may_wrap(original, self.base) {
            let reason =
                "it is not `inbounds`, and its offset could wrap in the narrower address space";
            report::missed(
                subject,
                format_args!("left a GEP on an `addrspacecast`: {reason}"),
            );
            return None;
        }
        self.indices.remove(0);
        (self.source_type, self.base) = (freedom.element, original);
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

fn fold_instruction(old: Instruction, casts: &mut Casts) {
    let Some(folded) = Gep::folded(old.into(), old.into(), casts) else {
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

fn fold_constant(old: Operator, function: Function, casts: &mut Casts) -> Option<Constant> {
    // It marks an index by position, and bounds it by the old array.
    if !old.in_range().is_empty() {
        return None;
    }
    let new = Constant::expression(&Gep::folded(old, function.into(), casts)?.operation())?;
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

//! Allocas, loads, stores and atomic instructions.

use super::Checker;
use crate::AtomicOrdering::{AcqRel, Acquire, Monotonic, Release, Unordered};
use crate::verify::operations::Operation;
use crate::verify::report::Checked;
use crate::verify::types::Class;
use crate::{AtomicOrdering, Details, Flags, Opcode, RmwOp, Type};

impl Checker<'_> {
    pub(super) fn check_alloca(&self, operation: &Operation) -> Checked {
        let context = self.context;
        let (allocated, [count]) = (operation.stored_type()?, operation.types()?);
        context.check_type(allocated)?;
        ensure!(
            context.facts(allocated).is_sized,
            "{} has no size, so it cannot be allocated",
            context.show(allocated)
        );
        ensure!(
            context.facts(count).is_scalar(Class::Int),
            "the count must be an integer, but has type {}",
            context.show(count)
        );
        context.expect_pointer_to("the result", operation.data.ty, allocated)
    }

    #[inline]
    pub(super) fn check_load(&self, operation: &Operation) -> Checked {
        let [address] = operation.types()?;
        self.check_access(operation, address, operation.data.ty, Release)
    }

    #[inline]
    pub(super) fn check_store(&self, operation: &Operation) -> Checked {
        let [value, address] = operation.types()?;
        self.expect_no_result(operation)?;
        self.check_access(operation, address, value, Acquire)
    }

    #[inline]
    fn check_access(
        &self,
        operation: &Operation,
        address: Type,
        ty: Type,
        forbidden: AtomicOrdering,
    ) -> Checked {
        let context = self.context;
        context.expect_pointer_to("the address", address, ty)?;
        ensure!(
            context.facts(ty).is_sized,
            "cannot {} {}, which has no size",
            operation.name(),
            context.show(ty)
        );
        let Some(ordering) = operation.data.ordering else {
            ensure!(
                operation.data.details == Details::NONE
                    || self
                        .tables
                        .details(operation.data.details)
                        .sync_scope
                        .is_none(),
                "only an atomic {} can have a synchronisation scope",
                operation.name()
            );
            return Ok(());
        };
        ensure!(
            ordering != forbidden && ordering != AcqRel,
            "a {} cannot be '{}'",
            operation.name(),
            ordering.keyword()
        );
        ensure!(
            operation.data.align.is_some(),
            "an atomic {} must state its alignment",
            operation.name()
        );
        self.check_atomic_type(ty, &[Class::Int, Class::Byte, Class::Float, Class::Pointer])
    }

    #[inline(never)]
    pub(super) fn check_atomic(&self, operation: &Operation) -> Checked {
        let (context, data) = (self.context, operation.data);
        let ordering = data
            .ordering
            .ok_or_else(|| invalid!("'{}' needs an ordering", operation.name()))?;
        let is_too_weak =
            ordering == Unordered || (ordering == Monotonic && data.opcode == Opcode::Fence);
        ensure!(
            !is_too_weak,
            "'{}' cannot be '{}'",
            operation.name(),
            ordering.keyword()
        );
        match (data.opcode, operation.types) {
            (Opcode::Fence, []) => self.expect_no_result(operation),
            (Opcode::CmpXchg, &[address, expected, new]) => {
                ensure!(
                    !matches!(
                        data.failure_ordering,
                        None | Some(Unordered | Release | AcqRel)
                    ),
                    "the ordering on failure must be 'monotonic', 'acquire' or 'seq_cst'"
                );
                context.expect_pointer_to("the address", address, expected)?;
                context.expect_type("the new value", new, expected)?;
                let is_pair = matches!(self.tables.type_kind(data.ty), crate::TypeKind::Struct(body) if !body.packed && body.fields[..] == [expected, Type::I1]);
                ensure!(
                    is_pair,
                    "the result must be a struct of {} and 'i1'",
                    context.show(expected)
                );
                self.check_atomic_type(expected, &[Class::Int, Class::Pointer])
            }
            (Opcode::AtomicRmw, &[address, value]) => {
                context.expect_pointer_to("the address", address, value)?;
                context.expect_type("the result", data.ty, value)?;
                let op = data
                    .rmw_op
                    .ok_or_else(|| invalid!("'atomicrmw' needs an operation"))?;
                let classes: &[Class] = match op {
                    RmwOp::Xchg => &[Class::Int, Class::Float, Class::Pointer],
                    _ if op.is_float() => &[Class::Float],
                    _ => &[Class::Int],
                };
                let is_vector = context.facts(value).is_vector();
                let is_elementwise = data.flags.contains(Flags::ELEMENTWISE);
                ensure!(
                    if is_elementwise {
                        is_vector
                    } else {
                        op != RmwOp::Xchg || !is_vector
                    },
                    "this atomic operation cannot work on {}",
                    context.show(value)
                );
                self.check_atomic_type(value, classes)
            }
            _ => Err(operation.wrong_count()),
        }
    }

    fn check_atomic_type(&self, ty: Type, classes: &[Class]) -> Checked {
        let facts = self.context.facts(ty);
        ensure!(
            classes.contains(&facts.class) && !facts.is_scalable,
            "this atomic operation cannot work on {}",
            self.context.show(ty)
        );
        let bits = u64::from(facts.width) * u64::from(facts.lanes.count.max(1));
        ensure!(
            facts.class == Class::Pointer || (bits >= 8 && bits.is_power_of_two()),
            "the size of an atomic access must be 8 bits times a power of two, not {bits} bits"
        );
        Ok(())
    }
}

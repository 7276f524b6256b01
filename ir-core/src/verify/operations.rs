//! The type rules of the operations that can be instructions or constant expressions.

use super::context::Context;
use super::report::{Checked, Problem};
use super::types::{Class, Lanes, TypeFacts};
use crate::{Const, ConstKind, Flags, InstData, Opcode, Type, Value};

/// An instruction or a constant expression whose operands exist.
pub(super) struct Operation<'a> {
    pub(super) data: &'a InstData,
    pub(super) operands: &'a [Value],
    /// The type of each operand.
    pub(super) types: &'a [Type],
    /// Those of `extractvalue` and `insertvalue`.
    pub(super) indices: &'a [u32],
}

impl Operation<'_> {
    /// The types of the operands, of which there must be `N`.
    #[inline]
    pub(super) fn types<const N: usize>(&self) -> Checked<[Type; N]> {
        self.types.try_into().map_err(|_| self.wrong_count())
    }

    #[cold]
    pub(super) fn wrong_count(&self) -> Problem {
        invalid!(
            "'{}' cannot have {} operands",
            self.name(),
            self.types.len()
        )
    }

    pub(super) fn name(&self) -> &'static str {
        self.data.opcode.keyword()
    }

    #[inline]
    pub(super) fn stored_type(&self) -> Checked<Type> {
        self.data
            .stored_type
            .ok_or_else(|| invalid!("'{}' lacks the type that it works on", self.name()))
    }
}

impl Context<'_> {
    #[inline]
    pub(super) fn check_flags(&self, data: &InstData) -> Checked {
        if data.flags.is_empty() {
            return Ok(());
        }
        let stray = data.flags - data.opcode.allowed_flags();
        ensure!(
            stray.is_empty(),
            "'{}' cannot be '{}'",
            data.opcode.keyword(),
            stray
                .iter()
                .find_map(Flags::keyword)
                .unwrap_or("flagged so")
        );
        if data.flags.intersects(Flags::FAST) && data.opcode != Opcode::FCmp {
            ensure!(
                self.is_float_like(data.ty),
                "fast-math flags need a floating-point result, not {}",
                self.show(data.ty)
            );
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_operation(&self, operation: &Operation) -> Checked {
        let result = match operation.data.opcode {
            Opcode::GetElementPtr => return self.check_gep(operation),
            Opcode::ICmp | Opcode::FCmp => return self.check_comparison(operation),
            opcode if opcode.is_cast() => return self.check_cast(operation),
            opcode if opcode.is_binary() => {
                let [left, right] = operation.types()?;
                self.expect_type("the second operand", right, left)?;
                self.expect_class(
                    operation,
                    left,
                    if opcode.is_int_binary() {
                        Class::Int
                    } else {
                        Class::Float
                    },
                )?
            }
            Opcode::FNeg => {
                self.expect_class(operation, operation.types::<1>()?[0], Class::Float)?
            }
            Opcode::Select => self.check_select(operation)?,
            Opcode::ShuffleVector => return self.check_shuffle(operation),
            _ => self.check_member_access(operation)?,
        };
        self.expect_type("the result", operation.data.ty, result)
    }

    #[inline]
    fn expect_class(&self, operation: &Operation, ty: Type, class: Class) -> Checked<Type> {
        let wanted = if class == Class::Int {
            "integers"
        } else {
            "floats"
        };
        ensure!(
            self.facts(ty).class == class,
            "'{}' works on {wanted}, not on {}",
            operation.name(),
            self.show(ty)
        );
        Ok(ty)
    }

    #[inline]
    fn check_comparison(&self, operation: &Operation) -> Checked {
        let InstData {
            opcode,
            predicate,
            ty,
            ..
        } = *operation.data;
        let [left, right] = operation.types()?;
        self.expect_type("the second operand", right, left)?;
        ensure!(
            predicate.is_some_and(|predicate| predicate.suits(opcode)),
            "'{}' needs one of its own predicates",
            operation.name()
        );
        let (compared, result) = (self.facts(left), self.facts(ty));
        let is_comparable = match opcode {
            Opcode::ICmp => matches!(compared.class, Class::Int | Class::Pointer),
            _ => compared.class == Class::Float,
        };
        ensure!(
            is_comparable,
            "'{}' cannot compare values of type {}",
            operation.name(),
            self.show(left)
        );
        ensure!(
            result.scalar == Type::I1 && result.lanes == compared.lanes,
            "comparing {} cannot give {}",
            self.show(left),
            self.show(ty)
        );
        Ok(())
    }

    #[inline]
    fn check_cast(&self, operation: &Operation) -> Checked {
        use Class::{Float, Int, Pointer};
        let [source] = operation.types()?;
        let (from, to) = (self.facts(source), self.facts(operation.data.ty));
        let converts = |from_class, to_class| {
            from.class == from_class && to.class == to_class && from.lanes == to.lanes
        };
        let is_valid = match operation.data.opcode {
            Opcode::Trunc => converts(Int, Int) && from.width > to.width,
            Opcode::ZExt | Opcode::SExt => converts(Int, Int) && from.width < to.width,
            Opcode::FpTrunc => converts(Float, Float) && from.width > to.width,
            Opcode::FpExt => converts(Float, Float) && from.width < to.width,
            Opcode::FpToUi | Opcode::FpToSi => converts(Float, Int),
            Opcode::UiToFp | Opcode::SiToFp => converts(Int, Float),
            Opcode::PtrToInt | Opcode::PtrToAddr => converts(Pointer, Int),
            Opcode::IntToPtr => converts(Int, Pointer),
            Opcode::AddrSpaceCast => converts(Pointer, Pointer) && from.width != to.width,
            _ => is_valid_bitcast(from, to),
        };
        ensure!(
            is_valid,
            "'{}' cannot convert {} to {}",
            operation.name(),
            self.show(source),
            self.show(operation.data.ty)
        );
        Ok(())
    }

    #[inline]
    fn check_gep(&self, operation: &Operation) -> Checked {
        let source = operation.stored_type()?;
        let (&base, index_types) = operation
            .types
            .split_first()
            .ok_or_else(|| operation.wrong_count())?;
        let pointer = self.facts(base);
        self.check_type(source)?;
        self.expect_pointer_to("the base of a getelementptr", pointer.scalar, source)?;
        ensure!(
            self.facts(source).is_sized || index_types.is_empty(),
            "a getelementptr cannot step over {}, which has no size",
            self.show(source)
        );

        let mut lanes = pointer.lanes;
        for &ty in index_types {
            let index = self.facts(ty);
            ensure!(
                index.class == Class::Int,
                "a getelementptr index must be an integer, but has type {}",
                self.show(ty)
            );
            if index.is_vector() {
                ensure!(
                    lanes == index.lanes || lanes == Lanes::default(),
                    "the vector operands of a getelementptr differ in length"
                );
                lanes = index.lanes;
            }
        }
        let indexed = self
            .tables
            .gep_indexed_type(source, &operation.operands[1..])
            .map_err(|error| invalid!("{error}"))?;
        let result = self.facts(operation.data.ty);
        self.expect_pointer_to("the result", result.scalar, indexed)?;
        ensure!(
            result.width == pointer.width && result.lanes == lanes,
            "a getelementptr on {} with these indices cannot give {}",
            self.show(base),
            self.show(operation.data.ty)
        );
        Ok(())
    }

    fn check_select(&self, operation: &Operation) -> Checked<Type> {
        let [condition, first, second] = operation.types()?;
        self.expect_type("the second choice", second, first)?;
        ensure!(
            first != Type::TOKEN && first != Type::METADATA,
            "'select' cannot choose values of type {}",
            self.show(first)
        );
        let facts = self.facts(condition);
        ensure!(
            condition == Type::I1
                || (facts.scalar == Type::I1 && facts.lanes == self.facts(first).lanes),
            "the condition must be an i1, or one for each element, but has type {}",
            self.show(condition)
        );
        Ok(first)
    }

    /// Checks the operations that extract and insert, and gives their result type.
    #[inline(never)]
    fn check_member_access(&self, operation: &Operation) -> Checked<Type> {
        let element_of = |vector: Type, index: Type| {
            ensure!(
                self.facts(vector).is_vector(),
                "'{}' works on a vector, not on {}",
                operation.name(),
                self.show(vector)
            );
            ensure!(
                self.facts(index).is_scalar(Class::Int),
                "the index must be an integer, but has type {}",
                self.show(index)
            );
            Ok(self.facts(vector).scalar)
        };
        let member_of = |aggregate: Type| {
            let member = self
                .tables
                .aggregate_indexed_type(aggregate, operation.indices);
            member.map_err(|_| invalid!("the indices name no member of {}", self.show(aggregate)))
        };
        match (operation.data.opcode, operation.types) {
            (Opcode::ExtractElement, &[vector, index]) => element_of(vector, index),
            (Opcode::ExtractValue, &[aggregate]) => member_of(aggregate),
            (Opcode::InsertElement, &[vector, element, index]) => self
                .expect_type("the element", element, element_of(vector, index)?)
                .map(|()| vector),
            (Opcode::InsertValue, &[aggregate, member]) => self
                .expect_type("the member", member, member_of(aggregate)?)
                .map(|()| aggregate),
            (
                Opcode::ExtractElement
                | Opcode::ExtractValue
                | Opcode::InsertElement
                | Opcode::InsertValue,
                _,
            ) => Err(operation.wrong_count()),
            _ => Err(invalid!("'{}' cannot be used here", operation.name())),
        }
    }

    #[inline(never)]
    fn check_shuffle(&self, operation: &Operation) -> Checked {
        let [first, second, mask_type] = operation.types()?;
        self.expect_type("the second operand", second, first)?;
        let (input, mask, result) = (
            self.facts(first),
            self.facts(mask_type),
            self.facts(operation.data.ty),
        );
        ensure!(
            input.is_vector(),
            "'shufflevector' works on vectors, not on {}",
            self.show(first)
        );
        ensure!(
            mask.is_vector()
                && mask.scalar == Type::I32
                && mask.lanes.scalable == input.lanes.scalable,
            "the mask cannot have type {}",
            self.show(mask_type)
        );

        let limit = if input.lanes.scalable {
            1
        } else {
            2 * u64::from(input.lanes.count)
        };
        let is_lane = |&lane: &Const| match *self.tables.const_kind(lane) {
            ConstKind::Int(index) => index < limit,
            ref kind => matches!(kind, ConstKind::Undef | ConstKind::Poison | ConstKind::Zero),
        };
        let is_valid = operation.operands[2].as_const().is_some_and(|mask| {
            match self.tables.const_kind(mask) {
                lanes @ (ConstKind::Aggregate(_) | ConstKind::Splat(_)) => {
                    lanes.operands().iter().all(is_lane)
                }
                _ => is_lane(&mask),
            }
        });
        ensure!(
            is_valid,
            "the mask must be a constant whose elements are below {limit}"
        );
        ensure!(
            result.scalar == input.scalar && result.lanes == mask.lanes,
            "this shuffle cannot give {}",
            self.show(operation.data.ty)
        );
        Ok(())
    }
}

fn is_valid_bitcast(from: &TypeFacts, to: &TypeFacts) -> bool {
    let lanes = |facts: &TypeFacts| u64::from(facts.lanes.count.max(1));
    from.lanes.scalable == to.lanes.scalable
        && match (from.class, to.class) {
            (Class::Pointer, Class::Pointer) => from.width == to.width && lanes(from) == lanes(to),
            (Class::Pointer, Class::Byte) | (Class::Byte, Class::Pointer) => true,
            (Class::Pointer | Class::Aggregate | Class::Valueless, _)
            | (_, Class::Pointer | Class::Aggregate | Class::Valueless) => false,
            _ => u64::from(from.width) * lanes(from) == u64::from(to.width) * lanes(to),
        }
}

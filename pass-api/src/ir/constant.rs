//! Constants and inline assembly.

use passmill_abi::{AssemblyFlags, ConstantKind, Flags, Handle, Opcode, Property};
use smallvec::SmallVec;

use super::entity::entity;
use super::*;
use crate::Text;
use crate::boundary::calls::{self, NewConstant};

entity! {
    /// A constant, a symbol's address, or inline assembly. Equal constants have equal handles.
    Constant: Value
}

/// Making constants.
impl Constant {
    fn make(new: NewConstant<'_>) -> Constant {
        Constant::wrap(calls::constant(new))
    }

    /// A constant that its kind, type and operands describe, such as `none` or `no_cfi @f`.
    pub fn from_operands(kind: ConstantKind, ty: Type, operands: &[Value]) -> Constant {
        let operands = &handles(operands.iter().copied());
        Constant::make(NewConstant {
            kind,
            ty: ty.handle(),
            operands,
            ..NewConstant::default()
        })
    }

    /// `number`, sign-extended or truncated to an integer type; in every lane of a vector type.
    ///
    /// # Panics
    ///
    /// If `number` is a `u128` that is no `i128`, which needs [`from_words`](Self::from_words).
    #[track_caller]
    pub fn int(ty: Type, number: impl TryInto<i128>) -> Constant {
        let Ok(number) = number.try_into() else {
            panic!("the number does not fit in an `i128`");
        };
        let width = ty.scalar().bit_width().unwrap_or(0);
        let word = |start: u32| (number >> start.min(127)) as u64;
        let words: SmallVec<[u64; 2]> = (0..width).step_by(64).map(word).collect();
        Constant::in_every_lane(ConstantKind::INTEGER, ty, &words)
    }

    /// An integer or float with these bits, least significant word first; in every lane of a
    /// vector type.
    pub fn from_words(ty: Type, words: &[u64]) -> Constant {
        match ty.scalar().is_float() {
            true => Constant::in_every_lane(ConstantKind::FLOAT, ty, words),
            false => Constant::in_every_lane(ConstantKind::INTEGER, ty, words),
        }
    }

    fn in_every_lane(kind: ConstantKind, ty: Type, words: &[u64]) -> Constant {
        let scalar = ty.scalar();
        let lane = Constant::make(NewConstant {
            kind,
            ty: scalar.handle(),
            words,
            ..NewConstant::default()
        });
        match scalar == ty {
            true => lane,
            false => Constant::splat(ty, lane),
        }
    }

    /// An `i1`.
    pub fn bool(truth: bool) -> Constant {
        Constant::int(Type::int(1), truth)
    }

    /// An `i32`.
    pub fn i32(number: i32) -> Constant {
        Constant::int(Type::int(32), number)
    }

    /// An `i64`.
    pub fn i64(number: i64) -> Constant {
        Constant::int(Type::int(64), number)
    }

    /// A `float`.
    pub fn f32(number: f32) -> Constant {
        Constant::from_words(Type::float(), &[number.to_bits().into()])
    }

    /// A `double`.
    pub fn f64(number: f64) -> Constant {
        Constant::from_words(Type::double(), &[number.to_bits()])
    }

    /// Zero, `null` or `zeroinitializer`.
    pub fn zero(ty: Type) -> Constant {
        Constant::from_operands(ConstantKind::ZERO, ty, &[])
    }

    /// `undef`
    pub fn undef(ty: Type) -> Constant {
        Constant::from_operands(ConstantKind::UNDEF, ty, &[])
    }

    /// `poison`
    pub fn poison(ty: Type) -> Constant {
        Constant::from_operands(ConstantKind::POISON, ty, &[])
    }

    /// An array, struct or vector. Typed pointers are cast to the types that it needs.
    pub fn aggregate(ty: Type, elements: &[Constant]) -> Constant {
        let element_type = ty.element();
        let fit = |(index, &element): (usize, &Constant)| match element_type
            .or_else(|| ty.member(index))
        {
            Some(wanted) if wanted.differs_in_pointee(element.ty()) => {
                element.pointer_cast(wanted).into()
            }
            _ => element.into(),
        };
        let operands: Vec<Value> = elements.iter().enumerate().map(fit).collect();
        Constant::from_operands(ConstantKind::AGGREGATE, ty, &operands)
    }

    /// A vector with `lane` in every lane.
    pub fn splat(ty: Type, lane: Constant) -> Constant {
        Constant::from_operands(ConstantKind::SPLAT, ty, &[lane.into()])
    }

    /// An array of `i8`. No terminator is added.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Constant {
        let bytes = bytes.as_ref();
        Constant::make(NewConstant {
            kind: ConstantKind::BYTES,
            bytes,
            ..NewConstant::default()
        })
    }

    /// The address of a block, for `indirectbr`.
    pub fn block_address(block: Block) -> Constant {
        let operands = [block.function().into(), block.into()];
        Constant::from_operands(
            ConstantKind::BLOCK_ADDRESS,
            Type::wrap(Handle::NULL),
            &operands,
        )
    }

    /// Inline assembly, to be called with this function type.
    pub fn assembly(
        function_type: Type,
        code: impl AsRef<[u8]>,
        constraints: impl AsRef<[u8]>,
        flags: AssemblyFlags,
    ) -> Constant {
        Constant::make(NewConstant {
            kind: ConstantKind::ASSEMBLY,
            assembly_flags: flags,
            ty: function_type.handle(),
            bytes: code.as_ref(),
            constraints: constraints.as_ref(),
            ..NewConstant::default()
        })
    }

    /// A constant expression, unless the module's LLVM has no such expression.
    pub fn expression(operation: &Operation) -> Option<Constant> {
        Constant::wrap_optional(calls::expression(&operation.0))
    }

    /// This pointer as another pointer type: itself, or a `bitcast` or `addrspacecast` of it.
    pub fn pointer_cast(self, to: Type) -> Constant {
        let Some(opcode) = self.ty().pointer_cast_to(to) else {
            return self;
        };
        let cast = Operation::new(opcode, [self]).with_result_type(to);
        Constant::expression(&cast).expect("every LLVM has constant pointer casts")
    }

    /// An `inbounds` GEP on this pointer.
    pub fn gep(self, source_type: Type, indices: &[Constant]) -> Constant {
        let base = self.pointer_cast(self.ty().pointing_to(source_type));
        let operands = std::iter::once(base).chain(indices.iter().copied());
        let gep = Operation::new(Opcode::GEP, operands)
            .with_stored_type(source_type)
            .with_flags(Flags::INBOUNDS);
        Constant::expression(&gep).expect("every LLVM has constant GEPs")
    }
}

/// Reading constants. See also [`Value::as_u64`] and [`Value::as_operator`].
impl Constant {
    /// Its form.
    pub fn constant_kind(self) -> ConstantKind {
        ConstantKind(self.number(Property::CONSTANT_KIND) as u32)
    }

    /// Whether it is zero, positive zero, `null`, or an aggregate of these.
    pub fn is_zero(self) -> bool {
        self.truth(Property::IS_ZERO)
    }

    /// Whether it is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        matches!(
            self.constant_kind(),
            ConstantKind::UNDEF | ConstantKind::POISON
        )
    }

    /// The bits of an integer or float, least significant word first.
    pub fn words(self) -> Vec<u64> {
        self.numbers(Property::WORDS)
    }

    /// The elements of an array of `i8`, with any terminator.
    pub fn bytes(self) -> Option<Text> {
        self.text(Property::BYTES)
    }

    /// An aggregate's elements, or the values in any other constant. A symbol has none.
    pub fn operands(self) -> Vec<Value> {
        self.list(Property::OPERANDS)
    }

    /// The constant in every lane of a vector, however that is written.
    pub fn splat_value(self) -> Option<Constant> {
        self.optional(Property::SPLAT_VALUE)
    }

    /// The function type of inline assembly.
    pub fn assembly_type(self) -> Option<Type> {
        let is_assembly = self.constant_kind() == ConstantKind::ASSEMBLY;
        is_assembly.then(|| self.related(Property::STORED_TYPE))
    }

    /// The code of inline assembly.
    pub fn assembly_code(self) -> Option<Text> {
        self.text(Property::ASSEMBLY)
    }

    /// The constraints of inline assembly.
    pub fn assembly_constraints(self) -> Option<Text> {
        self.text(Property::CONSTRAINTS)
    }

    /// The keywords of inline assembly.
    pub fn assembly_flags(self) -> AssemblyFlags {
        AssemblyFlags(self.number(Property::ASSEMBLY_FLAGS) as u32)
    }
}

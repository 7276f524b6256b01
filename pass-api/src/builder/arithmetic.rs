//! Arithmetic, comparisons, casts, vectors and aggregates.

use std::cmp::Ordering;

use passmill_abi::{Opcode, Predicate};

use crate::{Builder, Constant, Instruction, Module, Operation, Type, TypeKind, Value};

macro_rules! binary {
    ($($name:ident = $opcode:ident,)+) => {$(
        #[doc = concat!("`", stringify!($name), "`")]
        pub fn $name(&self, left: impl Into<Value>, right: impl Into<Value>) -> Instruction {
            self.binary(Opcode::$opcode, left, right)
        }
    )+};
}

/// Arithmetic and comparisons. Add flags with [`Instruction::with_flags`].
impl Builder {
    /// Any operation on two values of one type.
    pub fn binary(
        &self,
        opcode: Opcode,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) -> Instruction {
        self.insert(Operation::new(opcode, [left.into(), right.into()]))
    }

    binary! {
        add = ADD,
        sub = SUB,
        mul = MUL,
        udiv = UDIV,
        sdiv = SDIV,
        urem = UREM,
        srem = SREM,
        shl = SHL,
        lshr = LSHR,
        ashr = ASHR,
        and = AND,
        or = OR,
        xor = XOR,
        fadd = FADD,
        fsub = FSUB,
        fmul = FMUL,
        fdiv = FDIV,
        frem = FREM,
    }

    /// `xor` with all ones.
    pub fn not(&self, value: impl Into<Value>) -> Instruction {
        let value = value.into();
        self.xor(value, Constant::int(value.ty(), -1))
    }

    /// `sub` from zero.
    pub fn neg(&self, value: impl Into<Value>) -> Instruction {
        let value = value.into();
        self.sub(Constant::zero(value.ty()), value)
    }

    /// `fneg`, or `fsub` from `-0.0`, which stands for it in LLVM 7.
    pub fn fneg(&self, value: impl Into<Value>) -> Instruction {
        let value = value.into();
        match Module::current().llvm_versions().start() {
            8.. => self.insert(Operation::new(Opcode::FNEG, [value])),
            _ => self.fsub(negative_zero(value.ty()), value),
        }
    }

    /// `icmp`, on integers or pointers.
    pub fn icmp(
        &self,
        predicate: Predicate,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) -> Instruction {
        let left = left.into();
        let right = self.fit(right.into(), left.ty());
        self.insert(Operation::new(Opcode::ICMP, [left, right]).with_predicate(predicate))
    }

    /// `fcmp`
    pub fn fcmp(
        &self,
        predicate: Predicate,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) -> Instruction {
        self.insert(
            Operation::new(Opcode::FCMP, [left.into(), right.into()]).with_predicate(predicate),
        )
    }

    /// `select`
    pub fn select(
        &self,
        condition: impl Into<Value>,
        then: impl Into<Value>,
        otherwise: impl Into<Value>,
    ) -> Instruction {
        let then = then.into();
        let otherwise = self.fit(otherwise.into(), then.ty());
        self.insert(Operation::new(
            Opcode::SELECT,
            [condition.into(), then, otherwise],
        ))
    }

    /// `freeze`, in a module that [has it](Module::has_freeze).
    pub fn freeze(&self, value: impl Into<Value>) -> Instruction {
        self.insert(Operation::new(Opcode::FREEZE, [value]))
    }
}

/// Casts.
impl Builder {
    /// Any cast.
    pub fn cast(&self, opcode: Opcode, value: impl Into<Value>, to: Type) -> Instruction {
        self.insert(Operation::new(opcode, [value]).with_result_type(to))
    }

    /// An integer zero-extended or truncated to `to`, or itself if it has that width.
    pub fn zext_or_trunc(&self, value: impl Into<Value>, to: Type) -> Value {
        self.resize(Opcode::ZEXT, value.into(), to)
    }

    /// An integer sign-extended or truncated to `to`, or itself if it has that width.
    pub fn sext_or_trunc(&self, value: impl Into<Value>, to: Type) -> Value {
        self.resize(Opcode::SEXT, value.into(), to)
    }

    fn resize(&self, extension: Opcode, value: Value, to: Type) -> Value {
        let opcode = resizing(extension, value.ty(), to);
        opcode.map_or(value, |opcode| self.cast(opcode, value, to).into())
    }

    /// A pointer as another pointer type: itself, a `bitcast` or an `addrspacecast`. A constant
    /// stays a constant.
    pub fn pointer_cast(&self, pointer: impl Into<Value>, to: Type) -> Value {
        let pointer = pointer.into();
        let Some(opcode) = pointer.ty().pointer_cast_to(to) else {
            return pointer;
        };
        match pointer.as_constant() {
            Some(constant) => constant.pointer_cast(to).into(),
            None => self.cast(opcode, pointer, to).into(),
        }
    }
}

/// Vectors and aggregates.
impl Builder {
    /// `extractelement`
    pub fn extract_element(
        &self,
        vector: impl Into<Value>,
        index: impl Into<Value>,
    ) -> Instruction {
        self.insert(Operation::new(
            Opcode::EXTRACT_ELEMENT,
            [vector.into(), index.into()],
        ))
    }

    /// `insertelement`
    pub fn insert_element(
        &self,
        vector: impl Into<Value>,
        element: impl Into<Value>,
        index: impl Into<Value>,
    ) -> Instruction {
        let vector = vector.into();
        let element = self.fit(element.into(), vector.ty().scalar());
        self.insert(Operation::new(
            Opcode::INSERT_ELEMENT,
            [vector, element, index.into()],
        ))
    }

    /// `shufflevector`
    pub fn shuffle_vector(
        &self,
        first: impl Into<Value>,
        second: impl Into<Value>,
        mask: impl Into<Value>,
    ) -> Instruction {
        let first = first.into();
        let second = self.fit(second.into(), first.ty());
        self.insert(Operation::new(
            Opcode::SHUFFLE_VECTOR,
            [first, second, mask.into()],
        ))
    }

    /// `extractvalue`
    pub fn extract_value(&self, aggregate: impl Into<Value>, indices: &[u64]) -> Instruction {
        self.insert(Operation::new(Opcode::EXTRACT_VALUE, [aggregate]).with_indices(indices))
    }

    /// `insertvalue`
    pub fn insert_value(
        &self,
        aggregate: impl Into<Value>,
        element: impl Into<Value>,
        indices: &[u64],
    ) -> Instruction {
        let (aggregate, element) = (aggregate.into(), element.into());
        let descend = |ty: Type, &index: &u64| ty.element().or_else(|| ty.member(index as usize));
        let wanted = indices.iter().try_fold(aggregate.ty(), descend);
        let element = wanted.map_or(element, |wanted| self.fit(element, wanted));
        self.insert(
            Operation::new(Opcode::INSERT_VALUE, [aggregate, element]).with_indices(indices),
        )
    }
}

/// The cast between two integer types, if their widths differ.
pub(super) fn resizing(extension: Opcode, from: Type, to: Type) -> Option<Opcode> {
    match from.scalar().bit_width().cmp(&to.scalar().bit_width()) {
        Ordering::Less => Some(extension),
        Ordering::Equal => None,
        Ordering::Greater => Some(Opcode::TRUNC),
    }
}

fn negative_zero(ty: Type) -> Constant {
    let width = ty.scalar().bit_width().unwrap_or(1) as usize;
    // A pair of doubles has the sign of the first.
    let is_pair = ty.scalar().kind() == TypeKind::PPC_FP128;
    let sign = if is_pair { 63 } else { width - 1 };
    let mut words = vec![0; width.div_ceil(64)];
    words[sign / 64] = 1 << (sign % 64);
    Constant::from_words(ty, &words)
}

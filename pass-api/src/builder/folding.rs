//! A builder that adds no instruction where an existing value will do.

use passmill_abi::{Opcode, Predicate, Side};

use crate::ir::Entity;
use crate::{Builder, Instruction, Operation, Type, Value};

/// A [`Builder`] whose computations fold constants and identities, and so return any value.
///
/// Give flags with [`insert`](Self::insert), since the result may be an instruction that was there
/// before. It dereferences to the plain builder, for all that never folds.
#[derive(Clone, Debug)]
pub struct FoldingBuilder(Builder);

impl Builder {
    /// The same position, with folding.
    pub fn folding(self) -> FoldingBuilder {
        FoldingBuilder(self)
    }
}

impl std::ops::Deref for FoldingBuilder {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.0
    }
}

macro_rules! folding {
    ($($($name:ident)+: $parameters:tt;)+) => {$($(folding!(@one $name $parameters);)+)+};
    (@one $name:ident ($($parameter:ident: $ty:ty),+)) => {
        #[doc = concat!("[`Builder::", stringify!($name), "`], folded.")]
        pub fn $name(&self, $($parameter: $ty),+) -> Value {
            self.fold(|builder| builder.$name($($parameter),+))
        }
    };
}

impl FoldingBuilder {
    folding! {
        insert: (operation: Operation);
        binary: (opcode: Opcode, left: impl Into<Value>, right: impl Into<Value>);
        add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem:
            (left: impl Into<Value>, right: impl Into<Value>);
        not neg fneg freeze: (value: impl Into<Value>);
        icmp fcmp: (predicate: Predicate, left: impl Into<Value>, right: impl Into<Value>);
        select: (condition: impl Into<Value>, then: impl Into<Value>, otherwise: impl Into<Value>);
        cast: (opcode: Opcode, value: impl Into<Value>, to: Type);
        gep: (source_type: Type, pointer: impl Into<Value>, indices: &[Value]);
        byte_offset: (pointer: impl Into<Value>, bytes: impl Into<Value>);
        extract_element: (vector: impl Into<Value>, index: impl Into<Value>);
        insert_element: (vector: impl Into<Value>, element: impl Into<Value>, index: impl Into<Value>);
        shuffle_vector: (first: impl Into<Value>, second: impl Into<Value>, mask: impl Into<Value>);
        extract_value: (aggregate: impl Into<Value>, indices: &[u64]);
        insert_value: (aggregate: impl Into<Value>, element: impl Into<Value>, indices: &[u64]);
    }

    /// [`Builder::zext_or_trunc`], folded.
    pub fn zext_or_trunc(&self, value: impl Into<Value>, to: Type) -> Value {
        self.resize(Opcode::ZEXT, value.into(), to)
    }

    /// [`Builder::sext_or_trunc`], folded.
    pub fn sext_or_trunc(&self, value: impl Into<Value>, to: Type) -> Value {
        self.resize(Opcode::SEXT, value.into(), to)
    }

    fn resize(&self, extension: Opcode, value: Value, to: Type) -> Value {
        let opcode = super::arithmetic::resizing(extension, value.ty(), to);
        opcode.map_or(value, |opcode| self.cast(opcode, value, to))
    }

    fn fold(&self, build: impl FnOnce(&Builder) -> Instruction) -> Value {
        let before = self.0.place();
        let built = build(&self.0);
        let Some(simpler) = built.simplified() else {
            return built.into();
        };
        if before.side == Side::AFTER {
            // Casts for typed pointers may have been added in between.
            let previous = built
                .previous()
                .filter(|&it| Instruction::wrap(before.anchor).precedes(it));
            self.0
                .place
                .set(previous.map_or(before, |it| it.side(Side::AFTER)));
        }
        built.erase();
        simpler
    }
}

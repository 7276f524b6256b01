//! What holds of a function's values, and of the memory that it touches.
//!
//! Nothing here is cached. Each question looks at a bounded part of the body as it is now, and
//! gets the cautious answer when that is not enough. So a pass may mix questions and edits freely,
//! and still take linear time. Debug markers count towards no bound.

mod integers;
mod library;
mod memory;
mod poison;

pub use integers::KnownInteger;
pub use library::LibraryFunction;
pub use memory::{Overlap, Region};

use crate::data_layout::{DataLayout, OutputLayout, Size};
use crate::effects::{AttrName, Attrs};
use crate::{
    AttrKind, AttrList, AttrPlace, AttrSet, Body, Const, ConstKind, Flags, Inst, MdNode, Opcode,
    Tables, Type, Value, ValueKind,
};

/// A function, with all that is needed to reason about it.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    /// Its module's tables.
    pub tables: &'a Tables,
    /// Its body.
    pub body: &'a Body,
    /// Its attributes, which a function pass may have changed from those in the tables.
    pub attrs: AttrList,
    /// The module's layout, if it has one. Only what all of its forms agree on is used.
    pub layout: Option<&'a OutputLayout>,
}

/// What an instruction and a constant expression have in common.
#[derive(Clone, Copy)]
pub(crate) struct Operator<'a> {
    pub(crate) opcode: Opcode,
    pub(crate) flags: Flags,
    pub(crate) stored_type: Option<Type>,
    /// One of the two is empty.
    operands: (&'a [Value], &'a [Const]),
}

impl Operator<'_> {
    pub(crate) fn operands(&self) -> impl Iterator<Item = Value> {
        let (values, constants) = self.operands;
        let constants = constants.iter().map(|&constant| constant.into());
        values.iter().copied().chain(constants)
    }

    pub(crate) fn operand(&self, index: usize) -> Option<Value> {
        let (values, constants) = self.operands;
        (values.get(index).copied()).or_else(|| Some((*constants.get(index)?).into()))
    }
}

impl<'a> Code<'a> {
    #[inline]
    pub(crate) fn ty(&self, value: Value) -> Type {
        self.body.value_type(self.tables, value)
    }

    #[inline]
    pub(crate) fn operator(&self, value: Value) -> Option<Operator<'a>> {
        if let Some(inst) = value.as_inst() {
            let data = self.body.inst(inst);
            return Some(Operator {
                opcode: data.opcode,
                flags: data.flags,
                stored_type: data.stored_type,
                operands: (self.body.operands(inst), &[]),
            });
        }
        match self.tables.const_kind(value.as_const()?) {
            ConstKind::Expr(expr) => Some(Operator {
                opcode: expr.opcode,
                flags: expr.flags,
                stored_type: expr.stored_type,
                operands: (&[], &expr.operands),
            }),
            _ => None,
        }
    }

    /// The number in an integer constant, or in every lane of a vector of them, read as signed.
    pub(crate) fn number(&self, value: Value) -> Option<i64> {
        let (tables, constant) = (self.tables, value.as_const()?);
        match tables.const_kind(constant) {
            ConstKind::Int(_) | ConstKind::WideInt(_) => tables.const_as_i64(constant),
            _ if tables.scalar_type(self.ty(value)) == self.ty(value) => None,
            ConstKind::Zero => (tables.int_width(tables.scalar_type(self.ty(value)))).map(|_| 0),
            &ConstKind::Splat(lane) => tables.const_as_i64(lane),
            ConstKind::Aggregate(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
                tables.const_as_i64(*lanes.first()?)
            }
            _ => None,
        }
    }

    /// The answer of the data layout, if no tool that reads the output has another.
    pub(crate) fn stable<T: PartialEq>(&self, ask: impl Fn(&DataLayout) -> Option<T>) -> Option<T> {
        self.layout?.agreed(ask)
    }

    pub(crate) fn store_size(&self, ty: Type) -> Option<u64> {
        self.stable(|layout| layout.store_size(self.tables, ty).and_then(Size::fixed))
    }

    pub(crate) fn alloc_size(&self, ty: Type) -> Option<u64> {
        self.stable(|layout| layout.alloc_size(self.tables, ty).and_then(Size::fixed))
    }

    pub(crate) fn field_offset(&self, ty: Type, field: usize) -> Option<u64> {
        self.stable(|layout| layout.field_offset(self.tables, ty, field)?.fixed())
    }

    pub(crate) fn attachment(&self, inst: Inst, kind: &str) -> Option<MdNode> {
        let mut attachments = self.body.attachments(inst).iter();
        let found = attachments.find(|it| self.tables.bytes(it.kind) == kind.as_bytes());
        found.map(|attachment| attachment.node)
    }

    /// Whether the function has an attribute, as it is spelled.
    pub(crate) fn has_attr(&self, kind: AttrKind) -> bool {
        self.tables.has_attr(self.function_attrs(), kind)
    }

    pub(crate) fn function_attrs(&self) -> AttrSet {
        self.tables.attrs_at(self.attrs, AttrPlace::Function)
    }

    /// Whether an object may be at the null pointer of this type.
    pub(crate) fn is_null_valid(&self, pointer: Type) -> bool {
        let valid = AttrName::Keyword(AttrKind::NullPointerIsValid.keyword().as_bytes());
        let attrs = self.tables.attr_set(self.function_attrs());
        self.tables.address_space(pointer) != Some(0)
            || Attrs::new(self.tables, attrs, AttrPlace::Function)
                .find(valid)
                .is_some()
    }

    /// The attributes at one place of a call, and of its callee if that is called as declared.
    pub(crate) fn call_attrs(&self, call: Inst, place: AttrPlace) -> [AttrSet; 2] {
        let (tables, data) = (self.tables, self.body.inst(call));
        let of_callee = |callee| {
            let symbol = tables.symbol(callee);
            let is_matching = data.stored_type == Some(symbol.value_type);
            match callee == self.body.function() {
                true => is_matching.then_some(self.attrs),
                false => is_matching.then_some(symbol.function()?.attrs),
            }
        };
        let callee = self.body.called_symbol(tables, call).and_then(of_callee);
        [
            tables.details(data.details).attrs,
            callee.unwrap_or_default(),
        ]
        .map(|list| tables.attrs_at(list, place))
    }

    /// Whether a call or its callee has an attribute, as a whole.
    pub(crate) fn call_has(&self, call: Inst, kind: AttrKind) -> bool {
        let mut sets = self.call_attrs(call, AttrPlace::Function).into_iter();
        sets.any(|set| self.tables.has_attr(set, kind))
    }

    /// The attributes that describe a parameter or the result of a call.
    pub(crate) fn value_attrs(&self, value: Value) -> [AttrSet; 2] {
        match value.kind() {
            ValueKind::Arg(arg) => {
                let place = AttrPlace::Param(arg.index());
                [self.tables.attrs_at(self.attrs, place), AttrSet::EMPTY]
            }
            ValueKind::Inst(call) if self.body.opcode(call).is_call() => {
                self.call_attrs(call, AttrPlace::Result)
            }
            _ => [AttrSet::EMPTY; 2],
        }
    }

    pub(crate) fn value_has(&self, value: Value, kind: AttrKind) -> bool {
        (self.value_attrs(value).into_iter()).any(|set| self.tables.has_attr(set, kind))
    }

    /// The first part of the triple, such as `amdgcn`.
    pub(crate) fn architecture(&self) -> &'a [u8] {
        let triple = self.tables.header.triple.as_deref().unwrap_or_default();
        triple.split(|&byte| byte == b'-').next().unwrap_or(triple)
    }
}

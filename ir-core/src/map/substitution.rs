//! What every type, constant and attribute of a module becomes under a map of types.
//!
//! The parts of a type or constant have lower ids than it has, so one sweep in the order of ids
//! fills each table. After that they are only read, by any number of threads.

use rustc_hash::FxHashMap;

use super::{LiteralMap, TypeMap};
use crate::{
    Attr, AttrList, AttrListData, AttrSet, Const, ConstExpr, ConstKind, Opcode, Symbol, Tables,
    Type, TypeKind,
};

/// `kind` with each type that it is directly made of replaced. A named struct has no such parts.
pub fn map_inner_types(kind: &TypeKind, map: impl Fn(Type) -> Type) -> TypeKind {
    let mut kind = kind.clone();
    let parts: &mut [Type] = match &mut kind {
        TypeKind::Pointer { pointee, .. } => pointee.as_mut_slice(),
        TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
            std::slice::from_mut(element)
        }
        TypeKind::Struct(body) => &mut body.fields,
        TypeKind::Function(signature) => {
            signature.result = map(signature.result);
            &mut signature.params
        }
        TypeKind::Target { types, .. } => types,
        _ => &mut [],
    };
    parts.iter_mut().for_each(|part| *part = map(*part));
    kind
}

/// The type that a constant stores beside its own.
pub(super) fn stored_type_mut(kind: &mut ConstKind) -> Option<&mut Type> {
    match kind {
        ConstKind::Expr(expr) => expr.stored_type.as_mut(),
        ConstKind::InlineAsm(asm) => Some(&mut asm.function_type),
        _ => None,
    }
}

/// `data` with each set replaced.
pub(super) fn map_attr_sets(data: &AttrListData, map: impl Fn(AttrSet) -> AttrSet) -> AttrListData {
    AttrListData {
        function: map(data.function),
        result: map(data.result),
        params: data.params.iter().copied().map(map).collect(),
    }
}

/// Whether an operand is a literal that selects or counts, whose type is no business of a map:
/// the `i32` of a field's index must stay when every other `i32` changes.
pub(super) fn is_selector(
    tables: &Tables,
    opcode: Opcode,
    position: usize,
    operand: Const,
) -> bool {
    match opcode {
        Opcode::ShuffleVector => position == 2,
        Opcode::GetElementPtr if position == 0 => false,
        Opcode::GetElementPtr | Opcode::Alloca => {
            matches!(tables.const_kind(operand), ConstKind::Int(_))
        }
        _ => false,
    }
}

/// The new type for each type.
pub(super) struct Types(Vec<Type>);

impl Types {
    pub(super) fn new(tables: &Tables, map: &TypeMap) -> Self {
        let mut types = Self(Vec::with_capacity(tables.type_count()));
        for ty in (0..tables.type_count()).map(Type::new) {
            let new = map.get(&ty).copied().unwrap_or_else(|| {
                let mut kind = map_inner_types(tables.type_kind(ty), |inner| types.get(inner));
                if let TypeKind::Pointer { pointee, .. } = &mut kind {
                    pointee.take_if(|_| !tables.dialect.has_typed_pointers());
                }
                match kind == *tables.type_kind(ty) {
                    true => ty,
                    false => tables.intern_type(kind),
                }
            });
            types.0.push(new);
        }
        types
    }

    #[inline]
    pub(super) fn get(&self, ty: Type) -> Type {
        self.0.get(ty.index()).copied().unwrap_or(ty)
    }
}

/// The new constant for each constant, or `None` for one that cannot have its new type.
pub(super) struct Constants(Vec<Option<Const>>);

impl Constants {
    /// Symbols must have their new types. `merged` has those that others stand for.
    pub(super) fn new(
        tables: &Tables,
        types: &Types,
        merged: &FxHashMap<Symbol, Symbol>,
        literals: &LiteralMap,
    ) -> Self {
        let mut constants = Self(Vec::with_capacity(tables.const_count()));
        for constant in (0..tables.const_count()).map(Const::new) {
            let ty = types.get(tables.const_type(constant));
            let new = match tables.const_as_symbol(constant) {
                Some(symbol) => Some(tables.const_symbol(*merged.get(&symbol).unwrap_or(&symbol)))
                    .filter(|&address| tables.const_type(address) == ty),
                None => (literals.get(&constant).copied())
                    .or_else(|| constants.rebuild(tables, types, constant, ty)),
            };
            constants.0.push(new);
        }
        constants
    }

    #[inline]
    pub(super) fn get(&self, constant: Const) -> Option<Const> {
        *self.0.get(constant.index()).unwrap_or(&Some(constant))
    }

    fn rebuild(&self, tables: &Tables, types: &Types, old: Const, ty: Type) -> Option<Const> {
        let old_kind = tables.const_kind(old);
        let keeps_type = ty == tables.const_type(old);
        match old_kind {
            ConstKind::Aggregate(_)
            | ConstKind::Splat(_)
            | ConstKind::Expr(_)
            | ConstKind::InlineAsm(_)
            | ConstKind::DsoLocalEquivalent(_)
            | ConstKind::NoCfi(_)
            | ConstKind::PtrAuth(_) => {}
            _ if keeps_type => return Some(old),
            _ => return retype_literal(tables, old, ty),
        }
        let mut kind = old_kind.clone();
        let opcode = as_expr(old_kind).map(|expr| expr.opcode);
        for (position, operand) in kind.operands_mut().iter_mut().enumerate() {
            if !opcode.is_some_and(|opcode| is_selector(tables, opcode, position, *operand)) {
                *operand = self.get(*operand)?;
            }
        }
        if let Some(stored) = stored_type_mut(&mut kind) {
            *stored = types.get(*stored);
        }
        if keeps_type && kind == *old_kind {
            return Some(old);
        }
        if let Some(expr) = as_expr(&kind).filter(|expr| is_idle_cast(expr.opcode))
            && tables.const_type(expr.operands[0]) == ty
        {
            return Some(expr.operands[0]);
        }
        has_type(tables, &kind, ty).then(|| tables.intern_const(ty, kind))
    }
}

/// Whether it is a cast that does nothing when its two types are one.
pub(super) fn is_pure_cast(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::BitCast | Opcode::AddrSpaceCast)
}

/// Whether it is a cast that a map of types does away with, if that makes its two types one. A cast
/// of integers is not: a program relies on the bits that it cuts off.
pub(super) fn is_idle_cast(opcode: Opcode) -> bool {
    is_pure_cast(opcode) || matches!(opcode, Opcode::FpExt | Opcode::FpTrunc)
}

fn as_expr(kind: &ConstKind) -> Option<&ConstExpr> {
    match kind {
        ConstKind::Expr(expr) => Some(expr),
        _ => None,
    }
}

/// A constant without operands as another type, if that can say the same.
fn retype_literal(tables: &Tables, old: Const, ty: Type) -> Option<Const> {
    let kind = tables.const_kind(old);
    match kind {
        ConstKind::Undef | ConstKind::Poison => Some(tables.intern_const(ty, kind.clone())),
        ConstKind::Null | ConstKind::Zero | ConstKind::Int(0) | ConstKind::Float([0, 0]) => {
            Some(tables.const_zero(ty))
        }
        ConstKind::Int(_) | ConstKind::WideInt(_) => {
            let number = tables.int_width(ty).and(tables.const_as_i64(old))?;
            let new = tables.const_int(ty, number);
            (tables.const_as_i64(new) == Some(number)).then_some(new)
        }
        &ConstKind::Byte(bits) => (tables.const_type(bits) == ty).then_some(bits),
        ConstKind::Bytes(bytes) => {
            Some(tables.const_bytes(bytes)).filter(|&it| tables.const_type(it) == ty)
        }
        ConstKind::BlockAddress { .. } => {
            (tables.address_space(ty)).map(|_| tables.intern_const(ty, kind.clone()))
        }
        _ => None,
    }
}

/// Whether the parts of a constant suit the type `ty`.
fn has_type(tables: &Tables, kind: &ConstKind, ty: Type) -> bool {
    let is_member = |(index, &member): (usize, &Const)| {
        tables.member_type(ty, index as u64) == Some(tables.const_type(member))
    };
    match kind {
        ConstKind::Aggregate(members) => {
            tables.member_count(ty) == Some(members.len() as u64)
                && members.iter().enumerate().all(is_member)
        }
        ConstKind::Splat(member) => tables.scalar_type(ty) != ty && is_member((0, member)),
        ConstKind::Expr(expr) => tables.expr_result_type(expr, ty) == Ok(ty),
        _ => tables.address_space(ty).is_some(),
    }
}

/// The attributes that change, such as a `byval`, each with its replacement.
pub(super) struct Attributes(FxHashMap<Attr, Attr>);

impl Attributes {
    pub(super) fn new(tables: &Tables, types: &Types) -> Self {
        let all: Vec<Attr> = (0..)
            .map_while(|index| tables.attr_from_index(index))
            .collect();
        let replace = |attr: Attr| {
            let mut new = tables.attr(attr).clone();
            new.for_each_type_mut(&mut |ty| *ty = types.get(*ty));
            (new != *tables.attr(attr)).then(|| (attr, tables.intern_attr(new)))
        };
        Self(all.into_iter().filter_map(replace).collect())
    }

    pub(super) fn set(&self, tables: &Tables, set: AttrSet) -> AttrSet {
        let attrs = tables.attr_set(set);
        if !attrs.iter().any(|attr| self.0.contains_key(attr)) {
            return set;
        }
        let replace = |attr| *self.0.get(attr).unwrap_or(attr);
        tables.intern_attr_set(&attrs.iter().map(replace).collect::<Vec<_>>())
    }

    pub(super) fn list(&self, tables: &Tables, list: AttrList) -> AttrList {
        if self.0.is_empty() {
            return list;
        }
        let old = tables.attr_list(list);
        match map_attr_sets(old, |set| self.set(tables, set)) {
            new if new == *old => list,
            new => tables.intern_attr_list(new),
        }
    }
}

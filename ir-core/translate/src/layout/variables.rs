//! Variables, constant addresses and attributes that depend on how a type is laid out.

use passmill_ir::{
    AttrData, AttrKind, AttrList, AttrSet, AttrValue, Const, ConstExpr, ConstKind, Flags, Module,
    Opcode, Symbol, Tables, Type, Value,
};

use super::accesses::is_aggregate;
use super::shapes::{Shapes, Term, bytes};
use super::{PINNED, UNPINNED};
use crate::constants::{Verdict, rewrite};
use crate::{Action, Place, Report, Route};

/// How deeply an initialiser may nest.
const MOST_DEPTH: u32 = 256;

pub(super) fn pin(module: &mut Module, route: &Route, shapes: &Shapes, report: &mut Report) {
    let tables = &mut module.tables;
    for symbol in tables.symbols().collect::<Vec<_>>() {
        let place = Place::symbol(tables, symbol);
        match pin_symbol(tables, shapes, symbol) {
            Some(true) => report.rewritten(PINNED, place),
            Some(false) => {}
            None => report.refused(UNPINNED, place),
        }
    }
    rewrite(module, route, report, |tables, constant| {
        let ty = tables.const_type(constant);
        let new = match tables.const_kind(constant) {
            &ConstKind::Symbol(symbol) if tables.symbol_type(symbol) != ty => {
                Some(tables.const_symbol(symbol))
            }
            ConstKind::Expr(expr) if shapes.has_moved(expr.stored_type?) => {
                address(tables, shapes, expr)
            }
            _ => return None,
        };
        Some(new.map_or(Verdict::Impossible(UNPINNED), |new| {
            Verdict::Becomes(cast(tables, new, ty), Action::Rewritten, PINNED)
        }))
    });
}

/// Whether the symbol needed a change, if it could have it.
fn pin_symbol(tables: &mut Tables, shapes: &Shapes, symbol: Symbol) -> Option<bool> {
    let mut data = tables.symbol(symbol).clone();
    let ty = data.value_type;
    if let Some(function) = data.function_mut() {
        function.attrs = pin_attributes(tables, shapes, function.attrs)?;
    } else if let Some((variable, shape)) = data.variable_mut().zip(shapes.if_changed(ty)) {
        let align = (variable.initializer).map_or(shape.align, |_| shape.preferred);
        if shapes.has_moved(ty) {
            data.value_type = match &mut variable.initializer {
                Some(value) => {
                    *value = repack(tables, shapes, *value, 0)?;
                    tables.const_type(*value)
                }
                None => bytes(tables, shape),
            };
        }
        data.align.get_or_insert(align);
    }
    let has_changed = data != *tables.symbol(symbol);
    *tables.symbol_mut(symbol) = data;
    Some(has_changed)
}

/// A constant that has the old size, and the old offsets for all in it.
fn repack(tables: &Tables, shapes: &Shapes, value: Const, depth: u32) -> Option<Const> {
    let ty = tables.const_type(value);
    let shape = shapes.before(ty)?;
    let members = match tables.const_kind(value) {
        _ if !shapes.has_moved(ty) => return Some(value),
        _ if depth > MOST_DEPTH => return None,
        ConstKind::Undef | ConstKind::Poison => {
            return Some(tables.const_undef(bytes(tables, shape)));
        }
        _ if value == tables.const_zero(ty) => {
            return Some(tables.const_zero(bytes(tables, shape)));
        }
        ConstKind::Aggregate(members) if is_aggregate(tables, ty) => Some(members),
        _ if is_aggregate(tables, ty) => return None,
        _ => None,
    };
    let (mut parts, mut end) = (Vec::new(), 0);
    let mut put = |offset: u64, part: Option<Const>| {
        let gap = offset.checked_sub(end)?;
        parts.extend((gap > 0).then(|| tables.const_zero(tables.array_type(Type::I8, gap))));
        parts.extend(part);
        let size = |part| shapes.after.alloc_size(tables, tables.const_type(part));
        end = offset + part.map_or(Some(0), |part| size(part)?.fixed())?;
        Some(())
    };
    match members {
        Some(members) => (members.iter().zip(0..)).try_for_each(|(&member, index)| {
            let member = repack(tables, shapes, member, depth + 1)?;
            put(shapes.offset(tables, ty, index)?, Some(member))
        }),
        None => put(0, Some(value)),
    }?;
    put(shape.size, None)?;
    let types: Vec<_> = parts.iter().map(|&part| tables.const_type(part)).collect();
    let ty = tables.struct_type(&types, true);
    Some(tables.intern_const(ty, ConstKind::Aggregate(parts.into())))
}

/// A constant `getelementptr` in bytes, if its indices are literals.
fn address(tables: &Tables, shapes: &Shapes, expr: &ConstExpr) -> Option<Const> {
    let (&base, indices) = expr.operands.split_first()?;
    let indices: Vec<Value> = indices.iter().map(|&index| index.into()).collect();
    let terms = shapes.terms(tables, expr.stored_type?, &indices)?;
    let offset = terms.iter().try_fold(0_i64, |sum, term| match *term {
        Term::Bytes(bytes) => Some(sum.wrapping_add(bytes)),
        Term::Scaled(..) => None,
    })?;
    let is_scalar = |&it: &Const| tables.member_count(tables.const_type(it)).is_none();
    expr.operands.iter().all(is_scalar).then_some(())?;
    let ty = tables.pointer_to(Type::I8, tables.address_space(tables.const_type(base))?);
    let operands = [cast(tables, base, ty), tables.const_int(Type::I64, offset)];
    let mut new = ConstExpr::new(Opcode::GetElementPtr, &operands);
    (new.stored_type, new.flags) = (Some(Type::I8), expr.flags & Flags::INBOUNDS);
    Some(tables.const_expr(ty, new))
}

fn cast(tables: &Tables, pointer: Const, to: Type) -> Const {
    match tables.const_type(pointer) == to {
        true => pointer,
        false => tables.const_expr(to, ConstExpr::new(Opcode::BitCast, &[pointer])),
    }
}

/// Attributes whose `byval` and the like say the old size and alignment. A typed pointer would
/// have to change with them, which gives `None`.
pub(super) fn pin_attributes(tables: &Tables, shapes: &Shapes, list: AttrList) -> Option<AttrList> {
    let changed = |attr: &AttrData| match *attr {
        AttrData::Known(kind, AttrValue::Type(ty)) if kind != AttrKind::ElementType => {
            Some((kind, ty, shapes.if_changed(ty)?))
        }
        _ => None,
    };
    let params = &tables.attr_list(list).params;
    if !(params.iter()).any(|&set| tables.attrs(set).any(|attr| changed(attr).is_some())) {
        return Some(list);
    }
    let pin_set = |&set: &AttrSet| {
        let mut attrs = tables.attr_set(set).to_vec();
        for (position, attr) in tables.attrs(set).enumerate() {
            let Some((kind, ty, shape)) = changed(attr) else {
                continue;
            };
            let known = |kind, value| tables.intern_attr(AttrData::Known(kind, value));
            if !tables.has_attr(set, AttrKind::Align) {
                attrs.push(known(
                    AttrKind::Align,
                    AttrValue::Number(shape.align.bytes()),
                ));
            }
            let size = shapes.after.alloc_size(tables, ty)?.fixed()?;
            if size != shape.size && !tables.dialect.has_typed_pointers() {
                attrs[position] = known(kind, AttrValue::Type(bytes(tables, shape)));
            } else if size != shape.size && kind != AttrKind::StructRet {
                return None;
            }
        }
        Some(tables.intern_attr_set(&attrs))
    };
    let mut data = tables.attr_list(list).clone();
    data.params = params.iter().map(pin_set).collect::<Option<_>>()?;
    Some(tables.intern_attr_list(data))
}

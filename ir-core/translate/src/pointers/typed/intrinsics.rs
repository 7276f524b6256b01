//! The typed signatures of intrinsics, and the names that go with them.

use passmill_ir::map::casts::{is_alike, pointing_to, stated_pointee};
use passmill_ir::map::{intrinsic_name, retyped_intrinsic_name};
use passmill_ir::schema::intrinsics::{self, Intrinsic, Overload, Pointee};
use passmill_ir::{FunctionType, Inst, Module, Symbol, Tables, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::Plain;
use crate::Route;
use crate::pointers::element_types::typed_by_call;
use crate::pointers::{is_pointer, read_bodies};

/// The intrinsics that go by the `elementtype` of their calls, each with its name, the position of
/// the argument, and the type.
#[derive(Default)]
pub(super) struct Variants(FxHashMap<Symbol, (Vec<u8>, usize, Type)>);

/// Gives the calls of an intrinsic such as `llvm.arm.ldrex` a declaration for each `elementtype`.
pub(super) fn split_by_element_type(module: &mut Module, route: &Route) -> Variants {
    let tables = &*module.tables;
    let (declared, mut variants) = (typed_by_call(tables), Variants::default());
    if declared.is_empty() {
        return variants;
    }
    let calls = read_bodies(module, route, |body| {
        let typed = |call: Inst| {
            let callee = body.called_symbol(tables, call)?;
            let (position, _) = *declared.get(&callee)?;
            let attrs = tables.details(body.inst(call).details).attrs;
            let pointee = stated_pointee(tables, attrs, position)?;
            Some((body.function(), call, (callee, position, pointee)))
        };
        body.insts().filter_map(typed).collect::<Vec<_>>()
    });
    let mut symbols = FxHashMap::default();
    for (function, call, key @ (callee, position, pointee)) in calls.into_iter().flatten() {
        let tables = &mut module.tables;
        let symbol = *symbols.entry(key).or_insert_with(|| {
            let symbol = match variants.0.contains_key(&callee) {
                true => {
                    tables.add_symbol(tables.symbol_name(callee), tables.symbol(callee).clone())
                }
                false => callee,
            };
            let name = tables.symbol_name_bytes(callee).to_vec();
            variants.0.insert(symbol, (name, position, pointee));
            symbol
        });
        if let Some(body) = module.bodies.get_mut(function) {
            let last = body.operands(call).len() - 1;
            body.set_operand(call, last, tables.const_symbol(symbol).into());
        }
    }
    variants
}

/// Types and names the intrinsics. Erases those that become another, and returns each of them
/// with that other.
pub(super) fn retype(
    module: &mut Module,
    route: &Route,
    plain: &Plain,
    variants: &Variants,
) -> FxHashMap<Symbol, Symbol> {
    let tables = &mut module.tables;
    let typed = |symbol: Symbol| {
        let variant = variants.0.get(&symbol);
        let name = variant.map_or(tables.symbol_name_bytes(symbol), |it| &it.0);
        let opaque = tables.symbol(symbol).value_type;
        let declaration = Declaration {
            tables,
            plain,
            name,
            opaque,
            signature: tables
                .signature(opaque)
                .filter(|_| name.starts_with(b"llvm."))?,
        };
        let element = variant.map(|&(_, position, pointee)| (position, plain.get(pointee)));
        (plain.get(opaque) != opaque).then(|| (symbol, declaration.typed(route, element)))
    };
    let retyped: Vec<_> = tables.symbols().filter_map(typed).collect();
    // One intrinsic's old name may be another's new one.
    for &(symbol, (ty, _)) in &retyped {
        tables.symbol_mut(symbol).value_type = ty;
        (tables.set_symbol_name(symbol, None)).expect("any symbol can be nameless");
    }
    let mut merged = FxHashMap::default();
    for (symbol, (ty, name)) in retyped {
        let tables = &mut module.tables;
        let name = tables.intern(name);
        match tables.set_symbol_name(symbol, Some(name)) {
            Ok(()) => {}
            Err(taken) if tables.symbol(taken.0).value_type == ty => {
                merged.insert(symbol, taken.0);
                module.erase_symbol(symbol);
            }
            // LLVM takes any suffix on an overloaded intrinsic, and corrects it when it reads it.
            Err(_) => {
                let name = tables.unique_symbol_name(name);
                (tables.set_symbol_name(symbol, Some(name))).expect("the name is free");
            }
        }
    }
    merged
}

struct Declaration<'a> {
    tables: &'a Tables,
    plain: &'a Plain,
    name: &'a [u8],
    opaque: Type,
    signature: &'a FunctionType,
}

impl Declaration<'_> {
    /// Its type and name. `element` has the position and the pointee of an argument that has one.
    fn typed(&self, route: &Route, element: Option<(usize, Type)>) -> (Type, Vec<u8>) {
        let tables = self.tables;
        let rows = intrinsics::named(self.name);
        let rows = rows.filter(|row| row.overloads(tables, self.signature).is_some());
        let row = rows.max_by_key(|row| route.has(row.own));
        if let Some(typed) = row.and_then(|row| self.by_row(row, element)) {
            return typed;
        }
        let pointee = element.map(|it| it.1).or_else(|| self.target_pointee());
        let map = |ty: Type| match pointee.filter(|_| is_pointer(tables, ty)) {
            Some(pointee) => pointing_to(tables, ty, pointee),
            None => self.plain.get(ty),
        };
        let params: Vec<Type> = self.signature.params.iter().copied().map(map).collect();
        let result = map(self.signature.result);
        let name = retyped_intrinsic_name(tables, self.name, self.opaque, map);
        (
            tables.function_type(result, &params, self.signature.variadic),
            name.unwrap_or_else(|| self.name.to_vec()),
        )
    }

    fn by_row(&self, row: &Intrinsic, element: Option<(usize, Type)>) -> Option<(Type, Vec<u8>)> {
        let tables = self.tables;
        let mut overloads = row.overloads(tables, self.signature)?;
        (overloads.iter_mut()).for_each(|ty| *ty = self.plain.get(*ty));
        let first = overloads.first().copied().unwrap_or(Type::I8);
        for (ty, kind) in overloads.iter_mut().zip(row.overload_kinds()) {
            *ty = match kind {
                Overload::PointerToFirst => pointing_to(tables, *ty, first),
                Overload::PointerToLane | Overload::PointersToLanes => {
                    pointing_to(tables, *ty, tables.scalar_type(first))
                }
                _ => *ty,
            };
        }
        let mut signature = tables
            .signature(row.function_type(tables, &overloads)?)?
            .clone();
        if let Some((position, pointee)) = element {
            let param = signature.params.get_mut(position)?;
            *param = pointing_to(tables, *param, pointee);
        }
        let base = format!("llvm.{}", row.name);
        let name = intrinsic_name(tables, base.as_bytes(), &row.overloads(tables, &signature)?);
        let ty = tables.intern_type(TypeKind::Function(signature));
        is_alike(tables, ty, self.plain.get(self.opaque)).then_some((ty, name))
    }

    fn target_pointee(&self) -> Option<Type> {
        let (tables, signature) = (self.tables, self.signature);
        let data = || {
            let result = tables
                .struct_body(signature.result)
                .and_then(|it| it.fields.first());
            let result = *result.unwrap_or(&signature.result);
            let is_data = |&&ty: &&Type| tables.scalar_type(ty) != ty && !is_pointer(tables, ty);
            match result == Type::VOID || is_pointer(tables, result) {
                true => signature.params.iter().find(is_data).copied(),
                false => Some(result),
            }
        };
        match intrinsics::target_pointee(self.name)? {
            Pointee::Int(width) => Some(tables.int_type(width)),
            Pointee::Data => data(),
            Pointee::Lane => data().map(|ty| tables.scalar_type(ty)),
            Pointee::Mmx => Some(tables.intern_type(TypeKind::X86Mmx)),
        }
    }
}

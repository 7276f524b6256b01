//! The typed forms of symbols' types and of the constants that they hold.

use passmill_ir::map::casts::{Caster, fit_signature, pointing_to};
use passmill_ir::{
    AttrKind, AttrList, AttrPlace, Module, Symbol, SymbolKind, Tables, Type, TypeKind,
};
use rustc_hash::FxHashSet;

use super::Plain;
use super::constants::Constants;
use crate::Route;
use crate::pointers::infer::Guesses;
use crate::pointers::read_bodies;

/// Gives each symbol but the intrinsics its type.
pub(super) fn retype(module: &mut Module, route: &Route, plain: &Plain, guesses: &Guesses) {
    let deoptimizing = deoptimizing_functions(module, route);
    let tables = &mut module.tables;
    let symbols = (0..tables.symbol_count()).filter_map(|index| tables.symbol_from_index(index));
    for symbol in symbols.collect::<Vec<_>>() {
        let (name, data) = (tables.symbol_name_bytes(symbol), tables.symbol(symbol));
        let attrs = data.function().map(|it| plain.attr_list(tables, it.attrs));
        let ty = match attrs {
            Some(_) if name.starts_with(b"llvm.") && tables.is_listed(symbol) => data.value_type,
            Some(attrs) if deoptimizing.contains(&symbol) => {
                fit_attributes(tables, plain.get(data.value_type), attrs)
            }
            Some(attrs) => fit_attributes(tables, guesses.value_type(symbol), attrs),
            None if matches!(name, b"llvm.global_ctors" | b"llvm.global_dtors") => {
                constructor_list(tables, plain, data.value_type)
                    .unwrap_or(guesses.value_type(symbol))
            }
            None => guesses.value_type(symbol),
        };
        let data = tables.symbol_mut(symbol);
        data.value_type = ty;
        if let Some((function, attrs)) = data.function_mut().zip(attrs) {
            function.attrs = attrs;
        }
    }
}

/// Replaces the constants that symbols hold, each cast to the type that its place demands.
pub(super) fn apply_constants(tables: &mut Tables, constants: &Constants) {
    let caster = Caster::with_leading_members(tables);
    let typed = |symbol: Symbol| {
        let (data, address) = (tables.symbol(symbol), tables.symbol_type(symbol));
        let mut kind = data.kind.clone();
        let fit = |constant: &mut _, pointee: Option<Type>| {
            *constant = constants.get(*constant);
            let ty = tables.const_type(*constant);
            *constant = caster.constant(
                *constant,
                pointee.map_or(ty, |it| pointing_to(tables, ty, it)),
            );
        };
        match &mut kind {
            SymbolKind::Function(function) => {
                let rest = function.prefix.iter_mut().chain(&mut function.prologue);
                rest.for_each(|it| fit(it, None));
                (function.personality.iter_mut()).for_each(|it| fit(it, Some(Type::I8)));
            }
            SymbolKind::Variable(variable) => {
                let typed = variable.initializer.map(|it| constants.get(it));
                variable.initializer = typed.map(|it| caster.constant(it, data.value_type));
            }
            SymbolKind::Alias(aliasee) => fit(aliasee, Some(data.value_type)),
            SymbolKind::IFunc(resolver) => {
                fit(resolver, Some(tables.function_type(address, &[], false)))
            }
        }
        (kind != data.kind).then_some((symbol, kind))
    };
    let changed: Vec<_> = tables.symbols().filter_map(typed).collect();
    for (symbol, kind) in changed {
        tables.symbol_mut(symbol).kind = kind;
    }
}

/// A function type with the pointees that its attributes demand. An error slot cannot be cast, so
/// every one is an `i8**`.
pub(super) fn fit_attributes(tables: &Tables, ty: Type, attrs: AttrList) -> Type {
    let sets = &tables.attr_list(attrs).params;
    let mut all = sets.iter().flat_map(|&set| tables.attrs(set));
    if !all.any(|it| it.kind() == Some(AttrKind::SwiftError) || it.stored_type().is_some()) {
        return ty;
    }
    let Some(mut signature) = tables.signature(fit_signature(tables, ty, attrs)).cloned() else {
        return ty;
    };
    for (position, param) in signature.params.iter_mut().enumerate() {
        if tables.has_attr(
            tables.attrs_at(attrs, AttrPlace::Param(position)),
            AttrKind::SwiftError,
        ) {
            *param = pointing_to(tables, *param, tables.pointer_to(Type::I8, 0));
        }
    }
    tables.intern_type(TypeKind::Function(signature))
}

/// `[N x { i32, void ()*, i8* }]`
fn constructor_list(tables: &Tables, plain: &Plain, ty: Type) -> Option<Type> {
    let fields = &tables.struct_body(tables.member_type(ty, 0)?)?.fields;
    let pointees = [
        Type::I8,
        tables.function_type(Type::VOID, &[], false),
        Type::I8,
    ];
    let typed = |(&field, pointee)| pointing_to(tables, plain.get(field), pointee);
    let fields: Vec<Type> = fields.iter().zip(pointees).map(typed).collect();
    Some(tables.array_type(tables.struct_type(&fields, false), tables.member_count(ty)?))
}

/// The functions that must return what `llvm.experimental.deoptimize` gives, with no cast.
fn deoptimizing_functions(module: &Module, route: &Route) -> FxHashSet<Symbol> {
    let tables = &module.tables;
    let deoptimizes =
        |it| (tables.symbol_name_bytes(it)).starts_with(b"llvm.experimental.deoptimize");
    if !tables.symbols().any(deoptimizes) {
        return FxHashSet::default();
    }
    let functions = read_bodies(module, route, |body| {
        let mut callees = body.insts().filter_map(|it| body.called_symbol(tables, it));
        callees.any(deoptimizes).then(|| body.function())
    });
    functions.into_iter().flatten().collect()
}

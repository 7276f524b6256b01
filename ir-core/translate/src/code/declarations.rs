//! The functions that new code calls.

use std::collections::BTreeMap;
use std::sync::Mutex;

use passmill_ir::map::intrinsic_name;
use passmill_ir::schema::Feature;
use passmill_ir::{
    FunctionData, InstData, Module, Opcode, Symbol, SymbolData, SymbolKind, Tables, Type, Value,
};

use crate::builder::Builder;
use crate::{Place, Report, Route};

/// Declarations that any thread may ask for. They join the module in the order of their names.
#[derive(Default)]
pub(crate) struct Declarations(Mutex<BTreeMap<Vec<u8>, Symbol>>);

impl Declarations {
    /// The function of this name and type, unless the module has something else under the name.
    pub(crate) fn get(&self, tables: &Tables, name: &[u8], ty: Type) -> Option<Symbol> {
        let symbol = tables.find_symbol(name).unwrap_or_else(|| {
            let mut added = self.0.lock().expect("no thread has panicked");
            *added.entry(name.to_vec()).or_insert_with(|| {
                let mut data = SymbolData::new(SymbolKind::Function(FunctionData::default()), ty);
                if tables.dialect.all_read(Feature::FunctionAddressSpace) {
                    data.address_space = tables.header.program_address_space();
                }
                tables.allocate_symbol(Some(tables.intern(name)), data)
            })
        });
        let data = tables.symbol(symbol);
        (data.value_type == ty && !data.linkage.is_local()).then_some(symbol)
    }

    /// A call of the function that has this name and takes these arguments.
    pub(crate) fn call(
        &self,
        builder: &mut Builder<'_>,
        name: &[u8],
        result: Type,
        args: &[Value],
    ) -> Option<Value> {
        let tables = builder.tables;
        let params: Vec<Type> = args.iter().map(|&arg| builder.type_of(arg)).collect();
        let ty = tables.function_type(result, &params, false);
        let symbol = self.get(tables, name, ty)?;
        let (callee, function) = (
            tables.const_symbol(symbol),
            tables.symbol(symbol).function()?,
        );
        let mut data = InstData::new(Opcode::Call, result);
        data.stored_type = Some(ty);
        data.details =
            tables.edit_details(data.details, |it| it.calling_conv = function.calling_conv);
        Some(builder.emit(data, &[args, &[callee.into()]].concat()))
    }

    pub(crate) fn list(self, tables: &mut Tables) {
        let added = self.0.into_inner().expect("no thread has panicked");
        added.into_values().for_each(|it| tables.list_symbol(it));
    }
}

/// Declares the intrinsics that the input only calls, once for each type that they are called with.
pub(super) fn declare_implicit(module: &mut Module, route: &Route, report: &mut Report) {
    let is_implicit = |tables: &Tables, symbol| {
        (tables.symbol(symbol).function()).is_some_and(|it| it.is_implicit)
    };
    let tables = &module.tables;
    let implicit: Vec<_> = tables
        .symbols()
        .filter(|&it| is_implicit(tables, it))
        .collect();
    if implicit.is_empty() {
        return;
    }
    let full_name = |tables: &Tables, symbol, ty| {
        let row = tables
            .intrinsic_reading(tables.symbol_name_bytes(symbol), ty)
            .row?;
        let overloads = row.overloads(tables, tables.signature(ty)?)?;
        let base = format!("llvm.{}", row.name);
        Some(intrinsic_name(tables, base.as_bytes(), &overloads))
    };
    let declarations = Declarations::default();
    route.edit_bodies(module, report, |tables, body, _| {
        for call in body.insts().collect::<Vec<_>>() {
            if let Some(callee) = body.called_symbol(tables, call)
                && let Some(ty) = body.inst(call).stored_type
                && is_implicit(tables, callee)
                && let Some(name) = full_name(tables, callee, ty)
                && let Some(declared) = declarations.get(tables, &name, ty)
            {
                let last = body.operands(call).len() - 1;
                body.set_operand(call, last, tables.const_symbol(declared).into());
            }
        }
    });
    declarations.list(&mut module.tables);
    for symbol in implicit {
        let tables = &mut module.tables;
        report.rewritten(Feature::UndeclaredIntrinsics.keyword(), Place::MODULE);
        let name = full_name(tables, symbol, tables.symbol(symbol).value_type);
        if name.is_some_and(|name| name != tables.symbol_name_bytes(symbol)) {
            module.erase_symbol(symbol);
        } else if let Some(function) = tables.symbol_mut(symbol).function_mut() {
            function.is_implicit = false;
        }
    }
}

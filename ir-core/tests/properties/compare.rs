//! Compares two modules by their structure, without the writer.

use std::collections::HashMap;

use passmill_ir::{Body, Const, ConstKind, Module, Symbol, Tables, Type, TypeKind, Value};

pub(crate) fn assert_same(first: &Module, second: &Module, seed: u64) {
    let (first, second) = (describe(first), describe(second));
    first
        .iter()
        .zip(&second)
        .for_each(|(first, second)| assert_eq!(first, second, "seed {seed}"));
    assert_eq!(first.len(), second.len(), "seed {seed}");
}

/// One line for each symbol, block and instruction, with no id in it.
fn describe(module: &Module) -> Vec<String> {
    let tables = &module.tables;
    let mut lines = Vec::new();
    for symbol in tables.symbols() {
        let data = tables.symbol(symbol);
        let constants: Vec<_> = data
            .constants()
            .map(|value| constant(tables, value))
            .collect();
        lines.push(format!(
            "{} {:?} {} {constants:?}",
            name(tables, symbol),
            data.linkage,
            ty(tables, data.value_type)
        ));
        lines.extend(
            module
                .bodies
                .get(symbol)
                .into_iter()
                .flat_map(|body| describe_body(tables, body)),
        );
    }
    lines
}

fn describe_body(tables: &Tables, body: &Body) -> Vec<String> {
    let mut locals: Vec<Value> = body.args().map(Value::from).collect();
    for block in body.blocks() {
        locals.push(block.into());
        locals.extend(body.block_insts(block).map(Value::from));
    }
    let positions: HashMap<Value, usize> = locals.iter().copied().zip(0..).collect();
    let operand = |value: &Value| {
        value.as_const().map_or_else(
            || positions[value].to_string(),
            |value| constant(tables, value),
        )
    };
    let describe = |&value: &Value| {
        let inst = value.as_inst().map(|inst| {
            let data = body.inst(inst);
            let operands: Vec<_> = body.operands(inst).iter().map(operand).collect();
            let stored = data.stored_type.map(|stored| ty(tables, stored));
            (
                data.opcode,
                data.flags,
                data.predicate,
                data.align,
                stored,
                &tables.details(data.details).indices,
                operands,
            )
        });
        format!(
            "{} {} {inst:?}",
            body.name(value).escape_ascii(),
            ty(tables, body.value_type(tables, value))
        )
    };
    locals.iter().map(describe).collect()
}

fn name(tables: &Tables, symbol: Symbol) -> String {
    format!(
        "{:?} {}",
        tables.symbols().position(|other| other == symbol),
        tables.symbol_name_bytes(symbol).escape_ascii()
    )
}

fn ty(tables: &Tables, described: Type) -> String {
    let head = match tables.type_kind(described) {
        TypeKind::Pointer { address_space, .. } => format!("pointer {address_space}"),
        TypeKind::Array { len, .. } => format!("array {len}"),
        TypeKind::Vector { len, .. } => format!("vector {len}"),
        TypeKind::Function(signature) => format!("function {}", signature.variadic),
        TypeKind::Struct(_) | TypeKind::Named(_) => {
            let name = tables.struct_name(described).map(|name| tables.bytes(name));
            format!(
                "struct {name:?} {:?}",
                tables.struct_body(described).map(|body| body.packed)
            )
        }
        scalar => format!("{scalar:?}"),
    };
    let mut inner = Vec::new();
    tables.for_each_inner_type(described, |part| inner.push(ty(tables, part)));
    format!("{head}({})", inner.join(", "))
}

fn constant(tables: &Tables, described: Const) -> String {
    let kind = tables.const_kind(described);
    let head = match kind {
        ConstKind::Symbol(symbol) => name(tables, *symbol),
        ConstKind::Expr(expr) => format!("{:?}", expr.opcode),
        ConstKind::Aggregate(_) => "aggregate".to_owned(),
        plain => format!("{plain:?}"),
    };
    let operands: Vec<_> = kind
        .operands()
        .iter()
        .map(|&operand| constant(tables, operand))
        .collect();
    format!(
        "{} {head}({})",
        ty(tables, tables.const_type(described)),
        operands.join(", ")
    )
}

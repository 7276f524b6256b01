//! Modules of LLVM 13 that have `ptr`, where symbols and allocas still have typed pointers.
//!
//! They are read with opaque pointers, which is the same module unless its text would have to
//! spell one of the typed ones.

use passmill_ir::{Body, Const, Md, Module, Opcode, Tables, Type, Value, ValueKind};

use super::error::Error;

pub(super) fn refusal() -> Error {
    Error::unsupported("typed and opaque pointers are mixed")
}

pub(super) fn spells_typed_pointer(module: &Module) -> bool {
    let tables = &*module.tables;
    let in_types = (0..)
        .map_while(|index| tables.type_from_index(index))
        .any(|ty| {
            let mut has_typed = false;
            tables.for_each_inner_type(ty, |part| has_typed |= is_typed(tables, part));
            has_typed
        });
    let in_constants = (0..)
        .map_while(|index| tables.const_from_index(index))
        .any(|constant| {
            let mut operands = tables.const_kind(constant).operands().iter();
            is_typed(tables, tables.const_type(constant))
                || operands.any(|&it| is_symbol(tables, it))
        });
    let in_symbols = tables
        .symbols()
        .map(|symbol| tables.symbol(symbol))
        .any(|data| {
            is_typed(tables, data.value_type) || data.constants().any(|it| is_symbol(tables, it))
        });
    let mut metadata = tables
        .md_nodes()
        .flat_map(|node| tables.md_node(node).operands());
    in_types
        || in_constants
        || in_symbols
        || metadata.any(|operand| matches!(operand, Md::Const(it) if is_symbol(tables, it)))
        || (module.bodies.in_order(tables).iter()).any(|body| is_in_body(tables, body))
}

fn is_in_body(tables: &Tables, body: &Body) -> bool {
    let has_typed_address = |operand: &Value| match operand.kind() {
        ValueKind::Const(it) | ValueKind::Metadata(Md::Const(it)) => is_symbol(tables, it),
        ValueKind::Inst(inst) => body.opcode(inst) == Opcode::Alloca,
        ValueKind::Arg(_) | ValueKind::Block(_) | ValueKind::Metadata(_) => false,
    };
    (0..)
        .map_while(|index| body.inst_from_index(index))
        .any(|inst| {
            let data = body.inst(inst);
            // A callee is written without its type.
            let mut operands = body
                .operands(inst)
                .iter()
                .rev()
                .skip(data.opcode.is_call().into());
            is_typed(tables, data.ty)
                || data.stored_type.is_some_and(|ty| is_typed(tables, ty))
                || operands.any(has_typed_address)
        })
}

fn is_typed(tables: &Tables, ty: Type) -> bool {
    tables.pointee(ty).is_some()
}

fn is_symbol(tables: &Tables, constant: Const) -> bool {
    tables.const_as_symbol(constant).is_some()
}

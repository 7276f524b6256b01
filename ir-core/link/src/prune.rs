//! Erasing what is not needed of a library.

use passmill_ir::analysis::used_types;
use passmill_ir::map::ConstMap;
use passmill_ir::{
    ConstKind, FunctionData, Linkage, Module, Symbol, SymbolKind, Tables, VariableData, Visibility,
};

use crate::select::{Mark, Marks, scheduled};

/// Leaves a valid module of what is marked.
pub(crate) fn prune(source: &mut Module, marks: &Marks) {
    source.drop_stale_records();
    let symbols: Vec<Symbol> = source.tables.symbols().collect();
    let mut copies = ConstMap::new();
    for &symbol in &symbols {
        match marks.of(symbol) {
            Mark::Unused => source.erase_symbol(symbol),
            Mark::Declared => make_declaration(source, symbol),
            Mark::Copied => {
                let copy = move_to_local(source, symbol);
                let [old, new] = [symbol, copy].map(|it| source.tables.const_symbol(it));
                copies.insert(old, new);
            }
            Mark::Taken => drop_foreign_entries(&mut source.tables, symbol, marks),
        }
    }
    for symbol in source.tables.symbols().collect::<Vec<_>>() {
        let mut kind = source.tables.symbol(symbol).kind.clone();
        if let SymbolKind::Alias(target) | SymbolKind::IFunc(target) = &mut kind {
            *target = copies.map(&source.tables, *target);
            source.tables.symbol_mut(symbol).kind = kind;
        }
    }
    let used = used_types(source, Vec::new(), &|_| true);
    for ty in source.tables.named_structs() {
        if !used.contains(&ty) {
            source.tables.erase_struct(ty);
        }
    }
}

/// Leaves of a symbol what a module that only uses it would have.
pub(crate) fn make_declaration(source: &mut Module, symbol: Symbol) {
    let data = source.tables.symbol(symbol);
    // An unread function looks like a declaration, but for its linkage and the like.
    let is_whole = matches!(data.linkage, Linkage::External | Linkage::ExternWeak)
        && source.tables.is_declaration(symbol);
    let is_code = source.tables.signature(data.value_type).is_some();
    source.remove_body(symbol);
    let data = source.tables.symbol_mut(symbol);
    data.comdat = None;
    if !is_whole {
        (data.linkage, data.dll_storage) = (Linkage::External, None);
        data.attachments.clear();
    }
    match &mut data.kind {
        SymbolKind::Function(it) => (it.personality, it.prefix, it.prologue) = (None, None, None),
        SymbolKind::Variable(variable) => variable.initializer = None,
        kind if is_code => *kind = SymbolKind::Function(FunctionData::default()),
        kind => *kind = SymbolKind::Variable(VariableData::default()),
    }
}

/// Gives a symbol's definition to a new local one.
fn move_to_local(source: &mut Module, symbol: Symbol) -> Symbol {
    let mut data = source.tables.symbol(symbol).clone();
    (data.linkage, data.visibility) = (Linkage::Internal, Visibility::Default);
    (data.comdat, data.dll_storage) = (None, None);
    let copy = source
        .tables
        .add_symbol(source.tables.symbol_name(symbol), data);
    let body = source.bodies.get(symbol).cloned();
    make_declaration(source, symbol);
    if let Some(body) = body {
        source.set_body(copy, body);
    }
    copy
}

/// Drops the constructors whose keys are defined elsewhere, if `list` is a list of them.
fn drop_foreign_entries(tables: &mut Tables, list: Symbol, marks: &Marks) {
    let element = tables.member_type(tables.symbol(list).value_type, 0);
    let (Some(mut entries), Some(element)) = (scheduled(tables, list), element) else {
        return;
    };
    entries.retain(|entry| entry.key.is_none_or(|key| marks.of(key) == Mark::Taken));
    let ty = tables.array_type(element, entries.len() as u64);
    let kept = match entries.is_empty() {
        true => tables.const_zero(ty),
        false => tables.intern_const(
            ty,
            ConstKind::Aggregate(entries.iter().map(|it| it.constant).collect()),
        ),
    };
    let data = tables.symbol_mut(list);
    data.value_type = ty;
    data.constants_mut()
        .for_each(|initializer| *initializer = kept);
}

//! Functions, variables and aliases as wholes, and what else is at the top of a module.

use passmill_ir::map::ConstMap;
use passmill_ir::{
    Comdat, ConstKind, Linkage, Module, Symbol, SymbolData, SymbolKind, Tables, Visibility,
};
use rustc_hash::FxHashSet;

use crate::edit::{constants_of, filler, in_insts, is_reserved, replace_constants, walk_constants};

pub(super) fn definitions(module: &Module) -> Vec<Symbol> {
    let tables = &module.tables;
    let is_wanted = |&it: &Symbol| !tables.is_declaration(it);
    tables.symbols().filter(is_wanted).collect()
}

/// Leaves declarations, also of the aliases that would have no definition to stand for.
pub(super) fn declare(module: &mut Module, symbols: &[Symbol]) {
    let mut symbols = symbols.to_vec();
    while !symbols.is_empty() {
        symbols.iter().for_each(|&it| declare_one(module, it));
        let tables = &module.tables;
        symbols = (tables.symbols().filter(|&it| is_dangling(tables, it))).collect();
    }
}

fn declare_one(module: &mut Module, symbol: Symbol) {
    // A list such as `llvm.used` means nothing without its members.
    if is_reserved(&module.tables, symbol) {
        return module.erase_symbol(symbol);
    }
    module.remove_body(symbol);
    let value_type = module.tables.symbol(symbol).value_type;
    let is_function = module.tables.signature(value_type).is_some();
    let data = module.tables.symbol_mut(symbol);
    (data.linkage, data.comdat, data.dll_storage) = (Linkage::External, None, None);
    data.attachments.clear();
    match &mut data.kind {
        SymbolKind::Function(it) => (it.personality, it.prefix, it.prologue) = (None, None, None),
        SymbolKind::Variable(variable) => variable.initializer = None,
        other if is_function => *other = SymbolKind::Function(Default::default()),
        other => *other = SymbolKind::Variable(Default::default()),
    }
}

fn is_dangling(tables: &Tables, symbol: Symbol) -> bool {
    let (SymbolKind::Alias(target) | SymbolKind::IFunc(target)) = tables.symbol(symbol).kind else {
        return false;
    };
    let bases = std::iter::successors(Some(target), |&it| {
        tables.const_kind(it).operands().first().copied()
    });
    let base = bases.last().and_then(|it| tables.const_as_symbol(it));
    base.is_some_and(|base| tables.is_declaration(base))
}

/// The symbols that code or an initialiser names.
fn used(module: &Module) -> FxHashSet<Symbol> {
    let tables = &module.tables;
    let (mut used, mut is_seen) = (FxHashSet::default(), vec![false; tables.const_count()]);
    let roots = tables.symbols().flat_map(|it| constants_of(module, it));
    walk_constants(tables, roots, &mut is_seen, |constant| {
        if let ConstKind::Symbol(symbol)
        | ConstKind::BlockAddress {
            function: symbol, ..
        } = *tables.const_kind(constant)
        {
            used.insert(symbol);
        }
    });
    used
}

pub(super) fn unused(module: &Module) -> Vec<Symbol> {
    let used = used(module);
    let symbols = module.tables.symbols();
    symbols.filter(|it| !used.contains(it)).collect()
}

pub(super) fn erase(module: &mut Module, symbols: &[Symbol]) {
    symbols.iter().for_each(|&it| module.erase_symbol(it));
}

/// The symbols that are used, and not called. A call of null would be no better than a declaration.
pub(super) fn addressed(module: &Module) -> Vec<Symbol> {
    let tables = &module.tables;
    let mut used = used(module);
    for (_, (_, callee)) in in_insts(module, |body, inst| body.called_symbol(tables, inst)) {
        used.remove(&callee);
    }
    tables.symbols().filter(|it| used.contains(it)).collect()
}

pub(super) fn replace_by_null(module: &mut Module, symbols: &[Symbol]) {
    let (tables, mut map) = (&module.tables, ConstMap::new());
    for &symbol in symbols {
        let null = tables.const_zero(tables.symbol_type(symbol));
        map.insert(tables.const_symbol(symbol), null);
    }
    erase(module, symbols);
    replace_constants(module, map);
}

/// The variables whose initialiser is not zero.
pub(super) fn initialized(module: &Module) -> Vec<Symbol> {
    let tables = &module.tables;
    let is_wanted = |&symbol: &Symbol| {
        let value = tables
            .symbol(symbol)
            .variable()
            .and_then(|it| it.initializer);
        !is_reserved(tables, symbol)
            && value.is_some_and(|it| it != filler(tables, tables.const_type(it)))
    };
    tables.symbols().filter(is_wanted).collect()
}

pub(super) fn zero(module: &mut Module, variables: &[Symbol]) {
    let tables = &mut module.tables;
    for &variable in variables {
        let zero = filler(tables, tables.symbol(variable).value_type);
        (tables.symbol_mut(variable).constants_mut()).for_each(|it| *it = zero);
    }
}

/// Takes one property of a symbol back to what is not written.
pub(super) type Reset = fn(&mut SymbolData);

const RESETS: &[Reset] = &[
    |it| it.linkage = Linkage::External,
    |it| it.visibility = Visibility::Default,
    |it| it.dso_local = false,
    |it| it.dll_storage = None,
    |it| it.tls_mode = None,
    |it| it.unnamed_addr = None,
    |it| (it.section, it.partition) = (None, None),
    |it| it.comdat = None,
    |it| it.align = None,
    |it| {
        it.function_mut()
            .into_iter()
            .for_each(|it| it.personality = None)
    },
    |it| it.function_mut().into_iter().for_each(|it| it.gc = None),
    |it| match &mut it.kind {
        SymbolKind::Function(it) => {
            (it.prefix, it.prologue, it.preferred_align) = (None, None, None)
        }
        SymbolKind::Variable(it) => {
            (it.externally_initialized, it.code_model, it.sanitizers) = Default::default();
        }
        SymbolKind::Alias(_) | SymbolKind::IFunc(_) => {}
    },
];

pub(super) fn properties(module: &Module) -> Vec<(Symbol, Reset)> {
    let tables = &module.tables;
    let symbols = || tables.symbols().filter(|&it| !is_reserved(tables, it));
    let all = (RESETS.iter()).flat_map(|&reset| symbols().map(move |symbol| (symbol, reset)));
    let is_set = |&(symbol, reset): &(Symbol, Reset)| {
        let mut data = tables.symbol(symbol).clone();
        reset(&mut data);
        data != *tables.symbol(symbol)
    };
    all.filter(is_set).collect()
}

pub(super) fn reset(module: &mut Module, properties: &[(Symbol, Reset)]) {
    for &(symbol, reset) in properties {
        reset(module.tables.symbol_mut(symbol));
    }
}

pub(super) fn unused_comdats(module: &Module) -> Vec<Comdat> {
    let tables = &module.tables;
    let used = tables.symbols().filter_map(|it| tables.symbol(it).comdat);
    let used: FxHashSet<_> = used.collect();
    tables.comdats().filter(|it| !used.contains(it)).collect()
}

pub(super) fn erase_comdats(module: &mut Module, comdats: &[Comdat]) {
    comdats
        .iter()
        .for_each(|&it| module.tables.erase_comdat(it));
}

/// The triple and the layout stay: without them the result would depend on the machine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum HeaderLine {
    SourceFilename,
    /// By its position among all lines of assembly.
    Assembly(usize),
}

pub(super) fn header_lines(module: &Module) -> Vec<HeaderLine> {
    let header = &module.tables.header;
    let name = (header.source_filename.iter()).map(|_| HeaderLine::SourceFilename);
    let assembly = (0..header.assembly_lines().count()).map(HeaderLine::Assembly);
    name.chain(assembly).collect()
}

pub(super) fn erase_header_lines(module: &mut Module, lines: &[HeaderLine]) {
    let lines: FxHashSet<_> = lines.iter().collect();
    let header = &mut module.tables.header;
    (header.source_filename).take_if(|_| lines.contains(&HeaderLine::SourceFilename));
    let old = header.clone();
    header.asm.clear();
    for (position, (target, line)) in old.assembly_lines().enumerate() {
        if !lines.contains(&HeaderLine::Assembly(position)) {
            header.add_assembly(target, line);
        }
    }
}

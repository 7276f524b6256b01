//! Joins what the runs of a function pass have added to the module, in function order.

use bstr::ByteSlice;
use passmill_ir::map::ConstMap;
use passmill_ir::{
    Comdat, Const, ConstExpr, ConstKind, Linkage, Md, MdNode, Module, Opcode, Str, Symbol,
    SymbolData, Tables, UnnamedAddr,
};
use rustc_hash::FxHashMap;

use crate::base::misuse::Result;
use crate::base::walks::all_insts;
use crate::run::names::rename;
use crate::run::{Changes, Header, Overlay};

/// Knows what the runs so far have added.
pub(crate) struct Merger {
    /// How many types there were before the pass.
    type_count: usize,
    /// The symbols that a declaration of the same name resolves to.
    external: FxHashMap<Str, Symbol>,
    /// The strings that an equal one may be replaced by, under their contents and comdat.
    strings: FxHashMap<(Const, Option<Comdat>), Vec<Symbol>>,
    /// The local symbols that have given way, each with the name that it had.
    vacated: FxHashMap<Symbol, Str>,
}

impl Merger {
    pub(crate) fn new(type_count: usize) -> Self {
        Self {
            type_count,
            external: FxHashMap::default(),
            strings: FxHashMap::default(),
            vacated: FxHashMap::default(),
        }
    }

    /// Applies what the run on `function` has done outside its body.
    pub(crate) fn merge(
        &mut self,
        module: &mut Module,
        function: Symbol,
        overlay: Overlay,
        changes: &mut Changes,
    ) -> Result<()> {
        changes.module |= overlay
            .structs
            .iter()
            .any(|ty| ty.index() >= self.type_count);
        let symbols: Vec<Symbol> = overlay.headers.keys().copied().collect();
        let mut duplicates = ConstMap::new();
        for (
            symbol,
            Header {
                name,
                data,
                is_erased,
            },
        ) in overlay.headers
        {
            if is_erased {
                module.erase_symbol(symbol);
                continue;
            }
            changes.module = true;
            changes.headers.insert(symbol);
            let tables = &mut module.tables;
            *tables.symbol_mut(symbol) = data;
            let earlier = name.and_then(|name| self.external.get(&name));
            let earlier = earlier.copied().filter(|_| tables.is_declaration(symbol));
            if let Some(earlier) = earlier.or_else(|| self.equal_string(tables, symbol)) {
                duplicates.insert(
                    tables.const_symbol(symbol),
                    stand_in(tables, earlier, symbol)?,
                );
                module.erase_symbol(symbol);
                continue;
            }
            let linked_name = name.filter(|_| !tables.symbol(symbol).linkage.is_local());
            let linked_name = linked_name.filter(|_| symbol != function);
            if let Some(name) = linked_name
                && let Some(holder) = tables.find_symbol(tables.bytes(name))
                && tables.symbol(holder).linkage.is_local()
            {
                tables.vacate_name(holder);
                self.vacated.insert(holder, name);
                changes.headers.insert(holder);
            }
            let has_given_way = name.is_some() && name == self.vacated.get(&symbol).copied();
            if name != tables.symbol_name(symbol) && !has_given_way {
                rename(tables, symbol, name);
            }
            if symbol != function {
                tables.list_symbol(symbol);
            }
            if let Some(name) = linked_name {
                self.external.entry(name).or_insert(symbol);
            }
        }
        if !duplicates.is_empty() {
            redirect(module, function, &symbols, &overlay.nodes, &mut duplicates);
        }
        Ok(())
    }

    /// An earlier string that no program can tell from `symbol`. If `symbol` is the first of its
    /// kind, it is that for later ones.
    fn equal_string(&mut self, tables: &Tables, symbol: Symbol) -> Option<Symbol> {
        let data = tables.symbol(symbol);
        let variable = data.variable()?;
        let contents = variable.initializer?;
        let is_shareable = data.linkage == Linkage::Private
            && data.unnamed_addr == Some(UnnamedAddr::Global)
            && data.section.is_none()
            && variable.is_constant
            && !variable.externally_initialized
            && matches!(
                tables.const_kind(contents),
                ConstKind::Bytes(_) | ConstKind::Zero
            );
        if !is_shareable {
            return None;
        }
        let known = self.strings.entry((contents, data.comdat)).or_default();
        let equal = known.iter().copied().find(|&it| tables.symbol(it) == data);
        known.extend(equal.is_none().then_some(symbol));
        equal
    }
}

/// `earlier`, with the type that the uses of `duplicate` expect.
fn stand_in(tables: &Tables, earlier: Symbol, duplicate: Symbol) -> Result<Const> {
    let class = |data: &SymbolData| (data.function().is_some(), data.address_space);
    require!(
        class(tables.symbol(earlier)) == class(tables.symbol(duplicate)),
        "it declares `@{}` as another kind of symbol, or in another address space, than in an earlier function",
        tables.symbol_name_bytes(earlier).as_bstr()
    );
    let (address, ty) = (tables.const_symbol(earlier), tables.symbol_type(duplicate));
    Ok(match tables.const_type(address) == ty {
        true => address,
        false => tables.const_expr(ty, ConstExpr::new(Opcode::BitCast, &[address])),
    })
}

/// Applies `duplicates` to all that one run has written.
fn redirect(
    module: &mut Module,
    function: Symbol,
    symbols: &[Symbol],
    nodes: &[MdNode],
    duplicates: &mut ConstMap,
) {
    let Module { tables, bodies, .. } = module;
    if let Some(body) = bodies.get_mut(function) {
        for inst in all_insts(body).collect::<Vec<_>>() {
            for index in 0..body.operands(inst).len() {
                body.set_operand(
                    inst,
                    index,
                    duplicates.map_value(tables, body.operands(inst)[index]),
                );
            }
        }
    }
    for &symbol in symbols {
        let mut data = tables.symbol(symbol).clone();
        data.constants_mut()
            .for_each(|constant| *constant = duplicates.map(tables, *constant));
        *tables.symbol_mut(symbol) = data;
    }
    for &node in nodes {
        let operands: Vec<Md> = tables.md_node(node).operands().collect();
        for (position, operand) in operands.into_iter().enumerate() {
            if let Md::Const(old) = operand {
                let new = duplicates.map(tables, old);
                if new != old {
                    tables.set_md_operand(node, position, Md::Const(new));
                }
            }
        }
    }
}

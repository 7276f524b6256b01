//! The numbers of what has no name. They depend on module order only, never on ids.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::Slots;
use super::struct_order::by_first_use;
use crate::schema::Feature;
use crate::{
    AttrSet, Block, Bodies, DiKind, Md, MdNode, MdNodeData, Module, Symbol, SymbolKind, Tables,
    Type,
};

pub(super) struct Numbering<'a> {
    pub(super) tables: &'a Tables,
    pub(super) bodies: Option<&'a Bodies>,
    pub(super) program_address_space: u32,
    symbols: OnceLock<Vec<Symbol>>,
    symbol_numbers: OnceLock<FxHashMap<Symbol, u32>>,
    structs: OnceLock<Vec<Type>>,
    struct_numbers: OnceLock<FxHashMap<Type, u32>>,
    erased_structs_in_use: Mutex<FxHashSet<Type>>,
    groups: Vec<(u32, AttrSet)>,
    group_numbers: OnceLock<FxHashMap<AttrSet, u32>>,
    /// The nodes that the input did not number and that are printed, in order.
    added_nodes: Vec<MdNode>,
    /// By id, counted from the first that the input did not number.
    node_numbers: Vec<Option<u32>>,
    /// The slots of the functions that a `blockaddress` of an unnamed block refers to.
    foreign_slots: Mutex<FxHashMap<Symbol, Arc<Slots>>>,
}

/// Whether a node without a number is printed where it is used.
pub(super) fn is_printed_in_place(data: &MdNodeData) -> bool {
    matches!(
        data.debug_kind(),
        Some(DiKind::Expression | DiKind::ArgList)
    ) && !data.is_distinct()
        && data.operands().all(|operand| operand.as_node().is_none())
}

/// Whether it is an intrinsic that the input did not declare, and that no pass has made anything else.
fn is_undeclared(tables: &Tables, symbol: Symbol) -> bool {
    tables
        .symbol(symbol)
        .function()
        .is_some_and(|function| function.is_implicit)
        && tables.is_declaration(symbol)
        && tables.symbol_name_bytes(symbol).starts_with(b"llvm.")
}

fn printed_symbols(tables: &Tables) -> Vec<Symbol> {
    tables
        .symbols()
        .filter(|&symbol| !is_undeclared(tables, symbol))
        .collect()
}

/// Of two groups with the same attributes, the first counts.
fn input_group_numbers(tables: &Tables) -> FxHashMap<AttrSet, u32> {
    let groups = tables.attr_groups().iter().rev();
    groups.map(|&(number, set)| (set, number)).collect()
}

/// The numbers after the largest of `used`, and when those run out, the gaps between them.
fn free_numbers(used: impl Iterator<Item = u32> + Clone) -> impl Iterator<Item = u32> {
    let above = used
        .clone()
        .max()
        .map_or(0, |largest| u64::from(largest) + 1)..=u32::MAX.into();
    let gaps = std::iter::once(()).flat_map(move |()| {
        let used: FxHashSet<u32> = used.clone().collect();
        (0..u32::MAX).filter(move |number| !used.contains(number))
    });
    above.map(|number| number as u32).chain(gaps)
}

impl<'a> Numbering<'a> {
    /// Numbers only what the input numbered, and the rest on demand.
    pub(super) fn new(tables: &'a Tables, bodies: Option<&'a Bodies>) -> Self {
        Self {
            tables,
            bodies,
            program_address_space: match tables.dialect.some_read(Feature::FunctionAddressSpace) {
                true => tables.header.program_address_space(),
                false => 0,
            },
            symbols: OnceLock::new(),
            symbol_numbers: OnceLock::new(),
            structs: OnceLock::new(),
            struct_numbers: OnceLock::new(),
            erased_structs_in_use: Mutex::default(),
            groups: Vec::new(),
            group_numbers: OnceLock::new(),
            added_nodes: Vec::new(),
            node_numbers: Vec::new(),
            foreign_slots: Mutex::default(),
        }
    }

    /// Also numbers the attribute groups and nodes that were added and are in use.
    pub(super) fn of_module(module: &'a Module) -> Self {
        let mut numbering = Self::new(&module.tables, Some(&module.bodies));
        if module.has_use_list_orders() {
            // These count uses in the order of the text, so symbols cannot be grouped by kind.
            numbering.symbols = printed_symbols(&module.tables).into();
        }
        if module.tables.is_from_bitcode {
            numbering.structs = by_first_use(module, numbering.symbols()).into();
        }
        numbering.number_added_groups(module);
        numbering.number_added_nodes(module);
        numbering
    }

    fn number_added_groups(&mut self, module: &Module) {
        let tables = self.tables;
        self.groups = tables.attr_groups().to_vec();
        let mut group_numbers = input_group_numbers(tables);
        let has_new_set = tables.attr_lists().any(|list| {
            list.function != AttrSet::EMPTY && !group_numbers.contains_key(&list.function)
        });
        let mut numbers = free_numbers(tables.attr_groups().iter().map(|&(number, _)| number));
        let mut visit = |set: AttrSet| {
            if set != AttrSet::EMPTY && !group_numbers.contains_key(&set) {
                let number = numbers.next().expect("fewer groups than numbers");
                group_numbers.insert(set, number);
                self.groups.push((number, set));
            }
        };
        let own_attrs = |symbol| match &tables.symbol(symbol).kind {
            SymbolKind::Variable(variable) => variable.attrs,
            SymbolKind::Function(function) if !is_undeclared(tables, symbol) => {
                tables.attr_list(function.attrs).function
            }
            _ => AttrSet::EMPTY,
        };
        if tables.is_from_bitcode {
            tables.symbols().map(own_attrs).for_each(&mut visit);
        }
        for symbol in tables.symbols() {
            visit(own_attrs(symbol));
            if let Some(body) = module.bodies.get(symbol).filter(|_| has_new_set) {
                for data in body
                    .insts()
                    .map(|inst| body.inst(inst))
                    .filter(|data| data.opcode.is_call())
                {
                    visit(
                        tables
                            .attr_list(tables.details(data.details).attrs)
                            .function,
                    );
                }
            }
        }
        self.group_numbers = group_numbers.into();
    }

    fn number_added_nodes(&mut self, module: &Module) {
        let tables = self.tables;
        let input_nodes = tables.numbered_md_nodes();
        let needs_number = |node: MdNode| {
            node.index() >= input_nodes.len() && !is_printed_in_place(tables.md_node(node))
        };
        if !(input_nodes.len()..tables.md_node_count())
            .filter_map(|index| tables.md_node_from_index(index))
            .any(needs_number)
        {
            return;
        }
        let mut numbers = free_numbers(input_nodes.iter().map(|data| data.number));
        let is_from_bitcode = tables.is_from_bitcode;
        self.node_numbers = vec![None; tables.md_node_count() - input_nodes.len()];
        let mut stack = Vec::new();
        let mut visit = |root: MdNode| {
            stack.push(root);
            while let Some(node) = stack.pop() {
                let position = node.index().wrapping_sub(input_nodes.len());
                if let Some(number @ None) = self.node_numbers.get_mut(position)
                    && needs_number(node)
                {
                    *number = Some(numbers.next().expect("fewer nodes than numbers"));
                    self.added_nodes.push(node);
                    let data = tables.md_node(node);
                    stack.extend(data.operands().rev().filter_map(Md::as_node));
                    if let Some(kind) = data.debug_kind().filter(|_| is_from_bitcode) {
                        let first = kind.row().first_operands.iter().rev();
                        stack.extend(first.filter_map(|&name| data.field(name)?.as_node()));
                    }
                }
            }
        };
        let (before, after): (Vec<_>, Vec<_>) = (tables.symbols())
            .partition(|&symbol| !is_from_bitcode || tables.symbol(symbol).function().is_none());
        let named = tables.named_metadata.iter().flat_map(|it| &it.operands);
        (before.iter()).for_each(|&symbol| module.for_each_md_node_of(symbol, &mut visit));
        named.copied().for_each(&mut visit);
        (after.iter()).for_each(|&symbol| module.for_each_md_node_of(symbol, &mut visit));
        input_nodes
            .iter()
            .flat_map(MdNodeData::operands)
            .filter_map(Md::as_node)
            .for_each(visit);
    }

    /// The symbols that are printed, in that order.
    pub(super) fn symbols(&self) -> &[Symbol] {
        self.symbols.get_or_init(|| {
            let mut symbols = printed_symbols(self.tables);
            symbols.sort_by_key(|&symbol| match self.tables.symbol(symbol).kind {
                SymbolKind::Variable(_) => 0,
                SymbolKind::Alias(_) => 1,
                SymbolKind::IFunc(_) => 2,
                SymbolKind::Function(_) => 3,
            });
            symbols
        })
    }

    pub(super) fn symbol_number(&self, symbol: Symbol) -> Option<u32> {
        let unnamed = || {
            self.symbols()
                .iter()
                .copied()
                .filter(|&symbol| self.tables.symbol_name(symbol).is_none())
        };
        self.symbol_numbers
            .get_or_init(|| unnamed().zip(0..).collect())
            .get(&symbol)
            .copied()
    }

    /// The structs whose definitions are printed, in that order.
    pub(super) fn structs(&self) -> &[Type] {
        self.structs.get_or_init(|| self.tables.named_structs())
    }

    pub(super) fn struct_number(&self, ty: Type) -> Option<u32> {
        let unnamed = || {
            self.structs()
                .iter()
                .copied()
                .filter(|&ty| self.tables.struct_name(ty).is_none())
        };
        let number = self
            .struct_numbers
            .get_or_init(|| unnamed().zip(0..).collect())
            .get(&ty)
            .copied();
        if number.is_none() {
            self.erased_structs_in_use.lock().insert(ty);
        }
        number
    }

    pub(super) fn has_erased_structs(&self) -> bool {
        self.tables.all_named_structs().len() > self.structs().len()
    }

    /// Gives numbers to the erased structs that have been printed, and to those inside them.
    pub(super) fn keep_erased_structs_in_use(&mut self) {
        let mut in_use = std::mem::take(self.erased_structs_in_use.get_mut());
        let mut stack: Vec<Type> = in_use.iter().copied().collect();
        while let Some(ty) = stack.pop() {
            self.tables.for_each_inner_type(ty, |inner| {
                stack.extend(in_use.insert(inner).then_some(inner))
            });
        }
        let mut structs = self.tables.all_named_structs();
        structs.retain(|ty| !self.tables.is_erased_struct(*ty) || in_use.contains(ty));
        (self.structs, self.struct_numbers) = (structs.into(), OnceLock::new());
    }

    pub(super) fn groups(&self) -> &[(u32, AttrSet)] {
        &self.groups
    }

    #[inline]
    pub(super) fn group_number(&self, set: AttrSet) -> Option<u32> {
        let of_input = || input_group_numbers(self.tables);
        self.group_numbers.get_or_init(of_input).get(&set).copied()
    }

    pub(super) fn added_nodes(&self) -> &[MdNode] {
        &self.added_nodes
    }

    #[inline]
    pub(super) fn node_number(&self, node: MdNode) -> Option<u32> {
        match node
            .index()
            .checked_sub(self.tables.numbered_md_nodes().len())
        {
            None => self.tables.md_node_number(node),
            Some(position) => *self.node_numbers.get(position)?,
        }
    }

    /// The number of an unnamed block of any function.
    pub(super) fn block_number(&self, function: Symbol, block: Block) -> Option<u32> {
        let body = self.bodies?.get(function)?;
        let slots = Arc::clone(
            self.foreign_slots
                .lock()
                .entry(function)
                .or_insert_with(|| Arc::new(Slots::of(body))),
        );
        Some(slots.get(block.into())?.number)
    }
}

//! The numbers by which records refer to what the whole module shares.

mod block_addresses;
mod constants;
mod dangling;
mod survey;
mod tally;
mod types;

use passmill_ir::schema::AttrKind;
use passmill_ir::{
    AttrList, AttrPlace, Const, Details, LtoRecords, Module, Str, Symbol, SymbolKind, Tables, Type,
    Value,
};
use rustc_hash::FxHashMap;

pub(super) use constants::is_data;
pub(super) use dangling::Dangling;
pub(super) use survey::{Survey, takes_metadata};
pub(super) use tally::List;

use super::attributes;
use super::error::{Llvm, Result};
use super::metadata::Metadata;
use super::use_orders::Directives;
use crate::codes::names;
use constants::{Collector, Constants};
use tally::Tally;

/// The scopes that every LLVM knows, in the order of their numbers.
const FIXED_SCOPES: [&str; 2] = ["singlethread", ""];

/// A module, with a number for each thing in it that is used.
pub(super) struct Numbering<'a> {
    pub(super) module: &'a Module,
    pub(super) tables: &'a Tables,
    pub(super) llvm: Llvm,
    /// The first values: variables, functions, aliases and ifuncs, as LLVM orders them.
    pub(super) symbols: Vec<Symbol>,
    symbol_numbers: Vec<Option<u32>>,
    pub(super) constants: Constants,
    pub(super) types: List<Type>,
    pub(super) attr_lists: List<AttrList>,
    pub(super) attachment_kinds: List<Str>,
    pub(super) bundle_tags: List<Str>,
    pub(super) sync_scopes: List<Str>,
    pub(super) metadata: Metadata,
    /// Whether any instruction has a value as metadata.
    pub(super) wraps_values: bool,
    pub(super) dangling: Dangling,
    pub(super) directives: Directives<'a>,
    /// For each function, the numbers of the others that hold an address of one of its blocks.
    pub(super) block_address_users: FxHashMap<Symbol, Vec<u64>>,
}

impl<'a> Numbering<'a> {
    /// `surveys` are those of all the bodies, in order.
    pub(super) fn new(
        module: &'a Module,
        llvm: Llvm,
        dangling: Dangling,
        surveys: Vec<Survey>,
        metadata: Metadata,
    ) -> Result<Self> {
        let tables = &*module.tables;
        let mut symbols: Vec<_> = tables.symbols().collect();
        symbols.sort_by_cached_key(|&symbol| match tables.symbol(symbol).kind {
            SymbolKind::Variable(_) => 0_u8,
            SymbolKind::Function(_) => 1,
            SymbolKind::Alias(_) => 2,
            _ => 3,
        });
        let mut symbol_numbers = vec![None; tables.symbol_count()];
        let (mut all, mut attr_lists) = (Survey::default(), Tally::default());
        let mut constants = Collector::new(module, llvm);
        constants.add_aliasees(&symbols)?;
        for (number, &symbol) in (0..).zip(&symbols) {
            symbol_numbers[symbol.index()] = Some(number);
            let data = tables.symbol(symbol);
            all.types.note(data.value_type);
            all.types.note(tables.symbol_type(symbol));
            attr_lists.note(attributes_of(tables, symbol));
            data.constants().try_for_each(|root| constants.add(root))?;
            if module.bodies.get(symbol).is_none() {
                let kinds = data.attachments.iter().map(|it| (symbol, it.kind));
                all.first_attachments.extend(kinds);
            }
        }

        for survey in surveys {
            all.wraps_values |= survey.wraps_values;
            all.types.append(&survey.types);
            all.constants.append(&survey.constants);
            all.details.append(&survey.details);
            all.first_attachments.extend(survey.first_attachments);
        }
        (metadata.constants().iter()).try_for_each(|&root| constants.add(root))?;
        constants.add_operands(&all.constants)?;
        constants.note_types(&mut all.types);

        let mut bundle_tags = List::default();
        let mut sync_scopes: List<_> = FIXED_SCOPES
            .iter()
            .map(|name| tables.intern(name))
            .collect();
        for (details, uses) in all.details.iter() {
            let details = tables.details(details);
            attr_lists.add(details.attrs, uses);
            (details.bundles.iter()).for_each(|bundle| bundle_tags.insert(bundle.tag));
            (details.sync_scope.iter()).for_each(|&scope| sync_scopes.insert(scope));
        }
        let mut attr_lists = attr_lists.by_frequency();
        attr_lists.retain(|&list| list != AttrList::EMPTY);
        for &list in &attr_lists {
            attributes::for_each_type(tables, list, |ty| all.types.note(ty));
        }

        // LLVM prints attachments in the order in which it has first met their kinds.
        (all.first_attachments).sort_by_key(|&(symbol, _)| symbol_numbers[symbol.index()]);
        let types = types::order(tables, all.types.by_frequency());
        let constants = constants.finish(&types, &symbol_numbers, symbols.len() as u32)?;
        Ok(Self {
            module,
            tables,
            llvm,
            block_address_users: block_addresses::users(module, &symbols, &constants.order),
            wraps_values: all.wraps_values,
            dangling,
            directives: Directives::of(module, &symbols),
            constants,
            symbols,
            symbol_numbers,
            types,
            attr_lists: attr_lists.into_iter().collect(),
            attachment_kinds: all
                .first_attachments
                .iter()
                .map(|&(_, kind)| kind)
                .collect(),
            bundle_tags,
            sync_scopes,
            metadata,
        })
    }

    /// The summary and the hash, unless they are from a newer LLVM.
    pub(super) fn lto_records(&self) -> Option<&'a LtoRecords> {
        Some(&self.module.lto_records).filter(|records| self.llvm.is_at_least(records.llvm))
    }

    /// How many values the module has, and so the number of a body's first.
    pub(super) fn value_count(&self) -> u32 {
        (self.symbols.len() + self.constants.order.len()) as u32
    }

    #[inline]
    pub(super) fn ty(&self, ty: Type) -> u64 {
        self.types.position(ty)
    }

    /// The number of a constant as a value.
    #[inline]
    pub(super) fn constant(&self, constant: Const) -> u32 {
        self.constants.numbers.get(constant)
    }

    /// The same by the constants' indices.
    pub(super) fn constant_numbers(&self) -> &[u32] {
        self.constants.numbers.as_slice()
    }

    /// The number of a symbol's address, or of another constant that the records use.
    pub(super) fn defined_constant(&self, value: Value) -> Option<u32> {
        let constant = value.as_const()?;
        match self.tables.const_as_symbol(constant) {
            Some(symbol) => self.symbol(symbol),
            None => Some(self.constant(constant)).filter(|&number| number != 0),
        }
    }

    /// The number of a symbol as a value, if it is in the module.
    pub(super) fn symbol(&self, symbol: Symbol) -> Option<u32> {
        self.symbol_numbers[symbol.index()]
    }

    pub(super) fn sync_scope(&self, details: Details) -> u64 {
        let scope = self.tables.details(details).sync_scope;
        scope.map_or(names::SYSTEM_SCOPE, |scope| {
            self.sync_scopes.position(scope)
        })
    }

    /// Whether the module uses a scope that has to be named.
    pub(super) fn has_own_sync_scopes(&self) -> bool {
        self.sync_scopes.items().len() > FIXED_SCOPES.len()
    }
}

/// A symbol's attributes. A variable's are stored as those of a function are.
pub(super) fn attributes_of(tables: &Tables, symbol: Symbol) -> AttrList {
    match &tables.symbol(symbol).kind {
        SymbolKind::Function(function) => {
            let own = tables.attrs_at(function.attrs, AttrPlace::Function);
            if !tables.has_attr(own, AttrKind::Align) {
                return function.attrs;
            }
            // The function's record has its alignment.
            let rest = tables.filter_attrs(own, |attr| attr.kind() != Some(AttrKind::Align));
            tables.with_attrs_at(function.attrs, AttrPlace::Function, rest)
        }
        SymbolKind::Variable(variable) if variable.attrs != Default::default() => {
            tables.with_attrs_at(AttrList::EMPTY, AttrPlace::Function, variable.attrs)
        }
        _ => AttrList::EMPTY,
    }
}

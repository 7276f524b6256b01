//! A module's symbols: their names, their order, and which are erased.

use rustc_hash::FxHashMap;

use super::{Symbol, SymbolData, SymbolKind};
use crate::{Str, Tables, Type, unique_name};

/// Another symbol has the name that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("another symbol has this name")]
pub struct NameTaken(pub Symbol);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unlisted,
    Listed,
    Erased,
}

#[derive(Clone)]
struct Entry {
    data: SymbolData,
    name: Option<Str>,
    state: State,
    has_body: bool,
}

#[derive(Clone, Default)]
pub(in crate::ir) struct SymbolTable {
    entries: boxcar::Vec<Entry>,
    /// Erased symbols stay here, so that erasing takes constant time.
    order: Vec<Symbol>,
    by_name: FxHashMap<Str, Symbol>,
    name_counter: u32,
}

impl SymbolTable {
    #[inline]
    fn entry(&self, symbol: Symbol) -> &Entry {
        &self.entries[symbol.index()]
    }

    fn entry_mut(&mut self, symbol: Symbol) -> &mut Entry {
        self.entries
            .get_mut(symbol.index())
            .expect("a symbol of this module")
    }

    fn release_name(&mut self, symbol: Symbol) {
        if let Entry {
            name: Some(name),
            state: State::Listed,
            ..
        } = *self.entry(symbol)
        {
            self.by_name.remove(&name);
        }
    }
}

/// Looking at symbols.
impl Tables {
    /// The listed symbols, in module order.
    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = Symbol> + '_ {
        self.symbols
            .order
            .iter()
            .copied()
            .filter(|&symbol| self.is_listed(symbol))
    }

    /// Everything about a symbol but its name and body.
    #[inline]
    pub fn symbol(&self, symbol: Symbol) -> &SymbolData {
        &self.symbols.entry(symbol).data
    }

    /// A symbol's name. One that is printed as a number has none.
    #[inline]
    pub fn symbol_name(&self, symbol: Symbol) -> Option<Str> {
        self.symbols.entry(symbol).name
    }

    /// The bytes of a symbol's name, which are empty if it has none.
    #[inline]
    pub fn symbol_name_bytes(&self, symbol: Symbol) -> &[u8] {
        self.symbol_name(symbol)
            .map_or(&[], |name| self.bytes(name))
    }

    /// The pointer type of a symbol's address.
    #[inline]
    pub fn symbol_type(&self, symbol: Symbol) -> Type {
        let data = self.symbol(symbol);
        self.pointer_to(data.value_type, data.address_space)
    }

    /// The listed symbol called `name`.
    pub fn find_symbol(&self, name: impl AsRef<[u8]>) -> Option<Symbol> {
        self.symbols.by_name.get(&self.find_str(name)?).copied()
    }

    /// The symbol with this index, if there is or was one.
    #[inline]
    pub fn symbol_from_index(&self, index: usize) -> Option<Symbol> {
        self.symbols.entries.get(index).map(|_| Symbol::new(index))
    }

    /// How many symbols there are, unlisted and erased ones too.
    pub fn symbol_count(&self) -> usize {
        self.symbols.entries.count()
    }

    /// Whether a symbol has a place in the module.
    #[inline]
    pub fn is_listed(&self, symbol: Symbol) -> bool {
        self.symbols.entry(symbol).state == State::Listed
    }

    /// Whether a symbol was erased.
    #[inline]
    pub fn is_erased_symbol(&self, symbol: Symbol) -> bool {
        self.symbols.entry(symbol).state == State::Erased
    }

    /// Whether it is a function without a body or a variable without an initialiser.
    pub fn is_declaration(&self, symbol: Symbol) -> bool {
        let entry = self.symbols.entry(symbol);
        match &entry.data.kind {
            SymbolKind::Function(_) => !entry.has_body,
            SymbolKind::Variable(variable) => variable.initializer.is_none(),
            SymbolKind::Alias(_) | SymbolKind::IFunc(_) => false,
        }
    }
}

/// Editing symbols.
impl Tables {
    /// Makes a symbol that constants can refer to, but that has no place in the module and
    /// cannot be found by name until [`list_symbol`](Self::list_symbol).
    pub fn allocate_symbol(&self, name: Option<Str>, data: SymbolData) -> Symbol {
        let name = name.filter(|&name| name != Str::EMPTY);
        Symbol::new(self.symbols.entries.push(Entry {
            data,
            name,
            state: State::Unlisted,
            has_body: false,
        }))
    }

    /// Puts an unlisted symbol at the end of the module. A name that is taken gets a suffix.
    pub fn list_symbol(&mut self, symbol: Symbol) {
        assert!(
            self.symbols.entry(symbol).state == State::Unlisted,
            "the symbol was listed before"
        );
        let entry = self.symbols.entry_mut(symbol);
        let name = entry.name.take();
        entry.state = State::Listed;
        self.symbols.order.push(symbol);
        if self.set_symbol_name(symbol, name).is_err() {
            let name = self.unique_symbol_name(name.unwrap_or(Str::EMPTY));
            self.set_symbol_name(symbol, Some(name))
                .expect("the name is free");
        }
    }

    /// Makes a symbol at the end of the module. A name that is taken gets a suffix.
    pub fn add_symbol(&mut self, name: Option<Str>, data: SymbolData) -> Symbol {
        let symbol = self.allocate_symbol(name, data);
        self.list_symbol(symbol);
        symbol
    }

    /// `name`, with a suffix if a symbol has it.
    pub fn unique_symbol_name(&mut self, name: Str) -> Str {
        let mut counter = self.symbols.name_counter;
        let name = unique_name(self.bytes(name), &mut counter, |name| {
            self.find_symbol(name).is_some()
        });
        self.symbols.name_counter = counter;
        self.intern(name)
    }

    /// Frees a symbol's name by giving it a suffix, and also to a comdat that it is the key of.
    pub fn vacate_name(&mut self, holder: Symbol) {
        let Some(name) = self.symbol_name(holder) else {
            return;
        };
        let is_taken = |it: &[u8]| self.find_symbol(it).is_some() || self.find_comdat(it).is_some();
        let suffixed = self.intern(unique_name(self.bytes(name), &mut 0, is_taken));
        (self.set_symbol_name(holder, Some(suffixed))).expect("the name is free");
        if let Some(comdat) = self
            .comdat_of(holder)
            .filter(|&it| self.comdat(it).name == name)
        {
            self.set_comdat_name(comdat, suffixed);
        }
    }

    /// Renames a symbol.
    pub fn set_symbol_name(&mut self, symbol: Symbol, name: Option<Str>) -> Result<(), NameTaken> {
        let name = name.filter(|&name| name != Str::EMPTY);
        let is_listed = self.is_listed(symbol);
        let holder = name.and_then(|name| self.symbols.by_name.get(&name));
        if let Some(&holder) = holder.filter(|&&holder| is_listed && holder != symbol) {
            return Err(NameTaken(holder));
        }
        self.symbols.release_name(symbol);
        self.symbols.entry_mut(symbol).name = name;
        if let Some(name) = name.filter(|_| is_listed) {
            self.symbols.by_name.insert(name, symbol);
        }
        Ok(())
    }

    /// A symbol's data, to edit. Constants that name the symbol keep the type that they have.
    pub fn symbol_mut(&mut self, symbol: Symbol) -> &mut SymbolData {
        &mut self.symbols.entry_mut(symbol).data
    }

    /// Reorders the module. `order` must have each listed symbol once.
    pub fn set_symbol_order(&mut self, order: Vec<Symbol>) {
        debug_assert_eq!(order.len(), self.symbols().count());
        self.symbols.order = order;
    }

    pub(in crate::ir) fn mark_erased(&mut self, symbol: Symbol) {
        self.symbols.release_name(symbol);
        self.symbols.entry_mut(symbol).state = State::Erased;
    }

    pub(in crate::ir) fn set_has_body(&mut self, symbol: Symbol, has_body: bool) {
        self.symbols.entry_mut(symbol).has_body = has_body;
    }
}

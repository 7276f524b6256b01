//! Which symbols of the libraries are needed.
//!
//! All libraries of a group are searched together, before any is imported. So their order does not
//! decide what is found, and none is imported twice, which would give it two sets of its statics.

use passmill_ir::map::prevails;
use passmill_ir::{
    Comdat, Const, ConstKind, Linkage, Md, Module, Symbol, SymbolKind, Tables, Value, ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Error, Library};

/// How much of a library is wanted.
#[derive(Clone, Copy)]
pub(crate) enum Extent<'a> {
    /// All but what is unused and may be discarded, as what is in a `beaten` comdat may.
    All { beaten: &'a FxHashSet<Comdat> },
    /// What the module lacks.
    Needed,
}

/// What becomes of a library's symbol. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    Unused,
    /// It is used, and defined elsewhere if at all.
    Declared,
    /// The same, but an alias needs this definition, which stays as a local copy.
    Copied,
    Taken,
}

/// What becomes of one library.
pub(crate) struct Marks {
    pub(crate) is_used: bool,
    by_symbol: Vec<Mark>,
}

impl Marks {
    pub(crate) fn of(&self, symbol: Symbol) -> Mark {
        self.by_symbol
            .get(symbol.index())
            .copied()
            .unwrap_or(Mark::Unused)
    }
}

/// Marks what is needed of each library, and reads those bodies.
pub(crate) fn select(
    tables: &Tables,
    libraries: &mut [Library<'_>],
    extent: Extent<'_>,
) -> Result<Vec<Marks>, Error> {
    let mut search = Search {
        tables,
        extent,
        states: libraries.iter().map(State::new).collect(),
        libraries,
        providers: FxHashMap::default(),
        rivals: Vec::new(),
        busy: Vec::new(),
    };
    for library in 0..search.libraries.len() {
        if matches!(extent, Extent::All { .. }) || !search.libraries[library].is_optional {
            search.start_using(library)?;
        }
    }
    match extent {
        Extent::All { beaten } => search.want_exports(beaten)?,
        Extent::Needed => search.want_what_is_lacking()?,
    }
    while let Some(library) = search.busy.pop() {
        let pending = std::mem::take(&mut search.states[library].pending);
        search.libraries[library].read_bodies(&pending)?;
        (pending.into_iter()).try_for_each(|symbol| search.follow((library, symbol)))?;
        if search.busy.is_empty() {
            search.take_overrides()?;
        }
    }
    Ok(search.states.into_iter().map(|it| it.marks).collect())
}

/// A symbol, with the position of its library.
type Item = (usize, Symbol);

struct Search<'a, 'b> {
    tables: &'a Tables,
    extent: Extent<'a>,
    libraries: &'a mut [Library<'b>],
    states: Vec<State>,
    /// For [`Extent::Needed`]: the definition of each name that is taken, or else the first.
    providers: FxHashMap<Box<[u8]>, Item>,
    /// For [`Extent::Needed`]: the definitions of names that have several.
    rivals: Vec<Item>,
    /// The libraries that have pending symbols.
    busy: Vec<usize>,
}

struct State {
    marks: Marks,
    /// The definitions that are needed, and have not been looked into.
    pending: Vec<Symbol>,
    seen: FxHashSet<Const>,
    /// The members of each comdat of which none has been taken.
    comdats: FxHashMap<Comdat, Vec<Symbol>>,
}

impl State {
    fn new(library: &Library<'_>) -> Self {
        Self {
            marks: Marks {
                is_used: false,
                by_symbol: vec![Mark::Unused; library.tables().symbol_count()],
            },
            pending: Vec::new(),
            seen: FxHashSet::default(),
            comdats: FxHashMap::default(),
        }
    }
}

impl Search<'_, '_> {
    fn source(&self, library: usize) -> &Tables {
        self.libraries[library].tables()
    }

    fn mark(&self, (library, symbol): Item) -> Mark {
        self.states[library].marks.of(symbol)
    }

    fn linkage(&self, (library, symbol): Item) -> Linkage {
        self.source(library).symbol(symbol).linkage
    }

    fn name(&self, (library, symbol): Item) -> &[u8] {
        self.source(library).symbol_name_bytes(symbol)
    }

    /// The module's symbol that a name in a library stands for.
    fn counterpart(&self, name: &[u8]) -> Option<Symbol> {
        let found = self.tables.find_symbol(name);
        found.filter(|&it| !self.tables.symbol(it).linkage.is_local())
    }

    /// The definitions that other modules can name.
    fn exports(&self) -> Vec<Item> {
        let all = self
            .libraries
            .iter()
            .enumerate()
            .flat_map(|(position, library)| {
                let defined = library.tables().symbols().filter(|&it| library.defines(it));
                defined.map(move |symbol| (position, symbol))
            });
        all.filter(|&it| !self.linkage(it).is_local() && self.linkage(it) != Linkage::Appending)
            .collect()
    }

    fn want_exports(&mut self, beaten: &FxHashSet<Comdat>) -> Result<(), Error> {
        use Linkage::{AvailableExternally, LinkOnce, LinkOnceOdr};
        for item in self.exports() {
            let is_discardable = matches!(
                self.linkage(item),
                AvailableExternally | LinkOnce | LinkOnceOdr
            );
            let comdat = self.source(item.0).comdat_of(item.1);
            let is_beaten = comdat.is_some_and(|it| beaten.contains(&it));
            if !(is_discardable || is_beaten) || self.counterpart(self.name(item)).is_some() {
                self.want(item)?;
            }
        }
        Ok(())
    }

    fn want_what_is_lacking(&mut self) -> Result<(), Error> {
        let mut exports = self.exports();
        exports.sort_by_cached_key(|&it| self.linkage(it) == Linkage::AvailableExternally);
        self.providers.reserve(exports.len());
        for item in exports {
            let name = self.name(item).into();
            let first = *self.providers.entry(name).or_insert(item);
            if first != item && !self.name(item).is_empty() {
                self.rivals.extend([first, item]);
            }
        }
        let tables = self.tables;
        for symbol in tables.symbols().filter(|&it| !is_final(tables, it)) {
            let name = tables.symbol_name_bytes(symbol);
            let adds = |&it: &Item| {
                tables.is_declaration(symbol) || self.linkage(it) != Linkage::AvailableExternally
            };
            let provider = self.providers.get(name).copied().filter(adds);
            if let Some(provider) = provider.filter(|_| !name.is_empty()) {
                self.raise(provider, Mark::Taken)?;
            }
        }
        Ok(())
    }

    /// Also takes each definition of a used library that beats one which has been taken. It
    /// replaces that one when both are imported.
    fn take_overrides(&mut self) -> Result<(), Error> {
        for position in 0..self.rivals.len() {
            let item @ (library, symbol) = self.rivals[position];
            let current = self.providers[self.name(item)];
            let beats = || prevails(self.source(current.0), self.source(library), symbol);
            if self.states[library].marks.is_used
                && self.mark(item) != Mark::Taken
                && self.mark(current) == Mark::Taken
                // One that this round has taken may be unread, and waits for the next.
                && !self.source(current.0).is_declaration(current.1)
                && beats().unwrap_or(false)
            {
                self.providers.insert(self.name(item).into(), item);
                self.raise(item, Mark::Taken)?;
            }
        }
        Ok(())
    }

    /// A library that is used at all brings its constructors and its other lists.
    fn start_using(&mut self, library: usize) -> Result<(), Error> {
        let (source, state) = (self.libraries[library].tables(), &mut self.states[library]);
        if std::mem::replace(&mut state.marks.is_used, true) {
            return Ok(());
        }
        let mut lists = Vec::new();
        for symbol in source.symbols() {
            if let Some(comdat) = source.comdat_of(symbol) {
                state.comdats.entry(comdat).or_default().push(symbol);
            }
            lists.extend((source.symbol(symbol).linkage == Linkage::Appending).then_some(symbol));
        }
        (lists.into_iter()).try_for_each(|list| self.raise((library, list), Mark::Taken))
    }

    /// Notes a use of a symbol, and takes its definition from wherever that should come.
    fn want(&mut self, item @ (library, symbol): Item) -> Result<(), Error> {
        if self.mark(item) != Mark::Unused {
            return Ok(());
        }
        self.raise(item, Mark::Declared)?;
        let (is_defined, name) = (self.libraries[library].defines(symbol), self.name(item));
        let provider = if self.linkage(item).is_local() || name.is_empty() {
            Some(item).filter(|_| is_defined)
        } else if matches!(self.extent, Extent::All { .. }) {
            let wins = is_defined.then(|| prevails(self.tables, self.source(library), symbol));
            let wins = wins
                .transpose()
                .map_err(|it| Error::new(&self.libraries[library].name, it))?;
            Some(item).filter(|_| wins == Some(true))
        } else {
            self.provider_for(item, is_defined)
        };
        provider.map_or(Ok(()), |provider| self.raise(provider, Mark::Taken))
    }

    /// A library prefers its own definition, unless another of that name has been taken.
    fn provider_for(&mut self, item @ (library, symbol): Item, is_defined: bool) -> Option<Item> {
        let ours = self.counterpart(self.name(item));
        if ours.is_some_and(|it| is_final(self.tables, it)) {
            return None;
        }
        let first = *self.providers.get(self.name(item))?;
        let is_own = is_defined && self.linkage(item) != Linkage::AvailableExternally;
        if !is_own || self.mark(first) == Mark::Taken {
            return Some(first);
        }
        let name = self.libraries[library].tables().symbol_name_bytes(symbol);
        *self.providers.get_mut(name)? = item;
        Some(item)
    }

    fn raise(&mut self, item @ (library, symbol): Item, mark: Mark) -> Result<(), Error> {
        if self.mark(item) >= mark {
            return Ok(());
        }
        let state = &mut self.states[library];
        state.marks.by_symbol[symbol.index()] = mark;
        if mark >= Mark::Copied {
            if state.pending.is_empty() {
                self.busy.push(library);
            }
            state.pending.push(symbol);
            self.start_using(library)?;
        }
        Ok(())
    }

    /// Wants all that a definition uses.
    fn follow(&mut self, item @ (library, symbol): Item) -> Result<(), Error> {
        let comdat = self.source(library).comdat_of(symbol);
        let comdat = comdat.filter(|_| self.mark(item) == Mark::Taken);
        let members = comdat.and_then(|it| self.states[library].comdats.remove(&it));
        (members.into_iter().flatten()).try_for_each(|member| self.want((library, member)))?;

        let source = self.source(library);
        if let SymbolKind::Alias(target) | SymbolKind::IFunc(target) = source.symbol(symbol).kind {
            let targets = symbols_in(source, vec![target], &mut FxHashSet::default());
            return targets.into_iter().try_for_each(|target| {
                self.want((library, target))?;
                self.raise((library, target), Mark::Copied)
            });
        }
        let constants = match scheduled(source, symbol) {
            Some(entries) => self.entries_to_keep(library, entries)?,
            None => constants_of(self.libraries[library].module(), symbol),
        };
        let source = self.libraries[library].tables();
        let used = symbols_in(source, constants, &mut self.states[library].seen);
        used.into_iter().try_for_each(|it| self.want((library, it)))
    }

    /// A constructor with a key runs only if its library's definition of the key is the one to stay.
    fn entries_to_keep(
        &mut self,
        library: usize,
        entries: Vec<Entry>,
    ) -> Result<Vec<Const>, Error> {
        let mut kept = Vec::new();
        for Entry { constant, key } in entries {
            key.iter().try_for_each(|&key| self.want((library, key)))?;
            if key.is_none_or(|key| self.mark((library, key)) == Mark::Taken) {
                kept.push(constant);
            }
        }
        Ok(kept)
    }
}

/// Whether the module needs no other definition of one of its symbols.
fn is_final(tables: &Tables, symbol: Symbol) -> bool {
    !tables.is_declaration(symbol) && tables.symbol(symbol).linkage != Linkage::AvailableExternally
}

/// A constructor or a destructor.
pub(crate) struct Entry {
    pub(crate) constant: Const,
    pub(crate) key: Option<Symbol>,
}

/// The entries of a list of constructors or destructors, if `symbol` is one.
pub(crate) fn scheduled(tables: &Tables, symbol: Symbol) -> Option<Vec<Entry>> {
    let name = tables.symbol_name_bytes(symbol);
    let list = tables.symbol(symbol).variable()?.initializer?;
    let (b"llvm.global_ctors" | b"llvm.global_dtors", ConstKind::Aggregate(entries)) =
        (name, tables.const_kind(list))
    else {
        return None;
    };
    let entry = |&constant: &Const| {
        let key = tables.const_member(constant, 2).into_iter().collect();
        let key = symbols_in(tables, key, &mut FxHashSet::default()).pop();
        Entry { constant, key }
    };
    Some(entries.iter().map(entry).collect())
}

/// The constants that a definition needs. Of metadata, those are what an attachment such as
/// `!associated` or `!callees` names directly.
fn constants_of(Module { tables, bodies, .. }: &Module, symbol: Symbol) -> Vec<Const> {
    let data = tables.symbol(symbol);
    let mut constants: Vec<Const> = data.constants().collect();
    let mut attachments = data.attachments.clone();
    if let Some(body) = bodies.get(symbol) {
        let constant = |operand: &Value| match operand.kind() {
            ValueKind::Const(it) | ValueKind::Metadata(Md::Const(it)) => Some(it),
            _ => None,
        };
        for inst in (0..).map_while(|index| body.inst_from_index(index)) {
            constants.extend(body.operands(inst).iter().filter_map(constant));
            attachments.extend(body.attachments(inst));
        }
    }
    let operands = attachments
        .iter()
        .flat_map(|it| tables.md_node(it.node).operands());
    constants.extend(operands.filter_map(|operand| match operand {
        Md::Const(constant) => Some(constant),
        _ => None,
    }));
    constants
}

/// The symbols in those of the constants that have not been seen.
pub(crate) fn symbols_in(
    tables: &Tables,
    mut pending: Vec<Const>,
    seen: &mut FxHashSet<Const>,
) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    while let Some(constant) = pending.pop() {
        match tables.const_kind(constant) {
            &(ConstKind::Symbol(symbol)
            | ConstKind::BlockAddress {
                function: symbol, ..
            }) => {
                symbols.push(symbol);
            }
            kind if !kind.operands().is_empty() && seen.insert(constant) => {
                pending.extend(kind.operands());
            }
            _ => {}
        }
    }
    symbols
}

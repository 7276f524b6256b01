//! Functions, global variables, aliases, ifuncs and comdats.

use rustc_hash::FxHashMap;

use super::strings::unique_name;
use super::{Align, Attachment, AttrList, AttrSet, Const, Str, Tables, Type};

id! {
    /// A function, global variable, alias or ifunc.
    Symbol
}
id! {
    /// A comdat.
    Comdat
}

keywords! {
    /// How a symbol is linked.
    Linkage {
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Whether other modules cannot name the symbol.
    pub const fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

keywords! {
    /// A symbol's visibility.
    Visibility {
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

keywords! {
    /// A symbol's DLL storage class.
    DllStorage {
        Import = "dllimport",
        Export = "dllexport",
    }
}

keywords! {
    /// Where a symbol's address does not matter.
    UnnamedAddr {
        Global = "unnamed_addr",
        Local = "local_unnamed_addr",
    }
}

keywords! {
    /// The model of a thread-local symbol.
    TlsMode {
        /// is written as a bare `thread_local`.
        GeneralDynamic = "generaldynamic",
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

keywords! {
    /// How the linker picks among comdats of one name.
    ComdatKind {
        Any = "any",
        ExactMatch = "exactmatch",
        Largest = "largest",
        NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}

bitflags::bitflags! {
    /// What a variable asks of sanitizers. Each is spelled as its name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SanitizerFlags: u8 {
        /// `no_sanitize_address`
        const NO_SANITIZE_ADDRESS = 1;
        /// `no_sanitize_hwaddress`
        const NO_SANITIZE_HWADDRESS = 1 << 1;
        /// `sanitize_memtag`
        const SANITIZE_MEMTAG = 1 << 2;
        /// `sanitize_address_dyninit`
        const SANITIZE_ADDRESS_DYNINIT = 1 << 3;
    }
}

/// `$name = comdat kind`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComdatData {
    /// The name, without the `$`.
    pub name: Str,
    /// The selection kind.
    pub kind: ComdatKind,
}

/// Everything about a symbol but a function's body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SymbolData {
    /// What it is, with what only that kind has.
    pub kind: SymbolKind,
    /// A function's type, or the type of what is stored at the address.
    pub value_type: Type,
    /// The address space.
    pub address_space: u32,
    /// The linkage.
    pub linkage: Linkage,
    /// Whether `dso_local` is written. Local linkage and other visibilities imply it.
    pub dso_local: bool,
    /// The visibility.
    pub visibility: Visibility,
    /// `dllimport` or `dllexport`.
    pub dll_storage: Option<DllStorage>,
    /// `thread_local`
    pub tls_mode: Option<TlsMode>,
    /// `unnamed_addr` or `local_unnamed_addr`.
    pub unnamed_addr: Option<UnnamedAddr>,
    /// `section`
    pub section: Option<Str>,
    /// `partition`
    pub partition: Option<Str>,
    /// `comdat`
    pub comdat: Option<Comdat>,
    /// `align`
    pub align: Option<Align>,
    /// The attachments, `!dbg` among them. A kind may occur more than once.
    pub attachments: Vec<Attachment>,
    /// Where the input defined it, in bytes.
    pub offset: Option<u32>,
}

/// The kinds of symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// `define` or `declare`.
    Function(FunctionData),
    /// `global` or `constant`.
    Variable(VariableData),
    /// `alias`, with its aliasee.
    Alias(Const),
    /// `ifunc`, with its resolver.
    IFunc(Const),
}

/// What only a function has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionData {
    /// The convention as it is spelled, such as `spir_kernel` or `cc10`. `None` is `ccc`.
    pub calling_conv: Option<Str>,
    /// The attributes.
    pub attrs: AttrList,
    /// `gc`
    pub gc: Option<Str>,
    /// `prefix`
    pub prefix: Option<Const>,
    /// `prologue`
    pub prologue: Option<Const>,
    /// `personality`
    pub personality: Option<Const>,
    /// It is an intrinsic that the input calls without declaring it, so no declaration is
    /// printed. Its type is that of the first call.
    pub is_implicit: bool,
}

/// What only a global variable has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariableData {
    /// Whether it is `constant`.
    pub is_constant: bool,
    /// `externally_initialized`
    pub externally_initialized: bool,
    /// The initialiser, which a declaration lacks.
    pub initializer: Option<Const>,
    /// `code_model`
    pub code_model: Option<Str>,
    /// The sanitizer keywords.
    pub sanitizers: SanitizerFlags,
    /// The attributes.
    pub attrs: AttrSet,
}

impl SymbolData {
    /// An external symbol in address space 0, with nothing else set.
    pub fn new(kind: SymbolKind, value_type: Type) -> Self {
        Self {
            kind,
            value_type,
            address_space: 0,
            linkage: Linkage::External,
            dso_local: false,
            visibility: Visibility::Default,
            dll_storage: None,
            tls_mode: None,
            unnamed_addr: None,
            section: None,
            partition: None,
            comdat: None,
            align: None,
            attachments: Vec::new(),
            offset: None,
        }
    }

    /// What it has as a function.
    #[inline]
    pub fn function(&self) -> Option<&FunctionData> {
        match &self.kind {
            SymbolKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// What it has as a function, to edit.
    pub fn function_mut(&mut self) -> Option<&mut FunctionData> {
        match &mut self.kind {
            SymbolKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// What it has as a variable.
    pub fn variable(&self) -> Option<&VariableData> {
        match &self.kind {
            SymbolKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// What it has as a variable, to edit.
    pub fn variable_mut(&mut self) -> Option<&mut VariableData> {
        match &mut self.kind {
            SymbolKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The initialiser, aliasee, resolver, prefix, prologue and personality that it has.
    pub fn constants(&self) -> impl Iterator<Item = Const> + use<> {
        let constants = match &self.kind {
            SymbolKind::Function(function) => {
                [function.prefix, function.prologue, function.personality]
            }
            SymbolKind::Variable(variable) => [variable.initializer, None, None],
            SymbolKind::Alias(target) | SymbolKind::IFunc(target) => [Some(*target), None, None],
        };
        constants.into_iter().flatten()
    }

    /// The same as [`constants`](Self::constants), to edit.
    pub fn constants_mut(&mut self) -> impl Iterator<Item = &mut Const> {
        let constants = match &mut self.kind {
            SymbolKind::Function(function) => [
                function.prefix.as_mut(),
                function.prologue.as_mut(),
                function.personality.as_mut(),
            ],
            SymbolKind::Variable(variable) => [variable.initializer.as_mut(), None, None],
            SymbolKind::Alias(target) | SymbolKind::IFunc(target) => [Some(target), None, None],
        };
        constants.into_iter().flatten()
    }
}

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

struct Entry {
    data: SymbolData,
    name: Option<Str>,
    state: State,
    has_body: bool,
}

#[derive(Default)]
pub(super) struct SymbolTable {
    entries: boxcar::Vec<Entry>,
    /// Erased symbols stay here, so that erasing takes constant time.
    order: Vec<Symbol>,
    by_name: FxHashMap<Str, Symbol>,
    name_counter: u32,
    comdats: Vec<ComdatData>,
    comdats_by_name: FxHashMap<Str, Comdat>,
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

    /// Moves a listed symbol in front of another. This takes time linear in the module.
    pub fn move_symbol_before(&mut self, symbol: Symbol, before: Symbol) {
        let order = &mut self.symbols.order;
        let position = |wanted: Symbol| order.iter().position(|&other| other == wanted);
        match (position(symbol), position(before)) {
            (Some(from), Some(to)) if from < to => order[from..to].rotate_left(1),
            (Some(from), Some(to)) => order[to..=from].rotate_right(1),
            _ => {}
        }
    }

    /// Reorders the module. `order` must have each listed symbol once.
    pub fn set_symbol_order(&mut self, order: Vec<Symbol>) {
        debug_assert_eq!(order.len(), self.symbols().count());
        self.symbols.order = order;
    }

    pub(super) fn mark_erased(&mut self, symbol: Symbol) {
        self.symbols.release_name(symbol);
        self.symbols.entry_mut(symbol).state = State::Erased;
    }

    pub(super) fn set_has_body(&mut self, symbol: Symbol, has_body: bool) {
        self.symbols.entry_mut(symbol).has_body = has_body;
    }
}

/// Comdats.
impl Tables {
    /// The comdats, in module order.
    pub fn comdats(&self) -> impl Iterator<Item = Comdat> + '_ {
        let all = (0..self.symbols.comdats.len()).map(Comdat::new);
        all.filter(|&comdat| !self.is_erased_comdat(comdat))
    }

    /// Whether a comdat was erased.
    pub fn is_erased_comdat(&self, comdat: Comdat) -> bool {
        self.symbols.comdats_by_name.get(&self.comdat(comdat).name) != Some(&comdat)
    }

    /// Erases a comdat, which no symbol may have any more.
    pub fn erase_comdat(&mut self, comdat: Comdat) {
        if !self.is_erased_comdat(comdat) {
            self.symbols
                .comdats_by_name
                .remove(&self.comdat(comdat).name);
        }
    }

    /// Renames a comdat. No other may have that name.
    pub fn set_comdat_name(&mut self, comdat: Comdat, name: Str) {
        self.erase_comdat(comdat);
        self.symbols.comdats[comdat.index()].name = name;
        self.symbols.comdats_by_name.insert(name, comdat);
    }

    /// A comdat's name and kind.
    pub fn comdat(&self, comdat: Comdat) -> ComdatData {
        self.symbols.comdats[comdat.index()]
    }

    /// The comdat with this index, if there is one.
    pub fn comdat_from_index(&self, index: usize) -> Option<Comdat> {
        (index < self.symbols.comdats.len()).then(|| Comdat::new(index))
    }

    /// The comdat called `name`.
    pub fn find_comdat(&self, name: impl AsRef<[u8]>) -> Option<Comdat> {
        self.symbols
            .comdats_by_name
            .get(&self.find_str(name)?)
            .copied()
    }

    /// Makes the comdat `name` if there is none, and sets its kind.
    pub fn set_comdat(&mut self, name: Str, kind: ComdatKind) -> Comdat {
        let SymbolTable {
            comdats,
            comdats_by_name,
            ..
        } = &mut self.symbols;
        let comdat = *comdats_by_name.entry(name).or_insert_with(|| {
            comdats.push(ComdatData { name, kind });
            Comdat::new(comdats.len() - 1)
        });
        comdats[comdat.index()].kind = kind;
        comdat
    }
}

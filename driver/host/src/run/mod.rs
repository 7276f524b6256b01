//! One run of a pass, on a module or on one function: what it may see and what it may change.

mod changes;
mod code;
mod handles;
mod index;
mod lookup;
pub(crate) mod names;
mod places;
mod postponed;
mod report;
mod source;
mod text;
mod users;
pub(crate) mod values;

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use bumpalo::Bump;
use indexmap::{IndexMap, IndexSet};
use passmill_abi::Context;
use passmill_ir::data_layout::{DataLayout, OutputLayout};
use passmill_ir::map::DeclaredIntrinsics;
use passmill_ir::text::SlotCache;
use passmill_ir::{
    AttrKind, AttrPlace, Body, MdNode, Module, Str, Symbol, SymbolData, Tables, Type,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::base::cutoff::AppliedLimit;
use crate::base::entity::{Entity, Salt};
use crate::base::identity::{Filter, Identity};
use crate::base::limits::Extents;
use crate::base::misuse::{Misuse, OrRefuse, Result};
use crate::base::outcome::Report;
use crate::base::pass::{Pass, Stage};
use crate::base::settings::Settings;
use crate::caches::analyses::{Analyses, Cache};
use crate::caches::block_addresses::BlockAddresses;
use crate::caches::postponed::Postponed;
use crate::caches::users::UserIndex;

/// What all runs of one pass on one module have in common.
pub(crate) struct Shared<'a> {
    pub(crate) salt: Salt,
    pub(crate) settings: &'a Settings,
    pub(crate) layout: Option<Arc<OutputLayout>>,
    pub(crate) filter: Filter<'a>,
    pub(crate) limit: AppliedLimit,
    pub(crate) pass: &'a dyn Pass,
    pub(crate) stage: Stage,
    /// The symbols from this index on are those that the pass has added, in any stage.
    pub(crate) first_added: usize,
    /// How many of each there were before this stage. Later ones may be another run's.
    pub(crate) type_count: usize,
    pub(crate) const_count: usize,
    /// The `blockaddress` constants from before the pass.
    pub(crate) block_addresses: OnceLock<BlockAddresses>,
    /// The intrinsics from before the pass that other LLVMs spell differently.
    pub(crate) intrinsics: &'a DeclaredIntrinsics,
}

/// Whether a pass is to work on a defined function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Selection {
    Selected,
    Filtered,
    Optnone,
}

impl Shared<'_> {
    pub(crate) fn select(
        &self,
        tables: &Tables,
        function: Symbol,
        name: &[u8],
        data: &SymbolData,
    ) -> Selection {
        let attrs = data
            .function()
            .map(|function| tables.attrs_at(function.attrs, AttrPlace::Function));
        if !(self.filter)(&Identity::new(tables, name, data)) || !self.limit.admits(function) {
            Selection::Filtered
        } else if !self.pass.is_required()
            && attrs.is_some_and(|set| tables.has_attr(set, AttrKind::OptNone))
        {
            Selection::Optnone
        } else {
            Selection::Selected
        }
    }
}

/// The state behind a plugin's [`Context`].
#[repr(C)]
pub(crate) struct Run<'a> {
    /// Comes first, so that a pointer to it is a pointer to the run.
    pub(crate) context: Context,
    pub(crate) salt: Salt,
    pub(crate) scope: Scope<'a>,
    pub(crate) shared: &'a Shared<'a>,
    pub(crate) layout: Option<Arc<OutputLayout>>,
    /// The lists and texts that the plugin has been given.
    pub(crate) views: Bump,
    pub(crate) report: Report,
    pub(crate) changes: Changes,
    pub(crate) analyses: RefCell<&'a mut Cache>,
    pub(crate) users: OnceCell<RefCell<UserIndex>>,
    /// The `blockaddress` constants that this run has made.
    pub(crate) block_addresses: RefCell<BlockAddresses>,
    pub(crate) postponed: Postponed,
    pub(crate) extents: Extents,
    pub(crate) slots: SlotCache,
    pub(crate) argument_lists: RefCell<IndexSet<Vec<Entity>, FxBuildHasher>>,
    /// The names that the parameters of a declaration will have once it has a body.
    pub(crate) parameter_names: FxHashMap<(Symbol, u32), Vec<u8>>,
    /// The functions that the pass was told to leave because they are `optnone`.
    pub(crate) optnone_skipped: RefCell<FxHashSet<Symbol>>,
    /// The symbols that a module pass has asked for by name or has named, each with that name.
    pub(crate) named_symbols: RefCell<FxHashSet<(Symbol, Str)>>,
    /// The last search for an attribute, until the pass looks into an attribute or sets any.
    pub(crate) last_search: Cell<Option<Search>>,
}

/// A search for an attribute.
pub(crate) struct Search {
    pub(crate) holder: Entity,
    pub(crate) slot: passmill_abi::Slot,
    /// An attribute with the name that was asked for.
    pub(crate) name: passmill_ir::AttrData,
    pub(crate) found: Option<passmill_ir::Attr>,
}

/// The part of the module that a run has to itself.
pub(crate) enum Scope<'a> {
    Module(&'a mut Module),
    Function {
        tables: &'a Tables,
        body: &'a mut Body,
        overlay: Overlay,
    },
}

/// What a function pass has added or changed outside its body, which no other run may see.
#[derive(Default)]
pub(crate) struct Overlay {
    /// Its own function, if it has edited that, and the unlisted symbols that it has added.
    pub(crate) headers: IndexMap<Symbol, Header, FxBuildHasher>,
    pub(crate) by_name: FxHashMap<Str, Symbol>,
    pub(crate) name_counter: u32,
    /// The named structs that it has asked for.
    pub(crate) structs: IndexSet<Type, FxBuildHasher>,
    /// The nodes that it has made with constants in them.
    pub(crate) nodes: Vec<MdNode>,
}

/// A symbol as one run of a function pass sees it.
pub(crate) struct Header {
    pub(crate) name: Option<Str>,
    pub(crate) data: SymbolData,
    pub(crate) is_erased: bool,
}

impl Overlay {
    #[inline]
    pub(crate) fn get(&self, symbol: Symbol) -> Option<&Header> {
        self.headers.get(&symbol)
    }
}

/// What has changed outside the bodies, which count their own edits.
#[derive(Default)]
pub(crate) struct Changes {
    /// Symbols, comdats, named structs, named metadata or the module's header.
    pub(crate) module: bool,
    /// Something that any body may depend on.
    pub(crate) everything: bool,
    /// The functions whose headers have changed.
    pub(crate) headers: FxHashSet<Symbol>,
    /// The functions that have got a body, other than as a copy of a whole function.
    pub(crate) defined: FxHashSet<Symbol>,
    /// The functions whose `EFFECTS` have been dropped.
    pub(crate) impure: Vec<Symbol>,
    /// What is still to be added to declarations.
    pub(crate) wishes: IndexSet<Wish, FxBuildHasher>,
}

/// An attribute that a run of a function pass wants on the declaration of this name.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Wish {
    pub(crate) name: Str,
    pub(crate) slot: passmill_abi::Slot,
    pub(crate) attr: passmill_ir::Attr,
}

impl<'a> Run<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, scope: Scope<'a>, analyses: &'a mut Cache) -> Self {
        Self {
            context: Context {
                module: shared.salt.encode(Entity::Module),
                failed: 0,
            },
            salt: shared.salt,
            scope,
            shared,
            layout: shared.layout.clone(),
            views: Bump::new(),
            report: Report::default(),
            changes: Changes::default(),
            analyses: RefCell::new(analyses),
            users: OnceCell::new(),
            block_addresses: RefCell::new(BlockAddresses::after(shared.const_count)),
            postponed: Postponed::default(),
            extents: Extents::default(),
            slots: SlotCache::default(),
            argument_lists: RefCell::default(),
            parameter_names: FxHashMap::default(),
            optnone_skipped: RefCell::default(),
            named_symbols: RefCell::default(),
            last_search: Cell::new(None),
        }
    }

    #[inline]
    pub(crate) fn tables(&self) -> &Tables {
        match &self.scope {
            Scope::Module(module) => &module.tables,
            Scope::Function { tables, .. } => tables,
        }
    }

    /// The layout that sizes come from, if there is one.
    pub(crate) fn data_layout(&self) -> Option<&DataLayout> {
        self.layout.as_deref().map(|layout| &**layout)
    }

    /// The versions of LLVM that must be able to read new IR.
    pub(crate) fn versions(&self) -> RangeInclusive<u32> {
        self.tables().dialect.versions()
    }

    /// The whole module, which only a module pass has.
    pub(crate) fn module(&self) -> Result<&Module> {
        match &self.scope {
            Scope::Module(module) => Ok(module),
            Scope::Function { .. } => Err(only_module_passes()),
        }
    }

    #[inline]
    pub(crate) fn overlay(&self) -> Option<&Overlay> {
        match &self.scope {
            Scope::Module(_) => None,
            Scope::Function { overlay, .. } => Some(overlay),
        }
    }

    pub(crate) fn overlay_mut(&mut self) -> Option<&mut Overlay> {
        match &mut self.scope {
            Scope::Module(_) => None,
            Scope::Function { overlay, .. } => Some(overlay),
        }
    }

    /// The analyses of a body as it is now.
    #[inline]
    pub(crate) fn analyses_of(&self, body: &Body) -> RefMut<'_, Analyses> {
        RefMut::map(self.analyses.borrow_mut(), |cache| cache.of(body))
    }

    /// The function that a function pass is running on.
    pub(crate) fn own_function(&self) -> Option<Symbol> {
        match &self.scope {
            Scope::Module(_) => None,
            Scope::Function { body, .. } => Some(body.function()),
        }
    }

    /// The body of the function with this index, if it has one that this run may see.
    #[inline]
    pub(crate) fn body_at(&self, index: usize) -> Option<&Body> {
        match &self.scope {
            Scope::Module(module) => module.bodies.at(index),
            Scope::Function { body, .. } => (body.function().index() == index).then_some(body),
        }
    }

    #[inline]
    pub(crate) fn try_body(&self, function: Symbol) -> Option<&Body> {
        self.body_at(function.index())
    }

    #[inline]
    pub(crate) fn body(&self, function: Symbol) -> Result<&Body> {
        self.try_body(function).or_refuse(NO_BODY)
    }

    /// The body of `entity` if it is a defined function. Hiding one is an error.
    pub(crate) fn body_of_function(&self, entity: Entity) -> Result<Option<&Body>> {
        let Entity::Symbol(symbol) = entity else {
            return Ok(None);
        };
        let body = self.try_body(symbol);
        let is_defined =
            || self.symbol(symbol).function().is_some() && !self.is_declaration(symbol);
        require!(
            body.is_some() || !is_defined(),
            "a function pass cannot see another function's body"
        );
        Ok(body)
    }

    #[inline]
    pub(crate) fn symbol(&self, symbol: Symbol) -> &SymbolData {
        match self.overlay().and_then(|overlay| overlay.get(symbol)) {
            Some(header) => &header.data,
            None => self.tables().symbol(symbol),
        }
    }

    pub(crate) fn symbol_name(&self, symbol: Symbol) -> Option<&[u8]> {
        let name = match self.overlay().and_then(|overlay| overlay.get(symbol)) {
            Some(header) => header.name,
            None => self.tables().symbol_name(symbol),
        };
        name.map(|name| self.tables().bytes(name))
    }

    /// The symbols in order: the module's, then those that this run of a function pass has added.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = Symbol> {
        let headers = self
            .overlay()
            .into_iter()
            .flat_map(|overlay| &overlay.headers);
        let added = headers
            .filter(|&(&symbol, header)| !header.is_erased && !self.tables().is_listed(symbol));
        self.tables()
            .symbols()
            .chain(added.map(|(&symbol, _)| symbol))
    }

    pub(crate) fn find_symbol(&self, name: &[u8]) -> Option<Symbol> {
        let own = self
            .overlay()
            .and_then(|overlay| overlay.by_name.get(&self.tables().find_str(name)?));
        let listed = || self.tables().find_symbol(name);
        own.copied()
            .or_else(|| listed().filter(|&symbol| self.symbol_name(symbol) == Some(name)))
    }

    /// The types of a function's parameters. Another symbol has none.
    #[inline]
    pub(crate) fn parameters(&self, function: Symbol) -> &[Type] {
        let data = self.tables().symbol(function);
        let signature = data
            .function()
            .and(self.tables().signature(data.value_type));
        signature.map_or(&[], |signature| &signature.params)
    }

    /// A body without blocks is kept until the pass ends, so that its handles stay stale.
    pub(crate) fn is_declaration(&self, symbol: Symbol) -> bool {
        match (self.try_body(symbol), self.symbol(symbol).variable()) {
            (Some(body), _) => body.entry_block().is_none(),
            (_, Some(variable)) => variable.initializer.is_none(),
            _ => self.tables().is_declaration(symbol),
        }
    }
}

const NO_BODY: &str = "the function has no body that this pass can see";

fn only_module_passes() -> Misuse {
    Misuse::new("only a module pass may do this")
}

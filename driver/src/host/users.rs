//! Who uses a value.
//!
//! Bodies have use lists, but constants are shared and have none. The first question about one
//! builds an index from each constant to what may use it. Every write adds to the index, and a
//! question removes the entries that it finds stale, so asking and editing can alternate.

use std::cell::{RefCell, RefMut};
use std::ops::ControlFlow;

use passmill_abi::{Handle, Use};
use passmill_ir::{
    Block, Body, Const, ConstKind, Inst, Md, MdNode, Symbol, SymbolKind, Tables, Value, ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::handle::Entity;
use super::misuse::Result;
use super::run::Run;

/// What has, or once had, a constant directly in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum User {
    Body(Symbol),
    Symbol(Symbol),
    Const(Const),
    Node(MdNode),
}

/// From constants to their users, each list in an order that does not depend on threads.
#[derive(Default)]
pub(super) struct UserIndex {
    users: FxHashMap<Const, Vec<User>>,
    edges: FxHashSet<(Const, User)>,
    /// The constants that are entered as users of all their operands.
    expanded: FxHashSet<Const>,
    /// Constants that were found unused, whose other operands may still list them.
    retired: Vec<Const>,
    /// Nodes are many, and are entered only when a constant is replaced or erased.
    has_nodes: bool,
}

impl UserIndex {
    fn enter(&mut self, tables: &Tables, constant: Const, user: User) {
        if self.edges.insert((constant, user)) {
            self.users.entry(constant).or_default().push(user);
        }
        let parts = parts_of(tables, constant);
        if !parts.is_empty() && self.expanded.insert(constant) {
            for part in parts {
                self.enter(tables, part, User::Const(constant));
            }
        }
    }

    fn enter_operands(&mut self, tables: &Tables, function: Symbol, operands: &[Value]) {
        for constant in operands.iter().filter_map(|&operand| const_in(operand)) {
            self.enter(tables, constant, User::Body(function));
        }
    }

    fn enter_body(&mut self, tables: &Tables, body: &Body) {
        for inst in all_insts(body) {
            self.enter_operands(tables, body.function(), body.operands(inst));
        }
    }

    fn enter_node(&mut self, tables: &Tables, node: MdNode) {
        for operand in tables.md_node(node).operands() {
            if let Md::Const(constant) = operand {
                self.enter(tables, constant, User::Node(node));
            }
        }
    }

    fn of(&self, constant: Const) -> &[User] {
        self.users.get(&constant).map_or(&[], Vec::as_slice)
    }

    fn remove(&mut self, constant: Const, position: usize) {
        let Some(users) = self.users.get_mut(&constant) else {
            return;
        };
        let user = users.remove(position);
        self.edges.remove(&(constant, user));
        if let User::Const(parent) = user
            && self.expanded.remove(&parent)
        {
            self.retired.push(parent);
        }
    }

    /// Without this, replacing each member of a table would keep the entries of every version.
    fn sweep(&mut self, tables: &Tables) {
        while let Some(parent) = self.retired.pop() {
            if self.expanded.contains(&parent) {
                continue;
            }
            for part in parts_of(tables, parent) {
                let is_entered = self.edges.contains(&(part, User::Const(parent)));
                let users = if is_entered { self.of(part) } else { &[] };
                if let Some(position) = users.iter().rposition(|&user| user == User::Const(parent))
                {
                    self.remove(part, position);
                }
            }
        }
    }
}

/// The instructions of a body, with the metadata wrappers that are in no block.
pub(super) fn all_insts(body: &Body) -> impl Iterator<Item = Inst> {
    (0..body.inst_slots()).filter_map(|index| body.inst_from_index(index))
}

/// The constant that an operand is, as a value or as metadata.
fn const_in(operand: Value) -> Option<Const> {
    match operand.kind() {
        ValueKind::Const(constant) | ValueKind::Metadata(Md::Const(constant)) => Some(constant),
        _ => None,
    }
}

/// A constant's operands, of which a `blockaddress` has its function.
fn parts_of(tables: &Tables, constant: Const) -> SmallVec<[Const; 4]> {
    match tables.const_kind(constant) {
        &ConstKind::BlockAddress { function, .. } => [tables.const_symbol(function)][..].into(),
        kind => kind.operands().into(),
    }
}

/// The `blockaddress` constants among a range of constants.
pub(super) struct BlockAddresses {
    scanned: usize,
    by_block: FxHashMap<(Symbol, Block), Const>,
}

impl BlockAddresses {
    pub(super) fn after(const_count: usize) -> Self {
        Self {
            scanned: const_count,
            by_block: FxHashMap::default(),
        }
    }

    pub(super) fn enter(&mut self, tables: &Tables, constant: Const) {
        if let ConstKind::BlockAddress { function, block } = *tables.const_kind(constant) {
            self.by_block.insert((function, block), constant);
        }
    }

    fn scan(&mut self, tables: &Tables, end: usize) {
        for index in std::mem::replace(&mut self.scanned, end)..end {
            if let Some(constant) = tables.const_from_index(index) {
                self.enter(tables, constant);
            }
        }
    }
}

/// How much of a hold the module has on a constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    None,
    /// Only metadata and debug markers mention it.
    Mentioned,
    Used,
}

/// Keeping the index current.
impl Run<'_> {
    /// To be called with all operands that are written into `function`.
    #[inline]
    pub(super) fn note_operands(&self, function: Symbol, operands: &[Value]) {
        if let Some(index) = self.users.get() {
            index
                .borrow_mut()
                .enter_operands(self.tables(), function, operands);
        }
    }

    /// To be called after a symbol has changed.
    pub(super) fn note_symbol(&self, symbol: Symbol) {
        if let Some(index) = self.users.get() {
            self.enter_symbol(&mut index.borrow_mut(), symbol);
        }
    }

    /// To be called after a node has been made or changed.
    pub(super) fn note_node(&mut self, node: MdNode) {
        let mut operands = self.tables().md_node(node).operands();
        if !operands.any(|operand| matches!(operand, Md::Const(_))) {
            return;
        }
        drop(operands);
        if let Some(index) = self.users.get() {
            index.borrow_mut().enter_node(self.tables(), node);
        }
        if let Some(overlay) = self.overlay_mut() {
            overlay.nodes.push(node);
        }
    }

    fn enter_symbol(&self, index: &mut UserIndex, symbol: Symbol) {
        for constant in self.symbol(symbol).constants() {
            index.enter(self.tables(), constant, User::Symbol(symbol));
        }
    }

    /// The index of all that this run may edit.
    fn index(&self) -> RefMut<'_, UserIndex> {
        let build = || {
            let mut index = UserIndex::default();
            let own = self
                .overlay()
                .map(|overlay| overlay.headers.keys().copied().chain(self.own_function()));
            let symbols: Vec<Symbol> =
                own.map_or_else(|| self.symbols().collect(), Iterator::collect);
            for symbol in symbols {
                self.enter_symbol(&mut index, symbol);
                if let Some(body) = self.try_body(symbol) {
                    index.enter_body(self.tables(), body);
                }
            }
            RefCell::new(index)
        };
        let mut index = self.users.get_or_init(build).borrow_mut();
        index.sweep(self.tables());
        index
    }
}

/// Asking.
impl Run<'_> {
    /// `constant` and each constant that contains it, with everything else that may have one of
    /// them directly in it. Nodes are among those only for a module pass.
    pub(super) fn holders(&self, constant: Const) -> Vec<(Const, User)> {
        let (tables, mut index) = (self.tables(), self.index());
        if self.own_function().is_none() && !std::mem::replace(&mut index.has_nodes, true) {
            for node in (0..tables.md_node_count()).filter_map(|at| tables.md_node_from_index(at)) {
                index.enter_node(tables, node);
            }
        }
        let (mut holders, mut pending) = (Vec::new(), vec![constant]);
        let mut seen = FxHashSet::default();
        while let Some(constant) = pending.pop() {
            for position in (0..index.of(constant).len()).rev() {
                let user = index.of(constant)[position];
                match user {
                    _ if self.hold_of_user(
                        &mut index,
                        constant,
                        user,
                        &mut FxHashMap::default(),
                    ) == Hold::None =>
                    {
                        index.remove(constant, position);
                    }
                    User::Const(parent) if seen.insert(parent) => pending.push(parent),
                    User::Const(_) => {}
                    _ => holders.push((constant, user)),
                }
            }
        }
        holders
    }

    /// The `blockaddress` of a block, if there is one and it may be in use.
    pub(super) fn address_of_block(&self, function: Symbol, block: Block) -> Option<Const> {
        let tables = self.tables();
        let before = self.shared.block_addresses.get_or_init(|| {
            let mut addresses = BlockAddresses::after(0);
            addresses.scan(tables, self.shared.const_count);
            addresses
        });
        let mut own = self.block_addresses.borrow_mut();
        let is_module_pass = self.own_function().is_none();
        if is_module_pass {
            own.scan(tables, tables.const_count());
        }
        let key = (function, block);
        match (own.by_block.get(&key), before.by_block.get(&key)) {
            // Other functions, which are out of sight, may use it.
            (_, Some(&address)) if !is_module_pass => Some(address),
            (own, before) => own
                .into_iter()
                .chain(before)
                .copied()
                .find(|&address| self.is_const_used(address)),
        }
    }

    /// The uses of a value, other than by debug markers and metadata.
    pub(super) fn uses(&self, value: Entity) -> Result<Vec<(Entity, usize)>> {
        require!(value.is_value(), "{} has no uses", value.noun());
        let mut uses = Vec::new();
        let _ = self.for_each_use(value, &mut |user, index| {
            uses.push((user, index));
            ControlFlow::Continue(())
        });
        Ok(uses)
    }

    /// [`Self::uses`] as the ABI has them.
    pub(super) fn use_records(&self, value: Handle) -> Result<&[Use]> {
        let uses = self.uses(self.decode(value)?)?.into_iter();
        Ok(self
            .views
            .alloc_slice_fill_iter(uses.map(|(user, index)| Use {
                user: self.encode(user),
                index: index as u64,
            })))
    }

    pub(super) fn is_used(&self, value: Entity) -> bool {
        match self
            .as_const(value)
            .filter(|_| self.own_function().is_none())
        {
            Some(constant) => self.is_const_used(constant),
            None => self
                .for_each_use(value, &mut |_, _| ControlFlow::Break(()))
                .is_break(),
        }
    }

    fn is_const_used(&self, constant: Const) -> bool {
        self.hold(&mut self.index(), constant, &mut FxHashMap::default()) == Hold::Used
    }

    fn for_each_use(
        &self,
        value: Entity,
        visit: &mut dyn FnMut(Entity, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut visit_body = |body: &Body, value: Value| {
            let mut uses = real_uses(body, value);
            uses.try_for_each(|used| visit(Entity::Inst(body.function(), used.user), used.index))
        };
        if let Some((body, local)) = self.as_local(value) {
            visit_body(body, local)?;
            let address = local
                .as_block()
                .and_then(|block| self.address_of_block(body.function(), block));
            return address.map_or(ControlFlow::Continue(()), |address| {
                visit(Entity::Const(address), 1)
            });
        }
        let Some(constant) = self.as_const(value) else {
            return ControlFlow::Continue(());
        };
        if let Some(body) = self.own_function().and_then(|own| self.try_body(own)) {
            return visit_body(body, constant.into());
        }
        for user in self.live_users(constant) {
            let (entity, slots): (_, Vec<_>) = match user {
                User::Body(function) => {
                    let uses = self
                        .try_body(function)
                        .into_iter()
                        .flat_map(|body| real_uses(body, constant.into()));
                    for used in uses {
                        visit(Entity::Inst(function, used.user), used.index)?;
                    }
                    continue;
                }
                User::Symbol(symbol) => (Entity::Symbol(symbol), self.slots_of(symbol).into()),
                User::Const(parent) => (
                    Entity::Const(parent),
                    parts_of(self.tables(), parent)
                        .into_iter()
                        .map(Some)
                        .collect(),
                ),
                User::Node(_) => continue,
            };
            for (index, _) in slots
                .iter()
                .enumerate()
                .filter(|&(_, &slot)| slot == Some(constant))
            {
                visit(entity, index)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The users that use `constant` now.
    fn live_users(&self, constant: Const) -> Vec<User> {
        let (mut index, mut known) = (self.index(), FxHashMap::default());
        let mut live = Vec::new();
        for position in (0..index.of(constant).len()).rev() {
            let user = index.of(constant)[position];
            match self.hold_of_user(&mut index, constant, user, &mut known) {
                Hold::None => index.remove(constant, position),
                Hold::Mentioned => {}
                Hold::Used => live.push(user),
            }
        }
        live.reverse();
        live
    }

    fn hold(
        &self,
        index: &mut UserIndex,
        constant: Const,
        known: &mut FxHashMap<Const, Hold>,
    ) -> Hold {
        if let Some(&hold) = known.get(&constant) {
            return hold;
        }
        let mut strongest = Hold::None;
        for position in (0..index.of(constant).len()).rev() {
            let user = index.of(constant)[position];
            match self.hold_of_user(index, constant, user, known) {
                Hold::None => index.remove(constant, position),
                Hold::Mentioned => strongest = Hold::Mentioned,
                Hold::Used => return Hold::Used,
            }
        }
        known.insert(constant, strongest);
        strongest
    }

    fn hold_of_user(
        &self,
        index: &mut UserIndex,
        constant: Const,
        user: User,
        known: &mut FxHashMap<Const, Hold>,
    ) -> Hold {
        let (is_used, is_mentioned) = match user {
            User::Const(parent) => return self.hold(index, parent, known),
            User::Body(function) => self.try_body(function).map_or((false, false), |body| {
                let as_metadata = Value::metadata(Md::Const(constant));
                let is_mentioned = body.has_uses(constant)
                    || as_metadata.is_some_and(|value| body.has_uses(value));
                (
                    real_uses(body, constant.into()).next().is_some(),
                    is_mentioned,
                )
            }),
            User::Symbol(symbol) => (self.slots_of(symbol).contains(&Some(constant)), false),
            User::Node(node) => (
                false,
                self.tables()
                    .md_node(node)
                    .operands()
                    .any(|operand| operand == Md::Const(constant)),
            ),
        };
        match (is_used, is_mentioned) {
            (true, _) => Hold::Used,
            (_, true) => Hold::Mentioned,
            _ => Hold::None,
        }
    }

    /// The constants of a symbol, at the indices that the ABI gives their uses.
    fn slots_of(&self, symbol: Symbol) -> [Option<Const>; 3] {
        let header = self.overlay().and_then(|overlay| overlay.get(symbol));
        let data = self.symbol(symbol);
        match &data.kind {
            _ if self.tables().is_erased_symbol(symbol)
                || header.is_some_and(|header| header.is_erased) =>
            {
                [None; 3]
            }
            SymbolKind::Function(function) => {
                [function.personality, function.prefix, function.prologue]
            }
            _ => [data.constants().next(), None, None],
        }
    }
}

/// The uses by instructions, which leaves out the wrappers behind debug markers.
pub(super) fn real_uses(body: &Body, value: Value) -> impl Iterator<Item = passmill_ir::Use> {
    body.uses(value)
        .filter(|used| body.inst_block(used.user).is_some())
}

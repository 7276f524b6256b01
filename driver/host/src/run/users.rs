//! Who uses a value.
//!
//! Bodies have use lists, but constants are shared and have none. The first question about one
//! builds an index from each constant to what may use it. Every write adds to the index, and a
//! question removes the entries that it finds stale, so asking and editing can alternate.

use std::ops::ControlFlow;

use passmill_abi::{Handle, Use};
use passmill_ir::{Block, Body, Const, Md, Symbol, SymbolKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::base::walks::real_uses;
use crate::caches::block_addresses::BlockAddresses;
use crate::caches::users::{User, UserIndex};
use crate::run::Run;

/// How much of a hold the module has on a constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    None,
    /// Only metadata and debug markers mention it.
    Mentioned,
    Used,
}

impl Run<'_> {
    /// `constants` and each constant that contains one, with everything else that may have one of
    /// them directly in it. Nodes are among those only for a module pass.
    pub(crate) fn holders(&self, constants: impl IntoIterator<Item = Const>) -> Vec<(Const, User)> {
        let mut index = self.index();
        if self.own_function().is_none() {
            index.include_nodes(self.tables());
        }
        let (mut holders, mut pending) = (Vec::new(), Vec::from_iter(constants));
        let (mut seen, mut known) = (FxHashSet::default(), FxHashMap::default());
        while let Some(constant) = pending.pop() {
            if !seen.insert(constant) {
                continue;
            }
            for user in index.in_order(constant).into_iter().rev() {
                match (
                    self.hold_of_user(&mut index, constant, user, &mut known),
                    user,
                ) {
                    (Hold::None, _) => index.remove(constant, user),
                    (_, User::Const(parent)) => pending.push(parent),
                    _ => holders.push((constant, user)),
                }
            }
        }
        holders
    }

    /// The uses of a value, other than by debug markers and metadata.
    pub(crate) fn uses(&self, value: Entity) -> Result<Vec<(Entity, usize)>> {
        require!(value.is_value(), "{} has no uses", value.noun());
        let mut uses = Vec::new();
        let _ = self.for_each_use(value, &mut |user, index| {
            uses.push((user, index));
            ControlFlow::Continue(())
        });
        Ok(uses)
    }

    /// [`Self::uses`] as the ABI has them.
    pub(crate) fn use_records(&self, value: Handle) -> Result<&[Use]> {
        if let Some((body, inst)) = self.decode_inst(value) {
            let record = |used: passmill_ir::Use| Use {
                user: self.encode(Entity::Inst(body.function(), used.user)),
                index: used.index as u64,
            };
            let records: smallvec::SmallVec<[Use; 16]> =
                real_uses(body, inst.into()).map(record).collect();
            return Ok(self.views.alloc_slice_copy(&records));
        }
        let uses = self.uses(self.decode(value)?)?.into_iter();
        Ok(self
            .views
            .alloc_slice_fill_iter(uses.map(|(user, index)| Use {
                user: self.encode(user),
                index: index as u64,
            })))
    }

    pub(crate) fn is_used(&self, value: Entity) -> bool {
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

    /// The `blockaddress` of a block, if there is one and it may be in use.
    pub(crate) fn address_of_block(&self, function: Symbol, block: Block) -> Option<Const> {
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
        match (own.get(function, block), before.get(function, block)) {
            // Other functions, which are out of sight, may use it.
            (_, Some(address)) if !is_module_pass => Some(address),
            (own, before) => own
                .into_iter()
                .chain(before)
                .find(|&address| self.is_const_used(address)),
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
            match user {
                User::Body(function) => {
                    let body = self.try_body(function).into_iter();
                    for used in body.flat_map(|body| real_uses(body, constant.into())) {
                        visit(Entity::Inst(function, used.user), used.index)?;
                    }
                }
                User::Symbol(symbol) => {
                    let slots = self.slots_of(symbol);
                    for slot in (0..slots.len()).filter(|&slot| slots[slot] == Some(constant)) {
                        visit(Entity::Symbol(symbol), slot)?;
                    }
                }
                User::Const(parent) => {
                    let positions = self.index().positions(self.tables(), parent, constant);
                    for position in positions {
                        visit(Entity::Const(parent), position)?;
                    }
                }
                User::Node(_) => {}
            }
        }
        ControlFlow::Continue(())
    }

    /// The users that use `constant` now.
    fn live_users(&self, constant: Const) -> Vec<User> {
        let (mut index, mut known) = (self.index(), FxHashMap::default());
        let mut users = index.in_order(constant);
        users.retain(|&user| {
            let hold = self.hold_of_user(&mut index, constant, user, &mut known);
            if hold == Hold::None {
                index.remove(constant, user);
            }
            hold == Hold::Used
        });
        users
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
        for position in (0..index.count(constant)).rev() {
            let user = index.at(constant, position);
            match self.hold_of_user(index, constant, user, known) {
                Hold::None => index.remove(constant, user),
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

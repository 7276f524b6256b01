//! Erasing. Nothing is erased until it is clear that nothing that stays uses any of it.

use passmill_abi::Handle;
use passmill_ir::analysis::used_types;
use passmill_ir::simplify::salvage_debug_values;
use passmill_ir::{Block, Body, Const, Inst, Md, Str, Symbol, Type, Value};
use rustc_hash::FxHashSet;

use super::replace::{const_operands, set_const_operand};
use crate::base::entity::Entity;
use crate::base::misuse::{Misuse, Result};
use crate::base::walks::real_uses;
use crate::caches::users::User;
use crate::run::Run;

/// What one call erases.
struct Doomed(FxHashSet<Entity>);

impl Doomed {
    fn has_symbol(&self, symbol: Symbol) -> bool {
        self.0.contains(&Entity::Symbol(symbol))
    }

    fn has_inst(&self, body: &Body, inst: Inst) -> bool {
        let function = body.function();
        self.0.contains(&Entity::Inst(function, inst))
            || body
                .inst_block(inst)
                .is_some_and(|block| self.0.contains(&Entity::Block(function, block)))
            || self.has_symbol(function)
    }

    /// An instruction that uses `value` and stays.
    fn lasting_user(&self, body: &Body, value: Value) -> Option<Entity> {
        let found = real_uses(body, value).find(|used| !self.has_inst(body, used.user))?;
        Some(Entity::Inst(body.function(), found.user))
    }
}

impl Run<'_> {
    pub(crate) fn erase(&mut self, subjects: &[Handle]) -> Result<()> {
        // The commonest call needs none of the checks.
        if let &[only] = subjects
            && let Some((body, inst)) = self.decode_inst(only)
            && !body.has_uses(inst)
        {
            return self.erase_one(Entity::Inst(body.function(), inst));
        }
        let mut subjects = self.decode_all(subjects)?;
        if !self.postponed.is_empty() && subjects.iter().any(|&it| self.may_be_arriving(it)) {
            self.catch_up()?;
        }
        let mut doomed = Doomed(FxHashSet::with_capacity_and_hasher(
            subjects.len(),
            Default::default(),
        ));
        subjects.retain(|&subject| doomed.0.insert(subject));
        let mut addresses = Vec::new();
        for &subject in &subjects {
            self.check_erasable(subject, &doomed, &mut addresses)?;
        }
        self.check_structs_erasable(&subjects, &doomed)?;
        self.check_comdats_erasable(&subjects, &doomed)?;
        for &address in &addresses {
            self.forget_mentions(address)?;
        }
        self.salvage(&subjects, &doomed)?;
        // A body goes with its function, so that comes last.
        subjects.sort_by_key(|subject| subject.owner().is_none());
        subjects
            .into_iter()
            .try_for_each(|subject| self.erase_one(subject))
    }

    /// Whether a postponed replacement could change whether `subject` is used.
    fn may_be_arriving(&self, subject: Entity) -> bool {
        match subject {
            Entity::Symbol(symbol) => {
                (self.postponed).is_arriving(self.tables().const_symbol(symbol))
            }
            _ => matches!(subject, Entity::Type(_)),
        }
    }

    /// Lets debug markers do without the instructions among `subjects`.
    fn salvage(&mut self, subjects: &[Entity], doomed: &Doomed) -> Result<()> {
        for (function, inst) in subjects.iter().filter_map(|subject| subject.as_inst()) {
            if self.body(function)?.has_uses(inst) {
                let layout = self.layout.clone();
                let (tables, body) = self.body_mut(function)?;
                let is_doomed = |body: &Body, inst| doomed.has_inst(body, inst);
                salvage_debug_values(tables, layout.as_deref(), body, inst, &is_doomed);
            }
        }
        Ok(())
    }

    /// Adds to `addresses` the constants that will name nothing afterwards.
    fn check_erasable(
        &self,
        subject: Entity,
        doomed: &Doomed,
        addresses: &mut Vec<Const>,
    ) -> Result<()> {
        match subject {
            Entity::Inst(function, inst) => {
                self.check_local(self.body(function)?, inst.into(), doomed)
            }
            Entity::Block(function, block) => {
                self.check_block(self.body(function)?, block, doomed, addresses)
            }
            Entity::Symbol(symbol) => {
                let is_own = self.own_function().is_none() || !self.tables().is_listed(symbol);
                require!(
                    is_own,
                    "a function pass can erase only the symbols that it has added"
                );
                let address = self.tables().const_symbol(symbol);
                addresses.push(address);
                self.check_const(subject, address, doomed)
            }
            Entity::Type(ty) => self.module().and(self.require_named_struct(ty)),
            Entity::Comdat(_) | Entity::Named(_) => self.module().map(|_| ()),
            _ => refuse!("{} cannot be erased", subject.noun()),
        }
    }

    fn check_local(&self, body: &Body, value: Value, doomed: &Doomed) -> Result<()> {
        self.refuse_if_used(
            self.entity_of(body, value),
            doomed.lasting_user(body, value),
        )
    }

    fn check_block(
        &self,
        body: &Body,
        block: Block,
        doomed: &Doomed,
        addresses: &mut Vec<Const>,
    ) -> Result<()> {
        let mut values = body
            .block_insts(block)
            .map(Value::from)
            .chain([block.into()]);
        values.try_for_each(|value| self.check_local(body, value, doomed))?;
        let Some(address) = self.address_of_block(body.function(), block) else {
            return Ok(());
        };
        require!(
            self.own_function().is_none(),
            "a function pass cannot erase a block whose address is taken"
        );
        addresses.push(address);
        self.check_const(Entity::Block(body.function(), block), address, doomed)
    }

    fn check_const(&self, subject: Entity, address: Const, doomed: &Doomed) -> Result<()> {
        let user = self
            .holders([address])
            .into_iter()
            .find_map(|(constant, user)| match user {
                User::Body(function) => {
                    doomed.lasting_user(self.try_body(function)?, constant.into())
                }
                User::Symbol(symbol) if self.postponed.is_leaving(symbol, address) => None,
                User::Symbol(symbol) => {
                    (!doomed.has_symbol(symbol)).then_some(Entity::Symbol(symbol))
                }
                User::Const(_) | User::Node(_) => None,
            });
        self.refuse_if_used(subject, user)
    }

    fn check_comdats_erasable(&self, subjects: &[Entity], doomed: &Doomed) -> Result<()> {
        if !subjects.iter().any(|it| matches!(it, Entity::Comdat(_))) {
            return Ok(());
        }
        let mut staying = self.symbols().filter(|&symbol| !doomed.has_symbol(symbol));
        staying.try_for_each(
            |symbol| match self.symbol(symbol).comdat.map(Entity::Comdat) {
                Some(comdat) if doomed.0.contains(&comdat) => {
                    self.refuse_if_used(comdat, Some(Entity::Symbol(symbol)))
                }
                _ => Ok(()),
            },
        )
    }

    /// One walk of the module serves all the structs.
    fn check_structs_erasable(&self, subjects: &[Entity], doomed: &Doomed) -> Result<()> {
        let structs: Vec<Type> = subjects
            .iter()
            .filter_map(|subject| subject.as_type())
            .collect();
        if structs.is_empty() {
            return Ok(());
        }
        let mut staying = self.tables().named_structs();
        staying.retain(|&ty| !doomed.0.contains(&Entity::Type(ty)));
        let used = used_types(self.module()?, staying, &|symbol| {
            !doomed.has_symbol(symbol)
        });
        let used = structs.into_iter().find(|ty| used.contains(ty));
        used.map_or(Ok(()), |ty| {
            self.refuse_if_used(Entity::Type(ty), Some(Entity::Module))
        })
    }

    fn refuse_if_used(&self, subject: Entity, user: Option<Entity>) -> Result<()> {
        user.map_or(Ok(()), |user| {
            Err(Misuse::new(format_args!(
                "{} is still used by {}",
                self.describe(subject),
                self.describe(user)
            )))
        })
    }

    /// Makes debug markers say that `address` is unavailable, and metadata say `null`.
    fn forget_mentions(&mut self, address: Const) -> Result<()> {
        for (constant, user) in self.holders([address]) {
            match user {
                User::Body(function) => {
                    let undefined = self
                        .tables()
                        .const_undef(self.tables().const_type(constant));
                    self.note_operands(function, &[undefined.into()]);
                    let body = self.body_mut(function)?.1;
                    let uses: Vec<_> = const_operands(body, constant).collect();
                    uses.into_iter()
                        .for_each(|used| set_const_operand(body, used, undefined));
                }
                User::Node(node) if self.own_function().is_none() => {
                    for position in self.fields_with(node, constant).collect::<Vec<_>>() {
                        self.module_mut()?
                            .tables
                            .set_md_operand(node, position, Md::Null);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn erase_one(&mut self, subject: Entity) -> Result<()> {
        match subject {
            Entity::Inst(function, inst) => {
                let (tables, body) = self.body_mut(function)?;
                body.erase_inst(tables, inst);
            }
            Entity::Block(function, block) => {
                let (tables, body) = self.body_mut(function)?;
                body.erase_block(tables, block);
            }
            Entity::Symbol(symbol) if self.own_function().is_some() => {
                self.rename_symbol(symbol, b"")?;
                self.header_mut(symbol)?.is_erased = true;
            }
            Entity::Symbol(symbol) => {
                self.module_mut()?.erase_symbol(symbol);
                self.analyses.get_mut().take(symbol);
            }
            Entity::Comdat(comdat) => self.module_mut()?.tables.erase_comdat(comdat),
            Entity::Type(ty) => self.module_mut()?.tables.erase_struct(ty),
            Entity::Named(position) => {
                let named = &mut self.module_mut()?.tables.named_metadata[position as usize];
                (named.name, named.operands) = (Str::EMPTY, Vec::new());
            }
            _ => {}
        }
        Ok(())
    }
}

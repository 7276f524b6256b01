//! Replacing one value by another wherever it is used.

use passmill_abi::{Handle, Pair};
use passmill_ir::map::ConstMap;
use passmill_ir::{Body, Const, Md, MdNode, Symbol, Use, Value};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::caches::users::User;
use crate::run::Run;

/// Sets an operand that is a constant, keeping it metadata if it is.
pub(super) fn set_const_operand(body: &mut Body, used: Use, constant: Const) {
    let is_metadata = body.operands(used.user)[used.index].as_const().is_none();
    let metadata = Value::metadata(Md::Const(constant)).filter(|_| is_metadata);
    body.set_operand(used.user, used.index, metadata.unwrap_or(constant.into()));
}

/// The operands that are `constant`, as a value or as metadata.
pub(super) fn const_operands(body: &Body, constant: Const) -> impl Iterator<Item = Use> {
    let forms = Value::metadata(Md::Const(constant))
        .into_iter()
        .chain([constant.into()]);
    forms.flat_map(|value| body.uses(value))
}

/// One place where a constant is to be written.
enum Write {
    Operand(Symbol, Use),
    /// The position among the symbol's constants.
    Symbol(Symbol, usize),
    Field(MdNode, usize),
}

impl Run<'_> {
    pub(crate) fn replace_uses(&mut self, old: Handle, new: Handle) -> Result<()> {
        let (old, new) = (self.decode(old)?, self.decode(new)?);
        self.check_same_type(old, new)?;
        if old == new {
            return Ok(());
        }
        match (old, self.as_const(new)) {
            (Entity::Const(_) | Entity::Symbol(_), Some(new)) => {
                self.replace_consts(&[(self.to_const(old)?, new)])
            }
            (Entity::Const(_) | Entity::Symbol(_), None) => {
                refuse!("a constant can be replaced only by another")
            }
            (Entity::Inst(..) | Entity::Arg(..) | Entity::Block(..), _) => {
                self.replace_local(old, new)
            }
            _ => refuse!("{} cannot be replaced", old.noun()),
        }
    }

    pub(crate) fn map_constants(&mut self, map: &[Pair]) -> Result<()> {
        let decode = |pair: &Pair| {
            let (old, new) = (self.decode(pair.from)?, self.decode(pair.to)?);
            self.check_same_type(old, new)?;
            Ok((self.to_const(old)?, self.to_const(new)?))
        };
        self.replace_consts(&map.iter().map(decode).collect::<Result<Vec<_>>>()?)
    }

    fn check_same_type(&self, old: Entity, new: Entity) -> Result<()> {
        let (old, new) = (self.type_of(old)?, self.type_of(new)?);
        require!(
            old == new,
            "a value of type {} cannot be replaced by one of type {}",
            self.describe(Entity::Type(old)),
            self.describe(Entity::Type(new))
        );
        Ok(())
    }

    fn replace_local(&mut self, old: Entity, new: Entity) -> Result<()> {
        require!(
            old.as_block().is_some() == new.as_block().is_some(),
            "only a block can stand for a block"
        );
        let Some((body, old_value)) = self.as_local(old) else {
            let is_unused = old
                .owner()
                .is_some_and(|function| self.is_declaration(function));
            require!(is_unused, "a function pass can edit only its own function");
            return Ok(());
        };
        let function = body.function();
        if !body.has_uses(old_value) && old.as_block().is_none() {
            return Ok(());
        }
        let new_value = self.plain_operand(function, new)?;
        if let Some(address) = old_value
            .as_block()
            .and_then(|block| self.address_of_block(function, block))
        {
            require!(
                self.own_function().is_none(),
                "a function pass cannot replace a block whose address is taken"
            );
            let replacement = self.block_address(Entity::Symbol(function), new)?;
            self.replace_consts(&[(address, replacement)])?;
        }
        self.note_operands(function, &[new_value]);
        self.body_mut(function)?
            .1
            .replace_all_uses(old_value, new_value);
        Ok(())
    }

    /// All writes are planned before the first, because a replacement may contain what is replaced.
    pub(crate) fn replace_consts(&mut self, pairs: &[(Const, Const)]) -> Result<()> {
        let may_wait = matches!(*pairs, [only] if self.may_postpone(only));
        if !may_wait {
            self.catch_up()?;
        }
        let mut holders = self.holders(pairs.iter().map(|&(old, _)| old));
        holders.retain(|&(constant, user)| match user {
            User::Symbol(symbol) if may_wait => !self.postpone((symbol, constant), pairs[0]),
            _ => true,
        });
        let tables = self.tables();
        let mut substitution = ConstMap::new();
        for &(old, new) in pairs {
            substitution.insert(old, new);
        }
        let mut writes = Vec::new();
        for (old, user) in holders {
            let new = substitution.map(tables, old);
            if new == old {
                continue;
            }
            self.extents.check_const(tables, new)?;
            match user {
                User::Body(function) => {
                    let uses = const_operands(self.body(function)?, old);
                    writes.extend(uses.map(|used| (Write::Operand(function, used), new)));
                }
                User::Symbol(symbol) => {
                    let slots = self
                        .symbol(symbol)
                        .constants()
                        .enumerate()
                        .filter(|&(_, found)| found == old);
                    writes.extend(slots.map(|(slot, _)| (Write::Symbol(symbol, slot), new)));
                }
                User::Node(node) if self.own_function().is_none() => {
                    writes.extend(
                        self.fields_with(node, old)
                            .map(|field| (Write::Field(node, field), new)),
                    );
                }
                User::Node(_) | User::Const(_) => {}
            }
        }
        writes
            .into_iter()
            .try_for_each(|(write, new)| self.write_const(write, new))
    }

    fn write_const(&mut self, write: Write, new: Const) -> Result<()> {
        match write {
            Write::Operand(function, used) => {
                self.note_operands(function, &[new.into()]);
                set_const_operand(self.body_mut(function)?.1, used, new);
            }
            Write::Symbol(symbol, slot) => self.edit_symbol(symbol, |_, data| {
                data.constants_mut()
                    .skip(slot)
                    .take(1)
                    .for_each(|constant| *constant = new);
                Ok(())
            })?,
            Write::Field(node, position) => {
                self.module_mut()?
                    .tables
                    .set_md_operand(node, position, Md::Const(new));
                self.note_node(node);
            }
        }
        Ok(())
    }

    /// The positions at which `node` has `constant`.
    pub(super) fn fields_with(&self, node: MdNode, constant: Const) -> impl Iterator<Item = usize> {
        let operands = self.tables().md_node(node).operands().enumerate();
        operands.filter_map(move |(position, operand)| {
            (operand == Md::Const(constant)).then_some(position)
        })
    }
}

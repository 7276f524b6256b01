//! Sends a new value of a property to the kind of thing that has it.

use passmill_abi::{Handle, Property};

use super::{Setting, not_settable};
use crate::base::checks::check_name;
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;
use passmill_ir::Type;

impl Run<'_> {
    pub(crate) fn set(
        &mut self,
        subject: Handle,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        self.set_property(self.decode(subject)?, property, setting)
    }

    pub(crate) fn set_item(
        &mut self,
        subject: Handle,
        property: Property,
        index: u64,
        item: Handle,
    ) -> Result<()> {
        let (subject, item) = (self.decode(subject)?, self.decode(item)?);
        let list = self.read(subject, property)?.into_list()?;
        require!(
            index < list.len() as u64,
            "the index is {index}, but the list has {} items",
            list.len()
        );
        match self.operand_slot(subject, property, index as usize) {
            Some((function, inst, slot)) => self.set_operand(function, inst, slot, item),
            None => {
                let mut items = list.to_vec(self);
                items[index as usize] = item;
                self.set_property(subject, property, Setting::List(&items))
            }
        }
    }

    pub(crate) fn append(
        &mut self,
        subject: Handle,
        property: Property,
        items: &[Handle],
    ) -> Result<()> {
        let (subject, items) = (self.decode(subject)?, self.decode_all(items)?);
        match (subject, property) {
            (Entity::Inst(function, inst), Property::OPERANDS) => {
                self.append_operands(function, inst, &items)
            }
            (Entity::Named(position), Property::OPERANDS) if !items.is_empty() => {
                let nodes = items
                    .into_iter()
                    .map(Entity::to_node)
                    .collect::<Result<Vec<_>>>()?;
                self.module_mut()?.tables.named_metadata[position as usize]
                    .operands
                    .extend(nodes);
                Ok(())
            }
            _ => {
                let mut all = self.read(subject, property)?.into_list()?.to_vec(self);
                all.extend(items);
                self.set_property(subject, property, Setting::List(&all))
            }
        }
    }

    fn set_property(
        &mut self,
        subject: Entity,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        match (subject, property) {
            (_, Property::NAME) => self.rename(subject, setting.text()?.unwrap_or_default()),
            (Entity::Inst(..) | Entity::Block(..), Property::SUCCESSORS) => {
                self.set_successors(subject, setting.list()?)
            }
            (Entity::Inst(function, inst), _) => {
                self.set_of_instruction(function, inst, property, setting)
            }
            (Entity::Symbol(symbol), _) => self.set_of_symbol(symbol, property, setting),
            (Entity::Module, _) => self.set_of_module(property, setting),
            (Entity::Type(ty), _) => self.set_of_struct(ty, property, setting),
            (Entity::Comdat(comdat), Property::SELECTION) => self.set_selection(comdat, setting),
            (Entity::Named(position), Property::OPERANDS) => {
                self.set_named_operands(position, setting.list()?)
            }
            _ => Err(not_settable(subject.noun())),
        }
    }

    /// An empty name is none.
    fn rename(&mut self, subject: Entity, name: &[u8]) -> Result<()> {
        check_name(name)?;
        let is_same = self.name_of(subject).unwrap_or_default() == name;
        if let Some((body, value)) = self.as_local(subject) {
            let has_result = body.value_type(self.tables(), value) != Type::VOID;
            require!(
                has_result || is_same,
                "an instruction without a result cannot have a name"
            );
            self.body_mut(body.function())?.1.set_name(value, name);
            return Ok(());
        }
        match subject {
            Entity::Arg(function, position) => {
                require!(
                    self.is_declaration(function),
                    "a function pass can edit only its own function"
                );
                self.parameter_names.remove(&(function, position));
                self.parameter_names
                    .extend((!name.is_empty()).then(|| ((function, position), name.to_vec())));
                Ok(())
            }
            Entity::Symbol(_) | Entity::Comdat(_) | Entity::Named(_) if is_same => Ok(()),
            Entity::Symbol(symbol) => self.rename_symbol(symbol, name),
            Entity::Comdat(comdat) => self.rename_comdat(comdat, name),
            Entity::Named(position) => self.rename_named_metadata(position, name),
            Entity::Type(ty) => self.rename_struct(ty, name),
            _ => Err(not_settable(subject.noun())),
        }
    }
}

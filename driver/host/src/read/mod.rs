//! `passmill.read/1`. Each file answers one group of properties.

mod answer;
mod bodies;
mod calls;
mod common;
mod constants;
mod control;
mod instructions;
mod module;
mod source;
mod symbols;
mod types;

use passmill_abi::{Handle, Kind, Property};

pub(super) use answer::{Answer, List};
pub(super) use module::used_types;

use super::codes;
use super::handle::{BadHandle, Entity};
use super::misuse::{Misuse, Result};
use super::run::Run;

impl Run<'_> {
    #[inline]
    pub(super) fn read_number(&self, subject: Handle, property: Property) -> Result<u64> {
        // Most calls of most passes ask this.
        if property == Property::OPCODE
            && let Some(opcode) = self.decode_opcode(subject)
        {
            return Ok(codes::opcode_number(opcode).0.into());
        }
        self.read_other_number(subject, property)
    }

    #[inline(never)]
    fn read_other_number(&self, subject: Handle, property: Property) -> Result<u64> {
        let subject = match (self.decode(subject), property) {
            (Err(BadHandle::Erased), Property::IS_LIVE) => return Ok(0),
            // A `blockaddress` leads a function pass to the blocks of other functions.
            (Err(BadHandle::OtherFunction), Property::KIND) if self.is_block_handle(subject) => {
                return Ok(Kind::BLOCK.0.into());
            }
            (subject, _) => subject?,
        };
        match self.read(subject, property)? {
            Answer::Number(number) => Ok(number),
            Answer::List(list) => Ok(list.len() as u64),
            Answer::Numbers(numbers) => Ok(numbers.len() as u64),
            answer => Err(answer.mismatch()),
        }
    }

    pub(super) fn read_text(&self, subject: Handle, property: Property) -> Result<Option<&[u8]>> {
        match self.read(self.decode(subject)?, property)? {
            Answer::Text(text) => Ok(text.map(|text| &*self.views.alloc_slice_copy(&text))),
            answer => Err(answer.mismatch()),
        }
    }

    pub(super) fn read_handle(&self, subject: Handle, property: Property) -> Result<Handle> {
        match self.read(self.decode(subject)?, property)? {
            Answer::Handle(entity) => Ok(self.encode_optional(entity)),
            answer => Err(answer.mismatch()),
        }
    }

    pub(super) fn read_list(&self, subject: Handle, property: Property) -> Result<&[Handle]> {
        Ok(self
            .read(self.decode(subject)?, property)?
            .into_list()?
            .handles(self))
    }

    pub(super) fn read_item(
        &self,
        subject: Handle,
        property: Property,
        index: u64,
    ) -> Result<Handle> {
        let list = self.read(self.decode(subject)?, property)?.into_list()?;
        let index = usize::try_from(index)
            .ok()
            .filter(|&index| index < list.len());
        Ok(self.encode_optional(index.map(|index| list.get(self, index))))
    }

    pub(super) fn read_numbers(&self, subject: Handle, property: Property) -> Result<&[u64]> {
        match self.read(self.decode(subject)?, property)? {
            Answer::Numbers(numbers) => Ok(self.views.alloc_slice_copy(&numbers)),
            answer => Err(answer.mismatch()),
        }
    }

    pub(super) fn find(&self, kind: Kind, name: &[u8]) -> Result<Handle> {
        let tables = self.tables();
        Ok(self.encode_optional(match kind {
            Kind::TYPE => self.find_struct(name).map(Entity::Type),
            Kind::COMDAT => tables.find_comdat(name).map(Entity::Comdat),
            Kind::NAMED_METADATA => self
                .named_metadata()
                .find(|&entity| self.name_of(entity) == Some(name)),
            Kind::FUNCTION | Kind::VARIABLE | Kind::ALIAS | Kind::IFUNC => {
                self.find_symbol(name).map(Entity::Symbol)
            }
            _ => refuse!("a {kind:?} cannot be found by name"),
        }))
    }

    pub(super) fn encode_optional(&self, entity: Option<Entity>) -> Handle {
        entity.map_or(Handle::NULL, |entity| self.encode(entity))
    }

    /// Any property of anything. The hundreds of a property's number tell its group.
    #[inline]
    pub(super) fn read(&self, subject: Entity, property: Property) -> Result<Answer<'_>> {
        match (property.0 / 100, subject) {
            (0, _) => self.read_common(subject, property),
            (1, Entity::Module) => self.read_module(property),
            (1, _) => Err(subject.unexpected("the module")),
            (2, _) => self.read_type(subject.to_type()?, property),
            (3, Entity::Module) if property == Property::ASSEMBLY => self.read_module(property),
            (3, Entity::Attr(_)) if property == Property::INTEGER => {
                self.read_annotation(subject, property)
            }
            (6, Entity::Comdat(_)) if property == Property::SELECTION => {
                self.read_symbol(subject, property)
            }
            (7, _) => self.read_annotation(subject, property),
            (3..=8, _) if !subject.is_value() => Err(subject.unexpected("a value")),
            (3, _) => self.read_constant(subject, property),
            (4, _) => self.read_instruction(subject, property),
            (5, _) => self.read_body(subject, property),
            (6, _) => self.read_symbol(subject, property),
            (8, _) if property.0 >= Property::CALLEES.0 => self.read_calls(subject, property),
            (8, _) => self.read_control_flow(subject, property),
            _ => Err(unknown_property()),
        }
    }
}

pub(super) fn unknown_property() -> Misuse {
    Misuse::new("there is no such property")
}

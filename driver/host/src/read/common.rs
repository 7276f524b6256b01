//! The properties that anything may have, and those of attributes and metadata.

use passmill_abi::{AttributeForm, Kind, NO_NUMBER, Property};
use passmill_ir::{
    Align, AttrData, Body, ConstKind, Inst, SymbolKind, Term, Type, TypeKind, Value,
};

use super::{Answer, List, unknown_property};
use crate::handle::Entity;
use crate::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    #[inline]
    pub(super) fn read_common(&self, subject: Entity, property: Property) -> Result<Answer<'_>> {
        Ok(match property {
            Property::KIND => Answer::Number(self.kind_of(subject).0.into()),
            Property::IS_LIVE => Answer::truth(true),
            Property::NAME => Answer::text(self.name_of(subject)),
            Property::TEXT => Answer::owned_text(Some(self.print(subject)?.into())),
            Property::OPERAND_TEXT => Answer::owned_text(Some(self.print_operand(subject)?.into())),
            Property::TYPE => Answer::Handle(Some(Entity::Type(self.type_of(subject)?))),
            Property::STORED_TYPE => Answer::Handle(self.stored_type(subject).map(Entity::Type)),
            Property::PARENT if subject.as_inst().is_some() => {
                Answer::Handle(self.block_of(subject))
            }
            Property::PARENT | Property::FUNCTION => {
                Answer::Handle(subject.owner().map(Entity::Symbol))
            }
            Property::NEXT => Answer::Handle(self.neighbour(subject, true)),
            Property::PREVIOUS => Answer::Handle(self.neighbour(subject, false)),
            Property::OPERANDS => Answer::List(self.operands(subject)?),
            Property::USE_COUNT => Answer::Number(self.uses(subject)?.len() as u64),
            Property::IS_USED if subject.is_value() => Answer::truth(self.is_used(subject)),
            Property::IS_USED => return Err(subject.unexpected("a value")),
            Property::DEBUG_USERS => {
                self.as_local(subject)
                    .map_or(Answer::EMPTY_LIST, |(body, value)| {
                        Answer::List(List::Insts(body.function(), self.debug_users(body, value)))
                    })
            }
            Property::ALIGNMENT => Answer::number(self.alignment(subject).map(Align::bytes)),
            Property::SOURCE_FILE => Answer::text(self.source_of(subject).file),
            Property::SOURCE_DIRECTORY => Answer::text(self.source_of(subject).directory),
            Property::SOURCE_LINE => Answer::Number(self.source_of(subject).line.into()),
            Property::SOURCE_COLUMN => Answer::Number(self.source_of(subject).column.into()),
            _ => return Err(unknown_property()),
        })
    }

    pub(super) fn read_annotation(
        &self,
        subject: Entity,
        property: Property,
    ) -> Result<Answer<'_>> {
        let tables = self.tables();
        let attr = subject.as_attr().map(|attr| tables.attr(attr));
        Ok(match property {
            Property::ATTRIBUTE_FORM => Answer::number(attr.map(|attr| match attr.is_string() {
                true => AttributeForm::STRING.0,
                false => AttributeForm::KEYWORD.0,
            })),
            Property::ATTRIBUTE_VALUE => match attr {
                Some(&AttrData::String { value, .. }) => Answer::text(Some(tables.bytes(value))),
                _ => Answer::owned_text(
                    subject
                        .as_attr()
                        .map(|attr| self.printer().attr_args(attr).into()),
                ),
            },
            Property::INTEGER => Answer::Number(
                attr.and_then(|attr| first_number(attr.args()))
                    .unwrap_or(NO_NUMBER),
            ),
            Property::IS_DISTINCT => Answer::truth(
                subject
                    .as_node()
                    .is_some_and(|node| tables.md_node(node).is_distinct()),
            ),
            Property::IS_ARGUMENT_LIST => Answer::truth(matches!(subject, Entity::ArgList(_))),
            _ => return Err(unknown_property()),
        })
    }

    #[inline]
    pub(crate) fn kind_of(&self, entity: Entity) -> Kind {
        match entity {
            Entity::Module => Kind::MODULE,
            Entity::Type(_) => Kind::TYPE,
            Entity::Inst(..) => Kind::INSTRUCTION,
            Entity::Arg(..) => Kind::ARGUMENT,
            Entity::Block(..) => Kind::BLOCK,
            Entity::Symbol(symbol) => match self.tables().symbol(symbol).kind {
                SymbolKind::Function(_) => Kind::FUNCTION,
                SymbolKind::Alias(_) => Kind::ALIAS,
                SymbolKind::IFunc(_) => Kind::IFUNC,
                _ => Kind::VARIABLE,
            },
            Entity::Const(_) => Kind::CONSTANT,
            Entity::Metadata(_) | Entity::Wrapped(..) | Entity::ArgList(_) => Kind::METADATA_VALUE,
            Entity::Node(_) => Kind::NODE,
            Entity::Named(_) => Kind::NAMED_METADATA,
            Entity::Attr(_) => Kind::ATTRIBUTE,
            Entity::Comdat(_) => Kind::COMDAT,
        }
    }

    pub(crate) fn name_of(&self, entity: Entity) -> Option<&[u8]> {
        let tables = self.tables();
        if let Some((body, value)) = self.as_local(entity) {
            return Some(body.name(value)).filter(|name| !name.is_empty());
        }
        let name = match entity {
            Entity::Arg(function, position) => {
                return self
                    .parameter_names
                    .get(&(function, position))
                    .map(Vec::as_slice);
            }
            Entity::Symbol(symbol) => return self.symbol_name(symbol),
            Entity::Type(ty) => match *tables.type_kind(ty) {
                TypeKind::Target { name, .. } => name,
                _ => tables.struct_name(ty)?,
            },
            Entity::Node(node) => tables.md_node(node).kind()?,
            Entity::Named(position) => tables.named_metadata[position as usize].name,
            Entity::Attr(attr) => tables.attr(attr).name(),
            Entity::Comdat(comdat) => tables.comdat(comdat).name,
            _ => return None,
        };
        Some(tables.bytes(name))
    }

    /// The block that an instruction is in.
    pub(crate) fn block_of(&self, entity: Entity) -> Option<Entity> {
        let (body, inst) = self.as_inst(entity)?;
        Some(Entity::Block(body.function(), body.inst_block(inst)?))
    }

    fn stored_type(&self, entity: Entity) -> Option<Type> {
        match entity {
            Entity::Inst(function, inst) => self.try_body(function)?.inst(inst).stored_type,
            Entity::Symbol(symbol) => Some(self.symbol(symbol).value_type),
            Entity::Const(constant) => match self.tables().const_kind(constant) {
                ConstKind::Expr(expr) => expr.stored_type,
                ConstKind::InlineAsm(asm) => Some(asm.function_type),
                _ => None,
            },
            Entity::Attr(attr) => match self.tables().attr(attr).args() {
                &[Term::Type(ty)] => Some(ty),
                _ => None,
            },
            _ => None,
        }
    }

    fn neighbour(&self, entity: Entity, is_next: bool) -> Option<Entity> {
        let (body, value) = self.as_local(entity)?;
        if let Some(block) = value.as_block() {
            let block = if is_next {
                body.next_block(block)
            } else {
                body.prev_block(block)
            };
            return Some(Entity::Block(body.function(), block?));
        }
        let step = |&inst: &Inst| {
            if is_next {
                body.next_inst(inst)
            } else {
                body.prev_inst(inst)
            }
        };
        let mut others = std::iter::successors(value.as_inst(), step).skip(1);
        let found = others.find(|&inst| !body.is_debug_marker(self.tables(), inst))?;
        Some(Entity::Inst(body.function(), found))
    }

    #[inline]
    fn operands(&self, entity: Entity) -> Result<List<'_>> {
        let tables = self.tables();
        Ok(match entity {
            Entity::Inst(function, inst) => {
                let body = self.body(function)?;
                List::Operands(body, body.operands(inst), 1)
            }
            Entity::Const(constant) => match tables.const_kind(constant) {
                &ConstKind::BlockAddress { function, block } => List::Entities(vec![
                    Entity::Symbol(function),
                    Entity::Block(function, block),
                ]),
                kind => List::Consts(kind.operands()),
            },
            Entity::Named(position) => {
                List::Nodes(&tables.named_metadata[position as usize].operands)
            }
            _ if entity.is_value() => List::Consts(&[]),
            _ => return Err(entity.unexpected("a value or named metadata")),
        })
    }

    fn debug_users(&self, body: &Body, value: Value) -> Vec<Inst> {
        let wrappers = body
            .uses(value)
            .filter(|used| body.opcode(used.user).is_metadata_wrapper());
        let users = wrappers
            .flat_map(|wrapper| body.uses(wrapper.user))
            .map(|used| used.user);
        let mut markers: Vec<_> = users
            .filter(|&user| body.is_debug_marker(self.tables(), user))
            .collect();
        markers.sort_unstable();
        markers.dedup();
        markers
    }

    fn alignment(&self, entity: Entity) -> Option<Align> {
        match entity {
            Entity::Inst(function, inst) => self.try_body(function)?.inst(inst).align,
            Entity::Symbol(symbol) => self.symbol(symbol).align,
            Entity::Type(ty) => self.layout.as_ref()?.abi_align(self.tables(), ty),
            _ => None,
        }
    }
}

fn first_number(terms: &[Term]) -> Option<u64> {
    terms.iter().find_map(|term| match term {
        Term::Int(number) => Some(*number as u64),
        Term::Labeled(_, term) => first_number(std::slice::from_ref(term)),
        Term::List(terms) | Term::Sequence(terms) => first_number(terms),
        _ => None,
    })
}

//! Between the values that handles name and the operands that bodies store.

use passmill_ir::{
    Body, Const, ConstExpr, ConstKind, Inst, InstData, Md, Opcode, Symbol, Type, Value, ValueKind,
};
use smallvec::SmallVec;

use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::run::Run;

/// The operands of one instruction.
pub(crate) type Operands = SmallVec<[Value; 8]>;

impl Run<'_> {
    /// What an operand in `body` is to a plugin.
    #[inline(always)]
    pub(crate) fn entity_of(&self, body: &Body, value: Value) -> Entity {
        let function = body.function();
        match value.kind() {
            ValueKind::Inst(inst) if body.opcode(inst).is_metadata_wrapper() => {
                self.entity_of_wrapper(body, inst)
            }
            ValueKind::Inst(inst) => Entity::Inst(function, inst),
            ValueKind::Arg(arg) => Entity::Arg(function, arg.index() as u32),
            ValueKind::Block(block) => Entity::Block(function, block),
            ValueKind::Const(constant) => self.entity_of_const(constant),
            ValueKind::Metadata(metadata) => Entity::Metadata(metadata),
        }
    }

    #[inline]
    pub(crate) fn entity_of_const(&self, constant: Const) -> Entity {
        let symbol = self.tables().const_as_symbol(constant);
        symbol.map_or(Entity::Const(constant), Entity::Symbol)
    }

    #[cold]
    fn entity_of_wrapper(&self, body: &Body, wrapper: Inst) -> Entity {
        match (body.opcode(wrapper), body.operands(wrapper)) {
            (Opcode::LocalMetadata, &[value]) => match value.as_const() {
                Some(constant) => Entity::Metadata(Md::Const(constant)),
                None => Entity::Wrapped(body.function(), value),
            },
            (_, values) => {
                let values = values.iter().map(|&value| self.entity_of(body, value));
                self.argument_list(values.collect())
            }
        }
    }

    /// The `DIArgList` of these values.
    pub(crate) fn argument_list(&self, values: Vec<Entity>) -> Entity {
        Entity::ArgList(self.argument_lists.borrow_mut().insert_full(values).0 as u32)
    }

    /// The constant that a constant or a symbol is.
    #[inline]
    pub(crate) fn as_const(&self, entity: Entity) -> Option<Const> {
        match entity {
            Entity::Const(constant) => Some(constant),
            Entity::Symbol(symbol) => Some(self.tables().const_symbol(symbol)),
            _ => None,
        }
    }

    pub(crate) fn const_kind(&self, entity: Entity) -> Option<&ConstKind> {
        Some(self.tables().const_kind(entity.as_const()?))
    }

    pub(crate) fn expression(&self, entity: Entity) -> Option<&ConstExpr> {
        match self.const_kind(entity)? {
            ConstKind::Expr(expr) => Some(expr),
            _ => None,
        }
    }

    pub(crate) fn to_const(&self, entity: Entity) -> Result<Const> {
        self.as_const(entity)
            .ok_or_else(|| entity.unexpected("a constant"))
    }

    /// The type of a value.
    #[inline]
    pub(crate) fn type_of(&self, entity: Entity) -> Result<Type> {
        Ok(match entity {
            Entity::Inst(function, inst) => self.body(function)?.inst(inst).ty,
            Entity::Arg(function, position) => self.parameters(function)[position as usize],
            Entity::Block(..) => Type::LABEL,
            Entity::Symbol(symbol) => self.tables().symbol_type(symbol),
            Entity::Const(constant) => self.tables().const_type(constant),
            Entity::Metadata(_) | Entity::Wrapped(..) | Entity::ArgList(_) => Type::METADATA,
            _ => return Err(entity.unexpected("a value")),
        })
    }

    /// An instruction, block or argument as its body knows it, if there is a body to see.
    #[inline]
    pub(crate) fn as_local(&self, entity: Entity) -> Option<(&Body, Value)> {
        let body = self.try_body(entity.owner()?)?;
        let value = match entity {
            Entity::Inst(_, inst) => inst.into(),
            Entity::Block(_, block) => block.into(),
            Entity::Arg(_, position) => body.arg_from_index(position as usize)?.into(),
            _ => return None,
        };
        Some((body, value))
    }

    #[inline]
    pub(crate) fn as_inst(&self, entity: Entity) -> Option<(&Body, Inst)> {
        let (function, inst) = entity.as_inst()?;
        Some((self.try_body(function)?, inst))
    }

    /// A value that needs no wrapper, as an operand in `function`.
    pub(crate) fn plain_operand(&self, function: Symbol, entity: Entity) -> Result<Value> {
        match entity {
            Entity::Inst(..) | Entity::Arg(..) | Entity::Block(..) => {
                require!(
                    entity.owner() == Some(function),
                    "{} of another function cannot be used here",
                    entity.noun()
                );
                let (body, value) = self
                    .as_local(entity)
                    .or_refuse("the function has no body")?;
                require!(!body.is_erased(value), "the value has been erased");
                let has_result = body.value_type(self.tables(), value) != Type::VOID;
                require!(has_result, "an instruction without a result cannot be used");
                Ok(value)
            }
            Entity::Symbol(_) | Entity::Const(_) => Ok(self.to_const(entity)?.into()),
            Entity::Metadata(metadata) => Value::metadata(metadata).or_refuse("it is no operand"),
            _ => Err(entity.unexpected("a value")),
        }
    }

    /// Makes operands for an instruction of `function`, if all of them can be used there.
    ///
    /// Metadata about local values gets new wrappers. Give them to [`Self::release_wrappers`] if
    /// they end up unused.
    pub(crate) fn make_operands(
        &mut self,
        function: Symbol,
        entities: &[Entity],
    ) -> Result<Operands> {
        let mut operands = Operands::new();
        let mut wrappers = Vec::new();
        for (position, &entity) in entities.iter().enumerate() {
            let (opcode, values) = match entity {
                Entity::Wrapped(owner, value) => {
                    require!(
                        owner == function,
                        "metadata of another function cannot be used here"
                    );
                    (Opcode::LocalMetadata, vec![value])
                }
                Entity::ArgList(list) => {
                    let items = &self.argument_lists.borrow()[list as usize];
                    let values = items.iter().map(|&item| self.plain_operand(function, item));
                    (Opcode::ArgList, values.collect::<Result<_>>()?)
                }
                _ => {
                    operands.push(self.plain_operand(function, entity)?);
                    continue;
                }
            };
            wrappers.push((position, opcode, values));
        }
        self.note_operands(function, &operands);
        for (position, opcode, values) in wrappers {
            self.note_operands(function, &values);
            let data = InstData::new(opcode, Type::METADATA);
            let wrapper = self.body_mut(function)?.1.create_inst(data, &values);
            operands.insert(position, wrapper.into());
        }
        Ok(operands)
    }

    /// Erases those of `operands` that are wrappers which nothing uses any more.
    pub(crate) fn release_wrappers(&mut self, function: Symbol, operands: &[Value]) -> Result<()> {
        let (tables, body) = self.body_mut(function)?;
        for &operand in operands {
            let wrapper = body.as_metadata_wrapper(operand);
            if let Some(wrapper) = wrapper.filter(|&wrapper| !body.has_uses(wrapper)) {
                body.erase_inst(tables, wrapper);
            }
        }
        Ok(())
    }
}

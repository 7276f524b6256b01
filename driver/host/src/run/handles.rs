//! From handles to the live things that they name, and back.

use passmill_abi::Handle;
use passmill_ir::{Block, Body, Const, Inst, Md, Opcode, Symbol, Type, Value};

use crate::base::entity::{BadHandle, Entity, tag};
use crate::base::misuse::Result;
use crate::run::Run;

#[inline]
fn live<T>(is_erased: bool, thing: T) -> Result<T, BadHandle> {
    match is_erased {
        true => Err(BadHandle::Erased),
        false => Ok(thing),
    }
}

impl Run<'_> {
    #[inline(always)]
    pub(crate) fn encode(&self, entity: Entity) -> Handle {
        self.salt.encode(entity)
    }

    /// The live thing that a handle names.
    #[inline(always)]
    pub(crate) fn decode(&self, handle: Handle) -> Result<Entity, BadHandle> {
        match self.decode_inst(handle) {
            Some((body, inst)) => Ok(Entity::Inst(body.function(), inst)),
            None => match self.decode_block(handle) {
                Some((body, block)) => Ok(Entity::Block(body.function(), block)),
                None => self.decode_other(handle),
            },
        }
    }

    /// The next commonest case: a live block, with its body.
    #[inline(always)]
    pub(crate) fn decode_block(&self, handle: Handle) -> Option<(&Body, Block)> {
        let (tag::BLOCK, owner, index) = self.salt.unpack(handle) else {
            return None;
        };
        let body = self.body_at(owner)?;
        let block = body.block_from_index(index)?;
        body.is_block_placed(block).then_some((body, block))
    }

    /// The commonest case: a live instruction, with its body.
    #[inline(always)]
    pub(crate) fn decode_inst(&self, handle: Handle) -> Option<(&Body, Inst)> {
        let (body, index) = self.unpack_inst(handle)?;
        let inst = body.inst_from_index(index)?;
        // Neither an erased instruction nor a metadata wrapper is in a block.
        body.inst_block(inst).map(|_| (body, inst))
    }

    /// The same where anything else is an error.
    #[inline(always)]
    pub(crate) fn inst_with_body(&self, handle: Handle) -> Result<(&Body, Inst)> {
        (self.decode_inst(handle)).ok_or_else(|| match self.decode(handle) {
            Ok(other) => other.unexpected("an instruction"),
            Err(cause) => cause.into(),
        })
    }

    /// A live type, whose properties are the commonest after those.
    #[inline(always)]
    pub(crate) fn decode_live_type(&self, handle: Handle) -> Option<Type> {
        let (tag::TYPE, 0, index) = self.salt.unpack(handle) else {
            return None;
        };
        let tables = self.tables();
        (tables.type_from_index(index)).filter(|&ty| !tables.is_erased_struct(ty))
    }

    /// A constant that is no symbol.
    #[inline(always)]
    pub(crate) fn decode_const(&self, handle: Handle) -> Option<Const> {
        let (tag::CONST, 0, index) = self.salt.unpack(handle) else {
            return None;
        };
        let tables = self.tables();
        (tables.const_from_index(index)).filter(|&it| tables.const_as_symbol(it).is_none())
    }

    /// The handle of an operand in `body`.
    #[inline(always)]
    pub(crate) fn encode_operand(&self, body: &Body, operand: Value) -> Handle {
        match operand.as_inst() {
            Some(inst) if !body.opcode(inst).is_metadata_wrapper() => {
                self.encode(Entity::Inst(body.function(), inst))
            }
            _ => self.encode_other_operand(body, operand),
        }
    }

    #[inline(never)]
    fn encode_other_operand(&self, body: &Body, operand: Value) -> Handle {
        self.encode(self.entity_of(body, operand))
    }

    /// The opcode of a live instruction.
    #[inline(always)]
    pub(crate) fn decode_opcode(&self, handle: Handle) -> Option<Opcode> {
        let (body, index) = self.unpack_inst(handle)?;
        body.placed_opcode(index)
    }

    #[inline(always)]
    fn unpack_inst(&self, handle: Handle) -> Option<(&Body, usize)> {
        match self.salt.unpack(handle) {
            (tag::INST, owner, index) => Some((self.body_at(owner)?, index)),
            _ => None,
        }
    }

    /// Whether a handle is shaped like that of a block, whatever function it is in.
    pub(crate) fn is_block_handle(&self, handle: Handle) -> bool {
        self.salt.unpack(handle).0 == tag::BLOCK
    }

    /// Like [`Self::decode`], but the handle may be null.
    pub(crate) fn decode_optional(&self, handle: Handle) -> Result<Option<Entity>> {
        Ok((!handle.is_null())
            .then(|| self.decode(handle))
            .transpose()?)
    }

    pub(crate) fn decode_all(&self, handles: &[Handle]) -> Result<Vec<Entity>> {
        let mut entities = Vec::with_capacity(handles.len());
        for &handle in handles {
            entities.push(self.decode(handle)?);
        }
        Ok(entities)
    }

    #[inline(never)]
    fn decode_other(&self, handle: Handle) -> Result<Entity, BadHandle> {
        use BadHandle::Foreign;
        let (tag, owner, index) = self.salt.unpack(handle);
        if handle.is_null() {
            return Err(BadHandle::Null);
        } else if (tag::INST..=tag::WRAPPED_BLOCK).contains(&tag) {
            return self.decode_local(tag, self.decode_symbol(owner)?, index);
        } else if owner != 0 {
            return Err(Foreign);
        }
        let tables = self.tables();
        let node = || tables.md_node_from_index(index).ok_or(Foreign);
        let constant = || tables.const_from_index(index).ok_or(Foreign);
        Ok(match tag {
            tag::MODULE if index == 0 => Entity::Module,
            tag::TYPE => {
                let ty = tables.type_from_index(index).ok_or(Foreign)?;
                live(tables.is_erased_struct(ty), Entity::Type(ty))?
            }
            tag::SYMBOL => Entity::Symbol(self.decode_symbol(index)?),
            tag::CONST if tables.const_as_symbol(constant()?).is_none() => {
                Entity::Const(constant()?)
            }
            tag::NODE => Entity::Node(node()?),
            tag::NAMED => {
                let named = tables.named_metadata.get(index).ok_or(Foreign)?;
                live(
                    tables.bytes(named.name).is_empty(),
                    Entity::Named(index as u32),
                )?
            }
            tag::ATTR => Entity::Attr(tables.attr_from_index(index).ok_or(Foreign)?),
            tag::COMDAT => {
                let comdat = tables.comdat_from_index(index).ok_or(Foreign)?;
                live(tables.is_erased_comdat(comdat), Entity::Comdat(comdat))?
            }
            tag::NODE_VALUE => Entity::Metadata(Md::Node(node()?)),
            tag::STRING_VALUE => {
                Entity::Metadata(Md::String(tables.str_from_index(index).ok_or(Foreign)?))
            }
            tag::CONST_VALUE => Entity::Metadata(Md::Const(constant()?)),
            tag::ARG_LIST if index < self.argument_lists.borrow().len() => {
                Entity::ArgList(index as u32)
            }
            _ => return Err(Foreign),
        })
    }

    fn decode_symbol(&self, index: usize) -> Result<Symbol, BadHandle> {
        let tables = self.tables();
        let symbol = tables.symbol_from_index(index).ok_or(BadHandle::Foreign)?;
        match self.overlay().and_then(|overlay| overlay.get(symbol)) {
            Some(header) => live(header.is_erased, symbol),
            None if tables.is_listed(symbol) => Ok(symbol),
            None if tables.is_erased_symbol(symbol) => Err(BadHandle::Erased),
            None => Err(BadHandle::OtherFunction),
        }
    }

    fn decode_local(&self, tag: u64, function: Symbol, index: usize) -> Result<Entity, BadHandle> {
        use BadHandle::Foreign;
        if tag == tag::ARG {
            let exists = index < self.parameters(function).len();
            return exists
                .then_some(Entity::Arg(function, index as u32))
                .ok_or(Foreign);
        }
        let body = self
            .try_body(function)
            .ok_or_else(|| match self.is_declaration(function) {
                true => BadHandle::Erased,
                false => BadHandle::OtherFunction,
            })?;
        let value: Value = match tag {
            tag::INST | tag::WRAPPED_INST => {
                let inst = body.inst_from_index(index).ok_or(Foreign)?;
                live(body.inst_block(inst).is_none(), inst.into())?
            }
            tag::BLOCK | tag::WRAPPED_BLOCK => {
                let block = body.block_from_index(index).ok_or(Foreign)?;
                live(!body.is_block_placed(block), block.into())?
            }
            _ => body.arg_from_index(index).ok_or(Foreign)?.into(),
        };
        Ok(match tag {
            tag::INST | tag::BLOCK => self.entity_of(body, value),
            _ => Entity::Wrapped(function, value),
        })
    }

    pub(crate) fn encode_optional(&self, entity: Option<Entity>) -> Handle {
        entity.map_or(Handle::NULL, |entity| self.encode(entity))
    }

    pub(crate) fn decode_type(&self, handle: Handle) -> Result<Type> {
        self.decode(handle)?.to_type()
    }

    pub(crate) fn decode_optional_type(&self, handle: Handle) -> Result<Option<Type>> {
        self.decode_optional(handle)?
            .map(Entity::to_type)
            .transpose()
    }

    pub(crate) fn decode_types(&self, handles: &[Handle]) -> Result<Vec<Type>> {
        handles
            .iter()
            .map(|&handle| self.decode_type(handle))
            .collect()
    }
}

//! What an entity is and where, and finding one by its name.

use passmill_abi::{Handle, Kind};
use passmill_ir::{Attr, AttrData, Block, Body, Inst, SymbolKind, Type, TypeKind};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    /// An attribute that the pass asks about. One that does so is not in the middle of a removal.
    pub(crate) fn look_into(&self, attr: Attr) -> &AttrData {
        self.last_search.take();
        self.tables().attr(attr)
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
            Entity::Node(node) => return tables.md_node(node).kind().bytes(tables),
            Entity::Named(position) => tables.named_metadata[position as usize].name,
            Entity::Attr(attr) => return Some(self.look_into(attr).name(tables)),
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

    pub(crate) fn as_block(&self, entity: Entity) -> Option<(&Body, Block)> {
        let (function, block) = entity.as_block()?;
        Some((self.try_body(function)?, block))
    }

    /// An instruction itself, or the terminator of a block.
    pub(crate) fn terminator_of(&self, entity: Entity) -> Option<(&Body, Inst)> {
        let (body, value) = self.as_local(entity)?;
        Some((
            body,
            value
                .as_inst()
                .or_else(|| body.terminator(value.as_block()?))?,
        ))
    }

    pub(crate) fn find(&self, kind: Kind, name: &[u8]) -> Result<Handle> {
        let tables = self.tables();
        Ok(self.encode_optional(match kind {
            Kind::TYPE => self.find_struct(name).map(Entity::Type),
            Kind::COMDAT => tables.find_comdat(name).map(Entity::Comdat),
            Kind::NAMED_METADATA => self
                .named_metadata()
                .find(|&entity| self.name_of(entity) == Some(name)),
            Kind::FUNCTION | Kind::VARIABLE | Kind::ALIAS | Kind::IFUNC => {
                let respelt = || {
                    let name = self.shared.intrinsics.own_name(tables, name)?;
                    self.find_symbol(tables.bytes(name))
                };
                let found = self.find_symbol(name).inspect(|&it| self.note_named(it));
                found.or_else(respelt).map(Entity::Symbol)
            }
            _ => refuse!("a {kind:?} cannot be found by name"),
        }))
    }

    /// The struct called `name`, unless only another run of a function pass has made it.
    pub(crate) fn find_struct(&self, name: &[u8]) -> Option<Type> {
        let ty = self.tables().find_struct(name)?;
        let is_visible = |structs: &indexmap::IndexSet<_, _>| {
            ty.index() < self.shared.type_count || structs.contains(&ty)
        };
        self.overlay()
            .is_none_or(|overlay| is_visible(&overlay.structs))
            .then_some(ty)
    }

    pub(crate) fn named_metadata(&self) -> impl Iterator<Item = Entity> {
        let all = (0..self.tables().named_metadata.len() as u32).map(Entity::Named);
        all.filter(|&named| self.name_of(named) != Some(b""))
    }
}

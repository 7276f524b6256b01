//! Making symbols, comdats and named metadata.

use passmill_abi::{Handle, Kind};
use passmill_ir::{ComdatKind, NamedMetadata, SymbolData, SymbolKind, Type};

use crate::base::checks::check_name;
use crate::base::checks::is_storable;
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::{Header, Run};

impl Run<'_> {
    pub(crate) fn make_symbol(
        &mut self,
        kind: Kind,
        name: &[u8],
        stored_type: Handle,
        address_space: u32,
    ) -> Result<Handle> {
        check_name(name)?;
        require!(
            address_space <= Type::MAX_ADDRESS_SPACE,
            "the address space {address_space} is too high"
        );
        let (tables, ty) = (self.tables(), self.decode_type(stored_type)?);
        let (is_function, is_data) = (tables.signature(ty).is_some(), is_storable(tables, ty));
        // The verifier refuses an alias or ifunc that is never given a target.
        let no_target = || {
            self.module()
                .map(|_| tables.const_undef(tables.pointer_to(ty, address_space)))
        };
        let kind = match kind {
            Kind::FUNCTION if is_function => SymbolKind::Function(Default::default()),
            Kind::VARIABLE if is_data => SymbolKind::Variable(Default::default()),
            Kind::ALIAS if is_function || is_data => SymbolKind::Alias(no_target()?),
            Kind::IFUNC if is_function => SymbolKind::IFunc(no_target()?),
            _ => refuse!("there is no symbol of the kind {kind:?} that holds this type"),
        };
        let mut data = SymbolData::new(kind, ty);
        data.address_space = address_space;
        let name_id = Some(tables.intern(name));
        let symbol = tables.allocate_symbol(name_id, data.clone());
        match self.overlay_mut() {
            Some(overlay) => {
                overlay.headers.insert(
                    symbol,
                    Header {
                        name: None,
                        data,
                        is_erased: false,
                    },
                );
                self.rename_symbol(symbol, name)?;
            }
            None => self.module_mut()?.tables.list_symbol(symbol),
        }
        self.note_symbol(symbol);
        Ok(self.encode(Entity::Symbol(symbol)))
    }

    pub(crate) fn make_named(&mut self, kind: Kind, name: &[u8]) -> Result<Handle> {
        self.module()?;
        check_name(name)?;
        require!(
            matches!(kind, Kind::COMDAT | Kind::NAMED_METADATA),
            "a {kind:?} is not made by name"
        );
        require!(!name.is_empty(), "the name is empty");
        let existing = self.find(kind, name)?;
        if !existing.is_null() {
            return Ok(existing);
        }
        let tables = &mut self.module_mut()?.tables;
        let name = tables.intern(name);
        let entity = if kind == Kind::COMDAT {
            Entity::Comdat(tables.set_comdat(name, ComdatKind::Any))
        } else {
            tables.named_metadata.push(NamedMetadata {
                name,
                operands: Vec::new(),
            });
            Entity::Named(tables.named_metadata.len() as u32 - 1)
        };
        Ok(self.encode(entity))
    }
}

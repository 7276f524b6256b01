//! `passmill.instrument/1`

use passmill_abi::{Access, AccessFlags, AccessShape, Handle, Kind, Slot};
use passmill_ir::effects::{self, Extent, LaneLayout, MemoryAccess};
use passmill_ir::{Attr, Body, Opcode, Symbol, schema};

use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::run::{Run, Wish};

/// Looking at code.
impl Run<'_> {
    pub(crate) fn accesses(&self, instruction: Handle) -> Result<&[Access]> {
        let (function, inst) = self.decode(instruction)?.to_inst()?;
        let body = self.body(function)?;
        let mut accesses = effects::memory_accesses(self.tables(), body, inst);
        // A load or store that states no alignment has that of its type.
        if let (Opcode::Load | Opcode::Store, [access]) = (body.opcode(inst), &mut accesses[..])
            && let (None, Extent::Type(ty)) = (access.alignment, access.extent)
        {
            let layout = self.data_layout();
            access.alignment = layout.and_then(|it| Some(it.abi_align(self.tables(), ty)?.bytes()));
        }
        let records = accesses.iter().map(|it| self.access_record(body, it));
        Ok(self.views.alloc_slice_fill_iter(records))
    }

    fn access_record(&self, body: &Body, access: &MemoryAccess) -> Access {
        let mut stride = None;
        let (shape, ty, count, mask) = match access.extent {
            Extent::Unknown => (AccessShape::UNKNOWN, None, None, None),
            Extent::Type(ty) => (AccessShape::VALUE, Some(ty), None, None),
            Extent::Bytes(count) => (AccessShape::BYTES, None, Some(count), None),
            Extent::Lanes {
                vector,
                mask,
                limit,
                layout,
            } => {
                let shape = match layout {
                    LaneLayout::Consecutive => AccessShape::LANES,
                    LaneLayout::Packed => AccessShape::PACKED_LANES,
                    LaneLayout::Scattered => AccessShape::SCATTERED_LANES,
                    LaneLayout::Strided(bytes) => {
                        stride = Some(bytes);
                        AccessShape::STRIDED_LANES
                    }
                };
                (shape, Some(vector), limit, Some(mask))
            }
        };
        let [count, mask, stride] = [count, mask, stride]
            .map(|value| self.encode_optional(value.map(|it| self.entity_of(body, it))));
        Access {
            flags: AccessFlags::READ.only_if(access.access.contains(schema::Access::READ))
                | AccessFlags::WRITE.only_if(access.access.contains(schema::Access::WRITE))
                | AccessFlags::VOLATILE.only_if(access.is_volatile)
                | AccessFlags::ATOMIC.only_if(access.is_atomic),
            shape,
            operand: access.operand as u64,
            alignment: access.alignment.unwrap_or(0),
            value_type: self.encode_optional(ty.map(Entity::Type)),
            count,
            mask,
            stride,
        }
    }

    pub(crate) fn rest_of_block(&self, first: Handle) -> Result<&[Handle]> {
        let (function, first) = self.decode(first)?.to_inst()?;
        let body = self.body(function)?;
        let rest = std::iter::successors(Some(first), |&inst| body.next_inst(inst));
        let rest: Vec<_> = (rest.map(|inst| self.encode(Entity::Inst(function, inst)))).collect();
        Ok(self.views.alloc_slice_copy(&rest))
    }

    pub(crate) fn may_instrument(&self, subject: Handle) -> Result<bool> {
        let (tables, subject) = (self.tables(), self.decode(subject)?);
        let allows = |function| {
            !self.is_declaration(function)
                && effects::may_instrument_function(tables, self.symbol(function))
        };
        match (self.as_inst(subject), self.kind_of(subject)) {
            (Some((body, inst)), _) => {
                Ok(allows(body.function()) && effects::may_instrument(tables, body, inst))
            }
            (_, Kind::FUNCTION) => Ok(allows(subject.to_symbol()?)),
            _ => Err(subject.unexpected("a function or an instruction")),
        }
    }
}

/// Declaring hooks.
impl Run<'_> {
    pub(crate) fn declare(
        &mut self,
        kind: Kind,
        name: &[u8],
        stored_type: Handle,
        address_space: u32,
    ) -> Result<Handle> {
        require!(
            matches!(kind, Kind::FUNCTION | Kind::VARIABLE),
            "a {kind:?} cannot be declared"
        );
        let found = self.find(kind, name)?;
        let Some(holder) = self.decode_optional(found)?.and_then(Entity::as_symbol) else {
            return self.make_symbol(kind, name, stored_type, address_space);
        };
        if !self.symbol(holder).linkage.is_local() || holder.index() >= self.shared.first_added {
            return Ok(found);
        }
        require!(
            !self.is_marked_used(holder),
            "the module has a local `@{}` of its own, which is marked as used and so must keep its name",
            name.escape_ascii()
        );
        let added = self.make_symbol(kind, name, stored_type, address_space)?;
        self.take_over_name(self.decode(added)?.to_symbol()?, holder, name)?;
        Ok(added)
    }

    fn is_marked_used(&self, symbol: Symbol) -> bool {
        let tables = self.tables();
        let list = |name| {
            tables
                .symbol(tables.find_symbol(name)?)
                .variable()?
                .initializer
        };
        let lists = ["llvm.used", "llvm.compiler.used"]
            .into_iter()
            .filter_map(list);
        let operands = |constant| tables.const_kind(constant).operands();
        lists.flat_map(operands).any(|&entry| {
            let mut casts = std::iter::successors(Some(entry), |&it| operands(it).first().copied());
            casts.any(|it| tables.const_as_symbol(it) == Some(symbol))
        })
    }

    pub(crate) fn add_to_declaration(
        &mut self,
        function: Handle,
        slot: Slot,
        attributes: &[Handle],
    ) -> Result<()> {
        let function = self.decode(function)?.to_symbol()?;
        let name = (self.symbol(function).function()).and(self.symbol_name(function));
        let name = (self.tables()).intern(name.or_refuse("it is no function with a name")?);
        require!(
            matches!(slot, Slot::WHOLE | Slot::RESULT)
                || (slot.0 as usize) < self.parameters(function).len(),
            "there is no parameter {}",
            slot.0
        );
        let attrs = attributes.iter().map(|&attr| self.decode(attr)?.to_attr());
        for attr in attrs.collect::<Result<Vec<_>>>()? {
            if self.overlay().is_none_or(|it| it.get(function).is_some()) {
                self.add_if_declared(function, slot, attr)?;
            }
            // Its own declaration may yet give way to that of an earlier run.
            if self.overlay().is_some() {
                self.changes.wishes.insert(Wish { name, slot, attr });
            }
        }
        Ok(())
    }

    /// Does what the runs of a function pass have left to be done to declarations.
    pub(crate) fn grant_wishes(&mut self) -> Result<()> {
        for Wish { name, slot, attr } in std::mem::take(&mut self.changes.wishes) {
            if let Some(function) = self.find_symbol(self.tables().bytes(name)) {
                self.add_if_declared(function, slot, attr)?;
            }
        }
        Ok(())
    }

    fn add_if_declared(&mut self, function: Symbol, slot: Slot, attr: Attr) -> Result<()> {
        let holder = Entity::Symbol(function);
        let old = self.tables().attr_set(self.attr_set(holder, slot)?);
        if !self.is_declaration(function) || old.contains(&attr) {
            return Ok(());
        }
        let mut attrs = self.attrs(holder, slot)?;
        attrs.add(attr);
        self.store_attributes(holder, slot, attrs.into_list())
    }
}

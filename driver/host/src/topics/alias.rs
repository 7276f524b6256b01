//! `passmill.alias/1`

use passmill_abi::{BaseAndOffset, Guarantees, Handle, NO_NUMBER, Overlap, Region};
use passmill_ir::Value;
use passmill_ir::facts::{self, Code};
use passmill_ir::schema::Access;

use crate::base::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(crate) fn region(&self, instruction: Handle) -> Result<Region> {
        let (code, inst) = self.code_at(instruction)?;
        Ok(code
            .region_of(inst)
            .map_or_else(Region::default, |region| Region {
                pointer: self.encode(self.entity_of(code.body, region.pointer)),
                size: region.size.unwrap_or(NO_NUMBER),
                access: instruction,
            }))
    }

    pub(crate) fn overlap(&self, a: Region, b: Region) -> Result<Overlap> {
        self.ask_about(&[a.pointer, a.access, b.pointer, b.access], |code| {
            let (a, b) = (self.region_in(&code, a)?, self.region_in(&code, b)?);
            Ok(match code.overlap(a, b) {
                facts::Overlap::Possible => Overlap::POSSIBLE,
                facts::Overlap::None => Overlap::DISJOINT,
                facts::Overlap::Exact => Overlap::EXACT,
            })
        })
    }

    pub(crate) fn region_guarantees(
        &self,
        instruction: Handle,
        region: Region,
    ) -> Result<Guarantees> {
        let (code, inst) = self.code_at(instruction)?;
        let access = code.access_to(inst, self.region_in(&code, region)?);
        Ok(Guarantees::NO_READ.only_if(!access.contains(Access::READ))
            | Guarantees::NO_WRITE.only_if(!access.contains(Access::WRITE)))
    }

    pub(crate) fn is_unchanged_since(&self, reader: Handle, earlier: Handle) -> Result<bool> {
        let (code, reader) = self.code_at(reader)?;
        Ok(!code.may_be_written_since(self.inst_in(&code, earlier)?, reader))
    }

    pub(crate) fn store_seen_by(&self, load: Handle) -> Result<Handle> {
        let (code, load) = self.code_at(load)?;
        let store = code.store_seen_by(load);
        Ok(self.encode_optional(store.map(|store| self.entity_of(code.body, store.into()))))
    }

    pub(crate) fn is_private(&self, pointer: Handle) -> Result<bool> {
        self.ask_about(&[pointer], |code| {
            Ok(!code.may_escape(self.pointer_in(&code, pointer)?))
        })
    }

    pub(crate) fn base_and_offset(&self, pointer: Handle) -> Result<BaseAndOffset> {
        let found = self.ask_about(&[pointer], |code| {
            let (base, offset) = code.base_and_offset(self.pointer_in(&code, pointer)?);
            Ok(Some((self.encode(self.entity_of(code.body, base)), offset)))
        })?;
        let (base, offset) = found.unwrap_or((pointer, 0));
        Ok(BaseAndOffset { base, offset })
    }

    fn pointer_in(&self, code: &Code<'_>, pointer: Handle) -> Result<Value> {
        let (tables, value) = (code.tables, self.value_in(code, pointer)?);
        let ty = tables.scalar_type(code.body.value_type(tables, value));
        require!(
            tables.address_space(ty).is_some(),
            "the value is no pointer"
        );
        Ok(value)
    }

    fn region_in(&self, code: &Code<'_>, region: Region) -> Result<facts::Region> {
        let access = (!region.access.is_null()).then(|| self.inst_in(code, region.access));
        Ok(facts::Region {
            pointer: self.pointer_in(code, region.pointer)?,
            size: Some(region.size).filter(|&size| size != NO_NUMBER),
            access: access.transpose()?,
        })
    }
}

//! `passmill.simplify/1`

use passmill_abi::{Handle, KnownInteger};
use passmill_ir::simplify::Merged;
use passmill_ir::{InstData, Opcode};

use crate::base::misuse::{OrRefuse, Result};
use crate::base::walks::real_uses;
use crate::run::Run;

impl Run<'_> {
    pub(crate) fn simplified(&self, instruction: Handle) -> Result<Handle> {
        let (code, inst) = self.code_at(instruction)?;
        let found = code.simplified(inst);
        Ok(self.encode_optional(found.map(|value| self.entity_of(code.body, value))))
    }

    pub(crate) fn known_integer(&self, value: Handle) -> Result<KnownInteger> {
        let known = self.ask_about(&[value], |code| {
            Ok(code.known_integer(self.value_in(&code, value)?))
        })?;
        Ok(
            known.map_or_else(KnownInteger::default, |known| KnownInteger {
                width: known.width,
                zeros: known.zeros,
                ones: known.ones,
                unsigned_min: known.unsigned[0],
                unsigned_max: known.unsigned[1],
                signed_min: known.signed[0],
                signed_max: known.signed[1],
            }),
        )
    }

    pub(crate) fn library_function(&self, call: Handle) -> Result<Option<&'static str>> {
        let (code, call) = self.code_at(call)?;
        Ok(code.library_function(call).map(|function| function.name))
    }

    pub(crate) fn merged(&self, repeat: Handle, first: Handle) -> Result<Option<Merged>> {
        let (code, repeat) = self.code_at(repeat)?;
        Ok(code.merged(self.inst_in(&code, first)?, repeat))
    }

    pub(crate) fn merge_repeat(&mut self, repeat: Handle, first: Handle) -> Result<()> {
        let merged = self.merged(repeat, first)?;
        let Merged { flags, attachments } =
            merged.or_refuse("the one does not repeat the other")?;
        let (function, first) = self.decode(first)?.to_inst()?;
        let body = self.body_mut(function)?.1;
        body.set_attachments(first, &attachments);
        let data = InstData {
            flags,
            ..*body.inst(first)
        };
        self.store_inst(function, first, data)
    }

    pub(crate) fn count_uses(&self, value: Handle, most: u64) -> Result<u64> {
        let value = self.decode(value)?;
        let most = usize::try_from(most).unwrap_or(usize::MAX);
        Ok(match self.as_local(value) {
            Some((body, value)) => real_uses(body, value).take(most).count(),
            None => self.uses(value)?.len().min(most),
        } as u64)
    }

    pub(crate) fn remove_incoming(&mut self, phi: Handle, index: u64) -> Result<()> {
        let (function, phi) = self.decode(phi)?.to_inst()?;
        let body = self.body_mut(function)?.1;
        require!(body.opcode(phi) == Opcode::Phi, "the instruction is no phi");
        require!(
            index < body.operands(phi).len() as u64,
            "the phi has no such operand"
        );
        body.remove_phi_entry(phi, index as usize / 2);
        Ok(())
    }
}

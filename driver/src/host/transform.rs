//! `passmill.transform/1`: the value mapper.

use passmill_abi::{Handle, Pair, Place};

use super::misuse::Result;
use super::run::Run;

impl Run<'_> {
    pub(super) fn clone_code(
        &mut self,
        _originals: &[Handle],
        _map: &[Pair],
        _place: Place,
    ) -> Result<Vec<Pair>> {
        refuse!("this passmill has no value mapper")
    }

    pub(super) fn clone_function(
        &mut self,
        _function: Handle,
        _name: &[u8],
        _map: &[Pair],
    ) -> Result<Vec<Pair>> {
        refuse!("this passmill has no value mapper")
    }

    pub(super) fn map_types(&mut self, _map: &[Pair]) -> Result<()> {
        refuse!("this passmill has no value mapper")
    }

    pub(super) fn import_text(&mut self, _text: &[u8]) -> Result<Vec<Handle>> {
        refuse!("this passmill has no value mapper")
    }

    pub(super) fn intrinsic_name(&self, base: &[u8], types: &[Handle]) -> Result<Vec<u8>> {
        Ok(passmill_ir::map::intrinsic_name(
            self.tables(),
            base,
            &self.decode_types(types)?,
        ))
    }
}

//! `passmill.read/1`.

use passmill_abi::{Bundle, Bytes, Handle, HandleList, Kind, Property};

use crate::base::entity::BadHandle;
use crate::base::misuse::Result;
use crate::properties::answer::{Answer, List};
use crate::run::Run;

impl Run<'_> {
    #[inline]
    pub(crate) fn read_number(&self, subject: Handle, property: Property) -> Result<u64> {
        match self.quickest_number(subject, property) {
            Some(number) => Ok(number),
            None => self.read_other_number(subject, property),
        }
    }

    #[inline(never)]
    fn read_other_number(&self, subject: Handle, property: Property) -> Result<u64> {
        if let Some(number) = self.quick_number(subject, property) {
            return Ok(number);
        }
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

    pub(crate) fn read_text(&self, subject: Handle, property: Property) -> Result<Option<&[u8]>> {
        match self.read(self.decode(subject)?, property)? {
            Answer::Text(text) => Ok(text.map(|text| &*self.views.alloc_slice_copy(&text))),
            answer => Err(answer.mismatch()),
        }
    }

    #[inline]
    pub(crate) fn read_handle(&self, subject: Handle, property: Property) -> Result<Handle> {
        let quick = self.quick_handle(subject, property);
        quick.map_or_else(|| self.read_other_handle(subject, property), Ok)
    }

    #[inline(never)]
    fn read_other_handle(&self, subject: Handle, property: Property) -> Result<Handle> {
        match self.read(self.decode(subject)?, property)? {
            Answer::Handle(entity) => Ok(self.encode_optional(entity)),
            answer => Err(answer.mismatch()),
        }
    }

    pub(crate) fn read_list(&self, subject: Handle, property: Property) -> Result<&[Handle]> {
        let quick = self.quick_list(subject, property);
        quick.map_or_else(|| self.read_other_list(subject, property), Ok)
    }

    #[inline(never)]
    fn read_other_list(&self, subject: Handle, property: Property) -> Result<&[Handle]> {
        Ok(self
            .read(self.decode(subject)?, property)?
            .into_list()?
            .handles(self))
    }

    pub(crate) fn read_item(
        &self,
        subject: Handle,
        property: Property,
        index: u64,
    ) -> Result<Handle> {
        let quick = self.quick_item(subject, property, index);
        quick.map_or_else(|| self.read_other_item(subject, property, index), Ok)
    }

    #[inline(never)]
    fn read_other_item(&self, subject: Handle, property: Property, index: u64) -> Result<Handle> {
        let list = self.read(self.decode(subject)?, property)?.into_list()?;
        let index = usize::try_from(index)
            .ok()
            .filter(|&index| index < list.len());
        Ok(self.encode_optional(index.map(|index| list.get(self, index))))
    }

    pub(crate) fn read_numbers(&self, subject: Handle, property: Property) -> Result<&[u64]> {
        match self.read(self.decode(subject)?, property)? {
            Answer::Numbers(numbers) => Ok(self.views.alloc_slice_copy(&numbers)),
            answer => Err(answer.mismatch()),
        }
    }

    pub(crate) fn bundles(&self, call: Handle) -> Result<&[Bundle]> {
        let (function, call) = self.decode(call)?.to_inst()?;
        let (tables, body) = (self.tables(), self.body(function)?);
        let mut rest = &body.operands(call)[body.call_args(tables, call).len()..];
        let bundles = tables
            .details(body.inst(call).details)
            .bundles
            .iter()
            .map(|bundle| {
                let operands;
                (operands, rest) = rest.split_at(bundle.len as usize);
                Bundle {
                    tag: Bytes::new(self.views.alloc_slice_copy(tables.bytes(bundle.tag))),
                    operands: HandleList::new(List::Operands(body, operands, 1).handles(self)),
                }
            });
        Ok(self.views.alloc_slice_fill_iter(bundles))
    }
}

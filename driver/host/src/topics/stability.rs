//! Whether the data layout's answers hold for every tool that may read the output.

use passmill_abi::{Handle, Property};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(crate) fn is_stable(&self, subject: Handle, property: Property) -> Result<bool> {
        let (Entity::Type(ty), Some(layout)) = (self.decode(subject)?, &self.layout) else {
            return Ok(false);
        };
        let tables = self.tables();
        let space = || tables.address_space(tables.scalar_type(ty));
        Ok(match property {
            Property::SIZE_IN_BITS => layout.agree(|it| it.size_in_bits(tables, ty)),
            Property::STORE_SIZE => layout.agree(|it| it.store_size(tables, ty)),
            Property::ALLOC_SIZE | Property::SCALABLE_SIZE => {
                layout.agree(|it| it.alloc_size(tables, ty))
            }
            Property::ALIGNMENT => layout.agree(|it| it.abi_align(tables, ty)),
            Property::PREFERRED_ALIGNMENT => layout.agree(|it| it.preferred_align(tables, ty)),
            Property::FIELD_OFFSETS => tables.struct_body(ty).is_some_and(|body| {
                (0..body.fields.len())
                    .all(|field| layout.agree(|it| it.field_offset(tables, ty, field)))
            }),
            Property::INDEX_WIDTH => layout.agree(|it| Some(it.index_bits(space()?))),
            Property::NON_INTEGRAL => layout.agree(|it| Some(it.is_non_integral(space()?))),
            _ => false,
        })
    }
}

//! The values of function attributes.

use super::context::Context;
use super::report::Checked;
use super::types::Class;
use crate::schema::{packed, string_attribute_readers};
use crate::{AttrData, AttrKind, AttrSet, AttrValue, Tables, Type};

/// Checks what does not depend on the function's type.
pub(super) fn check_values(tables: &Tables, set: AttrSet) -> Checked {
    tables.attrs(set).try_for_each(|attr| match *attr {
        AttrData::String { key, value } => {
            let (key, value) = (tables.bytes(key), tables.bytes(value));
            ensure!(
                tables
                    .dialect
                    .some_read(string_attribute_readers(key, value)),
                "the attribute \"{}\" cannot have the value \"{:.80}\"",
                key.escape_ascii(),
                value.escape_ascii().to_string()
            );
            Ok(())
        }
        AttrData::Known(AttrKind::AllocKind, AttrValue::Number(bits)) => check_alloc_kind(bits),
        AttrData::Known(AttrKind::VScaleRange, AttrValue::Number(bounds)) => {
            let (least, most) = packed::unpair(bounds);
            ensure!(
                most == 0 || least <= most,
                "the minimum of 'vscale_range' is above its maximum"
            );
            Ok(())
        }
        AttrData::Known(..) | AttrData::Unknown(..) => Ok(()),
    })
}

fn check_alloc_kind(bits: u64) -> Checked {
    let count = |words: &[&str]| {
        packed::words_of(packed::ALLOC_KINDS, bits)
            .filter(|word| words.contains(word))
            .count()
    };
    ensure!(
        count(&["alloc", "realloc", "free"]) == 1,
        "'allockind' needs exactly one of 'alloc', 'realloc' and 'free'"
    );
    ensure!(
        count(&["free"]) == 0 || bits.is_power_of_two(),
        "'allockind' can say nothing beside 'free'"
    );
    ensure!(
        count(&["uninitialized", "zeroed"]) <= 1,
        "'allockind' cannot be both 'uninitialized' and 'zeroed'"
    );
    Ok(())
}

impl Context<'_> {
    /// Checks the parameters that an `allocsize` names.
    #[inline(never)]
    pub(super) fn check_alloc_size(&self, set: AttrSet, params: &[Type]) -> Checked {
        let Some(&AttrValue::Number(both)) = self.tables.find_attr(set, AttrKind::AllocSize) else {
            return Ok(());
        };
        let (size, count) = packed::unpair(both);
        for position in [size]
            .into_iter()
            .chain((count != u32::MAX).then_some(count))
        {
            let param = params.get(position as usize);
            ensure!(
                param.is_some_and(|&ty| self.facts(ty).is_scalar(Class::Int)),
                "'allocsize' names parameter {position}, which must be an integer"
            );
        }
        Ok(())
    }
}

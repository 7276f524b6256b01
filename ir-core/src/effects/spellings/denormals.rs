//! `denormal_fpenv(...)`, and the two string attributes that came before it.

use bstr::ByteSlice;

use super::{AttrName, Attrs};
use crate::schema::packed::{DENORMAL_KEYS, DENORMAL_VALUES};
use crate::{Attr, AttrData, AttrKind, AttrValue};

const KIND: AttrKind = AttrKind::DenormalFpEnv;

/// The packed modes of a value such as `preserve-sign,ieee`.
fn parse(value: &[u8]) -> Option<u64> {
    let (results, operands) = value.split_once_str(",").unwrap_or((value, value));
    let mode = |word: &[u8]| {
        DENORMAL_VALUES
            .iter()
            .position(|known| known.as_bytes() == word)
    };
    Some((mode(results)? | mode(operands)? << 2) as u64)
}

fn is_about_denormals(name: AttrName<'_>) -> bool {
    name.kind() == Some(KIND) || DENORMAL_KEYS.map(AttrName::Key).contains(&name)
}

impl Attrs<'_> {
    /// The string attributes that say what a `denormal_fpenv` does.
    fn as_strings(&self, attr: Attr) -> Option<Vec<Attr>> {
        let &AttrData::Known(KIND, AttrValue::Number(packed)) = self.tables.attr(attr) else {
            return None;
        };
        let (general, float) = (packed & 15, packed >> 4);
        let stated = [(general, general != 0), (float, float != general)];
        let spell = |(key, (modes, _)): (&[u8], (u64, bool))| {
            let words = [modes & 3, modes >> 2 & 3].map(|mode| DENORMAL_VALUES[mode as usize]);
            self.string(key, words.join(",").as_bytes())
        };
        let pairs = DENORMAL_KEYS.into_iter().zip(stated);
        Some(
            pairs
                .filter(|(_, (_, is_needed))| *is_needed)
                .map(spell)
                .collect(),
        )
    }

    /// The `denormal_fpenv` that says what the string attributes do, if there are any.
    fn as_keyword(&self) -> Option<Attr> {
        let [general, float] = DENORMAL_KEYS.map(|key| self.value_of(key));
        general.or(float)?;
        let general = general.map_or(Some(0), parse)?;
        let packed = general | float.map_or(Some(general), parse)? << 4;
        Some(
            self.tables
                .intern_attr(AttrData::Known(KIND, AttrValue::Number(packed))),
        )
    }

    pub(super) fn find_denormals(&self, name: AttrName<'_>) -> Option<Attr> {
        if name.kind() == Some(KIND) {
            return self.as_keyword();
        }
        let keyword = is_about_denormals(name).then(|| self.of_kind(KIND))??;
        let mut strings = self.as_strings(keyword)?.into_iter();
        strings.find(|&attr| AttrName::of(self.tables, attr) == name)
    }

    pub(super) fn remove_denormals(&mut self, name: AttrName<'_>) {
        let tables = self.tables;
        if is_about_denormals(name) {
            self.edit_as_strings(|attrs| {
                attrs.list.retain(|&attr| match name.kind() {
                    Some(_) => !is_about_denormals(AttrName::of(tables, attr)),
                    None => AttrName::of(tables, attr) != name,
                });
            });
        }
    }

    /// Adds `attr` if it is about denormals, and tells whether it is.
    pub(super) fn add_denormals(&mut self, attr: Attr) -> bool {
        let name = AttrName::of(self.tables, attr);
        if !is_about_denormals(name) {
            return false;
        }
        self.remove_denormals(name);
        let strings = self.as_strings(attr).unwrap_or_else(|| vec![attr]);
        self.edit_as_strings(|attrs| strings.into_iter().for_each(|attr| attrs.put(attr)));
        true
    }

    /// Runs `edit` on the older spelling, and leaves the one that the module's LLVM writes.
    fn edit_as_strings(&mut self, edit: impl FnOnce(&mut Self)) {
        if let Some(strings) = self.of_kind(KIND).and_then(|attr| self.as_strings(attr)) {
            self.remove_kinds(|kind| kind == KIND);
            strings.into_iter().for_each(|attr| self.put(attr));
        }
        edit(self);
        let tables = self.tables;
        if let Some(keyword) = self
            .as_keyword()
            .filter(|_| tables.dialect.all_read(KIND.versions()))
        {
            (self.list).retain(|&attr| !is_about_denormals(AttrName::of(tables, attr)));
            self.put(keyword);
        }
    }
}

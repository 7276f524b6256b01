//! Finding the rows of a declaration.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Change, Intrinsic, rows};
use crate::schema::Versions;

/// No row has a longer name, so the rest of a long declaration is not searched.
const LONGEST_NAME: usize = 64;

static BY_NAME: LazyLock<FxHashMap<&[u8], &[Intrinsic]>> = LazyLock::new(|| {
    let count = rows::TOPICS.iter().map(|rows| rows.len()).sum();
    let mut by_name = FxHashMap::with_capacity_and_hasher(count, Default::default());
    for topic in rows::TOPICS {
        let groups = topic.chunk_by(|first, second| first.name == second.name);
        by_name.extend(groups.map(|forms| (forms[0].name.as_bytes(), forms)));
    }
    by_name
});

/// The form that `row` took the place of, if it does the same.
pub(super) fn previous(row: &'static Intrinsic) -> Option<&'static Intrinsic> {
    static PREVIOUS: LazyLock<FxHashMap<&Intrinsic, &Intrinsic>> = LazyLock::new(|| {
        let replaced = super::all().filter(|row| !row.own.meets(Versions::LATER));
        let replaced = replaced.filter(|row| row.change != Change::Meaning);
        replaced
            .filter_map(|row| Some((row.next()?.0, row)))
            .collect()
    });
    PREVIOUS.get(row).copied()
}

/// The rows with exactly this name, which lacks `llvm.` and types, oldest first.
pub fn forms(name: impl AsRef<[u8]>) -> &'static [Intrinsic] {
    BY_NAME.get(name.as_ref()).copied().unwrap_or_default()
}

/// The rows that a symbol's name stands for, whatever its type, oldest first. All have one name.
pub fn named(name: &[u8]) -> impl Iterator<Item = &'static Intrinsic> + Clone {
    candidates(name).next().into_iter().flatten()
}

/// For each name of a row that `name` starts with, longest first, the rows that it can stand for.
pub(crate) fn candidates(
    name: &[u8],
) -> impl Iterator<Item = impl Iterator<Item = &'static Intrinsic> + Clone> {
    let name = name.strip_prefix(b"llvm.").unwrap_or_default();
    let ends = (1..=name.len().min(LONGEST_NAME)).rev();
    ends.filter(move |&end| matches!(name.get(end), None | Some(b'.')))
        .map(move |end| {
            let is_whole = end == name.len();
            let forms = forms(&name[..end]).iter();
            forms.filter(move |row| is_whole || row.is_overloaded())
        })
        .filter(|rows| rows.clone().next().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name() {
        for row in super::super::all() {
            assert!(row.name.len() <= LONGEST_NAME);
            assert!(forms(row.name).contains(row), "{}", row.name);
            assert!(row.history().any(|(form, _)| form == row), "{}", row.name);
        }
    }
}

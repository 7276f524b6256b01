//! Finding the rows of a declaration.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Change, Intrinsic, rows};
use crate::schema::Versions;
use crate::{Tables, Type};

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
fn candidates(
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

/// What each LLVM makes of a declaration.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The form that it has: of several that fit, the newest. There is none for a target's
    /// intrinsic, for what is no intrinsic, and for a signature that no LLVM has.
    pub row: Option<&'static Intrinsic>,
    /// The LLVMs that accept a call of it. They may take it for a plain function, which then
    /// fails to link, or even for another intrinsic: to LLVM 10, `sdiv.fix.sat` is `sdiv.fix`.
    pub readers: Versions,
    /// The LLVMs in which it is the intrinsic that it names, or all if the name has no row.
    pub knowers: Versions,
}

/// What each LLVM makes of the function `name`, such as `llvm.smax.i32`, of this type.
pub fn reading(tables: &Tables, name: &[u8], function_type: Type) -> Reading {
    let mut reading = Reading {
        row: None,
        readers: Versions::NONE,
        knowers: Versions::ALL,
    };
    let signature = tables.signature(function_type);
    // The LLVMs that know none of the names so far.
    let mut ignorant = Versions::ALL;
    for (index, rows) in candidates(name).enumerate() {
        let (mut claimants, mut takers) = (Versions::NONE, Versions::NONE);
        for row in rows {
            claimants = claimants | row.knowers();
            let knowers = signature.map_or(Versions::NONE, |it| row.knowers_of(tables, it));
            takers = takers | knowers;
            if index == 0 && knowers != Versions::NONE {
                reading.row = Some(row);
            }
        }
        if index == 0 {
            reading.knowers = takers;
        }
        reading.readers = reading.readers | (takers & ignorant);
        ignorant = ignorant.without(claimants);
    }
    reading.readers = reading.readers | ignorant;
    reading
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

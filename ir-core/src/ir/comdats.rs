//! Comdats.

use rustc_hash::FxHashMap;

use super::{ComdatKind, Str, Symbol, SymbolKind, Tables};

id! {
    /// A comdat.
    Comdat
}

/// `$name = comdat kind`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComdatData {
    /// The name, without the `$`.
    pub name: Str,
    /// The selection kind.
    pub kind: ComdatKind,
}

#[derive(Clone, Default)]
pub(super) struct ComdatTable {
    entries: Vec<ComdatData>,
    /// An erased comdat is missing here.
    by_name: FxHashMap<Str, Comdat>,
}

impl Tables {
    /// The comdats, in module order.
    pub fn comdats(&self) -> impl Iterator<Item = Comdat> + '_ {
        let all = (0..self.comdats.entries.len()).map(Comdat::new);
        all.filter(|&comdat| !self.is_erased_comdat(comdat))
    }

    /// Whether a comdat was erased.
    pub fn is_erased_comdat(&self, comdat: Comdat) -> bool {
        self.comdats.by_name.get(&self.comdat(comdat).name) != Some(&comdat)
    }

    /// Erases a comdat, which no symbol may have any more.
    pub fn erase_comdat(&mut self, comdat: Comdat) {
        if !self.is_erased_comdat(comdat) {
            self.comdats.by_name.remove(&self.comdat(comdat).name);
        }
    }

    /// Renames a comdat. No other may have that name.
    pub fn set_comdat_name(&mut self, comdat: Comdat, name: Str) {
        self.erase_comdat(comdat);
        self.comdats.entries[comdat.index()].name = name;
        self.comdats.by_name.insert(name, comdat);
    }

    /// A comdat's name and kind.
    pub fn comdat(&self, comdat: Comdat) -> ComdatData {
        self.comdats.entries[comdat.index()]
    }

    /// The comdat that a symbol is in. An alias is in that of its target.
    pub fn comdat_of(&self, mut symbol: Symbol) -> Option<Comdat> {
        /// Aliases that have not been verified can form a cycle.
        const MOST_ALIASES: usize = 64;
        for _ in 0..MOST_ALIASES {
            let SymbolKind::Alias(target) = self.symbol(symbol).kind else {
                break;
            };
            let first_operand = |&it: &_| self.const_kind(it).operands().first().copied();
            let base = std::iter::successors(Some(target), first_operand).last()?;
            symbol = self.const_as_symbol(base)?;
        }
        self.symbol(symbol).comdat
    }

    /// The comdat with this index, if there is one.
    pub fn comdat_from_index(&self, index: usize) -> Option<Comdat> {
        (index < self.comdats.entries.len()).then(|| Comdat::new(index))
    }

    /// The comdat called `name`.
    pub fn find_comdat(&self, name: impl AsRef<[u8]>) -> Option<Comdat> {
        self.comdats.by_name.get(&self.find_str(name)?).copied()
    }

    /// Makes the comdat `name` if there is none, and sets its kind.
    pub fn set_comdat(&mut self, name: Str, kind: ComdatKind) -> Comdat {
        let ComdatTable { entries, by_name } = &mut self.comdats;
        let comdat = *by_name.entry(name).or_insert_with(|| {
            entries.push(ComdatData { name, kind });
            Comdat::new(entries.len() - 1)
        });
        entries[comdat.index()].kind = kind;
        comdat
    }
}

//! What a translation did, and where.

use std::borrow::Cow;
use std::fmt::Display;
use std::hash::Hash;

use passmill_ir::map::MapError;
use passmill_ir::verify::Fault;
use passmill_ir::{Body, Inst, MdNode, Module, Symbol, Tables};
use rustc_hash::FxHashMap;

/// What is reported if all debug info has to go.
pub(crate) const INVALID_DEBUG_INFO: &str = "all debug info, which the target would find invalid";

/// What was done about something that the target lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Action {
    /// It was only a promise or a hint.
    Dropped,
    /// It is now said in another way.
    Rewritten,
    /// The target cannot say it, so the module must not be written.
    Refused,
}

/// Where something is. With nothing set, it is the module as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The symbol, or the function of `inst`.
    pub symbol: Option<Symbol>,
    /// The instruction, which may have been erased since.
    pub inst: Option<Inst>,
    /// The metadata node.
    pub node: Option<MdNode>,
    /// Where the input's text has it, in bytes.
    pub offset: Option<u32>,
}

impl Place {
    /// The module as a whole.
    pub const MODULE: Self = Self {
        symbol: None,
        inst: None,
        node: None,
        offset: None,
    };

    /// A symbol's header or initializer.
    pub fn symbol(tables: &Tables, symbol: Symbol) -> Self {
        Self {
            symbol: Some(symbol),
            offset: tables.symbol(symbol).offset,
            ..Self::MODULE
        }
    }

    /// An instruction.
    pub fn inst(body: &Body, inst: Inst) -> Self {
        Self {
            symbol: Some(body.function()),
            inst: Some(inst),
            offset: body.inst_offset(inst),
            node: None,
        }
    }

    pub(crate) fn of_error(module: &Module, error: &MapError) -> Self {
        let body = error.symbol.and_then(|symbol| module.bodies.get(symbol));
        match (body.zip(error.inst), error.symbol) {
            (Some((body, inst)), _) => Self::inst(body, inst),
            (None, Some(symbol)) => Self::symbol(&module.tables, symbol),
            (None, None) => Self::MODULE,
        }
    }

    /// A metadata node.
    pub fn node(tables: &Tables, node: MdNode) -> Self {
        Self {
            node: Some(node),
            offset: tables.md_node_offset(node),
            ..Self::MODULE
        }
    }
}

impl From<&Fault> for Place {
    fn from(fault: &Fault) -> Self {
        Self {
            symbol: fault.symbol,
            inst: fault.inst,
            node: fault.node,
            offset: fault.offset,
        }
    }
}

/// One kind of thing that was done in one symbol, or one refusal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// What was done.
    pub action: Action,
    /// To what, as a noun: `'nneg'`, `an opaque pointer`. For a refusal, the whole cause.
    pub what: Cow<'static, str>,
    /// The first place.
    pub place: Place,
    /// How often.
    pub count: u64,
}

/// What a translation did. Each thread fills its own, and they are merged in module order.
#[derive(Clone, Debug, Default)]
pub struct Report {
    notes: Vec<Note>,
    /// The note that counts each thing in each symbol.
    counters: FxHashMap<(Action, Cow<'static, str>, Option<Symbol>), usize>,
}

impl Report {
    /// Notes that a promise or a hint was left out.
    pub fn dropped(&mut self, what: impl Into<Cow<'static, str>>, place: Place) {
        self.add(Action::Dropped, what, place, 1);
    }

    /// Notes that something is now said in another way.
    pub fn rewritten(&mut self, what: impl Into<Cow<'static, str>>, place: Place) {
        self.add(Action::Rewritten, what, place, 1);
    }

    /// Notes why the module cannot be translated. The stage goes on, to find every such place.
    pub fn refused(&mut self, cause: impl Into<Cow<'static, str>>, place: Place) {
        self.add(Action::Refused, cause, place, 1);
    }

    /// Notes that something was done `count` times, first at `place`.
    pub fn add(
        &mut self,
        action: Action,
        what: impl Into<Cow<'static, str>>,
        place: Place,
        count: u64,
    ) {
        let what = what.into();
        if count == 0 {
            return;
        }
        if action != Action::Refused {
            let key = (action, what.clone(), place.symbol);
            let index = *self.counters.entry(key).or_insert(self.notes.len());
            if let Some(note) = self.notes.get_mut(index) {
                note.count += count;
                return;
            }
        }
        self.notes.push(Note {
            action,
            what,
            place,
            count,
        });
    }

    /// Adds what was done in a later part of the module.
    pub fn merge(&mut self, later: Self) {
        for note in later.notes {
            self.add(note.action, note.what, note.place, note.count);
        }
    }

    /// Everything, by stage and then in module order.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Whether all debug info was left out, because the target would have found it invalid.
    pub fn has_stripped_debug_info(&self) -> bool {
        (self.notes.iter()).any(|note| note.what == INVALID_DEBUG_INFO)
    }

    /// Each place that the target cannot say.
    pub fn refusals(&self) -> impl Iterator<Item = &Note> {
        (self.notes.iter()).filter(|note| note.action == Action::Refused)
    }

    /// Whether the translation failed.
    pub fn is_refused(&self) -> bool {
        self.refusals().next().is_some()
    }
}

/// Counts by a small key, for what is too frequent to be put in words each time.
pub(crate) struct Tally<K> {
    positions: FxHashMap<K, usize>,
    entries: Vec<(K, Place, u64)>,
}

impl<K: Copy + Eq + Hash> Tally<K> {
    pub(crate) fn new() -> Self {
        Self {
            positions: FxHashMap::default(),
            entries: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn count(&mut self, key: K, place: impl FnOnce() -> Place) {
        let position = *self.positions.entry(key).or_insert(self.entries.len());
        match self.entries.get_mut(position) {
            Some((.., count)) => *count += 1,
            None => self.entries.push((key, place(), 1)),
        }
    }

    /// Each key with its first place and its count, in the order in which they came.
    pub(crate) fn into_entries(self) -> Vec<(K, Place, u64)> {
        self.entries
    }
}

/// An action and its object, which have no place yet.
pub(crate) type Deed = (Action, Cow<'static, str>);

/// A keyword as a message shows it.
pub(crate) fn quoted(keyword: impl Display) -> Cow<'static, str> {
    format!("'{keyword}'").into()
}

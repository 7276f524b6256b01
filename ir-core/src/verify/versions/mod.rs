//! Whether the module's LLVM reads all that the module holds.
//!
//! These checks ask the schema which LLVMs read each thing. Nearly always all that can be the
//! module's do, and then there is nothing to note.

mod instructions;
mod shared;
mod symbols;

use std::fmt::Display;

use rustc_hash::FxHashSet;

use super::Fault;
use super::context::Context;
use super::report::Problem;
use crate::Dialect;
use crate::schema::{Feature, Versions};
pub(super) use shared::Shared;

/// Which of the LLVMs that can be the module's read what was verified.
#[derive(Clone, Debug)]
pub struct Readers {
    /// Those that the dialect allows.
    candidates: Versions,
    /// Those that read all but what is in `unread`.
    fitting: Versions,
    /// What none of them reads, in module order: the first place of each such thing.
    pub unread: Vec<Unread>,
    /// Their messages, unless every place is wanted.
    messages: Option<FxHashSet<String>>,
    /// What last narrowed `fitting`, to blame if another part of the module needs other LLVMs.
    limit: Option<Unread>,
}

/// Something that the module's LLVM does not read.
#[derive(Clone, Debug)]
pub struct Unread {
    /// What and where it is.
    pub fault: Fault,
    /// The LLVMs that do.
    pub versions: Versions,
}

impl Readers {
    pub(super) fn new(context: &Context) -> Self {
        let candidates = context.tables.dialect.readers();
        Self {
            candidates,
            fitting: candidates,
            unread: Vec::new(),
            messages: (!context.wants_every_place).then(FxHashSet::default),
            limit: None,
        }
    }

    /// Leaves only the LLVMs in `dialect` that read all, if some do.
    pub fn narrow(&self, dialect: &mut Dialect) {
        if self.fitting != self.candidates
            && self
                .unread
                .iter()
                .all(|unread| unread.versions == Versions::LATER)
            && let Some((first, last)) = self.fitting.first().zip(self.fitting.last())
        {
            (dialect.min_llvm, dialect.max_llvm) = (first, last);
        }
    }

    /// Whether something that these LLVMs read needs no note.
    #[inline]
    pub(super) fn all_read(&self, versions: impl Into<Versions>) -> bool {
        versions.into().covers(self.candidates)
    }

    /// Notes that only these LLVMs read `what`. Its text is made only if that is news.
    #[inline]
    pub(super) fn note(&mut self, versions: Versions, what: impl Display, place: Place<'_>) {
        if !self.all_read(versions) {
            self.note_limit(versions, &what, place);
        }
    }

    /// Notes a feature if it is used.
    #[inline]
    pub(super) fn note_if(&mut self, is_used: bool, feature: Feature, place: Place<'_>) {
        if is_used {
            self.note(feature.versions(), feature.keyword(), place);
        }
    }

    #[cold]
    fn note_limit(&mut self, versions: Versions, what: &dyn Display, place: Place<'_>) {
        if versions.covers(self.fitting) {
            return;
        }
        let fault = place(match versions {
            Versions::NONE => invalid!("{what} has parts that no one LLVM reads"),
            Versions::LATER => {
                invalid!("{what} is not known to any LLVM up to {}", Versions::NEWEST)
            }
            _ => invalid!("{what} needs {versions}"),
        });
        let unread = Unread { fault, versions };
        match versions.meets(self.fitting) {
            true => (self.fitting, self.limit) = (self.fitting & versions, Some(unread)),
            false => self.add(unread),
        }
    }

    fn add(&mut self, unread: Unread) {
        if (self.messages.as_mut()).is_none_or(|told| told.insert(unread.fault.message.clone())) {
            self.unread.push(unread);
        }
    }

    /// Whether nothing was noted.
    pub(super) fn is_blank(&self) -> bool {
        self.fitting == self.candidates && self.unread.is_empty()
    }

    /// Adds what was found in a later part of the module.
    pub(super) fn merge(&mut self, later: Self) {
        match later.limit {
            Some(limit) if !later.fitting.meets(self.fitting) => self.add(limit),
            _ => self.fitting &= later.fitting,
        }
        later.unread.into_iter().for_each(|unread| self.add(unread));
    }
}

/// Says where a problem is.
pub(super) type Place<'a> = &'a dyn Fn(Problem) -> Fault;

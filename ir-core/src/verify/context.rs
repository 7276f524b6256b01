//! What is worked out once and then shared by all checks.

use std::fmt::{self, Display};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use super::attributes::AttrFacts;
use super::constants::ConstTable;
use super::debug_info::Scopes;
use super::intrinsics::Callee;
use super::report::Checked;
use super::types::TypeFacts;
use super::versions::Shared;
use crate::text::Printer;
use crate::{MdNode, Module, Str, Symbol, Tables, Type};

pub(super) struct Context<'a> {
    pub(super) module: &'a Module,
    pub(super) tables: &'a Tables,
    pub(super) types: Vec<TypeFacts>,
    pub(super) attr_sets: Vec<AttrFacts>,
    pub(super) callees: Vec<Callee>,
    pub(super) constants: ConstTable,
    pub(super) scopes: Scopes,
    pub(super) versions: Option<Shared>,
    /// The id of `tbaa`, which most loads and stores have.
    pub(super) tbaa: Option<Str>,
    /// Whether to tell all places of what the module's LLVM does not read, and not only the first.
    pub(super) wants_every_place: bool,
    /// For each node, a bit for each [`List`] that it was found to be.
    lists: OnceLock<Vec<AtomicU8>>,
}

/// Metadata of any length, which many instructions may share.
#[derive(Clone, Copy)]
pub(super) enum List {
    AliasScopes,
    AccessGroups,
    Range,
    MemoryProfile,
    CallStack,
}

impl<'a> Context<'a> {
    pub(super) fn new(module: &'a Module) -> Self {
        let tables = &module.tables;
        let symbols = (0..tables.symbol_count()).map(Symbol::new);
        let mut context = Self {
            module,
            tables,
            types: TypeFacts::of_all(tables),
            attr_sets: tables
                .attr_sets()
                .map(|set| AttrFacts::of(tables, set))
                .collect(),
            callees: symbols.map(|symbol| Callee::of(tables, symbol)).collect(),
            constants: ConstTable::default(),
            scopes: Scopes::new(tables),
            versions: Shared::of(tables),
            tbaa: tables.find_str("tbaa"),
            wants_every_place: false,
            lists: OnceLock::new(),
        };
        context.constants = ConstTable::new(&context);
        context
    }

    #[inline]
    pub(super) fn facts(&self, ty: Type) -> &TypeFacts {
        &self.types[ty.index()]
    }

    /// Runs `check`, which must depend on nothing but `node`, unless that has passed it before.
    pub(super) fn check_once(
        &self,
        node: MdNode,
        list: List,
        check: impl FnOnce() -> Checked,
    ) -> Checked {
        let unseen = || (0..self.tables.md_node_count()).map(|_| AtomicU8::new(0));
        let passed = &self.lists.get_or_init(|| unseen().collect())[node.index()];
        let bit = 1 << list as u8;
        if passed.load(Ordering::Relaxed) & bit == 0 {
            check()?;
            passed.fetch_or(bit, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Checks that `what` has the type that it must have.
    #[inline]
    pub(super) fn expect_type(&self, what: impl Display, found: Type, expected: Type) -> Checked {
        ensure!(
            found == expected,
            "{what} has type {}, but must have type {}",
            self.show(found),
            self.show(expected)
        );
        Ok(())
    }

    /// A type as a message shows it.
    pub(super) fn show(&self, ty: Type) -> Excerpt {
        Excerpt(Printer::new(self.tables).ty(ty))
    }

    /// A symbol as a message shows it.
    pub(super) fn show_symbol(&self, symbol: Symbol) -> Excerpt {
        Excerpt::of_name('@', self.tables.symbol_name_bytes(symbol))
    }
}

/// ASCII text from the module, which is shown in quotes and cut short if it is long.
pub(super) struct Excerpt(pub(super) String);

impl Excerpt {
    pub(super) fn of_name(sigil: char, name: &[u8]) -> Self {
        Self(format!(
            "{sigil}{}",
            if name.is_empty() {
                &b"<unnamed>"[..]
            } else {
                name
            }
            .escape_ascii()
        ))
    }
}

impl Display for Excerpt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const LONGEST: usize = 120;
        write!(
            formatter,
            "'{:.LONGEST$}{}'",
            self.0,
            if self.0.len() > LONGEST { "..." } else { "" }
        )
    }
}

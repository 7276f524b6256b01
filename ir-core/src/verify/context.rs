//! What is worked out once and then shared by all checks.

use std::fmt::{self, Display};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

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
    /// For each node, whether it was found to be a list of alias scopes. Many calls share one.
    scope_lists: OnceLock<Vec<AtomicBool>>,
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
            scope_lists: OnceLock::new(),
        };
        context.constants = ConstTable::new(&context);
        context
    }

    #[inline]
    pub(super) fn facts(&self, ty: Type) -> &TypeFacts {
        &self.types[ty.index()]
    }

    pub(super) fn is_valid_scope_list(&self, node: MdNode) -> bool {
        (self.scope_lists.get()).is_some_and(|lists| lists[node.index()].load(Ordering::Relaxed))
    }

    pub(super) fn note_valid_scope_list(&self, node: MdNode) {
        let unseen = || {
            (0..self.tables.md_node_count())
                .map(|_| AtomicBool::new(false))
                .collect()
        };
        self.scope_lists.get_or_init(unseen)[node.index()].store(true, Ordering::Relaxed);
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

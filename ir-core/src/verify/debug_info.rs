//! The rules that tie debug locations and variables to the subprograms of functions.

use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Fault;
use super::context::Context;
use super::report::Checked;
use crate::analysis::module_flag;
use crate::map::upgrades::subprogram_around;
use crate::{DiField, DiKind, Md, MdNode, Str, Symbol, Tables};

/// LLVM strips debug info of any other version.
pub const DEBUG_INFO_VERSION: u64 = 3;

/// The `!dbg` attachment of a symbol.
pub(super) fn subprogram_of(tables: &Tables, symbol: Symbol) -> Option<MdNode> {
    let data = tables.symbol(symbol);
    data.function()?;
    data.attachments
        .iter()
        .find(|attachment| attachment.kind == Str::DBG)
        .map(|attachment| attachment.node)
}

/// Finds the subprogram at the end of a chain of locations and scopes. Every node on the way
/// remembers the answer, so that all threads together follow each link about once.
pub(super) struct Scopes {
    /// By node: `UNKNOWN`, `BROKEN`, or one more than the subprogram's index, with
    /// `IS_LOCATION` for a location.
    roots: Vec<AtomicU32>,
}

const UNKNOWN: u32 = 0;
const BROKEN: u32 = u32::MAX;
const IS_LOCATION: u32 = 1 << 31;

impl Scopes {
    pub(super) fn new(tables: &Tables) -> Self {
        Self {
            roots: (0..tables.md_node_count())
                .map(|_| AtomicU32::new(UNKNOWN))
                .collect(),
        }
    }

    /// The subprogram of the function into which a location was last inlined.
    #[inline]
    pub(super) fn root(&self, tables: &Tables, location: MdNode) -> Option<MdNode> {
        // Nothing asks again for most locations, so their answers are not kept.
        let shortcut = tables.md_node(location).as_location().and_then(|it| {
            let own = self.root_as(tables, it.scope, 0)?;
            it.inlined_at
                .map_or(Some(own), |at| self.root_as(tables, at, IS_LOCATION))
        });
        shortcut.or_else(|| self.root_as(tables, location, IS_LOCATION))
    }

    /// The subprogram in which the `scope` of a node lies.
    #[inline]
    pub(super) fn subprogram_around(&self, tables: &Tables, node: MdNode) -> Option<MdNode> {
        let scope = tables.md_node(node).field(DiField::Scope)?.as_node()?;
        self.root_as(tables, scope, 0)
    }

    /// The root of a location if `kind` is `IS_LOCATION`, and of a local scope if it is 0.
    #[inline]
    fn root_as(&self, tables: &Tables, node: MdNode, kind: u32) -> Option<MdNode> {
        let entry = &self.roots[node.index()];
        if entry.load(Ordering::Relaxed) == UNKNOWN {
            self.follow(tables, node);
        }
        let root = entry.load(Ordering::Relaxed);
        (root != BROKEN && root & IS_LOCATION == kind)
            .then(|| MdNode::new((root & !IS_LOCATION) as usize - 1))
    }

    fn follow(&self, tables: &Tables, mut node: MdNode) {
        let mut path = SmallVec::<[MdNode; 8]>::new();
        let root = loop {
            let known = self.roots[node.index()].load(Ordering::Relaxed);
            if known != UNKNOWN {
                break known;
            }
            // On a cycle, the walk sooner or later meets the node at half its length.
            if path.get(path.len() / 2) == Some(&node) {
                break BROKEN;
            }
            path.push(node);
            if tables.md_node(node).is(DiKind::Subprogram) {
                break node.index() as u32 + 1;
            }
            match outer_node(tables, node) {
                Some(outer) => node = outer,
                None => break BROKEN,
            }
        };
        for node in path {
            let root = match tables.md_node(node).is(DiKind::Location) {
                _ if root == BROKEN => BROKEN,
                true => root | IS_LOCATION,
                false => root & !IS_LOCATION,
            };
            self.roots[node.index()].store(root, Ordering::Relaxed);
        }
    }
}

/// The next link from a location or a lexical block, if that is of the right kind.
#[inline]
fn outer_node(tables: &Tables, node: MdNode) -> Option<MdNode> {
    let data = tables.md_node(node);
    match data.debug_kind()? {
        DiKind::Location => {
            let scope = local_scope(tables, node)?;
            match data.field(DiField::InlinedAt) {
                None | Some(Md::Null) => Some(scope),
                Some(at) => at
                    .as_node()
                    .filter(|&at| tables.md_node(at).is(DiKind::Location)),
            }
        }
        DiKind::LexicalBlock | DiKind::LexicalBlockFile => local_scope(tables, node),
        _ => None,
    }
}

/// The `scope` of a node, if that is a subprogram or a block.
#[inline]
fn local_scope(tables: &Tables, node: MdNode) -> Option<MdNode> {
    let scope = tables.md_node(node).field(DiField::Scope)?.as_node()?;
    matches!(
        tables.md_node(scope).debug_kind()?,
        DiKind::Subprogram | DiKind::LexicalBlock | DiKind::LexicalBlockFile
    )
    .then_some(scope)
}

impl Context<'_> {
    pub(super) fn check_symbol_debug_info(&self, symbol: Symbol) -> Checked {
        let (tables, data) = (self.tables, self.tables.symbol(symbol));
        let attached = data
            .attachments
            .iter()
            .filter(|attachment| attachment.kind == Str::DBG);
        for (position, node) in attached
            .map(|attachment| tables.md_node(attachment.node))
            .enumerate()
        {
            if data.function().is_none() {
                ensure_debug!(
                    node.is(DiKind::GlobalVariableExpression),
                    "a variable's !dbg must be a DIGlobalVariableExpression"
                );
                continue;
            }
            ensure_debug!(position == 0, "a function can have only one !dbg");
            ensure_debug!(
                node.is(DiKind::Subprogram),
                "a function's !dbg must be a DISubprogram"
            );
            ensure_debug!(
                node.is_distinct() != tables.is_declaration(symbol),
                "the DISubprogram of a definition must be distinct, and that of a declaration must not"
            );
        }
        Ok(())
    }

    pub(super) fn check_module_debug_info(&self) -> Vec<Fault> {
        let tables = self.tables;
        let mut faults = Vec::new();
        let listed = tables
            .find_named_metadata("llvm.dbg.cu")
            .unwrap_or_default();
        for &unit in listed
            .iter()
            .filter(|&&unit| !tables.md_node(unit).is(DiKind::CompileUnit))
        {
            faults.push(
                strippable!("!llvm.dbg.cu can list only DICompileUnit nodes").at_node(tables, unit),
            );
        }

        if tables.dialect.all_read(DiKind::RETAINED_TYPES) {
            let mut known = FxHashMap::default();
            let lists = listed.iter().flat_map(|&unit| {
                [DiField::Enums, DiField::Globals, DiField::Imports]
                    .map(|name| tables.md_node(unit).field(name)?.as_node())
            });
            let lists: Vec<MdNode> = lists.flatten().collect();
            let mut seen = FxHashSet::default();
            let lists = lists.into_iter().filter(|&list| seen.insert(list));
            let local = (lists.flat_map(|list| tables.md_node(list).operands()))
                .filter_map(Md::as_node)
                .find(|&entry| subprogram_around(tables, entry, &mut known).is_some());
            faults.extend(local.map(|entry| {
                strippable!("a unit cannot list what is local to a function").at_node(tables, entry)
            }));
        }

        let units: FxHashSet<MdNode> = listed.iter().copied().collect();
        let mut owners = FxHashMap::default();
        let mut check = |function: Symbol| {
            let Some(subprogram) = subprogram_of(tables, function) else {
                return Ok(());
            };
            if let Some(other) = owners.insert(subprogram, function) {
                return Err(strippable!(
                    "the function shares its DISubprogram with {}",
                    self.show_symbol(other)
                ));
            }
            let unit = tables
                .md_node(subprogram)
                .field(DiField::Unit)
                .and_then(Md::as_node);
            ensure_debug!(
                unit.is_none_or(|unit| units.contains(&unit)),
                "the unit of the function's DISubprogram is not listed in !llvm.dbg.cu"
            );
            Ok(())
        };
        let definitions = tables
            .symbols()
            .filter(|&symbol| !tables.is_declaration(symbol));
        faults.extend(
            definitions
                .filter_map(|function| Some(check(function).err()?.at_symbol(tables, function))),
        );

        if let Some(&unit) = listed
            .first()
            .filter(|_| module_flag(tables, b"Debug Info Version") != Some(DEBUG_INFO_VERSION))
        {
            faults.push(strippable!("debug info needs the module flag \"Debug Info Version\" with the value {DEBUG_INFO_VERSION}").at_node(tables, unit));
        }
        faults
    }
}

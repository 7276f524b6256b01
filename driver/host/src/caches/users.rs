//! The index from constants to what may use them.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use passmill_ir::{Body, Const, ConstKind, Md, MdNode, Symbol, Tables, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::base::walks::all_insts;

/// Up to this many parts, searching a constant is quicker than keeping a table of them.
const SEARCHED_PARTS: usize = 32;

/// What has, or once had, a constant directly in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum User {
    Body(Symbol),
    Symbol(Symbol),
    Const(Const),
    Node(MdNode),
}

type Positions = SmallVec<[usize; 2]>;

/// From constants to their users. Entering and removing one take constant time.
#[derive(Default)]
pub(crate) struct UserIndex {
    /// Each user with the time at which it was entered. Removing one disturbs the order.
    users: FxHashMap<Const, Vec<(u64, User)>>,
    /// Where each user is in its list.
    edges: FxHashMap<(Const, User), usize>,
    time: u64,
    /// The constants that are entered as users of all their operands.
    expanded: FxHashSet<Const>,
    /// Constants that were found unused, whose other operands may still list them.
    retired: Vec<Const>,
    /// Where the large constants have each of their parts.
    positions: FxHashMap<Const, FxHashMap<Const, Positions>>,
    /// Nodes are many, and are entered only when a constant is replaced or erased.
    has_nodes: bool,
}

impl UserIndex {
    /// The users in the order in which they were entered, which does not depend on threads.
    pub(crate) fn in_order(&self, constant: Const) -> Vec<User> {
        let mut users = self.users.get(&constant).cloned().unwrap_or_default();
        users.sort_by_key(|&(time, _)| time);
        users.into_iter().map(|(_, user)| user).collect()
    }

    pub(crate) fn count(&self, constant: Const) -> usize {
        self.users.get(&constant).map_or(0, Vec::len)
    }

    /// A user by its position, below [`Self::count`]. Removing it moves only a later one.
    pub(crate) fn at(&self, constant: Const, position: usize) -> User {
        self.users[&constant][position].1
    }

    pub(crate) fn remove(&mut self, constant: Const, user: User) {
        let Some(position) = self.edges.remove(&(constant, user)) else {
            return;
        };
        let users = self.users.entry(constant).or_default();
        users.swap_remove(position);
        if let Some(&(_, moved)) = users.get(position) {
            self.edges.insert((constant, moved), position);
        }
        if let User::Const(parent) = user
            && self.expanded.remove(&parent)
        {
            self.retired.push(parent);
        }
    }

    /// Which parts of `parent` are `part`.
    pub(crate) fn positions(&mut self, tables: &Tables, parent: Const, part: Const) -> Positions {
        let parts = parts_of(tables, parent);
        if parts.len() <= SEARCHED_PARTS {
            return (0..parts.len()).filter(|&at| parts[at] == part).collect();
        }
        let table = self.positions.entry(parent).or_insert_with(|| {
            let mut table = FxHashMap::<Const, Positions>::default();
            for (position, &part) in parts.iter().enumerate() {
                table.entry(part).or_default().push(position);
            }
            table
        });
        table.get(&part).cloned().unwrap_or_default()
    }

    /// Enters every node, unless that has been done.
    pub(crate) fn include_nodes(&mut self, tables: &Tables) {
        if !std::mem::replace(&mut self.has_nodes, true) {
            for node in (0..tables.md_node_count()).filter_map(|at| tables.md_node_from_index(at)) {
                self.enter_node(tables, node);
            }
        }
    }

    pub(crate) fn enter(&mut self, tables: &Tables, constant: Const, user: User) {
        if let Entry::Vacant(edge) = self.edges.entry((constant, user)) {
            let users = self.users.entry(constant).or_default();
            edge.insert(users.len());
            users.push((self.time, user));
            self.time += 1;
        }
        let parts = parts_of(tables, constant);
        if !parts.is_empty() && self.expanded.insert(constant) {
            for &part in parts.iter() {
                self.enter(tables, part, User::Const(constant));
            }
        }
    }

    pub(crate) fn enter_operands(&mut self, tables: &Tables, function: Symbol, operands: &[Value]) {
        for constant in operands.iter().filter_map(|&operand| const_in(operand)) {
            self.enter(tables, constant, User::Body(function));
        }
    }

    pub(crate) fn enter_body(&mut self, tables: &Tables, body: &Body) {
        for inst in all_insts(body) {
            self.enter_operands(tables, body.function(), body.operands(inst));
        }
    }

    pub(crate) fn enter_node(&mut self, tables: &Tables, node: MdNode) {
        for operand in tables.md_node(node).operands() {
            if let Md::Const(constant) = operand {
                self.enter(tables, constant, User::Node(node));
            }
        }
    }

    /// Without this, replacing each member of a table would keep the entries of every version.
    pub(crate) fn sweep(&mut self, tables: &Tables) {
        while let Some(parent) = self.retired.pop() {
            if !self.expanded.contains(&parent) {
                self.positions.remove(&parent);
                for &part in parts_of(tables, parent).iter() {
                    self.remove(part, User::Const(parent));
                }
            }
        }
    }
}

/// The constant that an operand is, as a value or as metadata.
fn const_in(operand: Value) -> Option<Const> {
    match operand.kind() {
        ValueKind::Const(constant) | ValueKind::Metadata(Md::Const(constant)) => Some(constant),
        _ => None,
    }
}

/// A constant's operands, of which a `blockaddress` has its function.
fn parts_of(tables: &Tables, constant: Const) -> Cow<'_, [Const]> {
    match tables.const_kind(constant) {
        &ConstKind::BlockAddress { function, .. } => vec![tables.const_symbol(function)].into(),
        kind => kind.operands().into(),
    }
}

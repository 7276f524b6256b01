//! The lists of debug nodes that compile units and subprograms have.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Md, MdKind, MdNode, MdNodeData};
use crate::{DiField, Tables};

/// Going through a list of up to this length again is cheaper than looking it up.
const SHORT: usize = 64;

/// Judges [lists](crate::DiKind::lists). Many nodes may share one, so long ones are remembered.
#[derive(Default)]
pub struct ListCheck(Mutex<FxHashMap<MdNode, bool>>);

impl ListCheck {
    /// The first of a node's lists that has anything but debug nodes.
    #[inline]
    pub fn first_unsound(&self, tables: &Tables, data: &MdNodeData) -> Option<DiField> {
        let mut lists = data.debug_kind()?.lists().iter().copied();
        lists.find(|&name| match data.field(name) {
            None | Some(Md::Null) => false,
            Some(Md::Node(list)) => !self.is_sound(tables, list),
            Some(_) => true,
        })
    }

    fn is_sound(&self, tables: &Tables, list: MdNode) -> bool {
        let data = tables.md_node(list);
        let is_debug_node = |operand: Md| {
            let kind = operand.as_node().map(|node| tables.md_node(node).kind());
            kind.is_some_and(|kind| kind != MdKind::Tuple)
        };
        let judge = || data.kind() == MdKind::Tuple && data.operands().all(is_debug_node);
        match data.fields().len() {
            ..=SHORT => judge(),
            _ => *self.0.lock().entry(list).or_insert_with(judge),
        }
    }
}

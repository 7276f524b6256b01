//! What every name of a module stands for. It is complete before any body is read.

use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::cursor::Name;
use crate::ir::{name_hash, widen};
use crate::schema::{Feature, Versions};
use crate::{AttrSet, Const, MdNode, Symbol, Type};

/// How the reader takes pointer types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum PointerMode {
    /// `T*` is an error.
    Opaque,
    /// `ptr` is an error.
    Typed,
    /// Each is read as it is written. Symbols and allocas have typed pointers.
    Mixed,
    /// `T*` is read as `ptr`.
    #[default]
    Erase,
}

impl PointerMode {
    /// That of a module with typed pointers, if these LLVMs read it.
    pub(super) fn typed(readers: Versions) -> Self {
        match Feature::MixedPointers.versions().covers(readers) {
            true => Self::Mixed,
            false => Self::Typed,
        }
    }

    pub(super) fn is_typed(self) -> bool {
        matches!(self, Self::Typed | Self::Mixed)
    }
}

#[derive(Default)]
pub(super) struct Directory<'s> {
    pub(super) pointer_mode: PointerMode,
    pub(super) program_address_space: u32,
    /// Whether the text is known to be for an LLVM to which the label `0:` is a name.
    pub(super) lacks_numbered_labels: bool,
    pub(super) types: NameMap<NamedType>,
    /// A symbol's index is its position among the symbols in the file.
    pub(super) symbols: NameMap<Symbol>,
    pub(super) symbol_count: usize,
    pub(super) nodes: NodeNumbers,
    pub(super) node_count: usize,
    pub(super) groups: FxHashMap<u32, AttrSet>,
    /// The intrinsics that are called but not declared.
    pub(super) implicit: Mutex<FxHashMap<Vec<u8>, ImplicitIntrinsic>>,
    /// Each `blockaddress`, with a stand-in for its block, and where it is first.
    pub(super) block_addresses: Mutex<FxHashMap<BlockKey<'s>, (Const, usize)>>,
}

pub(super) type BlockKey<'s> = (Symbol, Name<'s>, Type);

/// What `%name` stands for: a struct, or any other type for which it is only an alias.
#[derive(Clone, Copy)]
pub(super) struct NamedType {
    pub(super) ty: Type,
    /// How deeply an alias's type is nested.
    pub(super) height: u32,
    /// How long an alias's type is when the aliases in it are spelled out.
    pub(super) expanded_len: usize,
}

#[derive(Clone, Copy)]
pub(super) struct ImplicitIntrinsic {
    pub(super) symbol: Symbol,
    pub(super) first_call: usize,
    pub(super) function_type: Type,
}

pub(super) struct NameMap<T> {
    named: HashTable<(Box<[u8]>, T)>,
    numbered: FxHashMap<u32, T>,
    next_number: u32,
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self {
            named: HashTable::new(),
            numbered: FxHashMap::default(),
            next_number: 0,
        }
    }
}

#[inline]
fn hash_of(name: &[u8]) -> u64 {
    widen(name_hash(name))
}

impl<T: Copy> NameMap<T> {
    #[inline]
    pub(super) fn get(&self, name: &Name<'_>) -> Option<T> {
        match name {
            Name::Number(number) => self.numbered.get(number).copied(),
            Name::Text(text) => {
                (self.named.find(hash_of(text), |it| *it.0 == **text)).map(|it| it.1)
            }
        }
    }

    pub(super) fn reserve(&mut self, count: usize) {
        self.named.reserve(count, |it| hash_of(&it.0));
    }

    /// Whether the name was free.
    pub(super) fn insert(&mut self, name: &Name<'_>, value: T) -> bool {
        let number = match name {
            Name::Text(text) if !text.is_empty() => {
                let is_free = self.get(name).is_none();
                if is_free {
                    let entry = ((**text).into(), value);
                    (self.named).insert_unique(hash_of(text), entry, |it| hash_of(&it.0));
                }
                return is_free;
            }
            Name::Text(_) => self.next_number,
            &Name::Number(number) => number,
        };
        self.next_number = number.saturating_add(1);
        self.numbered.insert(number, value).is_none()
    }
}

/// The node that each `!N` stands for.
#[derive(Default)]
pub(super) struct NodeNumbers {
    /// The numbers below this are their nodes' indexes, and need no table.
    in_order: u32,
    dense: Vec<Option<MdNode>>,
    /// Holds the numbers that are too high for a table as long as the module has nodes.
    sparse: FxHashMap<u32, MdNode>,
}

impl NodeNumbers {
    pub(super) fn for_count(count: usize) -> Self {
        Self {
            dense: vec![None; 2 * count],
            ..Self::default()
        }
    }

    pub(super) fn in_order(count: usize) -> Self {
        Self {
            in_order: count as u32,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn get(&self, number: u32) -> Option<MdNode> {
        if number < self.in_order {
            return Some(MdNode::new(number as usize));
        }
        match self.dense.get(number as usize) {
            Some(node) => *node,
            None => self.sparse.get(&number).copied(),
        }
    }

    /// Whether the number was free.
    pub(super) fn insert(&mut self, number: u32, node: MdNode) -> bool {
        match self.dense.get_mut(number as usize) {
            Some(slot) => slot.replace(node).is_none(),
            None => self.sparse.insert(number, node).is_none(),
        }
    }
}

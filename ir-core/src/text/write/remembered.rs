//! The text of what is printed again and again, such as types, constants and attributes.

use crate::{AttrSet, Const, Flags, MdNode, Opcode, Predicate, Type};

/// Most texts are shorter, and a copy of a fixed length needs no call.
const COPIED_LEN: usize = 32;
/// Keeps the memory small, and the work linear for types inside types.
const MAX_LEN: usize = 256;
const MAX_TOTAL_LEN: usize = 1 << 17;
const MAX_SLOTS: usize = 1 << 12;

/// Something whose text is kept.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Type(Type),
    Attrs(AttrSet),
    Const(Const),
    TypedConst(Const),
    /// A node that is printed where it is used.
    Node(MdNode),
    /// The keywords that an instruction starts with.
    Keywords {
        opcode: Opcode,
        flags: Flags,
        predicate: Option<Predicate>,
        is_atomic: bool,
    },
}

impl Key {
    /// A number that no other has, and that is not 0.
    #[inline(always)]
    fn pack(self) -> u64 {
        let (tag, rest) = match self {
            Self::Type(ty) => (1, ty.index() as u64),
            Self::Attrs(set) => (2, set.index() as u64),
            Self::Const(constant) => (3, constant.index() as u64),
            Self::TypedConst(constant) => (4, constant.index() as u64),
            Self::Node(node) => (5, node.index() as u64),
            Self::Keywords {
                opcode,
                flags,
                predicate,
                is_atomic,
            } => {
                let predicate = predicate.map_or(Predicate::ALL.len() as u64, |it| it as u64);
                let words = u64::from(flags.bits()) << 16 | predicate << 8 | opcode as u64;
                (6, words << 1 | u64::from(is_atomic))
            }
        };
        rest << 3 | tag
    }
}

/// Each key has one slot, which the last key that wants it gets.
#[derive(Default)]
pub(super) struct Remembered {
    /// None, or a power of two.
    slots: Box<[Slot]>,
    /// It ends with enough padding for a copy.
    text: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    start: u32,
    len: u32,
}

impl Remembered {
    /// One of a size that suits so many lines. The default one keeps nothing.
    pub(super) fn for_lines(lines: usize) -> Self {
        let count = (4 * lines).next_power_of_two().min(MAX_SLOTS);
        Self {
            slots: vec![Slot::default(); count].into(),
            text: Vec::with_capacity(8 * count),
        }
    }

    #[inline(always)]
    fn position(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 52) as usize & self.slots.len().wrapping_sub(1)
    }

    /// Appends the text of `key` if it is kept, and says whether it is.
    #[inline(always)]
    pub(super) fn print(&self, key: Key, out: &mut Vec<u8>) -> bool {
        let key = key.pack();
        let Some(slot) = (self.slots.get(self.position(key))).filter(|slot| slot.key == key) else {
            return false;
        };
        let (start, len) = (slot.start as usize, slot.len as usize);
        if len <= COPIED_LEN {
            let end = out.len() + len;
            out.extend_from_slice(&self.text[start..start + COPIED_LEN]);
            out.truncate(end);
        } else {
            out.extend_from_slice(&self.text[start..start + len]);
        }
        true
    }

    pub(super) fn keep(&mut self, key: Key, text: &[u8]) {
        if self.slots.is_empty() || text.len() > MAX_LEN {
            return;
        }
        if self.text.len() > MAX_TOTAL_LEN {
            self.slots.fill(Slot::default());
            self.text.clear();
        }
        let (key, start) = (key.pack(), self.text.len().saturating_sub(COPIED_LEN));
        self.text.truncate(start);
        self.text.extend_from_slice(text);
        self.text.extend_from_slice(&[0; COPIED_LEN]);
        self.slots[self.position(key)] = Slot {
            key,
            start: start as u32,
            len: text.len() as u32,
        };
    }
}

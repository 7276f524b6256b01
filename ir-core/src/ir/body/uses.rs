//! Use lists: a circular, doubly linked list through the operand slots that hold each value.

use rustc_hash::FxHashMap;

use super::{ABSENT, Body};
use crate::{Inst, Value, ValueKind};

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The instruction, which may be unplaced or a metadata wrapper.
    pub user: Inst,
    /// The position among its operands.
    pub index: usize,
}

#[derive(Clone, Copy)]
struct Link {
    user: Inst,
    prev: u32,
    next: u32,
}

#[derive(Clone, Default)]
pub(super) struct UseLists {
    /// By operand slot.
    links: Vec<Link>,
    /// The first slot of each instruction's, parameter's and block's list.
    local_heads: [Vec<u32>; 3],
    shared_heads: FxHashMap<Value, u32>,
}

/// Which of `local_heads` a value is in, and where.
fn local_position(value: Value) -> Option<(usize, usize)> {
    match value.kind() {
        ValueKind::Inst(inst) => Some((0, inst.index())),
        ValueKind::Arg(arg) => Some((1, arg.index())),
        ValueKind::Block(block) => Some((2, block.index())),
        ValueKind::Const(_) | ValueKind::Metadata(_) => None,
    }
}

impl UseLists {
    fn head(&self, value: Value) -> Option<u32> {
        let head = match local_position(value) {
            Some((table, index)) => self.local_heads[table].get(index),
            None => self.shared_heads.get(&value),
        };
        head.copied().filter(|&head| head != ABSENT)
    }

    fn head_mut(&mut self, value: Value) -> &mut u32 {
        let Some((table, index)) = local_position(value) else {
            return self.shared_heads.entry(value).or_insert(ABSENT);
        };
        let heads = &mut self.local_heads[table];
        if heads.len() <= index {
            heads.resize(index + 1, ABSENT);
        }
        &mut heads[index]
    }

    pub(super) fn link(&mut self, slot: usize, value: Value, user: Inst) {
        let this = slot as u32;
        let mut link = Link {
            user,
            prev: this,
            next: this,
        };
        if self.links.len() <= slot {
            self.links.resize(slot + 1, link);
        }
        match self.head_mut(value) {
            head @ &mut ABSENT => *head = this,
            &mut head => {
                let tail = std::mem::replace(&mut self.links[head as usize].prev, this);
                self.links[tail as usize].next = this;
                (link.prev, link.next) = (tail, head);
            }
        }
        self.links[slot] = link;
    }

    pub(super) fn unlink(&mut self, slot: usize, value: Value) {
        let Link { prev, next, .. } = self.links[slot];
        self.links[prev as usize].next = next;
        self.links[next as usize].prev = prev;
        let head = self.head_mut(value);
        if *head as usize == slot {
            *head = if next as usize == slot { ABSENT } else { next };
        }
    }
}

impl Body {
    /// The operands in this body that are `value`, oldest first. A constant inside another
    /// constant is not a use.
    ///
    /// The first call builds the lists of the whole body.
    pub fn uses<V: Into<Value>>(&self, value: V) -> impl Iterator<Item = Use> + use<'_, V> {
        let lists = self.use_lists();
        let head = lists.head(value.into());
        let next = move |&slot: &u32| {
            Some(lists.links[slot as usize].next).filter(|&next| Some(next) != head)
        };
        std::iter::successors(head, next).map(move |slot| {
            let user = lists.links[slot as usize].user;
            Use {
                user,
                index: slot as usize - self.slots(user).start,
            }
        })
    }

    /// Whether anything in this body uses `value`, metadata included.
    pub fn has_uses(&self, value: impl Into<Value>) -> bool {
        self.use_lists().head(value.into()).is_some()
    }

    /// Makes every use of `old` in this body, in metadata too, a use of `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        let uses: smallvec::SmallVec<[Use; 8]> = self.uses(old).collect();
        for used in uses {
            self.set_operand(used.user, used.index, new);
        }
    }

    fn use_lists(&self) -> &UseLists {
        self.use_lists.get_or_init(|| {
            let mut lists = Box::<UseLists>::default();
            lists.links.reserve(self.pool.len());
            for inst in (0..self.insts.len()).map(Inst::new) {
                self.slots(inst)
                    .for_each(|slot| lists.link(slot, self.pool[slot], inst));
            }
            lists
        })
    }
}

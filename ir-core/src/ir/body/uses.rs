//! Use lists: a circular, doubly linked list through the operand slots that hold each value.

use hashbrown::HashTable;

use super::{ABSENT, Body};
use crate::ir::{run_hash, widen};
use crate::{Inst, Value};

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
    /// The first slot of each instruction's, parameter's and block's list, by [`Value::slot`].
    local_heads: [Vec<u32>; 3],
    /// The same for constants and metadata.
    shared_heads: HashTable<(Value, u32)>,
}

/// Constants that are made one after the other are mostly used so too.
#[inline]
fn hash_of(value: Value) -> u64 {
    let (table, index) = value.slot();
    widen(run_hash(&(index >> 4 << 3 | table), index as u8))
}

impl UseLists {
    fn of(body: &Body) -> Self {
        let lens = [body.insts.len(), body.args.len(), body.blocks.len()];
        let mut lists = Self {
            links: Vec::with_capacity(body.pool.len()),
            local_heads: lens.map(|len| vec![ABSENT; len]),
            // Most constants are used several times.
            shared_heads: HashTable::with_capacity(lens[0] / 8),
        };
        for inst in (0..body.insts.len()).map(Inst::new) {
            for slot in body.slots(inst) {
                lists.link(slot, body.pool[slot], inst);
            }
        }
        lists
    }

    #[inline]
    fn head(&self, value: Value) -> Option<u32> {
        let (table, index) = value.slot();
        let head = match self.local_heads.get(table) {
            Some(heads) => heads.get(index),
            None => (self.shared_heads.find(hash_of(value), |it| it.0 == value)).map(|it| &it.1),
        };
        head.copied().filter(|&head| head != ABSENT)
    }

    #[inline(always)]
    fn head_mut(&mut self, value: Value) -> &mut u32 {
        let (table, index) = value.slot();
        let Some(heads) = self.local_heads.get_mut(table) else {
            let (is_match, hash) = (|it: &(Value, _)| it.0 == value, hash_of(value));
            let entry = self.shared_heads.entry(hash, is_match, |it| hash_of(it.0));
            return &mut entry.or_insert((value, ABSENT)).into_mut().1;
        };
        if heads.len() <= index {
            heads.resize(index + 1, ABSENT);
        }
        &mut heads[index]
    }

    #[inline(always)]
    pub(super) fn link(&mut self, slot: usize, value: Value, user: Inst) {
        let this = slot as u32;
        let mut link = Link {
            user,
            prev: this,
            next: this,
        };
        match self.head_mut(value) {
            head @ &mut ABSENT => *head = this,
            &mut head => {
                let tail = std::mem::replace(&mut self.links[head as usize].prev, this);
                self.links[tail as usize].next = this;
                (link.prev, link.next) = (tail, head);
            }
        }
        match self.links.get_mut(slot) {
            Some(old) => *old = link,
            None => self.links.resize(slot + 1, link),
        }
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
    #[inline]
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
    #[inline]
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

    /// Whether the lists are built, so that [`uses`](Self::uses) costs only what it finds.
    pub(crate) fn has_use_lists(&self) -> bool {
        self.use_lists.get().is_some()
    }

    #[inline]
    fn use_lists(&self) -> &UseLists {
        self.use_lists.get_or_init(|| Box::new(UseLists::of(self)))
    }
}

//! Passes on, in order, the parts that threads print in any order.

use std::collections::BTreeMap;
use std::io;

/// Whichever thread hands in the part that is due writes it, while that is still in its cache.
pub(super) struct Queue<'a> {
    out: &'a mut (dyn io::Write + Send),
    /// The position of the part that is due.
    due: usize,
    /// The parts that are done early.
    waiting: BTreeMap<usize, Vec<u8>>,
    spare: Vec<Vec<u8>>,
    /// Nothing is written after an error.
    pub(super) result: io::Result<()>,
}

impl<'a> Queue<'a> {
    pub(super) fn new(out: &'a mut (dyn io::Write + Send)) -> Self {
        Self {
            out,
            due: 0,
            waiting: BTreeMap::new(),
            spare: Vec::new(),
            result: Ok(()),
        }
    }

    /// Takes the part at `position`, and gives an empty buffer unless writing has failed.
    pub(super) fn hand_in(&mut self, position: usize, part: Vec<u8>) -> Option<Vec<u8>> {
        self.waiting.insert(position, part);
        while self.result.is_ok()
            && let Some(mut part) = self.waiting.remove(&self.due)
        {
            self.result = self.out.write_all(&part);
            self.due += 1;
            part.clear();
            self.spare.push(part);
        }
        (self.result.is_ok()).then(|| self.spare.pop().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_come_out_in_order_until_a_write_fails() {
        let mut room = [0; 3];
        let mut out = &mut room[..];
        let mut queue = Queue::new(&mut out);
        for (position, part) in [(2, "c"), (0, "a"), (4, "e"), (1, "b")] {
            assert_eq!(queue.hand_in(position, part.into()), Some(Vec::new()));
        }
        assert_eq!(queue.hand_in(3, "d".into()), None);
        assert_eq!(queue.result.unwrap_err().kind(), io::ErrorKind::WriteZero);
        assert_eq!(&room, b"abc");
    }
}

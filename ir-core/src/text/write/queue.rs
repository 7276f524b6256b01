//! Passes on, in order, the parts that threads print in any order.

use std::collections::BTreeMap;
use std::io;

use parking_lot::{Mutex, MutexGuard};

/// With more parts waiting, threads print no further ahead of a slow output.
const MOST_WAITING: usize = 8;

/// Whichever thread hands in the part that is due writes it, while that is still in its cache. If
/// another is writing, it leaves the part to that one and prints on.
pub(super) struct Queue<'a> {
    parts: Mutex<Parts>,
    out: Mutex<&'a mut (dyn io::Write + Send)>,
}

#[derive(Default)]
struct Parts {
    /// The position of the part that is due.
    due: usize,
    /// The parts that are done and not yet written.
    waiting: BTreeMap<usize, Vec<u8>>,
    spare: Vec<Vec<u8>>,
    /// Nothing is written after an error.
    error: Option<io::Error>,
}

impl Parts {
    fn take_due(&mut self) -> Option<Vec<u8>> {
        let part = self.waiting.remove(&self.due)?;
        self.due += 1;
        Some(part)
    }
}

impl<'a> Queue<'a> {
    pub(super) fn new(out: &'a mut (dyn io::Write + Send)) -> Self {
        Self {
            parts: Mutex::default(),
            out: Mutex::new(out),
        }
    }

    /// Takes the part at `position`, and gives an empty buffer unless writing has failed.
    pub(super) fn hand_in(&self, position: usize, part: Vec<u8>) -> Option<Vec<u8>> {
        let is_crowded = {
            let mut parts = self.parts.lock();
            parts.waiting.insert(position, part);
            parts.waiting.len() > MOST_WAITING
        };
        let out = (self.out.try_lock()).or_else(|| is_crowded.then(|| self.out.lock()));
        if let Some(mut out) = out {
            self.write_due(*out);
        }
        let mut parts = self.parts.lock();
        (parts.error.is_none()).then(|| parts.spare.pop().unwrap_or_default())
    }

    /// Writes what came in just as the last writer left.
    pub(super) fn finish(self) -> io::Result<()> {
        self.write_due(*self.out.lock());
        self.parts.into_inner().error.map_or(Ok(()), Err)
    }

    fn write_due(&self, out: &mut dyn io::Write) {
        let mut parts = self.parts.lock();
        while parts.error.is_none()
            && let Some(mut part) = parts.take_due()
        {
            parts.error = MutexGuard::unlocked(&mut parts, || out.write_all(&part).err());
            part.clear();
            parts.spare.push(part);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_come_out_in_order_until_a_write_fails() {
        let mut room = [0; 3];
        let mut out = &mut room[..];
        let queue = Queue::new(&mut out);
        for (position, part) in [(2, "c"), (0, "a"), (4, "e"), (1, "b")] {
            assert_eq!(queue.hand_in(position, part.into()), Some(Vec::new()));
        }
        assert_eq!(queue.hand_in(3, "d".into()), None);
        assert_eq!(queue.finish().unwrap_err().kind(), io::ErrorKind::WriteZero);
        assert_eq!(&room, b"abc");
    }

    #[test]
    fn a_part_that_finds_the_output_busy_is_written_at_the_end() {
        let mut out = Vec::new();
        let queue = Queue::new(&mut out);
        let busy = queue.out.lock();
        assert_eq!(queue.hand_in(0, "a".into()), Some(Vec::new()));
        drop(busy);
        queue.finish().unwrap();
        assert_eq!(out, b"a");
    }
}

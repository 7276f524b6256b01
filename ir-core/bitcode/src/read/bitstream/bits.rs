//! Numbers of any width, from the lowest bit of each byte up.

/// A position in some bytes. Past their end it reads zeros, so that only whole records need a check.
#[derive(Clone, Copy)]
pub(in crate::read) struct Bits<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) position: usize,
}

/// Where a number that is too long leaves the position: past the end of any block.
const NOWHERE: usize = usize::MAX / 2;

impl<'a> Bits<'a> {
    pub(in crate::read) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// Whether more was read than there is.
    pub(in crate::read) fn is_past_end(&self) -> bool {
        self.position.div_ceil(8) > self.bytes.len()
    }

    /// At least the next 57 bits.
    #[inline(always)]
    pub(super) fn peek(&self) -> u64 {
        let start = self.position / 8;
        let word = match self.bytes.get(start..start + 8) {
            Some(word) => word.try_into().expect("eight bytes"),
            None => last_word(self.bytes, start),
        };
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    /// A number of at most 32 bits.
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    /// A number in chunks of 2 to 32 bits, whose top bit says that another follows.
    #[inline(always)]
    pub(super) fn vbr(&mut self, width: u32) -> u64 {
        let (word, more) = (self.peek(), 1_u64 << (width - 1));
        // Where one chunk is not enough, two mostly are.
        if width <= 16 && word & more != 0 && word >> width & more == 0 {
            self.position += 2 * width as usize;
            return word & (more - 1) | (word >> width & (more - 1)) << (width - 1);
        }
        let (value, position) = long_vbr(self.bytes, self.position, width);
        self.position = position;
        value
    }

    /// Most fields are such. Their lengths follow no pattern, so up to four chunks take no branch.
    #[inline(always)]
    pub(in crate::read) fn vbr6(&mut self) -> u64 {
        const TOP_BITS: u64 = 0b100000_100000_100000_100000;
        let word = self.peek();
        let ends = !word & TOP_BITS;
        if ends == 0 {
            return self.vbr(6);
        }
        self.position += ends.trailing_zeros() as usize + 1;
        let chunks = word & (ends ^ (ends - 1));
        let pairs = (chunks & 0x1F01F) | (chunks >> 1 & 0x3E03E0);
        (pairs & 0x3FF) | (pairs >> 2 & 0xFFC00)
    }

    /// Goes on to the start of a 32-bit word.
    pub(super) fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> [u8; 8] {
    let (rest, mut word) = (bytes.get(start..).unwrap_or_default(), [0; 8]);
    word[..rest.len()].copy_from_slice(rest);
    word
}

/// The number and the position after it. Taking no reference lets callers keep theirs in a register.
#[inline(never)]
fn long_vbr(bytes: &[u8], position: usize, width: u32) -> (u64, usize) {
    let mut bits = Bits { bytes, position };
    let more = 1 << (width - 1);
    let (mut value, mut shift) = (0, 0);
    while shift < u64::BITS {
        let chunk = bits.fixed(width);
        value |= (chunk & !more) << shift;
        if chunk & more == 0 {
            return (value, bits.position);
        }
        shift += width - 1;
    }
    (0, NOWHERE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_agree_with_the_loop() {
        let mut random = fastrand::Rng::with_seed(6);
        let bytes: Vec<u8> = (0..4096).map(|_| random.u8(..) | random.u8(..)).collect();
        for position in 0..bytes.len() * 8 + 70 {
            let mut bits = Bits {
                bytes: &bytes,
                position,
            };
            assert_eq!((bits.vbr6(), bits.position), long_vbr(&bytes, position, 6));
            let width = random.u32(2..=32);
            bits.position = position;
            assert_eq!(
                (bits.vbr(width), bits.position),
                long_vbr(&bytes, position, width)
            );
        }
    }
}

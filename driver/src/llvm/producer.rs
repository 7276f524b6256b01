//! Which LLVM wrote a bitcode file, from the identification block at its start.

/// The first bytes of a bitstream of LLVM IR.
const MAGIC: &[u8] = b"BC\xc0\xde";

/// The first bytes of the wrapper that Darwin targets put around the bitstream.
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

const ENTER_SUBBLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED_RECORD: u32 = 3;
const IDENTIFICATION_BLOCK: u32 = 13;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

pub(super) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// The major version in a producer string such as `LLVM16.0.6`. Forks may state none.
pub(super) fn version(bitcode: &[u8]) -> Option<u32> {
    super::leading_number(producer(bitcode)?.strip_prefix("LLVM")?)
}

fn producer(mut bytes: &[u8]) -> Option<String> {
    if bytes.starts_with(WRAPPER_MAGIC) {
        let offset = u32::from_le_bytes(*bytes.get(8..)?.first_chunk()?);
        bytes = bytes.get(offset as usize..)?;
    }
    let mut bits = Bits {
        bytes: bytes.strip_prefix(MAGIC)?,
        at: 0,
    };
    if bits.fixed(2)? != ENTER_SUBBLOCK || bits.variable(8)? != IDENTIFICATION_BLOCK {
        return None;
    }
    let id_width = bits.variable(4)?.min(32);
    // The block's length in words follows, aligned.
    bits.at = bits.at.next_multiple_of(32) + 32;

    let mut id = bits.fixed(id_width)?;
    if id == DEFINE_ABBREVIATION {
        // LLVM defines [literal code, array, char6], and uses it if the string allows.
        for _ in 0..bits.variable(5)? {
            match bits.fixed(1)? {
                1 => bits.variable(8)?,
                _ => bits.fixed(3)?,
            };
        }
        id = bits.fixed(id_width)?;
    }
    if id == UNABBREVIATED_RECORD {
        let _code = bits.variable(6)?;
    }
    let length = bits.variable(6)?.min(64);
    let mut character = || match id {
        UNABBREVIATED_RECORD => char::from_u32(bits.variable(6)?),
        _ => Some(CHAR6[bits.fixed(6)? as usize].into()),
    };
    (0..length).map(|_| character()).collect()
}

struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Bits<'_> {
    fn fixed(&mut self, width: u32) -> Option<u32> {
        (0..width).try_fold(0, |value, shift| {
            let bit = self.bytes.get(self.at / 8)? >> (self.at % 8) & 1;
            self.at += 1;
            Some(value | u32::from(bit) << shift)
        })
    }

    /// A number in chunks of `width` bits, whose top bit says that another follows.
    fn variable(&mut self, width: u32) -> Option<u32> {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..32).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return Some(value);
            }
        }
        None
    }
}

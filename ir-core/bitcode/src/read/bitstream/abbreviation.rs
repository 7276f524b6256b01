//! The layouts that a file defines for its records.

use super::Bits;
use crate::codes::{CHAR6, encoding};
use crate::read::error::{Error, Result};
use crate::read::limits::MAX_ABBREVIATION_LEN;

/// The layout of a record, whose first field is its code.
pub(super) struct Abbreviation {
    pub(super) code: Scalar,
    pub(super) scalars: Box<[Scalar]>,
    pub(super) tail: Tail,
}

/// What follows the fields whose number is fixed.
#[derive(Clone, Copy)]
pub(super) enum Tail {
    None,
    Array(Scalar),
    /// The commonest array, which is read faster by itself.
    Vbr6Array,
    Blob,
}

/// How one field is stored. Every encoding is read by the same few steps, with no branch on which
/// it is, unless the bits meet `escape`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scalar {
    literal: u64,
    mask: u32,
    escape: u32,
    width: u32,
    is_char6: bool,
}

impl Scalar {
    fn literal(literal: u64) -> Self {
        Self {
            literal,
            ..Self::fixed(0)
        }
    }

    fn fixed(width: u32) -> Self {
        Self {
            literal: 0,
            mask: ((1_u64 << width) - 1) as u32,
            escape: 0,
            width,
            is_char6: false,
        }
    }

    fn vbr(width: u32) -> Self {
        Self {
            escape: ((1_u64 << width) >> 1) as u32,
            ..Self::fixed(width)
        }
    }

    fn char6() -> Self {
        Self {
            literal: CHAR6[0].into(),
            escape: u32::MAX,
            is_char6: true,
            ..Self::fixed(6)
        }
    }

    #[inline(always)]
    pub(super) fn read(&self, bits: &mut Bits<'_>) -> u64 {
        let chunk = bits.peek() as u32 & self.mask;
        if chunk & self.escape == 0 {
            bits.position += self.width as usize;
            self.literal | u64::from(chunk)
        } else if self.is_char6 {
            bits.position += 6;
            CHAR6[chunk as usize % CHAR6.len()].into()
        } else if self.width == 6 {
            bits.vbr6()
        } else {
            bits.vbr(self.width)
        }
    }
}

enum Operand {
    Scalar(Scalar),
    Array,
    Blob,
}

impl Abbreviation {
    /// Reads a definition.
    pub(super) fn read(bits: &mut Bits<'_>) -> Result<Self> {
        let len = bits.vbr(5);
        ensure!(
            len <= MAX_ABBREVIATION_LEN as u64,
            "an abbreviation can have at most {MAX_ABBREVIATION_LEN} operands"
        );
        let (mut scalars, mut tail) = (Vec::with_capacity(len as usize), Tail::None);
        for left in (0..len).rev() {
            tail = match (operand(bits)?, left) {
                (Operand::Scalar(scalar), _) => {
                    scalars.push(scalar);
                    continue;
                }
                (Operand::Blob, 0) => Tail::Blob,
                (Operand::Array, 1) => match operand(bits)? {
                    Operand::Scalar(element) if element == Scalar::vbr(6) => Tail::Vbr6Array,
                    Operand::Scalar(element) if element.width > 0 => Tail::Array(element),
                    _ => return Err(Error::new("an array's elements must be stored as numbers")),
                },
                _ => return Err(Error::new("an array or a blob must end its abbreviation")),
            };
            break;
        }
        let Some((&code, scalars)) = scalars.split_first() else {
            return Err(Error::new("an abbreviation must start with a code"));
        };
        Ok(Self {
            code,
            scalars: scalars.into(),
            tail,
        })
    }
}

fn operand(bits: &mut Bits<'_>) -> Result<Operand> {
    if bits.fixed(1) == 1 {
        return Ok(Operand::Scalar(Scalar::literal(bits.vbr(8))));
    }
    let scalar = match bits.fixed(3) as u32 {
        kind @ (encoding::FIXED | encoding::VBR) => match (kind, bits.vbr(5)) {
            (encoding::FIXED, width @ ..=32) => Scalar::fixed(width as u32),
            (_, width @ (0 | 2..=32)) => Scalar::vbr(width as u32),
            (_, width) => return Err(Error::new(format_args!("a field cannot have {width} bits"))),
        },
        encoding::CHAR6 => Scalar::char6(),
        encoding::ARRAY => return Ok(Operand::Array),
        encoding::BLOB => return Ok(Operand::Blob),
        kind => return Err(Error::undefined("encoding", kind.into())),
    };
    Ok(Operand::Scalar(scalar))
}

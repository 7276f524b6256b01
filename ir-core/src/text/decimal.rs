//! Short decimal numbers, with all digits worked on side by side in one word.
//!
//! A quarter of all tokens hold a number, and a loop over its digits ends in a mispredicted branch.

/// The first number that `print_short` cannot print.
pub(super) const SHORT_LIMIT: u32 = 100_000_000;

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The value and the count of the digits that `bytes` starts with, unless all eight are digits.
#[inline(always)]
pub(super) fn parse_short(bytes: &[u8; 8]) -> Option<(u32, usize)> {
    let digits = u64::from_le_bytes(*bytes) ^ ZEROS;
    // A byte above 9 gets its top bit. A carry out of it only affects the bytes after it.
    let others = (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080;
    let len = std::num::NonZeroU64::new(others)?.trailing_zeros() / 8;
    let ones = digits << 8 << (56 - 8 * len);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some((
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32,
        len as usize,
    ))
}

/// Appends a number below [`SHORT_LIMIT`].
#[inline]
pub(super) fn print_short(out: &mut Vec<u8>, number: u32) {
    let (digits, len) = match number {
        ..10_000 => four_digits(number),
        _ => eight_digits(number),
    };
    let end = out.len() + len as usize;
    out.extend_from_slice(&digits.to_le_bytes());
    out.truncate(end);
}

/// The text of a number below 10,000, first digit lowest, and its length.
#[inline(always)]
fn four_digits(number: u32) -> (u64, u32) {
    let twos = (number / 100) | (number % 100) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F;
    let ones = tens | (twos - 10 * tens) << 8;
    let zeros = (ones | 1 << 24).trailing_zeros() / 8;
    (((ones | ZEROS as u32) >> (8 * zeros)).into(), 4 - zeros)
}

/// The same for any number from there up to [`SHORT_LIMIT`].
#[inline(always)]
fn eight_digits(number: u32) -> (u64, u32) {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    // In the range of each lane, these products and shifts divide by 100 and by 10.
    let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    let ones = tens | (twos - 10 * tens) << 8;
    let zeros = ones.trailing_zeros() / 8;
    ((ones | ZEROS) >> (8 * zeros), 8 - zeros)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_agree_with_the_standard_library() {
        let around_powers = (1..8).flat_map(|power| 10_u32.pow(power) - 2..10_u32.pow(power) + 2);
        let every_lane_value = (0..10_000).flat_map(|lane| [lane, lane * 10_001]);
        for number in around_powers.chain(every_lane_value) {
            let mut text = Vec::new();
            print_short(&mut text, number);
            assert_eq!(text, number.to_string().as_bytes());
            let expected = (text.len() < 8).then_some((number, text.len()));
            text.extend(b",1234567");
            assert_eq!(parse_short(text.first_chunk().unwrap()), expected);
        }
    }

    #[test]
    fn any_other_byte_ends_a_number() {
        for byte in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
            assert_eq!(
                parse_short(&[b'4', b'2', byte, b'1', byte, 0, 0, 0]),
                Some((42, 2))
            );
            assert_eq!(parse_short(&[byte; 8]), Some((0, 0)));
        }
    }
}

//! Short decimal numbers, read and printed with no loop over their digits.
//!
//! A quarter of all tokens hold a number, and such a loop ends in a mispredicted branch.

/// The first number that `print_short` cannot print.
pub(super) const SHORT_LIMIT: u32 = 100_000_000;

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The value and the count of the digits in the lowest of eight bytes, unless all are digits.
#[inline(always)]
pub(super) fn parse_short(bytes: u64) -> Option<(u32, usize)> {
    let digits = bytes ^ ZEROS;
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

/// The text of each number below 10,000, first digit lowest.
static DIGITS: [u32; 10_000] = {
    let mut table = [0; 10_000];
    let mut number = 0;
    while number < table.len() {
        let last = b'0' as u32 + (number % 10) as u32;
        table[number] = match table[number / 10] {
            first @ 1.. if number >= 10 => first | last << (8 * text_len(first)),
            _ => last,
        };
        number += 1;
    }
    table
};

#[inline(always)]
const fn text_len(digits: u32) -> u32 {
    (digits | 1).ilog2() / 8 + 1
}

/// Appends at most eight bytes, and a number below [`SHORT_LIMIT`].
#[inline(always)]
pub(super) fn print_short(out: &mut Vec<u8>, prefix: &str, number: u32) {
    let (digits, len) = match DIGITS.get(number as usize) {
        Some(&digits) => (digits.into(), text_len(digits)),
        None => {
            let [high, low] = [number / 10_000, number % 10_000].map(|it| DIGITS[it as usize]);
            let low = low << (8 * (4 - text_len(low))) | ZEROS as u32;
            let len = text_len(high);
            (u64::from(high) | u64::from(low) << (8 * len), len + 4)
        }
    };
    // A copy of a fixed length needs no call.
    let mut padded = [0; 16];
    padded[..prefix.len()].copy_from_slice(prefix.as_bytes());
    padded[prefix.len()..][..8].copy_from_slice(&u64::to_le_bytes(digits));
    let end = out.len() + prefix.len() + len as usize;
    out.extend_from_slice(&padded[..prefix.len() + 8]);
    out.truncate(end);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(bytes: [u8; 8]) -> Option<(u32, usize)> {
        parse_short(u64::from_le_bytes(bytes))
    }

    #[test]
    fn numbers_agree_with_the_standard_library() {
        let around_powers = (1..8).flat_map(|power| 10_u32.pow(power) - 2..10_u32.pow(power) + 2);
        let every_lane_value = (0..10_000).flat_map(|lane| [lane, lane * 10_001]);
        for number in around_powers.chain(every_lane_value) {
            let mut text = Vec::new();
            print_short(&mut text, "", number);
            assert_eq!(text, number.to_string().as_bytes());
            let expected = (text.len() < 8).then_some((number, text.len()));
            text.extend(b",1234567");
            assert_eq!(parse(*text.first_chunk().unwrap()), expected);
        }
    }

    #[test]
    fn any_other_byte_ends_a_number() {
        for byte in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
            assert_eq!(
                parse([b'4', b'2', byte, b'1', byte, 0, 0, 0]),
                Some((42, 2))
            );
            assert_eq!(parse([byte; 8]), Some((0, 0)));
        }
    }
}

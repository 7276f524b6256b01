//! Reads, verifies and writes arbitrary bytes.

#![no_main]

#[path = "../../ir-core/tests/properties/survives.rs"]
mod survives;

libfuzzer_sys::fuzz_target!(|source: &[u8]| survives::check(source));

// Few changes to bytes leave IR readable, so most mutations move whole words or lines.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let pieces = pieces(&data[..size], random.bool());
    if pieces.is_empty() || random.u32(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let mutated = rearrange(pieces, &mut random).concat();
    let size = mutated.len().min(max_size);
    data[..size].copy_from_slice(&mutated[..size]);
    size
});

/// The lines of a text, or its words and what is between them.
fn pieces(text: &[u8], by_line: bool) -> Vec<&[u8]> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@!#$._-".contains(byte);
    if by_line {
        text.split_inclusive(|&byte| byte == b'\n').collect()
    } else {
        text.chunk_by(|a, b| is_in_word(a) && is_in_word(b))
            .collect()
    }
}

fn rearrange<'a>(mut pieces: Vec<&'a [u8]>, random: &mut fastrand::Rng) -> Vec<&'a [u8]> {
    let [at, other] = [(); 2].map(|()| random.usize(..pieces.len()));
    // A piece that begins alike, such as another `%name` or integer type, tends to fit.
    let mut from_other = pieces[other..].iter().chain(&pieces);
    let similar = from_other.find(|piece| piece[0] == pieces[at][0] && **piece != pieces[at]);
    match (random.u32(..6), similar) {
        (0..3, Some(&similar)) => pieces[at] = similar,
        (3, _) => drop(pieces.remove(at)),
        (4, _) => pieces.insert(at, pieces[other]),
        _ => pieces[at] = pieces[other],
    }
    pieces
}

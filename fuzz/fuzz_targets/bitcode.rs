//! Reads arbitrary bytes as bitcode, then verifies, prints and writes what they give.

#![no_main]

#[path = "../../ir-core/bitcode/tests/reading/survives.rs"]
mod survives;
#[path = "../../ir-core/bitcode/tests/reading/tree.rs"]
mod tree;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    survives::check(file);
});

// Few changes to bytes leave a bitstream readable, so most mutations change whole records.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let items = (random.u32(..4) != 0).then(|| tree::decode(&data[..size]));
    let Some(mut items) = items.flatten() else {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    };
    tree::tamper(&mut items, &mut random);
    let mutated = tree::encode(&items);
    let size = mutated.len().min(max_size);
    data[..size].copy_from_slice(&mutated[..size]);
    size
});

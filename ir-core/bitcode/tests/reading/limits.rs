//! Small files that ask for much are refused, and soon.

use passmill_bitcode::codes::{attribute, block, constant, function, module, types};
use passmill_bitcode::{ReadOptions, read};
use passmill_ir::text;

use crate::tree::{Item, encode};

const VOID: u32 = 2;

fn record(code: u32, fields: &[u64]) -> Item {
    Item::Record([&[code.into()], fields].concat(), None)
}

fn block(kind: u32, items: impl IntoIterator<Item = Item>) -> Item {
    Item::Block(kind.into(), items.into_iter().collect())
}

/// A file whose types are `i32`, `void`, `void ()`, a pointer to that, and `more_types`.
fn file(producer: &str, more_types: impl IntoIterator<Item = Item>, items: Vec<Item>) -> Vec<u8> {
    let first_types = [
        record(types::COUNT, &[u64::MAX]),
        record(types::INTEGER, &[32]),
        record(VOID, &[]),
        record(types::FUNCTION, &[0, 1]),
        record(types::POINTER, &[2, 0]),
    ];
    let head = [
        record(module::VERSION, &[2]),
        block(block::TYPES, first_types.into_iter().chain(more_types)),
    ];
    let producer: Vec<u64> = producer.bytes().map(u64::from).collect();
    encode(&[
        block(block::IDENTIFICATION, [record(1, &producer)]),
        block(block::MODULE, head.into_iter().chain(items)),
        block(
            block::STRING_TABLE,
            [Item::Record(vec![1], Some(vec![b'a'; 1 << 16]))],
        ),
    ])
}

fn with_body(records: impl IntoIterator<Item = Item>) -> Vec<Item> {
    vec![
        record(module::FUNCTION, &[0, 1, 2, 0, 0, 0, 0, 0, 0, 0]),
        block(block::FUNCTION, records),
    ]
}

#[track_caller]
fn assert_refused(more_types: impl IntoIterator<Item = Item>, items: Vec<Item>, words: [&str; 2]) {
    let result = read(
        &file("LLVM14.0.0", more_types, items),
        &ReadOptions::default(),
    );
    let message = result
        .err()
        .map(|error| error.to_string())
        .unwrap_or_default();
    let place = format!(" in the {} block", words[1]);
    assert!(
        message.contains(words[0]) && message.ends_with(&place),
        "{message}"
    );
}

#[test]
fn the_smallest_function_is_read_whatever_count_of_types_is_stated() -> passmill_tests::Result<()> {
    let body = [
        record(function::BLOCK_COUNT, &[1]),
        record(function::RET, &[]),
    ];
    let parsed = read(
        &file("LLVM14.0.0", [], with_body(body)),
        &ReadOptions::default(),
    )?;
    assert_eq!(
        text::to_bytes(&parsed.module),
        b"define void @a() {\n  ret void\n}\n"
    );
    Ok(())
}

#[test]
fn a_pointer_to_an_opaque_pointer_is_opaque() -> passmill_tests::Result<()> {
    let pointers = [
        record(types::OPAQUE_POINTER, &[1]),
        record(types::POINTER, &[4, 2]),
    ];
    let variable = record(module::VARIABLE, &[0, 1, 5, 2, 0, 0, 0, 0]);
    let file = file("LLVM13.0.0", pointers, vec![variable]);
    assert_eq!(
        String::from_utf8(text::to_bytes(
            &read(&file, &ReadOptions::default())?.module
        ))?,
        "@a = external global ptr addrspace(2)\n"
    );
    assert!(crate::survives::check(&file));
    Ok(())
}

#[test]
fn counts_and_numbers_are_checked() {
    let (blocks, ret) = (
        |count| record(function::BLOCK_COUNT, &[count]),
        record(function::RET, &[]),
    );
    let later = |distance: u64| record(function::RET, &[(1 << 32) - distance, 0]);
    for (body, message) in [
        (
            vec![blocks(u64::MAX), ret.clone()],
            "at most 67108864 blocks",
        ),
        (vec![blocks(1 << 26), ret.clone()], "but has 1 that end"),
        (vec![blocks(1), ret.clone(), ret], "but has 2 that end"),
        (
            vec![blocks(1), record(function::BR, &[1])],
            "there is no block 1",
        ),
        (vec![blocks(1), later(1)], "there is no value 2"),
        (vec![blocks(1), later(1 << 30)], "there is no value"),
        (
            vec![record(function::LANDING_PAD, &[0, 0, u64::MAX])],
            "too few fields",
        ),
    ] {
        assert_refused([], with_body(body), [message, "function"]);
    }
}

#[test]
fn types_and_constants_are_bounded_as_trees() {
    let arrays = (3..400).map(|inner| record(types::ARRAY, &[1, inner]));
    assert_refused(arrays, vec![], ["nest at most 256 deep", "type"]);
    let pairs = (3..60).map(|inner| record(types::LITERAL_STRUCT, &[0, inner, inner]));
    assert_refused(pairs, vec![], ["parts in a file of this size", "type"]);

    let sum = |operand| record(constant::BINARY, &[0, operand, operand]);
    let cast = |operand| record(constant::CAST, &[11, 0, operand]);
    let zero = || [record(constant::NULL, &[])];
    for (constants, message) in [
        (
            zero().into_iter().chain((0..26).map(sum)).collect(),
            "parts in a file of this size",
        ),
        (
            (1..=100_000).map(cast).chain(zero()).collect(),
            "nest at most 256 deep",
        ),
        (vec![sum(1), sum(0)], "a part of itself"),
        (vec![sum(7)], "there is no constant 7"),
    ] {
        assert_refused(
            [],
            vec![block(block::CONSTANTS, constants)],
            [message, "constant"],
        );
    }
}

#[test]
fn what_a_few_bits_would_copy_is_bounded_by_the_file() {
    let long_names =
        (0..1000).map(|cut| record(module::VARIABLE, &[0, (1 << 16) - cut, 0, 2, 0, 0, 0, 0]));
    assert_refused([], long_names.collect(), ["16 times the size", "module"]);
    let far_place = vec![
        block(
            block::ATTRIBUTE_GROUPS,
            [record(attribute::GROUP, &[1, 1 << 31, 0, 5])],
        ),
        block(block::ATTRIBUTE_LISTS, [record(attribute::LIST, &[1])]),
    ];
    assert_refused([], far_place, ["16 times the size", "attribute list"]);
}

#[test]
fn what_another_llvm_may_know_is_told_from_damage() {
    let is_unsupported = |producer, items| {
        let result = read(&file(producer, [], items), &ReadOptions::default());
        result.err().map(|error| error.is_unsupported())
    };
    let variable = |extra| {
        record(
            module::VARIABLE,
            &[&[0, 1, 0, 2][..], &[0; 16], &[extra]].concat(),
        )
    };
    assert_eq!(is_unsupported("APPLE_1", vec![variable(0)]), None);
    assert_eq!(is_unsupported("APPLE_1", vec![variable(1)]), Some(true));
    assert_eq!(is_unsupported("LLVM99.0.0", vec![]), Some(true));
    assert_eq!(
        is_unsupported("LLVM14.0.0", vec![record(99, &[])]),
        Some(true)
    );
    assert_eq!(is_unsupported("LLVM14.0.0", with_body([])), Some(false));
}

#[test]
fn what_only_bitcode_can_get_wrong_is_a_fault() -> passmill_tests::Result<()> {
    for (address_space, faults) in [(0, 0), (2, 1)] {
        let items = vec![
            record(module::FUNCTION, &[0, 1, 2, 0, 1, 0, 0, 0, 0, 0]),
            record(module::IFUNC, &[0, 2, 2, address_space, 0, 0]),
        ];
        let module = read(&file("LLVM13.0.0", [], items), &ReadOptions::default())?.module;
        assert_eq!(
            passmill_ir::verify::verify_module(&module).faults.len(),
            faults
        );
    }
    Ok(())
}

#[test]
fn a_build_between_releases_may_be_for_either() -> passmill_tests::Result<()> {
    for (producer, versions) in [
        ("LLVM14.0.6", 14..=14),
        ("LLVM14.0.0-rust-1.60.0-stable", 14..=14),
        ("LLVM14.0.6git", 13..=14),
        ("LLVM9.0.0svn-rust-1.38.0-nightly", 8..=9),
        ("LLVM7.0.0svn", 7..=7),
    ] {
        let parsed = read(&file(producer, [], vec![]), &ReadOptions::default())?;
        assert_eq!(
            parsed.module.tables.dialect.versions(),
            versions,
            "{producer}"
        );
    }
    Ok(())
}

//! Which LLVM a module is taken to be for.

use passmill_ir::text::{self, ReadOptions};
use passmill_ir::{DebugFormat, PointerStyle};

use crate::{assert_prints, read, try_read};

fn made_by(producer: &str, rest: &str) -> String {
    format!("{rest}\n!llvm.ident = !{{!0}}\n!0 = !{{!\"{producer}\"}}")
}

#[test]
fn versions_follow_from_syntax_and_producer() {
    for (source, versions) in [
        ("".to_owned(), 13..=23),
        ("@g = global i8* null".to_owned(), 13..=16),
        ("@g = global ptr null".to_owned(), 15..=23),
        (
            "@g = global i8 mul (i8 1, i8 2)\ndeclare void @f() memory(none)".to_owned(),
            16..=20,
        ),
        ("declare void @f(ptr captures(none))".to_owned(), 20..=23),
        (
            "define void @f() { or disjoint i8 1, 2  ret void }".to_owned(),
            18..=23,
        ),
        (
            made_by("Debian clang version 16.0.6", "@g = global ptr null"),
            16..=16,
        ),
        (
            made_by("clang version 14.0.6", "@g = global ptr null"),
            15..=23,
        ),
        (
            made_by("clang version 11.1.0", "@g = global i8* null"),
            11..=11,
        ),
        (
            made_by("clang version 8.0.1", "@g = global i8 poison"),
            13..=23,
        ),
        (
            made_by("clang version 3.9.0", "declare void @f(i8* sret)"),
            13..=13,
        ),
        (made_by("clang version 25.1.0", ""), 25..=25),
        ("declare void @f(i8* byval)".to_owned(), 7..=11),
        ("declare void @f(i8* sret) nofree".to_owned(), 9..=11),
        ("$c = comdat noduplicates".to_owned(), 7..=12),
        (
            "declare void @llvm.lifetime.end.p0(ptr)".to_owned(),
            22..=23,
        ),
        (
            "declare void @llvm.lifetime.end.p0(i64, ptr)".to_owned(),
            15..=23,
        ),
        ("declare ptr @llvm.stacksave.p0()".to_owned(), 18..=23),
        (
            "declare i1 @llvm.coro.end(ptr, i1, token)".to_owned(),
            18..=21,
        ),
        ("declare i32 @llvm.setjmp(i8*)".to_owned(), 13..=16),
        (
            "@g = global i8* null\ndeclare half @llvm.tan.f16(half)".to_owned(),
            13..=16,
        ),
        (
            made_by("clang version 16.0.6", "declare void @llvm.va_end.p0(ptr)"),
            19..=23,
        ),
        (made_by("Apple clang version 15.0.0", ""), 13..=23),
        (
            made_by("rustc version 1.85.0 (4d91de4e4 2025-02-17)", ""),
            19..=19,
        ),
    ] {
        assert_eq!(
            read(&source).tables.dialect.versions(),
            versions,
            "{source}"
        );
    }
}

#[test]
fn a_module_without_pointer_types_has_those_of_its_llvm() {
    let pointers = |source: &str| read(source).tables.dialect.pointers;
    assert_eq!(pointers("@g = global i8 0"), PointerStyle::Opaque);
    assert_eq!(
        pointers(&made_by("clang version 14.0.6", "")),
        PointerStyle::Typed
    );
    let options = ReadOptions {
        llvm: Some(13),
        ..ReadOptions::default()
    };
    let dialect = text::read(b"@g = global i8 0", &options)
        .unwrap()
        .module
        .tables
        .dialect;
    assert_eq!(
        (dialect.pointers, dialect.versions()),
        (PointerStyle::Typed, 13..=13)
    );
}

#[test]
fn the_debug_format_is_the_one_in_use() {
    let format = |source: &str| read(source).tables.dialect.debug_format;
    let declaration = "declare void @llvm.dbg.value(metadata, metadata, metadata)";
    assert_eq!(
        format(&made_by("clang version 19.1.7", "")),
        DebugFormat::Records
    );
    assert_eq!(
        format(&made_by("clang version 19.1.7", declaration)),
        DebugFormat::Intrinsics
    );
    assert_eq!(
        format(&made_by("clang version 16.0.6", "")),
        DebugFormat::Intrinsics
    );
    assert_eq!(
        format("define void @f() { #dbg_label(!{}, !{}) ret void }"),
        DebugFormat::Records
    );
}

#[test]
fn mixed_or_ill_typed_pointers_are_read_as_opaque_with_a_warning() {
    let function = |pointer: &str, line: &str| {
        format!("define void @f({pointer} %p) {{\n{line}\nret void\n}}")
    };
    for line in [
        "store i8 0, ptr %p",
        "store i32 0, i8* %p",
        "store i32 0, i32* %p",
        "call void @f(i8* @f)",
    ] {
        let parsed = try_read(function("i8*", line)).unwrap();
        assert_prints(
            &parsed.module,
            &function("ptr", &line.replace("i8*", "ptr").replace("i32*", "ptr")),
        );
        assert_eq!(parsed.warnings.len(), 1);
        assert!(parsed.warnings[0].message.ends_with("read as opaque"));
    }
}

#[test]
fn llvm_7_has_functions_only_in_address_space_0() {
    let rest = "target datalayout = \"P1\"\ndeclare void @f()";
    let source = made_by("clang version 7.0.1", rest);
    assert_prints(&read(&source), &source);
}

#[test]
fn to_llvm_7_a_number_on_the_entry_block_is_a_name() {
    let function = |label| format!("define i8 @f() {{\n{label}:\n%0 = add i8 1, 2\nret i8 %0\n}}");
    let options = passmill_ir::text::ReadOptions {
        llvm: Some(7),
        pointers: None,
    };
    let parsed = passmill_ir::text::read(function("0").as_bytes(), &options).unwrap();
    assert_prints(&parsed.module, &function("\"0\""));
}

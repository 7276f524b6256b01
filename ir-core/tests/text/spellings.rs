//! What only people write, and how it is printed.

use passmill_ir::text::{Printer, parse_attr, parse_calling_conv, parse_md_scalar, parse_type};

use crate::{assert_prints, read, try_read};

#[track_caller]
fn check(source: &str, expected: &str) {
    assert_prints(&read(source), expected);
}

#[test]
fn literals() {
    for (written, printed) in [
        ("i8 255", "i8 -1"),
        ("i8 257", "i8 1"),
        ("i1 1", "i1 true"),
        ("i32 u0xFF", "i32 255"),
        ("i32 s0x0FF", "i32 -1"),
        ("i64 18446744073709551617", "i64 1"),
        ("i128 340282366920938463463374607431768211455", "i128 -1"),
        ("i32 zeroinitializer", "i32 0"),
        ("ptr zeroinitializer", "ptr null"),
        ("double 0.7", "double 0x3FE6666666666666"),
        ("double +1.5E3", "double 1.500000e+03"),
        ("double 999999.", "double 9.999990e+05"),
        ("float 0x3FF0000000000000", "float 1.000000e+00"),
        ("half 1.0", "half 0xH3C00"),
        ("bfloat 0xFFF8000000000000", "bfloat 0xRFFC0"),
        ("<2x i8> <i8 1,i8 2>", "<2 x i8> <i8 1, i8 2>"),
        (r#"[2 x i8] c"\q""#, r#"[2 x i8] c"\\q""#),
    ] {
        check(
            &format!("@g = global {written}"),
            &format!("@g = global {printed}"),
        );
    }
}

#[test]
fn unnamed_values_are_renumbered() {
    check(
        "@7 = global i8 0
         define i8 @9(i8, i8 %4) { load i8, ptr @7  br label %4000000000  4000000000: add i8 %6, %4  ret i8 %4000000001 }",
        "@0 = global i8 0
         define i8 @1(i8 %0, i8 %1) {
           %3 = load i8, ptr @0
           br label %4
         4:
           %5 = add i8 %3, %1
           ret i8 %5
         }",
    );
}

#[test]
fn a_label_can_be_spelled_like_a_keyword() {
    let source =
        "define void @f() {\nalign:\nbr label %cold.1\ncold.1:\nbr label %ret\nret:\nret void\n}";
    check(source, source);
}

#[test]
fn attributes_in_place_get_a_group_and_an_undefined_group_is_empty() {
    check(
        "declare void @f() cold align 8 #3 #9
         declare cc 0 void @g(ptr align(4)) #9
         attributes #3 = { nounwind }
         attributes #3 = { noreturn }",
        "declare void @f() #4 align 8
         declare void @g(ptr align 4)
         attributes #3 = { noreturn }
         attributes #4 = { cold noreturn }",
    );
}

#[test]
fn nodes_in_place_get_numbers() {
    check(
        "@g = global i8 0, !a !{!{}, !\"x\"}, !b !{}\n!n = !{!5}\n!n = !{!5}\n!5 = !DIFile(flags: A|B)",
        "@g = global i8 0, !a !6, !b !7\n!n = !{!5, !5}\n!5 = !DIFile(flags: A | B)\n!6 = !{!7, !\"x\"}\n!7 = !{}",
    );
}

#[test]
fn numbers_after_the_highest_are_taken_from_the_gaps() {
    check(
        "!0 = !{}\n!4294967295 = !{!{null}}",
        "!0 = !{}\n!4294967295 = !{!1}\n!1 = !{null}",
    );
}

#[test]
fn a_space_can_follow_an_exclamation_mark() {
    check(
        "!0 = ! {! 1, ! \"x\"}\n! 1 = !{}",
        "!0 = !{!1, !\"x\"}\n!1 = !{}",
    );
}

#[test]
fn symbols_are_grouped_by_kind_unless_that_would_change_a_use_list_order() {
    let (function, variable) = ("declare void @f() prefix ptr @g", "@g = global ptr @g");
    check(
        &format!("{function}\n{variable}"),
        &format!("{variable}\n{function}"),
    );
    let ordered = format!("{function}\n{variable}\nuselistorder ptr @g, {{ 1, 0 }}");
    check(&ordered, &ordered);
}

#[test]
fn type_aliases_are_spelled_out() {
    check(
        "%int = type i32\n%s = type { %int }\n@g = global %int 1",
        "%s = type { i32 }\n@g = global i32 1",
    );
}

#[test]
fn an_old_sret_or_byval_gets_its_type_only_for_an_llvm_that_needs_it() {
    let old = "declare void @f(i8* sret, i32* align 4 byval)";
    check(old, old);
    check(
        "declare void @f(i8* sret, i32* byval(i32))",
        "declare void @f(i8* sret, i32* byval(i32))",
    );
    check(
        "declare void @f(i8* sret, i32* byval) hot",
        "declare void @f(i8* sret(i8), i32* byval(i32)) #0\nattributes #0 = { hot }",
    );
    check(
        "declare void @f(i8* sret, ptr)",
        "declare void @f(ptr sret(i8), ptr)",
    );
}

#[test]
fn alignments_come_only_from_a_stated_layout() {
    let function = |[alloca, load, exchange]: [&str; 3]| {
        format!(
            "define void @f() {{
               %p = alloca i64{alloca}
               %v = load i64, ptr %p{load}
               %w = atomicrmw xchg ptr %p, i64 %v monotonic{exchange}
               ret void
             }}"
        )
    };
    let bare = function([""; 3]);
    check(&bare, &bare);
    let layout = "target datalayout = \"i64:16:128\"\n";
    let aligned = function([", align 16", ", align 2", ", align 8"]);
    check(&format!("{layout}{bare}"), &format!("{layout}{aligned}"));
}

#[test]
fn words_of_a_later_llvm_pass_through_with_one_warning_each() {
    let source = "declare quantumcc shiny(a: 1, (2, 3)) i8 @f(i8 shiny(4), i8 shiny)\n!0 = !DINew(text: \"a\", any: !\"b\")";
    let parsed = try_read(source).unwrap();
    assert_prints(&parsed.module, source);
    let words: Vec<_> = parsed
        .warnings
        .iter()
        .map(|warning| &source[warning.offset..][..warning.len])
        .collect();
    assert_eq!(words, ["quantumcc", "shiny", "!DINew"]);
}

#[test]
fn parts_are_read_and_printed_alone() {
    let module = read("%s = type { i8 }");
    let (tables, printer) = (&module.tables, Printer::for_module(&module));
    assert_eq!(
        printer.ty(parse_type(tables, b"[2x %s]").unwrap()),
        "[2 x %s]"
    );
    let attr = parse_attr(tables, b"memory( argmem:read )").unwrap();
    assert_eq!(printer.attr(attr), "memory(argmem: read)");
    assert_eq!(printer.attr_args(attr), "argmem: read");
    assert_eq!(
        printer.md(parse_md_scalar(tables, b"A|B").unwrap()),
        "A | B"
    );
    assert_eq!(
        parse_calling_conv(tables, b"cc 10"),
        Ok(passmill_ir::CallingConv::Number(10))
    );
    assert!(parse_attr(tables, b"cold hot").is_err());
    assert!(parse_calling_conv(tables, b"fast").is_err());
}

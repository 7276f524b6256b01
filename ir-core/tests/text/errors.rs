//! What is refused, where, and with which message.

use passmill_ir::text::MAX_NESTING;

use crate::{print, read, try_read};

/// `source` has a `¦` where the error is.
#[track_caller]
fn check(source: &str, message: &str) {
    let error = try_read(source.replace('¦', ""))
        .err()
        .unwrap_or_else(|| panic!("accepted: {source}"));
    assert!(error.message.contains(message), "{source}: {error}");
    assert_eq!(Some(error.offset), source.find('¦'), "{source}: {error}");
}

#[track_caller]
fn check_body(body: &str, message: &str) {
    check(
        &format!("define void @f(i32 %x, ptr %p) {{\n{body}\n}}\n"),
        message,
    );
}

#[test]
fn top_level() {
    check(
        "¦int main() { return 0; }",
        "expected a top-level entity, found `int`",
    );
    check(
        "@g = global i8 0\n¦@g = global i8 0",
        "`@g` is defined twice",
    );
    check("!0 = !{}\n¦!0 = !{}", "`!0` is defined twice");
    check("%t = type {}\n¦%t = type {}", "`%t` is defined twice");
    check("!0 = !{¦!1}", "`!1` is not defined");
    check("!0 = !{!¦4294967296}", "at most 32 bits");
    check("@g = global ¦%t zeroinitializer", "`%t` is not defined");
    check("@g = global ptr ¦@h", "`@h` is not defined");
    check("@g = global i8 0, ¦comdat", "`$g` is not defined");
    check(
        "@g = global ptr addrspace(1) ¦@g",
        "has type `ptr`, but `ptr addrspace(1)` is expected",
    );
    check("@g = global i8 0, align ¦3", "power of two");
    check("¦@\"a\\00\" = global i8 0", "null byte");
    check("source_filename = ¦\"a.c", "does not end");
    check("@g = global i8 0 ¦/* and", "does not end");
    check("target datalayout = ¦\"e-i64:banana\"", "i64:banana");
    check("declare void @f(ptr ¦sret)", "needs a type");
    check(
        "declare void @f()\n@g = global ptr blockaddress(@f, ¦%b)",
        "no block `%b`",
    );
}

#[test]
fn types_and_constants() {
    check("@g = global ¦i0 0", "from 1 to");
    check("@g = global ¦i16777216 0", "from 1 to");
    check("@g = global [1 x ¦void] undef", "cannot have type `void`");
    check("@g = global ¦<0 x i8> undef", "one or more");
    check("@g = global ptr¦* null", "write `ptr`");
    check("@g = global ptr addrspace(¦16777216) null", "24 bits");
    check("@g = global { i8* } { ¦i8 1 }", "but `i8*` is expected");
    check(
        "@g = global float ¦0x3FB999999999999A",
        "no constant of type `float`",
    );
    check("@g = global float ¦1", "no constant of type `float`");
    check("@g = global i32 ¦1.0", "no constant of type `i32`");
    check("@g = global i32 ¦null", "no constant of type `i32`");
    check("@g = global [2 x i8] ¦[i8 1]", "cannot have 1 members");
    check("@g = global [2 x i8] ¦c\"a\"", "has type `[1 x i8]`");
    check("@g = global { i8 } { ¦i16 1 }", "has type `i16`");
    check("@g = global <{ i8 }> ¦{ i8 1 }", "no constant of type");
    check("@g = global i8 ¦add (i8 1)", "has 2 operands");
}

#[test]
fn bodies() {
    check_body("¦frobnicate i32 %x", "expected an instruction");
    check_body("%y = add i32 %x, ¦%z\nret void", "not defined");
    check_body("br label ¦%nowhere", "not defined");
    check_body(
        "%y = add i64 ¦%x, 1",
        "has type `i32`, but `i64` is expected",
    );
    check_body(
        "%y = add i64 ¦%z, 1\n%z = add i32 1, 1",
        "has type `i32`, but `i64` is expected",
    );
    check_body("br label ¦%x", "has type `i32`, but `label` is expected");
    check_body("¦%x = add i32 1, 1", "defined twice");
    check_body("a: br label %a\n¦a: ret void", "defined twice");
    check_body("%3 = add i32 1, 1\n¦%2 = add i32 1, 1", "`%4` or higher");
    check_body("¦%y = store i32 1, ptr %p", "cannot have a name");
    check_body(
        "¦%y = getelementptr { i8 }, ptr %p, i32 0, i32 1",
        "no field",
    );
    check_body("¦%y = extractvalue { i8 } undef, 1", "no member");
    check_body("%y = icmp ¦oeq i32 %x, 1", "expected a predicate");
    check_body("%y = load atomic ¦i32, ptr %p acquire", "alignment");
    check_body("call ¦void (i8) %p(i32 1)", "do not suit");
    check(
        "define void @f() {\n  %y = add i8 1, 1\n¦}",
        "expected an instruction",
    );
    check(
        "define void @f() {\n  ret void\n\n¦define void @g() {\n  ret void\n}",
        "expected an instruction",
    );
}

#[test]
fn nesting_has_a_limit() {
    type Nest = fn(usize) -> String;
    let nests: [Nest; 7] = [
        |depth| {
            format!(
                "@g = external global {}i8{}",
                "[1 x ".repeat(depth),
                "]".repeat(depth)
            )
        },
        |depth| format!("@g = external global i8{}", "*".repeat(depth)),
        |depth| {
            format!(
                "@g = external global {}i8{}",
                "{ ".repeat(depth / 2),
                "* }".repeat(depth / 2)
            )
        },
        |depth| {
            format!(
                "@g = global i8 {}1{}",
                "add (i8 1, i8 ".repeat(depth),
                ")".repeat(depth)
            )
        },
        |depth| format!("!0 = {}{}", "!{".repeat(depth), "}".repeat(depth)),
        |depth| {
            format!(
                "declare void @f() memory{}a{}",
                "(".repeat(depth),
                ")".repeat(depth)
            )
        },
        |depth| {
            (0..depth).fold("%t0 = type i8".into(), |text, n| {
                text + &format!("\n%t{} = type [1 x %t{n}]", n + 1)
            })
        },
    ];
    for nest in nests {
        print(&read(nest(MAX_NESTING as usize - 1)));
        for depth in [MAX_NESTING as usize + 2, 20_000] {
            let error = try_read(nest(depth)).err().expect("too deep");
            assert!(error.message.contains("nested"), "{error}");
        }
    }
}

#[test]
fn what_would_grow_faster_than_the_input_has_a_limit() {
    let doubling = (0..60).fold("%t0 = type i8".to_owned(), |text, n| {
        text + &format!("\n%t{} = type [1 x {{ %t{n}, %t{n} }}]", n + 1)
    });
    let attachments: String = (0..5000).map(|n| format!(", !k{n} !{{}}")).collect();
    for (source, message) in [
        (doubling, "type alias"),
        (format!("@g = global i8 {}", "9".repeat(100_001)), "digits"),
        (
            format!("declare void @f() {}", "cold ".repeat(5000)),
            "attributes",
        ),
        (
            format!("define void @f() {{ ret void{attachments} }}"),
            "attachments",
        ),
    ] {
        let error = try_read(source).err().expect(message);
        assert!(error.message.contains(message), "{error}");
    }
}

//! An instruction that is spelled like an earlier one means what it would mean alone.

use passmill_ir::text::Diagnostic;

use crate::{print, try_read};

const SHARED: &str = r#"
target datalayout = "e"
%a = type { i32, i64 }
%0 = type { i8, i16 }
%struct.s = type { i32 }
declare void @g(...)
declare i32 @h(ptr)
!0 = !{}
!1 = distinct !{}
"#;

/// What a compiler or a person might write, in groups that differ in as little as can be.
const LINES: &[&str] = &[
    "add i32 %x, %y",
    "add i32 %y, %x",
    "add i32 %x, %x",
    "add i32 %x, %1",
    "add i32 %x, 1",
    "add i32 %x, %p",
    "add i32 %x, %absent",
    "add i32 %x, %later",
    "add i32 %x, %99999999",
    "add i32 %x, %\"y\"",
    "add i32 %x, %struct.x",
    "add i32 %x, %y, !note !0",
    "add i32 %x, %y,!note !1",
    "add i32 %x, %y, !dbg !0, !tbaa !1, !dbg !1",
    "add i32 %x, %y\n  , !note !0",
    "add i32 %x, %y ; so",
    "add i32 %x, %y ; so, !note !0",
    "add i32 %x, %y ; %x",
    "add i32 %x, %y\r",
    "add i32 %x,\n  %y",
    "add i32 %x, %y call void (...) @g()",
    "zext i32 %1 to i64",
    "zext i32 %1to i64",
    "zext i32 %xto i64",
    "zext i32 %1 i64",
    "load i32, ptr %p",
    "load i32, ptr %q\n  , align 2",
    "load i32, ptr %p, align 2",
    "load i32, ptr %q, align 2, !tbaa !0",
    "getelementptr %a, ptr %a",
    "getelementptr %a, ptr %p",
    "getelementptr %a, ptr %\"a\"",
    "getelementptr %p, ptr %\"a\"",
    "getelementptr %0, ptr %0",
    "getelementptr %struct.s, ptr %p, i32 %x",
    "getelementptr %struct.s, ptr %q, i32 %1",
    "bitcast ptr %p to ptr",
    "bitcast ptr %q to ptr\n  addrspace(0)",
    "call i32 @h(ptr %p)",
    "call i32 @h(ptr %q)\n  nounwind",
    "call i32 @h(ptr %q)\n  \"key\"",
    "call i32 @h(ptr %q)\n  [ \"tag\"(i32 %x) ]",
    "call i32 @h(ptr %q) [ \"tag\"(i32 %y) ]",
    "call i32 @h(ptr %q) \"%x\"",
    "call i32 @h(ptr %q) \"%y\"",
    "call i32 %p(ptr %p)",
    "call i32 %p(ptr %q)",
    "call i32 %q(ptr %p)",
    "call i32 (...) @g(metadata i32 %x)",
    "call i32 (...) @g(metadata i32 %y)",
    "call i32 (...) @g(metadata !0)",
    "call i32 (...) @g(metadata !1)",
    "cleanuppad within %t [i32 %x]",
    "cleanuppad within %t [i32 %y]",
    "landingpad i32",
    "landingpad i32\n  cleanup",
    "phi i32 [ %x, %one ], [ %later, %two ]",
    "phi i32 [ %y, %two ], [ %x, %one ]",
    "phi i32 [ %x, %one ], [ %y, %two ]\n  , [ 0, %one ]",
];

fn function(name: &str, line: &str) -> String {
    format!(
        "define void @{name}(ptr %0, i32 %1, i32 %x, i32 %y, i32 %struct.x, ptr %p, ptr %q, ptr %a, \
         token %t) {{\none:\n  %v = {line}\n  br label %two\ntwo:\n  %later = freeze i32 0\n  \
         ret void\n}}\n"
    )
}

/// The text of `@last`, or why it cannot be read, and at what.
fn last_of(source: &str) -> Result<String, (String, &str)> {
    let failure = |error: Diagnostic| (error.message, &source[error.offset..][..error.len]);
    let text = print(&try_read(source).map_err(failure)?.module);
    let (_, last) = text.split_once("@last").unwrap();
    // Groups are numbered by the functions in front.
    let lines = last.lines().take_while(|&line| line != "}");
    Ok(lines.map(|line| line.split('#').next().unwrap()).collect())
}

#[test]
fn no_earlier_instruction_changes_what_one_means() {
    // The reader remembers nothing of a module's first instructions.
    let start = format!(
        "define void @start() {{\n{}ret void\n}}\n",
        "fence acquire\n".repeat(100)
    );
    let alone = |line| SHARED.to_owned() + &function("last", line);
    let valid = LINES.iter().filter(|&&line| try_read(alone(line)).is_ok());
    let valid: Vec<_> = valid.collect();
    assert_eq!(LINES.len() - valid.len(), 6);
    for &line in LINES {
        let (alone, opcode) = (alone(line), line.split(' ').next().unwrap());
        for first in valid.iter().filter(|first| first.starts_with(opcode)) {
            let source = format!("{start}{}{alone}", function("first", first));
            assert_eq!(
                last_of(&source),
                last_of(&alone),
                "{line:?} after {first:?}"
            );
        }
    }
}

#[test]
fn more_spellings_than_are_remembered_come_back() {
    let lines = (0..20_000).map(|n| format!("  %{} = add i32 %{n}, {}\n", n + 1, n / 2));
    let lines: String = lines.collect();
    let source = format!("define i32 @f(i32 %0) {{\nentry:\n{lines}  ret i32 %20000\n}}\n");
    assert!(print(&try_read(&source).unwrap().module) == source);
}

#[test]
fn an_untyped_sret_has_the_pointee_of_an_alias() {
    let source = "%s = type { i32 }\n%p = type %s*\n\
                  define void @f(i8* %x, %p sret %y) {\n  ret void\n}\n";
    let module = try_read(source).unwrap().module;
    assert!(passmill_ir::verify::verify_module(&module).is_valid());
}

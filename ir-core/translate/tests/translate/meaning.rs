//! What is rewritten computes the same: one program tries each operation on all pairs of some
//! awkward values, and is run under LLVM 23 and under older ones.

use std::fmt::Write;

use passmill_tests::{Llvm, Result, need};
use passmill_translate::Action;

use crate::Translated;

/// A type, and how the name of an intrinsic spells it.
type Operand = (&'static str, &'static str);

const INTS: &[Operand] = &[
    ("i8", "i8"),
    ("i64", "i64"),
    ("i128", "i128"),
    ("<4 x i16>", "v4i16"),
];
const WORDS: &[Operand] = &[("i8", "i8"), ("i32", "i32")];
const FLOATS: &[Operand] = &[
    ("float", "f32"),
    ("double", "f64"),
    ("<2 x float>", "v2f32"),
];
const SCALAR_FLOATS: &[Operand] = &[("float", "f32"), ("double", "f64")];
const LANES: &[Operand] = &[("<4 x i16>", "v4i16"), ("<6 x i16>", "v6i16")];

/// Rows of 16 bytes. Read from their start as any of the types, they give its limits, its small
/// numbers, and each class of float.
fn table() -> String {
    let floats = [
        0.5,
        -1.5,
        2.5,
        127.5,
        -129.0,
        255.9,
        3e9,
        -0.0,
        f64::INFINITY,
        f64::NAN,
    ];
    let mut rows: Vec<u128> = vec![0, 1, 2, 7, 0x7f, 0x80, 0x7fff_8000_0001_ffff, u128::MAX];
    rows.extend([
        1 << 63,
        (1 << 63) - 1,
        1 << 127,
        (1 << 127) - 1,
        0x8000_0001,
        0xff80_0000_7f80_0000,
    ]);
    rows.extend(floats.map(|it| u128::from(it.to_bits())));
    rows.extend(floats.map(|it| u128::from((it as f32).to_bits()) * 0x1_0000_0001));
    let rows: Vec<_> = rows
        .iter()
        .map(|&row| format!("i128 {}", row as i128))
        .collect();
    format!(
        "@table = constant [{ROWS} x i128] [{}], align 16\n",
        rows.join(", ")
    )
}

const ROWS: usize = 34;

/// Code that computes `%r` from `%x` and `%y`, with its type. `T` and `N` stand for the operands'
/// type and its name, `E` for a lane of it, and `B` for an `i1` in each lane.
fn trials() -> Vec<(&'static [Operand], String, &'static str)> {
    let mut all = Vec::new();
    let mut add = |types, code: &str, result| all.push((types, code.to_owned(), result));
    let binary = |name: &str| format!("%r = call T @llvm.{name}.N(T %x, T %y)");
    for name in [
        "smax", "smin", "umax", "umin", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat",
    ] {
        add(INTS, &binary(name), "T");
    }
    for name in ["clmul", "pdep", "pext"] {
        add(WORDS, &binary(name), "T");
    }
    for name in ["scmp", "ucmp"] {
        add(
            INTS,
            &format!("%r = call T @llvm.{name}.N.N(T %x, T %y)"),
            "T",
        );
    }
    add(INTS, "%r = call T @llvm.abs.N(T %x, i1 false)", "T");
    add(INTS, "%r = freeze T %x", "T");
    for name in ["sshl.sat", "ushl.sat"] {
        add(
            WORDS,
            &format!("%n = and T %y, 7\n%r = call T @llvm.{name}.N(T %x, T %n)"),
            "T",
        );
    }
    for name in ["smul", "umul", "sdiv", "udiv"] {
        let call = format!("%r = call T @llvm.{name}.fix.sat.N(T %x, T %n, i32 3)");
        add(WORDS, &format!("%n = or T %y, 1\n{call}"), "T");
    }
    let overflow = "%p = call { T, B } @llvm.smul.with.overflow.N(T %x, T %y)";
    add(
        &LANES[..1],
        &format!("{overflow}\n%o = extractvalue {{ T, B }} %p, 1\n%r = sext B %o to T"),
        "T",
    );
    for name in ["add", "mul", "and", "xor", "smax", "umin"] {
        add(
            LANES,
            &format!("%r = call i16 @llvm.vector.reduce.{name}.N(T %x)"),
            "i16",
        );
    }
    add(LANES, "%r = call T @llvm.vector.reverse.N(T %x)", "T");
    add(
        LANES,
        "%r = call T @llvm.vector.splice.left.N(T %x, T %y, i32 1)",
        "T",
    );
    add(
        LANES,
        "%r = call T @llvm.vector.splice.right.N(T %x, T %y, i32 1)",
        "T",
    );
    let part = "%p = call <2 x i16> @llvm.vector.extract.v2i16.N(T %y, i64 0)";
    add(
        &LANES[..1],
        &format!("{part}\n%r = call T @llvm.vector.insert.N.v2i16(T %x, <2 x i16> %p, i64 2)"),
        "T",
    );
    add(
        &LANES[..1],
        "%r = call <8 x i16> @llvm.vector.interleave2.v8i16(T %x, T %y)",
        "<8 x i16>",
    );
    let halves = "{ <2 x i16>, <2 x i16> }";
    add(
        &LANES[..1],
        &format!("%r = call {halves} @llvm.vector.deinterleave2.N(T %x)"),
        halves,
    );
    let odd = "%m = trunc T %y to B";
    for (call, result) in [
        (
            "i32 @llvm.experimental.cttz.elts.i32.v4i1(B %m, i1 false)",
            "i32",
        ),
        (
            "i16 @llvm.experimental.vector.extract.last.active.N(T %x, B %m, i16 9)",
            "i16",
        ),
        (
            "T @llvm.experimental.vector.compress.N(T %x, B %m, T %y)",
            "T",
        ),
    ] {
        add(&LANES[..1], &format!("{odd}\n%r = call {call}"), result);
    }
    let mask = "%m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.N(T %x, T %y)";
    add(
        &WORDS[1..],
        &format!("{mask}\n%r = sext <4 x i1> %m to <4 x i8>"),
        "<4 x i8>",
    );
    for op in ["uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"] {
        add(WORDS, &update(op), "T");
    }

    // Which NaN comes out is left open.
    let settled = |code: String| {
        let nan = "%u = fcmp uno T %f, %f\n%r = select B %u, T splat (E 42.0), T %f";
        format!("{}\n{nan}", code.replace("%r =", "%f ="))
    };
    for name in ["maximum", "minimum", "maximumnum", "minimumnum"] {
        add(FLOATS, &settled(binary(name)), "T");
    }
    add(FLOATS, "%r = fneg T %x", "T");
    for name in ["roundeven", "tan", "exp10"] {
        add(
            FLOATS,
            &settled(format!("%r = call T @llvm.{name}.N(T %x)")),
            "T",
        );
    }
    add(
        SCALAR_FLOATS,
        &settled("%r = call T @llvm.ldexp.N.i32(T %x, i32 -3)".into()),
        "T",
    );
    for (name, pair) in [("modf.N", "{ T, T }"), ("frexp.N.i32", "{ T, i32 }")] {
        let code = format!("%p = call {pair} @llvm.{name}(T %x)\n%r = extractvalue {pair} %p, 0");
        add(SCALAR_FLOATS, &settled(code), "T");
    }
    for op in ["fadd", "fsub", "fmaximum", "fminimumnum", "xchg"] {
        add(SCALAR_FLOATS, &settled(update(op)), "T");
    }
    for (name, int) in [
        ("fptosi", "i8"),
        ("fptoui", "i8"),
        ("fptosi", "i64"),
        ("fptoui", "i32"),
    ] {
        add(
            SCALAR_FLOATS,
            &format!("%r = call {int} @llvm.{name}.sat.{int}.N(T %x)"),
            int,
        );
    }
    for mask in (0..10)
        .map(|bit| 1 << bit)
        .chain([0, 3, 0x204, 0x1f8, 0x3c, 0x2a5, 0x3ff])
    {
        let test = format!("%c = call i1 @llvm.is.fpclass.N(T %x, i32 {mask})");
        add(
            SCALAR_FLOATS,
            &format!("{test}\n%r = zext i1 %c to i8"),
            "i8",
        );
    }
    all
}

fn update(op: &str) -> String {
    format!(
        "store T %x, ptr @cell\n%o = atomicrmw {op} ptr @cell, T %y seq_cst\n%r = load T, ptr @cell"
    )
}

fn program(is_wanted: fn(&str) -> bool) -> String {
    let mut text = r#"target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
        target triple = "x86_64-unknown-linux-gnu"
        @cell = global i128 0, align 16
        @format = constant [9 x i8] c"%s %llx\0A\00"
        declare i32 @printf(ptr, ...)
        define void @try(ptr %name, ptr %trial) {
        entry:
          %out = alloca [2 x i64], align 16
          %high = getelementptr i64, ptr %out, i32 1
          br label %round
        round:
          %i = phi i32 [ 0, %entry ], [ %next, %round ]
          %hash = phi i64 [ 1, %entry ], [ %h4, %round ]
          %row = udiv i32 %i, ROWS
          %column = urem i32 %i, ROWS
          %x = getelementptr i128, ptr @table, i32 %row
          %y = getelementptr i128, ptr @table, i32 %column
          store i128 0, ptr %out
          call void %trial(ptr %x, ptr %y, ptr %out)
          %a = load i64, ptr %out
          %b = load i64, ptr %high
          %h1 = xor i64 %hash, %a
          %h2 = call i64 @llvm.fshl.i64(i64 %h1, i64 %h1, i64 7)
          %h3 = add i64 %h2, %b
          %h4 = mul i64 %h3, 1099511628211
          %next = add i32 %i, 1
          %done = icmp eq i32 %next, PAIRS
          br i1 %done, label %end, label %round
        end:
          call i32 (ptr, ...) @printf(ptr @format, ptr %name, i64 %h4)
          ret void
        }
        "#
        .replace("ROWS", &ROWS.to_string())
        .replace("PAIRS", &(ROWS * ROWS).to_string()) + &table();
    let (mut calls, mut count) = (String::new(), 0);
    for (types, code, result) in trials().into_iter().filter(|it| is_wanted(&it.1)) {
        for &(ty, name) in types {
            let (bools, lane) = match ty.split_once(" x ") {
                Some((len, lane)) => (format!("{len} x i1>"), lane.trim_end_matches('>')),
                None => ("i1".into(), ty),
            };
            let mut code = format!(
                "%x = load T, ptr %p1, align 1\n%y = load T, ptr %p2, align 1\n{code}\nstore {result} %r, ptr %out"
            );
            if lane == ty {
                code = code.replace("splat (E 42.0)", "42.0");
            }
            let code = (code
                .replace('T', ty)
                .replace('N', name)
                .replace('B', &bools))
            .replace('E', lane);
            let label = code.replace('\n', "; ");
            let len = label.len() + 1;
            writeln!(
                text,
                "@name{count} = constant [{len} x i8] c\"{label}\\00\""
            )
            .unwrap();
            writeln!(
                text,
                "define void @f{count}(ptr %p1, ptr %p2, ptr %out) {{\n{code}\nret void\n}}"
            )
            .unwrap();
            writeln!(calls, "call void @try(ptr @name{count}, ptr @f{count})").unwrap();
            count += 1;
        }
    }
    text + "define i32 @main() {\n" + &calls + "ret i32 0\n}\n"
}

fn ensure_same_output(source: &str, from: u32, targets: &[u32]) -> Result<()> {
    let expected = need!(Llvm::find(from)).run(source)?;
    assert!(!expected.is_empty());
    for &to in targets {
        let translated = Translated::new(source, from, to);
        assert_eq!(translated.told(Action::Refused), [""; 0], "{to}");
        let actual = need!(Llvm::find(to)).run(&translated.text)?;
        let pairs = actual.lines().zip(expected.lines());
        let wrong: Vec<_> = pairs
            .filter(|(actual, expected)| actual != expected)
            .collect();
        assert!(
            wrong.is_empty() && actual == expected,
            "for LLVM {to}: {wrong:#?}"
        );
    }
    Ok(())
}

#[test]
fn operations_compute_the_same() -> Result<()> {
    ensure_same_output(&program(|_| true), 23, &[7, 11])?;
    // LLVM 19 has this intrinsic, and crashes on it.
    ensure_same_output(&program(|code| !code.contains("vector.insert")), 23, &[19])
}

#[test]
fn labels_that_share_a_block_still_lead_there() -> Result<()> {
    let source = r#"
        int printf(const char *, ...);
        __attribute__((noinline)) int f(int x) {
            // In memory, since LLVM 11 spills registers too late for the labels.
            volatile int result = x;
            asm goto("cmpl $1, %0; je %l1; jg %l2" :: "r"(x) : "cc" : one, more);
            result = 7;
        one: more:
            return result;
        }
        int main(void) { printf("%d %d %d\n", f(0), f(1), f(2)); }"#;
    let source = need!(Llvm::find(22)).compile_c(source, &["-O2"])?;
    ensure_same_output(&source, 22, &[11, 14])
}

/// It prints where the fields are, and the bytes that each way of writing them leaves.
const LAYOUT: &str = r#"
    typedef struct { char a; __int128 b; short c; } __attribute__((aligned(8))) S;
    int printf(const char *, ...);
    S table[2] = { { 1, 2, 3 }, { 4, (__int128)5 << 70, 6 } };
    short *inner = &table[1].c;
    __attribute__((noinline)) int by_value(S s) { return s.a + (int)(s.b >> 70) + s.c; }
    int main(int count, char **words) {
        S local[3] = { 0 };
        local[count].b = 7, local[count + 1].c = 8;
        for (unsigned i = 0; i < sizeof local; i++) if (((char *)local)[i]) printf("%u ", i);
        for (unsigned i = 0; i < sizeof table; i++) if (((char *)table)[i]) printf("%u ", i);
        return printf("%d %d\n", *inner, by_value(table[count])) < 0;
    }"#;

#[test]
fn no_field_moves() -> Result<()> {
    for (from, targets) in [(22, &[7, 14, 17][..]), (14, &[22])] {
        let source = need!(Llvm::find(from)).compile_c(LAYOUT, &["-O0"])?;
        ensure_same_output(&source, from, targets)?;
    }
    let whole = r#"
        target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
        target triple = "x86_64-unknown-linux-gnu"
        @format = constant [10 x i8] c"%d %d %d\0A\00"
        @s = global { i64, i128 } { i64 1, i128 2 }
        declare i32 @printf(ptr, ...)
        define i32 @main() {
          %slot = alloca [2 x { i64, i128 }]
          %value = load { i64, i128 }, ptr @s
          %second = getelementptr { i64, i128 }, ptr %slot, i32 1
          store { i64, i128 } %value, ptr %second
          %raw = getelementptr i8, ptr %slot, i32 32
          %a = load i32, ptr %raw
          %b = load i32, ptr getelementptr (i8, ptr @s, i32 8)
          %c = load i32, ptr getelementptr ({ i64, i128 }, ptr @s, i32 0, i32 1)
          call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
          ret i32 0
        }"#;
    ensure_same_output(whole, 17, &[18, 23])
}

#[test]
fn a_call_that_never_returns_is_not_deleted() -> Result<()> {
    let source = "
        define void @spin() nounwind memory(none) {
          br label %outer
        outer:
          br label %inner
        inner:
          %i = phi i8 [ 0, %outer ], [ %next, %inner ]
          %next = add i8 %i, 1
          %done = icmp eq i8 %next, 9
          br i1 %done, label %outer, label %inner, !llvm.loop !0
        }
        !0 = distinct !{!0, !{!\"llvm.loop.mustprogress\"}}
        define i32 @main() {
          call void @spin() nounwind memory(none)
          ret i32 1
        }";
    for to in [7, 11] {
        let optimised =
            need!(Llvm::find(to)).opt(Translated::new(source, 22, to).text, &["-O2"])?;
        assert!(!optimised.contains("ret i32"), "{optimised}");
    }
    Ok(())
}

#[test]
fn a_frozen_value_is_one_value() -> Result<()> {
    let source = "
        define i1 @f() {
          %undefined = shl i8 1, 9
          %x = freeze i8 %undefined
          %low = icmp ult i8 %x, 5
          %high = icmp uge i8 %x, 5
          %both = and i1 %low, %high
          ret i1 %both
        }";
    let optimised = need!(Llvm::find(9)).opt(Translated::new(source, 22, 9).text, &["-O2"])?;
    assert!(
        optimised.contains("ret i1 false") && optimised.contains("load volatile"),
        "{optimised}"
    );
    Ok(())
}

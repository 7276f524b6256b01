use num_bigint::BigUint;

use super::*;
use crate::data_layout::DataLayout;
use crate::text::{ReadOptions, read};
use crate::{Flags, Opcode};

/// Folds `instruction`, and compares the result with `expected`, a constant with its type.
fn check(instruction: &str, expected: Option<&str>) {
    let kept = expected.map_or(String::new(), |it| format!("freeze {it}"));
    let text = format!("define void @f() {{\n %r = {instruction}\n {kept}\n ret void\n}}");
    let module = read(text.as_bytes(), &ReadOptions::default())
        .expect(&text)
        .module;
    let body = module.bodies.in_order(&module.tables)[0];
    let insts: Vec<_> = body.insts().collect();
    let constants = |inst| -> Vec<_> {
        let operands = body.operands(inst).iter();
        operands.filter_map(|it| it.as_const()).collect()
    };
    let (layout, data) = (DataLayout::default(), body.inst(insts[0]));
    let found = super::instruction(
        &module.tables,
        Some(&layout),
        None,
        data,
        &constants(insts[0]),
    );
    let expected = constants(insts[1]).first().copied();
    let kind = |it: Option<_>| it.map(|it| module.tables.const_kind(it));
    assert_eq!(found, expected, "{instruction}: {:?}", kind(found));
}

#[test]
fn constants_fold() {
    let cases = "
        add nsw i8 127, 1 => i8 poison
        sdiv i200 -7, 2 => i200 -3
        srem i128 -7, 2 => i128 -1
        udiv i8 1, 0 => i8 poison
        ashr i129 -8, 2 => i129 -2
        sext i8 -1 to i300 => i300 -1
        trunc nsw i16 128 to i8 => i8 poison
        icmp samesign ult i8 1, -1 => i1 poison
        icmp slt <2 x i8> <i8 -1, i8 1>, zeroinitializer => <2 x i1> <i1 true, i1 false>
        fadd double 0.1, 0.2 => double 0x3FD3333333333334
        fdiv ninf float 1.0, 0.0 => float poison
        frem half 5.0, 3.0 => half 2.0
        fcmp ult double 0x7FF8000000000000, 1.0 => i1 true
        fptosi double -128.9 to i8 => i8 -128
        fptosi double 128.0 to i8 => i8 poison
        fptoui double -0.5 to i8 => i8 0
        sitofp i1 true to float => float -1.0
        fpext float 1.0 to x86_fp80 => x86_fp80 0xK3FFF8000000000000000
        fptrunc double 0.1 to float => float 0x3FB99999A0000000
        bitcast <2 x i8> <i8 1, i8 2> to i16 => i16 513
        bitcast <2 x i8> <i8 poison, i8 2> to i16 => i16 poison
        select i1 false, i8 poison, i8 2 => i8 2
        extractelement <2 x i8> <i8 1, i8 2>, i32 2 => i8 poison
        insertvalue {i8, i8} {i8 1, i8 0}, i8 0, 0 => {i8, i8} zeroinitializer
        shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 2>, <2 x i32> <i32 1, i32 0> => <2 x i8> <i8 2, i8 1>
        call i8 @llvm.fshl.i8(i8 1, i8 128, i8 9) => i8 3
        call i8 @llvm.fshr.i8(i8 1, i8 128, i8 1) => i8 192
        call i16 @llvm.bswap.i16(i16 1) => i16 256
        call i8 @llvm.cttz.i8(i8 0, i1 true) => i8 poison
        call i8 @llvm.cttz.i8(i8 12, i1 true) => i8 2
        call i8 @llvm.ssub.sat.i8(i8 0, i8 -128) => i8 127
        call {i8, i1} @llvm.umul.with.overflow.i8(i8 16, i8 17) => {i8, i1} {i8 16, i1 true}
        call i8 @llvm.vector.reduce.smax.v2i8(<2 x i8> <i8 -1, i8 2>) => i8 2
        call i8 @llvm.fptosi.sat.i8.f32(float -1000.0) => i8 -128
        call float @llvm.sqrt.f32(float 2.0) => float 0x3FF6A09E60000000
        call double @llvm.round.f64(double -2.5) => double -3.0
        call i1 @llvm.is.fpclass.f32(float -0.0, i32 32) => i1 true";
    for case in cases.trim().lines() {
        let (instruction, expected) = case.split_once(" => ").unwrap();
        check(instruction, Some(expected));
    }
    check("call double @llvm.sin.f64(double 1.0)", None);
    check("add i64 ptrtoint (ptr @f to i64), 1", None);
}

/// Rust's own checked arithmetic is the second opinion, for both kinds of word.
#[test]
fn flags_give_poison_where_rust_overflows() {
    type Checked = fn(u8, u8) -> Option<u8>;
    let cases: [(Opcode, Flags, Checked); 8] = [
        (Opcode::Add, Flags::NUW, u8::checked_add),
        (Opcode::Sub, Flags::NUW, u8::checked_sub),
        (Opcode::Mul, Flags::NUW, u8::checked_mul),
        (Opcode::Add, Flags::NSW, |a, b| {
            Some((a as i8).checked_add(b as i8)? as u8)
        }),
        (Opcode::Sub, Flags::NSW, |a, b| {
            Some((a as i8).checked_sub(b as i8)? as u8)
        }),
        (Opcode::Mul, Flags::NSW, |a, b| {
            Some((a as i8).checked_mul(b as i8)? as u8)
        }),
        (Opcode::SDiv, Flags::empty(), |a, b| {
            Some((a as i8).checked_div(b as i8)? as u8)
        }),
        (Opcode::SRem, Flags::empty(), |a, b| {
            Some((a as i8).checked_rem(b as i8)? as u8)
        }),
    ];
    let values = [
        0, 1, 2, 3, 11, 16, 63, 64, 127, 128, 129, 192, 240, 254, 255,
    ];
    for (opcode, flags, checked) in cases {
        let operation =
            Operation::new(opcode, None, flags, Format::Int(8), Format::Int(8)).unwrap();
        for pair in values.iter().flat_map(|&a| values.map(|b| [a, b])) {
            let expected = checked(pair[0], pair[1]);
            let narrow = operation.apply(&pair.map(u128::from));
            assert_eq!(narrow.ok(), expected.map(u128::from), "{opcode:?} {pair:?}");
            let wide = operation.apply(&pair.map(BigUint::from));
            assert_eq!(wide, narrow.map(BigUint::from));
        }
    }
}

//! The guarantees and assumptions of instructions.

use passmill_ir::effects::{
    Guarantees as G, drop_poison, drop_undefined_behaviour, guarantees, may_generate_poison,
};
use passmill_ir::text::Printer;
use passmill_ir::{Body, Inst, Module, Tables};

use crate::{body, parse};

fn module_with(inst: &str) -> Module {
    parse(&format!(
        "define void @f(i32 %x, ptr %p, i1 %c) {{\n{inst}\nret void\n}}
        declare i32 @unknown(...)
        declare i32 @old() readnone nounwind willreturn
        declare i32 @new() memory(read, argmem: none) nounwind willreturn
        declare i32 @safe(i32) memory(none) nounwind willreturn speculatable
        declare i32 @barrier() convergent
        declare i32 @llvm.smax.i32(i32, i32)
        declare void @llvm.assume(i1)
        declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
        declare i32 @llvm.amdgcn.ballot.i32(i1) nounwind readnone
        declare void @llvm.of.the.future()"
    ))
}

#[test]
fn each_instruction_has_exactly_its_guarantees() {
    let free = G::NOT_CONVERGENT | G::DUPLICABLE;
    let may_trap = G::all() - G::NO_TRAP - G::SPECULATABLE;
    let reads = may_trap - G::NO_READ;
    let cases = [
        ("%r = add nsw i32 %x, 1", G::all()),
        ("%r = udiv i32 %x, -1", G::all()),
        ("%r = sdiv i32 %x, -1", may_trap),
        ("%r = urem i32 1, %x", may_trap),
        ("%r = sdiv <2 x i8> poison, <i8 2, i8 3>", G::all()),
        ("%r = sdiv <2 x i8> poison, <i8 2, i8 undef>", may_trap),
        (
            "%r = add i32 %x, add (i32 1, i32 sdiv (i32 1, i32 ptrtoint (ptr @old to i32)))",
            may_trap,
        ),
        ("%r = load i32, ptr %p", reads),
        ("%r = load volatile i32, ptr %p", free),
        (
            "%r = load atomic i32, ptr %p acquire, align 4",
            free | G::CONTINUES,
        ),
        ("store i32 0, ptr %p", free | G::CONTINUES | G::NO_READ),
        ("%r = call i32 (...) @unknown()", free),
        ("%r = call i32 %p() readonly nounwind willreturn", reads),
        ("%r = call i32 %p() memory(sometimes) nounwind", free),
        (
            "%r = call i32 %p(ptr byval(i8) %p) readnone nounwind willreturn",
            reads,
        ),
        ("%r = call i32 @old()", may_trap),
        ("%r = call i64 @old()", free),
        ("%r = call i32 @old() [ \"deopt\"() ]", free | G::CONTINUES),
        ("%r = call i32 @new()", reads),
        ("%r = call i32 @safe(i32 %x)", G::all()),
        ("%r = call i32 @safe(i32 noundef %x)", may_trap),
        ("%r = call i32 @barrier()", G::empty()),
        ("%r = call i32 @llvm.smax.i32(i32 %x, i32 0)", G::all()),
        ("call void @llvm.assume(i1 %c)", free | G::CONTINUES),
        (
            "call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 4, i1 false)",
            free | G::CONTINUES | G::NO_READ,
        ),
        (
            "call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 4, i1 true)",
            free,
        ),
        (
            "%r = call i32 @llvm.amdgcn.ballot.i32(i1 %c)",
            G::NO_READ | G::NO_WRITE,
        ),
        ("call void @llvm.of.the.future()", G::empty()),
        (
            "call void asm sideeffect \"\", \"\"() readnone willreturn",
            G::NOT_CONVERGENT,
        ),
    ];
    for (inst, expected) in cases {
        let module = module_with(inst);
        let body = body(&module);
        assert_eq!(
            guarantees(&module.tables, body, body.insts().next().unwrap()),
            expected,
            "{inst}"
        );
    }
}

/// Applies `drop` to `before`, and says whether that could generate poison before and after.
#[track_caller]
fn check_drop(drop: fn(&Tables, &mut Body, Inst), before: &str, after: &str) -> [bool; 2] {
    let mut module = module_with(before);
    let tables = &module.tables;
    let body = module
        .bodies
        .get_mut(tables.find_symbol("f").unwrap())
        .unwrap();
    let inst = body.insts().next().unwrap();
    let could = may_generate_poison(tables, body, inst);
    drop(tables, body, inst);
    assert_eq!(Printer::new(tables).inst(body, inst).trim(), after);
    [could, may_generate_poison(tables, body, inst)]
}

#[test]
fn dropping_poison_keeps_everything_else() {
    for (before, after) in [
        ("%r = add nuw nsw i32 %x, 1", "%r = add i32 %x, 1"),
        (
            "%r = getelementptr inbounds nuw i8, ptr %p, i32 1",
            "%r = getelementptr i8, ptr %p, i32 1",
        ),
        (
            "%r = fcmp nnan ninf nsz oeq half undef, undef",
            "%r = fcmp nsz oeq half undef, undef",
        ),
        (
            "%r = load volatile ptr, ptr %p, !nonnull !{}",
            "%r = load volatile ptr, ptr %p",
        ),
        (
            "%r = call noundef range(i32 0, 2) i32 %p(ptr byval(i8) align 4 %p)",
            "%r = call noundef i32 %p(ptr byval(i8) align 4 %p)",
        ),
    ] {
        assert_eq!(check_drop(drop_poison, before, after), [true, false]);
    }
}

#[test]
fn dropping_undefined_behaviour_keeps_poison_and_the_abi() {
    check_drop(
        drop_undefined_behaviour,
        "%r = load ptr, ptr %p, !noundef !{}, !mine !{}",
        "%r = load ptr, ptr %p",
    );
    check_drop(
        drop_undefined_behaviour,
        "%r = call nonnull dereferenceable(4) ptr %p(i32 noundef signext %x)",
        "%r = call nonnull ptr %p(i32 signext %x)",
    );
}

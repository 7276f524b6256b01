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
        ("%r = sdiv i1 %c, true", may_trap),
        ("%r = sdiv i128 1, -1", may_trap),
        (
            "%r = inttoptr i32 %x to ptr, !dereferenceable !{i64 4}",
            may_trap,
        ),
        ("%r = add i32 %x, 1, !mine !{}", may_trap),
        ("%r = add i32 %x, 1, !annotation !{}", G::all()),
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
        (
            "call void @llvm.assume(i1 %c)",
            free | G::CONTINUES | G::NO_READ,
        ),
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

/// The guarantees of the first instruction of `@f`.
fn first_guarantees(source: &str) -> G {
    let module = parse(source);
    let body = body(&module);
    guarantees(&module.tables, body, body.insts().next().unwrap())
}

#[test]
fn a_callee_restricts_its_calls_through_casts_and_aliases() {
    for callee in [
        "bitcast (void (i8*)* @barrier to void ()*)",
        "@alias",
        "getelementptr (void (), void ()* @alias, i32 0)",
    ] {
        let found = first_guarantees(&format!(
            "define void @barrier(i8*) convergent readnone nounwind willreturn {{ ret void }}
            @alias = alias void (), bitcast (void (i8*)* @barrier to void ()*)
            define void @f() {{ call void {callee}() ret void }}"
        ));
        assert_eq!(found, G::empty(), "{callee}");
    }
}

#[test]
fn of_two_claims_about_memory_neither_is_trusted_alone() {
    for (inline, group) in [
        ("memory(none)", "memory(readwrite)"),
        ("readnone", "memory(readwrite)"),
        ("readonly", "writeonly"),
    ] {
        let found = first_guarantees(&format!(
            "declare void @g() {inline} #0
            define void @f() {{ call void @g() ret void }}
            attributes #0 = {{ {group} }}"
        ));
        assert!(!found.intersects(G::NO_READ | G::NO_WRITE), "{inline}");
    }
}

#[test]
fn a_volatile_intrinsic_is_no_plain_access() {
    let cases = [
        ("memcpy.p0.p0.i32", "ptr %p, ptr %p, i32 4, i32 1, i1 FLAG"),
        (
            "experimental.memset.pattern.p0.i8.i32",
            "ptr %p, i8 0, i32 4, i1 FLAG",
        ),
        (
            "matrix.column.major.load.v4i8.i32",
            "ptr %p, i32 2, i1 FLAG, i32 2, i32 2",
        ),
        (
            "matrix.column.major.store.v1i8.i32",
            "<1 x i8> undef, ptr %p, i32 1, i1 FLAG, i32 1, i32 1",
        ),
        (
            "amdgcn.raw.buffer.load.i32",
            "<4 x i32> undef, i32 0, i32 0, i32 POLICY",
        ),
    ];
    for (name, args) in cases {
        for (flag, policy, is_plain) in [("false", "1", true), ("true", "-2147483648", false)] {
            let args = args.replace("FLAG", flag).replace("POLICY", policy);
            let types = types_of(&args);
            let found = first_guarantees(&format!(
                "declare void @llvm.{name}({types}) nounwind willreturn
                define void @f(ptr %p) {{ call void @llvm.{name}({args}) ret void }}",
            ));
            assert_eq!(found.contains(G::CONTINUES), is_plain, "{name}({args})");
        }
    }
}

fn types_of(args: &str) -> String {
    let types = args.split(", ").map(|arg| arg.rsplit_once(' ').unwrap().0);
    types.collect::<Vec<_>>().join(", ")
}

#[test]
fn only_the_alignment_of_an_access_outlasts_dropping_poison() {
    let memset = "call void @llvm.memset.p0.i32(ptr align 4 %p, i8 0, i32 4, i1 false)";
    assert_eq!(check_drop(drop_poison, memset, memset), [false, false]);
    check_drop(
        drop_poison,
        "call void %p(ptr align 4 %p)",
        "call void %p(ptr %p)",
    );
}

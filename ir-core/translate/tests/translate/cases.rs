//! Single rules. Each case is a module, and what its translation must and must not have.

use passmill_tests::{Llvm, Result, need};
use passmill_translate::Action;

use crate::Translated;

/// The target must accept the output. A `not` in front of a text says that it must be absent.
fn check(from: u32, to: u32, source: &str, expected: &[&str]) -> Result<()> {
    let translated = Translated::new(source, from, to);
    assert_eq!(translated.told(Action::Refused), [""; 0]);
    assert!(!translated.report.has_stripped_debug_info());
    for text in expected {
        let (is_wanted, text) = text
            .strip_prefix("not ")
            .map_or((true, *text), |it| (false, it));
        assert!(
            translated.text.contains(text) == is_wanted,
            "`{text}` in\n{}",
            translated.text
        );
    }
    need!(Llvm::find(to)).accepts(&translated.text)
}

#[test]
fn promises_that_became_poison_go_unless_they_were_strict() -> Result<()> {
    let source = "
        define i8 @f(ptr nonnull align 4 %p, ptr noundef nonnull align 8 %q) {
          %a = load i8, ptr %p, !range !0
          %b = load i8, ptr %q, !range !1, !noundef !{}
          ret i8 %a
        }
        !0 = !{i8 0, i8 2}
        !1 = !{i8 0, i8 3}";
    check(
        22,
        11,
        source,
        &["not align 4", "nonnull align 8", "not i8 2}", "i8 3}"],
    )?;
    check(22, 16, source, &["nonnull align 4", "not i8 2}"])?;
    check(22, 17, source, &["i8 2}"])
}

#[test]
fn attributes_get_the_targets_spelling() -> Result<()> {
    let new = r#"declare void @f(ptr captures(none)) willreturn memory(argmem: read) null_pointer_is_valid "frame-pointer"="all""#;
    check(22, 14, new, &["nocapture", "readonly argmemonly"])?;
    check(
        22,
        7,
        new,
        &[
            "readonly",
            r#""null-pointer-is-valid"="true""#,
            r#""no-frame-pointer-elim"="true""#,
        ],
    )?;
    let old = r#"declare align 8 void @f(i8* nocapture) readonly argmemonly "no-frame-pointer-elim"="true""#;
    check(
        8,
        22,
        old,
        &[
            "captures(none)",
            "memory(argmem: read)",
            r#""frame-pointer"="all""#,
            "not align",
        ],
    )
}

#[test]
fn denormal_modes_are_never_dropped() -> Result<()> {
    let source = "declare void @f() denormal_fpenv(float: preservesign)";
    check(
        23,
        14,
        source,
        &[r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#],
    )?;
    assert!(Translated::new(source, 23, 7).report.is_refused());
    check(
        23,
        7,
        &format!("target triple = \"nvptx64\"\n{source}"),
        &[r#""nvptx-f32ftz"="true""#],
    )
}

#[test]
fn bytes_become_integers() -> Result<()> {
    let source = r#"
        @g = global { b8, [2 x b8] } { b8 7, [2 x b8] c"ab" }
        define ptr @f(ptr %p) {
          %v = load b64, ptr %p
          %q = bitcast b64 %v to ptr
          ret ptr %q
        }"#;
    check(23, 22, source, &["i8 7", "load i64", "inttoptr i64 %v"])
}

#[test]
fn a_division_for_a_phi_is_made_only_on_its_edge() -> Result<()> {
    let source = "
        @g = extern_weak global i8
        define i64 @f(i1 %c) {
        entry:
          br i1 %c, label %join, label %other
        other:
          ret i64 zext (i8 255 to i64)
        join:
          %q = phi i64 [ udiv (i64 1, i64 ptrtoint (i8* @g to i64)), %entry ]
          ret i64 %q
        }";
    check(
        14,
        22,
        source,
        &["ret i64 255", "entry:\n  br i1", "udiv i64 1"],
    )
}

#[test]
fn lifetimes_name_a_slot_or_all_go() -> Result<()> {
    let source = |second: &str| {
        format!(
            "declare void @llvm.lifetime.start.p0i8(i64, i8*)
            define void @f(i8* %p) {{
              %slot = alloca [4 x i8]
              %start = getelementptr [4 x i8], [4 x i8]* %slot, i32 0, i32 0
              call void @llvm.lifetime.start.p0i8(i64 4, i8* %start)
              call void @llvm.lifetime.start.p0i8(i64 4, i8* {second})
              ret void
            }}"
        )
    };
    check(14, 22, &source("%start"), &["start.p0(ptr %slot)"])?;
    check(14, 22, &source("%p"), &["not call"])
}

#[test]
fn each_place_of_a_refusal_is_told() {
    let source = "
        define preserve_nonecc void @f(ptr %p) {
          %a = load <vscale x 2 x i8>, ptr %p
          %b = load <vscale x 2 x i8>, ptr %p
          call preserve_nonecc void @f(ptr %p)
          ret void
        }";
    let report = Translated::new(source, 22, 7).report;
    let line = |offset: u32| source[..offset as usize].lines().count();
    let mut lines: Vec<_> = report
        .refusals()
        .filter_map(|it| it.place.offset.map(line))
        .collect();
    lines.sort_unstable();
    assert_eq!(lines, [2, 3, 4, 5]);
}

#[test]
fn arguments_that_would_be_passed_elsewhere_are_refused() {
    let is_refused = |params: &str, to| {
        let source = format!("target triple = \"x86_64-linux-gnu\"\ndeclare void @f({params})");
        Translated::new(&source, 22, to).report.is_refused()
    };
    assert!(is_refused("i64, i128, i128, i128", 17) && is_refused("half", 14));
    assert!(is_refused("<2 x half>", 14));
    assert!(!is_refused("i128, i128, i128", 17) && !is_refused("half", 15));
}

#[test]
fn a_call_of_the_library_follows_its_abi() -> Result<()> {
    let source = |triple: &str| {
        format!(
            r#"target triple = "{triple}"
            declare coldcc double @tan(double)
            define void @f(double %x, i32 %n) {{
              call double @llvm.ldexp.f64.i32(double %x, i32 %n)
              call double @llvm.exp10.f64(double %x)
              call double @llvm.tan.f64(double %x)
              ret void
            }}"#
        )
    };
    let expected = ["i32 signext %n", "@exp10(", "call coldcc double @tan("];
    check(22, 16, &source("powerpc64le-linux-gnu"), &expected)?;
    check(22, 16, &source("arm64-apple-macos"), &["@__exp10("])?;
    assert!(
        Translated::new(&source("msp430"), 22, 16)
            .report
            .is_refused()
    );
    Ok(())
}

#[test]
fn amd_kernels_keep_the_layout_of_their_arguments() -> Result<()> {
    let source = r#"!llvm.module.flags = !{!0}
        !0 = !{i32 1, !"amdhsa_code_object_version", i32 600}"#;
    check(
        22,
        16,
        source,
        &[r#""amdgpu_code_object_version", i32 500"#],
    )?;
    check(
        22,
        19,
        source,
        &[r#""amdhsa_code_object_version", i32 600"#],
    )
}

#[test]
fn a_variable_may_have_the_name_of_a_debug_intrinsic() {
    let body = "#dbg_value(i32 %x, !4, !DIExpression(), !5)\nret void";
    let source = with_debug_info(body, "", "@llvm.dbg.value = global i8 0");
    assert!(!Translated::new(&source, 22, 14).text.contains("call"));
}

/// A function `@f` with this body, and one variable.
fn with_debug_info(body: &str, subprogram: &str, nodes: &str) -> String {
    format!(
        r#"define void @f(i32 %x, i32 %y) !dbg !3 {{
          {body}
        }}
        !llvm.dbg.cu = !{{!0}}
        !llvm.module.flags = !{{!2}}
        !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = !{{i32 2, !"Debug Info Version", i32 3}}
        !3 = distinct !DISubprogram(name: "f", unit: !0, type: !DISubroutineType(types: !{{null}}){subprogram})
        !4 = !DILocalVariable(name: "v", scope: !3, type: !6)
        !5 = !DILocation(line: 1, scope: !3)
        !6 = !DIBasicType(name: "long", size: 64)
        !7 = !{{!"unreachable"}}
        {nodes}"#
    )
}

#[test]
fn a_value_that_cannot_be_found_ends_the_one_before() -> Result<()> {
    let body = "
        #dbg_value(!DIArgList(i32 %y), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_plus_uconst, 3, DW_OP_stack_value), !5)
        #dbg_value(!DIArgList(i32 %x, i32 %y), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 32), !5)
        ret void";
    let source = with_debug_info(body, "", "");
    check(
        22,
        14,
        &source,
        &[
            "call void @llvm.dbg.value(metadata !DIArgList(i32 %x, i32 %y)",
            "not unreachable",
        ],
    )?;
    let kept = [
        "metadata i32 %y",
        "(DW_OP_plus_uconst, 3,",
        "metadata i1 undef",
        "(DW_OP_LLVM_fragment, 0, 32)",
    ];
    check(22, 7, &source, &kept)
}

#[test]
fn a_tracked_slot_is_declared() -> Result<()> {
    let body = "
        %slot = alloca i64, !DIAssignID !8
        #dbg_assign(i1 poison, !4, !DIExpression(), !8, ptr %slot, !DIExpression(), !5)
        store i64 1, ptr %slot, !DIAssignID !9
        #dbg_assign(i64 1, !4, !DIExpression(), !9, ptr %slot, !DIExpression(), !5)
        ret void";
    let source = with_debug_info(
        body,
        "",
        "!8 = distinct !DIAssignID()\n!9 = distinct !DIAssignID()",
    );
    check(
        22,
        14,
        &source,
        &[
            "dbg.declare(metadata i64* %slot",
            "not dbg.value",
            "not DIAssignID",
        ],
    )?;
    check(22, 16, &source, &["@llvm.dbg.assign(metadata i64 1"])
}

#[test]
fn old_debug_info_survives() -> Result<()> {
    let body = "
        call void @llvm.dbg.addr(metadata i32 %x, metadata !4, metadata !DIExpression()), !dbg !5
        br label %again
        again:
        br label %again, !llvm.loop !8";
    let nodes = r#"
        declare void @llvm.dbg.addr(metadata, metadata, metadata)
        !8 = distinct !{!8, !DILocation(line: 99, scope: !9)}
        !9 = distinct !DISubprogram(name: "inlined", unit: !0)"#;
    let source = with_debug_info(body, ", flags: DIFlagTrivial | DIFlagMainSubprogram", nodes);
    let expected = [
        "#dbg_value(i32 %x",
        "DW_OP_deref",
        "DISPFlagMainSubprogram",
        "not Trivial",
        "not line: 99",
    ];
    check(8, 22, &source, &expected)
}

#[test]
fn local_entities_move_between_the_unit_and_the_subprogram() -> Result<()> {
    let nodes = r#"!8 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", scope: !3)"#;
    let source = with_debug_info("ret void", ", retainedNodes: !{!4, !8}", nodes);
    check(23, 22, &source, &["enums:", "\"E\""])?;
    check(22, 23, &Translated::new(&source, 23, 22).text, &["\"E\""])
}

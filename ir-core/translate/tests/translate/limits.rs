//! Rules that only some of LLVM's verifiers have. Each is tried on both sides of where it changes.

use anyhow::{Context, ensure};
use passmill_ir::schema::Feature::{self, *};
use passmill_ir::schema::Versions;
use passmill_tests::{Llvm, Result, need};
use passmill_translate::Action::{self, Dropped, Refused, Rewritten};
use rayon::prelude::*;

use crate::Translated;

/// Each feature, what becomes of it where it is lacking, and a module that uses it.
fn rows() -> Vec<(Feature, Action, String)> {
    let code = |body: &str, rest: &str| {
        format!(
            "define void @f(i8* %p, i64 %n) personality i8* null {{
            entry:\n{body}\nret void\n}}\n{rest}"
        )
    };
    let weights = r#"!0 = !{!"branch_weights", i32 1, i32 2}"#;
    let invoke = "invoke void undef() to label %a unwind label %b, !prof !0
        b: landingpad i8 cleanup
        unreachable
        a:";
    let callbr = |labels: &str, rest: &str| {
        let call = format!(r#"callbr void asm "", "!i,!i"() to label %a [{labels}]{rest}"#);
        code(&format!("{call}\nb: ret void\nc: ret void\na:"), weights)
    };
    let called = |result: &str, name: &str, params: &str, arguments: &str| {
        let declaration = format!("declare {result} @llvm.{name}({params})");
        code(
            &format!("call {result} @llvm.{name}({arguments})"),
            &declaration,
        )
    };
    let rounded = |name: &str| {
        let name = format!("{name}.v2i64.v2f32");
        called("<2 x i64>", &name, "<2 x float>", "<2 x float> undef")
    };
    let attached = |held: &str| {
        let call = format!(r#"call i8* @g() ["clang.arc.attachedcall"({held})]"#);
        let retain = "declare i8* @objc_retainAutoreleasedReturnValue(i8*)";
        code(&call, &format!("declare i8* @g()\n{retain}"))
    };
    let pair = "{ <vscale x 1 x i32>, <vscale x 1 x i32> }";
    vec![
        (InvokeWeights, Dropped, code(invoke, weights)),
        (
            CallBrWeights,
            Dropped,
            callbr(
                "label %b, label %c",
                r#", !prof !{!"branch_weights", i32 1, i32 2, i32 3}"#,
            ),
        ),
        (
            UnknownEntryCount,
            Dropped,
            r#"define void @f() !prof !{!"unknown", !"x"} { ret void }"#.into(),
        ),
        (
            NestedAnnotation,
            Dropped,
            code(r#"load i8, i8* %p, !annotation !{!{!"a"}}"#, ""),
        ),
        (
            DereferenceableCast,
            Dropped,
            code("inttoptr i64 %n to i8*, !dereferenceable !{i64 8}", ""),
        ),
        (
            AccuracyOfStructs,
            Dropped,
            code("call { float, float } undef(), !fpmath !{float 2.5}", ""),
        ),
        (
            BareCalleeTypes,
            Dropped,
            code(
                r#"call void undef(), !callee_type !{!{!"x.generalized"}}"#,
                "",
            ),
        ),
        (SharedLabels, Rewritten, callbr("label %a, label %a", "")),
        (
            PrivateComdatKey,
            Rewritten,
            "$g = comdat any\n@g = private global i8 0, comdat".into(),
        ),
        (VectorLrint, Rewritten, rounded("lrint")),
        (VectorLround, Rewritten, rounded("llround")),
        (
            ResizedPointerMask,
            Rewritten,
            called("ptr", "ptrmask.p0.i32", "ptr, i32", "ptr null, i32 8").replace("i8*", "ptr"),
        ),
        (
            VariableInlineLength,
            Rewritten,
            called(
                "void",
                "memset.inline.p0.i64",
                "ptr, i8, i64, i1",
                "ptr %p, i8 0, i64 %n, i1 false",
            )
            .replace("i8*", "ptr"),
        ),
        (ScalableFields, Refused, format!("declare {pair} @g()")),
        (
            ScalableStructsInMemory,
            Refused,
            code(&format!("alloca {pair}"), ""),
        ),
        (
            ScalableElements,
            Refused,
            code("alloca [2 x <vscale x 1 x i32>]", ""),
        ),
        (
            HugeByValAlignment,
            Refused,
            code("call void undef(i8* byval(i8) align 32768 %p)", ""),
        ),
        (
            AvailableAlias,
            Refused,
            "@g = available_externally global i8 0\n@a = available_externally alias i8, i8* @g"
                .into(),
        ),
        (
            UndefAfterMustTail,
            Refused,
            "define i8 @f() {\nmusttail call i8 @f()\nret i8 undef\n}".into(),
        ),
        (
            LooseMustTail,
            Refused,
            "define tailcc void @f() {\nmusttail call tailcc void undef(i8 0)\nret void\n}".into(),
        ),
        (
            CallBrResult,
            Refused,
            code("callbr i8 asm \"\", \"=r\"() to label %a []\na:", ""),
        ),
        (
            CallBrOfIntrinsic,
            Refused,
            code(
                "callbr void @llvm.amdgcn.kill(i1 true) to label %a [label %b]\nb: unreachable\na:",
                "declare void @llvm.amdgcn.kill(i1)",
            ),
        ),
        (AttachedNumber, Refused, attached("i64 0")),
        (
            AttachedFunction,
            Refused,
            attached("i8* (i8*)* @objc_retainAutoreleasedReturnValue"),
        ),
    ]
}

#[test]
fn each_rule_holds_where_the_schema_says() -> Result<()> {
    need!(Llvm::ALL.map(Llvm::find).collect::<Result<Vec<_>>>());
    let check = |(feature, action, text): &(Feature, Action, String)| {
        let versions = feature.versions();
        let from = (versions & Versions::ALL)
            .last()
            .context("no LLVM has it")?;
        let differs =
            |a: u32, b: u32| Llvm::ALL.contains(&b) && versions.contains(a) != versions.contains(b);
        let mut edges = Llvm::ALL.filter(|&to| differs(to, to - 1) || differs(to, to + 1));
        edges.try_for_each(|to| {
            let translated = Translated::new(text, from, to);
            let is_refused = translated.report.is_refused();
            let is_right = match versions.contains(to) {
                true => !is_refused,
                false => is_refused == (*action == Refused) && !translated.told(*action).is_empty(),
            };
            let case = || format!("{feature:?} for LLVM {to}");
            ensure!(is_right, "{}: {:?}", case(), translated.report.notes());
            match is_refused {
                true => Ok(()),
                false => Llvm::find(to)?.accepts(&translated.text).with_context(case),
            }
        })
    };
    let faults: Vec<_> = (rows().par_iter())
        .filter_map(|row| Some(format!("{:#}", check(row).err()?)))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    Ok(())
}

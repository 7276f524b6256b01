//! Attributes answer by their meaning, and what a pass adds is checked against the module's LLVM.

use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Outcome, Result, Run, need};

use crate::fixtures::{assert_ends, run};

const VERSIONS: [u32; 6] = [11, 14, 16, 19, 22, 23];

/// `f` as one LLVM prints it, with these attributes on itself and on its parameter.
fn printed(llvm: Llvm, own: &str, parameter: &str) -> Result<String> {
    llvm.opt(
        format!("define void @f(i32* {parameter} %p) {own} {{\nret void\n}}"),
        &[],
    )
}

fn apply(version: u32, ir: &str, passes: &str, options: &[&str]) -> Result<Outcome> {
    let mut command = run(&test_plugin("promises")?, passes);
    for option in options {
        command.arg("--set").arg(format!("edit.{option}"));
    }
    command.arg(format!("--llvm={version}")).outcome_with(ir)
}

/// The answers after an edit, whose result `llvm` has read and printed.
fn answers(llvm: Llvm, ir: &str, options: &[&str]) -> Result<String> {
    let edited = apply(llvm.version(), ir, "edit", options)?;
    assert!(edited.status.success(), "{}", edited.stderr);
    let asked = apply(llvm.version(), &llvm.opt(edited.stdout, &[])?, "ask", &[])?;
    Ok(asked.stderr.replace('\n', ""))
}

#[test]
fn each_llvm_gives_the_same_answers() -> Result<()> {
    for version in VERSIONS {
        let llvm = need!(Llvm::find(version));
        let own = r#"argmemonly readonly nounwind null_pointer_is_valid "denormal-fp-math"="preserve-sign,ieee""#;
        assert_eq!(
            answers(llvm, &printed(llvm, own, "nocapture readnone")?, &[])?,
            "[readonly argmemonly inaccessiblemem_or_argmemonly nounwind null_pointer_is_valid \
             memory=argmem: read denormal-fp-math=preserve-sign,ieee]\
             [readnone readonly writeonly nocapture captures=none]",
            "{version}"
        );
        let sret = if version < 12 { "sret" } else { "sret(i32)" };
        assert_eq!(
            answers(llvm, &printed(llvm, "", sret)?, &[])?,
            "[][sret=i32]"
        );
    }
    Ok(())
}

#[test]
fn a_promise_is_removed_in_any_spelling() -> Result<()> {
    for version in VERSIONS {
        let llvm = need!(Llvm::find(version));
        let ir = printed(llvm, "argmemonly readonly", "nocapture")?;
        for way in ["remove", "filter"] {
            let without = |keyword: &str, parameter: bool| {
                answers(
                    llvm,
                    &ir,
                    &[
                        &format!("{way}={keyword}"),
                        &format!("parameter={parameter}"),
                    ],
                )
            };
            assert!(
                without("nocapture", true)?.ends_with("][]"),
                "{version} {way}"
            );
            assert!(
                without("captures", true)?.ends_with("][]"),
                "{version} {way}"
            );
            assert!(
                without("memory", false)?.starts_with("[]"),
                "{version} {way}"
            );
            let left = without("readonly", false)?;
            let is_exact = way == "remove" || version < 16;
            let expected = if is_exact { "[argmemonly " } else { "[]" };
            assert!(left.starts_with(expected), "{version} {way}: {left}");
        }
    }
    Ok(())
}

#[test]
fn what_a_keyword_cannot_say_goes_with_it() -> Result<()> {
    let ir = "define void @f(ptr captures(address) dereferenceable(4) %p) memory(read, argmem: readwrite) {\nret void\n}";
    for way in ["remove", "filter"] {
        for (keyword, parameter, gone) in [
            ("readonly", false, "memory"),
            ("nocapture", true, "captures"),
            ("nonnull", true, "dereferenceable"),
        ] {
            let options = [
                &*format!("{way}={keyword}"),
                &format!("parameter={parameter}"),
            ];
            let output = apply(22, ir, "edit", &options)?.text();
            let left = ["memory", "captures", "dereferenceable"]
                .map(|word| output.contains(word) == (word != gone));
            assert_eq!(left, [true; 3], "{way} {keyword}: {output}");
        }
    }
    Ok(())
}

#[test]
fn what_llvm_would_infer_again_is_removed_too() -> Result<()> {
    let ir = "define void @f(ptr %p) mustprogress nosync willreturn memory(none) {\nret void\n}";
    for (keyword, left) in [
        ("willreturn", "{ nosync memory(none) }"),
        ("nosync", "{ mustprogress willreturn }"),
    ] {
        let output = apply(19, ir, "edit", &[&format!("remove={keyword}")])?.text();
        assert!(output.contains(left), "{output}");
    }
    Ok(())
}

#[test]
fn what_is_added_is_respelt() -> Result<()> {
    for version in [7].into_iter().chain(VERSIONS) {
        let llvm = need!(Llvm::find(version));
        let ir = printed(llvm, "", "")?;
        let with = |keyword: &str, arguments: &str, parameter: bool| {
            let options = [
                format!("add={keyword}"),
                format!("arguments={arguments}"),
                format!("parameter={parameter}"),
            ];
            answers(llvm, &ir, &options.each_ref().map(String::as_str))
        };
        assert_eq!(
            with("captures", "none", true)?,
            "[][nocapture captures=none]"
        );
        assert_eq!(with("memory", "read", false)?, "[readonly memory=read][]");
        assert_eq!(
            with("null_pointer_is_valid", "", false)?,
            "[null_pointer_is_valid][]"
        );
        assert_eq!(
            with("denormal_fpenv", "preservesign", false)?,
            "[denormal-fp-math=preserve-sign,preserve-sign][]"
        );
        assert_eq!(with("dead_on_unwind", "", true)?, "[][]");
        assert!(with("memory", "errnomem: write", false)?.starts_with("[writeonly memory="));
    }
    Ok(())
}

#[test]
fn what_has_no_equivalent_is_an_error_that_names_the_pass() -> Result<()> {
    let ir = "define void @f(i32* %p) {\nret void\n}";
    let misspelt = apply(14, ir, "edit", &["add=nounwnd"])?;
    assert_ends(
        &misspelt,
        1,
        &["`edit`", "LLVM 14 does not read", "'nounwnd' is not known"],
    );
    let too_new = apply(14, ir, "edit", &["add=sanitize_type"])?;
    assert_ends(
        &too_new,
        1,
        &["`edit`", "'sanitize_type' needs LLVM 20 or later"],
    );

    // A word that the input has is not the pass's fault.
    let unknown = ir.replace(") {", ") nounwnd {");
    assert_ends(
        &apply(14, &unknown, "edit", &["add=cold"])?,
        0,
        &["unknown attribute"],
    );
    Ok(())
}

#[test]
fn input_that_its_llvm_cannot_read_gets_one_warning() -> Result<()> {
    let ir =
        "define void @f(i32* %p) {\n  or disjoint i8 1, 2\n  zext nneg i8 1 to i9\n  ret void\n}";
    let outcome = apply(14, ir, "edit", &["add=cold"])?;
    assert_ends(
        &outcome,
        0,
        &[":2:3", "'disjoint' on 'or' needs LLVM 18 or later"],
    );
    assert_eq!(outcome.stderr.matches("warning").count(), 1);
    Ok(())
}

#[test]
fn a_call_may_do_what_it_and_its_callee_allow() -> Result<()> {
    let ir = r#"
        declare void @unknown(i8*)
        declare void @reads(i8* nocapture) argmemonly readonly
        declare void @keeps(i8* readnone) inaccessiblememonly
        declare void @llvm.memset.p0i8.i32(i8* nocapture writeonly, i8, i32, i1)
        define void @f(i8* %p) {
          call void @unknown(i8* %p)
          call void @reads(i8* %p)
          call void @keeps(i8* %p)
          call void @unknown(i8* nocapture %p) writeonly
          call void @reads(i8* %p) [ "other"() ]
          call fastcc void @reads(i8* %p)
          call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 1, i1 false)
          call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 1, i1 true)
          ret void
        }"#;
    let anything = "rw rw rw rwc";
    let expected = [
        anything,
        "r- -- -- r--",
        "-- rw -- --c",
        "-w -w -w -w-",
        anything,
        anything,
        "-w -- -- -w-",
        anything,
    ];
    for version in VERSIONS {
        let ir = need!(Llvm::find(version)).opt(ir, &[])?;
        let outcome = run(&test_plugin("access")?, "access").outcome_with(ir)?;
        assert_eq!(
            outcome.stderr.lines().collect::<Vec<_>>(),
            expected,
            "{version}"
        );
    }
    Ok(())
}

#[test]
fn a_plugin_runs_on_byte_types() -> Result<()> {
    let ir = "@g = global [2 x b8] c\"ab\"\n@h = global { b1, <2 x b64> } { b1 -1, <2 x b64> <b64 1, b64 -2> }\n\
        define ptr @f(ptr %p) {\n  %v = load b64, ptr %p, align 8\n  store b8 7, ptr %p, align 1\n  \
        %q = bitcast b64 %v to ptr\n  ret ptr %q\n}\n";
    let llvm = need!(Llvm::find(23));
    let rebuilt = run(&test_plugin("rebuild")?, "rebuild").pipe(ir)?;
    assert_eq!(llvm.opt(rebuilt, &[])?, llvm.opt(ir, &[])?);
    Ok(())
}

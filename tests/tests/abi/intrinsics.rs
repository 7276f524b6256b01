//! One plugin binary uses intrinsics by one LLVM's names and signatures, on the IR of each.

use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Outcome, Result, Run, need};

use crate::fixtures::run;

/// Runs passes on two functions, beside `more`.
fn edit(version: u32, passes: &str, more: &str) -> Result<Outcome> {
    let params = match version {
        ..15 => "i8* %bytes, <4 x i32>* %lanes",
        _ => "ptr %bytes, ptr %lanes",
    };
    let function = |name| format!("define void @{name}({params}) {{\n  ret void\n}}\n");
    let input = function("edited") + &function("edited.too") + more;
    let mut command = run(&test_plugin("intrinsics")?, passes);
    command.arg(format!("--llvm={version}")).outcome_with(input)
}

fn output(version: u32, passes: &str, more: &str) -> Result<String> {
    let outcome = edit(version, passes, more)?;
    assert!(outcome.status.success(), "{version}: {}", outcome.stderr);
    Ok(String::from_utf8(outcome.stdout)?)
}

fn calls(ir: &str) -> Vec<&str> {
    ir.lines().filter(|line| line.contains("call ")).collect()
}

#[test]
fn each_llvm_gets_its_own_forms() -> Result<()> {
    for version in 7..=23 {
        let llvm = need!(Llvm::find(version));
        // The second pass of each pair finds the declarations that the first has left.
        let first = output(version, "oldest,newest", "")?;
        let second = output(version, "newest,oldest", "")?;
        for ir in [&first, &second] {
            // LLVM has nothing to upgrade, and knows each declaration.
            let printed = llvm.opt(ir, &[])?;
            assert_eq!(calls(ir), calls(&printed), "{version}");
            assert_eq!(calls(ir).len(), 32);
            let declarations = printed.lines().filter(|line| line.starts_with("declare"));
            let known = declarations.map(|line| line.contains(") #"));
            assert_eq!(known.collect::<Vec<_>>(), [true; 8], "{printed}");
        }
        let expected = match version {
            ..22 => [", i32 4, <4 x i1>", "(i64 -1, ", "(i64 1, "],
            _ => [
                "(ptr align 4 %lanes, <4 x i1>",
                "start.p0(ptr %",
                "(ptr align 1 %",
            ],
        };
        for text in expected {
            assert!(first.contains(text), "no `{text}` in {first}");
        }
        assert_eq!(first.matches(" align 1 %bytes").count(), 4, "{first}");
        assert_eq!(first.matches(expected[0]).count(), 4, "{first}");
    }
    Ok(())
}

#[test]
fn a_full_name_is_respelt_and_found() -> Result<()> {
    for (version, stacksave, rounding) in [
        (15, "@llvm.stacksave()", "@llvm.flt.rounds()"),
        (22, "@llvm.stacksave.p0()", "@llvm.get.rounding()"),
    ] {
        let ir = output(
            version,
            "by-full-name,find",
            &format!("declare i32 {rounding}"),
        )?;
        assert_eq!(ir.matches(stacksave).count(), 5, "{ir}");
        assert_eq!(ir.matches(rounding).count(), 5, "{ir}");
        assert_eq!(ir.matches("declare").count(), 2, "{ir}");
    }
    Ok(())
}

#[test]
fn a_module_keeps_the_old_form_that_it_has() -> Result<()> {
    let ir = output(
        22,
        "newest",
        "declare void @llvm.lifetime.start.p0(i64, ptr)",
    )?;
    assert_eq!(
        ir.matches("@llvm.lifetime.start.p0(i64 -1, ptr %").count(),
        2,
        "{ir}"
    );
    need!(Llvm::find(22)).accepts(ir)
}

#[test]
fn what_cannot_be_respelt_is_an_error_that_names_the_pass() -> Result<()> {
    let old_objectsize = "declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1)";
    for (pass, more, cause) in [
        (
            "dynamic-size",
            old_objectsize,
            "argument 3 cannot have this value",
        ),
        (
            "misaligned",
            "",
            "argument 3 must be a constant power of two",
        ),
        ("mistyped", "", "does not have this signature"),
    ] {
        let outcome = edit(22, pass, more)?;
        assert_eq!(outcome.status.code(), Some(1), "{}", outcome.stderr);
        assert!(
            outcome.stderr.contains(pass) && outcome.stderr.contains(cause),
            "{}",
            outcome.stderr
        );
    }
    Ok(())
}

#[test]
fn an_intrinsic_that_the_llvm_lacks_is_an_error_only_from_a_pass() -> Result<()> {
    let cause = "'@llvm.scmp.i32.i32' with this signature needs LLVM 19 or later";
    let added = edit(18, "recent", "")?;
    assert_eq!(added.status.code(), Some(1));
    assert!(
        added.stderr.contains("recent") && added.stderr.contains(cause),
        "{}",
        added.stderr
    );
    let given = edit(18, "", "declare i32 @llvm.scmp.i32.i32(i32, i32)")?;
    assert!(
        given.status.success() && given.stderr.contains(cause),
        "{}",
        given.stderr
    );
    need!(Llvm::find(19)).accepts(output(19, "recent", "")?)
}

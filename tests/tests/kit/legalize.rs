//! The example legaliser, judged by running programs.

use anyhow::{Result, ensure};
use passmill_tests::{Llvm, Run, passmill};

use crate::examples::example;
use crate::programs::{compile, transform};

pub(crate) fn programs_lose_their_vectors_and_copies() -> Result<()> {
    let illegal = [
        "mul <",
        "mul nsw <",
        "= phi <",
        "load <",
        "void @llvm.memcpy",
    ];
    for (version, level) in [
        (8, "-O2"),
        (14, "-O0"),
        (16, "-O2"),
        (22, "-O0"),
        (23, "-O2"),
    ] {
        let llvm = Llvm::find(version)?;
        let ir = compile(llvm, "vectors.c", &[level, "-g"])?;
        let passes = "split-vectors,expand-memcpy";
        let output = transform(llvm, &ir, &example("legalize")?, passes)?;
        let count = |ir: &str| {
            let code = ir.lines().filter(|line| line.starts_with("  "));
            code.filter(|line| illegal.iter().any(|it| line.contains(it)))
                .count()
        };
        ensure!(
            count(&ir) > 5 && count(&output) == 0,
            "LLVM {version}:\n{output}"
        );
        ensure!(llvm.run(&output)? == llvm.run(&ir)?, "LLVM {version}");
    }
    Ok(())
}

/// No step of it rounds, so it gives the same in either type.
const HALVES: &str = r#"
@format = constant [4 x i8] c"%g\0A\00"
declare i32 @printf(i8*, ...)
define half @step(half %x) {
  %scaled = fmul half %x, 0xH3E00
  %moved = fadd half %scaled, 0xHB400
  ret half %moved
}
define i32 @main() {
  %start = fptrunc float 5.0 to half
  %end = call half @step(half %start)
  %wide = fpext half %end to double
  call i32 (i8*, ...) @printf(i8* bitcast ([4 x i8]* @format to i8*), double %wide)
  ret i32 0
}"#;

pub(crate) fn half_becomes_float() -> Result<()> {
    let (plugin, expected) = (example("legalize")?, Llvm::find(22)?.run(HALVES)?);
    ensure!(expected == "7.25\n", "{expected}");
    for version in [8, 22] {
        let llvm = Llvm::find(version)?;
        let output = transform(llvm, &llvm.opt(HALVES, &[])?, &plugin, "widen-half")?;
        ensure!(
            !output.contains("half") && llvm.run(&output)? == expected,
            "{output}"
        );
    }
    for code in [
        "@stored = global [2 x half] undef",
        "@g = global [8 x i8] undef\n@p = global ptr getelementptr (half, ptr @g, i64 2)",
        "define i1 @f(half %x) { %c = call i1 @llvm.is.fpclass.f16(half %x, i32 144) ret i1 %c }",
    ] {
        let mut command = passmill();
        command.args(["run", "-", "--passes=widen-half", "--plugin"]);
        let refused = command.arg(&plugin).outcome_with(code)?;
        ensure!(
            refused.stderr.contains("format of `half`"),
            "{}",
            refused.stderr
        );
    }
    Ok(())
}

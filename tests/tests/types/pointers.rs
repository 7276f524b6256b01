//! Translating between typed and opaque pointers, and the pass and the import that do so.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use passmill_tests::{Llvm, Result, Run, Suite, corpus, passmill, repository};

use super::{PROGRAM, run};

pub(super) fn add_tests(suite: Suite) -> Suite {
    suite
        .test(the_file_tests_of_pointers_pass)
        .test(llvm_accepts_their_typed_forms)
        .test(a_program_does_the_same_with_inferred_pointees)
        .test(pointees_do_not_depend_on_threads)
        .test(long_chains_of_pointers_have_small_types)
        .test(opaque_pointers_leaves_what_the_stated_llvm_reads)
        .test(opaque_pointers_upgrades_old_debug_info)
}

fn folder() -> PathBuf {
    repository().join("tests/files/translate-pointers")
}

fn translate(ir: impl AsRef<[u8]>, version: u32, flags: &[&str]) -> Result<String> {
    let mut command = passmill();
    command.args(["translate", "-", "--to", &version.to_string()]);
    command.args(flags).pipe(ir)
}

fn the_file_tests_of_pointers_pass() -> Result<()> {
    passmill().arg("test").arg(folder()).succeed().map(drop)
}

fn llvm_accepts_their_typed_forms() -> Result<()> {
    for file in corpus::ll_files(&folder())? {
        let ir = std::fs::read_to_string(&file)?;
        let needs_eleven = ir.contains("callbr") || ir.contains("gc-live");
        for version in [if needs_eleven { 11 } else { 7 }, 13, 14] {
            let accepted = Llvm::find(version)?.accepts(translate(&ir, version, &[])?);
            accepted.with_context(|| format!("{} as LLVM {version}", file.display()))?;
        }
    }
    Ok(())
}

fn a_program_does_the_same_with_inferred_pointees() -> Result<()> {
    let source = include_str!("pointers.c");
    for (compiler, level, version) in [(22, "-O0", 7), (22, "-O2", 11), (23, "-O2", 14)] {
        let compiler = Llvm::find(compiler)?;
        let input = compiler.compile_c(source, &[level])?;
        let printed = Llvm::find(version)?.run(translate(&input, version, &[])?)?;
        ensure!(printed == compiler.run(&input)?, "as LLVM {version}");
    }
    Ok(())
}

fn pointees_do_not_depend_on_threads() -> Result<()> {
    // Only a large module is shared between threads.
    let function = |index: usize| {
        let (callee, offset) = (index * 7 % 3000, 8 + index % 11 * 8);
        format!(
            "define ptr @f{index}(ptr %p) {{
               %field = getelementptr i8, ptr %p, i64 {offset}
               %next = load ptr, ptr %field
               store i{} 0, ptr %p
               %result = call ptr @f{callee}(ptr %next)
               ret ptr %result
             }}\n",
            8 << (index % 4)
        )
    };
    let ir =
        String::from("target datalayout = \"e\"\n") + &(0..3000).map(function).collect::<String>();
    let alone = translate(&ir, 14, &["-j1"])?;
    ensure!(alone.contains("%record.") && alone == translate(&ir, 14, &["-j4"])?);
    Ok(())
}

fn long_chains_of_pointers_have_small_types() -> Result<()> {
    let load = |index| format!("%p{} = load ptr, ptr %p{index}\n", index + 1);
    let call = |index| format!("call void %p{index}(ptr %p{0}, ptr %p{0})\n", index + 1);
    let params: Vec<String> = (0..=2000).map(|index| format!("ptr %p{index}")).collect();
    let ir = format!(
        "define void @f(ptr %p0) {{\n{}ret void\n}}\ndefine void @g({}) {{\n{}ret void\n}}",
        (0..2000).map(load).collect::<String>(),
        params.join(", "),
        (0..2000).map(call).collect::<String>(),
    );
    let output = translate(&ir, 14, &[])?;
    ensure!(output.len() < 20 * ir.len(), "{} bytes", output.len());
    Llvm::find(14)?.accepts(output)
}

fn opaque_pointers_leaves_what_the_stated_llvm_reads() -> Result<()> {
    let sources = [
        // A constant `sdiv` as an operand of assembly.
        "extern int table[]; void f() { __asm__ volatile(\"\" :: \"r\"((long)table / 7)); }",
        // The old `inrange`.
        "struct Shape { virtual int sides(); }; int Shape::sides() { return 3; }
         Shape *make() { return new Shape; }",
    ];
    for source in sources {
        let input = Llvm::find(14)?.compile_text(source, &["-xc++", "-O1"])?;
        Llvm::find(22)?.accepts(run(input, "opaque-pointers", &["--llvm", "22"])?)?;
    }
    Ok(())
}

fn opaque_pointers_upgrades_old_debug_info() -> Result<()> {
    let (old, new) = (Llvm::find(8)?, Llvm::find(15)?);
    let input = old.compile_c(PROGRAM, &["-O2", "-g"])?;
    let output = run(&input, "opaque-pointers", &[])?;
    new.accepts(&output)?;
    ensure!(output.contains("@llvm.dbg.value(") && new.run(&output)? == old.run(&input)?);
    Ok(())
}

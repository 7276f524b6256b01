//! The value mapper through the ABI, by the passes of `mapper.rs`.

use anyhow::ensure;
use passmill_tests::artifacts::test_plugin;
use passmill_tests::{Llvm, Outcome, Result, Run, Suite, passmill};

use crate::PROGRAM;

pub(crate) fn add_tests(suite: Suite) -> Suite {
    suite
        .test(copies_do_what_their_originals_do)
        .test(a_replaced_parameter_leaves_the_signature)
        .test(one_map_serves_many_copies)
        .test(an_ill_typed_map_names_the_instruction)
        .test(a_library_is_imported_in_either_dialect)
        .test(bitcode_is_imported_from_another_llvm)
        .test(an_intrinsic_alone_shows_that_an_import_is_newer)
        .test(a_fault_in_imported_text_has_its_line)
        .test(asking_for_an_opencl_type_twice_gives_one_type)
}

fn attempt(ir: &str, pass: &str, options: &[&str]) -> Result<Outcome> {
    let mut command = passmill();
    command
        .args(["run", "-", "--passes", pass, "--plugin"])
        .arg(test_plugin("mapper")?);
    for option in options {
        command.arg("--set").arg(format!("{pass}.{option}"));
    }
    command.outcome_with(ir)
}

fn run(ir: &str, pass: &str, options: &[&str]) -> Result<String> {
    let outcome = attempt(ir, pass, options)?;
    ensure!(outcome.status.success(), "{}", outcome.stderr);
    Ok(outcome.text())
}

fn ensure_refused(outcome: Outcome, parts: &[&str]) -> Result<()> {
    let has_parts = parts.iter().all(|part| outcome.stderr.contains(part));
    ensure!(
        outcome.status.code() == Some(1) && outcome.stdout.is_empty() && has_parts,
        "{}",
        outcome.stderr
    );
    Ok(())
}

fn copies_do_what_their_originals_do() -> Result<()> {
    // A table of labels would lead a copy back into its original.
    let source = PROGRAM.replace("static void *const steps", "void *volatile steps");
    let source = source.replace(
        "[] = {&&fill, &&print};",
        "[2]; steps[0] = &&fill; steps[1] = &&print;",
    );
    for version in [14, 22] {
        let llvm = Llvm::find(version)?;
        let input = llvm.compile_c(&source, &["-O2", "-g"])?;
        for pass in ["clone-functions", "clone-bodies"] {
            let output = run(&input, pass, &[])?;
            llvm.accepts(&output)?;
            let count = |ir: &str| ir.matches("distinct !DISubprogram(").count();
            let functions = input.matches("\ndefine ").count();
            ensure!(count(&output) == count(&input) + functions, "{output}");
            let swapped = output
                .replace("@main(", "@old(")
                .replace("@main,", "@old,")
                .replace("@main.copy", "@main");
            ensure!(
                llvm.run(swapped)? == llvm.run(&input)?,
                "{pass} under LLVM {version}"
            );
        }
    }
    Ok(())
}

const SUM: &str =
    "define i32 @sum(i32 %a, i32 signext %b) {\n  %1 = add nsw i32 %a, %b\n  ret i32 %1\n}";

fn a_replaced_parameter_leaves_the_signature() -> Result<()> {
    let output = run(SUM, "clone-functions", &["first=7"])?;
    ensure!(
        output.contains("@sum.copy(i32 signext %b) {\n  %1 = add nsw i32 7, %b"),
        "{output}"
    );
    let wide = attempt(&SUM.replace("i32", "i64"), "clone-functions", &["first=7"])?;
    ensure_refused(wide, &["`i32 7` cannot stand for `i64 %a`"])
}

fn one_map_serves_many_copies() -> Result<()> {
    let output = run(SUM, "repeat", &[])?;
    ensure!(
        output.contains("%2 = add nsw i32 %1, %b\n  %3 = add nsw i32 %2, %b\n  ret"),
        "{output}"
    );
    Ok(())
}

fn an_ill_typed_map_names_the_instruction() -> Result<()> {
    let ir = "%pair = type { i32, i32 }
        %single = type { i32 }
        %unsized = type opaque
        %unused = type { i8 }
        define ptr @f(ptr %p) {
          %whole = load %single, ptr %p
          %second = getelementptr %pair, ptr %p, i32 0, i32 1
          ret ptr %second
        }";
    let map = |from: &str, to: &str| {
        attempt(
            ir,
            "map-struct",
            &[&format!("from={from}"), &format!("to={to}")],
        )
    };
    ensure_refused(
        map("pair", "single")?,
        &["%second = getelementptr", "@f", "no field"],
    )?;
    ensure_refused(map("single", "unsized")?, &["%whole = load"])?;
    ensure!(map("unused", "pair")?.status.success());
    Ok(())
}

fn import(ir: &str, library: impl AsRef<[u8]>) -> Result<Outcome> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, library)?;
    attempt(ir, "import", &[&format!("file={}", file.path().display())])
}

fn a_library_is_imported_in_either_dialect() -> Result<()> {
    let library = PROGRAM.replace("int main(", "void report(");
    let user = "extern int flat[]; void report(int, char **);
        __attribute__((constructor)) static void start(void) { flat[0] = 1; }
        int main(int argc, char **argv) { report(argc, argv); return flat[2] - 4; }";
    let old = Llvm::find(14)?;
    let expected = old.run(old.compile_c(PROGRAM, &[])?)?;
    for (ours, theirs) in [(8, 22), (14, 14), (14, 22), (16, 23), (22, 8), (22, 22)] {
        for flags in [&["-O0"][..], &["-O2", "-g"]] {
            let llvm = Llvm::find(ours)?;
            let imported = import(
                &llvm.compile_c(user, &[])?,
                Llvm::find(theirs)?.compile_c(&library, flags)?,
            )?;
            let case = format!("LLVM {theirs} {flags:?} into LLVM {ours}");
            ensure!(
                imported.stderr.contains("defined @report\n") && imported.status.success(),
                "{case}: {}",
                imported.stderr
            );
            llvm.accepts(&imported.stdout)
                .map_err(|error| error.context(case.clone()))?;
            ensure!(llvm.run(&imported.stdout)? == expected, "{case}");
        }
    }
    Ok(())
}

fn bitcode_is_imported_from_another_llvm() -> Result<()> {
    let library = "struct Pair { int a, *b; };
        int order(struct Pair *p) { return (p->a > *p->b) - (p->a < *p->b); }";
    let user = r#"struct Pair { int a, *b; }; int order(struct Pair *), printf(const char *, ...);
        int main(void) { int b = 5; struct Pair p = { 3, &b }; printf("%d", order(&p)); }"#;
    let bitcode = |llvm, text: String| -> Result<Vec<u8>> {
        Ok(Llvm::find(llvm)?
            .tool("llvm-as")?
            .succeed_with(text)?
            .stdout)
    };
    for (ours, theirs) in [(11, 22), (22, 11)] {
        let library = Llvm::find(theirs)?.compile_c(library, &["-O2", "-g"])?;
        let llvm = Llvm::find(ours)?;
        let imported = import(&llvm.compile_c(user, &[])?, bitcode(theirs, library)?)?;
        ensure!(imported.stderr == "defined @order\n", "{}", imported.stderr);
        llvm.accepts(&imported.stdout)?;
        ensure!(llvm.run(&imported.stdout)? == "-1");
    }
    let scalable = bitcode(22, "declare void @f(<vscale x 2 x i8>)".into())?;
    let old = Llvm::find(8)?.compile_c(user, &[])?;
    ensure_refused(import(&old, &scalable)?, &["`@f` of the imported IR"])?;
    ensure_refused(import(&old, &scalable[..100])?, &["in the bitcode"])
}

fn an_intrinsic_alone_shows_that_an_import_is_newer() -> Result<()> {
    let library = "declare i8 @llvm.scmp.i8.i8(i8, i8)
        define i8 @order(ptr %p, i8 %a, i8 %b) {
          %order = call i8 @llvm.scmp.i8.i8(i8 %a, i8 %b)
          ret i8 %order
        }";
    let imported = import(&Llvm::find(15)?.compile_c("int *p;", &[])?, library)?.text();
    ensure!(imported.contains("%order = select"), "{imported}");
    Ok(())
}

fn a_fault_in_imported_text_has_its_line() -> Result<()> {
    ensure_refused(
        import(SUM, "\n@g = global i32 0\n@h = nonsense")?,
        &["line 3 of the text"],
    )?;
    ensure_refused(
        import(SUM, "define i8 @f() {\n  ret void\n}")?,
        &["line 2 of the text"],
    )?;
    ensure_refused(import(SUM, SUM)?, &["`@sum` is defined both"])
}

fn asking_for_an_opencl_type_twice_gives_one_type() -> Result<()> {
    let ir = "%opencl.event_t = type opaque
        define void @f(%opencl.event_t* %event) { ret void }
        define void @g() { ret void }";
    let output = run(ir, "ask-twice", &[])?;
    for name in ["event", "sampler", "pipe_wo", "image3d_rw"] {
        let count = |text: String| output.matches(&text).count();
        ensure!(
            count(format!("%opencl.{name}_t = type opaque")) == 1,
            "{output}"
        );
        ensure!(
            count(format!("alloca %opencl.{name}_t addrspace(1)*")) == 4,
            "{output}"
        );
    }
    ensure!(!output.contains("_t."), "{output}");
    Llvm::find(14)?.accepts(output)
}

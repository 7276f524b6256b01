//! Bitcode as an output.

use std::process::Command;

use passmill_tests::{Llvm, Result, Run, need, tool};

use crate::project::{Project, assert_has, expect};

const SOURCE: &str = "int load(int *p) { return *p; }";

fn compile(project: &Project, llvm: Llvm, flags: &[&str]) -> Result<()> {
    let mut clang = llvm.tool("clang")?;
    clang
        .args(["-O1", "-c", "-emit-llvm", "-xc", "-", "-o"])
        .arg(project.path("in.bc"));
    clang.args(flags).succeed_with(SOURCE).map(drop)
}

#[test]
fn bitcode_comes_back_for_the_llvm_that_wrote_it() -> Result<()> {
    let cases: [(u32, &[&str], &str); 5] = [
        (13, &[], "load i32, i32* "),
        (14, &["-target", "x86_64-apple-macos11"], "load i32, i32* "),
        (16, &["-Xclang", "-no-opaque-pointers"], "load i32, i32* "),
        (16, &[], "load i32, ptr "),
        (22, &[], "load i32, ptr "),
    ];
    for (version, flags, load) in cases {
        let (llvm, project) = (need!(Llvm::find(version)), Project::new());
        compile(&project, llvm, flags)?;
        for (input, output) in [
            ("in.bc", "out.bc"),
            ("in.bc", "text.ll"),
            ("text.ll", "again.bc"),
        ] {
            let mut command = project.command(&format!("run {input} --passes '' -o {output}"));
            expect(0, command.env("PATH", ""));
        }
        for output in ["out.bc", "again.bc"] {
            llvm.tool("llvm-dis")?.arg(project.path(output)).succeed()?;
            assert_has(
                &project.ok(&format!("run {output} --passes ''")).out,
                &[load],
            );
        }
    }
    Ok(())
}

#[test]
fn invalid_debug_info_stays_in_text_and_is_left_out_of_bitcode() -> Result<()> {
    const SOURCE: &str = r#"
        define void @f() !dbg !0 {
          br label %again
        again:
          br label %again, !llvm.loop !2
        }
        !llvm.module.flags = !{!1}
        !2 = distinct !{!2, !DILocation(line: 1, scope: !0)}
        !0 = distinct !DISubprogram(name: "no_unit", retainedNodes: !1, spFlags: DISPFlagDefinition)
        !1 = !{i32 2, !"Debug Info Version", i32 3}"#;
    let (llvm, project) = (need!(Llvm::find(19)), Project::new());
    std::fs::write(project.path("in.ll"), SOURCE)?;
    let run = |form| project.ok(&format!("run in.ll --passes '' --llvm 19 {form}"));
    assert_has(&run("").out, &["no_unit"]);
    assert_has(
        &run("-o out.bc").err,
        &["LLVM will drop the debug information"],
    );
    project.ok("link in.ll --llvm 19 -o linked.bc");
    for output in ["out.bc", "linked.bc"] {
        let mut disassembler = llvm.tool("llvm-dis")?;
        let text = disassembler.arg(project.path(output)).arg("-o=-").text()?;
        assert_has(&text, &["define void @f() {"]);
        assert!(!text.contains("llvm.loop"), "{text}");
    }
    Ok(())
}

#[test]
fn a_summary_and_its_hash_need_no_llvm() -> Result<()> {
    const CLASSES: &str = "struct A { virtual int f(); }; int A::f() { return 1; }
        int call(A *a) { return a->f(); }";
    let (llvm, project) = (need!(Llvm::find(22)), Project::new());
    let mut clang = llvm.tool("clang")?;
    clang.args([
        "-O1",
        "-flto=thin",
        "-fwhole-program-vtables",
        "-fno-split-lto-unit",
    ]);
    clang.args(["-fvisibility=hidden", "-c", "-xc++", "-", "-o"]);
    clang.arg(project.path("in.bc")).succeed_with(CLASSES)?;
    let run = |status, arguments| expect(status, project.command(arguments).env("PATH", ""));
    let summary = |name| -> Result<Vec<String>> {
        let text = llvm
            .tool("llvm-dis")?
            .pipe(std::fs::read(project.path(name))?)?;
        let entries = text.lines().filter(|line| line.starts_with('^'));
        Ok(entries.map(str::to_owned).collect())
    };
    assert_eq!(run(0, "run in.bc --passes '' -o out.bc").err, "");
    let expected = summary("in.bc")?;
    assert_has(
        &expected.concat(),
        &["typeidCompatibleVTable: (name: \"_ZTS1A\""],
    );
    assert!(!expected[0].contains("hash: (0, 0"));
    assert_eq!(summary("out.bc")?, expected);

    let said = run(0, "run in.bc --passes '' -o out.ll").err;
    assert_has(
        &said,
        &["warning: the text lacks the module summary", "llvm-dis"],
    );
    project.ok("run in.bc --passes '' -o whole.ll");
    assert_has(
        &run(1, "run whole.ll --passes '' -o no.bc").err,
        &["no.bc: error: ", "llvm-as"],
    );
    assert!(!project.path("no.bc").exists());
    project.ok("run whole.ll --passes '' -o again.bc");
    assert_eq!(summary("again.bc")?[1..], expected[1..]);
    Ok(())
}

#[test]
fn statics_of_one_name_stay_apart_under_thin_lto() -> Result<()> {
    const PROGRAM: &str = r#"
        #if PART == 0
        static int n = 100; int a(void) { return n++; }
        #elif PART == 1
        static int n = 200; int b(void) { return n++; }
        #else
        int a(void), b(void), printf(const char *, ...);
        int main(void) { int x = a(), y = b(); printf("%d %d", x, y); }
        #endif"#;
    let (llvm, project) = (need!(Llvm::find(22)), Project::with_probe(""));
    let linker = format!("--ld-path={}", need!(tool("ld.lld-22")).display());
    let clang = || -> Result<Command> {
        let mut clang = llvm.tool("clang")?;
        clang.current_dir(project.path(""));
        clang.args(["-O2", "-flto=thin"]);
        Ok(clang)
    };
    for part in 0..3 {
        let flags = [format!("-DPART={part}"), format!("-o{part}.bc")];
        let mut clang = clang()?;
        clang.args(flags).args(["-c", "-xc", "-"]).pipe(PROGRAM)?;
    }
    let text = project.ok("run 0.bc --passes ''").out;
    let frozen = text.replacen("  ret i32", "  %f = freeze i32 0\n  ret i32", 1);
    project.write("changed.ll", frozen);
    for (first, is_changed) in [("0.bc", false), ("changed.ll", true)] {
        let said = project.ok(&format!("run {first} --passes thaw --emit bc -o 0.o"));
        assert_eq!(
            said.err.contains("warning: dropped the module summary"),
            is_changed
        );
        for part in 1..3 {
            project.ok(&format!("run {part}.bc --passes '' --emit bc -o {part}.o"));
        }
        clang()?.args([&linker, "0.o", "1.o", "2.o"]).succeed()?;
        assert_eq!(Command::new(project.path("a.out")).text()?, "100 200");
    }
    Ok(())
}

#[test]
fn text_under_the_name_of_an_object_gets_a_warning() {
    let project = Project::new();
    let said = project.ok("run in.ll --passes '' -o a.o").err;
    assert_has(&said, &["a.o: warning: ", "text", "--emit bc"]);
    assert_eq!(project.ok("run in.ll --passes '' -o a.o --emit ll").err, "");
}

#[test]
fn a_missing_folder_for_temporary_files_is_named() -> Result<()> {
    need!(Llvm::find(22));
    let project = Project::new();
    project.write("t.ll", "; RUN: echo a | FileCheck %s\n; CHECK: a");
    // A summary in text goes through `llvm-as`.
    project.write("s.ll", "^0 = module: (path: \"s\", hash: (0, 0, 0, 0, 0))");
    for arguments in ["run s.ll --passes '' --llvm 22 -o out.bc", "test t.ll"] {
        let said = expect(1, project.command(arguments).env("TMPDIR", "absent")).err;
        assert_has(&said, &["temporary file in absent", "TMPDIR"]);
    }
    Ok(())
}

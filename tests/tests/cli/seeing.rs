//! Times, counters, remarks, diffs, dumps and logs.

use std::process::Command;

use serde_json::{Value, json};

use crate::project::{Project, assert_has, expect, frozen};

const WITH_DEBUG_INFO: &str = r#"
define i32 @f(i32 %x) !dbg !2 {
  %a = freeze i32 %x, !dbg !3
  ret i32 %a
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocation(line: 7, column: 3, scope: !2)
!4 = !{i32 2, !"Debug Info Version", i32 3}
"#;

#[test]
fn nothing_is_said_unasked() {
    assert_eq!(
        Project::with_probe("").ok("run in.ll --passes thaw").err,
        ""
    );
}

#[test]
fn times_and_counters() {
    let printed = Project::with_probe("").ok("run in.ll --passes thaw,thaw --stats --time-passes");
    let rows = [
        " 3  thaw: removed\n",
        " 1  read IR\n",
        " 1  verify input\n",
        " 2  thaw\n",
        " 1  write output\n",
        "total",
    ];
    assert_has(&printed.err, &rows);
}

#[test]
fn remarks_have_source_places() {
    let project = Project::with_probe("");
    project.write("g.ll", WITH_DEBUG_INFO);
    let text = project.ok("run --remarks g.ll --passes thaw").err;
    assert_eq!(text, "f.c:7:3: remark: in @f: removed %a [thaw, applied]\n");

    let line = project.ok("run g.ll --passes thaw --remarks=json").err;
    let expected = json!({
        "input": "g.ll", "input_line": 3, "pass": "thaw", "run": 1, "kind": "applied", "function": "f",
        "file": "f.c", "line": 7, "column": 3, "message": "removed %a",
    });
    assert_eq!(serde_json::from_str::<Value>(&line).unwrap(), expected);

    assert_eq!(
        project
            .ok("run in.ll g.ll --out-dir out --passes thaw --remarks-file r.json")
            .err,
        ""
    );
    assert_has(&project.read("r.json"), &["\"hot\"", "\"cold\"", &line]);
}

#[test]
fn print_changed_shows_only_what_changed() {
    let project = Project::with_probe(
        "pipeline.default.passes = [{ pass = 'thaw', functions = 'cold', repeat = 3 }]",
    );
    let expected = "\
--- in.ll before thaw
+++ in.ll after thaw
@@ @cold @@
 define i32 @cold(i32 %y) {
-  %d = freeze i32 %y
-  %e = add i32 %d, 1
+  %e = add i32 %y, 1
   ret i32 %e
 }
";
    assert_eq!(project.ok("run in.ll --print-changed").err, expected);
}

#[test]
fn dumps_follow_each_pass() {
    let project = Project::with_probe("");
    project.ok("run in.ll --passes thaw,echo,thaw --dump-dir d");
    let names = project.files("d");
    assert_eq!(
        names,
        ["000-input.ll", "001-thaw.ll", "002-echo.ll", "003-thaw.ll"]
    );
    let left: Vec<_> = names
        .iter()
        .map(|name| frozen(&project.read(&format!("d/{name}"))))
        .collect();
    assert_eq!(left, ["abcd", "bc", "bc", "c"]);
}

#[test]
fn a_dump_reproduces_a_failure_or_a_crash() {
    let project = Project::with_probe(
        "pipeline.default.passes = [{ pass = 'thaw', functions = 'hot' }, { pipeline = 'p', functions = '*o*' }]
         pipeline.p.passes = [{ pass = 'spoil', functions = '!hot' }]",
    );
    for how in ["order", "fail", "abort"] {
        let first = project
            .command(&format!(
                "run in.ll --set spoil.how={how} --dump-dir 'my dumps'"
            ))
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&first.stderr);
        assert!(
            how == "abort" || message.contains("sh 'my dumps/reproduce.sh'"),
            "{message}"
        );
        let again = expect(
            first.status.code().unwrap(),
            Command::new("sh").arg(project.path("my dumps/reproduce.sh")),
        );
        assert_has(&again.err, &["`spoil`", "cold"]);
        assert!(!again.err.contains("hot"), "{}", again.err);
    }
}

#[test]
fn logs_follow_the_flag_or_the_variable() {
    let project = Project::with_probe("");
    assert_has(
        &project.ok("run in.ll --passes thaw -v").err,
        &["INFO", "in.ll", "thaw: "],
    );
    let logged = |filter| {
        expect(
            0,
            project
                .command("run in.ll --passes thaw")
                .env("RUST_LOG", filter),
        )
        .err
    };
    assert_has(&logged("passmill=info"), &["thaw: "]);
    assert_eq!(logged("other=trace"), "");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(
            &Project::new().ok(&format!("completions {shell}")).out,
            &["print-changed"],
        );
    }
}

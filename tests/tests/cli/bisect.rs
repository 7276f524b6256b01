//! `passmill bisect`, and the limits that it prints.

use passmill_tests::artifacts;

use crate::project::{Project, assert_has, expect};

const MODULE: &str = r#"target datalayout = "e-p:64:64"
target triple = "x86_64-unknown-linux-gnu"

define i1 @first(i32 %a) {
  %a1 = icmp slt i32 %a, 1
  ret i1 %a1
}

define i1 @"it's"(i32 %b, ptr %p) {
  %b1 = icmp slt i32 %b, 1
  %b2 = icmp ult i32 %b, 2
  %b3 = icmp sge i32 %b, 3
  %p1 = getelementptr i32, ptr %p, i64 1
  ret i1 %b2
}

define i1 @last(i32 %c, ptr %q) {
  %c1 = icmp slt i32 %c, 1
  %c2 = icmp slt i32 %c, 2
  %q1 = getelementptr i32, ptr %q, i64 2
  %q2 = getelementptr i32, ptr %q, i64 3
  ret i1 %c1
}
"#;

/// With `in.ll`, and the passes that have planted faults.
pub(crate) fn project(module: &str, config: &str) -> Project {
    let (project, planted) = (Project::new(), artifacts::test_plugin("planted").unwrap());
    project.write("in.ll", module);
    project.write(
        "plugins.toml",
        format!("plugin = [{{ path = {planted:?} }}]\n{config}"),
    );
    project
}

#[test]
fn the_run_the_function_and_the_rewrite_are_found() {
    let wrong = r#"{ pass = "mirror", options = { wrong-in = "it's", wrong-at = 2 } }"#;
    let pipeline = format!("pipeline.default.passes = ['mirror', 'gep-to-i8', {wrong}, 'mirror']");
    let project = project(MODULE, &pipeline);
    project.write(
        "a test",
        "#!/bin/sh\ngrep -Eq 'ugt i32 %b, 2|ult i32 2, %b' \"$1\"\n",
    );
    expect(0, &mut project.shell("chmod +x 'a test'"));
    let printed = project.ok("bisect in.ll --test 'a test' --functions '!first'");
    let heading = "The fault first shows with rewrite 2 of run 2 of pass `mirror`, in @\"it's\".\n";
    assert_has(
        &printed.err,
        &["good   the input\n", "fault  the whole pipeline\n"],
    );
    assert_has(
        &printed.out,
        &[heading, "--function-limit 2 --rewrite-limit 2 -o bad.ll"],
    );
    let changed: Vec<_> = (printed.out.lines().filter(|it| it.starts_with(['-', '+']))).collect();
    assert_eq!(
        changed,
        ["-  %b2 = icmp ugt i32 2, %b", "+  %b2 = icmp ugt i32 %b, 2"]
    );

    for command in printed
        .out
        .lines()
        .filter(|line| line.contains(" run in.ll "))
    {
        expect(0, &mut project.shell(command));
    }
    let (good, bad) = (project.read("good.ll"), project.read("bad.ll"));
    assert_eq!(good.replace("ugt i32 2, %b", "ugt i32 %b, 2"), bad);
    assert_ne!(good, bad);
}

#[test]
fn a_module_pass_is_followed_to_its_rewrite_in_bitcode() {
    let project = project(MODULE, "");
    project.ok("run in.ll --passes '' --llvm 17 -o in.bc");
    project.write(
        "test.sh",
        "head -c2 $2 | grep -q BC && $1 run $2 --passes '' | grep -q 'i64 8'",
    );
    let script = "$0 bisect in.bc --passes gep-to-i8 --test \"sh test.sh $0\"";
    let found = expect(0, &mut project.shell(script)).out;
    assert_has(
        &found,
        &[
            "rewrite 2 of run 1 of pass `gep-to-i8`, in @last.",
            "+  %q1",
            "bad.bc",
        ],
    );
}

#[test]
fn the_steps_of_a_function_pass_are_followed_to_their_rewrite() {
    let variables = "@a = global i8 0\n@b = global i8 0\n@c = global i8 0\n";
    let project = project(&format!("{MODULE}{variables}"), "");
    let found = project.ok("bisect in.ll --passes shelve --test 'grep -q @b.*second'");
    assert_has(
        &found.out,
        &[
            "rewrite 5 of run 1 of pass `shelve`, even with no function selected.",
            "--function-limit 0 --rewrite-limit 5 -o bad.ll",
        ],
    );
    let with_runs = project.ok("run in.ll --passes shelve --stop-after shelve --rewrite-limit 0");
    assert_eq!(with_runs.out.matches("second").count(), 3);
}

#[test]
fn a_pass_that_never_asks_is_followed_to_its_function() {
    let found = Project::with_probe("").ok("bisect in.ll --passes thaw,thaw --test '! grep -q %d'");
    assert_has(
        &found.out,
        &[
            "with run 1 of pass `thaw`, in @cold.\n",
            "--function-limit 2 -o",
        ],
    );
}

#[test]
fn a_test_that_hangs_shows_the_fault() {
    let project = Project::with_probe("");
    project.write("test.sh", "grep -q %a $1 || sleep 100; exit 1");
    let found = project.ok("bisect in.ll --passes thaw --test 'sh test.sh' --test-timeout 2");
    assert_has(&found.err, &["hang   the whole pipeline"]);
    assert_has(&found.out, &["in @hot."]);
}

#[test]
fn a_test_that_tells_nothing_apart_is_an_error() {
    let project = Project::with_probe("");
    for (arguments, pieces) in [
        (
            "thaw --test true",
            &["in.ll: error: ", "before any pass has run"][..],
        ),
        (
            "thaw --test no-such-test",
            &["does not show the fault after", "127", "not found"],
        ),
        ("echo --test false", &["no pass changes this input"]),
        (
            "spoil --set spoil.how=fail --test false",
            &["told to fail", "passmill reduce"],
        ),
    ] {
        assert_has(
            &project.fails(1, &format!("bisect in.ll --passes {arguments}")),
            pieces,
        );
    }
}

#[test]
fn a_limit_is_the_same_for_any_number_of_threads() {
    let function = |n| {
        format!(
            "define void @f{n}(i8 %x) {{\n{}ret void\n}}\n",
            "icmp slt i8 %x, 1\n".repeat(20)
        )
    };
    let project = project(&(0..200).map(function).collect::<String>(), "");
    let run = |flags| {
        project
            .ok(&format!(
                "run in.ll --passes mirror --stop-after mirror {flags}"
            ))
            .out
    };
    let limited = run("--function-limit 150 --rewrite-limit 7 -j4");
    assert_eq!(limited.matches("sgt").count(), 149 * 20 + 7);
    assert_eq!(limited, run("--function-limit 150 --rewrite-limit 7 -j1"));
    assert_eq!(run("--rewrite-limit 3").matches("sgt").count(), 200 * 3);
}

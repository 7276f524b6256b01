//! `compare` and `--check-meaning`. The interpreter's own tests have the rules.

use crate::project::{Project, assert_has, expect};

/// The pass `thaw` is wrong for `@wraps`, and right for `@plain`.
const FROZEN: &str = "\
define i32 @plain(i32 noundef %a) {
  %y = freeze i32 %a
  ret i32 %y
}
define i32 @wraps(i32 noundef %a) {
  %x = add nsw i32 %a, 1
  %y = freeze i32 %x
  ret i32 %y
}
";

fn project(config: &str) -> Project {
    let project = Project::with_probe(config);
    project.write("in.ll", FROZEN);
    project
}

fn run(project: &Project, status: i32, arguments: &str) -> String {
    expect(
        status,
        project.command(arguments).env("TMPDIR", project.path("")),
    )
    .err
}

#[test]
fn a_wrong_pass_fails_with_a_command_that_shows_it_again() {
    let project = project("");
    let arguments = "run in.ll --passes thaw --check-meaning -o out.ll";
    let message = run(&project, 1, arguments);
    let difference = [
        "%a = i32 2147483647",
        "before, it returns i32 (any value)",
        "after, it returns i32 poison",
    ];
    assert_has(
        &message,
        &["judged 2 of 2", "pass `thaw` changed the meaning of @wraps"],
    );
    assert_has(&message, &difference);
    assert!(!project.path("out.ll").exists());
    assert_eq!(run(&project, 1, &format!("{arguments} -j 1")), message);

    let (_, command) = message.split_once("to see it again: passmill ").unwrap();
    assert_has(
        &run(&project, 1, command.lines().next().unwrap()),
        &difference,
    );
}

#[test]
fn a_right_pass_says_how_much_was_judged() {
    let said = run(
        &project(""),
        0,
        "run in.ll --passes thaw --functions plain --check-meaning",
    );
    assert_has(
        &said,
        &["judged 1 of 1 changed functions, and ran 1 of 1 changed blocks"],
    );
}

#[test]
fn a_step_can_be_exempt() {
    let project =
        project("[pipeline.default]\npasses = [{ pass = 'thaw', check-meaning = false }]");
    run(&project, 0, "run in.ll --check-meaning");
}

#[test]
fn file_tests_can_ask_for_it() {
    let project = project("");
    let lines = "; RUN: passmill run %s --passes thaw | FileCheck %s\n; CHECK: ret i32 %x\n";
    project.write("t.ll", format!("{lines}{FROZEN}"));
    run(&project, 0, "test t.ll");
    assert_has(
        &run(&project, 1, "test t.ll --check-meaning"),
        &["meaning of @wraps"],
    );
}

#[test]
fn compare_has_a_direction() {
    let project = project("");
    run(&project, 0, "run in.ll --passes thaw -o thawed.bc");
    assert_has(
        &run(&project, 1, "compare in.ll thawed.bc"),
        &["the meaning of @wraps has changed"],
    );
    run(&project, 0, "compare thawed.bc in.ll");
    run(&project, 0, "compare in.ll thawed.bc --function plain");
    assert_has(
        &run(&project, 2, "compare in.ll thawed.bc --function none"),
        &["do not both define @none"],
    );
}

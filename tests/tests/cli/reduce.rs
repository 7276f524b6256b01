//! `passmill reduce`: files, failures, time limits and signals. Its steps have tests in their crate.

use std::os::unix::process::ExitStatusExt;

use passmill_tests::Run;

use crate::bisect::project;
use crate::project::{Project, assert_has, expect};

const MODULE: &str = "
@g = global i32 7

define i32 @other(i32 %x) {
  %y = add nsw i32 %x, 1
  ret i32 %y
}

define i32 @f(i32 %a, i1 %c) nounwind {
  %b = call i32 @other(i32 %a)
  br i1 %c, label %then, label %end
then:
  %m = mul nuw i32 %b, %a
  %d = udiv i32 %m, 9
  store i32 %d, ptr @g
  br label %end
end:
  ret i32 %b
}
";

const DIVISION: &str = "define void @f() {\nthen:\n  %d = udiv i32 0, 1\n  ret void\n}\n";

fn instructions(module: &str) -> Vec<&str> {
    module
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .collect()
}

#[test]
fn the_result_is_the_same_for_any_threads_and_format() {
    let project = Project::new();
    project.write("in.ll", MODULE);
    let printed = project.ok("reduce in.ll --test 'grep -q udiv' -j1");
    assert_eq!(instructions(&printed.out), instructions(DIVISION));
    assert_has(&printed.err, &["reduced from 22 lines to 4, by "]);
    assert_eq!(
        project.ok("reduce in.ll --test 'grep -q udiv' -j4").out,
        printed.out
    );

    // The test can read only text, which is the output's form and then the input's.
    project.ok("reduce in.ll --test 'grep -q udiv' -o small.bc --llvm 16");
    project.ok("reduce small.bc --test 'grep -q udiv' -o again.ll");
    assert_eq!(project.read("again.ll"), printed.out);
    assert_eq!(project.read("in.ll"), MODULE);
}

#[test]
fn with_no_test_the_pipeline_keeps_failing_in_its_way() {
    let project = project(MODULE, "");
    for (how, message) in [
        ("panic", "panicked"),
        ("abort", "crashed"),
        ("invalid", "invalid IR"),
    ] {
        let flags = format!("--passes trip --set trip.how={how}");
        let printed = project.ok(&format!("reduce in.ll {flags} -o out.ll"));
        assert_has(
            &printed.err,
            &["keeping this failure: pass `trip`", message],
        );
        let expected = ["%m = mul i32 0, 0", "%d = udiv i32 %m, 1", "ret void"];
        assert_eq!(instructions(&project.read("out.ll")), expected);
        assert_has(
            &project.fails(1, &format!("run out.ll {flags}")),
            &[message],
        );
    }
}

#[test]
fn a_candidate_that_takes_too_long_is_left() {
    let project = Project::new();
    project.write(
        "in.ll",
        "@a = external global i8\n@b = external global i8\n",
    );
    project.write("test.sh", "grep -q @b $1 || sleep 100");
    let printed = project.ok("reduce in.ll --test 'sh test.sh' --test-timeout 2");
    assert_eq!(printed.out, "@b = external global i8\n");
}

#[test]
fn an_interrupt_leaves_the_best_so_far_and_no_other_file() {
    let project = Project::new();
    project.write("in.ll", MODULE);
    // The first candidate that has lost a block interrupts passmill, and would then run on.
    let test = "grep -q udiv $2 || exit 1\n\
                grep -q 'br i1' $2 || { kill -INT $1; sleep 100; }";
    project.write("test.sh", test);
    for output in ["-o out.ll", "> out.ll"] {
        let reduce = format!("exec $0 reduce in.ll -j1 --test \"sh test.sh $$\" {output}");
        let script = format!("rm -f out.ll; mkdir -p tmp; export TMPDIR=$PWD/tmp; {reduce}");
        let outcome = project.shell(&script).outcome().unwrap();
        assert_eq!(outcome.status.signal(), Some(2), "{}", outcome.stderr);
        assert_has(&outcome.stderr, &["interrupted"]);
        assert_has(
            &project.read("out.ll"),
            &["declare i32 @other", "br i1", "udiv"],
        );
        assert_eq!(project.files("tmp"), [""; 0]);
    }
}

#[test]
fn what_cannot_be_reduced_is_an_error_and_writes_nothing() {
    let project = Project::with_probe("");
    project.write("test.sh", "true");
    for (status, arguments, pieces) in [
        (
            1,
            "--test 'echo no; false'",
            &["in.ll: error: the test does not show", "said:", "no"][..],
        ),
        (
            1,
            "--passes thaw",
            &["the pipeline does not fail", "--test"],
        ),
        (2, "--passes thw", &["thaw"]),
        (2, "--passes thaw --test true", &["cannot be used with"]),
        (2, "--test ' '", &["expected a command"]),
    ] {
        assert_has(
            &project.fails(status, &format!("reduce in.ll -o out.ll {arguments}")),
            pieces,
        );
        assert!(!project.path("out.ll").exists());
    }
    let clash = expect(
        2,
        &mut project.command("reduce in.ll --test test.sh -o test.sh"),
    );
    assert_has(&clash.err, &["would overwrite the test"]);
}

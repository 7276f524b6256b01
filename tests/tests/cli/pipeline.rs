//! Which passes run on what, and what happens when one goes wrong.

use crate::project::{MODULE, Project, assert_has, frozen};

fn left_by(steps: &str, arguments: &str) -> String {
    let config = format!(
        "pipeline.default.passes = [{steps}]\npipeline.inner.passes = [{{ pass = 'thaw', functions = '?o?' }}]"
    );
    frozen(
        &Project::with_probe(&config)
            .ok(&format!("run in.ll {arguments}"))
            .out,
    )
}

#[test]
fn steps_choose_triples_and_functions() {
    assert_eq!(left_by("'thaw', 'thaw'", ""), "c");
    assert_eq!(left_by("{ pass = 'thaw', triple = 'spir*' }", ""), "bc");
    assert_eq!(
        left_by("{ pass = 'thaw', triple = ['spir', 'x86*'] }", ""),
        "abcd"
    );
    assert_eq!(left_by("{ pass = 'thaw', functions = ['c*'] }", ""), "abc");
    assert_eq!(
        left_by("{ pipeline = 'inner', functions = '*' }", ""),
        "bcd"
    );
    assert_eq!(
        left_by("{ pipeline = 'inner', functions = 'cold' }", ""),
        "abcd"
    );
    assert_eq!(
        left_by("{ pipeline = 'inner', functions = 'cold' }, 'thaw'", ""),
        "bc"
    );
}

#[test]
fn repeat_ends_at_its_limit_or_when_nothing_changes() {
    assert_eq!(left_by("{ pipeline = 'inner', repeat = 2 }", ""), "cd");
    let project = Project::with_probe("pipeline.default.passes = [{ pass = 'thaw', repeat = 99 }]");
    let printed = project.ok("run in.ll --time-passes");
    assert_eq!(frozen(&printed.out), "");
    assert_has(&printed.err, &[" 4  thaw\n"]);
}

#[test]
fn stop_after_writes_the_module_as_it_is_then() {
    let steps = "{ pass = 'thaw', repeat = 9 }, { pass = 'spoil', options.how = 'fail' }";
    assert_eq!(left_by(steps, "--stop-after thaw"), "bc");
    assert_eq!(left_by(steps, "--stop-after thaw:2"), "c");
}

#[test]
fn the_pass_that_breaks_a_function_is_named_and_nothing_is_written() {
    let project = Project::with_probe("");
    project.write("out.ll", "old");
    let message = project.fails(
        1,
        "run in.ll -o out.ll --passes thaw,spoil --set spoil.how=order",
    );
    assert_has(
        &message,
        &[
            "in.ll: error: ",
            "`spoil`",
            "`probe`",
            "@hot",
            "%c = freeze i32 %b",
        ],
    );
    let message = project.fails(
        1,
        "run in.ll -o out.ll --passes spoil --set spoil.how=hang --timeout 0.05",
    );
    assert_has(&message, &["`spoil`", "timeout"]);
    assert_eq!(project.read("out.ll"), "old");
}

#[test]
fn skipping_optnone_is_said_once() {
    let project = Project::with_probe("");
    project.write("in.ll", MODULE.replace("%x) {", "%x) noinline optnone {"));
    let printed = project.ok("run in.ll --passes thaw,thaw");
    assert_eq!(frozen(&printed.out), "abc");
    assert_has(
        &printed.err,
        &["skipped 1 function ", "-Xclang -disable-O0-optnone"],
    );
    assert_eq!(printed.err.matches("skipped").count(), 1);
}

#[test]
fn a_change_drops_the_summary_and_use_list_orders() {
    let project = Project::with_probe("");
    let ordered =
        "define void @g(i32 %x) {\n%a = add i32 %x, %x\nret void\nuselistorder i32 %x, { 1, 0 }\n}";
    project.write(
        "in.ll",
        format!("{MODULE}{ordered}\n^0 = module: (path: \"a.o\", hash: (0, 0, 0, 0, 0))\n"),
    );
    assert_has(
        &project.ok("run in.ll --passes echo").out,
        &["uselistorder", "^0 = module"],
    );
    let printed = project.ok("run in.ll --passes thaw --remarks");
    assert!(!printed.out.contains("uselistorder") && !printed.out.contains("^0"));
    assert_has(
        &printed.err,
        &["dropped the module summary", "dropped the use-list orders"],
    );
}

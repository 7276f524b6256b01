//! Steps that run LLVM's own passes.

use passmill_tests::{Llvm, Result, need};

use crate::project::{Project, assert_has, expect};

const SLOT: &str = "define i32 @f(i32 %x) {\n  %slot = alloca i32\n  store i32 %x, i32* %slot\n  \
    %y = load i32, i32* %slot\n  %sum = add i32 %y, 0\n  ret i32 %sum\n}\n";

fn project(steps: &str) -> Project {
    let project = Project::new();
    project.write("in.ll", SLOT);
    project.write(
        "plugins.toml",
        format!("pipeline.default.passes = [{steps}]"),
    );
    project
}

#[test]
fn the_modules_own_llvm_runs_them() -> Result<()> {
    let project = project("{ opt = 'function(sroa,instcombine)' }, 'dce'");
    for version in [7, 12, 14, 16, 19, 22, 23] {
        let llvm = need!(Llvm::find(version));
        if version > 16 {
            project.write("in.ll", SLOT.replace("i32*", "ptr"));
        }
        let printed = project.ok(&format!("run in.ll --llvm {version}"));
        assert_eq!(printed.err, "");
        assert_has(&printed.out, &["@f(i32 %x) {\n  ret i32 %x\n}"]);
        assert!(!printed.out.contains("stdin"), "{}", printed.out);
        llvm.accepts(printed.out)?;
    }
    Ok(())
}

#[test]
fn a_step_that_changes_nothing_leaves_the_text_and_ends_a_repeat() -> Result<()> {
    need!(Llvm::find(13));
    let project = project("{ opt = 'globaldce', repeat = 3 }, { opt = 'sroa', repeat = 9 }");
    let untouched = project.ok("run in.ll --passes ''").out;
    assert_eq!(project.ok("run in.ll --stop-after opt").out, untouched);
    project.ok("run in.ll --dump-dir dumps");
    assert_eq!(
        project.files("dumps"),
        ["000-input.ll", "001-opt.ll", "002-opt.ll", "003-opt.ll"]
    );
    Ok(())
}

#[test]
fn a_bisection_can_blame_it() -> Result<()> {
    need!(Llvm::find(13));
    let project = project("{ opt = 'sroa' }, 'simplify'");
    project.write("test.sh", "! grep -q alloca \"$1\"");
    let found = project.ok("bisect in.ll --test 'sh test.sh'").out;
    assert_has(&found, &["run 1 of pass `opt`", "--stop-after opt:1"]);
    Ok(())
}

#[test]
fn its_text_is_one_argument() -> Result<()> {
    need!(Llvm::find(13));
    let project = project("{ opt = 'sroa -o stolen; touch stolen' }");
    assert_has(
        &project.fails(1, "run in.ll"),
        &["in.ll: error: ", "opt-13 failed", "touch stolen"],
    );
    assert_eq!(project.files(""), ["in.ll", "plugins.toml"]);
    Ok(())
}

#[test]
fn it_obeys_the_time_limit() -> Result<()> {
    need!(Llvm::find(13));
    let said =
        project("{ opt = 'repeat<2000000000>(verify)' }").fails(1, "run in.ll --timeout 0.2");
    assert_has(&said, &["past the time limit"]);
    Ok(())
}

#[test]
fn what_it_cannot_do_is_said() {
    let project = project("{ opt = 'sroa' }");
    let said = expect(1, project.command("run in.ll --llvm 14").env("PATH", "")).err;
    assert_has(&said, &["needs `opt` of LLVM 14", "apt install llvm-14"]);
    assert_has(
        &project.fails(2, "run in.ll --functions f"),
        &["plugins.toml:1:", "whole module"],
    );
}

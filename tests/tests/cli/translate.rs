//! `passmill translate`, `--translate-to` and the key of that name.

use crate::project::{Project, assert_has};

const NEW: &str = "define i32 @f(ptr %p, i8 %x) {
  %wide = zext nneg i8 %x to i32
  %max = call i32 @llvm.smax.i32(i32 %wide, i32 1)
  store i32 %max, ptr %p
  ret i32 %max
}
";

const SCALABLE: &str = "define void @f(ptr %p) {
  %a = load <vscale x 2 x i8>, ptr %p
  %b = load <vscale x 2 x i8>, ptr %p
  ret void
}
";

fn project() -> Project {
    let project = Project::new();
    project.write("new.ll", NEW);
    project.write("scalable.ll", SCALABLE);
    project
}

#[test]
fn counters_and_remarks_say_what_was_done() {
    let printed = project().ok("translate new.ll --to 7 --stats --remarks");
    assert_has(&printed.out, &["i32* %p", "zext i8", "%max = select"]);
    let told = [
        "new.ll:3: remark: in @f: rewrote 'llvm.smax' [translate",
        "new.ll:2: remark: in @f: dropped 'nneg' [translate",
        " 1  translate: dropped 'nneg'\n",
    ];
    assert_has(&printed.err, &told);
}

#[test]
fn a_refusal_lists_each_place_and_writes_nothing() {
    let project = project();
    let errors = project.fails(1, "translate scalable.ll --to 7 -o out.ll");
    assert_has(
        &errors,
        &[
            "scalable.ll:2:3: error: ",
            "vscale",
            "scalable.ll:3:3: error: ",
        ],
    );
    assert!(!project.path("out.ll").exists());
    project.ok("translate scalable.ll --to 22 -o scalable.bc");
    let errors = project.fails(1, "translate scalable.bc --to 7");
    assert_has(&errors, &["in @f", "%a = load", "in @f", "%b = load"]);
    assert_has(
        &project.fails(2, "translate new.ll --to 24"),
        &["from 7 to 23"],
    );
}

#[test]
fn bitcode_is_the_targets() {
    let project = project();
    project.fails(
        1,
        "translate new.ll scalable.ll --to 8 --emit bc --out-dir out",
    );
    assert_eq!(project.files("out"), ["new.bc"]);
    assert_has(&project.ok("verify -v out/new.bc").err, &["read as LLVM 8"]);
}

#[test]
fn the_flag_overrides_the_key_and_translate_ignores_the_file() {
    let project = project();
    project.write(
        "plugins.toml",
        "translate-to = 14\n[pipeline.default]\npasses = []",
    );
    assert_has(&project.ok("run new.ll").out, &["i32* %p", "llvm.smax"]);
    assert_has(
        &project.ok("run new.ll --translate-to 16").out,
        &["ptr %p", "zext i8"],
    );
    project.write("plugins.toml", "not a configuration");
    project.ok("translate new.ll --to 14");
}

#[test]
fn the_warning_for_input_that_is_too_new_names_the_flag() {
    let (project, run) = (project(), "run new.ll --passes= --llvm 14");
    assert_has(&project.ok(run).err, &["warning: ", "`--translate-to 14`"]);
    assert_eq!(project.ok(&format!("{run} --translate-to 14")).err, "");
}

//! Choosing steps by LLVM and functions by flag, and choices that miss.

use crate::project::{MODULE, Project, assert_has, frozen};

fn with_steps(steps: &str) -> Project {
    Project::with_probe(&format!("pipeline.default.passes = [{steps}]"))
}

#[test]
fn a_step_runs_for_its_range_of_llvm() {
    let project = with_steps("{ pass = 'thaw', llvm = '>=15, <19' }, { pass = 'thaw', llvm = 16 }");
    let left = |llvm| frozen(&project.ok(&format!("run in.ll --llvm {llvm}")).out);
    assert_eq!(
        [14, 15, 16, 19, 40].map(left),
        ["abcd", "bc", "c", "abcd", "abcd"]
    );
}

#[test]
fn an_unstated_llvm_must_be_wholly_in_the_range_or_out_of_it() {
    let run = |range: &str, status| {
        let project = with_steps(&format!("{{ pass = 'thaw', llvm = '{range}' }}"));
        project.write("in.ll", format!("{MODULE}@typed = global i8* null\n"));
        crate::project::expect(status, &mut project.command("run in.ll"))
    };
    assert_eq!(frozen(&run("<17", 0).out), "bc");
    assert_eq!(frozen(&run(">=17", 0).out), "abcd");
    let undecided = run("<15", 1);
    assert_eq!(undecided.out, "");
    let pieces = [
        "plugins.toml:2:",
        "`<15`",
        "in.ll",
        "from 13 to 16",
        "--llvm N",
    ];
    assert_has(&undecided.err, &pieces);
}

#[test]
fn functions_are_selected_by_their_names_and_files_in_the_source() {
    let project = with_steps("{ pass = 'thaw', functions = [{ demangled = 'acme::*' }] }");
    let module = MODULE.replace("@hot(i32 %x)", "@_ZN4acme3hotEi(i32 %x) !dbg !1");
    let debug = r#"!llvm.module.flags = !{!0}
        !llvm.dbg.cu = !{!3}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DISubprogram(name: "hot", file: !2, unit: !3, spFlags: DISPFlagDefinition)
        !2 = !DIFile(filename: "acme.h", directory: "/include")
        !3 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)"#;
    project.write(
        "in.ll",
        format!("source_filename = \"main.cpp\"\n{module}{debug}"),
    );
    let left = |arguments| frozen(&project.ok(&format!("run in.ll {arguments}")).out);
    assert_eq!(left(""), "bcd");
    assert_eq!(left("--passes thaw --functions 'file=/include/*'"), "bcd");
    assert_eq!(left("--passes thaw --functions 'file=*.cpp'"), "abc");
    assert_eq!(
        left("--passes thaw --functions '!demangled=acme::hot'"),
        "abc"
    );
    let said = project
        .ok("run in.ll --passes thaw --functions acme::hot")
        .err;
    assert_has(&said, &["matches no function", "demangled="]);

    let spoil = "run in.ll --passes spoil --set spoil.how=fail --dump-dir d";
    project.fails(1, &format!("{spoil} --functions 'file=*.cpp'"));
    let again = crate::project::expect(1, &mut project.shell("sh d/reproduce.sh"));
    assert_has(&again.err, &["failed in function `@cold`"]);
}

#[test]
fn the_flag_selects_functions_on_top_of_the_steps() {
    let project = with_steps("{ pass = 'thaw', functions = 'h*' }");
    let left = |arguments| frozen(&project.ok(&format!("run in.ll {arguments}")).out);
    assert_eq!(left("--passes thaw,thaw --functions hot"), "cd");
    assert_eq!(left("--passes thaw --functions cold,hot"), "bc");
    assert_eq!(
        left("--passes thaw --functions '*' --functions '!{hot,warm}'"),
        "abc"
    );
    assert_eq!(left("--passes thaw --functions ''"), "abcd");
    assert_eq!(left("--functions '*o*'"), "bcd");
    assert_eq!(left("--functions cold"), "abcd");
    assert_has(
        &project.fails(2, "run in.ll --functions 'f['"),
        &["bad pattern `f[`"],
    );

    project.write("other.ll", MODULE);
    project.ok("run in.ll other.ll --out-dir out --passes thaw --functions cold");
    assert_eq!(frozen(&project.read("out/other.ll")), "abc");
}

#[test]
fn a_pattern_in_another_syntax_is_warned_of_once() {
    for (pattern, advice) in [
        ("@hot", "without `@`"),
        ("!@hot", "without `@`"),
        (".*", "no regular expression"),
        ("hot|cold", "no regular expression"),
        ("hot,cold", "as an array"),
    ] {
        let step = format!("{{ pass = 'thaw', functions = ['cold', '{pattern}'] }}");
        let messages = with_steps(&format!("{step}, {step}")).ok("run in.ll").err;
        assert_has(
            &messages,
            &["plugins.toml:2:", "warning: ", pattern, "in.ll", advice],
        );
        assert_eq!(messages.matches("warning").count(), 1, "{messages}");
    }
    let flag = with_steps("'thaw'").ok("run in.ll --functions @hot");
    assert_has(&flag.err, &["warning: ", "`@hot`"]);
}

#[test]
fn a_pattern_that_matches_or_is_plain_is_not_warned_of() {
    let project = with_steps("{ pass = 'thaw', functions = ['hot.*', 'absent', '!*.cold.*'] }");
    project.write("in.ll", MODULE.replace("@hot", "@hot.1"));
    let printed = project.ok("run in.ll");
    assert_eq!((&*frozen(&printed.out), &*printed.err), ("bcd", ""));
}

#[test]
fn a_stop_that_never_comes_is_warned_of() {
    let project = with_steps("{ pass = 'thaw', repeat = 2 }, { pass = 'echo', triple = 'x86*' }");
    let late = project.ok("run in.ll --stop-after thaw:3");
    assert_has(&late.err, &["in.ll: warning: ", "thaw:3", "only 2 times"]);
    assert_eq!(frozen(&late.out), "c");
    assert_has(
        &project.ok("run in.ll --stop-after echo").err,
        &["warning: ", "never ran"],
    );
    assert_eq!(project.ok("run in.ll --stop-after thaw:2").err, "");
}

#[test]
fn a_full_name_serves_wherever_a_pass_is_named() {
    let project = Project::with_probe(
        "pass.'probe/echo'.word = 'table'
         pass.echo.sizes = [1]
         pipeline.default.passes = ['echo', 'probe/thaw', { pass = 'probe/thaw' }]",
    );
    let printed = project.ok("run in.ll --set probe/echo.tone=loud --stop-after probe/thaw:1");
    assert_has(&printed.err, &["table Loud [1]"]);
    assert_eq!(frozen(&printed.out), "bc");
    let printed = project.ok("run in.ll --passes probe/thaw,thaw,thaw --stop-after thaw:2");
    assert_eq!(frozen(&printed.out), "c");
    assert_has(&project.ok("explain probe/echo").out, &["echo: Prints"]);
    assert_has(&project.fails(2, "explain prob/echo"), &["`probe/echo`?"]);
}

#[test]
fn a_file_can_require_versions() {
    let project = Project::new();
    let require = |passmill: &str, plugin: &str| {
        let path = crate::project::probe();
        let plugin = format!("{{ path = {path:?}, version = '{plugin}' }}");
        // A library that is loaded already is checked too.
        let plugins = format!("plugin = [{{ path = {path:?} }},\n{plugin}]");
        project.write(
            "plugins.toml",
            format!("{plugins}\npassmill-version = '{passmill}'"),
        );
    };
    require("0.0.1", env!("CARGO_PKG_VERSION"));
    project.ok("run in.ll --passes thaw");
    require("0.0.1", ">=99");
    assert_has(
        &project.fails(2, "list"),
        &["plugins.toml:2:", "`probe`", "`>=99`"],
    );
    require("99", "*");
    assert_has(
        &project.fails(2, "list"),
        &["plugins.toml:3:", "needs passmill >=99"],
    );
}

//! The cases in `rewrites.txt`, and whole programs.

use std::sync::Mutex;

use passmill_interpret::{Options, Scope, Stop, compare, execute, observe};
use passmill_ir::Module;
use passmill_ir::text::{ReadOptions, read};

fn module(text: &str) -> Module {
    let parsed = read(text.as_bytes(), &ReadOptions::default());
    parsed
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .module
}

/// The lines of a case that do not start with `other`.
fn side(case: &str, own: char, other: char) -> Module {
    let lines = case.lines().filter(|line| !line.starts_with(other));
    let lines: Vec<_> = lines.map(|line| line.trim_start_matches(own)).collect();
    module(&lines.join("\n"))
}

#[test]
fn rewrites_get_their_verdicts() {
    let mut wrong = Vec::new();
    for case in include_str!("rewrites.txt").split("\n=== ").skip(1) {
        let (heading, case) = case.split_once('\n').unwrap();
        let (verdict, title) = heading.split_once(": ").unwrap();
        let options = Options {
            scope: if title.ends_with("(per function)") {
                Scope::Functions
            } else {
                Scope::Module
            },
            ..Options::default()
        };
        let found = compare(&side(case, '-', '+'), &side(case, '+', '-'), &options);
        let given = match (
            found.differences.first(),
            found.changed,
            found.unjudged.len(),
        ) {
            (Some(_), ..) => "wrong",
            (None, 0, _) => "unchanged",
            (None, _, 0) => "right",
            (None, ..) => "open",
        };
        let shown = format!("{:?}", found.differences);
        let mut expected = case
            .lines()
            .filter_map(|line| line.strip_prefix("; shows: "));
        if given != verdict || !expected.all(|text| shown.contains(text)) {
            wrong.push(format!("{heading}\n    {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_program_prints() {
    let program = module(
        r#"
        @format = constant [37 x i8] c"%5d|%-3s|%04x|%c|%.2f|%g|%e|%lld|%%\0A\00"
        @text = constant [2 x i8] c"a\00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {
          %n = call i32 (ptr, ...) @printf(ptr @format, i32 -12, ptr @text, i32 255, i32 65,
                                           double 2.5, double 1.0e10, double 0.5, i64 -1)
          ret i32 %n
        }"#,
    );
    let execution = execute(&program, 1000);
    let expected = "  -12|a  |00ff|A|2.50|1e+10|5.000000e-01|-1|%\n";
    assert_eq!(String::from_utf8_lossy(&execution.output), expected);
    assert_eq!(execution.status, Ok(expected.len() as u8));
}

#[test]
fn a_program_stops_at_undefined_behaviour_and_at_its_budget() {
    let status = |body: &str| {
        execute(
            &module(&format!("define i32 @main() {{ {body} }}")),
            100_000,
        )
        .status
    };
    let beyond = "%p = alloca i8\n %v = load i32, ptr %p, align 1\n ret i32 %v";
    assert_eq!(
        status(beyond),
        Err(Stop::Undefined("accesses memory out of bounds"))
    );
    assert_eq!(
        status("%v = call i32 @main()\n ret i32 %v"),
        Err(Stop::Budget)
    );
    assert_eq!(status("br label %l\nl: br label %l"), Err(Stop::Budget));
}

#[test]
fn accesses_overlap_only_where_they_may() {
    let overlaps = |attribute: &str| {
        let module = module(&format!(
            "define void @f(ptr {attribute} %p, ptr %q) {{
               store i32 1, ptr %p\n store i32 2, ptr %q\n ret void }}"
        ));
        let (functions, seen) = (Vec::from_iter(module.tables.symbols()), Mutex::new(false));
        observe(&module, &functions, &|_, accesses| {
            *seen.lock().unwrap() |= accesses[0].address == accesses[1].address;
        });
        seen.into_inner().unwrap()
    };
    assert!(overlaps("") && !overlaps("noalias"));
}

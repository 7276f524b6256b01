//! What the host does for a plugin that behaves.

use passmill_tests::{Llvm, Result, Run, need};

use crate::fixtures::{OPAQUE, TYPED, assert_ends, crowd, guest, raw, run};

#[test]
fn function_pass_gives_the_same_for_any_thread_count() -> Result<()> {
    for (pointer, version) in [("ptr", 22), ("i8*", 14)] {
        let input = crowd(pointer) + &"; padding\n".repeat(20_000);
        let stamp = |threads| {
            run(&guest()?, "stamp")
                .args(["--remarks", "--stats", threads])
                .succeed_with(&input)
        };
        let serial = stamp("-j1")?;
        for threads in ["-j2", "-j3", "-j8"] {
            let parallel = stamp(threads)?;
            assert!(
                parallel.stdout == serial.stdout,
                "the output differs with {threads}"
            );
            assert!(
                parallel.stderr == serial.stderr,
                "the messages differ with {threads}"
            );
        }
        let output = serial.text();
        assert_eq!(output.matches("declare void @trace").count(), 1);
        assert_eq!(output.matches("call void @trace(").count(), 200);
        assert_eq!(output.matches("internal global %site").count(), 200);
        assert_eq!(output.matches("\"stamped\"=").count(), 200);
        assert_eq!(output.matches(" @trace}").count(), 200);
        assert!(!output.contains("unwanted"));
        need!(Llvm::find(version)).accepts(&output)?;
    }
    Ok(())
}

#[test]
fn replacing_a_symbol_reaches_constants_and_metadata() -> Result<()> {
    let module = |age: &str| {
        let variables = [
            format!("@{age}.a = global ptr @{age}.b"),
            format!("@{age}.b = global [2 x i32] zeroinitializer"),
        ];
        let rest = format!(
            "@table = global {{ ptr, ptr }} {{ ptr @{age}.a, ptr getelementptr (i8, ptr @{age}.b, i64 4) }}
@alias = alias ptr, ptr @{age}.a
define void @f() {{
  store ptr @{age}.a, ptr getelementptr (i8, ptr @{age}.b, i64 4), align 8, !note !0
  ret void
}}
!0 = !{{ptr @{age}.a, ptr getelementptr (i8, ptr @{age}.b, i64 8)}}"
        );
        [&variables[..], &[rest]].concat().join("\n")
    };
    let lines = |text: &str| {
        let mut lines: Vec<_> = text
            .lines()
            .filter(|line| !line.is_empty())
            .map(str::to_owned)
            .collect();
        lines.sort();
        lines
    };
    assert_eq!(
        lines(&run(&guest()?, "renew").pipe(module("old"))?),
        lines(&module("new"))
    );
    Ok(())
}

#[test]
fn setting_what_is_already_so_is_no_change() -> Result<()> {
    for input in [OPAQUE, TYPED] {
        // Any change drops a use-list order.
        let input = format!(
            "{input}@x = global i8 0\n@y = alias i8, i8* @x\n@z = alias i8, i8* @x\nuselistorder i8* @x, {{ 1, 0 }}\n"
        );
        let input = if input.contains("ptr %") {
            input.replace("i8*", "ptr")
        } else {
            input
        };
        let output = run(&guest()?, "idle").pipe(&input)?;
        assert!(output.contains("uselistorder"));
        assert_eq!(output, run(&guest()?, "").pipe(&input)?);
    }
    Ok(())
}

#[test]
fn cached_analyses_follow_edits() -> Result<()> {
    let input = "define void @f() {\nentry:\n  br label %end\nend:\n  ret void\n}";
    let outcome = run(&guest()?, "dominators,dominators").succeed_with(input)?;
    assert_eq!(
        outcome.stderr,
        "entry< end<entry \nentry< tail<entry end<tail \n"
    );
    Ok(())
}

#[test]
fn the_call_graph_knows_which_addresses_escape() -> Result<()> {
    let input = r#"
        @llvm.used = appending global [1 x ptr] [ptr @kept]
        @table = global { ptr } { ptr @stored }
        declare void @kept()
        declare void @stored()
        declare void @passed(ptr)
        define void @f() {
          call void @g(ptr null)
          call void @kept(), !note !{ptr @kept}
          call void @g(ptr null)
          call void asm "", ""()
          ret void
        }
        define void @g(ptr %p) {
          call void @f()
          call void @passed(ptr @passed)
          call void %p()
          ret void
        }"#;
    let printed = run(&guest()?, "calls").succeed_with(input)?.stderr;
    let expected = [
        "kept: calls [], called by [f]",
        "stored: calls [], called by [] and more",
        "passed: calls [], called by [g] and more",
        "f: calls [g kept], called by [g]",
        "g: calls [f passed] and more, called by [f]",
    ];
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
fn remarks_have_the_place_in_the_source() -> Result<()> {
    let outcome = run(&guest()?, "stamp")
        .arg("--remarks")
        .outcome_with(TYPED)?;
    assert_ends(&outcome, 0, &["walk.c", "stamped"]);
    Ok(())
}

#[test]
fn log_events_are_forwarded_by_level() -> Result<()> {
    let log = |flags: &[&str]| {
        run(&guest()?, "idle")
            .args(flags)
            .succeed()
            .map(|outcome| outcome.stderr)
    };
    assert_eq!(log(&[])?, "");
    let (some, all) = (log(&["-v"])?, log(&["-vvv"])?);
    assert!(
        some.contains("a word from the guest answer=42") && !some.contains("whisper"),
        "{some}"
    );
    assert!(all.contains("a whisper from the guest"), "{all}");
    Ok(())
}

#[test]
fn types_that_no_module_can_hold_are_refused() -> Result<()> {
    for (tower, cause) in [
        ("deep", "nested more than"),
        ("wide", "parts"),
        ("recursive", "cannot contain itself"),
    ] {
        assert_ends(
            &run(&raw()?, "tower").env("TOWER", tower).outcome()?,
            1,
            &[cause],
        );
    }
    Ok(())
}

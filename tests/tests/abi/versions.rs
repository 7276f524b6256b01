//! Plugins and hosts of different ages.

use passmill_tests::{Result, Run};

use crate::fixtures::{OPAQUE, assert_ends, guest, raw, run};
use crate::loader::check_refusal;

fn check_runs(persona: &str) -> Result<()> {
    assert_ends(
        &run(&raw()?, "hello").env("PERSONA", persona).outcome()?,
        0,
        &["hello"],
    );
    Ok(())
}

#[test]
fn older_plugin_runs_in_a_host_with_more_tables() -> Result<()> {
    check_runs("older")
}

#[test]
fn newer_plugin_runs_if_its_table_is_optional() -> Result<()> {
    check_runs("newer-optional")
}

#[test]
fn newer_plugin_is_refused_by_the_name_of_its_table() -> Result<()> {
    check_refusal(
        &raw()?,
        "newer-required",
        "needs the table `passmill.telepathy/1`",
    )
}

#[test]
fn changed_table_is_refused_in_either_direction() -> Result<()> {
    check_refusal(
        &raw()?,
        "changed-table",
        "table `passmill.report/1` is incompatible",
    )?;
    check_refusal(
        &raw()?,
        "changed-offer",
        "table `passmill.passes/1` is incompatible",
    )?;
    let verbose = run(&raw()?, "")
        .arg("-v")
        .env("PERSONA", "changed-table")
        .outcome()?;
    assert_ends(&verbose, 2, &["ReportTable", "flush"]);
    Ok(())
}

/// Either side would crash if it freed what the other has allocated.
#[test]
fn plugin_with_its_own_allocator() -> Result<()> {
    let outcome = run(&guest()?, "stamp,idle,renew")
        .arg("--remarks")
        .outcome_with(OPAQUE)?;
    assert_ends(&outcome, 0, &["stamped"]);
    Ok(())
}

#[test]
fn old_plugin_is_cautious_with_flags_that_it_does_not_know() -> Result<()> {
    let module = |[disjoint, nneg, samesign, nusw]: [&str; 4]| {
        format!(
            "define i1 @f(i32 %a, ptr %p) {{
  %b = or{disjoint} i32 %a, 1
  %c = zext{nneg} i32 %b to i64
  %d = icmp{samesign} ult i64 %c, 9
  %e = getelementptr{nusw} i8, ptr %p, i64 %c
  ret i1 %d
}}"
        )
    };
    let input = module([" disjoint", " nneg", " samesign", " nusw"]);
    let outcome = run(&guest()?, "veteran")
        .arg("--stats")
        .succeed_with(input)?;
    assert_eq!(outcome.text().trim(), module([""; 4]));
    let count = outcome
        .stderr
        .lines()
        .find(|line| line.contains("surprises"));
    assert!(
        count.is_some_and(|line| line.split_whitespace().any(|word| word == "4")),
        "{}",
        outcome.stderr
    );
    Ok(())
}

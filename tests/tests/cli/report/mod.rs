//! `--report`, as headless Chromium shows it.

use std::fmt::Write;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use passmill_tests::{Result, Run, need, tool};
use serde_json::{Value, json};

use crate::project::{Project, assert_has};

const HOSTILE: &str = "</script><img src=x onerror=document.title=1><!--";

/// A loop in a function with a hostile name, a chain of 3,000 blocks, and 300 small functions.
fn module() -> String {
    let mut text = format!(
        "define i1 @\"{HOSTILE}\"(i1 %x) {{\nbr label %\"<b>\"\n\"<b>\":\n%\"<i>\" = freeze i1 %x\n\
         br i1 %\"<i>\", label %\"<b>\", label %end\nend:\nret i1 %x\n}}\ndefine void @long() {{\nbr label %b0\n"
    );
    for block in 0..3000 {
        let freeze = if block == 2000 { "freeze i1 true" } else { "" };
        writeln!(text, "b{block}:\n{freeze}\nbr label %b{}", block + 1).unwrap();
    }
    text += "b3000:\nret void\n}\n";
    text.extend(
        (0..300).map(|n| format!("define void @small{n}() {{\nfreeze i1 true\nret void\n}}\n")),
    );
    text
}

/// A function whose numbers shift, with a switch of 70 cases and 30 blocks that nothing leads to,
/// and one that no pass changes.
fn branching_module() -> String {
    let cases: String = (3..73).map(|n| format!("i32 {n}, label %{n}\n")).collect();
    let blocks: String = (3..103).map(|n| format!("{n}:\nret i32 {n}\n")).collect();
    format!(
        "define void @first() {{\nfreeze i1 true\nret void\n}}\n\
         define i32 @fan(i32 %0) {{\n%2 = freeze i32 %0\nswitch i32 %2, label %3 [{cases}]\n{blocks}}}\n\
         define void @idle(i1 %x) {{\nswitch i1 %x, label %end [i1 true, label %loop]\n\
         loop:\nbr i1 %x, label %loop, label %end\nend:\nret void\n}}\n"
    )
}

/// Opens the report at `address` in a window of some `width`, with `script` added to it, and gives
/// what that has `seen`.
fn browse(project: &Project, script: &str, address: &str, width: u32) -> Result<Value> {
    let tools = include_str!("tools.js");
    let script = format!(
        "{{{tools}{script}
         const result = Object.assign(document.createElement('script'), {{ id: 'seen' }});
         document.body.append(result);
         result.textContent = JSON.stringify(seen).replaceAll('<', '\\\\u003c');}}"
    );
    let page = project
        .read("report.html")
        .replace("</body>", &format!("<script>{script}</script></body>"));
    project.write("driven.html", page);
    let mut chromium = Command::new(tool("chromium")?);
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]);
    // Chromium does not start as root with its sandbox on.
    chromium.args((project.path("in.ll").metadata()?.uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!(
        "--user-data-dir={}",
        project.path("profile").display()
    ));
    chromium.arg(format!("--window-size={width},700"));
    let url = format!("file://{}{address}", project.path("driven.html").display());
    let dom = chromium.arg(url).text()?;
    let seen = dom
        .rsplit_once("<script id=\"seen\">")
        .and_then(|(_, rest)| rest.split_once("</script>"));
    Ok(serde_json::from_str(
        seen.expect("the script ran to its end").0,
    )?)
}

#[test]
fn the_page_works_and_names_stay_text() -> Result<()> {
    let project = Project::with_probe("");
    project.write("in.ll", module());
    project.ok("run in.ll --passes thaw --report report.html");
    let seen = need!(browse(&project, include_str!("lists.js"), "", 1200));
    let expected = json!({
        "title": "passmill report",
        "injected": 0,
        "heading": format!("@\"{HOSTILE}\" after thaw"),
        "blocks": ["(entry)", "\"<b>\"", "end"],
        "changedBlocks": ["\"<b>\""],
        "edges": [3, 1],
        "removed": "-  %\"<i>\" = freeze i1 %x",
        "remark": format!("applied removed %\"<i>\" line 4 · {HOSTILE} · thaw"),
        "timed": true,
        "counter": "thaw removed302",
        "listed": [200, 302, 1],
        "long": { "blocks": 24, "focus": "b2000", "isFolded": true, "moved": "b1989:" },
    });
    assert_eq!(seen, expected);
    Ok(())
}

#[test]
fn every_way_to_a_place_leads_there() -> Result<()> {
    let project = Project::with_probe("");
    project.write("in.ll", branching_module());
    project.ok("run in.ll --passes thaw,scev-i8-gep --report report.html");
    let seen = need!(browse(
        &project,
        include_str!("places.js"),
        "#function=fan&line=40",
        1200
    ));
    let expected = json!({
        "opened": ["@fan after thaw", "(entry)", "i32 38, label %37"],
        "followed": ["40", "40:", "#function=fan&run=1&line=152"],
        "before": ["41", "41:", true],
        "keys": ["41", "(entry)", "2"],
        "entered": true,
        "reached": 101,
        "found": 1,
        "unchanged": ["@idle, which scev-i8-gep left as it was", "loop", "br i1 %x, label %loop, label %end"],
        "erased": "-  %2 = freeze i32 %0",
    });
    assert_eq!(seen, expected);
    Ok(())
}

#[test]
fn a_narrow_page_opens_at_a_difference_in_meaning() -> Result<()> {
    let name = "long".repeat(40);
    let function =
        |name| format!("define i1 @{name}(i8 %x) {{\n%y = icmp slt i8 %x, 5\nret i1 %y\n}}\n");
    let project = crate::bisect::project(&["right", &name].map(function).concat(), "");
    let plant = format!("--set mirror.wrong-in={name} --set mirror.wrong-at=1");
    let run = format!("run in.ll --passes mirror {plant} --check-meaning --report report.html");
    let message = project.fails(1, &run);
    let seen = need!(browse(&project, include_str!("narrow.js"), "", 600));
    let failure = seen["failure"].as_str().unwrap_or_default();
    assert_has(&message, &[failure]);
    assert_has(failure, &["changed the meaning", "before", "after"]);
    assert_eq!(seen["heading"], format!("@{name} after mirror"));
    assert_eq!(seen["links"][0], format!("@{name}"));
    let layout = ["isNarrow", "scrolled", "overflows"].map(|key| &seen[key]);
    assert_eq!(json!(layout), json!([true, 0, false]));
    Ok(())
}

#[test]
fn a_failed_run_still_has_its_report() {
    let project = Project::with_probe("");
    project.fails(
        1,
        "run in.ll --passes thaw,spoil --set spoil.how=fail --report report.html",
    );
    assert_has(
        &project.read("report.html"),
        &["told to fail", "-  %a = freeze"],
    );
}

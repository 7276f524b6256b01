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

/// Opens the report with `script` added to it, and gives what that wrote to `seen`.
fn browse(project: &Project, script: &str) -> Result<Value> {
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
    let dom = chromium.arg(project.path("driven.html")).text()?;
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
    let seen = need!(browse(&project, include_str!("report.js")));
    let expected = json!({
        "title": "passmill report",
        "injected": 0,
        "heading": format!("@\"{HOSTILE}\" after thaw"),
        "blocks": ["(entry)", "\"<b>\"", "end"],
        "changedBlocks": ["\"<b>\""],
        "edges": [3, 1],
        "removed": "-  %\"<i>\" = freeze i1 %x",
        "remarks": 1,
        "timed": true,
        "counter": "thaw removed302",
        "listed": [200, 302, 1],
        "long": { "blocks": 24, "focus": "b2000", "isFolded": true, "moved": "b1989" },
    });
    assert_eq!(seen, expected);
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

//! `--report`: one HTML page that needs no other file. Its script builds it from embedded JSON.

mod links;

use std::io::{self, Write};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

pub(super) use links::{Link, Linker};

use super::Journal;
use super::diff::Change;
use super::remarks::Remark;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("layout.js"),
    include_str!("graph.js"),
    include_str!("diff.js"),
    include_str!("page.js")
);

/// A [`Change`] and the pass that made it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    facts: Facts,
    text: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Facts {
    input: String,
    pass: String,
    run: usize,
    function: Option<String>,
    added: usize,
    removed: usize,
    renumbered: Vec<[u32; 3]>,
}

impl Entry {
    pub(super) fn new(input: &str, pass: &str, run: usize, change: &Change) -> Self {
        let count = |sign| {
            change
                .lines
                .iter()
                .filter(|line| line.starts_with(sign))
                .count()
        };
        let text = match change.function {
            // The drawing needs all of a function.
            Some(_) => change.lines.join("\n"),
            None => change
                .hunks()
                .collect::<Vec<_>>()
                .join(&" \u{22ef}".to_owned())
                .join("\n"),
        };
        let function = change.function.clone();
        let facts = Facts {
            input: input.to_owned(),
            pass: pass.to_owned(),
            run,
            function,
            added: count('+'),
            removed: count('-'),
            renumbered: change.renumbered.clone(),
        };
        Self { facts, text }
    }
}

#[derive(Serialize)]
struct Data<'a> {
    inputs: &'a [String],
    failures: &'a [String],
    times: Vec<(&'a str, f64)>,
    counters: Vec<(&'a str, &'a str, u64)>,
    changes: Vec<Listed<'a>>,
    /// Each once, since many passes may remark on a function and leave it.
    texts: Vec<&'a str>,
    remarks: &'a [Remark],
    links: &'a [Option<Link>],
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    facts: &'a Facts,
    /// A position in [`Data::texts`].
    text: usize,
}

pub(super) fn write(journal: &Journal, file: &mut dyn Write) -> io::Result<()> {
    let mut texts = IndexSet::new();
    let changes = journal.changes.iter().map(|entry| Listed {
        facts: &entry.facts,
        text: texts.insert_full(entry.text.as_str()).0,
    });
    let data = Data {
        inputs: &journal.inputs,
        failures: &journal.failures,
        times: journal
            .timings
            .0
            .iter()
            .map(|timing| (&*timing.name, timing.total.as_secs_f64()))
            .collect(),
        counters: journal.counters().collect(),
        changes: changes.collect(),
        texts: texts.into_iter().collect(),
        links: &journal.links,
        remarks: &journal.remarks,
    };
    // Without `<`, no text from the IR can end the element or start a comment in it.
    let json = serde_json::to_string(&data)?.replace('<', "\\u003c");
    write!(file, "{PAGE}<style>\n{STYLE}</style>\n")?;
    writeln!(
        file,
        "<script id=\"data\" type=\"application/json\">{json}</script>"
    )?;
    write!(file, "<script>\n{SCRIPT}</script>\n</body>\n</html>\n")
}

//! Generates the C header, and checks that the one in `include` is current.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use cbindgen::{Config, DocumentationStyle, ExportConfig, ItemType, Language};
use heck::ToShoutySnakeCase;
use passmill_abi::{NO_NUMBER, NUMBER_SETS, TABLE_NAMES};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

const PREAMBLE: &str = "\
/* The binary interface between passmill and its plugins. Plugins include passmill.h.
 *
 * Generated from the crate passmill-abi: PASSMILL_BLESS=1 cargo test --test header
 */

#ifndef PASSMILL_ABI_H
#define PASSMILL_ABI_H

#include <stdint.h>";

#[test]
fn the_header_is_current() -> Result<()> {
    let path = Path::new(PACKAGE).join("include/passmill_abi.h");
    let generated = generate()?;
    if env::var_os("PASSMILL_BLESS").is_some() {
        fs::write(&path, &generated)?;
    }
    assert!(
        fs::read_to_string(&path)? == generated,
        "{} is out of date: run `PASSMILL_BLESS=1 cargo test --test header`",
        path.display()
    );
    Ok(())
}

fn generate() -> Result<String> {
    let sets = NUMBER_SETS.iter().map(|(set, _)| set);
    let tables = TABLE_NAMES.iter().map(|(table, _)| table);
    let roots = sets.chain(tables).chain(&["PluginEntry"]);
    let config = Config {
        language: Language::C,
        header: Some(PREAMBLE.into()),
        no_includes: true,
        documentation_style: DocumentationStyle::C99,
        export: ExportConfig {
            prefix: Some("Passmill".into()),
            item_types: vec![ItemType::Structs, ItemType::Typedefs],
            include: roots.map(ToString::to_string).collect(),
            ..ExportConfig::default()
        },
        ..Config::default()
    };

    let mut header = Vec::new();
    let source = Path::new(PACKAGE).join("src/lib.rs");
    let builder = cbindgen::Builder::new().with_config(config);
    builder.with_src(source).generate()?.write(&mut header);
    let header = String::from_utf8(header)? + &numbers()? + "\n#endif\n";
    Ok(header.lines().map(without_links).collect())
}

/// Macros declare the numbers and the tables' names, so cbindgen does not see them.
fn numbers() -> Result<String> {
    let mut text = String::from("\n// The names by which tables are asked for.\n");
    for (table, name) in TABLE_NAMES {
        let table = table.to_shouty_snake_case();
        writeln!(text, "#define PASSMILL_{table} \"{name}\"")?;
    }
    text += "\n// The answer when a number is absent or unknown and zero would be a real answer.\n";
    writeln!(text, "#define PASSMILL_NO_NUMBER UINT64_C({NO_NUMBER:#X})")?;
    for (set, members) in NUMBER_SETS {
        writeln!(text, "\n// ---- Passmill{set} ----\n")?;
        for member in *members {
            for line in member.doc {
                writeln!(text, "//{line}")?;
            }
            let (prefix, name, value) = (set.to_shouty_snake_case(), member.name, member.value);
            writeln!(
                text,
                "#define PASSMILL_{prefix}_{name} ((Passmill{set}){value}u)"
            )?;
        }
    }
    Ok(text)
}

/// Turns rustdoc's links into plain code spans, and ends the line.
fn without_links(line: &str) -> String {
    let mut line = line.replace("[`", "`").replace("`]", "`");
    while let Some(start) = line.find("(crate::") {
        let end = start + line[start..].find(')').expect("a link ends on its line");
        line.replace_range(start..=end, "");
    }
    line + "\n"
}

//! The schema's rows for debug nodes, against the parser of each LLVM.
//!
//! Nothing refers to the nodes that are tried, so LLVM's verifier has no say.

use std::collections::BTreeSet;

use passmill_ir::schema::Versions;
use passmill_ir::schema::debug::{DiConstant, FieldRow, FlagKind, Shape};
use passmill_ir::text::{self, Printer, ReadOptions};
use passmill_ir::{DiField, DiKind};
use passmill_tests::{Llvm, Result, need};
use rayon::prelude::*;

/// Values to try in a field. The first is a good one.
fn values(row: &FieldRow) -> Vec<String> {
    let range = |least: i128, largest: i128| [largest, least, least - 1, largest + 1];
    let mut values: Vec<String> = match row.shape {
        _ if row.name == DiField::Operands => return vec!["{!0, null, !\"s\"}".into()],
        Shape::Node => vec!["!0".into(), "null".into()],
        Shape::Text => vec!["\"s\"".into(), "\"\"".into()],
        Shape::Bool => vec!["false".into()],
        Shape::Unsigned(largest) => range(0, largest.into()).map(|it| it.to_string()).into(),
        Shape::Signed(least, largest) => range(least.into(), largest.into())
            .map(|it| it.to_string())
            .into(),
        Shape::Integer => vec!["-1".into(), u64::MAX.to_string(), u128::MAX.to_string()],
        Shape::Named(family) => [family.example().name(), "2", "256", "65536"]
            .map(String::from)
            .into(),
        Shape::Flags(_) => vec!["1".into()],
    };
    if matches!(row.shape, Shape::Unsigned(u64::MAX) | Shape::Signed(..)) {
        values.push("!0".into());
    }
    values
}

/// A node with the fields that some LLVM requires, where `name` is `value` or is left out.
fn node(kind: DiKind, name: Option<DiField>, value: Option<&str>) -> String {
    use DiField::*;
    let fields = kind.row().fields.iter().filter_map(|row| {
        let is_needed = match (name, row.name) {
            (Some(Checksum), Checksumkind) | (Some(Checksumkind), Checksum) => true,
            (Some(SourceLanguageVersion), SourceLanguageName) => true,
            (Some(SourceLanguageName | SourceLanguageVersion), Language) => false,
            _ => row.optional != Versions::ALL,
        };
        let value = match name == Some(row.name) {
            true => value?.to_string(),
            false => is_needed.then(|| values(row).remove(0))?,
        };
        Some(format!("{}: {value}", row.name.name()))
    });
    let fields: Vec<String> = fields.collect();
    format!("distinct !{}({})", kind.name(), fields.join(", "))
}

/// A node with `constant` in the first field that takes it.
fn node_with(constant: DiConstant) -> String {
    let kinds = DiKind::ALL.iter();
    let mut fields = kinds.flat_map(|&kind| kind.row().fields.iter().map(move |row| (kind, row)));
    match fields.find(|(_, row)| row.shape == Shape::Named(constant.family())) {
        Some((kind, row)) => node(kind, Some(row.name), Some(constant.name())),
        None => format!("!DIExpression({})", constant.name()),
    }
}

fn samples() -> BTreeSet<String> {
    let mut samples = BTreeSet::new();
    for &kind in DiKind::ALL.iter().filter(|&&kind| kind != DiKind::ArgList) {
        let plain = node(kind, None, None);
        samples.extend([plain.replace("distinct ", ""), plain]);
        for row in kind.row().fields {
            let with = |value: &String| node(kind, Some(row.name), Some(value));
            samples.extend(values(row).iter().map(with));
            samples.insert(node(kind, Some(row.name), None));
        }
    }
    samples.extend(DiConstant::all().map(node_with));
    for (name, ..) in FlagKind::General.flags() {
        samples.insert(format!("!DISubroutineType(flags: {name}, types: null)"));
    }
    for (name, ..) in FlagKind::Subprogram.flags() {
        samples.insert(format!("distinct !DISubprogram(type: !0, spFlags: {name})"));
    }
    let others = [
        "!DIExpression(DW_OP_constu, 18446744073709551615)",
        "!DIExpression(DW_OP_constu, 18446744073709551616)",
        "!DIExpression(DW_OP_consts, -1)",
        "!DIExpression(DW_ATE_signed)",
        "!DIExpression(DW_TAG_member)",
        "!DILocation(line: 1, line: 2, scope: !0)",
        "!DILocation(line: \"1\", scope: !0)",
        "!DILocation(line: u0x10, scope: !0)",
        "!DILocation(1, scope: !0)",
        "!DIBasicType(name: !\"s\")",
        "!DIBasicType(tag: DW_ATE_signed)",
        "!DINamespace(scope: \"s\")",
        "!DINamespace(scope: !\"s\")",
        "!DINamespace(scope: null, exportSymbols: 1)",
        "!DIEnumerator(name: \"s\", value: -1, isUnsigned: true)",
        "!DISubroutineType(flags: DIFlagVirtual | 64 | DIFlagPublic, types: null)",
        "!DISubroutineType(flags: DIFlagTrivial | DIFlagEnumClass, types: null)",
        "!DISubprogram(type: !0, isDefinition: false)",
    ];
    samples.extend(others.map(String::from));
    samples
}

fn module<'a>(nodes: impl IntoIterator<Item = &'a str>) -> String {
    let lines = std::iter::once("!{}").chain(nodes).enumerate();
    lines
        .map(|(at, node)| format!("!{at} = {node}\n"))
        .collect()
}

/// The LLVMs that we say read a node. If there are any, it has to be printed as it was written.
fn versions(node: &str) -> Versions {
    let Ok(parsed) = text::read(module([node]).as_bytes(), &ReadOptions::default()) else {
        return Versions::NONE;
    };
    let tables = &parsed.module.tables;
    let read = tables.md_node_from_index(1).unwrap();
    assert_eq!(Printer::new(tables).md_node(read), node);
    tables.md_node_versions(tables.md_node(read)).unwrap()
}

/// Every LLVM is asked for what it should read, and those next to them for what they should not.
#[test]
fn each_llvm_reads_what_the_rows_say() -> Result<()> {
    let llvms: Vec<Llvm> = need!(Llvm::ALL.map(Llvm::find).collect::<Result<_>>());
    let samples = samples();
    let claims: Vec<(&str, Versions)> = samples.iter().map(|it| (&**it, versions(it))).collect();
    let check = |llvm: &Llvm| {
        let version = llvm.version();
        let (read, unread): (Vec<_>, Vec<_>) =
            claims.iter().partition(|(_, by)| by.contains(version));
        let mut wrong = Vec::new();
        let mut groups: Vec<&[&(&str, Versions)]> = vec![&read];
        while let Some(group) = groups.pop() {
            match (llvm.accepts(module(group.iter().map(|it| it.0))), group) {
                (Ok(()), _) => {}
                (Err(_), [(node, _)]) => wrong.push(format!("{version} refuses {node}")),
                (Err(_), _) => groups.extend(group.chunks(group.len().div_ceil(2))),
            }
        }
        let is_near = |by: Versions| match by {
            Versions::NONE => [12, Versions::NEWEST].contains(&version),
            _ => by.meets(Versions::between(version - 1, version + 1)),
        };
        for (node, _) in unread.into_iter().filter(|(_, by)| is_near(*by)) {
            if llvm.accepts(module([*node])).is_ok() {
                wrong.push(format!("{version} reads {node}"));
            }
        }
        wrong
    };
    let wrong: Vec<String> = llvms.par_iter().flat_map(check).collect();
    assert!(wrong.is_empty(), "against the rows:\n{}", wrong.join("\n"));
    Ok(())
}

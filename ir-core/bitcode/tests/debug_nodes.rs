//! The records of debug nodes, against each LLVM, with every field that the schema gives it.
//!
//! The fields hold nonsense, so that no two are alike. Nothing is verified.

use passmill_ir::schema::debug::{DiConstant, FieldRow, FlagKind, Shape};
use passmill_ir::{DiField, DiKind, text};
use passmill_tests::{Llvm, Result, Run, need};

/// A value that is not the field's default.
fn value(kind: DiKind, row: &FieldRow, seed: usize, llvm: u32) -> String {
    let name = row.name.name();
    match row.shape {
        _ if row.name == DiField::Operands => "{!{}, null, !\"operand\"}".into(),
        _ if kind.lists().contains(&row.name) => format!("!{{!DIBasicType(name: \"{name}\")}}"),
        Shape::Node => format!("!{{!\"{name}\", i32 {seed}}}"),
        Shape::Text => format!("\"{name}\""),
        Shape::Bool => (row.default == 0).to_string(),
        Shape::Unsigned(largest) => (largest - 1 - seed as u64 % 5).min(1 << 31).to_string(),
        Shape::Signed(-1, _) | Shape::Integer => (seed + 2).to_string(),
        Shape::Signed(..) => format!("-{}", seed + 2),
        Shape::Named(family) => {
            let names = DiConstant::all().filter(|it| it.family() == family);
            let mut names = names.filter(|it| it.versions().contains(llvm) && it.value() != 0);
            names.next().unwrap().name().into()
        }
        Shape::Flags(_) => "8".into(),
    }
}

fn node(kind: DiKind, fields: impl Iterator<Item = (DiField, String)>) -> String {
    let fields = fields.map(|(name, value)| format!("{}: {value}", name.name()));
    let fields: Vec<String> = fields.collect();
    // LLVM's reader forgets that a subrange is distinct.
    let is_subrange = matches!(kind, DiKind::Subrange | DiKind::GenericSubrange);
    let distinct = if is_subrange { "" } else { "distinct " };
    format!("{distinct}!{}({})", kind.name(), fields.join(", "))
}

/// For each kind, a node with what it must have, and one for each other field.
fn nodes_from_rows(llvm: u32) -> Vec<String> {
    use DiField::*;
    let mut nodes = Vec::new();
    let is_list = |kind: &DiKind| matches!(kind, DiKind::ArgList | DiKind::Expression);
    let kinds = DiKind::ALL.iter().filter(|kind| !is_list(kind));
    for &kind in kinds.filter(|kind| kind.row().versions.contains(llvm)) {
        let rows = kind.row().fields.iter().enumerate();
        let rows = rows.filter(|(_, row)| match (kind, row.name) {
            // `llvm-dis` loses these, and we do not.
            (DiKind::MacroFile, Type) => false,
            (DiKind::CompositeType, Discriminator) => llvm > 7,
            _ => row.versions.contains(llvm),
        });
        let with = |is_wanted: &dyn Fn(DiField) -> bool| {
            let is_needed = |row: &FieldRow| !row.optional.contains(llvm) || row.name == Language;
            let rows = rows.clone().filter(|(_, row)| match row.name {
                SourceLanguageName | SourceLanguageVersion => false,
                Checksum | Checksumkind => is_wanted(Checksum),
                name => is_needed(row) || is_wanted(name),
            });
            node(
                kind,
                rows.map(|(at, row)| (row.name, value(kind, row, at, llvm))),
            )
        };
        nodes.extend([with(&|_| false), with(&|_| true)]);
        nodes.extend(rows.clone().map(|(_, row)| with(&|name| name == row.name)));
    }
    for (kind, field) in [
        (FlagKind::General, "flags"),
        (FlagKind::Subprogram, "spFlags"),
    ] {
        let flags = kind.flags().filter(|flag| flag.2.contains(llvm));
        let node = |(name, _, _)| format!("distinct !DISubprogram(type: !{{}}, {field}: {name})");
        nodes.extend(flags.map(node));
    }
    nodes
}

/// Each with the first LLVM that has it.
#[rustfmt::skip]
const UNUSUAL: &[(u32, &str)] = &[
    (7, "!DIEnumerator(name: \"a\", value: -9223372036854775808)"),
    (7, "!DIEnumerator(name: \"a\", value: 18446744073709551615, isUnsigned: true)"),
    (7, "!DIEnumerator(name: \"\", value: 0)"),
    (11, "!DIEnumerator(name: \"a\", value: 18446744073709551615)"),
    (11, "!DIEnumerator(name: \"a\", value: -170141183460469231731687303715884105728)"),
    (11, "!DIEnumerator(name: \"a\", value: 340282366920938463463374607431768211455, isUnsigned: true)"),
    (7, "!DISubrange(count: -1, lowerBound: 0)"),
    (7, "!DISubrange(count: 0, lowerBound: -9223372036854775808)"),
    (7, "!DISubrange(count: !DILocalVariable(scope: !{}))"),
    (12, "!DIGenericSubrange(count: !DIExpression(DW_OP_constu, 1), stride: 0)"),
    (7, "!DIExpression(DW_OP_constu, 18446744073709551615, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 8)"),
    (7, "!DIExpression(DW_OP_plus_uconst)"),
    (9, "!DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_deref_size, 6)"),
    (13, "!DIExpression(DW_OP_LLVM_arg, 0, DW_OP_bregx, 6, 6, DW_OP_breg3, 6)"),
    (7, "!DIBasicType(tag: 65535, size: 18446744073709551615, encoding: 200)"),
    (7, "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, dwarfAddressSpace: 0)"),
    (19, "!DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: null, ptrAuthKey: 7, ptrAuthExtraDiscriminator: 40000, ptrAuthIsaPointer: true)"),
    (19, "!DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: null, ptrAuthKey: 1, ptrAuthIsAddressDiscriminated: true, ptrAuthAuthenticatesNullValues: true)"),
    (19, "!DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: null)"),
    (21, "!DIDerivedType(tag: DW_TAG_member, baseType: null, size: !{i8 1}, offset: 64)"),
    (21, "!DICompositeType(tag: DW_TAG_array_type, offset: !{i8 2}, enumKind: DW_APPLE_ENUM_KIND_Closed)"),
    (21, "!DIFixedPointType(kind: Rational, encoding: DW_ATE_signed_fixed, numerator: -3, denominator: -36893488147419103232)"),
    (21, "!DIFixedPointType(kind: Rational, encoding: DW_ATE_unsigned_fixed, numerator: 255, denominator: 18446744073709551615)"),
    (21, "!DILabel(scope: !{}, name: \"a\", file: !{}, line: 1, coroSuspendIdx: 0)"),
    (22, "distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 11, file: !{})"),
    (7, "!DIFile(filename: \"\", directory: \"\")"),
    (21, "!DIFile(filename: \"a\", directory: \"\", source: \"\")"),
    (7, "!DISubroutineType(flags: DIFlagPublic | DIFlagIndirectVirtualBase | DIFlagVirtualInheritance, types: null)"),
    (10, "!DISubroutineType(flags: DIFlagPublic | 2097152, types: null)"),
    (7, "!DISubprogram(type: !{}, isDefinition: false, virtuality: DW_VIRTUALITY_virtual)"),
    (7, "!DITemplateValueParameter(value: !\"text\")"),
    (7, "!DITemplateValueParameter(value: i8 1)"),
    (7, "!DILocation(line: 0, scope: !{})"),
];

fn module(llvm: u32) -> String {
    let unusual = UNUSUAL.iter().filter(|&&(first, _)| first <= llvm);
    let mut nodes = nodes_from_rows(llvm);
    nodes.extend(unusual.map(|&(_, node)| node.to_owned()));
    let line = |(at, node)| format!("!n{at} = !{{!{at}}}\n!{at} = {node}\n");
    nodes.iter().enumerate().map(line).collect()
}

fn assemble(llvm: Llvm, source: &str) -> Result<Vec<u8>> {
    let mut assembler = llvm.tool("llvm-as")?;
    let assembler = assembler.args(["-disable-verify", "-o", "-"]);
    Ok(assembler.succeed_with(source)?.stdout)
}

/// The lines of metadata that differ, side by side.
fn differences(llvm: Llvm, ours: &str, theirs: &str) -> Vec<String> {
    let [ours, theirs] = [ours, theirs].map(|text| {
        let lines = text.lines().filter(|line| line.starts_with('!'));
        // Named metadata comes last, since a wrong number shows less than what caused it.
        let (named, mut nodes): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("!n"));
        nodes.extend(named);
        nodes
    });
    assert!(theirs.len() > 10);
    let pairs = ours
        .iter()
        .chain(&["the end"])
        .zip(theirs.iter().chain(&["the end"]));
    let show = |(ours, theirs)| format!("ours {ours}\n{:4} {theirs}", llvm.version());
    pairs.filter(|(a, b)| a != b).take(4).map(show).collect()
}

fn our_text(bitcode: &[u8], llvm: Option<u32>) -> Result<String> {
    let mut options = passmill_bitcode::ReadOptions::default();
    options.llvm = llvm;
    let parsed = passmill_bitcode::read(bitcode, &options)?;
    Ok(String::from_utf8(text::to_bytes(&parsed.module))?)
}

#[test]
fn we_print_bitcode_as_its_llvm_does() -> Result<()> {
    let mut wrong = Vec::new();
    for version in Llvm::ALL {
        let llvm = need!(Llvm::find(version));
        let bitcode = assemble(llvm, &module(version))?;
        let theirs = llvm.tool("llvm-dis")?.pipe(&bitcode)?;
        wrong.extend(differences(llvm, &our_text(&bitcode, None)?, &theirs));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}

#[test]
fn each_llvm_reads_our_bitcode_as_its_own() -> Result<()> {
    let mut wrong = Vec::new();
    for version in Llvm::ALL {
        let (llvm, source) = (need!(Llvm::find(version)), module(version));
        let options = text::ReadOptions {
            llvm: Some(version),
            ..Default::default()
        };
        let module = text::read(source.as_bytes(), &options)?.module;
        let bitcode = passmill_bitcode::write(&module)?.to_vec();
        let theirs = llvm.tool("llvm-dis")?.pipe(assemble(llvm, &source)?)?;
        wrong.extend(differences(
            llvm,
            &llvm.tool("llvm-dis")?.pipe(bitcode)?,
            &theirs,
        ));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}

#[test]
fn a_later_llvm_gets_older_nodes_as_it_would_upgrade_them() -> Result<()> {
    let (new, mut wrong) = (need!(Llvm::find(22)), Vec::new());
    for version in [7, 8, 10, 12, 19] {
        let source = module(version);
        // LLVM takes a module's system root for its API notes, and we drop it with a warning.
        let is_kept = |line: &&str| !line.contains("DIModule");
        let lines = source.lines().collect::<Vec<_>>();
        let pairs = lines.chunks(2).filter(|pair| pair.iter().all(is_kept));
        let source = pairs.flatten().copied().collect::<Vec<_>>().join("\n");
        let bitcode = assemble(need!(Llvm::find(version)), &source)?;
        let theirs = new.tool("llvm-dis")?.pipe(&bitcode)?;
        wrong.extend(differences(new, &our_text(&bitcode, Some(22))?, &theirs));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}

/// A fork has some fields of a later LLVM. This one says that it is LLVM 14, with the records of 19.
#[test]
fn a_fork_loses_only_the_fields_that_its_llvm_lacks_and_is_told_so() -> Result<()> {
    let (old, new) = (need!(Llvm::find(14)), need!(Llvm::find(19)));
    let read_as_fork = |fields: &str| -> Result<_> {
        // The tag is `DW_TAG_LLVM_ptrauth_type`, which has no name in LLVM 14.
        let node = "!DIDerivedType(tag: 17152, baseType: null, annotations: !1";
        let bitcode = assemble(
            new,
            &format!("!n = !{{!0}}\n!0 = {node}{fields})\n!1 = !{{}}"),
        )?;
        // The first block names the producer, and the word before its contents counts theirs.
        let first_block_end = |file: &[u8]| 12 + 4 * usize::from(file[8]);
        let name = assemble(old, "")?;
        let fork = [
            &name[..first_block_end(&name)],
            &bitcode[first_block_end(&bitcode)..],
        ]
        .concat();
        let printed = our_text(&fork, None)?;
        assert!(printed.contains(&format!("{node})")), "{printed}");
        Ok(passmill_bitcode::read(&fork, &Default::default())?.warnings)
    };
    assert!(read_as_fork("")?.is_empty());
    let warning = "fields of debug nodes that LLVM 14 does not have are dropped";
    assert_eq!(read_as_fork(", ptrAuthKey: 2")?, [warning]);
    Ok(())
}

const PROGRAM: &str = "
    struct cell { int values[3]; struct cell *next; };
    void use(int);
    static void twice(int x) { use(x); use(x + 1); }
    int walk(struct cell *cell, int limit) {
        int sum = 0;
        for (; cell; cell = cell->next)
            for (int at = 0; at < limit; at++) { int it = cell->values[at]; twice(it); sum += it * limit; }
        if (sum < 0) goto bad;
        return sum;
    bad:
        twice(sum);
        return 0;
    }";

/// Equal lines mean that each location is one node, however often and in whichever way it is named.
#[test]
fn a_compilers_locations_are_unique_and_come_back() -> Result<()> {
    let mut wrong = Vec::new();
    for version in [8, 14, 19, 22, 23] {
        let llvm = need!(Llvm::find(version));
        let bitcode = assemble(llvm, &llvm.compile_c(PROGRAM, &["-O2", "-g"])?)?;
        let theirs = llvm.tool("llvm-dis")?.pipe(&bitcode)?;
        wrong.extend(differences(llvm, &our_text(&bitcode, None)?, &theirs));

        let module = passmill_bitcode::read(&bitcode, &Default::default())?.module;
        let ours = llvm
            .tool("llvm-dis")?
            .pipe(passmill_bitcode::write(&module)?.to_vec())?;
        assert!(ours.lines().skip(1).eq(theirs.lines().skip(1)), "{ours}");

        let tables = &module.tables;
        for node in tables
            .md_nodes()
            .filter(|&it| !tables.md_node(it).is_distinct())
        {
            let data = tables.md_node(node);
            assert_eq!(tables.intern_md_node(data.kind(), data.fields()), node);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}

#[test]
fn local_imports_move_to_their_subprogram_where_llvm_moves_them() -> Result<()> {
    let source = r#"
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!1}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, imports: !{!5, !6, !7})
        !1 = !{i32 2, !"Debug Info Version", i32 3}
        !2 = !DIFile(filename: "a", directory: "")
        !3 = distinct !DISubprogram(type: !DISubroutineType(types: !{}), unit: !0, thrownTypes: !{})
        !4 = distinct !DILexicalBlock(scope: !3)
        !5 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !4, name: "in a block")
        !6 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, name: "global")
        !7 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !3, name: "in a function")
        !n = !{!3}"#;
    for version in [16, 17, 22, 23] {
        let llvm = need!(Llvm::find(version));
        // Reading text, LLVM 23 would strip such debug info.
        let bitcode = assemble(need!(Llvm::find(version.min(22))), source)?;
        let theirs = llvm.tool("llvm-dis")?.pipe(&bitcode)?;
        assert_eq!(theirs.contains("retainedNodes"), version > 16);
        assert_eq!(
            differences(llvm, &our_text(&bitcode, Some(version))?, &theirs),
            [""; 0]
        );
    }
    Ok(())
}

#[test]
fn what_would_crash_llvm_or_be_lost_is_not_written() -> Result<()> {
    let cases = [
        (
            "distinct !DICompileUnit(language: DW_LANG_C, file: !{}, imports: !{i32 0})",
            "`imports`",
        ),
        (
            "!DILocation(line: 1, scope: !{}, atomGroup: 1)",
            "'atomGroup' of a 'DILocation'",
        ),
        (
            "!DIBasicType(encoding: DW_ATE_acme)",
            "the value 'DW_ATE_acme'",
        ),
        ("!DIAcme()", "the metadata node 'DIAcme'"),
    ];
    let options = text::ReadOptions {
        llvm: Some(19),
        ..Default::default()
    };
    for (node, cause) in cases {
        let parsed = text::read(format!("!n = !{{!0}}\n!0 = {node}").as_bytes(), &options)?;
        let error = passmill_bitcode::write(&parsed.module)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
    Ok(())
}

/// LLVM 21 lists the same kinds of attachment as 20, so its forks are taken for forks of 20.
#[test]
fn a_fork_that_names_no_llvm_keeps_the_fields_of_the_next_release() -> Result<()> {
    let node = "!DILocation(line: 1, scope: !1, atomGroup: 2, atomRank: 1)";
    let scope = "distinct !DISubprogram(scope: null, spFlags: 0, keyInstructions: true)";
    let source = format!("!n = !{{!0}}\n!0 = {node}\n!1 = {scope}");
    let mut bitcode = assemble(need!(Llvm::find(21)), &source)?;
    // These bits are within the letters `LLVM` of the producer's name.
    bitcode[17] ^= 0x10;
    let modules = passmill_bitcode::modules(&bitcode)?;
    assert_eq!(
        modules[0].stated_llvm(),
        None,
        "{:?}",
        modules[0].producer()
    );
    let printed = our_text(&bitcode, None)?;
    assert!(
        printed.contains(node) && printed.contains(scope),
        "{printed}"
    );
    Ok(())
}

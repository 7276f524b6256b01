//! Nothing that was released may change. `snapshot.txt` has every layout and every number.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::{env, fs};

use abi_stable::StableAbi;
use abi_stable::type_layout::TypeLayout;
use passmill_abi::*;
use passmill_tests::{Result, repository, snapshot};

/// The text of each of the ABI's types, by name.
type Layouts = BTreeMap<String, String>;

/// The name of a type. If it is one of the ABI's, it is entered with all that it mentions.
fn name(layouts: &mut Layouts, layout: &'static TypeLayout) -> String {
    let fields: Vec<_> = layout
        .get_fields()
        .map(|fields| fields.to_vec())
        .unwrap_or_default();
    if layout.package() != "passmill-abi" {
        let inner = fields
            .iter()
            .map(|field| field.layout())
            .chain(layout.phantom_fields().iter().map(|field| field.layout()));
        inner.for_each(|inner| _ = name(layouts, inner));
    } else if !layouts.contains_key(layout.name()) {
        layouts.insert(layout.name().to_owned(), String::new());
        let major = layout.package_version().to_string();
        let major = major.split('.').next().unwrap_or_default().to_owned();
        let (size, align, repr) = (layout.size(), layout.alignment(), layout.repr_attr());
        let mut text = format!(
            "type {} (version {major}, {repr:?}, size {size}, align {align})\n",
            layout.name()
        );
        for field in fields {
            text += &format!("    {}: {}", field.name(), name(layouts, field.layout()));
            for function in field.function_range().iter() {
                let parameters = function
                    .param_names
                    .as_str()
                    .split(',')
                    .zip(function.param_type_layouts.iter());
                let parameters = parameters
                    .map(|(parameter, layout)| format!("{parameter}: {}", name(layouts, layout())));
                text += &format!(" ({})", parameters.collect::<Vec<_>>().join(", "));
                text.extend(
                    function
                        .return_type_layout()
                        .map(|layout| format!(" -> {}", name(layouts, layout()))),
                );
            }
            text += "\n";
        }
        layouts.insert(layout.name().to_owned(), text);
    }
    layout.full_type().to_string()
}

fn describe() -> Result<String> {
    let mut layouts = Layouts::new();
    let roots = [
        RootRef::LAYOUT,
        Host::LAYOUT,
        PassesTable::LAYOUT,
        SetupTable::LAYOUT,
        ReadTable::LAYOUT,
        EditTable::LAYOUT,
        BuildTable::LAYOUT,
        AttributesTable::LAYOUT,
        MetadataTable::LAYOUT,
        MeaningTable::LAYOUT,
        TransformTable::LAYOUT,
        ReportTable::LAYOUT,
        StabilityTable::LAYOUT,
        EffectsTable::LAYOUT,
        InterproceduralTable::LAYOUT,
        AliasTable::LAYOUT,
        SimplifyTable::LAYOUT,
        RewritesTable::LAYOUT,
        PointersTable::LAYOUT,
        FilesTable::LAYOUT,
        InstrumentTable::LAYOUT,
        RetypeTable::LAYOUT,
    ];
    roots
        .into_iter()
        .for_each(|layout| _ = name(&mut layouts, layout));
    let mut text =
        format!("entry {RUST_ENTRY_PREFIX}\nentry {C_ENTRY_PREFIX}\nNO_NUMBER = {NO_NUMBER}\n");
    for (table, name) in TABLE_NAMES {
        assert!(layouts.contains_key(*table), "add {table} to the roots");
        writeln!(text, "table {name} = {table}")?;
    }
    text.extend(layouts.into_values());
    for (set, numbers) in NUMBER_SETS {
        for number in *numbers {
            writeln!(text, "{set}::{} = {}", number.name, number.value)?;
        }
    }
    Ok(text)
}

#[test]
#[cfg(target_pointer_width = "64")]
fn layouts_and_numbers_are_as_released() -> Result<()> {
    let path = repository().join(snapshot::PATH);
    let (recorded, now) = (fs::read_to_string(&path)?, describe()?);
    let diff = similar::TextDiff::from_lines(&recorded, &now)
        .unified_diff()
        .to_string();
    assert!(
        snapshot::lost_entries(&recorded, &now).is_empty(),
        "a table or number has changed or is gone, which blessing does not accept; \
         if no release has it, first delete it from {}\n{diff}",
        snapshot::PATH
    );
    if env::var_os("PASSMILL_BLESS").is_some() {
        return Ok(fs::write(&path, &now)?);
    }
    assert!(
        recorded == now,
        "PASSMILL_BLESS=1 records these additions\n{diff}"
    );
    Ok(())
}

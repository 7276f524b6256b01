//! Gives a function that a pass has added what the module promises of all its functions.
//!
//! An object file says that all its code has landing pads, and a kernel relies on all of it to
//! keep out of the red zone. Compilers write such things on each function.

use passmill_abi::Property;
use passmill_ir::analysis::{module_flag, module_flag_value};
use passmill_ir::schema::{Feature, packed};
use passmill_ir::{
    Attachment, Attr, AttrData, AttrKind, AttrPlace, AttrSet, Md, MdNode, Symbol, Tables, Type,
    text,
};
use rustc_hash::FxHashMap;

use super::before::{Before, Former, KCFI_TYPE, attachment, function_attrs};
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::properties::answer::Answer;
use crate::run::Run;

/// The attributes that come from options for a whole program, and that suit any function.
const INHERITED: &[&str] = &[
    // Control flow.
    "aarch64-jump-table-hardening",
    "branch-protection-pauth-lr",
    "branch-target-enforcement",
    "fn_ret_thunk_extern",
    "guarded-control-stack",
    "no-jump-tables",
    "patchable-function-prefix",
    "ptrauth-auth-traps",
    "ptrauth-calls",
    "ptrauth-indirect-gotos",
    "ptrauth-returns",
    "shadowcallstack",
    "sign-return-address",
    "sign-return-address-key",
    "speculative_load_hardening",
    "zero-call-used-regs",
    // The stack.
    "backchain",
    "frame-pointer",
    "no-frame-pointer-elim",
    "no-frame-pointer-elim-non-leaf",
    "no-stack-arg-probe",
    "noredzone",
    "packed-stack",
    "probe-stack",
    "split-stack",
    "stack-probe-size",
    "stackrealign",
    "uwtable",
    // Registers and memory.
    "indirect-tls-seg-refs",
    "noimplicitfloat",
    "null-pointer-is-valid",
    "null_pointer_is_valid",
    "use-soft-float",
];

/// How the target features start that restrict code, as opposed to allowing more instructions.
const RESTRICTIONS: &[&str] = &[
    "+execute-only",
    "+harden-sls",
    "+lvi-",
    "+reserve-",
    "+retpoline",
    "+seses",
    "+soft-float",
    "+strict-align",
    "-fp-armv8",
    "-sse2",
];

pub(super) fn give_to_added_functions(run: &mut Run<'_>, before: &Before) -> Result<()> {
    if run.changes.defined.is_empty() {
        return Ok(());
    }
    let tables = run.tables();
    let is_added = |it: &Symbol| run.changes.defined.contains(it) && run.try_body(*it).is_some();
    let added: Vec<Symbol> = tables.symbols().filter(is_added).collect();
    let by_name: FxHashMap<_, _> = before
        .functions()
        .filter_map(|it| Some((it.name?, it)))
        .collect();
    let mut usual = inherited(tables, before.functions().map(|former| former.attrs));
    usual.extend(from_module_flags(tables));

    for function in added {
        let tables = run.tables();
        // One that takes the place of another is like that, which may have opted out.
        let namesake = tables
            .symbol_name(function)
            .and_then(|name| by_name.get(&name).copied());
        let wanted = namesake.map_or_else(|| usual.clone(), |it| inherited(tables, [it.attrs]));
        let attrs = with_missing(
            tables,
            function_attrs(tables, run.symbol(function)),
            &wanted,
        );
        run.map_attrs(Entity::Symbol(function), |tables, list| {
            tables.with_attrs_at(list, AttrPlace::Function, attrs)
        })?;
        give_kcfi_type(run, function, namesake)?;
    }
    Ok(())
}

fn name(tables: &Tables, attr: Attr) -> &[u8] {
    tables.attr(attr).name(tables)
}

/// `set`, and each of `wanted` whose name is not yet in it.
fn with_missing(tables: &Tables, set: AttrSet, wanted: &[Attr]) -> AttrSet {
    let mut attrs = tables.attr_set(set).to_vec();
    for &attr in wanted {
        if !attrs
            .iter()
            .any(|&it| name(tables, it) == name(tables, attr))
        {
            attrs.push(attr);
        }
    }
    if attrs == tables.attr_set(set) {
        return set;
    }
    // As LLVM prints them: the keywords, then the strings by name.
    attrs.sort_by_key(|&attr| tables.attr(attr).is_string().then(|| name(tables, attr)));
    tables.intern_attr_set(&attrs)
}

/// What is inherited of the attributes that most of `sets` have. A few functions may opt out.
fn inherited(tables: &Tables, sets: impl IntoIterator<Item = AttrSet>) -> Vec<Attr> {
    let (mut counts, mut total) = (indexmap::IndexMap::<Attr, usize>::new(), 0);
    for set in sets {
        total += 1;
        for &attr in tables.attr_set(set) {
            *counts.entry(attr).or_default() += 1;
        }
    }
    counts.retain(|_, count| *count * 2 > total);
    // A function's features replace the back end's own, so they are inherited whole or not at all.
    let needs_features = counts.keys().any(|&attr| needs_features(tables, attr));
    let is_inherited = |&attr: &Attr| match name(tables, attr) {
        b"target-cpu" | b"target-features" => needs_features,
        name => INHERITED.iter().any(|it| it.as_bytes() == name),
    };
    counts.into_keys().filter(is_inherited).collect()
}

fn needs_features(tables: &Tables, attr: Attr) -> bool {
    match (name(tables, attr), tables.attr(attr)) {
        (b"target-features", &AttrData::String { value, .. }) => {
            let mut features = tables.bytes(value).split(|&byte| byte == b',');
            features.any(|it| {
                RESTRICTIONS
                    .iter()
                    .any(|start| it.starts_with(start.as_bytes()))
            })
        }
        (name, _) => name.starts_with(b"ptrauth-"),
    }
}

/// The attributes that LLVM derives from the module's flags for the functions that it adds itself.
fn from_module_flags(tables: &Tables) -> Vec<Attr> {
    let flag = |name: &str| module_flag(tables, name.as_bytes()).unwrap_or(0);
    let enabled = if tables.dialect.all_read(Feature::BareProtectionKeys) {
        ""
    } else {
        "true"
    };
    let has_sync_tables = tables
        .dialect
        .all_read(AttrKind::UwTable.versions_with(packed::SYNC_TABLE));
    let string = |key: &str, value: &str| format!("\"{key}\"=\"{value}\"");
    let mut attrs = Vec::new();
    for key in [
        "branch-protection-pauth-lr",
        "branch-target-enforcement",
        "guarded-control-stack",
    ] {
        attrs.extend((flag(key) != 0).then(|| string(key, enabled)));
    }
    let signs_all = flag("sign-return-address-all") != 0;
    if signs_all || flag("sign-return-address") != 0 {
        let key = if flag("sign-return-address-with-bkey") != 0 {
            "b_key"
        } else {
            "a_key"
        };
        attrs.push(string(
            "sign-return-address",
            if signs_all { "all" } else { "non-leaf" },
        ));
        attrs.push(string("sign-return-address-key", key));
    }
    let frames = (1..=4).zip(["non-leaf", "all", "reserved", "non-leaf-no-reserve"]);
    let mut frames = frames.filter(|&(number, _)| number == flag("frame-pointer"));
    attrs.extend(frames.next().map(|(_, kind)| string("frame-pointer", kind)));
    match flag("uwtable") {
        0 => {}
        1 if has_sync_tables => attrs.push("uwtable(sync)".into()),
        _ => attrs.push("uwtable".into()),
    }
    attrs.extend((flag("function_return_thunk_extern") != 0).then(|| "fn_ret_thunk_extern".into()));
    // Every function has its type id at the same distance from its entry.
    let offset = flag("kcfi-offset");
    attrs.extend((offset != 0).then(|| string("patchable-function-prefix", &offset.to_string())));
    let parse = |attr: &String| text::parse_attr(tables, attr.as_bytes()).ok();
    attrs.iter().filter_map(parse).collect()
}

/// The id stands for a type in the source, which the IR tells only for `void (void)`.
fn give_kcfi_type(run: &mut Run<'_>, function: Symbol, namesake: Option<&Former>) -> Result<()> {
    let (tables, data) = (run.tables(), run.symbol(function));
    if module_flag(tables, b"kcfi").is_none() {
        return Ok(());
    }
    let kind = tables.intern(KCFI_TYPE);
    let node = match namesake {
        _ if attachment(data, kind).is_some() => None,
        Some(former) => former.kcfi_type,
        None if data.value_type == tables.function_type(Type::VOID, &[], false) => {
            Some(void_type_id(tables))
        }
        None => return warn_if_address_taken(run, Entity::Symbol(function)),
    };
    run.edit_symbol(function, |_, data| {
        data.attachments
            .extend(node.map(|node| Attachment { kind, node }));
        Ok(())
    })
}

/// The low half of the hash of `_ZTSFvvE`, which may have the suffix `.normalized`.
fn void_type_id(tables: &Tables) -> MdNode {
    let hash = module_flag_value(tables, b"kcfi-hash");
    let is_fnv = matches!(hash, Some(Md::String(name)) if tables.bytes(name) == b"FNV-1a");
    let id = match (
        is_fnv,
        module_flag(tables, b"cfi-normalize-integers").is_some(),
    ) {
        (false, false) => -1_522_505_972,
        (false, true) => -440_107_680,
        (true, false) => 1_088_476_104,
        (true, true) => -190_626_649,
    };
    tables.intern_md_tuple(&[Md::Const(tables.const_int(Type::I32, id))])
}

fn warn_if_address_taken(run: &mut Run<'_>, function: Entity) -> Result<()> {
    if matches!(
        run.read(function, Property::ADDRESS_TAKEN)?,
        Answer::Number(1)
    ) {
        let name = run.describe(function);
        run.warn(function, &format!("{name} has been added with no `!kcfi_type`, so a call through its address will trap"));
    }
    Ok(())
}

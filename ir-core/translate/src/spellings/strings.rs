//! The attributes of whole functions that are strings, or that were in some LLVM.

use passmill_ir::map::upgrades::{self, put_string, take, value};
use passmill_ir::schema::packed::DENORMAL_KEYS;
use passmill_ir::schema::{Feature, string_attribute_readers};
use passmill_ir::{Attr, AttrKind, Tables};

use crate::report::Deed;
use crate::{Action, Route};

const FLUSHES_FLOATS: &str = "nvptx-f32ftz";
const PRESPLIT: &str = "coroutine.presplit";
const PROTECTION_KEYS: [&str; 3] = [
    "branch-target-enforcement",
    "branch-protection-pauth-lr",
    "guarded-control-stack",
];

fn denormal_key(position: usize) -> &'static str {
    str::from_utf8(DENORMAL_KEYS[position]).unwrap_or_default()
}

/// Removes a keyword that the target lacks, and tells whether it was there.
fn take_lacking(tables: &Tables, route: &Route, list: &mut Vec<Attr>, kind: AttrKind) -> bool {
    let len = list.len();
    list.retain(|&attr| route.has(kind.versions()) || tables.attr(attr).kind() != Some(kind));
    list.len() != len
}

/// The changes that come before keywords are respelled.
pub(super) fn before(tables: &Tables, route: &Route, list: &mut Vec<Attr>) {
    upgrades::attributes(tables, list, route.target());
    frame_pointer(tables, route, list);
    if take_lacking(tables, route, list, AttrKind::PresplitCoroutine) {
        put_string(tables, list, PRESPLIT, "0");
    } else if route.has(AttrKind::PresplitCoroutine.versions())
        && take(tables, list, PRESPLIT).is_some()
    {
        list.push(tables.intern_attr(AttrKind::PresplitCoroutine.into()));
    }
    if take_lacking(tables, route, list, AttrKind::NoOutline) {
        put_string(tables, list, "nooutline", "");
    }
    if take_lacking(
        tables,
        route,
        list,
        AttrKind::DisableSanitizerInstrumentation,
    ) {
        list.retain(|&attr| !tables.attr(attr).name(tables).starts_with(b"sanitize_"));
    }
    for key in PROTECTION_KEYS {
        match (
            value(tables, list, key),
            route.has(Feature::BareProtectionKeys),
        ) {
            (Some(b""), false) => put_string(tables, list, key, "true"),
            (Some(b"true"), true) => put_string(tables, list, key, ""),
            (Some(b"false"), true) => drop(take(tables, list, key)),
            _ => {}
        }
    }
    let uniform = "uniform-work-group-size";
    if !route.has(Feature::BareUniformSize) && value(tables, list, uniform) == Some(b"") {
        put_string(tables, list, uniform, "true");
    }
    if route.gains(Feature::DenormalPairs) && take(tables, list, FLUSHES_FLOATS) == Some(b"true") {
        put_string(tables, list, denormal_key(1), "preserve-sign,preserve-sign");
    }
    // Such an LLVM would call a function of that name.
    let triple = tables.header.triple.as_deref().unwrap_or_default();
    if matches!(triple, [b'x', b'8', b'6', ..] | [b'i', _, b'8', b'6', ..])
        && !route.has(Feature::X86InlineProbes)
        && value(tables, list, "probe-stack") == Some(b"inline-asm")
    {
        take(tables, list, "probe-stack");
    }
}

fn frame_pointer(tables: &Tables, route: &Route, list: &mut Vec<Attr>) {
    const KEY: &str = "frame-pointer";
    let Some(mut choice) = value(tables, list, KEY) else {
        return;
    };
    let has_key = route.has(Feature::FramePointerAttribute);
    if !has_key || !route.has(string_attribute_readers(KEY.as_bytes(), choice)) {
        // To keep the pointer is also to reserve its register.
        choice = match choice {
            b"reserved" => b"all",
            b"non-leaf-no-reserve" => b"non-leaf",
            other => other,
        };
        put_string(tables, list, KEY, &String::from_utf8_lossy(choice));
    }
    if !has_key {
        take(tables, list, KEY);
        let is_always = if choice == b"all" { "true" } else { "false" };
        put_string(tables, list, "no-frame-pointer-elim", is_always);
        if choice != b"none" {
            put_string(tables, list, "no-frame-pointer-elim-non-leaf", "");
        }
    }
}

/// The changes that come after. An old LLVM has one mode for all denormal numbers, and for NVPTX
/// one more for `float`.
pub(super) fn after(tables: &Tables, route: &Route, list: &mut Vec<Attr>) -> Option<Deed> {
    if route.has(Feature::DenormalPairs) {
        return None;
    }
    let [general, float] = [0, 1].map(|position| {
        let modes = str::from_utf8(take(tables, list, denormal_key(position))?).ok()?;
        Some(modes.split_once(',').unwrap_or((modes, modes)))
    });
    let own = general.unwrap_or(("ieee", "ieee"));
    if general.is_some() {
        put_string(tables, list, denormal_key(0), own.0);
    }
    let is_nvptx = (tables.header.triple.as_ref()).is_some_and(|it| it.starts_with(b"nvptx"));
    let float = float.unwrap_or(own);
    let flushes = is_nvptx && float == ("preserve-sign", "preserve-sign");
    if flushes {
        put_string(tables, list, FLUSHES_FLOATS, "true");
    }
    (own.0 != own.1 || (float != own && !flushes)).then(|| {
        (
            Action::Refused,
            route.lacks(Feature::DenormalPairs.keyword()).into(),
        )
    })
}

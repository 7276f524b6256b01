//! What LLVM changes as it reads bitcode, but not as it reads text.
//!
//! Its own tools write these old forms back if they are given them. Left as they are, they would
//! mean one thing in the input and another in our text of it.

use passmill_ir::schema::{Actor, AttrKind, Feature, upgrade_layout};
use passmill_ir::{Attr, AttrData, AttrValue, Header, Tables};

pub(super) fn data_layout(header: &mut Header, llvm: u32) {
    let texts = [&header.data_layout, &header.triple];
    if let [Ok(layout), Ok(triple)] =
        texts.map(|text| str::from_utf8(text.as_deref().unwrap_or_default()))
    {
        let upgraded = upgrade_layout(layout, triple, llvm, Actor::BitcodeReader);
        header.data_layout = Some(upgraded.into_bytes()).filter(|text| !text.is_empty());
    }
}

/// Replaces the string attributes of one place that have got successors.
pub(super) fn attributes(tables: &Tables, attrs: &mut Vec<Attr>, llvm: u32) {
    if Feature::FramePointerAttribute.versions().contains(llvm) {
        let all = take(tables, attrs, "no-frame-pointer-elim");
        let choice = match (all, take(tables, attrs, "no-frame-pointer-elim-non-leaf")) {
            (Some(b"true"), _) => Some("all"),
            (_, Some(_)) => Some("non-leaf"),
            (Some(_), None) => Some("none"),
            (None, None) => None,
        };
        if let Some(choice) = choice {
            take(tables, attrs, "frame-pointer");
            attrs.push(tables.intern_attr(AttrData::String {
                key: tables.intern("frame-pointer"),
                value: tables.intern(choice),
            }));
        }
    }
    let kind = AttrKind::NullPointerIsValid;
    if kind.versions().contains(llvm)
        && take(tables, attrs, "null-pointer-is-valid") == Some(b"true")
    {
        let successor = tables.intern_attr(AttrData::Known(kind, AttrValue::None));
        attrs.retain(|&attr| attr != successor);
        attrs.push(successor);
    }
}

/// Removes a string attribute, and gives its value.
fn take<'t>(tables: &'t Tables, attrs: &mut Vec<Attr>, name: &str) -> Option<&'t [u8]> {
    let mut found = None;
    attrs.retain(|&attr| match *tables.attr(attr) {
        AttrData::String { key, value } if tables.bytes(key) == name.as_bytes() => {
            found = Some(tables.bytes(value));
            false
        }
        _ => true,
    });
    found
}

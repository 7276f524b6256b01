//! What LLVM changes as it reads bitcode, but not as it reads text.
//!
//! Its own tools write these old forms back if they are given them. Left as they are, they would
//! mean one thing in the input and another in our text of it.

use passmill_ir::schema::packed::DENORMAL_MODES;
use passmill_ir::schema::{Actor, AttrKind, Feature, upgrade_layout};
use passmill_ir::{Attr, AttrData, AttrList, AttrPlace, AttrValue, Header, Str, Tables, Type};
use rustc_hash::FxHashMap;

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
            put_string(tables, attrs, "frame-pointer", choice);
        }
    }
    let kind = AttrKind::NullPointerIsValid;
    if kind.versions().contains(llvm)
        && take(tables, attrs, "null-pointer-is-valid") == Some(b"true")
    {
        put(tables, attrs, kind, AttrValue::None);
    }
}

/// The upgrades of attributes that only functions get, and not calls. They are kept by list.
#[derive(Default)]
pub(super) struct FunctionUpgrades(FxHashMap<AttrList, (AttrList, Option<Str>)>);

impl FunctionUpgrades {
    /// Upgrades `list`, and gives the section that it named.
    pub(super) fn apply(&mut self, tables: &Tables, list: &mut AttrList, llvm: u32) -> Option<Str> {
        let section;
        (*list, section) = *self.0.entry(*list).or_insert_with(|| {
            let mut attrs = tables.attr_set(tables.attr_list(*list).function).to_vec();
            let section = function_attributes(tables, &mut attrs, llvm);
            let set = tables.intern_attr_set(&attrs);
            (
                tables.with_attrs_at(*list, AttrPlace::Function, set),
                section,
            )
        });
        section
    }
}

fn function_attributes(tables: &Tables, attrs: &mut Vec<Attr>, llvm: u32) -> Option<Str> {
    const UNIFORM: &str = "uniform-work-group-size";
    if AttrKind::NoOutline.versions().contains(llvm) && take(tables, attrs, "nooutline").is_some() {
        put(tables, attrs, AttrKind::NoOutline, AttrValue::None);
    }
    if Feature::BareUniformSize.versions().contains(llvm)
        && value(tables, attrs, UNIFORM).is_some_and(|value| !value.is_empty())
        && take(tables, attrs, UNIFORM) == Some(b"true")
    {
        put_string(tables, attrs, UNIFORM, "");
    }
    if AttrKind::DenormalFpEnv.versions().contains(llvm) {
        let modes = ["denormal-fp-math", "denormal-fp-math-f32"].map(|key| {
            let mode = denormal_mode(value(tables, attrs, key)?)?;
            take(tables, attrs, key).and(Some(mode))
        });
        if let [all @ Some(_), float] | [all, float @ Some(_)] = modes {
            let all = all.unwrap_or(0);
            let bits = AttrValue::Number(all | float.unwrap_or(all) << 4);
            put(tables, attrs, AttrKind::DenormalFpEnv, bits);
        }
    }
    let names_section = Feature::SectionFromAttribute.versions().contains(llvm);
    let section = names_section.then(|| take(tables, attrs, "implicit-section-name"));
    Some(tables.intern(section??)).filter(|&name| name != Str::EMPTY)
}

/// The modes of results and operands, packed, from a text such as `preserve-sign,ieee`.
fn denormal_mode(text: &[u8]) -> Option<u64> {
    let text = str::from_utf8(text).ok()?.replace('-', "");
    let (results, operands) = text.split_once(',').unwrap_or((&text, &text));
    let number = |word| DENORMAL_MODES.iter().position(|&known| known == word);
    Some((number(results)? | number(operands)? << 2) as u64)
}

/// Gives the marker of Objective-C's reference counting the name of its intrinsic.
pub(super) fn arc_use(tables: &mut Tables, llvm: u32) {
    if let Some(marker) = tables.find_symbol("clang.arc.use")
        && Feature::ArcUseIntrinsic.versions().contains(llvm)
        && tables.symbol(marker).value_type == tables.function_type(Type::VOID, &[], true)
        && (tables.set_symbol_name(marker, Some(tables.intern("llvm.objc.clang.arc.use")))).is_ok()
    {
        let others = tables.symbols().filter(|&symbol| symbol != marker);
        tables.set_symbol_order(others.chain([marker]).collect());
    }
}

fn put(tables: &Tables, attrs: &mut Vec<Attr>, kind: AttrKind, value: AttrValue) {
    attrs.retain(|&attr| tables.attr(attr).kind() != Some(kind));
    attrs.push(tables.intern_attr(AttrData::Known(kind, value)));
}

fn put_string(tables: &Tables, attrs: &mut Vec<Attr>, key: &str, value: &str) {
    take(tables, attrs, key);
    let [key, value] = [key, value].map(|text| tables.intern(text));
    attrs.push(tables.intern_attr(AttrData::String { key, value }));
}

/// The value of a string attribute.
fn value<'t>(tables: &'t Tables, attrs: &[Attr], name: &str) -> Option<&'t [u8]> {
    attrs.iter().find_map(|&attr| match *tables.attr(attr) {
        AttrData::String { key, value } if tables.bytes(key) == name.as_bytes() => {
            Some(tables.bytes(value))
        }
        _ => None,
    })
}

/// Removes a string attribute, and gives its value.
fn take<'t>(tables: &'t Tables, attrs: &mut Vec<Attr>, name: &str) -> Option<&'t [u8]> {
    let found = value(tables, attrs, name)?;
    attrs.retain(|&attr| value(tables, &[attr], name).is_none());
    Some(found)
}

//! What LLVM changes as it reads bitcode, but not as it reads text.
//!
//! Its own tools write these old forms back if they are given them. Left as they are, they would
//! mean one thing in the input and another in our text of it. A translation makes the same changes.

mod retained;

pub use retained::{retain_local_entities, set_list, subprogram_around};

use rustc_hash::FxHashMap;

use crate::schema::packed::DENORMAL_MODES;
use crate::schema::{Actor, AttrKind, Feature, upgrade_layout};
use crate::{
    Attr, AttrData, AttrList, AttrPlace, AttrValue, Body, Header, RmwOp, Str, Tables, Type,
};

/// Upgrades the layout that a module states.
pub fn data_layout(header: &mut Header, llvm: u32) {
    let texts = [&header.data_layout, &header.triple];
    if let [Ok(layout), Ok(triple)] =
        texts.map(|text| str::from_utf8(text.as_deref().unwrap_or_default()))
    {
        let upgraded = upgrade_layout(layout, triple, llvm, Actor::BitcodeReader);
        header.data_layout = Some(upgraded.into_bytes()).filter(|text| !text.is_empty());
    }
}

/// Replaces the string attributes of one place that have got successors.
pub fn attributes(tables: &Tables, attrs: &mut Vec<Attr>, llvm: u32) {
    const UNIFORM: &str = "uniform-work-group-size";
    if Feature::BareUniformSize.versions().contains(llvm)
        && value(tables, attrs, UNIFORM).is_some_and(|value| !value.is_empty())
        && take(tables, attrs, UNIFORM) == Some(b"true")
    {
        put_string(tables, attrs, UNIFORM, "");
    }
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
pub struct FunctionUpgrades(FxHashMap<AttrList, (AttrList, Option<Str>)>);

impl FunctionUpgrades {
    /// Upgrades `list`, and gives the section that it named.
    pub fn apply(&mut self, tables: &Tables, list: &mut AttrList, llvm: u32) -> Option<Str> {
        let section;
        (*list, section) = *self.0.entry(*list).or_insert_with(|| {
            let mut section = None;
            let edit = |attrs: &mut _| section = function_attributes(tables, attrs, llvm);
            (edit_attrs(tables, *list, edit), section)
        });
        section
    }
}

fn function_attributes(tables: &Tables, attrs: &mut Vec<Attr>, llvm: u32) -> Option<Str> {
    if AttrKind::NoOutline.versions().contains(llvm) && take(tables, attrs, "nooutline").is_some() {
        put(tables, attrs, AttrKind::NoOutline, AttrValue::None);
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

/// The upgrades of instructions that a module can need, judged by the attributes that it has.
#[derive(Clone, Copy)]
pub struct BodyUpgrades {
    strict_calls: bool,
    unsafe_atomics: bool,
}

impl BodyUpgrades {
    const UNSAFE_ATOMICS: &str = "amdgpu-unsafe-fp-atomics";

    /// Those for a module that has these attributes.
    pub fn new(tables: &Tables, lists: &[AttrList], llvm: u32) -> Self {
        let is_strict = |&list: &AttrList| is_strict(tables, list);
        Self {
            strict_calls: Feature::StrictCallsOnlyInStrictCode
                .versions()
                .contains(llvm)
                && lists.iter().any(is_strict),
            unsafe_atomics: Feature::UnsafeAtomicsAsMetadata.versions().contains(llvm)
                && tables.find_str(Self::UNSAFE_ATOMICS).is_some(),
        }
    }

    /// Upgrades a body, and the attributes of its function.
    pub fn apply(self, tables: &mut Tables, body: &mut Body) {
        let function = body.function();
        let Some(list) = tables.symbol(function).function().map(|data| data.attrs) else {
            return;
        };
        if self.strict_calls && !is_strict(tables, list) {
            relax_calls(tables, body);
        }
        if self.unsafe_atomics {
            let rest = edit_attrs(tables, list, |attrs| {
                if take(tables, attrs, Self::UNSAFE_ATOMICS) == Some(b"true") {
                    mark_atomics(tables, body);
                }
            });
            if let Some(data) = tables.symbol_mut(function).function_mut() {
                data.attrs = rest;
            }
        }
    }
}

fn is_strict(tables: &Tables, list: AttrList) -> bool {
    tables.has_attr(tables.attr_list(list).function, AttrKind::StrictFp)
}

/// In a function that is not `strictfp`, that attribute on a call or its callee only means `nobuiltin`.
fn relax_calls(tables: &Tables, body: &mut Body) {
    for inst in body.insts().collect::<Vec<_>>() {
        let details = body.inst(inst).details;
        let list = tables.details(details).attrs;
        let is_constrained = |callee| {
            (tables.symbol_name_bytes(callee)).starts_with(b"llvm.experimental.constrained.")
        };
        let callee = body.called_symbol(tables, inst);
        let declared = callee.and_then(|callee| Some(tables.symbol(callee).function()?.attrs));
        if (is_strict(tables, list) || declared.is_some_and(|list| is_strict(tables, list)))
            && !callee.is_some_and(is_constrained)
        {
            let relaxed = edit_attrs(tables, list, |attrs| {
                attrs.retain(|&attr| tables.attr(attr).kind() != Some(AttrKind::StrictFp));
                put(tables, attrs, AttrKind::NoBuiltin, AttrValue::None);
            });
            body.inst_mut(inst).details = tables.edit_details(details, |data| data.attrs = relaxed);
        }
    }
}

fn mark_atomics(tables: &Tables, body: &mut Body) {
    const KINDS: [&str; 3] = [
        "amdgpu.no.fine.grained.host.memory",
        "amdgpu.no.remote.memory.access",
        "amdgpu.ignore.denormal.mode",
    ];
    for inst in body.insts().collect::<Vec<_>>() {
        let data = body.inst(inst);
        let is_float = tables.float_kind(tables.scalar_type(data.ty)).is_some();
        if is_float
            && data
                .rmw_op
                .is_some_and(|operation| operation != RmwOp::Xchg)
        {
            for kind in KINDS {
                body.set_attachment(inst, tables.intern(kind), Some(tables.intern_md_tuple(&[])));
            }
        }
    }
}

/// `list` after `edit` of the attributes of its whole function or call.
fn edit_attrs(tables: &Tables, list: AttrList, edit: impl FnOnce(&mut Vec<Attr>)) -> AttrList {
    let mut attrs = tables.attr_set(tables.attr_list(list).function).to_vec();
    edit(&mut attrs);
    tables.with_attrs_at(list, AttrPlace::Function, tables.intern_attr_set(&attrs))
}

/// Gives the marker of Objective-C's reference counting the name of its intrinsic.
pub fn arc_use(tables: &mut Tables, llvm: u32) {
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

/// Sets a string attribute.
pub fn put_string(tables: &Tables, attrs: &mut Vec<Attr>, key: &str, value: &str) {
    take(tables, attrs, key);
    let [key, value] = [key, value].map(|text| tables.intern(text));
    attrs.push(tables.intern_attr(AttrData::String { key, value }));
}

/// The value of a string attribute.
pub fn value<'t>(tables: &'t Tables, attrs: &[Attr], name: &str) -> Option<&'t [u8]> {
    attrs.iter().find_map(|&attr| match *tables.attr(attr) {
        AttrData::String { key, value } if tables.bytes(key) == name.as_bytes() => {
            Some(tables.bytes(value))
        }
        _ => None,
    })
}

/// Removes a string attribute, and gives its value.
pub fn take<'t>(tables: &'t Tables, attrs: &mut Vec<Attr>, name: &str) -> Option<&'t [u8]> {
    let found = value(tables, attrs, name)?;
    attrs.retain(|&attr| value(tables, &[attr], name).is_none());
    Some(found)
}

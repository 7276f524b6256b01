//! The entries of `!llvm.module.flags`. They get the behaviour that the target's clang gives them,
//! since a linker refuses two that differ in it.

use passmill_ir::schema::{Feature, Versions, string_attribute_readers};
use passmill_ir::{Md, MdField, MdKind, MdNode, Tables, Type};

use crate::debug::has_assignments;
use crate::{Place, Report, Route};

const ERROR: u64 = 1;
const WARNING: u64 = 2;
const MAX: u64 = 7;
const MIN: u64 = 8;

/// The older and the newer key of the flag that says where AMD's kernels find their hidden arguments.
const CODE_OBJECT: [&[u8]; 2] = [b"amdgpu_code_object_version", b"amdhsa_code_object_version"];

/// The values of `"frame-pointer"`, by their numbers in the flag of that name.
const FRAME_POINTERS: [&str; 5] = ["none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"];

pub(super) fn translate(tables: &mut Tables, route: &Route, report: &mut Report) {
    let name = tables.intern("llvm.module.flags");
    let Some(position) = tables.named_metadata.iter().position(|it| it.name == name) else {
        return;
    };
    let mut flags = std::mem::take(&mut tables.named_metadata[position].operands);
    flags.retain_mut(|flag| {
        let fields = tables.md_node(*flag).fields();
        let Some(Md::String(key)) = fields.get(1).map(|field| field.value()) else {
            return true;
        };
        let (key, place) = (tables.bytes(key), Place::node(tables, *flag));
        let what = format!("the module flag \"{}\"", key.escape_ascii());
        if key == b"debug-info-assignment-tracking" && !has_assignments(route) {
            report.dropped(what, place);
            return false;
        }
        if let Some(new) = respell(tables, route, key, fields) {
            report.rewritten(what, place);
            *flag = new;
        }
        true
    });
    tables.named_metadata[position].operands = flags;
}

fn respell(tables: &Tables, route: &Route, key: &[u8], fields: &[MdField]) -> Option<MdNode> {
    let number = |position: usize| match fields.get(position)?.value() {
        Md::Const(constant) => tables.const_as_u64(constant),
        _ => None,
    };
    let (has_min, is_protection) = (
        route.has(Feature::LeastFlag),
        key == b"branch-target-enforcement" || key.starts_with(b"sign-return-address"),
    );
    let behaviour = match (key, number(0)?) {
        (b"PIC Level", ERROR | MAX | MIN) if route.has(Feature::LeastPicLevel) => MIN,
        (b"PIC Level" | b"PIE Level", ERROR | MIN) => MAX,
        (b"Dwarf Version", MAX) if !route.has(Feature::GreatestDwarfVersion) => WARNING,
        (_, ERROR) if has_min && is_protection => MIN,
        (_, MIN) if !has_min => ERROR,
        (_, same) => same,
    };
    let has_new_key = route.has(Feature::HsaCodeObjectFlag);
    let new_key = match CODE_OBJECT.contains(&key) {
        true => CODE_OBJECT[usize::from(has_new_key)],
        false => key,
    };
    let value = number(2).map(|value| match (key, value) {
        // The two lay out a kernel's arguments alike.
        (_, 600) if new_key == CODE_OBJECT[0] => 500,
        (b"frame-pointer", 3 | 4) if !has_frame_pointer(route, value) => 5 - value,
        (b"Dwarf Version", 5) if !route.has(Feature::Dwarf5) => 4,
        _ => value,
    });
    if (Some(behaviour), new_key, value) == (number(0), key, number(2)) {
        return None;
    }
    let field = |number| MdField::unnamed(Md::Const(tables.const_int(Type::I32, number as i64)));
    let mut fields = fields.to_vec();
    if value != number(2) {
        fields[2] = field(value?);
    }
    fields[0] = field(behaviour);
    fields[1] = MdField::unnamed(Md::String(tables.intern(new_key)));
    Some(tables.create_md_node(MdKind::Tuple, false, |_| fields))
}

fn has_frame_pointer(route: &Route, number: u64) -> bool {
    let readers: Versions =
        string_attribute_readers(b"frame-pointer", FRAME_POINTERS[number as usize].as_bytes());
    route.has(readers)
}

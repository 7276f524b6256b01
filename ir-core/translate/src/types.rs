//! Types that the target lacks, and for which it has another: bytes and `x86_mmx`.

use passmill_ir::map::{TypeMap, map_types};
use passmill_ir::{Module, Opcode, Type, TypeKind};

use crate::{Place, Report, Route};

pub(crate) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    let tables = &module.tables;
    let mut map = TypeMap::default();
    for ty in (0..tables.type_count()).filter_map(|index| tables.type_from_index(index)) {
        let (new, what) = match *tables.type_kind(ty) {
            ref kind if route.has(kind.versions()) => continue,
            TypeKind::Byte(width) => (tables.int_type(width), "a byte type"),
            TypeKind::X86Mmx => (tables.vector_type(Type::I64, 1, false), "'x86_mmx'"),
            _ => continue,
        };
        map.insert(ty, new);
        report.rewritten(what, Place::MODULE);
    }
    if map.is_empty() {
        return;
    }
    if let Err(error) = map_types(module, &map, route.is_parallel) {
        let place = Place::of_error(module, &error);
        return report.refused(error.message, place);
    }
    // A byte may hold a pointer, and is cast to one with `bitcast`.
    route.edit_bodies(module, report, |tables, body, _| {
        let is_pointer = |ty| tables.address_space(tables.scalar_type(ty)).is_some();
        for cast in body.insts().collect::<Vec<_>>() {
            if body.opcode(cast) == Opcode::BitCast {
                let from = body.value_type(tables, body.operands(cast)[0]);
                body.inst_mut(cast).opcode = match [from, body.inst(cast).ty].map(is_pointer) {
                    [true, false] => Opcode::PtrToInt,
                    [false, true] => Opcode::IntToPtr,
                    _ => continue,
                };
            }
        }
    });
}

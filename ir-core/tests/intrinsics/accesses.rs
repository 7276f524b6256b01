//! No row loses the accesses that it may make through its pointers.

use passmill_ir::effects::memory_accesses;
use passmill_ir::schema::Location;
use passmill_ir::schema::intrinsics::{self, Role};
use passmill_ir::text::{self, ReadOptions};

use crate::sample::{Sample, tables_of};

#[test]
fn every_pointer_that_may_be_used_has_an_access() {
    let mut count = 0;
    for row in intrinsics::all().filter(|row| row.role == Role::Behaviour) {
        let tables = tables_of(row.own.last().unwrap_or(14).min(23));
        let sample = Sample::new(&tables, row);
        let types = &tables.signature(sample.function_type).unwrap().params;
        let is_used = |&position: &usize| {
            (tables.address_space(tables.scalar_type(types[position]))).is_some()
                && (row.memory.at(Location::Arguments)).intersects(row.params[position].access)
        };
        let used: Vec<_> = (0..types.len()).filter(is_used).collect();
        if used.is_empty() {
            continue;
        }
        let source = sample.declaration(&tables) + &sample.caller(&tables);
        let read = text::read(source.as_bytes(), &ReadOptions::default());
        let module = read.expect(row.name).module;
        let body = module.bodies.in_order(&module.tables)[0];
        let accesses = memory_accesses(&module.tables, body, body.insts().next().unwrap());
        let listed: Vec<_> = accesses.iter().map(|access| access.operand).collect();
        assert_eq!(listed, used, "{source}");
        count += 1;
    }
    assert!(count > 100, "{count}");
}

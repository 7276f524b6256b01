//! Edits that pay no heed to the rules.

use fastrand::Rng;
use passmill_ir::{
    AtomicOrdering, Body, Flags, InsertPoint, Linkage, Module, Opcode, Predicate, Tables, Type,
    Value,
};

/// Makes one or two random edits.
pub(crate) fn edit(module: &mut Module, random: &mut Rng) {
    for _ in 0..random.u32(1..3) {
        let symbols: Vec<_> = module.tables.symbols().collect();
        let symbol = random.choice(symbols).unwrap();
        match random.u32(..16) {
            0 => module.erase_symbol(symbol),
            1 => drop(module.take_body(symbol)),
            2 => module.tables.symbol_mut(symbol).value_type = any_type(&module.tables, random),
            3 => module.tables.symbol_mut(symbol).linkage = *random.choice(Linkage::ALL).unwrap(),
            _ => {
                if let Some(body) = random.choice(module.bodies.in_order_mut(&module.tables)) {
                    edit_body(&module.tables, body, random);
                }
            }
        }
    }
}

fn any_type(tables: &Tables, random: &mut Rng) -> Type {
    tables
        .type_from_index(random.usize(..tables.type_count()))
        .unwrap()
}

fn edit_body(tables: &Tables, body: &mut Body, random: &mut Rng) {
    let insts: Vec<_> = body.insts().collect();
    let [inst, other] = [(); 2].map(|()| *random.choice(&insts).unwrap());
    let block = body.inst_block(other).unwrap();
    let value: Value = match random.u32(..5) {
        0 => body
            .inst_from_index(random.usize(..body.inst_slots()))
            .unwrap()
            .into(),
        1 => block.into(),
        2 => tables
            .const_from_index(random.usize(..tables.const_count()))
            .unwrap()
            .into(),
        3 => tables.const_undef(any_type(tables, random)).into(),
        _ => random
            .choice(body.operands(other))
            .copied()
            .unwrap_or(other.into()),
    };
    let (count, donor) = (body.operands(inst).len(), *body.inst(other));
    let position = random.usize(..=count);
    match random.u32(..20) {
        0 => body.erase_inst(tables, inst),
        1 => body.detach_inst(inst),
        2 => body.erase_block(tables, block),
        3 => body.detach_block(block),
        4 => body.insert_block(block, body.entry_block()),
        5 | 6 => body.insert_inst(inst, InsertPoint::Before(other)),
        7 => body.splice_operands(
            inst,
            position..count.min(position + random.usize(1..4)),
            &[],
        ),
        8 => body.splice_operands(inst, position..position, &[value]),
        9 => body.inst_mut(inst).opcode = *random.choice(Opcode::ALL).unwrap(),
        10 => body.inst_mut(inst).ty = any_type(tables, random),
        11 => body.inst_mut(inst).stored_type = random.bool().then(|| any_type(tables, random)),
        12 => body
            .inst_mut(inst)
            .flags
            .toggle(Flags::from_bits_truncate(1 << random.u32(..24))),
        13 => body.inst_mut(inst).details = donor.details,
        14 => {
            body.inst_mut(inst).debug_loc =
                tables.md_node_from_index(random.usize(..=tables.md_node_count()))
        }
        15 => body.inst_mut(inst).ordering = random.choice(AtomicOrdering::ALL).copied(),
        16 => body.inst_mut(inst).predicate = random.choice(Predicate::ALL).copied(),
        _ if position < count => body.set_operand(inst, position, value),
        _ => body.replace_all_uses(inst.into(), value),
    }
}

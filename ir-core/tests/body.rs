//! Seeded random edits of a body, checked against plain vectors.

use fastrand::Rng;
use passmill_ir::{
    Block, Body, Dialect, FunctionData, InsertPoint, Inst, InstData, Module, Opcode, SymbolData,
    SymbolKind, Type, Use, Value,
};

fn one_empty_block() -> (Module, Body, Block) {
    let mut module = Module::new(Dialect::default());
    let ty = module.tables.function_type(Type::VOID, &[Type::I32], false);
    let data = SymbolData::new(SymbolKind::Function(FunctionData::default()), ty);
    let mut body = Body::new(module.tables.add_symbol(None, data), &[Type::I32]);
    let block = body.create_block();
    body.insert_block(block, None);
    (module, body, block)
}

fn create(body: &mut Body, operands: &[Value]) -> Inst {
    body.create_inst(InstData::new(Opcode::Phi, Type::I32), operands)
}

#[test]
fn use_lists_follow_every_edit() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (module, mut body, block) = one_empty_block();
        let mut values: Vec<Value> = vec![
            block.into(),
            body.arg_from_index(0).unwrap().into(),
            module.tables.const_int(Type::I32, 7).into(),
        ];
        let mut model: Vec<(Inst, Vec<Value>)> = Vec::new();
        for step in 0..150 {
            let picked: Vec<Value> = (0..rng.usize(0..4))
                .map(|_| values[rng.usize(..values.len())])
                .collect();
            let position = rng.usize(..model.len().max(1));
            match (rng.u8(0..8), model.get_mut(position), &picked[..]) {
                (0 | 1, Some((inst, operands)), _) => {
                    let start = rng.usize(..=operands.len());
                    let range = start..rng.usize(start..=operands.len());
                    body.splice_operands(*inst, range.clone(), &picked);
                    operands.splice(range, picked);
                }
                (2, Some((inst, operands)), _) => {
                    body.push_operands(*inst, &picked);
                    operands.extend(picked);
                }
                (3, _, &[old, new]) => {
                    body.replace_all_uses(old, new);
                    model
                        .iter_mut()
                        .flat_map(|(_, operands)| operands)
                        .filter(|value| **value == old)
                        .for_each(|value| *value = new);
                }
                (4, Some(_), _) => body.erase_inst(&module.tables, model.remove(position).0),
                _ => {
                    let inst = create(&mut body, &picked);
                    values.push(inst.into());
                    model.push((inst, picked));
                }
            }
            assert!(
                model
                    .iter()
                    .all(|(inst, operands)| body.operands(*inst) == operands)
            );
            // The lists are built on first request, which comes at another step for each seed.
            if step > seed {
                let value = values[rng.usize(..values.len())];
                let all = model.iter().flat_map(|(user, operands)| {
                    operands
                        .iter()
                        .enumerate()
                        .map(|(index, &used)| (used, Use { user: *user, index }))
                });
                let expected: Vec<Use> = all
                    .filter(|&(used, _)| used == value)
                    .map(|(_, used)| used)
                    .collect();
                let mut uses: Vec<Use> = body.uses(value).collect();
                uses.sort_by_key(|used| (used.user, used.index));
                assert_eq!(uses, expected);
            }
        }
    }
}

#[test]
fn order_holds_when_insertions_crowd_one_place() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let (_, mut body, block) = one_empty_block();
        let (mut model, mut position) = (Vec::<Inst>::new(), 0);
        for _ in 0..3000 {
            if rng.u8(..) == 0 {
                position = rng.usize(..=model.len());
            }
            let inst = create(&mut body, &[]);
            body.insert_inst(
                inst,
                model
                    .get(position)
                    .map_or(InsertPoint::End(block), |&next| InsertPoint::Before(next)),
            );
            model.insert(position, inst);
            position += usize::from(rng.u64(..7) < seed);
        }
        assert!(body.block_insts(block).eq(model.iter().copied()));
        assert!(
            model
                .windows(2)
                .all(|pair| body.comes_before(pair[0], pair[1]))
        );
    }
}

#[test]
fn only_edits_of_edges_count_as_edits_of_the_cfg() {
    let (_, mut body, block) = one_empty_block();
    let jump = body.create_inst(InstData::new(Opcode::Br, Type::VOID), &[block.into()]);
    body.append_inst(block, jump);
    let other = body.create_block();
    let (edits, cfg_edits) = (body.edit_count(), body.cfg_edit_count());
    let phi = create(&mut body, &[block.into()]);
    body.insert_inst(phi, InsertPoint::Before(jump));
    body.set_operand(phi, 0, other.into());
    assert!(body.edit_count() > edits && body.cfg_edit_count() == cfg_edits);
    body.set_operand(jump, 0, other.into());
    assert!(body.cfg_edit_count() > cfg_edits);
}

//! The serial last phase: puts the entities into the module, and checks what refers across them.

use rustc_hash::FxHashMap;

use super::cursor::Name;
use super::directory::Directory;
use super::entities::Entity;
use super::error::{Error, FirstError};
use super::parser::{Findings, type_mismatch};
use crate::data_layout::DataLayout;
use crate::schema::Feature;
use crate::{
    Align, Block, ConstKind, FunctionData, Module, Opcode, Str, Symbol, SymbolData, SymbolKind,
    Type,
};

pub(super) fn add_entities(module: &mut Module, entities: impl Iterator<Item = Entity>) {
    let mut named_positions = FxHashMap::<Str, usize>::default();
    for entity in entities {
        match entity {
            Entity::Symbol(read, body) => {
                let symbol = module.tables.add_symbol(Some(read.name), read.data);
                if let Some(body) = body {
                    module.set_body(symbol, body);
                }
            }
            Entity::NamedMetadata(named) => {
                // A name that is defined again gets more operands.
                let all = &mut module.tables.named_metadata;
                let position = *named_positions.entry(named.name).or_insert(all.len());
                match all.get_mut(position) {
                    Some(earlier) => earlier.operands.extend(named.operands),
                    None => all.push(named),
                }
            }
            Entity::Summary(number, term) => module.summary.push((number, term)),
            Entity::UseListOrder(order) => module.use_list_orders.push(order),
        }
    }
}

/// Gives the undeclared intrinsics the ids that were promised, and lists them by first call.
pub(super) fn add_implicit_intrinsics(module: &mut Module, directory: &mut Directory<'_>) {
    let mut intrinsics: Vec<_> = directory.implicit.get_mut().drain().collect();
    intrinsics.sort_unstable_by_key(|(_, intrinsic)| intrinsic.symbol);
    for (name, intrinsic) in &intrinsics {
        let function = FunctionData {
            is_implicit: true,
            ..FunctionData::default()
        };
        let mut data = SymbolData::new(SymbolKind::Function(function), intrinsic.function_type);
        (data.address_space, data.offset) = (
            directory.program_address_space,
            Some(intrinsic.first_call as u32),
        );
        module
            .tables
            .allocate_symbol(Some(module.tables.intern(name)), data);
    }
    intrinsics.sort_unstable_by_key(|(_, intrinsic)| intrinsic.first_call);
    for (_, intrinsic) in intrinsics {
        module.tables.list_symbol(intrinsic.symbol);
    }
}

/// Fills in absent alignments as LLVM does, if the module states a data layout.
pub(super) fn fill_in_alignments(module: &mut Module, findings: &[Findings]) {
    let mut functions = findings
        .iter()
        .flat_map(|findings| &findings.unaligned)
        .peekable();
    let tables = &module.tables;
    let stated = functions
        .peek()
        .and(tables.header.data_layout.as_ref())
        .filter(|text| !text.is_empty());
    let Some(Ok(layout)) = stated.map(DataLayout::parse) else {
        return;
    };
    let has_defaults = tables.dialect.some_read(Feature::DefaultAlignment);
    for &function in functions {
        let Some(body) = module.bodies.get_mut(function) else {
            continue;
        };
        let unaligned: Vec<_> = body
            .insts()
            .filter(|&inst| body.inst(inst).align.is_none())
            .collect();
        for inst in unaligned {
            let data = body.inst(inst);
            let operand_type =
                |position: usize| body.value_type(tables, body.operands(inst)[position]);
            body.inst_mut(inst).align = match data.opcode {
                Opcode::Alloca | Opcode::Load | Opcode::Store if !has_defaults => continue,
                Opcode::Alloca => data
                    .stored_type
                    .and_then(|ty| layout.preferred_align(tables, ty)),
                Opcode::Load => layout.abi_align(tables, data.ty),
                Opcode::Store => layout.abi_align(tables, operand_type(0)),
                Opcode::CmpXchg | Opcode::AtomicRmw => layout
                    .store_size(tables, operand_type(1))
                    .and_then(|size| Align::from_bytes(size.fixed()?)),
                _ => continue,
            };
        }
    }
}

/// Requires that each symbol was named with the type that it has.
pub(super) fn check_symbol_uses(module: &Module, findings: &[Findings], errors: &mut FirstError) {
    let tables = &module.tables;
    for &(constant, offset) in findings.iter().flat_map(|findings| &findings.symbol_uses) {
        let Some(symbol) = tables.const_as_symbol(constant) else {
            continue;
        };
        let (actual, stated) = (tables.symbol_type(symbol), tables.const_type(constant));
        if actual != stated && errors.offset().is_none_or(|first| offset < first) {
            errors.add(type_mismatch(tables, offset, "this", actual, stated));
        }
    }
}

pub(super) fn resolve_block_addresses(
    module: &mut Module,
    directory: &mut Directory<'_>,
    findings: &[Findings],
    errors: &mut FirstError,
) {
    let addresses = std::mem::take(directory.block_addresses.get_mut());
    if addresses.is_empty() {
        return;
    }
    let mut blocks: FxHashMap<Symbol, FxHashMap<Name<'_>, Block>> = FxHashMap::default();
    for &(function, ..) in addresses.keys() {
        blocks.entry(function).or_insert_with(|| {
            let Some(body) = module.bodies.get(function) else {
                return FxHashMap::default();
            };
            let named = body.blocks().filter(|&block| !body.name(block).is_empty());
            named
                .map(|block| (Name::Text(body.name(block).into()), block))
                .collect()
        });
    }
    for &(function, number, block) in findings
        .iter()
        .flat_map(|findings| &findings.numbered_blocks)
    {
        if let Some(blocks) = blocks.get_mut(&function) {
            blocks.insert(Name::Number(number), block);
        }
    }
    let tables = &mut module.tables;
    for ((function, name, ty), (constant, offset)) in addresses {
        let actual = tables.pointer_to(Type::I8, tables.symbol(function).address_space);
        match blocks[&function].get(&name) {
            None => errors.add(Error::new(
                offset,
                format!("the function has no block `%{name}`"),
            )),
            Some(_) if ty != actual && ty != Type::LABEL => errors.add(type_mismatch(
                tables,
                offset,
                "this block's address",
                actual,
                ty,
            )),
            Some(&block) => {
                tables.resolve_const(constant, ConstKind::BlockAddress { function, block })
            }
        }
    }
}

//! The properties that anything may have.

use passmill_abi::Property;
use passmill_ir::{Align, Body, ConstKind, Inst, Type, Value};

use super::answer::List;
use super::getter::{
    Row, handle, list, number, number_or_zero, of_anything, of_value, text, truth,
};
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

pub(super) const ROWS: &[Row] = &[
    of_anything(Property::KIND, |run, it| number(run.kind_of(it).0)),
    of_anything(Property::IS_LIVE, |_, _| truth(true)),
    of_anything(Property::NAME, |run, it| text(run.name_of(it))),
    of_anything(Property::TEXT, |run, it| {
        text(Some(run.print(it)?.into_bytes()))
    }),
    of_anything(Property::OPERAND_TEXT, |run, it| {
        text(Some(run.print_operand(it)?.into_bytes()))
    }),
    of_anything(Property::TYPE, |run, it| {
        handle(Some(Entity::Type(run.type_of(it)?)))
    }),
    of_anything(Property::STORED_TYPE, |run, it| {
        handle(stored_type(run, it).map(Entity::Type))
    }),
    of_anything(Property::PARENT, |run, it| {
        handle(run.block_of(it).or(it.owner().map(Entity::Symbol)))
    }),
    of_anything(Property::FUNCTION, |_, it| {
        handle(it.owner().map(Entity::Symbol))
    }),
    of_anything(Property::NEXT, |run, it| handle(neighbour(run, it, true))),
    of_anything(Property::PREVIOUS, |run, it| {
        handle(neighbour(run, it, false))
    }),
    of_anything(Property::OPERANDS, |run, it| list(Some(operands(run, it)?))),
    of_anything(Property::USE_COUNT, |run, it| {
        number(run.uses(it)?.len() as u64)
    }),
    of_value(Property::IS_USED, |run, it| truth(run.is_used(it))),
    of_anything(Property::DEBUG_USERS, |run, it| {
        let users =
            |(body, value): (&Body, _)| List::Insts(body.function(), debug_users(run, body, value));
        list(run.as_local(it).map(users))
    }),
    of_anything(Property::ALIGNMENT, |run, it| {
        number_or_zero(alignment(run, it).map(Align::bytes))
    }),
    of_anything(Property::SOURCE_FILE, |run, it| {
        text(run.source_of(it).file)
    }),
    of_anything(Property::SOURCE_DIRECTORY, |run, it| {
        text(run.source_of(it).directory)
    }),
    of_anything(Property::SOURCE_LINE, |run, it| {
        number(run.source_of(it).line)
    }),
    of_anything(Property::SOURCE_COLUMN, |run, it| {
        number(run.source_of(it).column)
    }),
];

fn stored_type(run: &Run<'_>, entity: Entity) -> Option<Type> {
    match entity {
        Entity::Inst(function, inst) => run.try_body(function)?.inst(inst).stored_type,
        Entity::Symbol(symbol) => Some(run.symbol(symbol).value_type),
        Entity::Const(constant) => match run.tables().const_kind(constant) {
            ConstKind::Expr(expr) => expr.stored_type,
            ConstKind::InlineAsm(asm) => Some(asm.function_type),
            _ => None,
        },
        Entity::Attr(attr) => run.tables().attr(attr).stored_type(),
        _ => None,
    }
}

fn neighbour(run: &Run<'_>, entity: Entity, is_next: bool) -> Option<Entity> {
    let (body, value) = run.as_local(entity)?;
    if let Some(block) = value.as_block() {
        let block = if is_next {
            body.next_block(block)
        } else {
            body.prev_block(block)
        };
        return Some(Entity::Block(body.function(), block?));
    }
    let step = |&inst: &Inst| {
        if is_next {
            body.next_inst(inst)
        } else {
            body.prev_inst(inst)
        }
    };
    let mut others = std::iter::successors(value.as_inst(), step).skip(1);
    let found = others.find(|&inst| !body.is_debug_marker(run.tables(), inst))?;
    Some(Entity::Inst(body.function(), found))
}

#[inline]
fn operands<'a>(run: &'a Run<'_>, entity: Entity) -> Result<List<'a>> {
    let tables = run.tables();
    Ok(match entity {
        Entity::Inst(function, inst) => {
            let body = run.body(function)?;
            List::Operands(body, body.operands(inst), 1)
        }
        Entity::Const(constant) => match tables.const_kind(constant) {
            &ConstKind::BlockAddress { function, block } => List::Entities(vec![
                Entity::Symbol(function),
                Entity::Block(function, block),
            ]),
            kind => List::Consts(kind.operands()),
        },
        Entity::Named(position) => List::Nodes(&tables.named_metadata[position as usize].operands),
        _ if entity.is_value() => List::Consts(&[]),
        _ => return Err(entity.unexpected("a value or named metadata")),
    })
}

fn debug_users(run: &Run<'_>, body: &Body, value: Value) -> Vec<Inst> {
    let wrappers = body
        .uses(value)
        .filter(|used| body.opcode(used.user).is_metadata_wrapper());
    let users = wrappers
        .flat_map(|wrapper| body.uses(wrapper.user))
        .map(|used| used.user);
    let mut markers: Vec<_> = users
        .filter(|&user| body.is_debug_marker(run.tables(), user))
        .collect();
    markers.sort_unstable();
    markers.dedup();
    markers
}

fn alignment(run: &Run<'_>, entity: Entity) -> Option<Align> {
    match entity {
        Entity::Inst(function, inst) => run.try_body(function)?.inst(inst).align,
        Entity::Symbol(symbol) => run.symbol(symbol).align,
        Entity::Type(ty) => run.layout.as_ref()?.abi_align(run.tables(), ty),
        _ => None,
    }
}

//! The properties of instructions, and of constant expressions.

use passmill_abi::Property;
use passmill_ir::{Body, DetailsData, Flags, Inst, InstData, Opcode, Predicate};

use super::answer::List;
use super::getter::{
    Row, handle, keyword, list, number_or_zero, numbers, of_value, string, text, truth,
};
use crate::base::entity::Entity;
use crate::base::{codes, shape};
use crate::run::Run;

pub(super) const ROWS: &[Row] = &[
    of_value(Property::OPCODE, |run, it| {
        number_or_zero(operation(run, it).map(|(opcode, ..)| codes::opcode_number(opcode).0))
    }),
    of_value(Property::FLAGS, |run, it| {
        number_or_zero(operation(run, it).map(|(_, flags, _)| codes::flag_bits(flags).0))
    }),
    of_value(Property::PREDICATE, |run, it| {
        let code = |(opcode, _, predicate)| codes::predicate_number(opcode, predicate).0;
        number_or_zero(operation(run, it).map(code))
    }),
    of_value(Property::INDICES, |run, it| {
        let indices = details(run, it).map(|details| &details.indices);
        let indices = indices.or(run.expression(it).map(|expr| &expr.indices));
        numbers(indices.into_iter().flatten().copied())
    }),
    of_value(Property::ORDERING, |run, it| {
        keyword(data(run, it).and_then(|data| Some(data.ordering?.keyword())))
    }),
    of_value(Property::FAILURE_ORDERING, |run, it| {
        keyword(data(run, it).and_then(|data| Some(data.failure_ordering?.keyword())))
    }),
    of_value(Property::SYNC_SCOPE, |run, it| {
        string(run, details(run, it).and_then(|details| details.sync_scope))
    }),
    of_value(Property::ATOMIC_OPERATION, |run, it| {
        keyword(data(run, it).and_then(|data| Some(data.rmw_op?.keyword())))
    }),
    of_value(Property::CALLEE, |run, it| {
        handle(call(run, it).and_then(|(body, call)| Some(run.entity_of(body, body.callee(call)?))))
    }),
    of_value(Property::ARGUMENTS, |run, it| {
        list(match (call(run, it), it) {
            (Some((body, call)), _) => {
                Some(List::Operands(body, body.call_args(run.tables(), call), 1))
            }
            (_, Entity::Symbol(function)) => {
                Some(List::Args(function, run.parameters(function).len()))
            }
            _ => None,
        })
    }),
    of_value(Property::CALLING_CONVENTION, |run, it| {
        let tables = run.tables();
        let function = it
            .as_symbol()
            .and_then(|symbol| run.symbol(symbol).function());
        let spelling = call(run, it)
            .and(details(run, it))
            .map(|it| it.calling_conv);
        let spelling = spelling.or(function.map(|function| function.calling_conv));
        text(spelling.map(|name| codes::convention_name(tables, name)))
    }),
    of_value(Property::SUCCESSORS, |run, it| {
        list(run.terminator_of(it).map(|(body, inst)| {
            let (slots, step) = shape::successor_slots(body, inst);
            List::Operands(body, &body.operands(inst)[slots], step)
        }))
    }),
    of_value(Property::DEBUG_LOCATION, |run, it| {
        handle(data(run, it).and_then(|it| it.debug_loc).map(Entity::Node))
    }),
    of_value(Property::IS_DEBUG_MARKER, |run, it| {
        let is_marker = |(body, inst): (&Body, _)| body.is_debug_marker(run.tables(), inst);
        truth(run.as_inst(it).is_some_and(is_marker))
    }),
    of_value(Property::RECORD_NAME, |run, it| text(record_name(run, it))),
    of_value(Property::IS_TERMINATOR, |run, it| {
        truth(data(run, it).is_some_and(|data| data.opcode.is_terminator()))
    }),
    of_value(Property::IS_PAD, |run, it| {
        truth(data(run, it).is_some_and(|data| data.opcode.is_exception_pad()))
    }),
];

fn data<'a>(run: &'a Run<'_>, entity: Entity) -> Option<&'a InstData> {
    run.as_inst(entity).map(|(body, inst)| body.inst(inst))
}

fn details<'a>(run: &'a Run<'_>, entity: Entity) -> Option<&'a DetailsData> {
    Some(run.tables().details(data(run, entity)?.details))
}

fn call<'a>(run: &'a Run<'_>, entity: Entity) -> Option<(&'a Body, Inst)> {
    let found = run.as_inst(entity);
    found.filter(|&(body, inst)| body.opcode(inst).is_call())
}

/// What an instruction and a constant expression both have.
fn operation(run: &Run<'_>, entity: Entity) -> Option<(Opcode, Flags, Option<Predicate>)> {
    if let Some(data) = data(run, entity) {
        return Some((data.opcode, data.flags, data.predicate));
    }
    let expr = run.expression(entity)?;
    Some((expr.opcode, expr.flags, expr.predicate))
}

fn record_name(run: &Run<'_>, entity: Entity) -> Option<Vec<u8>> {
    let (tables, (body, inst)) = (run.tables(), run.as_inst(entity)?);
    if body.opcode(inst).is_debug_record() {
        return Some(body.opcode(inst).keyword().into());
    }
    let callee = tables.symbol_name_bytes(body.called_symbol(tables, inst)?);
    Some([b"dbg_", callee.strip_prefix(b"llvm.dbg.")?].concat())
}

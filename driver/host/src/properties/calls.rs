//! The call graph. It is read from bodies and use lists, so no edit makes it stale.

use indexmap::IndexSet;
use passmill_abi::Property;
use passmill_ir::{Body, ConstKind, Inst, Opcode, Symbol};

use super::getter::{Reply, Row, entities, of_value, truth};
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::base::walks::{calls_assembly, calls_in};
use crate::run::Run;

pub(super) const ROWS: &[Row] = &[
    of_value(Property::CALLEES, |run, it| {
        unique(calls(run, it)?.filter_map(|(body, call)| called_function(run, body, call)))
    }),
    of_value(Property::CALLERS, |run, it| {
        let calls = uses(run, it)?.filter(|&used| is_callee_use(run, used));
        unique(calls.filter_map(|(call, _)| call.owner()))
    }),
    of_value(Property::CALLS_INDIRECTLY, |run, it| {
        truth(calls(run, it)?.any(|(body, call)| {
            !calls_assembly(run.tables(), body, call) && called_function(run, body, call).is_none()
        }))
    }),
    of_value(Property::ADDRESS_TAKEN, |run, it| {
        truth(match it {
            Entity::Block(function, block) => run.address_of_block(function, block).is_some(),
            _ => uses(run, it)?.any(|used| !is_callee_use(run, used) && !only_marks(run, used.0)),
        })
    }),
];

/// The calls in a function, which only a module pass may ask for.
fn calls<'a>(run: &'a Run<'_>, function: Entity) -> Result<impl Iterator<Item = (&'a Body, Inst)>> {
    run.module()?;
    let body = run.body_of_function(function)?.into_iter();
    Ok(body.flat_map(|body| calls_in(body).map(move |call| (body, call))))
}

/// All uses of a value, which only a module pass can see.
fn uses(run: &Run<'_>, value: Entity) -> Result<impl Iterator<Item = (Entity, usize)>> {
    run.module()?;
    Ok(run.uses(value)?.into_iter())
}

fn unique(functions: impl Iterator<Item = Symbol>) -> Reply<'static> {
    let functions: IndexSet<_> = functions.collect();
    entities(functions.into_iter().map(Entity::Symbol))
}

fn called_function(run: &Run<'_>, body: &Body, call: Inst) -> Option<Symbol> {
    body.called_symbol(run.tables(), call)
        .filter(|&callee| run.symbol(callee).function().is_some())
}

fn is_callee_use(run: &Run<'_>, (user, index): (Entity, usize)) -> bool {
    run.as_inst(user).is_some_and(|(body, inst)| {
        body.opcode(inst).is_call() && index + 1 == body.operands(inst).len()
    })
}

/// Whether a user is a `blockaddress`, or leads to nothing but `llvm.used` and its like.
fn only_marks(run: &Run<'_>, user: Entity) -> bool {
    let passes_on = || {
        run.uses(user)
            .is_ok_and(|uses| uses.iter().all(|&(outer, _)| only_marks(run, outer)))
    };
    match user {
        Entity::Symbol(list) => matches!(
            run.symbol_name(list),
            Some(b"llvm.used" | b"llvm.compiler.used")
        ),
        Entity::Const(constant) => match run.tables().const_kind(constant) {
            ConstKind::BlockAddress { .. } => true,
            ConstKind::Aggregate(_) => passes_on(),
            ConstKind::Expr(expr) => {
                matches!(expr.opcode, Opcode::BitCast | Opcode::AddrSpaceCast) && passes_on()
            }
            _ => false,
        },
        _ => false,
    }
}

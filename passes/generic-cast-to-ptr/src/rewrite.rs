//! Replaces a call by its answer.

use passmill_api::prelude::*;

use crate::question::Question;
use crate::target::{Space, Target};

#[derive(Clone, Copy)]
pub(crate) enum Answer {
    /// The pointer is in the space that is asked for.
    Cast,
    /// It is not, and this is the null of that space.
    Null(Constant),
}

pub(crate) fn apply(question: Question, answer: Answer) {
    let call = question.call;
    match answer {
        Answer::Null(null) => {
            report::applied(call, format_args!("{question} is null"));
            report::count("nulls", 1);
            call.replace_with(null);
        }
        Answer::Cast => {
            report::applied(call, format_args!("{question} is a cast"));
            report::count("casts", 1);
            replace_by_cast(call, question.pointer());
        }
    }
}

fn replace_by_cast(call: Call, pointer: Value) {
    if call.ty().address_space() == pointer.ty().address_space() {
        // Only in unreachable code can a call be its own argument.
        let is_cycle = pointer == call.into();
        return call.replace_with(if is_cycle {
            Constant::poison(call.ty()).into()
        } else {
            pointer
        });
    }
    let cast = Builder::before(call).cast(Opcode::ADDR_SPACE_CAST, pointer, call.ty());
    cast.set_debug_location(call.debug_location());
    call.replace_with(cast.named("generic_cast_to_ptr"));
    for user in cast.instruction_users() {
        if user.opcode() == Opcode::ADDR_SPACE_CAST
            && user.ty() == pointer.ty()
            && pointer != user.into()
        {
            user.replace_with(pointer);
        }
    }
}

/// The null that a question answers with, if its spelling is certain.
pub(crate) fn null_for(question: Question, target: Target) -> Option<Constant> {
    let spelling = match (target, question.space) {
        (_, Space::Global) => Spelling::Plain,
        (Target::Amdgcn, _) => Spelling::GenericNullCast,
        // Either is right; the module's own lets the comparison fold.
        (Target::Spir, _) => compared_spelling(question.call, target).unwrap_or(Spelling::Plain),
        (Target::Nvptx, _) => compared_spelling(question.call, target)?,
    };
    let ty = question.call.ty();
    Some(match spelling {
        Spelling::Plain => Constant::zero(ty),
        Spelling::GenericNullCast => Constant::zero(question.pointer().ty()).pointer_cast(ty),
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Plain,
    GenericNullCast,
}

/// The one spelling of null that the call's result, or a bitcast of it, is compared with.
fn compared_spelling(call: Call, target: Target) -> Option<Spelling> {
    let mut spellings = Vec::new();
    let mut results = vec![Value::from(call)];
    while let Some(result) = results.pop() {
        for user in result.instruction_users() {
            match user.opcode() {
                Opcode::BITCAST if user.ty().is_pointer() => results.push(user.into()),
                Opcode::ICMP => spellings.extend(
                    user.operands()
                        .into_iter()
                        .filter_map(|side| spelling_of(side, target)),
                ),
                _ => {}
            }
        }
    }
    spellings.dedup();
    spellings.pop().filter(|_| spellings.is_empty())
}

fn spelling_of(value: Value, target: Target) -> Option<Spelling> {
    let is_null = |value: Value| {
        value
            .strip_bitcasts()
            .as_constant()
            .is_some_and(Constant::is_zero)
    };
    if is_null(value) {
        return Some(Spelling::Plain);
    }
    let source = value
        .strip_bitcasts()
        .as_operator_with(Opcode::ADDR_SPACE_CAST)?
        .operand(0);
    (is_null(source) && target.is_generic(source.ty())).then_some(Spelling::GenericNullCast)
}

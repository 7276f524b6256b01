//! Changing a function's signature together with its calls.

use passmill_abi::NO_NUMBER;

use crate::boundary::calls::interprocedural as host;
use crate::ir::Entity;
use crate::{
    Argument, Builder, Call, Constant, Error, Flags, Function, Instruction, Opcode, Result, Type,
    TypeFlags, Value, util,
};

/// Inserts a parameter at `position`, and passes what `argument` builds in front of each call. For
/// module passes.
///
/// An [`Argument`] stands for a position, so get those behind it anew. Code in other modules is
/// not changed, and may replace a function that is not local. If the function will touch more
/// memory, call [`util::allow_side_effects`]. When the pass ends, an `sret` parameter must be the
/// first or the second, and an `inalloca` one the last.
///
/// # Errors
///
/// If the function's address is taken, or a `musttail` call fixes its type. Nothing has changed.
///
/// # Panics
///
/// If `position` is past the end of the parameters.
pub fn add_parameter(
    function: Function,
    position: usize,
    ty: Type,
    mut argument: impl FnMut(&Builder, Call) -> Value,
) -> Result<Argument> {
    let calls = all_calls(function)?;
    let mut signature = Signature::of(function);
    signature.parameters.insert(position, ty);
    signature.origins.insert(position, NO_NUMBER);
    signature.give_to(function);
    for call in calls {
        let value = argument(&Builder::before(call), call);
        signature.give_to(call);
        call.set_operand(position, value);
    }
    Ok(function.argument(position))
}

/// Removes an unused parameter, and what each call passes for it. For module passes.
///
/// An [`Argument`] stands for a position, so get those behind it anew.
///
/// # Errors
///
/// If it is used, and as for [`add_parameter`]. Nothing has changed then.
pub fn remove_parameter(parameter: Argument) -> Result {
    if parameter.is_used() {
        return Err(Error::at(parameter, "the parameter is used"));
    }
    let (function, position) = (parameter.function(), parameter.position());
    let calls = all_calls(function)?;
    let mut signature = Signature::of(function);
    signature.parameters.remove(position);
    signature.origins.remove(position);
    signature.give_to(function);
    calls.into_iter().for_each(|it| signature.give_to(it));
    Ok(())
}

/// Makes a function return `ty`. For module passes.
///
/// `returned` builds the new result from the old in front of each `ret`, and `received` the old
/// from the new behind each call. `None` stands for `void`.
///
/// # Errors
///
/// As for [`add_parameter`]. Nothing has changed then.
///
/// # Panics
///
/// If `received` gives `None` for a result that is used.
pub fn change_result(
    function: Function,
    ty: Type,
    mut returned: impl FnMut(&Builder, Option<Value>) -> Option<Value>,
    mut received: impl FnMut(&Builder, Call) -> Option<Value>,
) -> Result {
    let deoptimises = |it: &Function| it.name().starts_with("llvm.experimental.deoptimize");
    if function.callees().iter().any(deoptimises) {
        return Err(Error::at(
            function,
            "the function may return by deoptimising",
        ));
    }
    let (calls, old) = (all_calls(function)?, function.result_type());
    let signature = Signature {
        result: ty,
        ..Signature::of(function)
    };
    signature.give_to(function);
    for ret in terminators(function).filter(|it| it.opcode() == Opcode::RET) {
        let result = returned(&Builder::before(ret), ret.operands().first().copied());
        ret.set_operands(result.as_slice());
    }
    for call in calls {
        let builder = behind(call);
        // It holds the old result's uses while the call has the new type.
        let stand_in = (!old.is_void()).then(|| {
            let nothing = Constant::poison(old);
            let stand_in = Builder::before(call).select(Constant::bool(true), nothing, nothing);
            call.replace_uses(stand_in);
            stand_in
        });
        signature.give_to(call);
        let result = received(&builder, call);
        if let Some(stand_in) = stand_in {
            assert!(
                result.is_some() || !stand_in.is_used(),
                "the old result is used, so `received` must give it"
            );
            stand_in.replace_with(result.unwrap_or_else(|| Constant::poison(old).into()));
        }
    }
    Ok(())
}

/// The place that is reached exactly when `call` has returned.
fn behind(call: Call) -> Builder {
    let Some(&normal) = call.successors().first() else {
        return Builder::after(call);
    };
    let block = util::split_edge(call.block(), normal).expect("an invoke's normal edge splits");
    Builder::at_start(block).with_location(call.debug_location())
}

fn terminators(function: Function) -> impl Iterator<Item = Instruction> {
    function
        .blocks()
        .into_iter()
        .filter_map(|it| it.terminator())
}

/// The calls of a function, if its type can change with them.
fn all_calls(function: Function) -> Result<Vec<Call>> {
    let refuse = |reason| Err(Error::at(function, reason));
    if function.is_intrinsic() || function.attributes().has("naked") {
        return refuse("the function's signature is fixed");
    }
    let is_callee = |used: &crate::Use| {
        let call = used.user.as_call()?;
        (call.callee() == function.into()).then_some(call)
    };
    let calls: Vec<Call> = function.uses().iter().filter_map(is_callee).collect();
    if function.is_address_taken() || calls.iter().any(|it| it.called_function().is_none()) {
        return refuse("the function is used other than in calls of its own type");
    }
    let last_points = function
        .blocks()
        .into_iter()
        .filter_map(|it| it.last_insertion_point());
    let mut suspects = last_points.chain(calls.iter().map(|&call| call.into()));
    match suspects.any(|it| it.flags().contains(Flags::MUST_TAIL)) {
        true => refuse("a 'musttail' call fixes the function's signature"),
        false => Ok(calls),
    }
}

struct Signature {
    result: Type,
    parameters: Vec<Type>,
    origins: Vec<u64>,
    is_variadic: bool,
}

impl Signature {
    fn of(function: Function) -> Self {
        let ty = function.function_type();
        let parameters = ty.members();
        Self {
            result: function.result_type(),
            origins: (0..parameters.len() as u64).collect(),
            parameters,
            is_variadic: ty.flags().contains(TypeFlags::VARIADIC),
        }
    }

    fn give_to(&self, subject: impl Entity) {
        let ty = match self.is_variadic {
            true => Type::variadic_function(self.result, &self.parameters),
            false => Type::function(self.result, &self.parameters),
        };
        host::set_signature(subject.handle(), ty.handle(), &self.origins);
    }
}

//! The labels of `asm goto`. To LLVM 14 each is also a `blockaddress` argument; from LLVM 15 on
//! it is only a constraint that starts with `!`.

use passmill_api::prelude::*;

use super::element_types::takes_argument;

/// Respells a `callbr`, unless it has no such arguments.
pub(super) fn upgrade(call: Call) -> Option<()> {
    let assembly = call.callee().as_constant()?;
    let (code, constraints) = (assembly.assembly_code()?, assembly.assembly_constraints()?);
    let address = |&target: &Block| Value::from(Constant::block_address(target));
    let addresses: Vec<Value> = call.successors().iter().skip(1).map(address).collect();
    if addresses.is_empty() || constraints.contains("!") {
        return None;
    }
    // Clang 13 puts tied operands after the labels, and clang 14 before them.
    let mut arguments = call.arguments();
    let first = arguments
        .windows(addresses.len())
        .rposition(|window| window == addresses)?;
    let labels = first..first + addresses.len();

    let mut constraints: Vec<Vec<u8>> = constraints
        .split(|&byte| byte == b',')
        .map(Vec::from)
        .collect();
    let with_arguments = constraints
        .iter_mut()
        .filter(|constraint| takes_argument(constraint));
    for constraint in with_arguments.skip(first).take(labels.len()) {
        constraint.insert(0, b'!');
    }
    for index in first..arguments.len() {
        let later = Some(index + labels.len()).filter(|&later| later < arguments.len());
        let attributes = later.map(|later| call.argument_attributes(later).all());
        call.argument_attributes(index)
            .set(attributes.unwrap_or_default());
    }
    arguments.drain(labels);

    let types: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
    let signature = Type::function(call.ty(), &types);
    call.set_arguments(&arguments);
    call.set_stored_type(signature);
    call.set_callee(Constant::assembly(
        signature,
        code,
        constraints.join(&b','),
        assembly.assembly_flags(),
    ));
    Some(())
}

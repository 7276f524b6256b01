//! Recording pointees as `elementtype`, where LLVM takes a meaning from them.

use passmill_api::prelude::*;

/// The intrinsics that LLVM's verifier wants `elementtype` on, each with the argument.
const INTRINSICS: [(&str, usize); 11] = [
    ("llvm.preserve.array.access.index", 0),
    ("llvm.preserve.struct.access.index", 0),
    ("llvm.experimental.gc.statepoint", 2),
    ("llvm.aarch64.ldxr", 0),
    ("llvm.aarch64.ldaxr", 0),
    ("llvm.aarch64.stxr", 1),
    ("llvm.aarch64.stlxr", 1),
    ("llvm.arm.ldrex", 0),
    ("llvm.arm.ldaex", 0),
    ("llvm.arm.strex", 1),
    ("llvm.arm.stlex", 1),
];

pub(super) fn record(module: Module) {
    let functions = module.functions();
    let wanted =
        |&function: &Function| Some((Value::from(function), intrinsic_argument(&function.name())?));
    let intrinsics: rustc_hash::FxHashMap<Value, usize> =
        functions.iter().filter_map(wanted).collect();
    for function in functions {
        for call in function
            .instructions()
            .into_iter()
            .filter_map(|it| it.as_call())
        {
            let callee = call.callee();
            if let Some(&index) = intrinsics.get(&callee) {
                record_pointee(call, index);
            } else if let Some(constraints) = callee
                .as_constant()
                .and_then(Constant::assembly_constraints)
            {
                indirect_arguments(&constraints).for_each(|index| record_pointee(call, index));
            }
        }
    }
}

fn intrinsic_argument(name: &[u8]) -> Option<usize> {
    let is_named = |base: &str| matches!(name.strip_prefix(base.as_bytes()), Some([] | [b'.', ..]));
    INTRINSICS
        .into_iter()
        .find(|(base, _)| is_named(base))
        .map(|(_, index)| index)
}

/// The positions of the arguments that assembly accesses in memory, such as that of `=*m`.
fn indirect_arguments(constraints: &[u8]) -> impl Iterator<Item = usize> {
    let constraints = constraints.split(|&byte| byte == b',');
    let arguments = constraints
        .filter(|constraint| takes_argument(constraint))
        .enumerate();
    arguments.filter_map(|(index, constraint)| is_indirect(constraint).then_some(index))
}

fn is_indirect(constraint: &[u8]) -> bool {
    matches!(constraint, [b'=', b'*', ..] | [b'*', ..])
}

/// A direct output is the result, and a clobber or a label has no argument either.
pub(super) fn takes_argument(constraint: &[u8]) -> bool {
    is_indirect(constraint) || !matches!(constraint, [] | [b'=' | b'~' | b'!', ..])
}

fn record_pointee(call: Call, index: usize) {
    let Some(pointee) = call
        .arguments()
        .get(index)
        .and_then(|argument| argument.ty().pointee())
    else {
        return;
    };
    let attributes = call.argument_attributes(index);
    if !attributes.has("elementtype") {
        attributes.add(Attribute::with_type("elementtype", pointee));
        report::count("pointees recorded", 1);
    }
}

#[cfg(test)]
mod tests {
    use super::indirect_arguments;

    #[test]
    fn only_arguments_are_counted() {
        let found =
            |constraints: &str| indirect_arguments(constraints.as_bytes()).collect::<Vec<_>>();
        assert_eq!(found("=r,=*m,=&{ax},0,*m,!i,~{memory}"), [0, 2]);
        assert_eq!(found("=*&m|r,r"), [0]);
        assert!(found("").is_empty());
    }
}

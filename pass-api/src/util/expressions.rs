//! Turning constant expressions into instructions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{calls_intrinsic, distinct, split_edge};
use crate::{
    Block, Builder, Call, Constant, ConstantKind, Guarantees, Instruction, Kind, Opcode, Phi, Type,
    Value,
};

/// Intrinsics that read their arguments at compile time.
const NEED_CONSTANTS: &[&str] = &[
    "llvm.annotation",
    "llvm.coro.id",
    "llvm.eh.",
    "llvm.gcroot",
    "llvm.instrprof.",
    "llvm.localrecover",
    "llvm.ptr.annotation",
    "llvm.threadlocal.address",
    "llvm.var.annotation",
];

/// Replaces the constant expressions in an instruction's operands, also those inside aggregates,
/// by instructions before it. For a phi they go on its edges.
///
/// Operands that must be constants stay: those of pads, inline assembly, operand bundles and a few
/// intrinsics.
pub fn expand_constant_expressions(instruction: impl Into<Instruction>) {
    expand_operands(instruction.into(), None);
}

/// Expands only the expressions and aggregates that contain `constant`, wherever an instruction
/// uses one, so that each use of it can be replaced by any value. For module passes.
///
/// Initialisers stay, as does what [`expand_constant_expressions`] leaves.
pub fn expand_constant_users(constant: impl Into<Constant>) {
    let constant = constant.into();
    let mut pending: Vec<Value> = vec![constant.into()];
    let (mut seen, mut instructions) = (FxHashSet::default(), Vec::new());
    while let Some(used) = pending.pop() {
        for user in used.uses().into_iter().map(|place| place.user) {
            match user.as_instruction() {
                Some(instruction) if used != constant.into() => instructions.push(instruction),
                None if user.kind() == Kind::CONSTANT && seen.insert(user) => pending.push(user),
                _ => {}
            }
        }
    }
    for instruction in distinct(instructions) {
        expand_operands(instruction, Some(constant.into()));
    }
}

fn expand_operands(instruction: Instruction, containing: Option<Value>) {
    if let Some(phi) = instruction.as_phi() {
        return expand_incoming(phi, containing);
    }
    let is_marker = instruction.is_debug_marker();
    if is_marker || instruction.is_pad() || calls_intrinsic(instruction, NEED_CONSTANTS) {
        return;
    }
    let may_vary = instruction.as_call().map(variable_operands);
    let mut expansion = Expansion::before(instruction, containing);
    for (index, operand) in instruction.operands().into_iter().enumerate() {
        let is_mask = instruction.opcode() == Opcode::SHUFFLE_VECTOR && index == 2;
        let may_vary = may_vary.as_ref().is_none_or(|may_vary| may_vary(index));
        if operand.kind() == Kind::CONSTANT && !is_mask && may_vary {
            instruction.set_operand(index, expansion.expand(operand));
        }
    }
}

/// Tells by its index whether an operand of a call may be an instruction.
fn variable_operands(call: Call) -> impl Fn(usize) -> bool {
    let kind = call.callee().as_constant().map(Constant::constant_kind);
    let argument_count = call.arguments().len();
    let callee = call.called_function();
    let parameters = callee.map(|it| it.arguments()).unwrap_or_default();
    move |index| match parameters.get(index) {
        _ if kind == Some(ConstantKind::ASSEMBLY) => false,
        _ if index >= argument_count => index + 1 == call.operand_count(),
        parameter => !parameter.is_some_and(|it| it.attributes().has("immarg")),
    }
}

fn expand_incoming(phi: Phi, containing: Option<Value>) {
    let (mut expanded, mut seen) = (FxHashMap::<Block, Value>::default(), FxHashSet::default());
    for (value, from) in phi.incoming() {
        let Some(end) = from.last_insertion_point().filter(|_| seen.insert(from)) else {
            continue;
        };
        let mut expansion = Expansion::before(end, containing);
        let value = expansion.expand(value);
        let is_safe = |added: &Instruction| added.guarantees().contains(Guarantees::SPECULATABLE);
        if expansion.added.iter().all(is_safe) || from.successors().len() == 1 {
            expanded.insert(from, value);
        } else if let Some(middle) = split_edge(from, phi.block()) {
            // A division may trap, so it must run only when this edge is taken.
            let branch = middle.terminator().expect("a split edge has a branch");
            (expansion.added.iter()).for_each(|added| added.move_before(branch));
            expanded.insert(middle, value);
        } else {
            Value::erase_all(expansion.added);
        }
    }
    for (entry, (_, from)) in phi.incoming().into_iter().enumerate() {
        if let Some(&value) = expanded.get(&from) {
            phi.set_operand(2 * entry, value);
        }
    }
}

/// Builds the instructions for constants at one place.
struct Expansion {
    builder: Builder,
    /// If given, only constants that contain this are expanded.
    containing: Option<Value>,
    results: FxHashMap<Value, Value>,
    added: Vec<Instruction>,
}

impl Expansion {
    fn before(anchor: Instruction, containing: Option<Value>) -> Self {
        Self {
            builder: Builder::before(anchor),
            containing,
            results: FxHashMap::default(),
            added: Vec::new(),
        }
    }

    /// The host limits how deeply constants nest, and so this recursion.
    fn expand(&mut self, value: Value) -> Value {
        let Some(constant) = value
            .as_constant()
            .filter(|_| Some(value) != self.containing)
        else {
            return value;
        };
        let kind = constant.constant_kind();
        if !matches!(
            kind,
            ConstantKind::EXPRESSION | ConstantKind::AGGREGATE | ConstantKind::SPLAT
        ) {
            return value;
        }
        if let Some(&known) = self.results.get(&value) {
            return known;
        }
        let parts = constant.operands().into_iter();
        let parts: Vec<Value> = parts.map(|part| self.expand(part)).collect();
        let any_varies = parts.iter().any(|&part| self.varies(part));
        let result = match value.as_operator() {
            Some(expression) if any_varies || self.containing.is_none() => {
                // `inrange` has no counterpart on an instruction, and only gives licence.
                let operation = expression.operation().with_operands(parts);
                self.record(self.builder.insert(operation))
            }
            None if any_varies && kind == ConstantKind::SPLAT => self.splat(value.ty(), parts[0]),
            None if any_varies => self.aggregate(value.ty(), &parts),
            _ => value,
        };
        self.results.insert(value, result);
        result
    }

    fn varies(&self, part: Value) -> bool {
        part.kind() == Kind::INSTRUCTION || Some(part) == self.containing
    }

    fn record(&mut self, instruction: Instruction) -> Value {
        self.added.push(instruction);
        instruction.into()
    }

    fn splat(&mut self, ty: Type, lane: Value) -> Value {
        let poison = Constant::poison(ty);
        let first = self.record(self.builder.insert_element(poison, lane, Constant::i32(0)));
        let mask = Constant::zero(ty.with_scalar(Type::int(32)));
        self.record(self.builder.shuffle_vector(first, poison, mask))
    }

    fn aggregate(&mut self, ty: Type, parts: &[Value]) -> Value {
        let fixed = |&part: &Value| match self.varies(part) {
            true => Constant::poison(part.ty()).into(),
            false => part,
        };
        let fixed: Vec<Value> = parts.iter().map(fixed).collect();
        let mut whole = Constant::from_operands(ConstantKind::AGGREGATE, ty, &fixed).into();
        for (index, &part) in (0_u64..).zip(parts) {
            if self.varies(part) {
                let lane = Constant::int(Type::int(32), index);
                whole = self.record(match ty.is_vector() {
                    true => self.builder.insert_element(whole, part, lane),
                    false => self.builder.insert_value(whole, part, &[index]),
                });
            }
        }
        whole
    }
}

//! `simplify`: replaces instructions by constants and by values that are there already.

use passmill_api::pattern::{any, binary, icmp, int, one_use, zero, zext};
use passmill_api::prelude::*;
use rustc_hash::FxHashSet;

#[derive(serde::Deserialize)]
pub(crate) struct Simplify {}

impl Pass for Simplify {
    const NAME: &str = "simplify";
    const SUMMARY: &str = "Folds constants and identities";
    const DESCRIPTION: &str = "\
Replaces an instruction whose result is a constant or another value: by its constant operands, an \
identity such as x - x, known bits and ranges, or the contents of a constant variable. It removes \
what that leaves unused, and changes no edge.";
}

impl FunctionPass for Simplify {
    fn run(&self, function: Function) -> Result {
        let (mut folded, mut phis) = (0, Vec::new());
        // In this order an instruction comes after its operands, unless it is a phi.
        for instruction in function
            .reverse_post_order()
            .into_iter()
            .flat_map(Block::instructions)
        {
            if !instruction.is_live() {
                continue;
            } else if instruction.is_dead() && transform::may_rewrite(instruction) {
                util::erase_if_dead([instruction]);
            } else if let Some(users) = fold(instruction).or_else(|| combine(instruction)) {
                phis.extend(
                    users
                        .into_iter()
                        .filter(|user| user.opcode() == Opcode::PHI),
                );
                folded += 1;
            }
        }
        report::count("folded", folded + fold_all(phis));
        Ok(())
    }
}

/// Folds what it can of some instructions, and of those that use them. Returns how many.
pub(crate) fn fold_all(mut pending: Vec<Instruction>) -> u64 {
    let (mut is_pending, mut folded) = (FxHashSet::default(), 0);
    pending.retain(|&instruction| is_pending.insert(instruction));
    let mut pending = std::collections::VecDeque::from(pending);
    while let Some(instruction) = pending.pop_front() {
        is_pending.remove(&instruction);
        if let Some(users) = instruction.is_live().then(|| fold(instruction)).flatten() {
            pending.extend(
                users
                    .into_iter()
                    .filter(|&user| user.is_live() && is_pending.insert(user)),
            );
            folded += 1;
        }
    }
    folded
}

fn fold(instruction: Instruction) -> Option<Vec<Instruction>> {
    let simpler = instruction.simplified()?;
    replace(instruction, || simpler)
}

/// The rewrites that the host does not make, because they need a new instruction or a library.
fn combine(instruction: Instruction) -> Option<Vec<Instruction>> {
    let (value, opcode) = (instruction.into(), instruction.opcode());
    let builder = || Builder::before(instruction).folding();
    match opcode {
        Opcode::ADD | Opcode::MUL | Opcode::AND | Opcode::OR | Opcode::XOR => {
            let ((x, a), b) = binary(opcode, one_use(binary(opcode, any, int)), int)(value)?;
            let [a, b] = [a, b].map(|number| Constant::int(x.ty(), number));
            replace(instruction, || {
                builder().binary(opcode, x, builder().binary(opcode, a, b))
            })
        }
        Opcode::ICMP => {
            let (predicate, x, ()) = icmp(one_use(zext(any)), zero)(value)?;
            matches!(predicate, Predicate::EQ | Predicate::NE).then_some(())?;
            replace(instruction, || {
                builder().icmp(predicate, x, Constant::zero(x.ty()))
            })
        }
        Opcode::CALL if !instruction.flags().contains(Flags::MUST_TAIL) => {
            (instruction.as_call()?.library_function()? == "strlen").then_some(())?;
            let length = util::read_string(instruction.operand(0))?.len();
            replace(instruction, || {
                Constant::int(instruction.ty(), length).into()
            })
        }
        _ => None,
    }
}

/// Returns the former users of `old`.
fn replace(old: Instruction, new: impl FnOnce() -> Value) -> Option<Vec<Instruction>> {
    transform::may_rewrite(old).then_some(())?;
    let (mut users, operands) = (old.instruction_users(), old.operands());
    old.replace_with(new());
    util::erase_if_dead(
        operands
            .into_iter()
            .filter(|&it| it.is_live() && is_unused(it)),
    );
    users.retain(|user| user.is_live());
    Some(users)
}

fn is_unused(value: Value) -> bool {
    value.as_instruction().is_some_and(|it| !it.is_used())
}

//! Proofs that a value is not poison, and what may be concluded when it is not.

use smallvec::SmallVec;

use super::phis::{incoming, increments, loop_of, start_and_nexts};
use super::values::{extreme_intrinsic, is_pointer_bitcast, shift_of};
use super::{Expr, Form, ScalarEvolution};
use crate::{Block, ConstantKind, Flags, Guarantees, Instruction, Kind, Loop, Opcode, Phi, Value};

/// How many values one proof may look at.
const FUEL: u32 = 64;

impl ScalarEvolution {
    /// Whether an invariant of `lp` is not poison when the loop is entered, or else behaviour is
    /// undefined anyway. A new branch may depend only on such expressions.
    pub fn is_defined_in(&self, expr: Expr, lp: Loop) -> bool {
        if self.number(expr).is_some() {
            return true;
        }
        let entry = lp.preheader().and_then(Block::terminator);
        self.is_defined(expr, entry.or_else(|| lp.header().first()))
    }

    pub(super) fn is_defined(&self, expr: Expr, at: Option<Instruction>) -> bool {
        let mut unknowns = Unknowns::new();
        self.collect_unknowns(expr, true, &mut unknowns);
        let mut proof = Proof::new(&[]);
        unknowns.into_iter().all(|unknown| proof.holds(unknown, at))
    }

    /// An integer, or any value where it is poison.
    pub(super) fn freeze(&mut self, expr: Expr) -> Expr {
        match self.is_defined(expr, None) {
            true => expr,
            false => self.intern(Form::Freeze, self.width(expr), &[expr]),
        }
    }

    pub(super) fn freeze_in(&mut self, expr: Expr, lp: Loop) -> Expr {
        match self.is_defined_in(expr, lp) {
            true => expr,
            false => self.freeze(expr),
        }
    }

    /// Whether `inbounds` keeps a pointer in one allocation in all iterations of `lp` in which it
    /// is not poison. Its recurrence then covers less than half of the address space.
    pub fn stays_in_one_object(&self, pointer: impl Into<Value>, lp: Loop) -> bool {
        stays_in_object(pointer.into(), lp)
    }

    /// Whether an instruction that computes `expr` is poison, right before `at`, only where the
    /// expression is.
    pub(super) fn is_no_more_poisonous(&self, value: Value, expr: Expr, at: Instruction) -> bool {
        let mut unknowns = Unknowns::new();
        self.collect_unknowns(expr, false, &mut unknowns);
        Proof::new(&unknowns).holds(value, Some(at))
    }

    /// The values whose poison is the expression's. A step's is so only after the first iteration.
    fn collect_unknowns(&self, expr: Expr, with_steps: bool, unknowns: &mut Unknowns) {
        let operands = match self.form(expr) {
            Form::Unknown(value) => return unknowns.push(value),
            Form::Freeze => return,
            Form::Recurrence(_) if !with_steps => &self.operands(expr)[..1],
            _ => self.operands(expr),
        };
        for &operand in operands {
            self.collect_unknowns(operand, with_steps, unknowns);
        }
    }
}

type Unknowns = SmallVec<[Value; 8]>;

/// Shows that values are not poison at an instruction, or that behaviour is undefined if they are.
struct Proof {
    /// What is taken not to be poison: the premises, and the phis under induction.
    assumed: Unknowns,
    fuel: u32,
}

impl Proof {
    fn new(assumed: &[Value]) -> Self {
        Self {
            assumed: assumed.into(),
            fuel: FUEL,
        }
    }

    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    fn holds(&mut self, value: Value, at: Option<Instruction>) -> bool {
        if self.assumed.contains(&value) || is_never_poison(value) {
            return true;
        }
        self.spend()
            && (self.follows_from_operands(value, at)
                || at.is_some_and(|at| self.is_checked(value, at, false)))
    }

    fn follows_from_operands(&mut self, value: Value, at: Option<Instruction>) -> bool {
        let Some(instruction) = value.as_instruction() else {
            return false;
        };
        if !(instruction.guarantees()).contains(Guarantees::NO_POISON_ASSUMPTIONS) {
            return false;
        }
        if let Some(phi) = value.as_phi() {
            return self.holds_for_phi(phi);
        }
        let makes_no_poison = instruction.opcode() == Opcode::SELECT
            || match instruction.opcode() {
                Opcode::SHL | Opcode::LSHR | Opcode::ASHR => shift_of(*instruction).is_some(),
                _ => passes_poison_on(instruction),
            };
        makes_no_poison && (instruction.operands().into_iter()).all(|part| self.holds(part, at))
    }

    fn holds_for_phi(&mut self, phi: Phi) -> bool {
        let Some(incoming) = incoming(phi) else {
            return false;
        };
        // A premise speaks of a value as it is now. One from an earlier iteration may differ.
        let lp = loop_of(phi);
        let outer = self.assumed.clone();
        self.assumed
            .retain(|&mut value| value.as_instruction().is_none() || value.dominates(phi.block()));
        self.assumed.extend(lp.map(|_| phi.into()));
        let holds =
            (incoming.into_iter()).all(|(value, from)| self.holds(value, from.terminator()));
        self.assumed = outer;
        holds
    }

    /// Whether poison in `value` gets to an instruction that has undefined behaviour on it, and
    /// that has run when `at` does or is sure to follow. With `is_ahead`, the value is one that the
    /// block after `at` is about to compute.
    fn is_checked(&mut self, value: Value, at: Instruction, is_ahead: bool) -> bool {
        if !matches!(value.kind(), Kind::INSTRUCTION | Kind::ARGUMENT)
            || !value.has_at_most_uses(self.fuel as usize)
        {
            return false;
        }
        let next_block = block_after(at);
        value.uses().into_iter().any(|place| {
            let Some(user) = place.user.as_instruction().filter(|_| self.spend()) else {
                return false;
            };
            // What the next block defines is defined anew there.
            let is_next = Some(user.block()) == next_block
                && (is_ahead || value.as_instruction().map(Instruction::block) != next_block);
            if let Some(phi) = user.as_phi() {
                return !is_ahead
                    && Some(user.block()) == next_block
                    && phi.block_of_operand(place.index) == at.block()
                    && self.is_checked(phi.into(), at, true);
            }
            let has_run = !is_ahead && (user == at || user.dominates(at));
            if is_undefined_on_poison(user, place.index) {
                return has_run || is_next && self.is_reached(user);
            }
            (has_run || is_next)
                && passes_poison_on(user)
                && self.is_checked(user.into(), at, !has_run)
        })
    }

    /// Whether an instruction runs whenever its block is entered.
    fn is_reached(&mut self, instruction: Instruction) -> bool {
        std::iter::successors(instruction.previous(), |earlier| earlier.previous())
            .all(|earlier| self.spend() && earlier.guarantees().contains(Guarantees::CONTINUES))
    }
}

/// The other block that `at` goes to, if it is an unconditional branch.
fn block_after(at: Instruction) -> Option<Block> {
    let is_jump = at.opcode() == Opcode::BR && at.operand_count() == 1;
    let target = is_jump.then(|| at.operand(0).as_block())??;
    (target != at.block()).then_some(target)
}

fn is_never_poison(value: Value) -> bool {
    if let Some(constant) = value.as_constant() {
        use ConstantKind as K;
        return matches!(constant.constant_kind(), K::INTEGER | K::ZERO | K::SYMBOL);
    }
    if let Some(argument) = value.as_argument() {
        return argument.attributes().has("noundef");
    }
    value
        .as_instruction()
        .is_some_and(|found| match found.opcode() {
            Opcode::ALLOCA | Opcode::FREEZE => true,
            Opcode::LOAD => found.attachment("noundef").is_some(),
            _ => (found.as_call()).is_some_and(|call| call.result_attributes().has("noundef")),
        })
}

/// Whether it is poison when any operand is.
fn passes_poison_on(instruction: Instruction) -> bool {
    use Opcode as O;
    match instruction.opcode() {
        O::ADD | O::SUB | O::MUL | O::UDIV | O::UREM | O::AND | O::OR | O::XOR => true,
        O::SHL | O::LSHR | O::ASHR | O::ICMP | O::GEP => true,
        O::TRUNC | O::ZEXT | O::SEXT | O::PTR_TO_INT => true,
        O::BITCAST => is_pointer_bitcast(instruction),
        O::CALL => extreme_intrinsic(instruction).is_some(),
        _ => false,
    }
}

fn is_undefined_on_poison(user: Instruction, index: usize) -> bool {
    match user.opcode() {
        Opcode::BR | Opcode::SWITCH => index == 0,
        _ => (user.accessed_pointer()).is_some_and(|pointer| pointer.index == index),
    }
}

/// Whether a pointer that is not poison lies in the same allocation in every iteration. No
/// allocation wraps round the address space or fills more than half of it.
pub(super) fn stays_in_object(mut pointer: Value, lp: Loop) -> bool {
    let is_in_bounds = |step: Instruction| match step.opcode() {
        Opcode::GEP => step.flags().contains(Flags::INBOUNDS),
        _ => is_pointer_bitcast(step),
    };
    for _ in 0..FUEL {
        let Some(step) = pointer.as_instruction().filter(|&step| lp.contains(step)) else {
            return true;
        };
        if let Some(phi) = step.as_phi().filter(|phi| phi.block() == lp.header()) {
            let paths = start_and_nexts(phi, lp).and_then(|(_, nexts)| increments(phi, &nexts, lp));
            return paths
                .is_some_and(|paths| paths.iter().flatten().all(|step| is_in_bounds(step.0)));
        }
        if !is_in_bounds(step) {
            return false;
        }
        pointer = step.operand(0);
    }
    false
}

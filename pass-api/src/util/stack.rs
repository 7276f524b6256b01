//! Moving values from registers to stack slots, so that control flow can be changed freely.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{calls_intrinsic, split_edge};
use crate::{Block, Builder, Flags, Function, Instruction, Opcode, Phi, Type, Use, Value};

/// Adds a stack slot that is allocated once, in the entry block.
///
/// # Panics
///
/// If the function is a declaration.
pub fn stack_slot(function: Function, ty: Type) -> Instruction {
    let entry = function.entry().expect("a stack slot needs a body");
    let slot = Builder::at_start(entry).alloca(ty);
    slot.set_debug_location(None);
    slot
}

/// Makes a value travel between blocks through a new stack slot, and returns the slot.
///
/// A phi becomes a load, with a store in each predecessor. Any other result is stored, and loaded
/// again for phis and for uses in other blocks. The answer is `None`, with nothing changed, for a
/// value that cannot be in memory, such as a token, or that is needed where no code can go.
pub fn demote_to_stack(instruction: impl Into<Instruction>) -> Option<Instruction> {
    let instruction = instruction.into();
    can_demote(instruction).then(|| match instruction.as_phi() {
        Some(phi) => demote_phi(phi),
        None => demote_result(instruction),
    })
}

/// Demotes every phi, and every value that is used outside its block, except fixed stack slots.
/// Blocks then depend on each other only through memory. The one exception is the result of an
/// `invoke`, which is used in a block that nothing but that `invoke` leads to.
///
/// Returns `false`, with nothing changed, if [`demote_to_stack`] would refuse one of them.
#[must_use]
pub fn demote_function(function: Function) -> bool {
    let crossing = || {
        let mut instructions = function.instructions();
        instructions.retain(|&instruction| crosses_blocks(instruction));
        instructions
    };
    let before = crossing();
    if !before.iter().copied().all(can_demote) {
        return false;
    }
    // The loads that stand for phis may be used in other blocks too, so phis go first.
    for phi in before.iter().filter_map(|instruction| instruction.as_phi()) {
        demote_phi(phi);
    }
    for instruction in crossing() {
        // Splitting an edge or dropping lifetime markers may have settled it.
        if crosses_blocks(instruction) {
            demote_result(instruction);
        }
    }
    true
}

/// Whether it is a slot in the function's frame, as opposed to one allocated when it is reached.
pub(super) fn is_static_alloca(instruction: Instruction) -> bool {
    instruction.opcode() == Opcode::ALLOCA
        && instruction.operand(0).as_u64().is_some()
        && !instruction.flags().contains(Flags::INALLOCA)
        && instruction.block().previous().is_none()
}

fn crosses_blocks(instruction: Instruction) -> bool {
    instruction.opcode() == Opcode::PHI
        || !is_static_alloca(instruction) && !distant_uses(instruction).is_empty()
}

/// The block at whose start an `invoke` has its result, if no other edge leads there.
fn own_successor(instruction: Instruction) -> Option<Block> {
    let normal = (instruction.opcode() == Opcode::INVOKE).then(|| instruction.successors()[0]);
    normal.filter(|normal| normal.predecessors().len() == 1)
}

/// The uses by phis and in other blocks, each with its user.
fn distant_uses(instruction: Instruction) -> Vec<(Use, Instruction)> {
    let home = own_successor(instruction).unwrap_or_else(|| instruction.block());
    let with_user = |place: Use| Some((place, place.user.as_instruction()?));
    let uses = instruction.uses().into_iter().filter_map(with_user);
    uses.filter(|(_, user)| user.block() != home || user.opcode() == Opcode::PHI)
        .collect()
}

fn can_demote(instruction: Instruction) -> bool {
    let holds_code = |block: Block| block.first_insertion_point().is_some();
    let can_load_for = |place: Use| match place.user.as_phi() {
        Some(phi) => holds_code(phi.block_of_operand(place.index)),
        None => !place.user.as_instruction().is_some_and(Instruction::is_pad),
    };
    let can_store = match instruction.as_phi() {
        Some(phi) => {
            let is_storable = |(value, from): (Value, Block)| {
                holds_code(from) && value.as_operator_with(Opcode::CALL_BR).is_none()
            };
            holds_code(phi.block()) && phi.incoming().into_iter().all(is_storable)
        }
        // Which edges of a `callbr` have its result depends on the version of LLVM.
        None if instruction.is_terminator() => instruction.opcode() == Opcode::INVOKE,
        None => (instruction.block().last_insertion_point())
            .is_none_or(|latest| instruction.precedes(latest)),
    };
    let must_be_direct = Flags::SWIFT_ERROR | Flags::INALLOCA;
    can_store
        && instruction.ty().is_sized()
        && !instruction.flags().intersects(must_be_direct)
        && instruction.uses().into_iter().all(can_load_for)
}

fn slot_for(instruction: Instruction) -> Instruction {
    let (slot, name) = (
        stack_slot(instruction.function(), instruction.ty()),
        instruction.name(),
    );
    match name.is_empty() {
        true => slot,
        false => slot.named(name.with_suffix(".slot")),
    }
}

/// A block of its own on the edge where an `invoke` has its result.
fn normal_edge_block(invoke: Instruction) -> Block {
    let own = own_successor(invoke).filter(|block| block.phis().is_empty());
    own.or_else(|| split_edge(invoke.block(), invoke.successors()[0]))
        .expect("a normal edge can be split")
}

fn demote_phi(phi: Phi) -> Instruction {
    drop_lifetime_markers(phi.into());
    let slot = slot_for(phi.into());
    let mut stored = FxHashSet::default();
    for (value, from) in phi.incoming() {
        if stored.insert(from) {
            let block = match from.terminator() {
                Some(invoke) if Value::from(invoke) == value => normal_edge_block(invoke),
                _ => from,
            };
            Builder::before_terminator(block).store(value, slot);
        }
    }
    let (load, name) = (
        Builder::at_start(phi.block()).load(phi.ty(), slot),
        phi.name(),
    );
    phi.replace_with(load);
    load.set_name(name);
    slot
}

fn demote_result(instruction: Instruction) -> Instruction {
    let is_distant_marker = |&(_, user): &(Use, Instruction)| leads_to_lifetime_marker(user);
    if distant_uses(instruction).iter().any(is_distant_marker) {
        drop_lifetime_markers(instruction);
    }
    let slot = slot_for(instruction);
    let builder = match instruction.is_terminator() {
        true => Builder::at_start(normal_edge_block(instruction)),
        false => Builder::after(instruction),
    };
    let uses = distant_uses(instruction);
    builder.store(instruction, slot);

    // A phi must have one value for all edges from one block.
    let mut at_end = FxHashMap::<Block, Instruction>::default();
    let load = |builder: Builder| builder.load(instruction.ty(), slot);
    for (place, user) in uses {
        place.set(match user.as_phi() {
            Some(phi) => *at_end
                .entry(phi.block_of_operand(place.index))
                .or_insert_with_key(|&from| load(Builder::before_terminator(from))),
            None => load(Builder::before(user)),
        });
    }
    slot
}

fn is_lifetime_marker(instruction: Instruction) -> bool {
    calls_intrinsic(instruction, &["llvm.lifetime."])
}

fn leads_to_lifetime_marker(user: Instruction) -> bool {
    let mut users = user.instruction_users().into_iter();
    is_lifetime_marker(user) || passes_address_on(user) && users.any(is_lifetime_marker)
}

fn passes_address_on(instruction: Instruction) -> bool {
    matches!(
        instruction.opcode(),
        Opcode::BITCAST | Opcode::ADDR_SPACE_CAST | Opcode::GEP | Opcode::PHI | Opcode::SELECT
    ) && instruction.ty().is_pointer()
}

/// Erases all lifetime markers of the slots behind `pointer`, if it is used by one.
///
/// LLVM refuses or overlooks a marker on a loaded pointer, and would then take the slot for dead
/// where it is not. A slot with no marker at all is live throughout.
fn drop_lifetime_markers(pointer: Instruction) {
    let mut users = pointer.instruction_users().into_iter();
    if !pointer.ty().is_pointer() || !users.any(leads_to_lifetime_marker) {
        return;
    }
    let (mut pending, mut seen) = (vec![pointer], FxHashSet::from_iter([pointer]));
    while let Some(address) = pending.pop() {
        let (markers, mut related): (Vec<_>, Vec<_>) =
            (address.instruction_users().into_iter()).partition(|&user| is_lifetime_marker(user));
        Value::erase_all(markers);
        related.retain(|&user| passes_address_on(user));
        if passes_address_on(address) {
            let sources = address.operands().into_iter();
            let sources = sources.filter(|source| source.ty().is_pointer());
            related.extend(sources.filter_map(Value::as_instruction));
        }
        pending.extend(related.into_iter().filter(|&other| seen.insert(other)));
    }
}

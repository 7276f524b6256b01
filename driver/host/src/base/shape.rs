//! How many operands an instruction has and of what kind. The writer and the analyses rely on
//! this, so it holds after every edit; the operands' types are left to the verifier.

use std::ops::Range;

use passmill_ir::{Body, Flags, Inst, InstData, Opcode, Tables};

use crate::base::entity::Entity;
use crate::base::misuse::Result;

/// What an operand is, as far as the shape goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Value,
    Block,
    Metadata,
}

impl Role {
    pub(crate) fn of(operand: Entity) -> Self {
        match operand {
            Entity::Block(..) => Self::Block,
            Entity::Metadata(_) | Entity::Wrapped(..) | Entity::ArgList(_) => Self::Metadata,
            _ => Self::Value,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Value => "neither a block nor metadata",
            Self::Block => "a block",
            Self::Metadata => "a metadata value",
        }
    }
}

/// Checks all the operands of an instruction or a constant expression.
pub(crate) fn check(tables: &Tables, data: &InstData, operands: &[Entity]) -> Result<()> {
    check_from(tables, data, 0, operands)?;
    if data.opcode == Opcode::CallBr {
        let before_callee = operands.iter().rev().skip(1);
        let blocks = before_callee
            .take_while(|operand| operand.as_block().is_some())
            .count();
        require!(
            bundled(tables, data) + blocks < operands.len(),
            "the bundles lack operands"
        );
    }
    Ok(())
}

/// Checks the last operands of an instruction, which has `start` others in front of them.
pub(crate) fn check_from(
    tables: &Tables,
    data: &InstData,
    start: usize,
    operands: &[Entity],
) -> Result<()> {
    let count = start + operands.len();
    check_count(tables, data, count)?;
    let mut positioned = (start..).zip(operands);
    positioned.try_for_each(|(index, &operand)| check_operand(data.opcode, index, count, operand))
}

/// Checks that `operand` can be the one at `index` of `count`.
pub(crate) fn check_operand(
    opcode: Opcode,
    index: usize,
    count: usize,
    operand: Entity,
) -> Result<()> {
    use Opcode::*;
    let block_if = |is_block| if is_block { Role::Block } else { Role::Value };
    let from_end = count - 1 - index;
    let role = match opcode {
        Br => block_if(count == 1 || index > 0),
        Switch | Phi => block_if(index % 2 == 1),
        IndirectBr | CatchSwitch | CatchRet | CleanupRet => block_if(index > 0),
        Call | Invoke | CallBr | CatchPad | CleanupPad if from_end == 0 => Role::Value,
        Invoke if from_end <= 2 => Role::Block,
        CallBr if from_end == 1 => Role::Block,
        Call | Invoke | CallBr | CatchPad | CleanupPad => return Ok(()),
        _ if opcode.is_debug_record() => Role::Metadata,
        _ => Role::Value,
    };
    require!(
        Role::of(operand) == role,
        "operand {index} of `{}` must be {}",
        opcode.keyword(),
        role.noun()
    );
    Ok(())
}

pub(crate) fn check_count(tables: &Tables, data: &InstData, count: usize) -> Result<()> {
    use Opcode::*;
    let fits = match data.opcode {
        Unreachable | Fence => count == 0,
        Ret => count <= 1,
        Br => count == 1 || count == 3,
        Switch => count >= 2 && count.is_multiple_of(2),
        Phi => count.is_multiple_of(2),
        CleanupRet => count == 1 || count == 2,
        CatchSwitch => count > usize::from(data.flags.contains(Flags::HAS_UNWIND_DEST)),
        IndirectBr | GetElementPtr | CatchPad | CleanupPad => count >= 1,
        Call => count > bundled(tables, data),
        CallBr => count > bundled(tables, data) + 1,
        Invoke => count > bundled(tables, data) + 2,
        LandingPad => true,
        CatchRet | Store | AtomicRmw | ICmp | FCmp | ExtractElement | InsertValue => count == 2,
        CmpXchg | Select | InsertElement | ShuffleVector => count == 3,
        DbgValue | DbgDeclare | DbgDeclareValue => count == 3,
        DbgAssign => count == 6,
        passmill_ir::any_binary!() => count == 2,
        passmill_ir::any_cast!()
        | FNeg
        | Freeze
        | Resume
        | Alloca
        | Load
        | VaArg
        | ExtractValue => count == 1,
        DbgLabel | LocalMetadata | ArgList => count == 1,
    };
    require!(
        fits,
        "`{}` cannot have {count} operands",
        data.opcode.keyword()
    );
    Ok(())
}

/// How many of a call's operands are in its bundles.
pub(crate) fn bundled(tables: &Tables, data: &InstData) -> usize {
    let bundles = tables.details(data.details).bundles.iter();
    bundles.map(|bundle| bundle.len as usize).sum()
}

/// Which operands are an instruction's successors: a range, and the step through it.
pub(crate) fn successor_slots(body: &Body, inst: Inst) -> (Range<usize>, usize) {
    let count = body.operands(inst).len();
    match body.opcode(inst) {
        Opcode::Br if count == 1 => (0..1, 1),
        Opcode::Switch => (1..count, 2),
        Opcode::Invoke | Opcode::CallBr => {
            (count - 1 - body.call_destination_count(inst)..count - 1, 1)
        }
        opcode if opcode.is_terminator() && count > 0 => (1..count, 1),
        _ => (0..0, 1),
    }
}

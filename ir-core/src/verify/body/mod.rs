//! One function body: its layout, and each instruction with its operands.
//!
//! The checks of rare instructions are kept out of line, so that the loop over instructions
//! keeps its state in registers.

mod attachments;
mod calls;
mod control;
mod debug;
mod exceptions;
mod fields;
mod intrinsics;
mod lists;
mod memory;
mod operands;
mod phis;

use super::context::Context;
use super::debug_info::subprogram_of;
use super::operations::Operation;
use super::report::{Checked, MOST_FAULTS};
use super::types::Class;
use super::{Fault, FaultKind, Readers};
use crate::analysis::{Cfg, DominatorTree};
use crate::{Block, Body, Inst, MdNode, Opcode, Tables, Type};
use crate::{any_binary, any_cast};
use phis::Edges;

/// Buffers that a thread uses again for each body.
#[derive(Default)]
pub(super) struct Scratch {
    operand_types: Vec<Type>,
    edges: Edges,
}

struct Checker<'a> {
    context: &'a Context<'a>,
    tables: &'a Tables,
    body: &'a Body,
    cfg: Cfg,
    dominators: DominatorTree,
    return_type: Type,
    subprogram: Option<MdNode>,
    /// The type of the first `landingpad` or `resume`, which all others must have.
    exception_type: Option<Type>,
    /// The debug location that was last found to be right.
    last_location: Option<MdNode>,
    has_debug_records: bool,
    has_debug_intrinsics: bool,
}

pub(super) fn verify(
    context: &Context,
    body: &Body,
    scratch: &mut Scratch,
    faults: &mut Vec<Fault>,
    readers: &mut Readers,
) {
    let tables = context.tables;
    let Some(signature) = tables.signature(tables.symbol(body.function()).value_type) else {
        return;
    };
    body.fetch();
    let cfg = Cfg::new(body);
    let mut checker = Checker {
        context,
        tables,
        body,
        dominators: DominatorTree::new(&cfg),
        cfg,
        return_type: signature.result,
        subprogram: subprogram_of(tables, body.function()),
        exception_type: None,
        last_location: None,
        has_debug_records: false,
        has_debug_intrinsics: false,
    };
    for block in body.blocks() {
        checker.verify_block(block, scratch, faults, readers);
    }
}

impl Checker<'_> {
    fn verify_block(
        &mut self,
        block: Block,
        scratch: &mut Scratch,
        faults: &mut Vec<Fault>,
        readers: &mut Readers,
    ) {
        let body = self.body;
        let Some(last) = body.last_inst(block) else {
            return faults.push(invalid!("a block is empty").at_block(body, block));
        };
        for inst in body.block_insts(block) {
            if faults.len() > MOST_FAULTS {
                return;
            }
            let checked = self.check_inst(block, inst, inst == last, scratch);
            if !matches!(&checked, Err(problem) if problem.kind() == FaultKind::Invalid) {
                self.context.note_inst(readers, body, inst);
            }
            if let Err(problem) = checked {
                // One fault in debug info tends to repeat on every instruction.
                if problem.kind() == FaultKind::Invalid
                    || faults.iter().all(|fault| fault.kind == FaultKind::Invalid)
                {
                    faults.push(problem.at_inst(body, inst));
                }
            }
        }
    }

    /// Faults in debug info are looked for last, so that they never hide a worse one.
    #[inline]
    fn check_inst(
        &mut self,
        block: Block,
        inst: Inst,
        is_last: bool,
        scratch: &mut Scratch,
    ) -> Checked {
        let (context, body) = (self.context, self.body);
        let (data, operands) = (body.inst(inst), body.operands(inst));
        if data.opcode.is_terminator() != is_last {
            return Err(if is_last {
                invalid!("the block does not end with a terminator")
            } else {
                invalid!("a terminator is in the middle of a block")
            });
        }
        context.check_type(data.ty)?;
        context.check_flags(data)?;
        fields::check(data)?;

        if data.opcode == Opcode::Phi {
            self.check_phi(block, inst, &mut scratch.edges)?;
            self.check_attachments(inst)?;
            return self.check_location(inst);
        }
        let types = self.check_operands(block, inst, operands, &mut scratch.operand_types)?;
        let mut operation = Operation {
            data,
            operands,
            types,
            indices: &[],
        };
        let mut callee = None;
        use Opcode::*;
        match data.opcode {
            Load => self.check_load(&operation)?,
            Store => self.check_store(&operation)?,
            Alloca => self.check_alloca(&operation)?,
            Fence | CmpXchg | AtomicRmw => self.check_atomic(&operation)?,
            Call | Invoke | CallBr => callee = self.check_call(inst, &operation)?,
            Ret | Br | Switch | IndirectBr | Unreachable => self.check_branch(&operation)?,
            LandingPad | Resume | CatchSwitch | CatchPad | CleanupPad | CatchRet | CleanupRet => {
                self.check_exception_inst(block, inst, &operation)?
            }
            Freeze => context.expect_type("the result", data.ty, operation.types::<1>()?[0])?,
            VaArg => {
                operation.types::<1>()?;
                ensure!(
                    context.facts(data.ty).class != Class::Valueless,
                    "'va_arg' cannot give {}",
                    context.show(data.ty)
                );
            }
            ExtractValue | InsertValue => {
                operation.indices = &self.tables.details(data.details).indices;
                context.check_operation(&operation)?;
            }
            DbgValue | DbgDeclare | DbgDeclareValue | DbgAssign | DbgLabel => {
                return self.check_debug_record(inst, &operation);
            }
            any_binary!()
            | any_cast!()
            | FNeg
            | GetElementPtr
            | ICmp
            | FCmp
            | Select
            | ExtractElement
            | InsertElement
            | ShuffleVector
            | Phi
            | LocalMetadata
            | ArgList => context.check_operation(&operation)?,
        }
        self.check_attachments(inst)?;
        if let Some(callee) = callee {
            self.check_call_debug_info(inst, callee)?;
        }
        self.check_location(inst)
    }

    #[inline]
    fn expect_no_result(&self, operation: &Operation) -> Checked {
        self.context
            .expect_type("the result", operation.data.ty, Type::VOID)
    }
}

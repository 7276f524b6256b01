//! Landing pads and funclet pads, and the edges that lead to them.

use super::Checker;
use crate::verify::operations::Operation;
use crate::verify::report::Checked;
use crate::verify::types::Class;
use crate::{Block, Const, Flags, Inst, Opcode, Type, TypeKind, Value};

/// How many enclosing pads an unwind edge is followed through, which keeps the time linear.
const DEEPEST_PAD: usize = 256;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn check_exception_inst(
        &mut self,
        block: Block,
        inst: Inst,
        operation: &Operation,
    ) -> Checked {
        let (context, data, operands) = (self.context, operation.data, operation.operands);
        let function = self.tables.symbol(self.body.function()).function();
        ensure!(
            function.is_some_and(|function| function.personality.is_some()),
            "'{}' needs a function with a personality",
            operation.name()
        );
        match data.opcode {
            Opcode::LandingPad => {}
            Opcode::CatchSwitch | Opcode::CatchPad | Opcode::CleanupPad => {
                context.expect_type("the result", data.ty, Type::TOKEN)?
            }
            _ => self.expect_no_result(operation)?,
        }
        let takes_arguments = matches!(data.opcode, Opcode::CatchPad | Opcode::CleanupPad);
        ensure!(
            !takes_arguments || !operation.types.contains(&Type::LABEL),
            "a block cannot be an argument of a pad"
        );
        match (data.opcode, operands) {
            (Opcode::LandingPad, _) => self.check_landing_pad(operation)?,
            (Opcode::Resume, [_]) => self.check_exception_type(operation.types[0])?,
            (Opcode::CatchSwitch, &[parent, ref destinations @ ..]) => {
                self.check_parent(parent)?;
                let unwind_count = usize::from(data.flags.contains(Flags::HAS_UNWIND_DEST));
                ensure!(
                    destinations.len() > unwind_count,
                    "a catchswitch needs a handler"
                );
                let (unwind, handlers) = destinations.split_at(unwind_count);
                unwind
                    .iter()
                    .try_for_each(|&unwind| self.check_unwind_destination(unwind, false))?;
                for &handler in handlers {
                    ensure!(
                        self.pad_opcode(self.destination(handler)?) == Some(Opcode::CatchPad),
                        "a handler must begin with a catchpad"
                    );
                }
            }
            (Opcode::CatchPad, &[.., parent]) => ensure!(
                self.opcode_of(parent) == Some(Opcode::CatchSwitch),
                "a catchpad must be within a catchswitch"
            ),
            (Opcode::CleanupPad, &[.., parent]) => self.check_parent(parent)?,
            (Opcode::CatchRet, &[pad, destination]) => {
                ensure!(
                    self.opcode_of(pad) == Some(Opcode::CatchPad),
                    "a catchret must leave a catchpad"
                );
                self.destination(destination)?;
            }
            (Opcode::CleanupRet, &[pad, ref unwind @ ..]) if unwind.len() <= 1 => {
                ensure!(
                    self.opcode_of(pad) == Some(Opcode::CleanupPad),
                    "a cleanupret must leave a cleanuppad"
                );
                unwind
                    .iter()
                    .try_for_each(|&unwind| self.check_unwind_destination(unwind, false))?;
            }
            _ => return Err(operation.wrong_count()),
        }
        if data.opcode.is_exception_pad() {
            self.check_ways_into_pad(block, inst)
        } else {
            Ok(())
        }
    }

    fn check_landing_pad(&mut self, operation: &Operation) -> Checked {
        ensure!(
            !operation.operands.is_empty() || operation.data.flags.contains(Flags::CLEANUP),
            "a landingpad needs a clause or 'cleanup'"
        );
        for (clause, &ty) in operation.operands.iter().zip(operation.types) {
            let is_filter = matches!(self.tables.type_kind(ty), TypeKind::Array { .. });
            let is_valid = clause.as_const().is_some()
                && (is_filter || self.context.facts(ty).is_scalar(Class::Pointer));
            ensure!(is_valid, "a clause must be a constant pointer or array");
        }
        self.check_exception_type(operation.data.ty)
    }

    fn check_exception_type(&mut self, ty: Type) -> Checked {
        ensure!(
            self.context.facts(ty).class != Class::Valueless && ty != Type::METADATA,
            "an exception cannot have type {}",
            self.context.show(ty)
        );
        self.context.expect_type(
            "like every other in the function, the exception",
            ty,
            *self.exception_type.get_or_insert(ty),
        )
    }

    pub(super) fn is_funclet_pad(&self, value: Value) -> bool {
        matches!(
            self.opcode_of(value),
            Some(Opcode::CatchPad | Opcode::CleanupPad)
        )
    }

    fn check_parent(&self, parent: Value) -> Checked {
        let is_valid = parent == Const::NONE.into() || self.is_funclet_pad(parent);
        ensure!(
            is_valid,
            "the parent must be 'none', a catchpad or a cleanuppad"
        );
        Ok(())
    }

    pub(super) fn check_unwind_destination(
        &self,
        operand: Value,
        may_be_landing_pad: bool,
    ) -> Checked {
        match self.pad_opcode(self.destination(operand)?) {
            Some(Opcode::CatchSwitch | Opcode::CleanupPad) => Ok(()),
            Some(Opcode::LandingPad) if may_be_landing_pad => Ok(()),
            Some(pad) => Err(invalid!(
                "this instruction cannot unwind to a {}",
                pad.keyword()
            )),
            None => Err(invalid!(
                "an unwind destination must begin with an exception pad"
            )),
        }
    }

    fn check_ways_into_pad(&self, block: Block, pad: Inst) -> Checked {
        let (body, opcode) = (self.body, self.body.opcode(pad));
        ensure!(
            self.first_real_inst(block) == Some(pad),
            "only phis can come before a {} in its block",
            opcode.keyword()
        );
        ensure!(
            Some(block) != body.entry_block(),
            "the entry block cannot be an exception pad"
        );
        // Parallel edges are next to each other, and one look at their terminator does for all.
        for edges in self.cfg.predecessors(block).chunk_by(PartialEq::eq) {
            let Some(terminator) = body.terminator(edges[0]) else {
                continue;
            };
            if opcode == Opcode::CatchPad {
                ensure!(
                    self.parent_pad(pad) == Some(terminator.into()),
                    "a catchpad can be entered only from its catchswitch, not from {}",
                    self.show_block(edges[0])
                );
                continue;
            }
            let operands = body.operands(terminator);
            let unwinds_from = match body.opcode(terminator) {
                Opcode::Invoke if body.successors(edges[0]).next() != Some(block) => {
                    Some(self.funclet_of(terminator))
                }
                Opcode::CleanupRet => operands.first().copied(),
                Opcode::CatchSwitch => Some(terminator.into()),
                _ => None,
            };
            let from = unwinds_from.ok_or_else(|| {
                invalid!(
                    "a {} can be entered only by unwinding, not as from {}",
                    opcode.keyword(),
                    self.show_block(edges[0])
                )
            })?;
            if opcode != Opcode::LandingPad && !self.is_intrinsic_call(terminator) {
                self.check_pad_nesting(from, pad)?;
            }
        }
        Ok(())
    }

    /// An unwind edge leaves any number of pads, starting with `from`, and enters just `pad`.
    fn check_pad_nesting(&self, mut from: Value, pad: Inst) -> Checked {
        let parent = self.parent_pad(pad);
        for _ in 0..DEEPEST_PAD {
            ensure!(
                from != pad.into(),
                "a pad cannot handle an exception that is raised within it"
            );
            if Some(from) == parent {
                break;
            }
            from = from
                .as_inst()
                .and_then(|from| self.parent_pad(from))
                .ok_or_else(|| invalid!("an unwind edge can enter only one pad"))?;
        }
        Ok(())
    }

    pub(super) fn is_intrinsic_call(&self, inst: Inst) -> bool {
        let callee = self
            .body
            .callee(inst)
            .and_then(Value::as_const)
            .filter(|&callee| self.context.constants.get(callee).is_some());
        callee
            .and_then(|callee| self.tables.const_as_symbol(callee))
            .is_some_and(|callee| self.context.callees[callee.index()].intrinsic.is_some())
    }

    /// The pad in a call's `funclet` bundle, or `none`.
    fn funclet_of(&self, call: Inst) -> Value {
        let mut position = self.body.call_args(self.tables, call).len();
        for bundle in &self.tables.details(self.body.inst(call).details).bundles {
            if let (b"funclet", Some(&pad)) = (
                self.tables.bytes(bundle.tag),
                self.body.operands(call).get(position),
            ) {
                return pad;
            }
            position += bundle.len as usize;
        }
        Const::NONE.into()
    }

    fn parent_pad(&self, pad: Inst) -> Option<Value> {
        match self.opcode_of(pad.into())? {
            Opcode::CatchSwitch => self.body.operands(pad).first().copied(),
            Opcode::CatchPad | Opcode::CleanupPad => self.body.operands(pad).last().copied(),
            _ => None,
        }
    }

    fn opcode_of(&self, value: Value) -> Option<Opcode> {
        Some(
            self.body
                .opcode(self.body.inst_from_index(value.as_inst()?.index())?),
        )
    }

    fn pad_opcode(&self, block: Block) -> Option<Opcode> {
        Some(self.body.opcode(self.first_real_inst(block)?))
            .filter(|opcode| opcode.is_exception_pad())
    }

    fn first_real_inst(&self, block: Block) -> Option<Inst> {
        let is_prelude = |opcode: Opcode| opcode == Opcode::Phi || opcode.is_debug_record();
        self.body
            .block_insts(block)
            .find(|&inst| !is_prelude(self.body.opcode(inst)))
    }
}

//! Metadata that must agree with its instruction, and that an edit can therefore outdate.

use super::Checker;
use crate::verify::context::List;
use crate::verify::report::Checked;
use crate::verify::types::Class;
use crate::{Attachment, Inst, Md, MdNode, MdNodeData, Opcode, Type};

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn check_attachments(&self, inst: Inst) -> Checked {
        let is_access = matches!(self.body.opcode(inst), Opcode::Load | Opcode::Store);
        for &attachment in self.body.attachments(inst) {
            if !(is_access && Some(attachment.kind) == self.context.tbaa) {
                self.check_attachment(inst, attachment)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn check_attachment(&self, inst: Inst, attachment: Attachment) -> Checked {
        use Opcode::*;
        let (data, node) = (self.body.inst(inst), self.tables.md_node(attachment.node));
        let (opcode, facts) = (data.opcode, self.context.facts(data.ty));
        let kind = self.tables.bytes(attachment.kind);
        let once = |list, check: fn(&Self, MdNode) -> Checked| {
            (self.context).check_once(attachment.node, list, || check(self, attachment.node))
        };
        let applies = match kind {
            b"tbaa" => matches!(opcode, Load | Store | Call | VaArg | AtomicRmw | CmpXchg),
            b"invariant.group" => matches!(opcode, Load | Store),
            b"nonnull" | b"align" => opcode == Load && facts.is_scalar(Class::Pointer),
            b"dereferenceable" | b"dereferenceable_or_null" => {
                matches!(opcode, Load | IntToPtr) && facts.is_scalar(Class::Pointer)
            }
            b"fpmath" => self.context.is_float_like(data.ty),
            b"range" if matches!(opcode, Load | Call | Invoke) => {
                // The other bounds must have the type of the first.
                if let Some(first) = node.operands().next() {
                    self.check_bound(first, facts.scalar)?;
                }
                let check = || self.check_range(node, facts.scalar);
                return self.context.check_once(attachment.node, List::Range, check);
            }
            b"range" => false,
            b"prof" => return self.check_branch_weights(inst, node),
            b"alias.scope" | b"noalias" => return self.check_scope_list(attachment.node),
            b"llvm.access.group" => return once(List::AccessGroups, Self::check_access_groups),
            b"memprof" if opcode.is_call() => {
                return once(List::MemoryProfile, Self::check_memory_profile);
            }
            b"callsite" if opcode.is_call() => {
                return once(List::CallStack, Self::check_call_stack);
            }
            b"memprof" | b"callsite" => false,
            _ => true,
        };
        ensure!(
            applies,
            "!{} does not apply to this '{}' of type {}",
            kind.escape_ascii(),
            opcode.keyword(),
            self.context.show(data.ty)
        );
        if matches!(
            kind,
            b"align" | b"dereferenceable" | b"dereferenceable_or_null"
        ) {
            let bytes = match (node.fields().len(), node.operands().next()) {
                (1, Some(Md::Const(bytes))) if self.tables.const_type(bytes) == Type::I64 => bytes,
                _ => return Err(invalid!("!{} must hold one i64", kind.escape_ascii())),
            };
            ensure!(
                kind != b"align"
                    || self
                        .tables
                        .const_as_u64(bytes)
                        .is_none_or(u64::is_power_of_two),
                "!align must be a power of two"
            );
        }
        Ok(())
    }

    fn check_bound(&self, bound: Md, expected: Type) -> Checked {
        let tables = self.tables;
        match bound {
            Md::Const(bound) if tables.int_width(tables.const_type(bound)).is_some() => {
                (self.context).expect_type("a bound of !range", tables.const_type(bound), expected)
            }
            _ => Err(invalid!("a bound of !range must be an integer")),
        }
    }

    fn check_range(&self, node: &MdNodeData, expected: Type) -> Checked {
        let bounds = node.fields().len();
        ensure!(
            bounds != 0 && bounds.is_multiple_of(2),
            "!range must hold pairs of bounds"
        );
        (node.operands()).try_for_each(|bound| self.check_bound(bound, expected))?;

        let mut bounds = node.operands().map(|bound| match bound {
            Md::Const(bound) => self.tables.const_as_i64(bound),
            _ => None,
        });
        // The greater bound of the pair before: its end, or its start if it wraps.
        let mut reached = None;
        while let (Some(Some(low)), Some(Some(high))) = (bounds.next(), bounds.next()) {
            ensure!(
                low != high,
                "the two bounds of a pair in !range must differ"
            );
            ensure!(
                reached < Some(low),
                "the pairs of !range must be in order, and neither overlap nor touch"
            );
            reached = Some(low.max(high));
        }
        Ok(())
    }

    fn check_branch_weights(&self, inst: Inst, node: &MdNodeData) -> Checked {
        let body = self.body;
        if !matches!(node.operands().next(), Some(Md::String(name)) if self.tables.bytes(name) == b"branch_weights")
        {
            return Ok(());
        }
        let weights = node
            .operands()
            .filter(|weight| !matches!(weight, Md::String(_)))
            .count();
        let expected = match body.opcode(inst) {
            Opcode::Invoke => weights.clamp(1, 2),
            Opcode::Call => 1,
            Opcode::Select => 2,
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr | Opcode::CallBr => body
                .inst_block(inst)
                .map_or(0, |block| self.cfg.successors(block).len()),
            opcode => {
                return Err(invalid!(
                    "'{}' cannot have branch weights",
                    opcode.keyword()
                ));
            }
        };
        ensure!(
            weights == expected,
            "!prof has {weights} branch weights, but must have {expected}"
        );
        Ok(())
    }
}

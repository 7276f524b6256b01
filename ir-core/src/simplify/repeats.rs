//! Whether one instruction can stand for another that repeats it, and what it must give up.

use crate::effects::{self, Guarantees};
use crate::facts::Code;
use crate::{Attachment, AttrKind, Flags, Inst, InstData, Opcode, Type};

/// What is left to an instruction that also stands for a repeat of it.
pub struct Merged {
    /// The flags that both have.
    pub flags: Flags,
    /// Its attachments, less those about its result that the repeat lacks.
    pub attachments: Vec<Attachment>,
}

impl Code<'_> {
    /// What `kept` must become to stand for `repeat`, if the two do the same with the same
    /// operands. The caller sees to it that `kept` dominates, and that what they read is unchanged.
    pub fn merged(&self, kept: Inst, repeat: Inst) -> Option<Merged> {
        let (tables, body) = (self.tables, self.body);
        let essence = |inst| {
            let data = *body.inst(inst);
            let flags = data.flags - Flags::DROPPABLE;
            InstData {
                flags,
                align: None,
                debug_loc: None,
                ..data
            }
        };
        let is_same = essence(kept) == essence(repeat)
            && (body.operands(kept) == body.operands(repeat) || self.are_mirrored(kept, repeat));
        if kept == repeat || !is_same || !self.is_repeatable(repeat) {
            return None;
        }
        // What it says of the access itself still holds, since it stays where it is.
        let mut attachments = body.attachments(kept).to_vec();
        attachments.retain(|attachment| {
            let is_about_result = effects::is_poison_metadata(tables, attachment)
                || tables.bytes(attachment.kind) == b"fpmath";
            !is_about_result || body.attachments(repeat).contains(attachment)
        });
        let flags = body.inst(kept).flags & body.inst(repeat).flags;
        Some(Merged { flags, attachments })
    }

    fn are_mirrored(&self, a: Inst, b: Inst) -> bool {
        use Opcode::*;
        let data = self.body.inst(a);
        let is_equality = matches!(
            data.predicate,
            Some(crate::Predicate::Eq | crate::Predicate::Ne)
        );
        (is_equality || matches!(data.opcode, Add | Mul | And | Or | Xor | FAdd | FMul))
            && self
                .body
                .operands(a)
                .iter()
                .eq(self.body.operands(b).iter().rev())
    }

    /// Whether its result depends on nothing but its operands and the memory that it reads.
    fn is_repeatable(&self, inst: Inst) -> bool {
        let data = self.body.inst(inst);
        let certain = effects::guarantees(self.tables, self.body, inst);
        let is_special = match data.opcode {
            Opcode::Load => !self.is_plain(inst),
            // A coroutine may have moved to another thread, where `pthread_self` differs.
            Opcode::Call => {
                data.flags.contains(Flags::MUSTTAIL)
                    || effects::is_coroutine(self.tables, self.body)
                    || self.value_has(inst.into(), AttrKind::NoAlias)
                    || [
                        AttrKind::StrictFp,
                        AttrKind::NoMerge,
                        AttrKind::ReturnsTwice,
                    ]
                    .into_iter()
                    .any(|kind| self.call_has(inst, kind))
            }
            _ => !certain.contains(Guarantees::REMOVABLE | Guarantees::DUPLICABLE),
        };
        !is_special
            && data.ty != Type::TOKEN
            && certain.contains(Guarantees::NO_WRITE | Guarantees::NOT_CONVERGENT)
    }
}

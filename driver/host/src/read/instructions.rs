//! The properties of instructions, and of constant expressions.

use passmill_abi::{Bundle, Bytes, Handle, HandleList, Property};
use passmill_ir::{AtomicOrdering, Body, ConstExpr, ConstKind, Inst, Opcode, RmwOp};

use super::{Answer, List, unknown_property};
use crate::handle::Entity;
use crate::misuse::Result;
use crate::run::Run;
use crate::{codes, shape};

impl Run<'_> {
    #[inline]
    pub(super) fn read_instruction(
        &self,
        subject: Entity,
        property: Property,
    ) -> Result<Answer<'_>> {
        let tables = self.tables();
        let inst = self.as_inst(subject);
        let data = inst.map(|(body, inst)| body.inst(inst));
        let details = || data.map(|data| tables.details(data.details));
        let call = || inst.filter(|(body, inst)| body.opcode(*inst).is_call());
        let operation = || match data {
            Some(data) => Some((data.opcode, data.flags, data.predicate)),
            None => self
                .expression(subject)
                .map(|expr| (expr.opcode, expr.flags, expr.predicate)),
        };
        Ok(match property {
            Property::OPCODE => {
                Answer::number(operation().map(|(opcode, ..)| codes::opcode_number(opcode).0))
            }
            Property::FLAGS => {
                Answer::number(operation().map(|(_, flags, _)| codes::flag_bits(flags).0))
            }
            Property::PREDICATE => Answer::number(
                operation()
                    .map(|(opcode, _, predicate)| codes::predicate_number(opcode, predicate).0),
            ),
            Property::INDICES => {
                let indices = details().map(|details| &details.indices);
                let indices = indices.or(self.expression(subject).map(|expr| &expr.indices));
                Answer::numbers(indices.map_or(&[], |indices| indices))
            }
            Property::ORDERING => Answer::keyword(
                data.and_then(|data| data.ordering)
                    .map(AtomicOrdering::keyword),
            ),
            Property::FAILURE_ORDERING => Answer::keyword(
                data.and_then(|data| data.failure_ordering)
                    .map(AtomicOrdering::keyword),
            ),
            Property::SYNC_SCOPE => self.string(details().and_then(|details| details.sync_scope)),
            Property::ATOMIC_OPERATION => {
                Answer::keyword(data.and_then(|data| data.rmw_op).map(RmwOp::keyword))
            }
            Property::CALLEE => Answer::Handle(
                inst.and_then(|(body, inst)| Some(self.entity_of(body, body.callee(inst)?))),
            ),
            Property::ARGUMENTS => Answer::List(match (call(), subject) {
                (Some((body, call)), _) => List::Operands(body, body.call_args(tables, call), 1),
                (_, Entity::Symbol(function)) => {
                    List::Args(function, self.parameters(function).len())
                }
                _ => List::Types(&[]),
            }),
            Property::CALLING_CONVENTION => {
                let function = subject
                    .as_symbol()
                    .and_then(|symbol| self.symbol(symbol).function());
                let spelling = call().and(details()).map(|details| details.calling_conv);
                let spelling = spelling.or(function.map(|function| function.calling_conv));
                Answer::owned_text(
                    spelling
                        .map(|name| codes::convention_name(name.map(|name| tables.bytes(name)))),
                )
            }
            Property::SUCCESSORS => {
                self.terminator_of(subject)
                    .map_or(Answer::EMPTY_LIST, |(body, inst)| {
                        let (slots, step) = shape::successor_slots(body, inst);
                        Answer::List(List::Operands(body, &body.operands(inst)[slots], step))
                    })
            }
            Property::DEBUG_LOCATION => {
                Answer::Handle(data.and_then(|data| data.debug_loc).map(Entity::Node))
            }
            Property::IS_DEBUG_MARKER => {
                Answer::truth(inst.is_some_and(|(body, inst)| body.is_debug_marker(tables, inst)))
            }
            Property::RECORD_NAME => match inst {
                Some((body, inst)) if body.opcode(inst).is_debug_record() => {
                    Answer::keyword(Some(body.opcode(inst).keyword()))
                }
                _ => {
                    let callee = inst.and_then(|(body, inst)| body.called_symbol(tables, inst));
                    let kind = callee.and_then(|callee| {
                        tables.symbol_name_bytes(callee).strip_prefix(b"llvm.dbg.")
                    });
                    Answer::owned_text(kind.map(|kind| [b"dbg_", kind].concat()))
                }
            },
            Property::IS_TERMINATOR => Answer::truth(
                data.map(|data| data.opcode)
                    .is_some_and(Opcode::is_terminator),
            ),
            Property::IS_PAD => Answer::truth(
                data.map(|data| data.opcode)
                    .is_some_and(Opcode::is_exception_pad),
            ),
            _ => return Err(unknown_property()),
        })
    }

    pub(crate) fn bundles(&self, call: Handle) -> Result<&[Bundle]> {
        let (function, call) = self.decode(call)?.to_inst()?;
        let (tables, body) = (self.tables(), self.body(function)?);
        let mut rest = &body.operands(call)[body.call_args(tables, call).len()..];
        let bundles = tables
            .details(body.inst(call).details)
            .bundles
            .iter()
            .map(|bundle| {
                let operands;
                (operands, rest) = rest.split_at(bundle.len as usize);
                Bundle {
                    tag: Bytes::new(self.views.alloc_slice_copy(tables.bytes(bundle.tag))),
                    operands: HandleList::new(List::Operands(body, operands, 1).handles(self)),
                }
            });
        Ok(self.views.alloc_slice_fill_iter(bundles))
    }

    pub(super) fn expression(&self, entity: Entity) -> Option<&ConstExpr> {
        let Entity::Const(constant) = entity else {
            return None;
        };
        match self.tables().const_kind(constant) {
            ConstKind::Expr(expr) => Some(expr),
            _ => None,
        }
    }

    /// An instruction itself, or the terminator of a block.
    pub(crate) fn terminator_of(&self, entity: Entity) -> Option<(&Body, Inst)> {
        let (body, value) = self.as_local(entity)?;
        Some((
            body,
            value
                .as_inst()
                .or_else(|| body.terminator(value.as_block()?))?,
        ))
    }
}

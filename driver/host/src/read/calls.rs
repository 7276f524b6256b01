//! The call graph. It is read from bodies and use lists, so no edit makes it stale.

use indexmap::IndexSet;
use passmill_abi::Property;
use passmill_ir::{Body, ConstKind, Inst, Opcode, Symbol};

use super::{Answer, unknown_property};
use crate::handle::Entity;
use crate::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(super) fn read_calls(&self, subject: Entity, property: Property) -> Result<Answer<'_>> {
        if let (Entity::Block(function, block), Property::ADDRESS_TAKEN) = (subject, property) {
            return Ok(Answer::truth(
                self.address_of_block(function, block).is_some(),
            ));
        }
        self.module()?;
        let body = self.body_of_function(subject)?;
        let mut calls = body.into_iter().flat_map(|body| {
            body.insts()
                .filter(|&inst| body.opcode(inst).is_call())
                .map(move |call| (body, call))
        });
        let unique = |functions: &mut dyn Iterator<Item = Symbol>| {
            Answer::entities(
                functions
                    .collect::<IndexSet<_>>()
                    .into_iter()
                    .map(Entity::Symbol),
            )
        };
        Ok(match property {
            Property::CALLEES => {
                unique(&mut calls.filter_map(|(body, call)| self.called_function(body, call)))
            }
            Property::CALLERS => {
                let calls = self
                    .uses(subject)?
                    .into_iter()
                    .filter(|&used| self.is_callee_use(used));
                unique(&mut calls.filter_map(|(call, _)| call.owner()))
            }
            Property::CALLS_INDIRECTLY => Answer::truth(calls.any(|(body, call)| {
                let callee = body.callee(call).and_then(|callee| callee.as_const());
                let is_asm = matches!(
                    callee.map(|callee| self.tables().const_kind(callee)),
                    Some(ConstKind::InlineAsm(_))
                );
                !is_asm && self.called_function(body, call).is_none()
            })),
            Property::ADDRESS_TAKEN => {
                let mut uses = self.uses(subject)?.into_iter();
                Answer::truth(
                    uses.any(|used| !self.is_callee_use(used) && !self.only_marks(used.0)),
                )
            }
            _ => return Err(unknown_property()),
        })
    }

    fn called_function(&self, body: &Body, call: Inst) -> Option<Symbol> {
        body.called_symbol(self.tables(), call)
            .filter(|&callee| self.symbol(callee).function().is_some())
    }

    fn is_callee_use(&self, (user, index): (Entity, usize)) -> bool {
        self.as_inst(user).is_some_and(|(body, inst)| {
            body.opcode(inst).is_call() && index + 1 == body.operands(inst).len()
        })
    }

    /// Whether a user is a `blockaddress`, or leads to nothing but `llvm.used` and its like.
    fn only_marks(&self, user: Entity) -> bool {
        let passes_on = || {
            self.uses(user)
                .is_ok_and(|uses| uses.iter().all(|&(outer, _)| self.only_marks(outer)))
        };
        match user {
            Entity::Symbol(list) => matches!(
                self.symbol_name(list),
                Some(b"llvm.used" | b"llvm.compiler.used")
            ),
            Entity::Const(constant) => match self.tables().const_kind(constant) {
                ConstKind::BlockAddress { .. } => true,
                ConstKind::Aggregate(_) => passes_on(),
                ConstKind::Expr(expr) => {
                    matches!(expr.opcode, Opcode::BitCast | Opcode::AddrSpaceCast) && passes_on()
                }
                _ => false,
            },
            _ => false,
        }
    }
}

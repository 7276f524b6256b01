//! Short cuts to the few properties that most calls ask for. Each gives what the property's row
//! would, or `None` to leave the call to it.

use passmill_abi::{Handle, Kind, Property};
use passmill_ir::{Block, ConstKind, Inst, Opcode, TypeKind};
use smallvec::SmallVec;

use super::bodies::predecessors;
use super::{constants, types};
use crate::base::codes;
use crate::base::entity::Entity;
use crate::base::walks::{real_insts, real_uses};
use crate::run::Run;

impl Run<'_> {
    /// Those that need no call.
    #[inline(always)]
    pub(crate) fn quickest_number(&self, subject: Handle, property: Property) -> Option<u64> {
        // Most calls of most passes ask this.
        if property == Property::OPCODE {
            return Some(codes::opcode_number(self.decode_opcode(subject)?).0.into());
        }
        let (body, inst) = self.decode_inst(subject)?;
        Some(match property {
            Property::KIND => Kind::INSTRUCTION.0.into(),
            Property::IS_LIVE => 1,
            Property::OPERANDS => body.operands(inst).len() as u64,
            Property::IS_TERMINATOR => body.opcode(inst).is_terminator().into(),
            Property::CONSTANT_KIND => 0,
            Property::FLAGS if body.inst(inst).flags.is_empty() => 0,
            _ => return None,
        })
    }

    #[inline(always)]
    pub(crate) fn quick_number(&self, subject: Handle, property: Property) -> Option<u64> {
        let tables = self.tables();
        let type_kind = || Some(tables.type_kind(self.decode_live_type(subject)?));
        let const_kind = || Some(tables.const_kind(self.decode_const(subject)?));
        Some(match property {
            Property::IS_USED => {
                let (body, inst) = self.decode_inst(subject)?;
                real_uses(body, inst.into()).next().is_some().into()
            }
            Property::KIND if self.decode_block(subject).is_some() => Kind::BLOCK.0.into(),
            Property::KIND => const_kind().map(|_| Kind::CONSTANT.0)?.into(),
            Property::IS_REACHABLE => {
                let (body, block) = self.decode_block(subject)?;
                self.analyses_of(body)
                    .dominators()
                    .is_reachable(block)
                    .into()
            }
            Property::IN_IRREDUCIBLE_CYCLE => {
                let (body, block) = self.decode_block(subject)?;
                let analyses = self.analyses_of(body);
                analyses.loops().is_in_irreducible_cycle(block).into()
            }
            Property::TYPE_KIND => types::kind_number(type_kind()?).0.into(),
            Property::BIT_WIDTH => match type_kind()? {
                &TypeKind::Int(width) => width.into(),
                _ => return None,
            },
            Property::CONSTANT_KIND => constants::kind_number(const_kind()?).0.into(),
            Property::INTEGER => match const_kind()? {
                &ConstKind::Int(word) => word,
                _ => return None,
            },
            _ => return None,
        })
    }

    #[inline(always)]
    pub(crate) fn quick_handle(&self, subject: Handle, property: Property) -> Option<Handle> {
        let of_type = |ty| self.encode(Entity::Type(ty));
        if let Some((body, inst)) = self.decode_inst(subject) {
            let data = body.inst(inst);
            return Some(match property {
                Property::TYPE => of_type(data.ty),
                Property::STORED_TYPE => data.stored_type.map_or(Handle::NULL, of_type),
                Property::PARENT => {
                    self.encode(Entity::Block(body.function(), body.inst_block(inst)?))
                }
                _ => return None,
            });
        } else if property == Property::TYPE {
            return Some(of_type(
                self.tables().const_type(self.decode_const(subject)?),
            ));
        }
        let (body, block) = self.decode_block(subject)?;
        let of_block = |block: Option<Block>| {
            self.encode_optional(block.map(|block| Entity::Block(body.function(), block)))
        };
        let found = match property {
            Property::DOMINATOR => {
                let analyses = self.analyses_of(body);
                return Some(of_block(analyses.dominators().immediate_dominator(block)));
            }
            Property::LOOP => {
                let analyses = self.analyses_of(body);
                let loops = analyses.loops();
                return Some(of_block(loops.innermost(block).map(|it| loops.header(it))));
            }
            Property::TERMINATOR => body.terminator(block)?,
            Property::FIRST => (body.first_inst(block))
                .filter(|&first| !body.is_debug_marker(self.tables(), first))?,
            _ => return None,
        };
        Some(self.encode(Entity::Inst(body.function(), found)))
    }

    #[inline(always)]
    pub(crate) fn quick_item(
        &self,
        subject: Handle,
        property: Property,
        index: u64,
    ) -> Option<Handle> {
        let (body, inst) = self
            .decode_inst(subject)
            .filter(|_| property == Property::OPERANDS)?;
        let operand = body.operands(inst).get(usize::try_from(index).ok()?)?;
        Some(self.encode_operand(body, *operand))
    }

    #[inline(always)]
    pub(crate) fn quick_list(&self, subject: Handle, property: Property) -> Option<&[Handle]> {
        if let Some((body, inst)) = self.decode_inst(subject) {
            let operands = match (property, body.opcode(inst), body.operands(inst)) {
                (Property::OPERANDS, _, all) | (Property::SUCCESSORS, Opcode::Br, all @ [_]) => all,
                (Property::SUCCESSORS, Opcode::Br, [_, rest @ ..]) => rest,
                _ => return None,
            };
            let handles = (operands.iter()).map(|&operand| self.encode_operand(body, operand));
            return Some(self.views.alloc_slice_fill_iter(handles));
        }
        let (body, block) = self.decode_block(subject)?;
        let (function, insts) = (body.function(), real_insts(self.tables(), body, block));
        let of_block = |block| self.encode(Entity::Block(function, block));
        let of_inst = |inst| self.encode(Entity::Inst(function, inst));
        let is_phi = |&inst: &Inst| body.opcode(inst) == Opcode::Phi;
        Some(match property {
            Property::PREDECESSORS => self.view(predecessors(body, block).map(of_block)),
            Property::SUCCESSORS if body.opcode(body.terminator(block)?) == Opcode::Br => {
                self.view(body.successors(block).map(of_block))
            }
            Property::DOMINATED => {
                let analyses = self.analyses_of(body);
                self.view(
                    analyses
                        .dominators()
                        .children(block)
                        .iter()
                        .copied()
                        .map(of_block),
                )
            }
            Property::INSTRUCTIONS => self.view(insts.map(of_inst)),
            Property::PHIS => self.view(insts.take_while(is_phi).map(of_inst)),
            _ => return None,
        })
    }

    #[inline(always)]
    fn view(&self, handles: impl Iterator<Item = Handle>) -> &[Handle] {
        let mut all = SmallVec::<[Handle; 32]>::new();
        handles.for_each(|handle| all.push(handle));
        self.views.alloc_slice_copy(&all)
    }
}

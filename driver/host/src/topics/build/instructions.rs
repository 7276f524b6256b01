//! Making instructions and blocks.

use passmill_abi::{Handle, Place};
use passmill_ir::{
    Align, AtomicOrdering, Body, ConstKind, DebugFormat, DiField, DiKind, InsertPoint, InstData,
    Md, MdField, MdNode, Opcode, RmwOp, Type,
};

use super::OperationParts;
use crate::base::checks::{check_name, indices};
use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::base::{codes, shape};
use crate::run::Run;

/// How many instructions on each side are searched for a debug location. With no bound, filling
/// a block that has none would take quadratic time.
const LOCATION_REACH: usize = 32;

impl Run<'_> {
    pub(crate) fn make_instruction(
        &mut self,
        parts: &OperationParts<'_>,
        name: &[u8],
        place: Place,
    ) -> Result<Handle> {
        check_name(name)?;
        let (function, point) = self.inst_place(place)?;
        let (mut data, entities) = self.operation(parts)?;
        self.apply_defaults(&mut data, &entities)?;
        data.debug_loc = self.inherited_location(self.body(function)?, point, data.opcode);
        let operands = self.make_operands(function, &entities)?;
        let (tables, body) = self.body_mut(function)?;
        data.ty = match body.result_type(tables, &data, &operands) {
            Ok(ty) => ty,
            Err(error) => {
                return self
                    .release_wrappers(function, &operands)
                    .and(Err(error.into()));
            }
        };
        let inst = body.create_inst(data, &operands);
        body.insert_inst(inst, point);
        if data.ty != Type::VOID {
            body.set_name(inst, name);
        }
        Ok(self.encode(Entity::Inst(function, inst)))
    }

    pub(crate) fn make_block(&mut self, name: &[u8], place: Place) -> Result<Handle> {
        check_name(name)?;
        let (function, before) = self.block_place(place)?;
        let body = self.define(function)?.1;
        let block = body.create_block();
        body.insert_block(block, before);
        body.set_name(block, name);
        Ok(self.encode(Entity::Block(function, block)))
    }

    /// What an instruction and a constant expression have in common. The type is the stated one.
    pub(super) fn operation(&self, parts: &OperationParts<'_>) -> Result<(InstData, Vec<Entity>)> {
        use Opcode::*;
        let (tables, description) = (self.tables(), parts.description);
        let operands = self.decode_all(parts.operands)?;
        let opcode = codes::opcode(description.opcode, operands.len())?;
        let mut data = InstData::new(opcode, Type::VOID);
        data.flags = codes::flags(opcode, description.flags, self.tables().dialect)?;
        data.predicate = codes::predicate(opcode, description.predicate)?;
        shape::check(tables, &data, &operands)?;

        let result_type = || self.decode_optional_type(description.result_type);
        let stored_type = || self.decode_optional_type(description.stored_type);
        if opcode.is_cast() || matches!(opcode, Load | Phi | VaArg | LandingPad) {
            data.ty = result_type()?
                .or_refuse(format_args!("`{}` needs a result type", opcode.keyword()))?;
            let is_value = !matches!(data.ty, Type::VOID | Type::LABEL | Type::METADATA)
                && tables.signature(data.ty).is_none();
            require!(
                is_value,
                "`{}` cannot have a result of this type",
                opcode.keyword()
            );
        }
        match opcode {
            Alloca | GetElementPtr => {
                data.stored_type = Some(
                    stored_type()?
                        .or_refuse(format_args!("`{}` needs a stored type", opcode.keyword()))?,
                );
            }
            Call | Invoke | CallBr => {
                let own = operands
                    .last()
                    .and_then(|&callee| self.signature_of_callee(callee));
                data.stored_type = Some(
                    stored_type()?
                        .or(own)
                        .or_refuse("an indirect call needs a function type")?,
                );
            }
            ExtractValue | InsertValue => {
                let indices = indices(parts.numbers)?;
                tables.aggregate_indexed_type(self.type_of(operands[0])?, &indices)?;
                data.details =
                    tables.edit_details(data.details, |details| details.indices = indices);
            }
            _ => {}
        }
        if opcode == Alloca {
            let stack = self
                .layout
                .as_ref()
                .map_or(0, |layout| layout.alloca_address_space());
            data.ty = result_type()?.unwrap_or_else(|| tables.pointer_to(Type::I8, stack));
        }
        Ok((data, operands))
    }

    fn signature_of_callee(&self, callee: Entity) -> Option<Type> {
        match callee {
            Entity::Symbol(symbol) => Some(self.symbol(symbol).value_type),
            Entity::Const(constant) => match self.tables().const_kind(constant) {
                ConstKind::InlineAsm(asm) => Some(asm.function_type),
                _ => None,
            },
            _ => None,
        }
    }

    /// Fills in what a description cannot say.
    fn apply_defaults(&self, data: &mut InstData, operands: &[Entity]) -> Result<()> {
        use Opcode::*;
        let tables = self.tables();
        let is_stated = tables
            .header
            .data_layout
            .as_ref()
            .is_some_and(|text| !text.is_empty());
        let layout = self.layout.as_deref().filter(|_| is_stated);
        let natural = |ty| layout?.certain_align(tables, ty);
        match data.opcode {
            Alloca => {
                data.align = layout
                    .zip(data.stored_type)
                    .and_then(|(layout, ty)| layout.preferred_align(tables, ty))
            }
            Load => data.align = natural(data.ty),
            Store => data.align = natural(self.type_of(operands[0])?),
            CmpXchg | AtomicRmw => {
                let ty = self.type_of(operands[1])?;
                let size = layout.and_then(|layout| layout.store_size(tables, ty)?.fixed());
                data.align = size.and_then(Align::from_bytes);
            }
            Call | Invoke | CallBr => {
                let callee = operands
                    .last()
                    .and_then(|callee| self.symbol(callee.as_symbol()?).function());
                if let Some(callee) = callee {
                    data.details = tables.edit_details(data.details, |details| {
                        details.calling_conv = callee.calling_conv
                    });
                }
            }
            opcode if opcode.is_debug_record() => require!(
                tables.dialect.debug_format == DebugFormat::Records,
                "the module has calls of `llvm.dbg.*`, not debug records"
            ),
            _ => {}
        }
        data.ordering =
            matches!(data.opcode, Fence | CmpXchg | AtomicRmw).then_some(AtomicOrdering::SeqCst);
        data.failure_ordering = (data.opcode == CmpXchg).then_some(AtomicOrdering::SeqCst);
        data.rmw_op = (data.opcode == AtomicRmw).then_some(RmwOp::Xchg);
        Ok(())
    }

    fn inherited_location(
        &self,
        body: &Body,
        point: InsertPoint,
        opcode: Opcode,
    ) -> Option<MdNode> {
        let (previous, next) = match point {
            InsertPoint::Before(next) => (body.prev_inst(next), Some(next)),
            InsertPoint::After(previous) => (Some(previous), body.next_inst(previous)),
            InsertPoint::Start(block) => (None, body.first_inst(block)),
            InsertPoint::End(block) => (body.last_inst(block), None),
        };
        let subprogram = self.symbol_debug_node(body.function())?;
        let mut sides = [previous, next];
        let order = if matches!(point, InsertPoint::Before(_)) {
            [1, 0]
        } else {
            [0, 1]
        };
        let nearest = order
            .into_iter()
            .cycle()
            .take(2 * LOCATION_REACH)
            .find_map(|side| {
                let inst = sides[side]?;
                sides[side] = if side == 0 {
                    body.prev_inst(inst)
                } else {
                    body.next_inst(inst)
                };
                // A marker's location is that of a variable's declaration, not of code.
                body.inst(inst)
                    .debug_loc
                    .filter(|_| !body.is_debug_marker(self.tables(), inst))
            });
        nearest.or_else(|| {
            let fields = [
                MdField::new(DiField::Line, Md::Int(0)),
                MdField::new(DiField::Scope, Md::Node(subprogram)),
            ];
            let needs_one = opcode.is_call() || opcode.is_debug_record();
            needs_one.then(|| self.tables().intern_md_node(DiKind::Location, &fields))
        })
    }
}

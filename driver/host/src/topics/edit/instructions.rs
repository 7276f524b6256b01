//! Setting the properties of an instruction.

use passmill_abi::{self as abi, Property};
use passmill_ir::{AtomicOrdering, DetailsData, Inst, InstData, Opcode, RmwOp, Symbol, Type};

use super::{REQUIRED, Setting, not_settable};
use crate::base::checks::indices;
use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::base::{codes, shape};
use crate::run::Run;

impl Run<'_> {
    pub(super) fn set_of_instruction(
        &mut self,
        function: Symbol,
        inst: Inst,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        let (tables, body) = (self.tables(), self.body(function)?);
        let (mut data, operands) = (*body.inst(inst), body.operands(inst));
        match property {
            Property::OPERANDS => return self.set_operands(function, inst, data, setting.list()?),
            Property::ARGUMENTS if data.opcode.is_call() => {
                return self.set_arguments(function, inst, setting.list()?);
            }
            Property::CALLEE if data.opcode.is_call() => {
                let callee = setting.handle()?.or_refuse(REQUIRED)?;
                return self.set_operand(function, inst, operands.len() - 1, callee);
            }
            _ => self.set_field(&mut data, property, setting)?,
        }
        shape::check_count(tables, &data, operands.len())?;
        if matches!(property, Property::STORED_TYPE | Property::INDICES) {
            data.ty = body.result_type(tables, &data, operands)?;
            let loses_result = data.ty == Type::VOID && body.inst(inst).ty != Type::VOID;
            require!(
                !loses_result || !body.has_uses(inst),
                "the call's result is still in use"
            );
        }
        self.store_inst(function, inst, data)
    }

    fn set_field(
        &self,
        data: &mut InstData,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        use Opcode::*;
        let (tables, opcode, details) = (self.tables(), data.opcode, data.details);
        let edit = |edit: &dyn Fn(&mut DetailsData)| tables.edit_details(details, edit);
        let ordering = || setting.keyword(AtomicOrdering::from_keyword);
        match (property, opcode) {
            (Property::STORED_TYPE, Alloca | GetElementPtr | Call | Invoke | CallBr) => {
                data.stored_type = Some(setting.handle()?.or_refuse(REQUIRED)?.to_type()?);
            }
            (Property::ALIGNMENT, Alloca | Load | Store | CmpXchg | AtomicRmw) => {
                data.align = setting.alignment()?
            }
            (Property::FLAGS, _) => {
                let bits = abi::Flags(setting.number()?);
                if bits != codes::flag_bits(data.flags) {
                    data.flags = codes::flags(opcode, bits, self.tables().dialect)?;
                }
            }
            (Property::PREDICATE, ICmp | FCmp) => {
                data.predicate = codes::predicate(opcode, abi::Predicate(setting.small_number()?))?;
            }
            (Property::INDICES, ExtractValue | InsertValue) => {
                let indices = indices(setting.numbers()?)?;
                data.details = edit(&|details| details.indices = indices.clone());
            }
            (Property::ORDERING, Load | Store) => data.ordering = ordering()?,
            (Property::ORDERING, Fence | CmpXchg | AtomicRmw) => {
                data.ordering = Some(ordering()?.or_refuse(REQUIRED)?)
            }
            (Property::FAILURE_ORDERING, CmpXchg) => {
                data.failure_ordering = Some(ordering()?.or_refuse(REQUIRED)?)
            }
            (Property::SYNC_SCOPE, Load | Store | Fence | CmpXchg | AtomicRmw) => {
                let scope = setting.string(self)?;
                data.details = edit(&|details| details.sync_scope = scope);
            }
            (Property::ATOMIC_OPERATION, AtomicRmw) => {
                data.rmw_op = Some(setting.keyword(RmwOp::from_keyword)?.or_refuse(REQUIRED)?);
            }
            (Property::CALLING_CONVENTION, Call | Invoke | CallBr) => {
                let spelling = codes::convention(tables, setting.text()?)?;
                data.details = edit(&|details| details.calling_conv = spelling);
            }
            (Property::DEBUG_LOCATION, _) => {
                data.debug_loc = setting.handle()?.map(Entity::to_node).transpose()?
            }
            (Property::RECORD_NAME, _) if opcode.is_debug_record() => {
                let record =
                    |name| Opcode::from_keyword(name).filter(|opcode| opcode.is_debug_record());
                data.opcode = setting.keyword(record)?.or_refuse(REQUIRED)?;
            }
            _ => return Err(not_settable(format_args!("`{}`", opcode.keyword()))),
        }
        Ok(())
    }
}

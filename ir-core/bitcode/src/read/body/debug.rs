//! Metadata as an operand, locations, and debug records.

use passmill_ir::{Inst, InstData, Md, MdNode, Opcode, Type, Value};
use smallvec::SmallVec;

use super::BodyReader;
use crate::read::bitstream::Fields;
use crate::read::error::{Error, Result};
use crate::read::limits::MAX_LIST_LEN;
use crate::read::metadata::{Operand, Wrapped, as_metadata};

impl BodyReader<'_> {
    /// The operand for the metadata with this number.
    pub(super) fn metadata_operand(&mut self, number: u64) -> Result<Value> {
        match self.metadata.get(number)? {
            Operand::Md(metadata) => Value::metadata(metadata).ok_or_else(|| no_operand(number)),
            Operand::Local(local) => {
                let value = self.unwrapped(local)?;
                self.wrap(value)
            }
            Operand::List(list) => {
                ensure!(
                    list.len() <= MAX_LIST_LEN,
                    "a DIArgList can have at most {MAX_LIST_LEN} values"
                );
                let list = SmallVec::<[Wrapped; 4]>::from_slice(list);
                let values = list.iter().map(|&wrapped| self.unwrapped(wrapped));
                let values: SmallVec<[Value; 4]> = values.collect::<Result<_>>()?;
                self.check_size()?;
                let data = InstData::new(Opcode::ArgList, Type::METADATA);
                Ok(self.builder.wrapper(data, &values))
            }
        }
    }

    #[inline(always)]
    fn unwrapped(&mut self, wrapped: Wrapped) -> Result<Value> {
        match wrapped {
            Wrapped::Const(constant) => Ok(constant.into()),
            Wrapped::Local { ty, number } => self.numbered(number, ty),
        }
    }

    /// `metadata T value`
    #[inline(always)]
    fn wrap(&mut self, value: Value) -> Result<Value> {
        let constant = value.as_const().map(|it| as_metadata(self.tables, it));
        let constant = constant.transpose()?.and_then(Value::metadata);
        self.check_size()?;
        let data = InstData::new(Opcode::LocalMetadata, Type::METADATA);
        Ok(constant.unwrap_or_else(|| self.builder.wrapper(data, &[value])))
    }

    #[inline(always)]
    fn node(&self, number: u64) -> Result<MdNode> {
        match self.metadata.get(number)? {
            Operand::Md(Md::Node(node)) => Ok(node),
            _ => Err(Error::new(format_args!("metadata {number} must be a node"))),
        }
    }

    /// The last instruction, unless it was dropped.
    #[inline(always)]
    fn last_inst(&self) -> Result<Option<Inst>> {
        let last = self.insts.last().copied();
        last.ok_or_else(|| Error::new("debug info comes before any instruction"))
    }

    #[inline(always)]
    pub(super) fn location(&mut self, fields: &[u64]) -> Result<()> {
        if !self.context.is_before_7 {
            self.last_location = self.metadata.location(fields)?;
        }
        self.set_location()
    }

    #[inline(always)]
    pub(super) fn set_location(&mut self) -> Result<()> {
        if let Some(inst) = self.last_inst()? {
            self.builder.set_location(inst, self.last_location);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn simple_debug_value(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [location, variable, expression] = fields.array()?;
        let value = self.typed(fields)?.value;
        let operands = [
            self.wrap(value)?,
            self.node(variable)?.into(),
            self.node(expression)?.into(),
        ];
        self.add_record(Opcode::DbgValue, location, &operands)
    }

    pub(super) fn debug_record(&mut self, opcode: Opcode, fields: &mut Fields<'_>) -> Result<()> {
        let location = fields.next()?;
        // Where each operand is among the fields.
        let positions: &[usize] = match opcode {
            Opcode::DbgLabel => &[0],
            Opcode::DbgAssign => &[2, 0, 1, 3, 5, 4],
            _ => &[2, 0, 1],
        };
        let numbers = fields.take(positions.len() as u64)?;
        let mut operands = SmallVec::<[Value; 6]>::new();
        for &position in positions {
            // Only the location and the address may be values.
            operands.push(match position {
                2 | 5 => self.metadata_operand(numbers[position])?,
                _ => self.node(numbers[position])?.into(),
            });
        }
        self.add_record(opcode, location, &operands)
    }

    /// A record follows the instruction that it stands in front of.
    #[inline(always)]
    fn add_record(&mut self, opcode: Opcode, location: u64, operands: &[Value]) -> Result<()> {
        let mut data = InstData::new(opcode, Type::VOID);
        data.debug_loc = Some(self.node(location)?);
        self.check_size()?;
        if let Some(next) = self.last_inst()? {
            self.builder.insert_record(data, operands, next);
            self.has_debug_records = true;
        }
        Ok(())
    }
}

#[cold]
fn no_operand(number: u64) -> Error {
    Error::new(format_args!("metadata {number} cannot be an operand"))
}

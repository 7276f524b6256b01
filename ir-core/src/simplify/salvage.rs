//! Describing a variable by the operands of an instruction that is about to be erased.

use smallvec::{SmallVec, smallvec};

use crate::data_layout::OutputLayout;
use crate::facts::Code;
use crate::schema::debug::DiConstant;
use crate::{
    AttrList, Body, DiKind, Inst, InstData, Md, MdField, Opcode, Tables, Type, Use, Value,
};

/// A description stops growing at this many instructions, elements or values.
const MOST_STEPS: usize = 32;
const MOST_ELEMENTS: usize = 128;
const MOST_VALUES: usize = 8;

/// Rewrites the debug markers that mention `inst` to compute its result from values that stay.
/// Those for which DWARF has no way are left, and become `undef` when it is erased.
pub fn salvage_debug_values(
    tables: &Tables,
    layout: Option<&OutputLayout>,
    body: &mut Body,
    inst: Inst,
    is_doomed: &dyn Fn(&Body, Inst) -> bool,
) {
    let wrappers = body
        .uses(inst)
        .filter(|it| body.opcode(it.user).is_metadata_wrapper());
    let places: SmallVec<[Use; 4]> = wrappers.flat_map(|it| body.uses(it.user)).collect();
    for Use {
        user: marker,
        index,
    } in places
    {
        let code = Code {
            tables,
            body,
            attrs: AttrList::EMPTY,
            layout,
        };
        let salvaged = Description::of(code, marker, index).and_then(|it| it.without(is_doomed));
        let Some(Description {
            values,
            is_list,
            elements,
            position,
            ..
        }) = salvaged
        else {
            continue;
        };
        let fields: Vec<_> = elements.into_iter().map(MdField::unnamed).collect();
        let expression = tables.intern_md_node(DiKind::Expression, &fields);
        let opcode = if is_list {
            Opcode::ArgList
        } else {
            Opcode::LocalMetadata
        };
        let old = body.operands(marker)[index].as_inst();
        let new = body.create_inst(InstData::new(opcode, Type::METADATA), &values);
        body.set_operand(marker, index, new.into());
        body.set_operand(marker, position, expression.into());
        if let Some(old) = old.filter(|&old| !body.has_uses(old)) {
            body.erase_inst(tables, old);
        }
    }
}

/// Some values and a DWARF expression over them.
struct Description<'a> {
    code: Code<'a>,
    values: SmallVec<[Value; 2]>,
    /// Whether the expression names its values by `DW_OP_LLVM_arg`. If not, it starts with the one.
    is_list: bool,
    may_be_list: bool,
    /// Whether it gives the variable's address rather than its value.
    is_address: bool,
    elements: Vec<Md>,
    /// Which operand of the marker the expression is.
    position: usize,
}

impl<'a> Description<'a> {
    fn of(code: Code<'a>, marker: Inst, index: usize) -> Option<Self> {
        let Code { tables, body, .. } = code;
        let kind = match body.called_symbol(tables, marker) {
            Some(callee) => tables
                .symbol_name_bytes(callee)
                .strip_prefix(b"llvm.dbg.")?,
            None => body
                .opcode(marker)
                .keyword()
                .as_bytes()
                .strip_prefix(b"dbg_")?,
        };
        let (position, is_address) = match (kind, index) {
            (b"value" | b"assign", 0) => (2, false),
            (b"declare" | b"addr", 0) => (2, true),
            (b"assign", 4) => (5, true),
            _ => return None,
        };
        let wrapper = body.as_metadata_wrapper(body.operands(marker)[index])?;
        let expression = tables.md_node(body.operands(marker).get(position)?.as_md_node()?);
        expression.is(DiKind::Expression).then(|| Self {
            code,
            values: body.operands(wrapper).into(),
            is_list: body.opcode(wrapper) == Opcode::ArgList,
            may_be_list: kind == b"value",
            is_address,
            elements: expression.operands().collect(),
            position,
        })
    }

    fn without(mut self, is_doomed: &dyn Fn(&Body, Inst) -> bool) -> Option<Self> {
        let body = self.code.body;
        for _ in 0..MOST_STEPS {
            let insts = self.values.iter().map(|value| value.as_inst());
            let mut doomed = insts
                .enumerate()
                .filter_map(|(slot, inst)| Some((slot, inst?)));
            let Some((slot, inst)) = doomed.find(|&(_, inst)| is_doomed(body, inst)) else {
                return Some(self);
            };
            let (source, steps) = self.steps_of(inst)?;
            self.values[slot] = Some(source).filter(|it| it.is_local())?;
            if !steps.is_empty() {
                self.insert(slot, &steps)?;
            }
        }
        None
    }

    /// An operand of `inst`, and the operations that make its result of that.
    fn steps_of(&mut self, inst: Inst) -> Option<(Value, Vec<Md>)> {
        use Opcode::*;
        let code = self.code;
        let (data, operands) = (code.body.inst(inst), code.body.operands(inst));
        let source = *operands.first()?;
        let bits = |ty| match code.tables.address_space(ty) {
            Some(space) => code.stable(|layout| Some(layout.pointer_bits(space))),
            None => code.tables.int_width(ty).filter(|&bits| bits <= 64),
        };
        let (from, to) = (bits(code.ty(source))?, bits(data.ty)?);
        let number = operands.get(1).and_then(|&it| code.number(it));
        let steps = match (data.opcode, number) {
            (BitCast | PtrToInt | IntToPtr, _) if from == to => Vec::new(),
            (GetElementPtr, _) => return self.steps_of_gep(inst),
            _ if self.is_address => return None,
            (Trunc | ZExt | SExt, _) => {
                let encoding = if data.opcode == SExt {
                    "DW_ATE_signed"
                } else {
                    "DW_ATE_unsigned"
                };
                let (convert, encoding) = (self.operation("LLVM_convert")?, named(encoding)?);
                vec![
                    convert,
                    Md::Int(from),
                    encoding,
                    convert,
                    Md::Int(to),
                    encoding,
                ]
            }
            (Add, Some(number)) => self.offset(number)?,
            (Sub, Some(number)) => self.offset(number.wrapping_neg())?,
            (opcode, _) => {
                // A debugger computes in its own word, whose high bits are unknown. Only the low
                // bits of these do not depend on them.
                let name = match opcode {
                    Add => "plus",
                    Sub => "minus",
                    Mul => "mul",
                    And => "and",
                    Or => "or",
                    Xor => "xor",
                    Shl if number.is_some() => "shl",
                    LShr if to == 64 => "shr",
                    AShr if to == 64 => "shra",
                    _ => return None,
                };
                let [push, operand] = self.push(*operands.get(1)?)?;
                vec![push, operand, self.operation(name)?]
            }
        };
        Some((source, steps))
    }

    fn steps_of_gep(&mut self, gep: Inst) -> Option<(Value, Vec<Md>)> {
        let code = self.code;
        let (base, offset, terms) = code.parts_of_gep(gep)?;
        let mut steps = self.offset(offset)?;
        let space = code.tables.address_space(code.ty(base))?;
        for (index, scale) in terms {
            let width = code.tables.int_width(code.ty(index))?;
            steps.extend(self.push(index)?);
            let wanted = code.stable(|layout| Some(layout.index_bits(space)))?;
            if width < wanted {
                let (convert, signed) = (self.operation("LLVM_convert")?, named("DW_ATE_signed")?);
                steps.extend([
                    convert,
                    Md::Int(width),
                    signed,
                    convert,
                    Md::Int(wanted),
                    signed,
                ]);
            }
            steps.extend([
                self.operation("constu")?,
                code.tables.md_integer(scale as u64),
            ]);
            steps.extend([self.operation("mul")?, self.operation("plus")?]);
        }
        Some((base, steps))
    }

    fn offset(&self, bytes: i64) -> Option<Vec<Md>> {
        let amount = self.code.tables.md_integer(bytes.unsigned_abs());
        Some(match bytes {
            0 => Vec::new(),
            1.. => vec![self.operation("plus_uconst")?, amount],
            _ => vec![self.operation("constu")?, amount, self.operation("minus")?],
        })
    }

    /// The operation that pushes a second value.
    fn push(&mut self, value: Value) -> Option<[Md; 2]> {
        if let Some(number) = self.code.number(value) {
            return Some([
                self.operation("constu")?,
                self.code.tables.md_integer(number as u64),
            ]);
        }
        let argument = self.operation("LLVM_arg")?;
        if !self.may_be_list || !value.is_local() || self.values.len() >= MOST_VALUES {
            return None;
        } else if !std::mem::replace(&mut self.is_list, true) {
            self.elements.splice(..0, [argument, Md::Int(0)]);
        }
        self.values.push(value);
        Some([argument, Md::Int(self.values.len() as u32 - 1)])
    }

    /// Applies `steps` to the value in `slot` wherever the expression uses it.
    fn insert(&mut self, slot: usize, steps: &[Md]) -> Option<()> {
        let mut operations: SmallVec<[(&str, &[Md]); 8]> = smallvec![];
        let mut rest = &self.elements[..];
        while let Some(&first) = rest.first() {
            let Md::Named(name) = first else { return None };
            let operation = rest.split_off(..1 + name.operation()?.arguments.len())?;
            operations.push((name.name().strip_prefix("DW_OP_")?, operation));
        }
        let fragment = operations
            .last()
            .filter(|it| it.0 == "LLVM_fragment")
            .map(|it| it.1);
        operations.truncate(operations.len() - usize::from(fragment.is_some()));
        let is_special = |name: &str| name.contains("entry_value") || name.contains("implicit");
        // Any other expression without `stack_value` gives the variable's address.
        let becomes_computed = match operations[..] {
            _ if operations.iter().any(|it| is_special(it.0)) => return None,
            _ if !self.is_list && operations.iter().any(|it| it.0 == "LLVM_arg") => return None,
            [] | [("LLVM_arg", _)] | [.., ("deref", _)] => !self.is_address,
            _ => false,
        };

        let mut elements = if self.is_list {
            Vec::new()
        } else {
            steps.to_vec()
        };
        for (name, operation) in operations {
            elements.extend(operation);
            if name == "LLVM_arg" && self.code.tables.md_number(operation[1]) == Some(slot as i128)
            {
                elements.extend(steps);
            }
        }
        if becomes_computed {
            elements.push(self.operation("stack_value")?);
        }
        elements.extend(fragment.unwrap_or_default());
        self.elements = elements;
        (self.elements.len() <= MOST_ELEMENTS).then_some(())
    }

    /// An operation, if the module's LLVM has it.
    fn operation(&self, name: &str) -> Option<Md> {
        let constant = DiConstant::from_name(&[b"DW_OP_", name.as_bytes()].concat())?;
        let is_read = self
            .code
            .tables
            .dialect
            .all_read(constant.operation()?.versions);
        is_read.then_some(Md::Named(constant))
    }
}

fn named(name: &str) -> Option<Md> {
    DiConstant::from_name(name.as_bytes()).map(Md::Named)
}

//! The block of constants.

use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::Feature;
use passmill_ir::{
    Block, Const, ConstExpr, ConstKind, Flags, FloatKind, InRange, InlineAsm, Opcode, Symbol, Type,
    TypeKind,
};
use rustc_hash::FxHashMap;

use super::bits::Operand::{Char6Array, Fixed, FixedArray, Vbr, VbrArray};
use super::bits::{Abbreviation, BitWriter, is_char6, signed};
use super::error::{Result, WriteError};
use super::numbering::{Numbering, is_data};
use crate::codes::{block, constant};

const SET_TYPE: Abbreviation<'_> = Abbreviation::new(0, constant::SET_TYPE, &[Vbr(6)]);
const NULL: Abbreviation<'_> = Abbreviation::new(1, constant::NULL, &[]);
const INTEGER: Abbreviation<'_> = Abbreviation::new(2, constant::INTEGER, &[Vbr(8)]);
const STRING: Abbreviation<'_> = Abbreviation::new(3, constant::STRING, &[FixedArray(8)]);
const C_STRING: Abbreviation<'_> = Abbreviation::new(4, constant::C_STRING, &[FixedArray(7)]);
const CHAR6_STRING: Abbreviation<'_> = Abbreviation::new(5, constant::C_STRING, &[Char6Array]);
const CAST: Abbreviation<'_> = Abbreviation::new(6, constant::CAST, &[Fixed(4), Vbr(6), Vbr(8)]);
const WIDE_DATA: Abbreviation<'_> = Abbreviation::new(7, constant::DATA, &[VbrArray(17)]);
const FIXED: [Abbreviation<'_>; 8] = [
    SET_TYPE,
    NULL,
    INTEGER,
    STRING,
    C_STRING,
    CHAR6_STRING,
    CAST,
    WIDE_DATA,
];

pub(super) fn write(numbering: &Numbering<'_>, out: &mut BitWriter) -> Result {
    let constants = &numbering.constants;
    let (aliasees, rest) = constants
        .order
        .split_at(constants.aliasee_count.unwrap_or(0));
    if constants.aliasee_count.is_some() {
        write_block(numbering, aliasees, out)?;
    }
    write_block(numbering, rest, out)
}

fn write_block(numbering: &Numbering<'_>, constants: &[Const], out: &mut BitWriter) -> Result {
    let open = out.enter(block::CONSTANTS, 4);
    let members = [FixedArray((numbering.value_count() + 1).ilog2() + 1)];
    let aggregate = Abbreviation::new(FIXED.len() as u32, constant::AGGREGATE, &members);
    out.define_all(&FIXED);
    out.define(&aggregate);
    let mut writer = ConstantWriter {
        numbering,
        out,
        aggregate,
        fields: Vec::new(),
        block_numbers: FxHashMap::default(),
    };
    let mut current_type = None;
    for &constant in constants {
        let ty = numbering.tables.const_type(constant);
        if current_type.replace(ty) != Some(ty) {
            writer.out.abbreviated(&SET_TYPE, &[numbering.ty(ty)]);
        }
        writer.constant(constant, ty)?;
    }
    out.end(open);
    Ok(())
}

struct ConstantWriter<'a> {
    numbering: &'a Numbering<'a>,
    out: &'a mut BitWriter,
    aggregate: Abbreviation<'a>,
    fields: Vec<u64>,
    /// Of all the blocks of each function that has one whose address is taken.
    block_numbers: FxHashMap<Symbol, FxHashMap<Block, u64>>,
}

impl ConstantWriter<'_> {
    /// `ty` is the constant's type, or a vector of it.
    fn constant(&mut self, constant: Const, ty: Type) -> Result {
        let Numbering { tables, llvm, .. } = *self.numbering;
        self.fields.clear();
        let code = match *tables.const_kind(constant) {
            ConstKind::Int(0)
            | ConstKind::Float([0, 0])
            | ConstKind::Null
            | ConstKind::None
            | ConstKind::Zero => {
                self.out.abbreviated(&NULL, &[]);
                return Ok(());
            }
            ConstKind::Int(_) => {
                let value = tables.const_as_i64(constant).unwrap_or_default();
                self.out.abbreviated(&INTEGER, &[signed(value)]);
                return Ok(());
            }
            ConstKind::Splat(element) => return self.constant(element, ty),
            ConstKind::Bytes(ref bytes) => {
                self.string(bytes);
                return Ok(());
            }
            ConstKind::Aggregate(ref members) => {
                self.aggregate(ty, members);
                return Ok(());
            }
            ConstKind::Expr(ref expr) => return self.expression(ty, expr),
            ConstKind::Byte(bits) => match *tables.const_kind(bits) {
                ConstKind::Int(_) => {
                    (self.fields).extend(tables.const_as_i64(bits).map(signed));
                    constant::BYTE
                }
                _ => {
                    push_wide(
                        &mut self.fields,
                        &tables.const_int_words(bits).unwrap_or_default(),
                    );
                    constant::WIDE_BYTE
                }
            },
            ConstKind::Undef => constant::UNDEF,
            ConstKind::Poison => {
                llvm.require_feature(Feature::Poison)?;
                constant::POISON
            }
            ConstKind::WideInt(_) => {
                push_wide(
                    &mut self.fields,
                    &tables.const_int_words(constant).unwrap_or_default(),
                );
                constant::WIDE_INTEGER
            }
            ConstKind::Float([low, high]) => {
                match tables.float_kind(tables.scalar_type(ty)) {
                    Some(FloatKind::X86Fp80) => {
                        self.fields.extend([high << 48 | low >> 16, low & 0xFFFF])
                    }
                    Some(kind) if kind.bits() > 64 => self.fields.extend([low, high]),
                    _ => self.fields.push(low),
                }
                constant::FLOAT
            }
            ConstKind::BlockAddress { function, block } => {
                self.block_address(function, block)?;
                constant::BLOCK_ADDRESS
            }
            ConstKind::DsoLocalEquivalent(symbol) => {
                llvm.require_feature(Feature::DsoLocalEquivalent)?;
                self.typed(symbol);
                constant::DSO_LOCAL_EQUIVALENT
            }
            ConstKind::NoCfi(symbol) => {
                llvm.require_feature(Feature::NoCfi)?;
                self.typed(symbol);
                constant::NO_CFI
            }
            ConstKind::PtrAuth(ref operands) => {
                let (code, feature) = match operands.len() {
                    4 => (constant::PTRAUTH_OLD, Feature::PtrAuth),
                    _ => (constant::PTRAUTH, Feature::PtrAuthDeactivation),
                };
                llvm.require_feature(feature)?;
                self.values(operands);
                code
            }
            ConstKind::InlineAsm(ref asm) => self.asm(asm)?,
            ConstKind::Symbol(_) => unreachable!("symbols have records of their own"),
        };
        self.out.record(code, &self.fields);
        Ok(())
    }

    fn string(&mut self, bytes: &[u8]) {
        match bytes {
            [] => self.out.abbreviated(&NULL, &[]),
            [text @ .., 0] if !text.is_empty() && is_char6(text) => {
                self.out.abbreviated_with_text(&CHAR6_STRING, &[], text);
            }
            [text @ .., 0] if !text.is_empty() && text.is_ascii() && !text.contains(&0) => {
                self.out.abbreviated_with_text(&C_STRING, &[], text);
            }
            _ => self.out.abbreviated_with_text(&STRING, &[], bytes),
        }
    }

    fn aggregate(&mut self, ty: Type, members: &[Const]) {
        let tables = self.numbering.tables;
        if members.is_empty() {
            // The same value, as LLVM's text reader spells it.
            let code = match tables.type_kind(ty) {
                TypeKind::Array { .. } if self.numbering.llvm.is_at_least(20) => constant::POISON,
                TypeKind::Array { .. } => constant::UNDEF,
                _ => constant::NULL,
            };
            return self.out.record(code, &[]);
        }
        if !is_data(tables, ty, members) {
            self.values(members);
            return self.out.abbreviated(&self.aggregate, &self.fields);
        }
        let bits = members
            .iter()
            .map(|&member| match *tables.const_kind(member) {
                ConstKind::Int(bits) | ConstKind::Float([bits, _]) => bits,
                _ => unreachable!("data is made of numbers"),
            });
        if let TypeKind::Array {
            element: Type::I8, ..
        } = tables.type_kind(ty)
        {
            return self.string(&bits.map(|byte| byte as u8).collect::<Vec<_>>());
        }
        self.fields.extend(bits);
        let size = |chunk: u32| -> u64 {
            let chunks = |field: &u64| (field | 1).ilog2() / (chunk - 1) + 1;
            self.fields
                .iter()
                .map(|field| u64::from(chunks(field) * chunk))
                .sum()
        };
        match size(17) < size(6) {
            true => self.out.abbreviated(&WIDE_DATA, &self.fields),
            false => self.out.record(constant::DATA, &self.fields),
        }
    }

    fn block_address(&mut self, function: Symbol, block: Block) -> Result {
        let numbering = self.numbering;
        let blocks = self.block_numbers.entry(function).or_insert_with(|| {
            let body = numbering.module.bodies.get(function);
            body.iter()
                .flat_map(|body| body.blocks())
                .zip(0..)
                .collect()
        });
        let (Some(number), Some(&block)) = (numbering.symbol(function), blocks.get(&block)) else {
            return Err(WriteError::invalid(
                "it takes the address of a block that is not in it",
            ));
        };
        let ty = numbering.ty(numbering.tables.symbol_type(function));
        self.fields.extend([ty, number.into(), block]);
        Ok(())
    }

    fn asm(&mut self, asm: &InlineAsm) -> Result<u32> {
        let Numbering { tables, llvm, .. } = *self.numbering;
        if asm.flags.contains(passmill_ir::AsmFlags::UNWIND) {
            llvm.require_feature(Feature::UnwindingAssembly)?;
        }
        if llvm.is_at_least(14) {
            self.fields.push(self.numbering.ty(asm.function_type));
        }
        self.fields.push(asm.flags.bits().into());
        for text in [asm.text, asm.constraints].map(|text| tables.bytes(text)) {
            self.fields.push(text.len() as u64);
            self.fields.extend(text.iter().map(|&byte| u64::from(byte)));
        }
        Ok(match llvm.0 {
            ..=12 => constant::ASM_OLD,
            13 => constant::ASM_WITH_UNWIND,
            _ => constant::ASM,
        })
    }

    fn values(&mut self, constants: &[Const]) {
        let numbers = &self.numbering.constants.first_numbers;
        let numbers = constants.iter().map(|&constant| numbers.get(constant));
        self.fields.extend(numbers.map(u64::from));
    }

    fn type_of(&mut self, constant: Const) {
        let ty = self.numbering.tables.const_type(constant);
        self.fields.push(self.numbering.ty(ty));
    }

    fn typed(&mut self, constant: Const) {
        self.type_of(constant);
        self.values(&[constant]);
    }
}

/// Expressions.
impl ConstantWriter<'_> {
    fn expression(&mut self, ty: Type, expr: &ConstExpr) -> Result {
        let Numbering { tables, llvm, .. } = *self.numbering;
        let name = expr.opcode.keyword();
        let versions = expr.opcode.constant_versions();
        llvm.require(versions, format_args!("a constant '{name}'"))?;
        let flags = llvm.flags(expr.opcode, expr.flags)?;
        let operation = expr.opcode.operation().into();
        let code = match (expr.opcode, &*expr.operands) {
            (opcode, &[source]) if opcode.is_cast() => {
                self.fields.push(operation);
                self.typed(source);
                self.out.abbreviated(&CAST, &self.fields);
                return Ok(());
            }
            (opcode, operands @ [_, _]) if opcode.is_binary() => {
                self.fields.push(operation);
                self.values(operands);
                self.fields.extend((flags != 0).then_some(flags));
                constant::BINARY
            }
            (Opcode::FNeg, operands @ [_]) => {
                self.fields.push(operation);
                self.values(operands);
                constant::UNARY
            }
            (Opcode::GetElementPtr, [_, ..]) => self.gep(ty, expr, flags)?,
            (Opcode::Select, operands @ [_, _, _]) => {
                self.values(operands);
                constant::SELECT
            }
            (Opcode::ExtractElement, &[vector, index]) => {
                self.typed(vector);
                self.typed(index);
                constant::EXTRACT_ELEMENT
            }
            (Opcode::InsertElement, &[vector, element, index]) => {
                self.values(&[vector, element]);
                self.typed(index);
                constant::INSERT_ELEMENT
            }
            (Opcode::ShuffleVector, operands @ &[first, _, _]) => {
                let resizes = tables.const_type(first) != ty;
                if resizes {
                    self.type_of(first);
                }
                self.values(operands);
                if resizes {
                    constant::RESIZING_SHUFFLE
                } else {
                    constant::SHUFFLE
                }
            }
            (Opcode::ICmp | Opcode::FCmp, operands @ &[left, _]) => {
                self.type_of(left);
                self.values(operands);
                let predicate = expr.predicate.and_then(|it| it.bitcode(expr.opcode));
                self.fields.extend(predicate.map(u64::from));
                constant::COMPARE
            }
            _ => {
                return Err(WriteError::invalid(format_args!(
                    "a constant '{name}' is malformed"
                )));
            }
        };
        self.out.record(code, &self.fields);
        Ok(())
    }

    fn gep(&mut self, ty: Type, expr: &ConstExpr, flags: u64) -> Result<u32> {
        let Numbering { tables, llvm, .. } = *self.numbering;
        let is_inbounds = expr.flags.contains(Flags::INBOUNDS);
        self.fields
            .extend(expr.stored_type.map(|ty| self.numbering.ty(ty)));
        let code = match expr.in_range {
            Some(InRange::Operand(position)) => {
                llvm.require_feature(Feature::InRangeIndex)?;
                let index = u64::from(position.saturating_sub(1));
                self.fields.push(index << 1 | u64::from(is_inbounds));
                constant::INRANGE_INDEX_GEP
            }
            Some(InRange::Bytes(start, end)) => {
                llvm.require_feature(Feature::InRangeOffsets)?;
                let space = tables.address_space(tables.scalar_type(ty)).unwrap_or(0);
                let layout = DataLayout::of_module(tables, None);
                let width = layout.map_or(64, |layout| layout.index_bits(space));
                self.fields.extend([flags, width.into()]);
                let words = |bound: i64| [bound as u64, (bound >> 63) as u64];
                push_range(&mut self.fields, width, &words(start), &words(end));
                constant::INRANGE_GEP
            }
            None if !(expr.flags - Flags::INBOUNDS).is_empty() => {
                self.fields.push(flags);
                constant::GEP
            }
            None if is_inbounds => constant::INBOUNDS_GEP_OLD,
            None => constant::GEP_OLD,
        };
        expr.operands
            .iter()
            .for_each(|&operand| self.typed(operand));
        Ok(code)
    }
}

/// Adds the words of an integer of more than 64 bits, and says how many they are.
fn push_wide(fields: &mut Vec<u64>, words: &[u64]) -> u64 {
    let count = words.iter().rposition(|&word| word != 0).unwrap_or(0) + 1;
    fields.extend(words[..count].iter().map(|&word| signed(word as i64)));
    count as u64
}

/// Adds the bounds of a range of integers of `width` bits.
pub(super) fn push_range(fields: &mut Vec<u64>, width: u32, start: &[u64], end: &[u64]) {
    if width <= 64 {
        let extend = |word: u64| (word << (64 - width)) as i64 >> (64 - width);
        return fields.extend([start[0], end[0]].map(|word| signed(extend(word))));
    }
    let counts = fields.len();
    fields.push(0);
    fields[counts] = push_wide(fields, start) | push_wide(fields, end) << 32;
}

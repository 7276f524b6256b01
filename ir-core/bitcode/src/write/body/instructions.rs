//! The records of instructions, other than calls.

use passmill_ir::schema::Versions;
use passmill_ir::{AtomicOrdering, Flags, Inst, InstData, Opcode, Type, TypeKind, Value};

use super::BodyWriter;
use crate::codes::{alloca, function};
use crate::write::bits::Operand::{Fixed, Literal, Vbr, VbrArray};
use crate::write::bits::{Abbreviation, Operand, signed};
use crate::write::error::{Result, WriteError};
use crate::write::symbols::alignment;

/// The bits of an abbreviation's number in a function's block.
pub(super) const ID_WIDTH: u32 = 5;

/// How many bits of an `alloca`'s alignment are below its markers.
const LOW_ALIGN_BITS: u32 = 5;

const VALUE: Operand = Vbr(6);
const TYPE: Operand = Vbr(5);
const BLOCK: Operand = Vbr(6);
const ALIGN: Operand = Fixed(3);
const NODE: Operand = Vbr(8);

macro_rules! abbreviations {
    ($($name:ident = $code:ident $operands:tt;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }

        $(pub(super) const $name: Abbreviation<'_> =
            Abbreviation::new(Position::$name as u32, function::$code, &$operands);)*

        pub(super) const ABBREVIATIONS: [Abbreviation<'_>; [$($name),*].len()] = [$($name),*];
    };
}

abbreviations! {
    LOAD = LOAD [VALUE, TYPE, ALIGN, Fixed(1)];
    STORE = STORE [VALUE, VALUE, ALIGN, Fixed(1)];
    GEP = GEP [Fixed(3), TYPE, VbrArray(6)];
    ALLOCA = ALLOCA [TYPE, TYPE, Vbr(8), Fixed(7)];
    UNARY = UNARY [VALUE, Literal(0)];
    FLAGGED_UNARY = UNARY [VALUE, Literal(0), Fixed(8)];
    BINARY = BINARY [VALUE, VALUE, Fixed(4)];
    FLAGGED_BINARY = BINARY [VALUE, VALUE, Fixed(4), Fixed(8)];
    CAST = CAST [VALUE, TYPE, Fixed(4)];
    FLAGGED_CAST = CAST [VALUE, TYPE, Fixed(4), Fixed(9)];
    COMPARE = COMPARE [VALUE, VALUE, Fixed(6)];
    FLAGGED_COMPARE = COMPARE [VALUE, VALUE, Fixed(6), Fixed(8)];
    SELECT = SELECT [VALUE, VALUE, VALUE];
    PHI = PHI [TYPE, VbrArray(6)];
    CALL = CALL [Vbr(6), Fixed(18), VbrArray(6)];
    JUMP = BR [BLOCK];
    BRANCH = BR [BLOCK, BLOCK, VALUE];
    RET_VOID = RET [];
    RET = RET [VALUE];
    UNREACHABLE = UNREACHABLE [];
    SAME_LOCATION = SAME_LOCATION [];
    LOCATION = LOCATION [Vbr(8), Vbr(6), NODE, Vbr(6), Literal(0)];
    ATOM_LOCATION = LOCATION [Vbr(8), Vbr(6), NODE, Vbr(6), Literal(0), Vbr(6), Fixed(3)];
    SIMPLE_VALUE = DEBUG_SIMPLE_VALUE [NODE, NODE, NODE, VALUE];
}

impl BodyWriter<'_> {
    /// The common instructions. An abbreviation stores any fields that fit it, so the type after a
    /// value that is defined later needs no case of its own.
    #[inline]
    pub(super) fn instruction(&mut self, inst: Inst, data: &InstData) -> Result {
        self.fields.clear();
        let is_volatile = data.flags.contains(Flags::VOLATILE);
        match (data.opcode, self.body.operands(inst)) {
            (Opcode::Load, &[pointer]) => {
                self.typed(pointer);
                self.ty(data.ty);
                self.push(alignment(data.align));
                self.push(is_volatile);
                match data.ordering {
                    None => self.emit(&LOAD),
                    Some(_) => self.atomic_access(function::ATOMIC_LOAD, data),
                }
            }
            (Opcode::Store, &[value, pointer]) => {
                self.typed(pointer);
                self.typed(value);
                self.push(alignment(data.align));
                self.push(is_volatile);
                match data.ordering {
                    None => self.emit(&STORE),
                    Some(_) => self.atomic_access(function::ATOMIC_STORE, data),
                }
            }
            (Opcode::GetElementPtr, operands) => {
                let flags = self.flags(data)?;
                self.push(flags);
                self.ty(data.stored_type.ok_or_else(|| malformed(data))?);
                self.all_typed(operands);
                self.emit(&GEP);
            }
            (Opcode::Call, [before @ .., callee]) => self.call(inst, data, before, *callee)?,
            (Opcode::Br, &[destination]) => {
                self.block(destination);
                self.emit(&JUMP);
            }
            (Opcode::Br, &[condition, then, otherwise]) => {
                self.block(then);
                self.block(otherwise);
                self.value(condition);
                self.emit(&BRANCH);
            }
            (Opcode::ICmp | Opcode::FCmp, &[left, right]) => {
                self.typed(left);
                self.value(right);
                let predicate = data.predicate.and_then(|it| it.bitcode(data.opcode));
                self.push(predicate.ok_or_else(|| malformed(data))?);
                self.emit_with_flags(data, &COMPARE, &FLAGGED_COMPARE)?;
            }
            (Opcode::Phi, entries) => {
                self.ty(data.ty);
                for entry in entries.chunks_exact(2) {
                    let distance = i64::from(self.next_value) - i64::from(self.number(entry[0]));
                    self.push(signed(distance));
                    self.block(entry[1]);
                }
                self.emit_with_flags(data, &PHI, &PHI)?;
            }
            (opcode, &[left, right]) if opcode.is_binary() => {
                self.typed(left);
                self.value(right);
                self.push(opcode.operation());
                self.emit_with_flags(data, &BINARY, &FLAGGED_BINARY)?;
            }
            (opcode, &[source]) if opcode.is_cast() => {
                self.require_opcode(opcode)?;
                self.typed(source);
                self.ty(data.ty);
                self.push(opcode.operation());
                self.emit_with_flags(data, &CAST, &FLAGGED_CAST)?;
            }
            (_, operands) => self.other_instruction(inst, data, operands)?,
        }
        Ok(())
    }

    fn other_instruction(&mut self, inst: Inst, data: &InstData, operands: &[Value]) -> Result {
        self.require_opcode(data.opcode)?;
        match (data.opcode, operands) {
            (Opcode::Ret, []) => self.emit(&RET_VOID),
            (Opcode::Ret, &[value]) => {
                self.typed(value);
                self.emit(&RET);
            }
            (Opcode::Unreachable, []) => self.emit(&UNREACHABLE),
            (Opcode::Alloca, &[count]) => self.alloca(data, count)?,
            (Opcode::Select, &[condition, then, otherwise]) => {
                self.typed(then);
                self.value(otherwise);
                self.typed(condition);
                self.emit_with_flags(data, &SELECT, &SELECT)?;
            }
            (Opcode::FNeg, &[value]) => {
                self.typed(value);
                self.push(data.opcode.operation());
                self.emit_with_flags(data, &UNARY, &FLAGGED_UNARY)?;
            }
            (Opcode::Invoke | Opcode::CallBr, [before @ .., callee]) => {
                self.call(inst, data, before, *callee)?;
            }
            _ => {
                let code = self.unabbreviated(data, operands)?;
                self.out.record(code, &self.fields);
            }
        }
        Ok(())
    }

    /// Makes the fields of an instruction that has no abbreviation, and gives the record's code.
    fn unabbreviated(&mut self, data: &InstData, operands: &[Value]) -> Result<u32> {
        let tables = self.numbering.tables;
        match (data.opcode, operands) {
            (Opcode::ExtractElement | Opcode::Resume | Opcode::Freeze, _) => {
                self.all_typed(operands)
            }
            (Opcode::InsertElement | Opcode::ShuffleVector, &[first, second, third]) => {
                self.typed(first);
                self.value(second);
                self.typed(third);
            }
            (Opcode::ExtractValue | Opcode::InsertValue, _) => {
                self.all_typed(operands);
                let indices = tables.details(data.details).indices.iter();
                self.fields.extend(indices.map(|&index| u64::from(index)));
            }
            (Opcode::Switch, [condition, default, cases @ ..]) => {
                self.type_of(*condition);
                self.value(*condition);
                self.block(*default);
                for case in cases.chunks_exact(2) {
                    self.push(self.number(case[0]));
                    self.block(case[1]);
                }
            }
            (Opcode::IndirectBr, [address, destinations @ ..]) => {
                self.type_of(*address);
                self.value(*address);
                self.blocks(destinations);
            }
            (Opcode::VaArg, &[list]) => {
                self.type_of(list);
                self.value(list);
                self.ty(data.ty);
            }
            (Opcode::Fence, []) => self.ordering_and_scope(data),
            (Opcode::CmpXchg, &[pointer, expected, new]) => {
                self.all_typed(&[pointer, expected]);
                self.value(new);
                self.push(data.flags.contains(Flags::VOLATILE));
                self.ordering_and_scope(data);
                self.ordering(data.failure_ordering);
                self.push(data.flags.contains(Flags::WEAK));
                self.atomic_alignment(data);
            }
            (Opcode::AtomicRmw, &[pointer, value]) => return self.atomic_rmw(data, pointer, value),
            (Opcode::LandingPad, clauses) => {
                self.ty(data.ty);
                self.push(data.flags.contains(Flags::CLEANUP));
                self.push(clauses.len() as u64);
                for &clause in clauses {
                    let ty = self.body.value_type(tables, clause);
                    self.push(matches!(tables.type_kind(ty), TypeKind::Array { .. }));
                    self.typed(clause);
                }
            }
            (Opcode::CatchRet | Opcode::CleanupRet, [pad, destination @ ..]) => {
                self.value(*pad);
                self.blocks(destination);
            }
            (Opcode::CatchPad | Opcode::CleanupPad, [args @ .., parent]) => {
                self.value(*parent);
                self.push(args.len() as u64);
                self.all_typed(args);
            }
            (Opcode::CatchSwitch, [parent, rest @ ..]) => {
                let unwinds = usize::from(data.flags.contains(Flags::HAS_UNWIND_DEST));
                let (unwind, handlers) = rest.split_at(unwinds.min(rest.len()));
                self.value(*parent);
                self.push(handlers.len() as u64);
                self.blocks(handlers);
                self.blocks(unwind);
            }
            _ => return Err(malformed(data)),
        }
        Ok(data.opcode.record().into())
    }

    fn alloca(&mut self, data: &InstData, count: Value) -> Result {
        let align = alignment(data.align);
        let flag = |flag, bit| if data.flags.contains(flag) { bit } else { 0 };
        self.ty(data.stored_type.unwrap_or(Type::VOID));
        self.type_of(count);
        self.push(self.number(count));
        self.push(
            align & ((1 << LOW_ALIGN_BITS) - 1)
                | align >> LOW_ALIGN_BITS << alloca::HIGH_ALIGN_SHIFT
                | alloca::EXPLICIT_TYPE
                | flag(Flags::INALLOCA, alloca::INALLOCA)
                | flag(Flags::SWIFTERROR, alloca::SWIFTERROR),
        );
        let space = self.numbering.tables.address_space(data.ty).unwrap_or(0);
        if space != self.alloca_space {
            let what = "an 'alloca' outside the data layout's address space";
            self.numbering.llvm.require(Versions::since(15), what)?;
            self.push(space);
        }
        self.emit(&ALLOCA);
        Ok(())
    }

    fn atomic_access(&mut self, code: u32, data: &InstData) {
        self.ordering_and_scope(data);
        self.out.record(code, &self.fields);
    }

    fn atomic_rmw(&mut self, data: &InstData, pointer: Value, value: Value) -> Result<u32> {
        let llvm = self.numbering.llvm;
        let operation = data.rmw_op.ok_or_else(|| malformed(data))?;
        llvm.require(
            operation.versions(),
            format_args!("'{}'", operation.keyword()),
        )?;
        self.typed(pointer);
        let code = if llvm.is_at_least(13) {
            self.typed(value);
            function::ATOMIC_RMW
        } else {
            self.value(value);
            function::ATOMIC_RMW_OLD
        };
        let is_elementwise = data.flags.contains(Flags::ELEMENTWISE);
        llvm.require(data.flags.versions(data.opcode), "'elementwise'")?;
        self.push(
            u64::from(operation.bitcode()) | (u64::from(is_elementwise) * function::ELEMENTWISE),
        );
        self.push(data.flags.contains(Flags::VOLATILE));
        self.ordering_and_scope(data);
        self.atomic_alignment(data);
        Ok(code)
    }

    fn atomic_alignment(&mut self, data: &InstData) {
        if self.numbering.llvm.is_at_least(13) {
            self.push(alignment(data.align));
        }
    }

    fn ordering(&mut self, ordering: Option<AtomicOrdering>) {
        self.push(ordering.map_or(0, AtomicOrdering::bitcode));
    }

    fn ordering_and_scope(&mut self, data: &InstData) {
        self.ordering(data.ordering);
        self.push(self.numbering.sync_scope(data.details));
    }

    #[inline(always)]
    pub(super) fn all_typed(&mut self, values: &[Value]) {
        for &value in values {
            self.typed(value);
        }
    }

    #[inline]
    pub(super) fn require_opcode(&self, opcode: Opcode) -> Result {
        (self.numbering.llvm).require(opcode.versions(), format_args!("'{}'", opcode.keyword()))
    }

    /// The field for the flags. Most instructions have those of the last one with their opcode.
    #[inline]
    pub(super) fn flags(&mut self, data: &InstData) -> Result<u64> {
        let last = &mut self.last_flags[data.opcode as usize];
        if last.0 != data.flags {
            *last = (
                data.flags,
                self.numbering.llvm.flags(data.opcode, data.flags)?,
            );
        }
        Ok(last.1)
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, abbreviation: &Abbreviation<'_>) {
        self.out.abbreviated(abbreviation, &self.fields);
    }

    /// Emits the fields, and then the flags if there are any.
    #[inline(always)]
    fn emit_with_flags(
        &mut self,
        data: &InstData,
        plain: &Abbreviation<'_>,
        flagged: &Abbreviation<'_>,
    ) -> Result {
        if data.flags.is_empty() {
            self.emit(plain);
        } else {
            let flags = self.flags(data)?;
            self.push(flags);
            self.emit(flagged);
        }
        Ok(())
    }
}

#[cold]
pub(super) fn malformed(data: &InstData) -> WriteError {
    WriteError::invalid(format_args!("a '{}' is malformed", data.opcode.keyword()))
}

//! Checks every constant once. A fault is reported where the constant is used, if it is.

use smallvec::SmallVec;

use super::context::Context;
use super::operations::Operation;
use super::report::Checked;
use super::types::Class;
use crate::schema::Feature;
use crate::{Block, Const, ConstExpr, ConstKind, InstData, Linkage, Symbol, Type, TypeKind, Value};

#[derive(Default)]
pub(super) struct ConstTable {
    entries: Vec<ConstFacts>,
    has_faults: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ConstFacts {
    pub(super) ty: Type,
    /// The constant, this one or a part of it, that keeps it from being an ordinary operand.
    pub(super) culprit: Option<Const>,
}

impl ConstTable {
    pub(super) fn new(context: &Context) -> Self {
        let tables = context.tables;
        let mut table = Self {
            entries: Vec::with_capacity(tables.const_count()),
            has_faults: false,
        };
        for constant in (0..tables.const_count()).map(Const::new) {
            let (ty, kind) = (tables.const_type(constant), tables.const_kind(constant));
            let mut culprit = kind
                .operands()
                .iter()
                .find_map(|&operand| table.get(operand)?.culprit);
            if culprit.is_none() {
                // A pass may erase most symbols, and wording a fault for each would take long.
                let is_erased = matches!(*kind, ConstKind::Symbol(it) if !tables.is_listed(it));
                let is_faulty = is_erased || context.check_own_form(ty, kind).is_err();
                table.has_faults |= is_faulty;
                culprit = (is_faulty || context.is_restricted(kind)).then_some(constant);
            }
            table.entries.push(ConstFacts { ty, culprit });
        }
        table
    }

    #[inline]
    pub(super) fn get(&self, constant: Const) -> Option<ConstFacts> {
        self.entries.get(constant.index()).copied()
    }

    /// Whether any constant is faulty, be it used or not.
    pub(super) fn has_faults(&self) -> bool {
        self.has_faults
    }
}

impl Context<'_> {
    /// Checks a constant that is used as a value, and gives its type.
    #[inline]
    pub(super) fn check_constant(&self, constant: Const) -> Checked<Type> {
        self.check_constant_at(constant, || false)
    }

    /// Like `check_constant`, for a place that may be a callee's, where an intrinsic or inline
    /// assembly can stand.
    #[inline]
    pub(super) fn check_constant_at(
        &self,
        constant: Const,
        is_callee: impl FnOnce() -> bool,
    ) -> Checked<Type> {
        match self.constants.get(constant) {
            Some(ConstFacts { ty, culprit: None }) => Ok(ty),
            _ => self.check_suspect(constant, is_callee()),
        }
    }

    fn check_suspect(&self, constant: Const, is_callee: bool) -> Checked<Type> {
        let facts = self
            .constants
            .get(constant)
            .ok_or_else(|| invalid!("a constant belongs to another module"))?;
        let culprit = facts.culprit.unwrap_or(constant);
        let kind = self.tables.const_kind(culprit);
        self.check_own_form(self.tables.const_type(culprit), kind)?;
        match *kind {
            ConstKind::Symbol(symbol) if self.is_reserved_list(symbol) => Err(invalid!(
                "{} is for LLVM itself, and cannot be used",
                self.show_symbol(symbol)
            )),
            _ if is_callee && culprit == constant => Ok(facts.ty),
            ConstKind::Symbol(symbol) => Err(invalid!(
                "the intrinsic {} can only be called directly",
                self.show_symbol(symbol)
            )),
            _ => Err(invalid!("inline assembly can only be called directly")),
        }
    }

    fn is_reserved_list(&self, symbol: Symbol) -> bool {
        let tables = self.tables;
        tables.symbol(symbol).linkage == Linkage::Appending
            && !tables.dialect.some_read(Feature::UsedReservedLists)
            && matches!(
                tables.symbol_name_bytes(symbol),
                b"llvm.used" | b"llvm.compiler.used" | b"llvm.global_ctors" | b"llvm.global_dtors"
            )
    }

    /// Whether a constant that is right in itself still cannot be an ordinary operand.
    fn is_restricted(&self, kind: &ConstKind) -> bool {
        match *kind {
            ConstKind::Symbol(symbol) => {
                self.callees[symbol.index()].intrinsic.is_some() || self.is_reserved_list(symbol)
            }
            ConstKind::InlineAsm(_) => true,
            _ => false,
        }
    }

    /// Checks a constant against its type and the types of its operands.
    fn check_own_form(&self, ty: Type, kind: &ConstKind) -> Checked {
        let (tables, facts) = (self.tables, self.facts(ty));
        self.check_type(ty)?;
        let suits_type = match kind {
            ConstKind::Int(_) => facts.is_scalar(Class::Int) && facts.width <= 64,
            ConstKind::WideInt(words) => {
                facts.is_scalar(Class::Int) && facts.width > 64 && !words.is_empty()
            }
            ConstKind::Byte(bits) => {
                facts.is_scalar(Class::Byte)
                    && tables.int_width(tables.const_type(*bits)) == Some(facts.width)
            }
            ConstKind::Float(_) => facts.is_scalar(Class::Float),
            ConstKind::Null => facts.is_scalar(Class::Pointer),
            ConstKind::None => ty == Type::TOKEN || facts.class == Class::Special,
            ConstKind::Undef | ConstKind::Poison | ConstKind::Zero => {
                facts.class != Class::Valueless && ty != Type::LABEL
            }
            ConstKind::Bytes(bytes) => matches!(
                *tables.type_kind(ty),
                TypeKind::Array { len, element } if len == bytes.len() as u64
                    && matches!(tables.type_kind(element), TypeKind::Int(8) | TypeKind::Byte(8))
            ),
            ConstKind::Splat(element) => {
                facts.is_vector() && tables.const_type(*element) == facts.scalar
            }
            ConstKind::DsoLocalEquivalent(target) | ConstKind::NoCfi(target) => {
                tables.const_type(*target) == ty && tables.const_as_symbol(*target).is_some()
            }
            ConstKind::PtrAuth(operands) => {
                operands.len() >= 2
                    && tables.const_type(operands[0]) == ty
                    && facts.is_scalar(Class::Pointer)
            }
            ConstKind::InlineAsm(_) => facts.is_scalar(Class::Pointer),
            ConstKind::Aggregate(members) => return self.check_aggregate(ty, members),
            ConstKind::Symbol(symbol) => return self.check_address(ty, *symbol),
            ConstKind::BlockAddress { function, block } => {
                return self.check_block_address(ty, *function, *block);
            }
            ConstKind::Expr(expr) => return self.check_expr(ty, expr),
        };
        ensure!(
            suits_type,
            "a constant of this form cannot have type {}",
            self.show(ty)
        );
        Ok(())
    }

    fn check_aggregate(&self, ty: Type, members: &[Const]) -> Checked {
        let tables = self.tables;
        ensure!(
            tables.member_count(ty) == Some(members.len() as u64),
            "a constant of type {} cannot have {} members",
            self.show(ty),
            members.len()
        );
        for (index, &member) in members.iter().enumerate() {
            let expected = tables.member_type(ty, index as u64).unwrap_or(ty);
            self.expect_type(
                format_args!("member {index} of a constant"),
                tables.const_type(member),
                expected,
            )?;
        }
        Ok(())
    }

    fn check_address(&self, ty: Type, symbol: Symbol) -> Checked {
        let (data, facts) = (self.tables.symbol(symbol), self.facts(ty));
        ensure!(
            self.tables.is_listed(symbol),
            "{} is used, but is not in the module",
            self.show_symbol(symbol)
        );
        ensure!(
            facts.is_scalar(Class::Pointer)
                && facts.width == data.address_space
                && facts
                    .pointee
                    .is_none_or(|pointee| pointee == data.value_type),
            "{} is used with type {}, which is not the type of its address",
            self.show_symbol(symbol),
            self.show(ty)
        );
        Ok(())
    }

    fn check_block_address(&self, ty: Type, function: Symbol, block: Block) -> Checked {
        self.expect_pointer_to("a blockaddress", ty, Type::I8)?;
        let body = self
            .module
            .bodies
            .get(function)
            .filter(|body| body.has_block(block));
        let body = body.ok_or_else(|| {
            invalid!(
                "a blockaddress names a block that is not in {}",
                self.show_symbol(function)
            )
        })?;
        ensure!(
            body.entry_block() != Some(block),
            "a blockaddress cannot name the entry block"
        );
        Ok(())
    }

    fn check_expr(&self, ty: Type, expr: &ConstExpr) -> Checked {
        let mut data = InstData::new(expr.opcode, ty);
        (data.flags, data.predicate, data.stored_type) =
            (expr.flags, expr.predicate, expr.stored_type);
        let operands: SmallVec<[Value; 4]> = expr
            .operands
            .iter()
            .map(|&operand| operand.into())
            .collect();
        let types: SmallVec<[Type; 4]> = expr
            .operands
            .iter()
            .map(|&operand| self.tables.const_type(operand))
            .collect();
        self.check_flags(&data)?;
        self.check_operation(&Operation {
            data: &data,
            operands: &operands,
            types: &types,
            indices: &expr.indices,
        })
    }
}

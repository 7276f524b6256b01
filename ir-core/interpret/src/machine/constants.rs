//! The values of constants, and the objects of symbols.

use passmill_ir::fold::Operation;
use passmill_ir::{Const, ConstExpr, ConstKind, Flags, Opcode, Symbol, SymbolKind, Type};

use super::memory::Fill;
use super::{Machine, ObjectKind, Scalars, Spot};
use crate::program::Home;
use crate::stop::{Result, Stop};
use crate::value::{Byte, Piece, Provenance, Scalar, State};

/// How deep expressions and aliases may nest.
const MOST_DEPTH: u32 = 64;
const UNMODELLED: Stop = Stop::Unmodelled("a kind of constant");

impl Machine<'_> {
    pub(super) fn late_constant(&mut self, constant: Const) -> Result<Scalar> {
        self.remembered(constant, 0)
    }

    fn remembered(&mut self, constant: Const, depth: u32) -> Result<Scalar> {
        if let Some(&known) = self.constants.get(&constant) {
            return Ok(known);
        }
        let scalar = self.constant(constant, depth)?;
        self.constants.insert(constant, scalar);
        Ok(scalar)
    }

    fn constant(&mut self, constant: Const, depth: u32) -> Result<Scalar> {
        let tables = self.program.tables;
        let ty = tables.const_type(constant);
        let join = |words: &[u64]| {
            let words = words.iter().rev();
            Scalar::known(words.fold(0, |high, &word| high << 64 | u128::from(word)))
        };
        match tables.const_kind(constant) {
            _ if depth > MOST_DEPTH || tables.scalar_type(ty) != ty => Err(UNMODELLED),
            &ConstKind::Int(bits) => Ok(join(&[bits])),
            ConstKind::WideInt(_) => Ok(join(&tables.const_int_words(constant).ok_or(UNMODELLED)?)),
            ConstKind::Float(words) => Ok(join(words)),
            ConstKind::Null | ConstKind::Zero => Ok(Scalar::known(0)),
            ConstKind::Undef => Ok(self.arbitrary(self.program.leaf(ty)?.width(), State::Undef)),
            ConstKind::Poison => Ok(Scalar::POISON),
            &ConstKind::Symbol(symbol) => match tables.symbol(symbol).kind {
                SymbolKind::Alias(target) => self.remembered(target, depth + 1),
                _ => self.address_of(symbol),
            },
            &(ConstKind::Byte(inner)
            | ConstKind::DsoLocalEquivalent(inner)
            | ConstKind::NoCfi(inner)) => self.remembered(inner, depth + 1),
            ConstKind::BlockAddress { .. } if depth == 0 => {
                self.allocate(ObjectKind::Function, 1, 1, Fill::Undef)
            }
            ConstKind::Expr(expr) => self.expression(expr, ty, depth + 1),
            _ => Err(UNMODELLED),
        }
    }

    fn expression(&mut self, expr: &ConstExpr, ty: Type, depth: u32) -> Result<Scalar> {
        let (program, tables) = (self.program, self.program.tables);
        let leaf = |constant| program.leaf(tables.const_type(constant));
        let operands = expr.operands.iter().map(|&it| self.remembered(it, depth));
        let operands: Scalars = operands.collect::<Result<_>>()?;
        let to = program.leaf(ty)?;
        match (expr.opcode, &operands[..]) {
            (Opcode::BitCast, &[value]) => Ok(value),
            (Opcode::Select, &[condition, yes, no]) if condition.is_definite() => {
                Ok(if condition.bits == 0 { no } else { yes })
            }
            (Opcode::GetElementPtr, &[mut pointer, ref indices @ ..]) => {
                let constants = &expr.operands[1..];
                let numbers = constants.iter().map(|&it| tables.const_as_u64(it));
                let strides = program.strides(expr.stored_type.ok_or(UNMODELLED)?, numbers)?;
                // LLVM adds `inbounds` to a constant as it sees fit, so After is not held to it.
                let flags = if self.is_before {
                    expr.flags
                } else {
                    Flags::empty()
                };
                for ((stride, &index), &constant) in strides.into_iter().zip(indices).zip(constants)
                {
                    let index = (index, leaf(constant)?.width());
                    pointer = self.advance(pointer, to.width(), stride, index, flags);
                }
                Ok(pointer)
            }
            (opcode, [_, ..]) => {
                let from = leaf(expr.operands[0])?.format;
                let operation = Operation::new(opcode, expr.predicate, expr.flags, from, to.format);
                self.compute(&operation.ok_or(UNMODELLED)?, &operands)
            }
            _ => Err(UNMODELLED),
        }
    }

    /// The address of a function or a variable.
    pub(crate) fn address_of(&mut self, symbol: Symbol) -> Result<Scalar> {
        if let Some(&known) = self.symbols.get(&symbol) {
            return Ok(known);
        }
        let tables = self.program.tables;
        let data = tables.symbol(symbol);
        let address = match self.program.home(symbol) {
            Home::Unmodelled(what) => return Err(Stop::Unmodelled(what)),
            Home::Shared(sharing) => {
                let name = tables.symbol_name_bytes(symbol);
                self.world.borrow_mut().symbol(name, sharing)?
            }
            Home::Own => {
                let (kind, size) = match data.variable() {
                    Some(it) if it.is_constant => {
                        (ObjectKind::Constant, self.program.size_of(data.value_type)?)
                    }
                    Some(_) => (ObjectKind::Variable, self.program.size_of(data.value_type)?),
                    None => (ObjectKind::Function, 1),
                };
                let align = data.align.map_or(0, |align| align.bytes() as u32);
                let address = self.allocate(kind, size.into(), align, Fill::Initializer)?;
                self.own[address.provenance.index()].symbol = Some(symbol);
                address
            }
        };
        self.symbols.insert(symbol, address);
        Ok(address)
    }

    /// Lays out the initialiser of a variable.
    pub(super) fn initialize(&mut self, object: Provenance) -> Result {
        let (program, tables) = (self.program, self.program.tables);
        let whole = Spot { object, offset: 0 };
        let symbol = self.object_at(whole).symbol;
        let root = symbol.and_then(|symbol| tables.symbol(symbol).variable()?.initializer);
        let root = root.ok_or(Stop::Unmodelled("a variable that only one side defines"))?;
        // The bytes between fields are zero in practice, but nothing may rely on that.
        self.object_at(whole).fill = match tables.const_kind(root) {
            ConstKind::Undef | ConstKind::Poison => Fill::Undef,
            ConstKind::Aggregate(_) if self.is_before => Fill::Undef,
            _ => Fill::Zero,
        };
        if matches!(
            tables.const_kind(root),
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison
        ) {
            return Ok(());
        }
        let mut pending = vec![(root, whole)];
        while let Some((constant, spot)) = pending.pop() {
            self.spend(2)?;
            let ty = tables.const_type(constant);
            match (tables.const_kind(constant), tables.member_count(ty)) {
                (ConstKind::Bytes(text), _) => {
                    for (byte, &bits) in self.bytes(spot, text.len() as u32)?.iter_mut().zip(text) {
                        *byte = Byte::Known(Piece::known(bits));
                    }
                }
                (ConstKind::Zero, _) => self.fill(spot, program.size_of(ty)?, Scalar::known(0))?,
                (ConstKind::Undef | ConstKind::Poison, _) => {}
                (_, Some(count)) => {
                    for index in (0..count).rev() {
                        let member = tables.const_member(constant, index).ok_or(UNMODELLED)?;
                        pending.push((member, spot.plus(program.member(ty, index)?.1 as u32)));
                    }
                }
                _ if program.is_wide(ty) => {
                    let offsets = program.shape(ty)?.offsets.clone().into_iter();
                    let spots = offsets.map(|offset| spot.plus(offset));
                    pending.extend(program.limbs(constant)?.into_iter().zip(spots));
                }
                (kind, None) => {
                    let value = match *kind {
                        ConstKind::Int(bits) => Scalar::known(bits.into()),
                        _ => self.late_constant(constant)?,
                    };
                    self.write(spot, program.leaf(ty)?, value)?;
                }
            }
        }
        Ok(())
    }
}

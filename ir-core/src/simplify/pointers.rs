//! Folding constant addresses, and loads from constant variables.

use crate::analysis::is_interposable;
use crate::facts::Code;
use crate::{Const, ConstExpr, ConstKind, Inst, Opcode, TypeKind, Value};

/// A longer chain of offsets and casts stays in instructions.
const MOST_NESTING: usize = 4;

impl Code<'_> {
    pub(super) fn folded_with_pointers(&self, inst: Inst, operands: &[Const]) -> Option<Const> {
        let (tables, data) = (self.tables, self.body.inst(inst));
        let (&first, indices) = operands.split_first()?;
        let is_pointer = |ty| tables.address_space(ty).is_some();
        match (data.opcode, tables.const_kind(first)) {
            (Opcode::Load, _) if self.is_plain(inst) => return self.loaded_constant(inst, first),
            (Opcode::BitCast, ConstKind::Null) if is_pointer(data.ty) => {
                return Some(tables.const_zero(data.ty));
            }
            (Opcode::GetElementPtr, _) => _ = self.alloc_size(data.stored_type?)?,
            (Opcode::BitCast, _) => {}
            _ => return None,
        }
        let source = |&value: &Value| self.operator(value)?.operand(0);
        let mut chain = std::iter::successors(Some(first.into()), source).take(MOST_NESTING);
        // The address of a thread's variable is computed where it is used, and may change there.
        let is_fixed = |value: Value| {
            let symbol = value.as_const().and_then(|it| tables.const_as_symbol(it));
            symbol.is_some_and(|symbol| tables.symbol(symbol).tls_mode.is_none())
        };
        let is_constant = is_pointer(data.ty)
            && chain.any(is_fixed)
            && indices.iter().all(|&it| tables.const_as_i64(it).is_some());
        let is_identity = tables.const_type(first) == data.ty
            && indices.iter().all(|&it| tables.const_as_i64(it) == Some(0));
        let expression = ConstExpr {
            flags: data.flags,
            stored_type: data.stored_type,
            ..ConstExpr::new(data.opcode, operands)
        };
        (is_constant && !is_identity).then(|| tables.const_expr(data.ty, expression))
    }

    /// The member of a constant variable that a load reads whole.
    fn loaded_constant(&self, load: Inst, pointer: Const) -> Option<Const> {
        let (tables, wanted) = (self.tables, self.body.inst(load).ty);
        let (base, offset) = self.base_and_offset(pointer.into());
        let symbol = tables.symbol(tables.const_as_symbol(base.as_const()?)?);
        let variable = symbol.variable()?;
        if !variable.is_constant
            || variable.externally_initialized
            || is_interposable(tables, symbol)
        {
            return None;
        }
        let (mut part, mut offset) = (variable.initializer?, u64::try_from(offset).ok()?);
        while offset != 0 || tables.const_type(part) != wanted {
            let ty = tables.const_type(part);
            let (index, start) = match *tables.type_kind(ty) {
                TypeKind::Array { element, .. } => {
                    let size = self.alloc_size(element)?;
                    (offset.checked_div(size)?, offset - offset % size)
                }
                _ => {
                    let fields = 0..tables.struct_body(ty)?.fields.len();
                    let starts = fields.map(|it| Some((it as u64, self.field_offset(ty, it)?)));
                    starts
                        .take_while(|it| it.is_none_or(|(_, start)| start <= offset))
                        .last()??
                }
            };
            (part, offset) = (tables.const_member(part, index)?, offset - start);
        }
        Some(part)
    }
}

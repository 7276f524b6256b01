//! The ends of coroutines. They once told whether the code was that of a resumption, which
//! `coro.is_in_ramp` now does.

use passmill_ir::schema::intrinsics::{self, Intrinsic};
use passmill_ir::{Const, InstData, Opcode, Type, Value};

use crate::code::Lowering;

/// Whether it is one of them. The new declaration needs the name of the old.
pub(super) fn is_end(row: &Intrinsic) -> bool {
    matches!(row.name, "coro.end" | "coro.end.async")
}

impl Lowering<'_> {
    pub(super) fn lower_coroutine(
        &mut self,
        name: &str,
        ty: Type,
        args: &[Value],
    ) -> Option<Value> {
        let mut forms = intrinsics::forms(name).iter();
        let own = forms.find(|&row| is_end(row) && self.route.has(row.own))?;
        let (tables, mut args) = (self.b.tables, args.to_vec());
        if !own.is_variadic {
            let results = args.get(2).copied().unwrap_or(Const::NONE.into());
            args.resize(own.params.len(), results);
            (args.len() > 2 || results == Const::NONE.into()).then_some(())?;
        }
        let function_type = own.function_type(tables, &[])?;
        let callee =
            (self.declarations).get(tables, format!("llvm.{name}").as_bytes(), function_type)?;
        let old = *self.b.body.inst(self.b.origin());
        let mut data = InstData::new(Opcode::Call, Type::VOID);
        (data.stored_type, data.details) = (Some(function_type), old.details);
        // In a funclet there is a bundle.
        let operands = self.b.body.operands(self.b.origin());
        let count = self.b.body.call_args(tables, self.b.origin()).len();
        args.extend(&operands[count..operands.len() - 1]);
        args.push(tables.const_symbol(callee).into());
        let end = self.b.emit(data, &args);
        if ty == Type::VOID {
            return Some(end);
        }
        let is_in_ramp = self.intrinsic("coro.is_in_ramp", ty, &[])?;
        Some(self.b.with_number(Opcode::Xor, is_in_ramp, 1))
    }
}

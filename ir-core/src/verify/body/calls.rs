//! Calls: arguments against the function type, bundles, inline assembly and `musttail`.

use super::Checker;
use super::intrinsics::Call;
use crate::schema::Feature;
use crate::schema::NamedConvention;
use crate::verify::attributes::Marks;
use crate::verify::operations::Operation;
use crate::verify::report::Checked;
use crate::verify::types::Class;
use crate::{
    AttrList, AttrPlace, Bundle, ConstKind, DetailsData, Flags, FunctionType, InlineAsm, Inst,
    Opcode, Symbol, Type, TypeKind, Value,
};

impl Checker<'_> {
    /// Checks a call, and gives the symbol that it calls directly.
    #[inline(never)]
    pub(super) fn check_call(&self, call: Inst, operation: &Operation) -> Checked<Option<Symbol>> {
        let (context, tables, data) = (self.context, self.tables, operation.data);
        let function_type = operation.stored_type()?;
        let signature = tables.signature(function_type).ok_or_else(|| {
            invalid!(
                "a call needs a function type, not {}",
                context.show(function_type)
            )
        })?;
        context.check_type(function_type)?;
        let details = tables.details(data.details);

        let destination_count = match data.opcode {
            Opcode::Invoke => 2,
            Opcode::CallBr => self.body.call_destination_count(call).max(1),
            _ => 0,
        };
        let bundled: usize = details
            .bundles
            .iter()
            .map(|bundle| bundle.len as usize)
            .sum();
        let last = operation.operands.len().wrapping_sub(1);
        let arg_count = operation
            .operands
            .len()
            .checked_sub(bundled + destination_count + 1)
            .ok_or_else(|| operation.wrong_count())?;
        let (args, arg_types) = (
            &operation.operands[..arg_count],
            &operation.types[..arg_count],
        );
        context.expect_pointer_to("the callee", operation.types[last], function_type)?;
        self.check_arguments(signature, arg_types)?;
        context.expect_type("the result", data.ty, signature.result)?;
        if details.attrs != AttrList::EMPTY {
            context.check_attrs(details.attrs, signature.result, arg_types)?;
        }

        if !details.bundles.is_empty() {
            self.check_bundles(&details.bundles, &operation.operands[arg_count..])?;
        }

        let destinations = &operation.operands[last - destination_count..last];
        destinations
            .iter()
            .try_for_each(|&operand| self.destination(operand).map(drop))?;
        if data.opcode == Opcode::Invoke {
            self.check_unwind_destination(destinations[1], true)?;
        }
        ensure!(
            (data.flags & (Flags::TAIL | Flags::MUSTTAIL | Flags::NOTAIL))
                .bits()
                .count_ones()
                <= 1,
            "a call can have only one of 'tail', 'musttail' and 'notail'"
        );

        let callee = operation.operands[last]
            .as_const()
            .map(|callee| tables.const_kind(callee));
        let symbol = if let Some(&ConstKind::Symbol(symbol)) = callee {
            Some(symbol)
        } else {
            None
        };
        if data.flags.contains(Flags::MUSTTAIL) {
            self.check_musttail(call, signature, details)?;
        }
        if let Some((symbol, intrinsic)) =
            symbol.and_then(|symbol| Some((symbol, context.callees[symbol.index()].intrinsic?)))
        {
            let call = Call {
                inst: call,
                callee: symbol,
                args,
                operation,
            };
            self.check_intrinsic_call(&call, intrinsic)?;
            return Ok(Some(symbol));
        }
        if let Some(ConstKind::InlineAsm(asm)) = callee {
            context.expect_type("the inline assembly", asm.function_type, function_type)?;
            self.check_constraints(
                asm,
                details.attrs,
                signature,
                args,
                destination_count.saturating_sub(1) * usize::from(data.opcode == Opcode::CallBr),
            )?;
        } else {
            ensure!(
                data.opcode != Opcode::CallBr,
                "'callbr' can call only inline assembly or an intrinsic"
            );
        }
        let is_reserved = |&ty: &Type| ty == Type::METADATA || ty == Type::TOKEN;
        ensure!(
            !signature
                .params
                .iter()
                .chain([&signature.result])
                .any(is_reserved),
            "only an intrinsic can take or return 'metadata' or 'token'"
        );
        Ok(symbol)
    }

    #[inline]
    fn check_arguments(&self, signature: &FunctionType, types: &[Type]) -> Checked {
        let (fixed, given) = (signature.params.len(), types.len());
        let bound = if signature.variadic { "at least " } else { "" };
        ensure!(
            given == fixed || (given > fixed && signature.variadic),
            "the call has {given} arguments, but its function type takes {bound}{fixed}"
        );
        for (position, (&found, &expected)) in types.iter().zip(&signature.params).enumerate() {
            if found != expected {
                return self.context.expect_type(
                    format_args!("argument {position}"),
                    found,
                    expected,
                );
            }
        }
        Ok(())
    }

    /// `operands` begins with those of the bundles.
    fn check_bundles(&self, bundles: &[Bundle], mut operands: &[Value]) -> Checked {
        const UNIQUE: [&[u8]; 5] = [
            b"deopt",
            b"funclet",
            b"gc-live",
            b"gc-transition",
            b"convergencectrl",
        ];
        let mut is_seen = [false; UNIQUE.len()];
        for bundle in bundles {
            let tag = self.tables.bytes(bundle.tag);
            let own = operands
                .split_off(..bundle.len as usize)
                .unwrap_or_default();
            if let Some(position) = UNIQUE.iter().position(|&unique| unique == tag) {
                ensure!(
                    !std::mem::replace(&mut is_seen[position], true),
                    "a call can have only one \"{}\" bundle",
                    tag.escape_ascii()
                );
            }
            ensure!(
                tag != b"funclet" || matches!(own, &[pad] if self.is_funclet_pad(pad)),
                "a \"funclet\" bundle must hold one catchpad or cleanuppad"
            );
        }
        Ok(())
    }

    /// Checks that the constraints account for the result, the arguments and the labels.
    #[inline(never)]
    fn check_constraints(
        &self,
        asm: &InlineAsm,
        attrs: AttrList,
        signature: &FunctionType,
        args: &[Value],
        indirect_destinations: usize,
    ) -> Checked {
        let (mut outputs, mut inputs, mut labels) = (0, 0, 0);
        for constraint in self
            .tables
            .bytes(asm.constraints)
            .split(|&byte| byte == b',')
        {
            match constraint {
                [] | [b'~', ..] => {}
                [b'!', ..] => labels += 1,
                [b'=', rest @ ..] if !rest.starts_with(b"*") => outputs += 1,
                _ => {
                    let is_indirect = matches!(constraint, [b'*', ..] | [b'=', b'*', ..]);
                    self.check_asm_input(is_indirect, attrs, signature, inputs)?;
                    inputs += 1;
                }
            }
        }
        let results = match self.tables.struct_body(signature.result) {
            Some(body) => body.fields.len(),
            None => usize::from(signature.result != Type::VOID),
        };
        ensure!(
            outputs == results,
            "the constraints have {outputs} outputs, but the result has {results}"
        );
        ensure!(
            inputs == signature.params.len(),
            "the constraints have {inputs} inputs, but there are {} arguments",
            signature.params.len()
        );
        // Up to LLVM 14, the labels are arguments.
        let is_address = |arg: &&Value| {
            arg.as_const().is_some_and(|arg| {
                matches!(self.tables.const_kind(arg), ConstKind::BlockAddress { .. })
            })
        };
        let are_arguments =
            labels == 0 && args.iter().filter(is_address).count() >= indirect_destinations;
        ensure!(
            labels == indirect_destinations || are_arguments,
            "the constraints have {labels} labels, but there are {indirect_destinations} indirect destinations"
        );
        Ok(())
    }

    fn check_asm_input(
        &self,
        is_indirect: bool,
        attrs: AttrList,
        signature: &FunctionType,
        position: usize,
    ) -> Checked {
        let (context, tables) = (self.context, self.tables);
        let Some(&ty) = signature.params.get(position) else {
            return Ok(());
        };
        let has_type = context
            .marks(tables.attrs_at(attrs, AttrPlace::Param(position)))
            .contains(Marks::ELEMENTTYPE);
        if is_indirect {
            ensure!(
                context.facts(ty).is_scalar(Class::Pointer),
                "argument {position} has an indirect constraint, so it must be a pointer"
            );
            ensure!(
                has_type || tables.dialect.some_read(Feature::UntypedIndirectOperand),
                "argument {position} has an indirect constraint, so it needs 'elementtype'"
            );
        } else {
            ensure!(
                !has_type,
                "argument {position} has a direct constraint, so it cannot have 'elementtype'"
            );
        }
        Ok(())
    }

    #[inline(never)]
    fn check_musttail(
        &self,
        call: Inst,
        signature: &FunctionType,
        details: &DetailsData,
    ) -> Checked {
        let (context, tables, body) = (self.context, self.tables, self.body);
        let mut following =
            std::iter::successors(body.next_inst(call), |&inst| body.next_inst(inst))
                .filter(|&inst| !body.opcode(inst).is_debug_record());
        let (mut result, mut next) = (call, following.next());
        if let Some(cast) = next.filter(|&cast| {
            body.opcode(cast) == Opcode::BitCast && body.operands(cast) == [call.into()]
        }) {
            (result, next) = (cast, following.next());
        }
        let returns_it = |ret: Inst| {
            body.opcode(ret) == Opcode::Ret
                && body
                    .operands(ret)
                    .iter()
                    .all(|&value| value == result.into() || !value.is_local())
        };
        ensure!(
            next.is_some_and(returns_it),
            "a 'musttail' call must be followed by a 'ret' of its result"
        );

        let caller = tables.symbol(body.function());
        let (Some(own), Some(function)) = (tables.signature(caller.value_type), caller.function())
        else {
            return Ok(());
        };
        let is_like = |(&first, &second): (&Type, &Type)| {
            let (a, b) = (context.facts(first), context.facts(second));
            first == second
                || (matches!(tables.type_kind(first), TypeKind::Pointer { .. })
                    && b.is_scalar(Class::Pointer)
                    && a.width == b.width)
        };
        ensure!(
            details.calling_conv == function.calling_conv,
            "a 'musttail' call must have the calling convention of its function"
        );
        ensure!(
            own.variadic == signature.variadic && is_like((&own.result, &signature.result)),
            "a 'musttail' call must have the signature of its function"
        );

        let abi = |attrs: AttrList, position| {
            let passing = Marks::BYVAL
                | Marks::BYREF
                | Marks::INALLOCA
                | Marks::PREALLOCATED
                | Marks::SRET
                | Marks::INREG
                | Marks::SWIFTSELF
                | Marks::SWIFTERROR;
            context.marks(tables.attrs_at(attrs, AttrPlace::Param(position))) & passing
        };
        let mut positions = 0..own.params.len().max(signature.params.len());
        if matches!(
            details.calling_conv.named(),
            Some(NamedConvention::Tail | NamedConvention::Swifttail)
        ) {
            let used: Marks = positions
                .map(|position| abi(function.attrs, position) | abi(details.attrs, position))
                .collect();
            let forbidden = used - Marks::BYVAL - Marks::SRET - Marks::SWIFTSELF;
            ensure!(
                forbidden.is_empty(),
                "a 'musttail' call with this calling convention cannot involve {}",
                forbidden.spelled()
            );
        } else if !self.is_intrinsic_call(call) {
            ensure!(
                own.params.len() == signature.params.len()
                    && own.params.iter().zip(&signature.params).all(is_like),
                "a 'musttail' call must have the signature of its function"
            );
            ensure!(
                positions
                    .all(|position| abi(function.attrs, position) == abi(details.attrs, position)),
                "a 'musttail' call must pass its arguments as its function receives them"
            );
        }
        Ok(())
    }
}

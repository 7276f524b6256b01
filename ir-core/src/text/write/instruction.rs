//! Instructions. One whose operands are malformed is printed too, for the verifier to show.

use super::remembered::Key;
use super::writer::Writer;
use crate::data_layout::is_under_aligned;
use crate::schema::Feature;
use crate::{AttrSet, Body, Const, Details, Flags, Inst, InstData, Opcode, Type, TypeKind, Value};

/// What LLVM puts in front of the second line of an instruction.
const CONTINUATION: &str = "\n          ";

impl Writer<'_> {
    pub(super) fn instruction(&mut self, body: &Body, inst: Inst) -> &mut Self {
        let (data, operands) = (body.inst(inst), body.operands(inst));
        if data.opcode.is_debug_record() {
            self.keywords(data).put("(");
            self.list(operands, |writer, &operand| writer.value(body, operand));
            return data
                .debug_loc
                .into_iter()
                .fold(self, |writer, node| writer.put(", ").node(node))
                .put(")");
        }
        if data.opcode.is_metadata_wrapper() {
            return self.put("metadata ").metadata_wrapper(body, inst);
        }
        if data.ty != Type::VOID {
            self.value(body, inst.into()).put(" = ");
        }
        self.keywords(data).operation(body, inst, data, operands);
        if let Some(node) = data.debug_loc {
            self.put(", !dbg ").node(node);
        }
        self.attachments(", ", body.attachments(inst))
    }

    /// The opcode and the words around it.
    #[inline(always)]
    fn keywords(&mut self, data: &InstData) -> &mut Self {
        let (opcode, flags, is_atomic) = (data.opcode, data.flags, data.ordering.is_some());
        let key = Key::Keywords {
            opcode,
            flags,
            predicate: data.predicate,
            is_atomic,
        };
        self.remember(key, |writer| {
            if opcode.is_debug_record() {
                return writer.put("#").put(opcode.keyword());
            }
            let tail_marker = flags & (Flags::TAIL | Flags::MUSTTAIL | Flags::NOTAIL);
            let is_access = matches!(opcode, Opcode::Load | Opcode::Store);
            writer
                .keyword(tail_marker.iter().last().and_then(Flags::keyword))
                .put(opcode.keyword())
                .put_if(is_atomic && is_access, " atomic")
                .flags(flags);
            (data.predicate.iter()).fold(writer, |writer, it| writer.put(" ").put(it.keyword()))
        })
    }

    /// All between those and the attachments.
    #[inline(always)]
    fn operation(
        &mut self,
        body: &Body,
        inst: Inst,
        data: &InstData,
        operands: &[Value],
    ) -> &mut Self {
        let stored_type = data.stored_type.unwrap_or(Type::VOID);
        match (data.opcode, operands) {
            (Opcode::Load, &[pointer]) => self
                .put(" ")
                .ty(data.ty)
                .put(", ")
                .typed_value(body, pointer)
                .access(data),
            (Opcode::Store | Opcode::CmpXchg | Opcode::AtomicRmw | Opcode::Fence, operands) => {
                if let Some(op) = data.rmw_op {
                    self.put(" ").put(op.keyword());
                }
                self.typed_values(body, operands).access(data)
            }
            (Opcode::GetElementPtr, operands) => self
                .put(" ")
                .ty(stored_type)
                .put(",")
                .typed_values(body, operands),
            (Opcode::Call | Opcode::Invoke | Opcode::CallBr, [before @ .., callee]) => {
                self.call(body, inst, before, *callee)
            }
            (Opcode::Phi, operands) => self
                .put(" ")
                .ty(data.ty)
                .put_if(!operands.is_empty(), " ")
                .list(operands.chunks(2), |writer, entry| {
                    writer
                        .put("[ ")
                        .list(entry, |writer, &value| writer.value(body, value))
                        .put(" ]")
                }),
            (opcode, &[left, right])
                if opcode.is_binary() || matches!(opcode, Opcode::ICmp | Opcode::FCmp) =>
            {
                self.put(" ").typed_value(body, left).put(", ");
                match self.type_of(body, left) == self.type_of(body, right) {
                    true => self.value(body, right),
                    false => self.typed_value(body, right),
                }
            }
            (opcode, &[source]) if opcode.is_cast() => self
                .put(" ")
                .typed_value(body, source)
                .put(" to ")
                .ty(data.ty),
            (Opcode::Ret, []) => self.put(" void"),
            (Opcode::Alloca, &[count]) => self.alloca(body, data, count),
            (Opcode::Switch, [condition, default, cases @ ..]) => {
                self.typed_values(body, &[*condition, *default]).put(" [");
                cases
                    .chunks(2)
                    .fold(self, |writer, case| {
                        writer.put("\n   ").typed_values(body, case)
                    })
                    .put("\n  ]")
            }
            (Opcode::IndirectBr, [address, destinations @ ..]) => self
                .put(" ")
                .typed_value(body, *address)
                .put(", ")
                .bracketed(body, destinations),
            (Opcode::VaArg, &[list]) => self.put(" ").typed_value(body, list).put(", ").ty(data.ty),
            (Opcode::ExtractValue | Opcode::InsertValue, operands) => {
                let indices = &self.tables.details(data.details).indices;
                self.typed_values(body, operands).indices(indices)
            }
            (Opcode::LandingPad, clauses) => self.landing_pad(body, data, clauses),
            (Opcode::CatchSwitch, [parent, rest @ ..]) => {
                let (unwind, handlers) = rest.split_at(
                    usize::from(data.flags.contains(Flags::HAS_UNWIND_DEST)).min(rest.len()),
                );
                self.put(" within ")
                    .value(body, *parent)
                    .put(" ")
                    .bracketed(body, handlers)
                    .unwind_destination(body, unwind)
            }
            (Opcode::CatchPad | Opcode::CleanupPad, [args @ .., parent]) => self
                .put(" within ")
                .value(body, *parent)
                .put(" ")
                .bracketed(body, args),
            (Opcode::CatchRet, &[pad, destination]) => self
                .put(" from ")
                .value(body, pad)
                .put(" to ")
                .typed_value(body, destination),
            (Opcode::CleanupRet, [pad, unwind @ ..]) => self
                .put(" from ")
                .value(body, *pad)
                .unwind_destination(body, unwind),
            (_, operands) => self.typed_values(body, operands),
        }
    }

    /// A space and a list of typed values, if there are any.
    #[inline]
    fn typed_values(&mut self, body: &Body, values: &[Value]) -> &mut Self {
        self.put_if(!values.is_empty(), " ")
            .list(values, |writer, &value| writer.typed_value(body, value))
    }

    fn bracketed(&mut self, body: &Body, values: &[Value]) -> &mut Self {
        self.put("[")
            .list(values, |writer, &value| writer.typed_value(body, value))
            .put("]")
    }

    /// The scope, the orderings and the alignment.
    #[inline]
    fn access(&mut self, data: &InstData) -> &mut Self {
        if let Some(ordering) = data.ordering {
            if let Some(scope) = self.tables.details(data.details).sync_scope {
                self.put(" syncscope(").string(scope).put(")");
            }
            for ordering in [Some(ordering), data.failure_ordering]
                .into_iter()
                .flatten()
            {
                self.put(" ").put(ordering.keyword());
            }
            let is_update = matches!(data.opcode, Opcode::CmpXchg | Opcode::AtomicRmw);
            if is_update
                && !self.tables.dialect.all_read(Feature::AtomicAlignment)
                && !is_under_aligned(self.tables, data)
            {
                return self;
            }
        }
        match data.align {
            Some(align) => match u32::try_from(align.bytes()) {
                Ok(bytes) => self.numbered(", align ", bytes),
                Err(_) => self.put(", align ").number(align.bytes()),
            },
            None => self,
        }
    }

    fn alloca(&mut self, body: &Body, data: &InstData, count: Value) -> &mut Self {
        self.put(" ").ty(data.stored_type.unwrap_or(Type::VOID));
        if count != Const::I32_ONE.into() {
            self.put(", ").typed_value(body, count);
        }
        self.access(data);
        match self.tables.address_space(data.ty) {
            Some(address_space @ 1..) => self.put(", ").address_space(address_space),
            _ => self,
        }
    }

    fn landing_pad(&mut self, body: &Body, data: &InstData, clauses: &[Value]) -> &mut Self {
        self.put(" ").ty(data.ty);
        if data.flags.contains(Flags::CLEANUP) {
            self.put(CONTINUATION).put("cleanup");
        }
        for &clause in clauses {
            let is_filter = matches!(
                self.tables.type_kind(body.value_type(self.tables, clause)),
                TypeKind::Array { .. }
            );
            self.put(CONTINUATION)
                .put(if is_filter { "filter " } else { "catch " })
                .typed_value(body, clause);
        }
        self
    }

    fn unwind_destination(&mut self, body: &Body, destination: &[Value]) -> &mut Self {
        self.put(" unwind")
            .put_if(destination.is_empty(), " to caller")
            .typed_values(body, destination)
    }

    #[inline(never)]
    fn call(
        &mut self,
        body: &Body,
        inst: Inst,
        before_callee: &[Value],
        callee: Value,
    ) -> &mut Self {
        let (tables, data) = (self.tables, body.inst(inst));
        let details = tables.details(data.details);
        let attrs = tables.attr_list(details.attrs);
        let args = body.call_args(tables, inst);
        let is_asm = || {
            callee.as_const().is_some_and(|callee| {
                matches!(tables.const_kind(callee), crate::ConstKind::InlineAsm(_))
            })
        };
        self.calling_conv(details.calling_conv).attrs(attrs.result);
        if data.opcode != Opcode::CallBr || !is_asm() {
            self.code_address_space(
                tables
                    .address_space(self.type_of(body, callee))
                    .unwrap_or(0),
            );
        }
        let variadic_type = data.stored_type.filter(|&ty| {
            tables
                .signature(ty)
                .is_some_and(|signature| signature.variadic)
        });
        self.put(" ")
            .ty(variadic_type.unwrap_or(data.ty))
            .put(" ")
            .value(body, callee)
            .put("(");
        self.list(args.iter().enumerate(), |writer, (position, &arg)| {
            let set = attrs
                .params
                .get(position)
                .copied()
                .unwrap_or(AttrSet::EMPTY);
            writer
                .ty(writer.type_of(body, arg))
                .attrs(set)
                .put(" ")
                .value(body, arg)
        });
        let caller_is_variadic = || {
            tables
                .signature(tables.symbol(body.function()).value_type)
                .is_some_and(|signature| signature.variadic)
        };
        self.ellipsis(
            data.flags.contains(Flags::MUSTTAIL) && caller_is_variadic(),
            !args.is_empty(),
        )
        .put(")");
        if attrs.function != AttrSet::EMPTY {
            self.function_attrs(attrs.function);
        }
        let destinations = self.bundles(body, data.details, &before_callee[args.len()..]);
        match (data.opcode, destinations) {
            (Opcode::Invoke, &[normal, unwind]) => self
                .put(CONTINUATION)
                .put("to ")
                .typed_value(body, normal)
                .put(" unwind ")
                .typed_value(body, unwind),
            (Opcode::CallBr, [default, indirect @ ..]) => self
                .put(CONTINUATION)
                .put("to ")
                .typed_value(body, *default)
                .put(" ")
                .bracketed(body, indirect),
            _ => self.typed_values(body, destinations),
        }
    }

    /// Prints the bundles, and gives the operands that follow theirs.
    #[inline]
    fn bundles<'v>(
        &mut self,
        body: &Body,
        details: Details,
        mut operands: &'v [Value],
    ) -> &'v [Value] {
        let bundles = &self.tables.details(details).bundles;
        if !bundles.is_empty() {
            self.put(" [ ").list(bundles, |writer, bundle| {
                let inputs = operands
                    .split_off(..bundle.len as usize)
                    .unwrap_or_default();
                writer
                    .string(bundle.tag)
                    .put("(")
                    .list(inputs, |writer, &input| writer.typed_value(body, input))
                    .put(")")
            });
            self.put(" ]");
        }
        operands
    }
}

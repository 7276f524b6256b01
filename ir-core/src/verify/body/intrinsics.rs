//! Calls of intrinsics: what the schema says of them, and the rules for their arguments.

use super::Checker;
use crate::schema::{Feature, Versions};
use crate::verify::attributes::Marks;
use crate::verify::intrinsics::{IntrinsicFacts, Rule};
use crate::verify::operations::Operation;
use crate::verify::report::Checked;
use crate::verify::types::Class;
use crate::{AttrPlace, ConstKind, Inst, Md, Opcode, Symbol, Type, TypeKind, Value, ValueKind};

const ROUNDING_MODES: [&[u8]; 5] = [
    b"round.tonearest",
    b"round.tonearestaway",
    b"round.downward",
    b"round.upward",
    b"round.towardzero",
];
const EXCEPTION_BEHAVIOURS: [&[u8]; 3] =
    [b"fpexcept.ignore", b"fpexcept.maytrap", b"fpexcept.strict"];

/// A call whose arguments suit its function type.
pub(super) struct Call<'a> {
    pub(super) inst: Inst,
    pub(super) callee: Symbol,
    pub(super) args: &'a [Value],
    pub(super) operation: &'a Operation<'a>,
}

impl Call<'_> {
    fn result(&self) -> Type {
        self.operation.data.ty
    }

    fn arg_type(&self, position: usize) -> Type {
        self.operation.types[position]
    }
}

impl Checker<'_> {
    pub(super) fn check_intrinsic_call(&self, call: &Call, mut facts: IntrinsicFacts) -> Checked {
        let (context, tables, data) = (self.context, self.tables, call.operation.data);
        let (callee, symbol) = (call.callee, tables.symbol(call.callee));
        let Some(function) = symbol.function() else {
            return Ok(());
        };
        if let Some(ty) = data.stored_type.filter(|&ty| ty != symbol.value_type) {
            ensure!(
                function.is_implicit,
                "the intrinsic {} is called with another type than it is declared with",
                context.show_symbol(callee)
            );
            facts = IntrinsicFacts::of(tables, tables.symbol_name_bytes(callee), ty);
        }
        ensure!(
            !facts.is_mistyped,
            "the intrinsic {} does not have this signature",
            context.show_symbol(callee)
        );
        let is_invocable = || match facts.row {
            Some(row) => row.is_invocable,
            None => {
                tables.symbol_name_bytes(callee).starts_with(b"llvm.wasm.")
                    || tables.dialect.all_read(Versions::LATER)
            }
        };
        ensure!(
            data.opcode != Opcode::Invoke || is_invocable(),
            "the intrinsic {} cannot be invoked",
            context.show_symbol(callee)
        );

        // LLVM goes by its own attributes, so a declaration counts only where they are not known.
        let declared = &tables.attr_list(function.attrs).params;
        let is_immediate = |position: usize| match facts.row {
            Some(_) => position < u16::BITS as usize && facts.immediates >> position & 1 != 0,
            None => (declared.get(position))
                .is_some_and(|&set| context.marks(set).contains(Marks::IMMARG)),
        };
        for (position, &arg) in call.args.iter().enumerate() {
            ensure!(
                !is_immediate(position) || self.is_literal(arg),
                "argument {position} is 'immarg', so it must be a constant"
            );
            ensure!(
                facts.row.is_some()
                    || arg.as_const().is_none()
                    || *tables.type_kind(call.arg_type(position)) != TypeKind::X86Amx,
                "an 'x86_amx' argument cannot be a constant"
            );
        }
        match facts.rule {
            Rule::None | Rule::Debug(_) => Ok(()),
            rule => self.check_rule(call, rule),
        }
    }

    /// The call has the signature of a row that has this rule.
    #[inline(never)]
    fn check_rule(&self, call: &Call, rule: Rule) -> Checked {
        let (context, args) = (self.context, call.args);
        let result = context.facts(call.result());
        let facts_of = |position| context.facts(call.arg_type(position));
        let is_within =
            |position: usize, most: u64| self.number(args[position]).is_none_or(|it| it <= most);
        match rule {
            Rule::None | Rule::Debug(_) => {}
            Rule::ByteSwap => ensure!(
                result.width.is_multiple_of(16),
                "only an even number of bytes can be swapped"
            ),
            Rule::FixedPoint { is_signed } => {
                let most = u64::from(result.width) - u64::from(is_signed);
                ensure!(is_within(2, most), "the scale can be at most {most}");
            }
            Rule::ThreeWayComparison => ensure!(
                result.width >= 2 && result.lanes == facts_of(0).lanes,
                "the result must have at least two bits for each lane of the arguments"
            ),
            Rule::Conversion => ensure!(
                result.lanes == facts_of(0).lanes,
                "the result must have as many lanes as the argument"
            ),
            Rule::FloatClass => ensure!(is_within(1, 0x3ff), "the mask has a bit that is no class"),
            Rule::RoundedTruncation => ensure!(
                self.text(args[1])
                    .is_some_and(|mode| ROUNDING_MODES.contains(&mode)),
                "argument 1 must name a rounding mode that is not dynamic"
            ),
            Rule::Constrained => self.check_environment(args)?,
            Rule::Aligned(position) => ensure!(
                self.tables.dialect.some_read(Feature::AnyMaskedAlignment)
                    || self
                        .number(args[usize::from(position)])
                        .is_none_or(|bytes| bytes == 0 || bytes.is_power_of_two()),
                "argument {position} is an alignment, so it must be a power of two"
            ),
            Rule::ElementAtomic => ensure!(
                self.number(args[3]).is_none_or(u64::is_power_of_two),
                "the size of an element must be a power of two"
            ),
            Rule::Prefetch => ensure!(
                is_within(1, 1) && is_within(2, 3),
                "a prefetch takes 0 or 1 for its access, and 0 to 3 for its locality"
            ),
            Rule::Lifetime => ensure!(
                self.may_have_lifetime(args[0]),
                "only an 'alloca' can have its lifetime marked"
            ),
            Rule::ThreadLocal => {
                let symbol = args[0]
                    .as_const()
                    .and_then(|it| self.tables.const_as_symbol(it));
                ensure!(
                    self.tables
                        .dialect
                        .some_read(Feature::AnyThreadLocalAddress)
                        || symbol.is_some_and(|it| self.tables.symbol(it).tls_mode.is_some()),
                    "the argument must be a thread-local symbol"
                );
            }
            Rule::Subvector => self.check_subvector(call)?,
            Rule::Splice => {
                let index = args[2]
                    .as_const()
                    .and_then(|it| self.tables.const_as_i64(it));
                let lanes = i64::from(result.lanes.count);
                ensure!(
                    result.lanes.scalable || index.is_none_or(|it| (-lanes..lanes).contains(&it)),
                    "the index must be from -{lanes} to {}",
                    lanes - 1
                );
            }
            Rule::StepVector => ensure!(
                result.class == Class::Int && result.width >= 8,
                "the elements must be integers of at least 8 bits"
            ),
            Rule::LaneMask => ensure!(result.scalar == Type::I1, "the elements must be 'i1'"),
            Rule::MatrixProduct => {
                self.check_matrix(call.result(), args[2], args[4])?;
            }
            Rule::Matrix => {
                let matrix = Some(call.result()).filter(|&ty| ty != Type::VOID);
                let last = args.len() - 1;
                self.check_matrix(
                    matrix.unwrap_or(call.arg_type(0)),
                    args[last - 1],
                    args[last],
                )?;
            }
            Rule::ScopeDeclaration => {
                let list = args[0].as_md_node();
                let list = list.filter(|&list| self.tables.md_node(list).fields().len() == 1);
                self.check_scope_list(
                    list.ok_or_else(|| invalid!("the argument must be a list of one scope"))?,
                )?;
            }
            Rule::Collected => {
                let function = self.tables.symbol(self.body.function()).function();
                ensure!(
                    function.is_some_and(|function| function.gc.is_some()),
                    "the function must name a garbage collector"
                );
            }
            Rule::Guard => self.check_has_deopt_bundle(call)?,
            Rule::Deoptimize => {
                self.check_has_deopt_bundle(call)?;
                context.expect_type("the result", call.result(), self.return_type)?;
                let body = self.body;
                let mut next =
                    std::iter::successors(body.next_inst(call.inst), |&it| body.next_inst(it));
                let next = next.find(|&inst| !body.opcode(inst).is_debug_record());
                ensure!(
                    next.is_some_and(|next| body.opcode(next) == Opcode::Ret),
                    "the call must be followed by a 'ret' of its result"
                );
            }
            Rule::LocalEscape => ensure!(
                self.body.inst_block(call.inst) == self.body.entry_block(),
                "the call must be in the entry block"
            ),
            Rule::PreallocatedArgument => {
                let attrs = self.tables.details(call.operation.data.details).attrs;
                let marks = context.marks(self.tables.attrs_at(attrs, AttrPlace::Function));
                ensure!(
                    marks.contains(Marks::PREALLOCATED),
                    "the call must have the attribute 'preallocated'"
                );
            }
        }
        Ok(())
    }

    fn check_environment(&self, args: &[Value]) -> Checked {
        let mut texts = args.iter().rev().map(|&arg| self.text(arg));
        ensure!(
            texts
                .next()
                .flatten()
                .is_some_and(|text| EXCEPTION_BEHAVIOURS.contains(&text)),
            "the last argument must say how exceptions behave"
        );
        // A comparison has its predicate in that place.
        let mode = texts
            .next()
            .flatten()
            .filter(|text| text.starts_with(b"round."));
        ensure!(
            mode.is_none_or(|mode| mode == b"round.dynamic" || ROUNDING_MODES.contains(&mode)),
            "there is no such rounding mode"
        );
        Ok(())
    }

    fn check_subvector(&self, call: &Call) -> Checked {
        let whole = self.context.facts(call.arg_type(0));
        let part = self.context.facts(match call.args {
            [_, _index] => call.result(),
            _ => call.arg_type(1),
        });
        ensure!(
            whole.scalar == part.scalar,
            "the part must have the element type of the vector"
        );
        let (whole, part) = (whole.lanes, part.lanes);
        let index = call.args.last().and_then(|&index| self.number(index));
        let index = index.filter(|index| index.is_multiple_of(part.count.into()));
        let index = index
            .ok_or_else(|| invalid!("the index must be a constant multiple of {}", part.count))?;
        ensure!(
            whole.scalable != part.scalable
                || self.tables.dialect.some_read(Feature::SubvectorOverrun)
                || index.saturating_add(part.count.into()) <= whole.count.into(),
            "the part does not lie within the vector"
        );
        Ok(())
    }

    fn check_matrix(&self, ty: Type, rows: Value, columns: Value) -> Checked {
        let lanes = self.context.facts(ty).lanes.count;
        let shape = self.number(rows).zip(self.number(columns));
        ensure!(
            self.tables.dialect.some_read(Feature::MisshapenMatrix)
                || shape.is_none_or(|(rows, columns)| rows * columns == lanes.into()),
            "the rows and columns do not make up the {lanes} elements of the matrix"
        );
        Ok(())
    }

    fn check_has_deopt_bundle(&self, call: &Call) -> Checked {
        let mut bundles = self
            .tables
            .details(call.operation.data.details)
            .bundles
            .iter();
        ensure!(
            bundles.any(|bundle| self.tables.bytes(bundle.tag) == b"deopt"),
            "the call needs a \"deopt\" bundle"
        );
        Ok(())
    }

    fn may_have_lifetime(&self, pointer: Value) -> bool {
        let is_slot = |inst| match self.body.opcode(inst) {
            Opcode::Call => (self.body.called_symbol(self.tables, inst))
                .and_then(|callee| self.context.callees[callee.index()].intrinsic?.row)
                .is_some_and(|row| row.name == "structured.alloca"),
            opcode => opcode == Opcode::Alloca,
        };
        pointer.as_inst().is_some_and(is_slot)
            || pointer.as_const().map(|it| self.tables.const_kind(it)) == Some(&ConstKind::Poison)
    }

    /// LLVM folds an expression as it reads it, so one may be a literal.
    fn is_literal(&self, arg: Value) -> bool {
        let kind = arg.as_const().map(|arg| self.tables.const_kind(arg));
        !matches!(
            kind,
            None | Some(ConstKind::Undef | ConstKind::Poison | ConstKind::Symbol(_))
        )
    }

    fn number(&self, arg: Value) -> Option<u64> {
        self.tables.const_as_u64(arg.as_const()?)
    }

    fn text(&self, arg: Value) -> Option<&[u8]> {
        match arg.kind() {
            ValueKind::Metadata(Md::String(text)) => Some(self.tables.bytes(text)),
            _ => None,
        }
    }
}

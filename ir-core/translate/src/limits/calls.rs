//! The rules for calls.

use passmill_ir::map::casts::is_alike;
use passmill_ir::schema::{Feature, NamedConvention};
use passmill_ir::{Block, Body, Flags, Inst, Opcode, Tables, Type};
use rustc_hash::FxHashSet;

use super::Rules;

impl Rules<'_> {
    pub(super) fn of_call(
        &self,
        tables: &Tables,
        body: &Body,
        call: Inst,
        is_in_funclet: impl Fn(Block) -> bool,
    ) -> Option<Feature> {
        use NamedConvention::{AmdgpuKernel, PtxKernel, SpirKernel};
        let details = tables.details(body.inst(call).details);
        let calls = |start: &[u8]| {
            let callee = body.called_symbol(tables, call);
            callee.is_some_and(|it| tables.symbol_name_bytes(it).starts_with(start))
        };
        let is_of_kernel = || {
            matches!(
                details.calling_conv.named(),
                Some(SpirKernel | PtxKernel | AmdgpuKernel)
            )
        };
        let is_stray = || {
            let own = tables.signature(tables.symbol(body.function()).value_type);
            calls(b"llvm.va_start") && own.is_some_and(|it| !it.variadic)
        };
        let lacks_bundle = || {
            calls(b"llvm.objc.")
                && !details
                    .bundles
                    .iter()
                    .any(|it| tables.bytes(it.tag) == b"funclet")
                && body.inst_block(call).is_some_and(is_in_funclet)
        };
        (self.check(Feature::KernelCalls, is_of_kernel))
            .or_else(|| self.check(Feature::StrayVaStart, is_stray))
            .or_else(|| self.check(Feature::ArcOutsideItsFunclet, lacks_bundle))
            .or_else(|| self.of_musttail(tables, body, call))
            .or_else(|| self.of_callbr(tables, body, call))
            .or_else(|| self.of_attached_call(tables, body, call))
    }

    fn of_musttail(&self, tables: &Tables, body: &Body, call: Inst) -> Option<Feature> {
        let data = Some(body.inst(call)).filter(|it| it.flags.contains(Flags::MUSTTAIL))?;
        let (own, called) = (tables.symbol(body.function()).value_type, data.stored_type?);
        let returned = body.operands(body.terminator(body.inst_block(call)?)?);
        let returns_constant = || returned.iter().any(|it| it.as_const().is_some());
        (self.check(Feature::UndefAfterMustTail, returns_constant)).or_else(|| {
            self.check(Feature::LooseMustTail, || {
                let callee = body.called_symbol(tables, call);
                !is_alike(tables, own, called)
                    && callee.is_none_or(|it| !tables.symbol_name_bytes(it).starts_with(b"llvm."))
            })
        })
    }

    fn of_callbr(&self, tables: &Tables, body: &Body, call: Inst) -> Option<Feature> {
        let data = Some(body.inst(call)).filter(|it| it.opcode == Opcode::CallBr)?;
        let has_callee = || body.called_symbol(tables, call).is_some();
        (self.check(Feature::CallBrOfIntrinsic, has_callee))
            .or_else(|| self.check(Feature::CallBrResult, || data.ty != Type::VOID))
    }

    fn of_attached_call(&self, tables: &Tables, body: &Body, call: Inst) -> Option<Feature> {
        let bundles = &tables.details(body.inst(call).details).bundles;
        let position =
            (bundles.iter()).position(|it| tables.bytes(it.tag) == b"clang.arc.attachedcall")?;
        let before: usize = bundles[..position].iter().map(|it| it.len as usize).sum();
        let rest = &body.operands(call)[body.call_args(tables, call).len() + before..];
        let held = rest.first().filter(|_| bundles[position].len > 0)?;
        let feature = match tables.int_width(body.value_type(tables, *held)) {
            Some(_) => Feature::AttachedNumber,
            None => Feature::AttachedFunction,
        };
        self.check(feature, || true)
    }
}

pub(super) fn blocks_in_funclets(body: &Body) -> FxHashSet<Block> {
    let is_pad = |&it: &Inst| matches!(body.opcode(it), Opcode::CatchPad | Opcode::CleanupPad);
    let pads = body.insts().filter(is_pad);
    let mut pending: Vec<Block> = pads.filter_map(|it| body.inst_block(it)).collect();
    let mut found = FxHashSet::default();
    while let Some(block) = pending.pop() {
        let leaves = body
            .terminator(block)
            .is_some_and(|it| body.opcode(it) == Opcode::CatchRet);
        if found.insert(block) && !leaves {
            pending.extend(body.successors(block));
        }
    }
    found
}

//! The rules for calls.

use passmill_ir::schema::{Feature, NamedConvention};
use passmill_ir::{Block, Body, Inst, Opcode, Tables};
use rustc_hash::FxHashSet;

use super::Rules;

pub(super) const FEATURES: [Feature; 3] = [
    Feature::KernelCalls,
    Feature::StrayVaStart,
    Feature::ArcOutsideItsFunclet,
];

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

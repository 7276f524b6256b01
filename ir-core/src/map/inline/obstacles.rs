//! What keeps a call from being inlined. Whether that is wise is the pass's business.

use super::{attributes, bundled};
use crate::analysis::is_interposable;
use crate::effects::{self, callee_behind_casts};
use crate::map::Obstacle;
use crate::map::casts::{is_alike, strip_bitcast};
use crate::map::code::{first_after_phis, intrinsic_called};
use crate::{
    AttrKind, AttrList, AttrPlace, Body, ConstKind, Flags, FunctionData, Inst, Module, Opcode,
    Symbol, Tables, Type, Value,
};

/// How the names start of intrinsics that work only in the function that they were written for.
const BOUND_INTRINSICS: [(&str, &str); 9] = [
    ("va_start", "the callee reads its variable arguments"),
    ("localescape", "the callee's frame is used from outside"),
    ("gcroot", "the callee has roots for a garbage collector"),
    ("icall.branch.funnel", "the callee is a branch funnel"),
    ("experimental.deoptimize", "the callee may deoptimise"),
    ("experimental.guard", "the callee may deoptimise"),
    ("eh.sjlj.setjmp", RETURNS_TWICE),
    ("coro.begin", COROUTINE),
    ("coro.suspend", COROUTINE),
];
const RETURNS_TWICE: &str = "the callee has a call that returns twice";
const COROUTINE: &str = "the callee is a coroutine that has not been split";

/// The function that can take the place of a call in `caller`.
///
/// # Errors
///
/// If inlining it might change what the program means, or give invalid IR.
pub fn inlinable_callee(module: &Module, caller: Symbol, call: Inst) -> Result<Symbol, Obstacle> {
    let Module { tables, bodies, .. } = module;
    let body = bodies.get(caller).ok_or(Obstacle("it is in no function"))?;
    let named = body.callee(call).and_then(Value::as_const);
    let callee = named.and_then(|it| tables.const_as_symbol(strip_bitcast(tables, it)));
    let header = |function| tables.symbol(function).function();
    let (Some(callee), Some(ours), Some(theirs)) =
        (callee, header(caller), callee.and_then(header))
    else {
        return Err(Obstacle("it is no direct call of a function"));
    };
    let source = bodies.get(callee).filter(|it| it.entry_block().is_some());
    let site = Site {
        tables,
        body,
        call,
        source: source.ok_or(Obstacle("the callee has no body"))?,
        is_forced: has(tables, theirs.attrs, AttrKind::AlwaysInline),
    };
    forbid!(callee == caller, "the function calls itself");
    forbid!(
        is_interposable(tables, tables.symbol(callee)) && !site.is_forced,
        "another definition may replace the callee"
    );
    site.check_call(theirs)?;
    check_headers(tables, ours, theirs)?;
    attributes::check(tables, ours.attrs, theirs.attrs, site.source)?;
    site.source.blocks().try_for_each(|block| {
        forbid!(
            site.source.terminator(block).is_none(),
            "a block of the callee has no terminator"
        );
        (site.source.block_insts(block)).try_for_each(|inst| site.check_inst(inst))
    })?;
    Ok(callee)
}

fn has(tables: &Tables, list: AttrList, kind: AttrKind) -> bool {
    tables.has_attr(tables.attr_list(list).function, kind)
}

fn check_headers(
    tables: &Tables,
    ours: &FunctionData,
    theirs: &FunctionData,
) -> Result<(), Obstacle> {
    let personality = |it: &FunctionData| Some(strip_bitcast(tables, it.personality?));
    forbid!(
        (personality(ours).zip(personality(theirs))).is_some_and(|(a, b)| a != b),
        "the two functions have different personalities"
    );
    forbid!(
        ours.gc.zip(theirs.gc).is_some_and(|(a, b)| a != b),
        "the two functions have different garbage collectors"
    );
    forbid!(theirs.prologue.is_some(), "the callee has prologue data");
    for (kind, reason) in [
        (AttrKind::Naked, "the callee is naked"),
        (AttrKind::ReturnsTwice, "the callee returns twice"),
        (AttrKind::PresplitCoroutine, COROUTINE),
    ] {
        forbid!(has(tables, theirs.attrs, kind), reason);
    }
    Ok(())
}

struct Site<'a> {
    tables: &'a Tables,
    body: &'a Body,
    call: Inst,
    /// The callee's body.
    source: &'a Body,
    /// The callee is `alwaysinline`, so its author vouches for what only might be wrong.
    is_forced: bool,
}

impl Site<'_> {
    fn check_call(&self, callee: &FunctionData) -> Result<(), Obstacle> {
        let Self {
            tables, body, call, ..
        } = *self;
        let (data, ty) = (
            body.inst(call),
            tables.symbol(self.source.function()).value_type,
        );
        let (details, args) = (tables.details(data.details), body.call_args(tables, call));
        let params = tables.signature(ty).map_or(&[][..], |it| &it.params);
        forbid!(
            !data
                .stored_type
                .is_some_and(|called| is_alike(tables, called, ty))
                || args.len() < params.len()
                || data.opcode == Opcode::CallBr,
            "the call and the callee differ in their types"
        );
        forbid!(
            details.calling_conv != callee.calling_conv,
            "the call and the callee differ in their calling conventions"
        );
        let mut tags = details.bundles.iter().map(|it| tables.bytes(it.tag));
        forbid!(
            tags.any(|tag| !matches!(tag, b"funclet" | b"convergencectrl")),
            "the call has an operand bundle"
        );
        forbid!(
            data.opcode == Opcode::Invoke && self.outer_pad().is_none(),
            "the call unwinds to no exception pad"
        );
        for (position, &param) in params.iter().enumerate() {
            let sets = [details.attrs, callee.attrs];
            let [ours, theirs] = sets.map(|list| tables.attrs_at(list, AttrPlace::Param(position)));
            let is = |kind| tables.has_attr(ours, kind) || tables.has_attr(theirs, kind);
            forbid!(
                is(AttrKind::InAlloca) || is(AttrKind::Preallocated),
                "an argument is built on the stack"
            );
            if is(AttrKind::ByVal) {
                forbid!(
                    super::stack::copied_type(tables, theirs).is_none(),
                    "the call and the callee differ in 'byval'"
                );
                forbid!(
                    tables.address_space(param) != Some(tables.header.alloca_address_space()),
                    "a 'byval' argument is not in the stack's address space"
                );
                forbid!(
                    data.flags.contains(Flags::MUSTTAIL),
                    "a 'musttail' call has a 'byval' argument"
                );
            }
        }
        Ok(())
    }

    /// The pad that the call unwinds to.
    fn outer_pad(&self) -> Option<Inst> {
        let body = self.body;
        let [.., unwind, _] = *body.operands(self.call) else {
            return None;
        };
        let pad = first_after_phis(body, unwind.as_block()?)?;
        let is_whole = body.opcode(pad) != Opcode::LandingPad || body.next_inst(pad).is_some();
        (body.opcode(pad).is_exception_pad() && is_whole).then_some(pad)
    }

    fn has_bundle(&self, tag: &str) -> bool {
        bundled(self.tables, self.body, self.call, tag).is_some()
    }

    fn check_inst(&self, inst: Inst) -> Result<(), Obstacle> {
        let (tables, source) = (self.tables, self.source);
        let is_invoked = self.body.opcode(self.call) == Opcode::Invoke;
        let is_handled_as = |ty: Type| {
            let pad = self.outer_pad().map(|pad| self.body.inst(pad));
            pad.is_some_and(|pad| pad.opcode == Opcode::LandingPad && pad.ty == ty)
        };
        let names_own_block = |operand: &Value| {
            let kind = operand.as_const().map(|it| tables.const_kind(it));
            matches!(kind, Some(&ConstKind::BlockAddress { function, .. }) if function == source.function())
        };
        forbid!(
            source.opcode(inst) == Opcode::IndirectBr
                || source.operands(inst).iter().any(names_own_block),
            "the callee uses the addresses of its blocks"
        );
        match (source.opcode(inst), source.operands(inst)) {
            (Opcode::CatchSwitch | Opcode::CleanupPad, _) => forbid!(
                is_invoked || self.has_bundle("funclet"),
                "the callee's funclets would be inside the caller's exception handling"
            ),
            (Opcode::LandingPad, _) => forbid!(
                is_invoked && !is_handled_as(source.inst(inst).ty),
                "the two functions have different landing pads"
            ),
            (Opcode::Resume, &[exception]) => forbid!(
                is_invoked && !is_handled_as(source.value_type(tables, exception)),
                "the two functions have different landing pads"
            ),
            (Opcode::Alloca, _)
                if source.inst_block(inst) != source.entry_block()
                    || !super::stack::is_fixed(tables, source, inst) =>
            {
                forbid!(
                    is_invoked && !self.is_forced,
                    "the callee grows the stack, which an exception would not free"
                );
                forbid!(
                    effects::is_coroutine(tables, self.body),
                    "the callee grows the stack, which a coroutine cannot"
                );
            }
            (opcode, _) if opcode.is_call() => self.check_inner_call(inst)?,
            _ => {}
        }
        Ok(())
    }

    fn check_inner_call(&self, inst: Inst) -> Result<(), Obstacle> {
        let (tables, source) = (self.tables, self.source);
        let name = intrinsic_called(tables, source, inst).unwrap_or_default();
        for (start, reason) in BOUND_INTRINSICS {
            forbid!(name.starts_with(start.as_bytes()), reason);
        }
        let data = source.inst(inst);
        let called = callee_behind_casts(tables, source, inst);
        let declared = called.and_then(|it| Some(tables.symbol(it).function()?.attrs));
        let lists = [
            tables.details(data.details).attrs,
            declared.unwrap_or_default(),
        ];
        let is = |kind| lists.iter().any(|&list| has(tables, list, kind));
        forbid!(is(AttrKind::ReturnsTwice), RETURNS_TWICE);
        forbid!(
            is(AttrKind::NoDuplicate) && !self.is_forced,
            "the callee has a call that may not be duplicated"
        );
        if data.flags.contains(Flags::MUSTTAIL) {
            let (ty, site) = (
                tables.symbol(source.function()).value_type,
                self.body.inst(self.call),
            );
            forbid!(
                tables.signature(ty).is_some_and(|it| it.variadic),
                "the callee passes its variable arguments on"
            );
            forbid!(
                site.flags.contains(Flags::MUSTTAIL)
                    && ty != tables.symbol(self.body.function()).value_type,
                "the callee's 'musttail' call does not suit the caller's type"
            );
        }
        // A function has tokens of convergence on all its convergent calls, or on none.
        let is_controlled = name.starts_with(b"experimental.convergence.")
            || bundled(tables, source, inst, "convergencectrl").is_some();
        let is_free = || {
            let guarantees = effects::guarantees(tables, source, inst);
            !is_controlled && !guarantees.contains(effects::Guarantees::NOT_CONVERGENT)
        };
        forbid!(
            match self.has_bundle("convergencectrl") {
                true => is_free(),
                false => is_controlled,
            },
            "only one of the two functions has tokens of convergence"
        );
        Ok(())
    }
}

//! The defined functions as they were before a pass.

use passmill_ir::{
    AttrPlace, AttrSet, Body, Inst, MdNode, Module, Opcode, Str, SymbolData, Tables,
};

use crate::base::walks::{calls_in, intrinsic, real_insts};

/// The functions by the index of their symbols.
pub(crate) struct Before(Vec<Option<Former>>);

/// One function, which may since have been erased.
pub(super) struct Former {
    edit_count: u64,
    /// Instructions are never reused, so those from this index on are new.
    inst_slots: usize,
    /// The first instruction that is no debug marker.
    first: Option<Inst>,
    quiet_calls: Box<[Inst]>,
    pub(super) name: Option<Str>,
    pub(super) attrs: AttrSet,
    pub(super) kcfi_type: Option<MdNode>,
}

impl Before {
    pub(crate) fn take(Module { tables, bodies, .. }: &Module) -> Self {
        let kcfi_kind = tables.find_str(KCFI_TYPE);
        let has_coroutines = tables.find_symbol("llvm.coro.suspend").is_some();
        let former = |body: &Body| {
            let data = tables.symbol(body.function());
            Former {
                edit_count: body.edit_count(),
                inst_slots: body.inst_slots(),
                first: body
                    .entry_block()
                    .and_then(|entry| real_insts(tables, body, entry).next()),
                quiet_calls: match has_coroutines {
                    true => quiet_calls(tables, body),
                    false => Box::default(),
                },
                name: tables.symbol_name(body.function()),
                attrs: function_attrs(tables, data),
                kcfi_type: kcfi_kind.and_then(|kind| attachment(data, kind)),
            }
        };
        let indices = 0..tables.symbol_count();
        Self(indices.map(|index| bodies.at(index).map(former)).collect())
    }

    fn of(&self, body: &Body) -> Option<&Former> {
        self.0.get(body.function().index())?.as_ref()
    }

    pub(super) fn functions(&self) -> impl Iterator<Item = &Former> {
        self.0.iter().flatten()
    }

    /// Whether the pass has made or edited this body.
    pub(crate) fn is_edited(&self, body: &Body) -> bool {
        self.of(body)
            .is_none_or(|former| former.edit_count != body.edit_count())
    }

    /// The instruction that the function began with, which the pass may have erased.
    pub(super) fn first(&self, body: &Body) -> Option<Inst> {
        self.of(body)?.first
    }

    /// The calls by which a coroutine handed over or ended with no code of its own in the way. New
    /// code at such a place replaces nothing, so it may be moved.
    pub(super) fn quiet_calls(&self, body: &Body) -> &[Inst] {
        self.of(body).map_or(&[], |former| &former.quiet_calls)
    }

    /// Whether the pass has made this instruction.
    pub(super) fn is_new(&self, body: &Body, inst: Inst) -> bool {
        self.of(body)
            .is_none_or(|former| inst.index() >= former.inst_slots)
    }
}

fn quiet_calls(tables: &Tables, body: &Body) -> Box<[Inst]> {
    let name = |inst| intrinsic(tables, body, inst);
    let neighbour = |inst, step: fn(&Body, Inst) -> Option<Inst>| {
        let mut insts = std::iter::successors(step(body, inst), |&inst| step(body, inst));
        insts.find(|&inst| !body.is_debug_marker(tables, inst) && body.opcode(inst) != Opcode::Phi)
    };
    if !calls_in(body).any(|call| name(call) == Some(b"coro.suspend")) {
        return Box::default();
    }
    let is_quiet = |&call: &Inst| match name(call) {
        Some(b"coro.end") => neighbour(call, Body::prev_inst).is_none(),
        Some(b"coro.resume") => {
            neighbour(call, Body::next_inst).and_then(name) == Some(b"coro.suspend")
        }
        _ => false,
    };
    calls_in(body).filter(is_quiet).collect()
}

/// The attachment that an indirect call checks under `-fsanitize=kcfi`.
pub(super) const KCFI_TYPE: &str = "kcfi_type";

pub(super) fn function_attrs(tables: &Tables, data: &SymbolData) -> AttrSet {
    let list = data.function().map(|function| function.attrs);
    tables.attrs_at(list.unwrap_or_default(), AttrPlace::Function)
}

pub(super) fn attachment(data: &SymbolData, kind: Str) -> Option<MdNode> {
    let mut attachments = data.attachments.iter();
    Some(attachments.find(|attachment| attachment.kind == kind)?.node)
}

//! The defined functions as they were before a pass.

use passmill_ir::{AttrPlace, AttrSet, Body, Inst, MdNode, Module, Str, SymbolData, Tables};

/// The functions by the index of their symbols.
pub(crate) struct Before(Vec<Option<Former>>);

/// One function, which may since have been erased.
pub(super) struct Former {
    edit_count: u64,
    /// Instructions are never reused, so those from this index on are new.
    inst_slots: usize,
    pub(super) name: Option<Str>,
    pub(super) attrs: AttrSet,
    pub(super) kcfi_type: Option<MdNode>,
}

impl Before {
    pub(crate) fn take(Module { tables, bodies, .. }: &Module) -> Self {
        let kcfi_kind = tables.find_str(KCFI_TYPE);
        let former = |body: &Body| {
            let data = tables.symbol(body.function());
            Former {
                edit_count: body.edit_count(),
                inst_slots: body.inst_slots(),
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

    /// Whether the pass has made this instruction.
    pub(super) fn is_new(&self, body: &Body, inst: Inst) -> bool {
        self.of(body)
            .is_none_or(|former| inst.index() >= former.inst_slots)
    }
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

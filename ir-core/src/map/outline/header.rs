//! What an outlined function takes over from its parent.

use crate::map::debug::{forbid_debuggers_calls, line_zero, subprogram_of};
use crate::schema::AttrRole;
use crate::{
    Attachment, AttrData, AttrKind, AttrList, AttrPlace, DiField, FunctionData, Linkage, Md,
    MdField, MdNode, Str, Symbol, SymbolData, SymbolKind, Tables, Type,
};

/// How the keys start that say how the parent is entered.
const ENTRY_KEYS: [&str; 10] = [
    "alloc-family",
    "cmse_",
    "coroutine.",
    "hlsl.",
    "instrument-function-",
    "interrupt",
    "kernel",
    "signal",
    "thunk",
    "wasm-",
];

/// Declares the function. It is compiled as `parent` is, and promises next to nothing.
pub(super) fn add(
    tables: &mut Tables,
    parent: Symbol,
    name: &[u8],
    (result, params): (Type, &[Type]),
    is_convergent: bool,
) -> Symbol {
    let theirs = tables.symbol(parent);
    let header = theirs.function().cloned().unwrap_or_default();
    let attrs = tables.attr_list(header.attrs).function;
    let attrs = tables.filter_attrs(attrs, |attr| match attr.kind() {
        // A parent with tokens of convergence could not call it without one.
        Some(AttrKind::Convergent) => is_convergent,
        _ => is_inherited(tables, attr),
    });
    let header = FunctionData {
        attrs: tables.with_attrs_at(AttrList::EMPTY, AttrPlace::Function, attrs),
        gc: header.gc,
        personality: header.personality,
        ..FunctionData::default()
    };
    let ty = tables.function_type(result, params, false);
    let mut data = SymbolData::new(SymbolKind::Function(header), ty);
    (data.linkage, data.address_space) = (Linkage::Internal, theirs.address_space);
    // In the parent's comdat it would be discarded while a copy of the call, inlined, stays.
    data.section = theirs.section;
    tables.add_symbol(Some(tables.intern(name)), data)
}

fn is_inherited(tables: &Tables, attr: &AttrData) -> bool {
    use AttrKind::*;
    match attr.kind() {
        Some(AlwaysInline | HybridPatchable | JumpTable | Naked) => false,
        Some(PresplitCoroutine | ReturnsTwice | Builtin | NoDuplicate) => false,
        Some(NoUnwind | VScaleRange) => true,
        Some(kind) => matches!(
            kind.role(),
            AttrRole::Hint | AttrRole::Behaviour | AttrRole::Limits(_)
        ),
        None => !(ENTRY_KEYS.iter()).any(|key| attr.name(tables).starts_with(key.as_bytes())),
    }
}

/// The parent's subprogram as another symbol, which has its name in the source, and neither its
/// parameters nor the variables that the blocks do not mention.
pub(super) fn add_subprogram(tables: &mut Tables, parent: Symbol, function: Symbol) -> Option<()> {
    let (original, name) = subprogram_of(tables, parent).zip(tables.symbol_name(function))?;
    let mut fields = tables.md_node(original).fields().to_vec();
    let dropped = [
        DiField::LinkageName,
        DiField::Declaration,
        DiField::RetainedNodes,
    ];
    fields.retain(|field| !dropped.iter().any(|&it| field.is(it)));
    let position = fields.iter().take_while(|it| it.is(DiField::Name)).count();
    fields.insert(
        position,
        MdField::new(DiField::LinkageName, Md::String(name)),
    );
    let node = tables.create_distinct_md_node(tables.md_node(original).kind(), |_| fields);
    let kind = Str::DBG;
    tables
        .symbol_mut(function)
        .attachments
        .push(Attachment { kind, node });
    forbid_debuggers_calls(tables, function)
}

/// The location for a call in `function` that belongs to no line, if it needs one.
pub(super) fn no_line(tables: &Tables, function: Symbol) -> Option<MdNode> {
    Some(line_zero(tables, subprogram_of(tables, function)?))
}

//! What an outlined function takes over from its parent.

use crate::map::debug::{line_zero, subprogram_of};
use crate::schema::AttrRole;
use crate::{
    AttrData, AttrKind, AttrList, AttrPlace, DiField, FunctionData, Linkage, Md, MdField, MdNode,
    Symbol, SymbolData, SymbolKind, Tables, Type,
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
    result: Type,
    params: &[Type],
) -> Symbol {
    let theirs = tables.symbol(parent);
    let header = theirs.function().cloned().unwrap_or_default();
    let attrs = tables.attr_list(header.attrs).function;
    let attrs = tables.filter_attrs(attrs, |attr| is_inherited(tables, attr));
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

/// The copy of the parent's subprogram keeps its name in the source, but is another symbol.
pub(super) fn name_subprogram(tables: &mut Tables, function: Symbol) -> Option<()> {
    let (subprogram, name) = subprogram_of(tables, function).zip(tables.symbol_name(function))?;
    let mut fields = tables.md_node(subprogram).fields().to_vec();
    fields.retain(|it| !it.is(DiField::LinkageName) && !it.is(DiField::Declaration));
    let position = fields.iter().take_while(|it| it.is(DiField::Name)).count();
    fields.insert(
        position,
        MdField::new(DiField::LinkageName, Md::String(name)),
    );
    tables.set_md_fields(subprogram, &fields);
    Some(())
}

/// The location for a call in `function` that belongs to no line, if it needs one.
pub(super) fn no_line(tables: &Tables, function: Symbol) -> Option<MdNode> {
    Some(line_zero(tables, subprogram_of(tables, function)?))
}

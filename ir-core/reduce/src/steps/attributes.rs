//! The attributes of functions, calls and variables.

use passmill_ir::{
    Attr, AttrKind, AttrList, AttrPlace, AttrSet, Inst, Module, Symbol, SymbolKind, Tables,
};

use crate::edit::in_insts;

/// One attribute of a symbol, or of a call in its body.
#[derive(Clone, Copy)]
pub(super) struct Site {
    symbol: Symbol,
    call: Option<Inst>,
    place: AttrPlace,
    attr: Attr,
}

/// What LLVM demands of a few intrinsics and calls, by rules that the verifier leaves to it.
const NEEDED: [AttrKind; 5] = [
    AttrKind::ImmArg,
    AttrKind::ElementType,
    AttrKind::SwiftError,
    AttrKind::InAlloca,
    AttrKind::Preallocated,
];

fn members(tables: &Tables, list: AttrList) -> impl Iterator<Item = (AttrPlace, Attr)> {
    let params = (0..tables.attr_list(list).params.len()).map(AttrPlace::Param);
    let places = [AttrPlace::Function, AttrPlace::Result]
        .into_iter()
        .chain(params);
    places.flat_map(move |place| {
        let attrs = tables.attr_set(tables.attrs_at(list, place)).iter();
        attrs.map(move |&attr| (place, attr))
    })
}

/// Those of one name are together, since what a test needs in one place it often needs in many.
pub(super) fn all(module: &Module) -> Vec<Site> {
    let tables = &*module.tables;
    let mut sites = Vec::new();
    let mut add = |symbol, call, (place, attr)| {
        sites.push(Site {
            symbol,
            call,
            place,
            attr,
        })
    };
    for symbol in tables.symbols() {
        match &tables.symbol(symbol).kind {
            SymbolKind::Function(function) => {
                members(tables, function.attrs).for_each(|it| add(symbol, None, it));
            }
            SymbolKind::Variable(variable) => (tables.attr_set(variable.attrs).iter())
                .for_each(|&attr| add(symbol, None, (AttrPlace::Function, attr))),
            SymbolKind::Alias(_) | SymbolKind::IFunc(_) => {}
        }
    }
    let of_calls = in_insts(module, |body, inst| {
        members(tables, tables.details(body.inst(inst).details).attrs)
    });
    (of_calls.into_iter()).for_each(|(symbol, (call, it))| add(symbol, Some(call), it));
    sites.retain(|site| {
        tables
            .attr(site.attr)
            .kind()
            .is_none_or(|it| !NEEDED.contains(&it))
    });
    sites.sort_by_key(|site| tables.attr(site.attr).name(tables));
    sites
}

pub(super) fn erase(module: &mut Module, sites: &[Site]) {
    for site in sites {
        let tables = &*module.tables;
        let from_set = |set: AttrSet| tables.filter_attrs(set, |it| it != tables.attr(site.attr));
        let from_list = |list: AttrList| {
            tables.with_attrs_at(
                list,
                site.place,
                from_set(tables.attrs_at(list, site.place)),
            )
        };
        if let Some(call) = site.call {
            if let Some(data) = module
                .bodies
                .get_mut(site.symbol)
                .map(|it| it.inst_mut(call))
            {
                data.details =
                    tables.edit_details(data.details, |it| it.attrs = from_list(it.attrs));
            }
            continue;
        }
        let mut kind = tables.symbol(site.symbol).kind.clone();
        match &mut kind {
            SymbolKind::Function(function) => function.attrs = from_list(function.attrs),
            SymbolKind::Variable(variable) => variable.attrs = from_set(variable.attrs),
            SymbolKind::Alias(_) | SymbolKind::IFunc(_) => {}
        }
        module.tables.symbol_mut(site.symbol).kind = kind;
    }
}

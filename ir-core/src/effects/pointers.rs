//! Which memory a function or a call may touch, and what it may do with a pointer that it is given.

use super::spellings::captures_nothing;
use super::{Guarantees, guarantees};
use crate::schema::{Access, AttrRole, Location, MemoryEffects, intrinsics};
use crate::{AttrKind, AttrList, AttrPlace, Body, Inst, Symbol, Tables};

/// What may be done with one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArgumentUse {
    /// What may be done to memory through it.
    pub access: Access,
    /// Whether anything of it may outlive the call, in memory or in the result.
    pub may_capture: bool,
}

/// The memory that a function may touch when it is called as it is declared.
pub fn memory_of_function(tables: &Tables, function: Symbol) -> MemoryEffects {
    let rows = intrinsics::named(tables.symbol_name_bytes(function));
    let of_row = |row: &intrinsics::Intrinsic| match row.params.iter().any(|it| it.is_volatile_flag)
    {
        true => MemoryEffects::ANY,
        false => row.memory,
    };
    let by_rows = rows.map(of_row).reduce(MemoryEffects::union);
    let attrs = attrs_of(tables, function);
    by_rows.unwrap_or_else(|| stated_memory(tables, attrs).union(copied_memory(tables, attrs)))
}

/// The memory that a call may touch.
pub fn memory_of_call(tables: &Tables, body: &Body, call: Inst) -> MemoryEffects {
    let certain = guarantees(tables, body, call);
    let mut access = Access::all();
    access.set(Access::READ, !certain.contains(Guarantees::NO_READ));
    access.set(Access::WRITE, !certain.contains(Guarantees::NO_WRITE));
    let mut effects = MemoryEffects::everywhere(access);
    if let Some((own, callee)) = trusted_attrs(tables, body, call) {
        let rows = callee
            .into_iter()
            .flat_map(|callee| intrinsics::named(tables.symbol_name_bytes(callee)));
        let by_rows = rows.map(|row| row.memory).reduce(MemoryEffects::union);
        let by_callee =
            by_rows.or(callee.map(|callee| stated_memory(tables, attrs_of(tables, callee))));
        let stated =
            stated_memory(tables, own).intersection(by_callee.unwrap_or(MemoryEffects::ANY));
        let of_callee = callee.map_or(AttrList::EMPTY, |callee| attrs_of(tables, callee));
        let copied = copied_memory(tables, own).union(copied_memory(tables, of_callee));
        effects = effects.intersection(stated.union(copied));
    }
    effects
}

/// What a function may do with one of its parameters.
pub fn use_of_parameter(tables: &Tables, function: Symbol, position: usize) -> ArgumentUse {
    stated_use(
        tables,
        &[attrs_of(tables, function)],
        position,
        memory_of_function(tables, function),
    )
}

/// What a call may do with one of its arguments.
pub fn use_of_argument(tables: &Tables, body: &Body, call: Inst, position: usize) -> ArgumentUse {
    let lists = trusted_attrs(tables, body, call).map(|(own, callee)| {
        [
            own,
            callee.map_or(AttrList::EMPTY, |callee| attrs_of(tables, callee)),
        ]
    });
    let lists = lists.unwrap_or_default();
    stated_use(tables, &lists, position, memory_of_call(tables, body, call))
}

fn stated_use(
    tables: &Tables,
    lists: &[AttrList],
    position: usize,
    effects: MemoryEffects,
) -> ArgumentUse {
    let sets = || {
        lists
            .iter()
            .map(|&list| tables.attrs_at(list, AttrPlace::Param(position)))
    };
    if sets().any(|set| tables.has_attr(set, AttrKind::ByVal)) {
        return ArgumentUse {
            access: Access::READ,
            may_capture: false,
        };
    }
    let limits = sets().map(|set| tables.stated_memory(set).anywhere());
    let mut attrs = sets().flat_map(|set| tables.attrs(set));
    let is_returned = sets().any(|set| tables.has_attr(set, AttrKind::Returned));
    ArgumentUse {
        access: limits.fold(effects.at(Location::Arguments), Access::intersection),
        may_capture: is_returned
            || !attrs.any(|attr| {
                attr.kind() == Some(AttrKind::NoCapture) || *attr == captures_nothing()
            }),
    }
}

/// What a call reads to pass its arguments.
fn copied_memory(tables: &Tables, list: AttrList) -> MemoryEffects {
    let mut attrs = tables
        .attr_list(list)
        .params
        .iter()
        .flat_map(|&set| tables.attrs(set));
    match attrs.any(|attr| attr.role() == Some(AttrRole::CopiesMemory)) {
        true => MemoryEffects::NONE.with(Location::Arguments, Access::READ),
        false => MemoryEffects::NONE,
    }
}

fn attrs_of(tables: &Tables, function: Symbol) -> AttrList {
    (tables.symbol(function).function()).map_or(AttrList::EMPTY, |function| function.attrs)
}

fn stated_memory(tables: &Tables, list: AttrList) -> MemoryEffects {
    tables.stated_memory(tables.attr_list(list).function)
}

/// A call's own attributes, and its callee if it is called as it is declared. A call that may do
/// more than attributes say, as a volatile one or one with a bundle may, has neither.
fn trusted_attrs(tables: &Tables, body: &Body, call: Inst) -> Option<(AttrList, Option<Symbol>)> {
    let data = body.inst(call);
    let details = tables.details(data.details);
    let callee = body.called_symbol(tables, call).filter(|&callee| {
        let symbol = tables.symbol(callee);
        data.stored_type == Some(symbol.value_type)
            && symbol
                .function()
                .is_some_and(|it| it.calling_conv == details.calling_conv)
    });
    let is_special = super::calls::may_exceed_attrs(tables, body, call);
    (!is_special).then_some((details.attrs, callee))
}

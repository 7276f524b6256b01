//! The properties of symbols and comdats.

use passmill_abi::Property;
use passmill_ir::analysis::is_interposable;
use passmill_ir::{FunctionData, SanitizerFlags, Symbol, SymbolData, VariableData};

use super::getter::{Row, constant, handle, keyword, of_anything, of_value, string, text, truth};
use crate::base::entity::Entity;
use crate::run::{Run, Selection};

pub(super) const ROWS: &[Row] = &[
    of_value(Property::IS_DECLARATION, |run, it| {
        truth(it.as_symbol().is_some_and(|it| run.is_declaration(it)))
    }),
    of_value(Property::IS_SELECTED, |run, it| {
        let function = function(run, it).and(it.as_symbol());
        truth(function.is_some_and(|function| is_selected(run, function)))
    }),
    of_value(Property::IS_INTERPOSABLE, |run, it| {
        truth(data(run, it).is_some_and(|data| is_interposable(run.tables(), data)))
    }),
    of_value(Property::LINKAGE, |run, it| {
        keyword(data(run, it).map(|data| data.linkage.keyword()))
    }),
    of_value(Property::VISIBILITY, |run, it| {
        keyword(data(run, it).map(|data| data.visibility.keyword()))
    }),
    of_value(Property::DLL_STORAGE, |run, it| {
        keyword(data(run, it).and_then(|data| Some(data.dll_storage?.keyword())))
    }),
    of_value(Property::THREAD_LOCAL, |run, it| {
        keyword(data(run, it).and_then(|data| Some(data.tls_mode?.keyword())))
    }),
    of_value(Property::UNNAMED_ADDRESS, |run, it| {
        keyword(data(run, it).and_then(|data| Some(data.unnamed_addr?.keyword())))
    }),
    of_value(Property::DSO_LOCAL, |run, it| {
        truth(data(run, it).is_some_and(|data| data.dso_local))
    }),
    of_value(Property::SECTION, |run, it| {
        string(run, data(run, it).and_then(|data| data.section))
    }),
    of_value(Property::PARTITION, |run, it| {
        string(run, data(run, it).and_then(|data| data.partition))
    }),
    of_value(Property::COMDAT, |run, it| {
        handle(data(run, it).and_then(|it| it.comdat).map(Entity::Comdat))
    }),
    of_value(Property::INITIALIZER, |run, it| {
        let data = data(run, it).filter(|data| data.function().is_none());
        constant(run, data.and_then(|data| data.constants().next()))
    }),
    of_value(Property::IS_READ_ONLY, |run, it| {
        truth(variable(run, it).is_some_and(|it| it.is_constant))
    }),
    of_value(Property::EXTERNALLY_INITIALIZED, |run, it| {
        truth(variable(run, it).is_some_and(|it| it.externally_initialized))
    }),
    of_value(Property::CODE_MODEL, |run, it| {
        string(run, variable(run, it).and_then(|it| it.code_model))
    }),
    of_value(Property::SANITIZER, |run, it| {
        text(variable(run, it).and_then(|it| sanitizer_words(it.sanitizers)))
    }),
    of_value(Property::GARBAGE_COLLECTOR, |run, it| {
        string(run, function(run, it).and_then(|it| it.gc))
    }),
    of_value(Property::PERSONALITY, |run, it| {
        constant(run, function(run, it).and_then(|it| it.personality))
    }),
    of_value(Property::PREFIX, |run, it| {
        constant(run, function(run, it).and_then(|it| it.prefix))
    }),
    of_value(Property::PROLOGUE, |run, it| {
        constant(run, function(run, it).and_then(|it| it.prologue))
    }),
    of_anything(Property::SELECTION, |run, it| match it {
        Entity::Comdat(comdat) => keyword(Some(run.tables().comdat(comdat).kind.keyword())),
        _ => it.to_value().and(keyword(None)),
    }),
];

fn data<'a>(run: &'a Run<'_>, entity: Entity) -> Option<&'a SymbolData> {
    Some(run.symbol(entity.as_symbol()?))
}

fn function<'a>(run: &'a Run<'_>, entity: Entity) -> Option<&'a FunctionData> {
    data(run, entity)?.function()
}

fn variable<'a>(run: &'a Run<'_>, entity: Entity) -> Option<&'a VariableData> {
    data(run, entity)?.variable()
}

fn sanitizer_words(flags: SanitizerFlags) -> Option<Vec<u8>> {
    let words = flags.iter_names().map(|(name, _)| name.to_lowercase());
    (!flags.is_empty()).then(|| words.collect::<Vec<_>>().join(" ").into_bytes())
}

fn is_selected(run: &Run<'_>, function: Symbol) -> bool {
    if run.is_declaration(function) {
        return false;
    }
    let name = run.symbol_name(function).unwrap_or_default();
    let selection = run
        .shared
        .select(run.tables(), function, name, run.symbol(function));
    if selection == Selection::Optnone {
        run.optnone_skipped.borrow_mut().insert(function);
    }
    selection == Selection::Selected
}

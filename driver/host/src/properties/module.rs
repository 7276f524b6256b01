//! The properties of the module.

use passmill_abi::{Kind, PassFlags, Property};
use passmill_ir::DebugFormat;
use passmill_ir::analysis::used_types;
use passmill_ir::data_layout::DataLayout;

use super::getter::{
    Reply, Row, entities, number, number_or_zero, numbers, of_module, text, truth,
};
use crate::base::entity::Entity;
use crate::base::pass::Stage;
use crate::run::Run;

pub(super) const ROWS: &[Row] = &[
    of_module(Property::FUNCTIONS, |run| symbols(run, Kind::FUNCTION)),
    of_module(Property::VARIABLES, |run| symbols(run, Kind::VARIABLE)),
    of_module(Property::ALIASES, |run| symbols(run, Kind::ALIAS)),
    of_module(Property::IFUNCS, |run| symbols(run, Kind::IFUNC)),
    of_module(Property::COMDATS, |run| {
        entities(run.tables().comdats().map(Entity::Comdat))
    }),
    of_module(Property::NAMED_METADATA, |run| {
        entities(run.named_metadata())
    }),
    of_module(Property::TYPES, |run| {
        let types = used_types(run.module()?, run.tables().named_structs(), &|_| true);
        entities(types.into_iter().map(Entity::Type))
    }),
    of_module(Property::TRIPLE, |run| {
        text(run.tables().header.triple.as_deref())
    }),
    of_module(Property::DATA_LAYOUT, |run| {
        text(run.tables().header.data_layout.as_deref())
    }),
    of_module(Property::SOURCE_FILENAME, |run| {
        text(run.tables().header.source_filename.as_deref())
    }),
    of_module(Property::OLDEST_LLVM, |run| number(*run.versions().start())),
    of_module(Property::NEWEST_LLVM, |run| number(*run.versions().end())),
    of_module(Property::TYPED_POINTERS, |run| {
        truth(run.tables().dialect.has_typed_pointers())
    }),
    of_module(Property::DEBUG_RECORDS, |run| {
        truth(run.tables().dialect.debug_format == DebugFormat::Records)
    }),
    of_module(Property::WHOLE_PROGRAM, |run| {
        truth(run.shared.settings.whole_program)
    }),
    of_module(Property::REMARKS_WANTED, |run| {
        truth(run.shared.settings.remarks_wanted)
    }),
    of_module(Property::KNOWS_SIZES, |run| {
        truth(run.data_layout().is_some())
    }),
    of_module(Property::BIG_ENDIAN, |run| {
        truth(run.data_layout().is_some_and(DataLayout::is_big_endian))
    }),
    of_module(Property::ALLOCA_SPACE, |run| {
        number_or_zero(run.data_layout().map(DataLayout::alloca_address_space))
    }),
    of_module(Property::PROGRAM_SPACE, |run| {
        number_or_zero(run.data_layout().map(DataLayout::program_address_space))
    }),
    of_module(Property::GLOBAL_SPACE, |run| {
        number_or_zero(run.data_layout().map(DataLayout::global_address_space))
    }),
    of_module(Property::NATIVE_WIDTHS, |run| {
        let widths = run.data_layout().map(DataLayout::native_int_widths);
        numbers(widths.unwrap_or_default().iter().copied())
    }),
    of_module(Property::HAS_COMDATS, |run| {
        let triple = run.tables().header.triple.as_deref();
        truth(triple.is_none_or(passmill_ir::schema::has_comdats))
    }),
    of_module(Property::MODULE_STEP, |run| {
        number(match run.shared.stage {
            Stage::Before => PassFlags::STEP_BEFORE.0,
            Stage::Main => 0,
            Stage::After => PassFlags::STEP_AFTER.0,
        })
    }),
];

fn symbols(run: &Run<'_>, kind: Kind) -> Reply<'static> {
    let symbols = run.symbols().map(Entity::Symbol);
    entities(symbols.filter(|&symbol| run.kind_of(symbol) == kind))
}

//! The steps, and their order. Each is a function that lists sites and one that edits them.

mod attributes;
mod blocks;
mod debug;
mod edges;
mod instructions;
mod metadata;
mod signatures;
mod symbols;
mod types;

use crate::Test;
use crate::search::Search;

/// The steps that take away most of a large module.
pub(crate) fn coarse<T: Test>(search: &mut Search<'_, T>) -> Result<(), T::Error> {
    search.sweep("definitions", symbols::definitions, symbols::declare)?;
    search.sweep("symbols", symbols::unused, symbols::erase)?;
    search.sweep("debug info", debug::described, debug::strip)?;
    search.sweep("named metadata", metadata::names, metadata::erase_named)?;
    search.sweep("debug lists", debug::lists, metadata::erase_fields)?;
    search.sweep("blocks", blocks::all, blocks::bypass)?;
    search.sweep("instructions", instructions::all, instructions::erase)
}

/// The steps that make a small module plain.
pub(crate) fn fine<T: Test>(search: &mut Search<'_, T>) -> Result<(), T::Error> {
    search.sweep("branches", edges::forks, edges::take_first)?;
    search.sweep("branches", edges::forks, edges::take_last)?;
    search.sweep("cases", edges::cases, edges::erase_cases)?;
    search.sweep("blocks", blocks::unreachable, blocks::bypass)?;
    search.sweep("blocks", blocks::orphans, blocks::start_at)?;
    search.sweep("blocks", blocks::sequels, blocks::merge)?;
    search.sweep("instructions", instructions::relays, instructions::skip)?;
    search.sweep("instructions", signatures::inputs, signatures::pass_in)?;
    search.sweep(
        "instructions",
        signatures::outputs,
        signatures::return_early,
    )?;
    search.sweep(
        "operands",
        instructions::nonzero,
        instructions::set_operands,
    )?;
    search.sweep(
        "operands",
        instructions::above_one,
        instructions::set_operands,
    )?;
    search.sweep(
        "parameters",
        signatures::parameters,
        signatures::erase_parameters,
    )?;
    search.sweep("results", signatures::results, signatures::erase_results)?;
    search.sweep("symbols", symbols::addressed, symbols::replace_by_null)?;
    search.sweep("symbols", symbols::unused, symbols::erase)?;
    search.sweep("initialisers", symbols::initialized, symbols::zero)?;
    search.sweep("attributes", attributes::all, attributes::erase)?;
    search.sweep(
        "conventions",
        signatures::conventions,
        signatures::reset_conventions,
    )?;
    search.sweep("properties", symbols::properties, symbols::reset)?;
    search.sweep("flags", instructions::extras, instructions::erase_extras)?;
    search.sweep("attachments", metadata::attachments, metadata::detach)?;
    search.sweep(
        "metadata",
        metadata::named_operands,
        metadata::erase_named_operands,
    )?;
    search.sweep("metadata", metadata::elements, metadata::erase_fields)?;
    search.sweep("debug info", debug::details, metadata::erase_fields)?;
    search.sweep(
        "the header",
        symbols::header_lines,
        symbols::erase_header_lines,
    )?;
    search.sweep("comdats", symbols::unused_comdats, symbols::erase_comdats)?;
    search.sweep("types", types::unused, types::erase)?;
    search.sweep("types", types::pointees, types::make_opaque)
}

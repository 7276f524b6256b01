//! Reads all of a module that is outside the bodies.

use passmill_ir::schema::Versions;
use passmill_ir::{Dialect, Module, Symbol, UseOrders};

use super::bitstream::{Fields, Span};
use super::body::read_use_orders;
use super::constants::Constants;
use super::context::{Context, Names, Values};
use super::error::{Error, Result};
use super::file::Source;
use super::layout::{Layout, Records};
use super::limits::{Budget, Extent, max_parts};
use super::metadata::ModuleMetadata;
use super::symbols::{self, Symbols};
use super::{
    Parsed, ReadOptions, Reader, attributes, dialect, is_debug_intrinsic, summary, types, upgrades,
};
use crate::codes::{self, block};

pub(super) fn open<'a>(source: &Source<'a>, options: &ReadOptions) -> Result<Reader<'a>> {
    let mut stream = source.stream();
    let layout = Layout::read(&mut stream, source.span)?;
    let mut module = Module::new(Dialect::default());
    let tables = &mut *module.tables;
    tables.is_from_bitcode = true;
    if layout.blocks(block::MODULE_PATHS).next().is_some() {
        return Err(Error::unsupported(
            "it is an index for ThinLTO, and no module",
        ));
    }
    let names = Names::read(&stream, &layout, tables)?;
    let producer_llvm = dialect::producer_llvm(source, &names, tables)?;
    let string_table = string_table(source, &layout)?;
    let len = source.size() + string_table.map_or(0, <[u8]>::len);
    let mut context = Context {
        llvm: producer_llvm.max(Versions::OLDEST),
        is_before_7: producer_llvm < Versions::OLDEST || string_table.is_none(),
        stream,
        types: Vec::new(),
        attribute_lists: Vec::new(),
        untyped_lists: Default::default(),
        values: Values::default(),
        names,
        max_parts: max_parts(len),
        alloca_address_space: 0,
    };

    let type_records = match layout.blocks(block::TYPES).next() {
        Some(span) => Records::read(&context.stream, span, |_| {})?,
        None => Records::default(),
    };
    let pointers = types::pointer_style(&type_records);
    tables.dialect = dialect::dialect(context.llvm, source, options.llvm, pointers);
    context.types = types::read(&context, &type_records, tables)?;
    let mut budget = Budget::for_file(len);
    context.attribute_lists = attributes::read(&context, &layout, tables, &mut budget)?;
    context.untyped_lists = attributes::lacking_types(tables, &context.attribute_lists);

    let mut found = Symbols::read(&context, &layout.records, string_table, tables, &mut budget)?;
    if string_table.is_none() {
        for span in layout.blocks(block::VALUE_NAMES) {
            symbols::read_names(&context, span, tables)?;
        }
    }
    let (mut constants, mut buffer) = (Constants::new(&context, tables), Vec::new());
    for span in layout.blocks(block::CONSTANTS) {
        constants.read(span, &mut found.values, &mut buffer)?;
    }
    found.set_operands(&context, tables)?;
    // Otherwise each body would fill in the leaves at the end again.
    (found.values.extents).resize(found.values.slots.len(), Extent::LEAF);
    context.values = found.values;
    upgrades::data_layout(&mut tables.header, context.llvm);
    context.alloca_address_space = tables.header.alloca_address_space();
    upgrades::arc_use(tables, context.llvm);
    tables.dialect.debug_format = dialect::debug_format(tables, false);

    let spans: Vec<Span> = layout.blocks(block::METADATA).collect();
    let metadata = ModuleMetadata::read(&context, &spans, tables, &mut budget)?;
    let mut orders = UseOrders::default();
    for span in layout.blocks(block::USE_LISTS) {
        read_use_orders(&context, span, &context.values, 0, &mut orders, &mut buffer)?;
    }
    module.set_use_orders(orders);

    let mut warnings = Vec::new();
    if context.is_before_7 && context.drops_debug_info(&spans)? {
        warnings.push("the debug info is dropped, because it is older than LLVM 7".to_owned());
    }
    let strings = string_table.unwrap_or_default();
    let records = summary::read(&context, &layout, strings, &module.tables, &mut budget)?;
    if !context.is_before_7 && summary::has_usual_order(&layout) {
        module.lto_records = records;
    } else if records.summary_block.is_some() {
        warnings
            .push("the module summary is dropped, because it cannot be written again".to_owned());
    }
    Ok(Reader {
        unread: pair_bodies(&found.defined, &layout.bodies)?,
        upgrades: upgrades::BodyUpgrades::new(
            &module.tables,
            &context.attribute_lists,
            context.llvm,
        ),
        parsed: Parsed { module, warnings },
        context,
        metadata,
    })
}

/// The table of the symbols' names, which modules have from LLVM 5 on.
fn string_table<'a>(source: &Source<'a>, layout: &Layout) -> Result<Option<&'a [u8]>> {
    let version = layout.records.with_code(codes::module::VERSION).next();
    match Fields(version.unwrap_or_default()).or_zero() {
        1 => Ok(None),
        2 => match source.string_table {
            None => Err(Error::new(
                "no string table follows the module: the file is cut off",
            )),
            table => Ok(table),
        },
        version => Err(Error::unknown("module version", version)),
    }
}

/// By symbol, where its body is.
fn pair_bodies(defined: &[Symbol], spans: &[Span]) -> Result<Vec<Option<Span>>> {
    ensure!(
        defined.len() == spans.len(),
        "the module defines {} functions, but has {} bodies",
        defined.len(),
        spans.len()
    );
    let mut unread = vec![None; defined.last().map_or(0, |last| last.index() + 1)];
    for (function, &span) in defined.iter().zip(spans) {
        unread[function.index()] = Some(span);
    }
    Ok(unread)
}

impl Context<'_> {
    /// Whether the metadata lists compile units.
    fn drops_debug_info(&self, metadata: &[Span]) -> Result<bool> {
        let mut has_units = false;
        for &span in metadata {
            self.stream.records(span, &mut Vec::new(), |record| {
                let name = b"llvm.dbg.cu".iter().map(|&byte| u64::from(byte));
                has_units |=
                    record.code == codes::metadata::NAME && name.eq(record.fields.iter().copied());
                Ok(())
            })?;
        }
        Ok(has_units)
    }
}

/// Erases the declarations whose calls were dropped. Some had other parameters than in LLVM 7.
pub(super) fn erase_debug_intrinsics(module: &mut Module) {
    let tables = &module.tables;
    let is_dropped = |&symbol: &Symbol| is_debug_intrinsic(tables, symbol);
    for symbol in tables.symbols().filter(is_dropped).collect::<Vec<_>>() {
        module.erase_symbol(symbol);
    }
}

//! Metadata blocks.
//!
//! Strings, values and nodes share one run of numbers, which a body continues after the module's.
//! LLVM has uniqued the nodes, so they are added with no look-up and no lock.

mod block;
mod debug;
mod layouts;
mod locations;

use std::sync::atomic::{AtomicBool, Ordering};

use passmill_ir::map::upgrades::retain_local_entities;
use passmill_ir::{Attachment, Const, ConstKind, DiKind, Md, MdNode, NamedMetadata, Tables, Type};

use super::bitstream::{Fields, Span, characters, entry, narrow};
use super::context::{Context, Slot};
use super::error::{Error, Result};
use super::limits::Budget;
use crate::codes::metadata;
use block::Blocks;
use layouts::Layouts;
use locations::Locations;

/// A value that metadata names.
#[derive(Clone, Copy)]
pub(super) enum Wrapped {
    Const(Const),
    /// One of a body, which may be defined later.
    Local {
        ty: Type,
        number: u32,
    },
}

/// What a metadata number stands for in a body.
pub(super) enum Operand<'m> {
    /// `Null` is debug info that was dropped.
    Md(Md),
    Local(Wrapped),
    List(&'m [Wrapped]),
}

/// What all the blocks of a module are read against.
struct Shared {
    layouts: Layouts,
    /// The LLVM as which nodes are printed: the producer, or a later one that the user chose.
    llvm: u32,
    /// The newest LLVM whose fields are kept. A fork that names no LLVM may have some of the next
    /// release's, and the verifier then finds that the module needs that one.
    newest_llvm: u32,
    /// How many fields its locations have after `inlinedAt`.
    location_extras: usize,
    /// Some record had a field that this LLVM lacks.
    has_lost_fields: AtomicBool,
}

/// The module's metadata.
pub(super) struct ModuleMetadata {
    shared: Shared,
    by_number: Vec<Md>,
    locations: Locations,
}

impl ModuleMetadata {
    pub(super) fn read(
        context: &Context<'_>,
        spans: &[Span],
        tables: &mut Tables,
        budget: &mut Budget,
    ) -> Result<Self> {
        let llvm = context.llvm.max(tables.dialect.stated_llvm.unwrap_or(0));
        let may_be_later = tables.dialect.stated_llvm.is_none() && tables.dialect.max_llvm > llvm;
        let newest_llvm = llvm + u32::from(may_be_later);
        let mut this = Self {
            shared: Shared {
                layouts: Layouts::new(llvm),
                llvm,
                newest_llvm,
                location_extras: DiKind::Location.row().record_in(newest_llvm).count() - 4,
                has_lost_fields: AtomicBool::new(false),
            },
            by_number: Vec::new(),
            locations: Locations::default(),
        };
        let mut blocks = Blocks::new(&this, tables);
        blocks.read(context, spans, &context.values.slots)?;
        let (by_number, locations, roots) = blocks.finish_module();
        (this.by_number, this.locations) = (by_number, locations);

        let mut name = Vec::new();
        for (code, fields) in roots.iter() {
            let added = match code {
                metadata::NAME => {
                    name = characters(fields);
                    Ok(())
                }
                metadata::NAMED_NODE => {
                    this.add_named(&std::mem::take(&mut name), fields, context, tables)
                }
                _ => this.attach(context, Fields(fields), tables),
            };
            added.map_err(|error| context.stream.place_in(error, spans[0]))?;
        }
        if DiKind::RETAINED_IMPORTS.contains(llvm) {
            retain_local_entities(tables, passmill_ir::DiField::Imports, |len| {
                budget.spend(len)
            })?;
        }
        Ok(this)
    }

    /// What the user should know was dropped.
    pub(super) fn warning(&self) -> Option<String> {
        let Shared {
            llvm,
            has_lost_fields,
            ..
        } = &self.shared;
        (has_lost_fields.load(Ordering::Relaxed))
            .then(|| format!("fields of debug nodes that LLVM {llvm} does not have are dropped"))
    }

    /// The node with this number, unless it was dropped.
    fn node(&self, number: u64) -> Result<Option<MdNode>> {
        match entry(&self.by_number, "metadata", number)? {
            Md::Node(node) => Ok(Some(node)),
            Md::Null => Ok(None),
            _ => Err(Error::undefined("node", number)),
        }
    }

    fn add_named(
        &self,
        name: &[u8],
        numbers: &[u64],
        context: &Context<'_>,
        tables: &mut Tables,
    ) -> Result<()> {
        ensure!(!name.is_empty(), "named metadata needs a name");
        if context.is_before_7 && name.starts_with(b"llvm.dbg.") {
            return Ok(());
        }
        let operands = numbers.iter().filter_map(|&it| self.node(it).transpose());
        let (name, operands) = (tables.intern(name), operands.collect::<Result<_>>()?);
        tables.named_metadata.push(NamedMetadata { name, operands });
        Ok(())
    }

    fn attach(
        &self,
        context: &Context<'_>,
        mut fields: Fields<'_>,
        tables: &mut Tables,
    ) -> Result<()> {
        let number = fields.next()?;
        let symbol = tables.symbol_from_index(narrow(number)? as usize);
        let symbol = symbol.ok_or_else(|| Error::undefined("symbol", number))?;
        while !fields.is_empty() {
            let [kind, number] = fields.array()?;
            let kind = context.kind(kind)?;
            let attachment = self.node(number)?.map(|node| Attachment { kind, node });
            tables.symbol_mut(symbol).attachments.extend(attachment);
        }
        Ok(())
    }
}

/// The metadata of one body after another.
pub(super) struct BodyMetadata<'m>(Blocks<'m>);

impl<'m> BodyMetadata<'m> {
    pub(super) fn new(module: &'m ModuleMetadata, tables: &'m Tables) -> Self {
        Self(Blocks::new(module, tables))
    }

    pub(super) fn start_body(&mut self) {
        self.0.clear();
    }

    /// Reads a block of the body, which can name the `values` so far.
    pub(super) fn read_block(
        &mut self,
        context: &Context<'_>,
        span: Span,
        values: &[Slot],
    ) -> Result<()> {
        self.0.read(context, &[span], values)?;
        ensure!(!self.0.has_roots(), "a function cannot have named metadata");
        Ok(())
    }

    /// The node for the fields of an instruction's location, if they have a scope.
    #[inline]
    pub(super) fn location(&mut self, fields: &[u64]) -> Result<Option<MdNode>> {
        self.0.location(fields)
    }

    #[inline]
    pub(super) fn get(&self, number: u64) -> Result<Operand<'_>> {
        let found = self.0.numbers.get(number);
        found.ok_or_else(|| Error::undefined("metadata", number))
    }
}

/// A constant as metadata. Inline assembly is numbered among the constants, but is none.
#[inline]
pub(super) fn as_metadata(tables: &Tables, constant: Const) -> Result<Md> {
    match tables.const_kind(constant) {
        ConstKind::InlineAsm(_) => Err(Error::new("metadata cannot hold inline assembly")),
        _ => Ok(Md::Const(constant)),
    }
}

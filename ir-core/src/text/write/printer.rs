//! Prints single parts of a module, for messages and for plugins.

use std::cell::Cell;

use super::numbering::Numbering;
use super::slots::Slots;
use super::writer::Writer;
use crate::{
    Attr, Block, Body, Comdat, Const, Inst, Md, MdNode, Module, NamedMetadata, Symbol, Tables,
    Type, Value,
};

/// Prints parts of a module, as ASCII.
///
/// Nodes and attribute groups that passes added get their numbers only when the whole module is
/// written, so here their contents are shown in place.
pub struct Printer<'a> {
    numbering: Numbering<'a>,
    cache: Option<&'a SlotCache>,
}

/// The numbers of the unnamed values of the body that was last printed from.
///
/// It notices edits of that body, but not that the function has been given another.
#[derive(Default)]
pub struct SlotCache {
    body: Cell<Option<(Symbol, u64)>>,
    slots: Cell<Slots>,
}

impl<'a> Printer<'a> {
    /// A printer that cannot name the block of a `blockaddress`.
    pub fn new(tables: &'a Tables) -> Self {
        Self {
            numbering: Numbering::new(tables, None),
            cache: None,
        }
    }

    /// A printer for any part of `module`.
    pub fn for_module(module: &'a Module) -> Self {
        Self {
            numbering: Numbering::new(&module.tables, Some(&module.bodies)),
            cache: None,
        }
    }

    /// Without a cache, printing a value that has no name takes time linear in its body.
    pub fn with_cache(mut self, cache: &'a SlotCache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// `[4 x i8]`
    pub fn ty(&self, ty: Type) -> String {
        self.print(|writer| writer.ty(ty))
    }

    /// `i32 7`
    pub fn constant(&self, constant: Const) -> String {
        self.print(|writer| writer.typed_constant(constant))
    }

    /// `7`
    pub fn untyped_constant(&self, constant: Const) -> String {
        self.print(|writer| writer.constant(constant))
    }

    /// `%x`
    pub fn operand(&self, body: &Body, value: Value) -> String {
        self.print_from(body, [value], |writer| writer.value(body, value))
    }

    /// A block's label and instructions, each on a line.
    pub fn block(&self, body: &Body, block: Block) -> String {
        self.print_with_slots(body, |writer| {
            writer
                .local_name(body, block.into())
                .put(":\n")
                .block_contents(body, block)
        })
    }

    /// `$name = comdat any`
    pub fn comdat(&self, comdat: Comdat) -> String {
        self.print(|writer| writer.comdat_definition(comdat))
    }

    /// `!name = !{...}`
    pub fn named_metadata(&self, named: &NamedMetadata) -> String {
        self.print(|writer| {
            writer.named_metadata(named);
            writer
        })
    }

    /// `i32 %x`
    pub fn value(&self, body: &Body, value: Value) -> String {
        self.print_from(body, [value], |writer| writer.typed_value(body, value))
    }

    /// `%y = add i32 %x, 1`, without indentation.
    pub fn inst(&self, body: &Body, inst: Inst) -> String {
        let values = body.operands(inst).iter().copied().chain([inst.into()]);
        self.print_from(body, values, |writer| writer.instruction(body, inst))
    }

    /// All lines of a function, or of any other symbol. Without `body`, a function is printed as a
    /// declaration.
    pub fn function(&self, symbol: Symbol, body: Option<&Body>) -> String {
        self.print(|writer| {
            writer.symbol_definition(symbol, body);
            writer
        })
    }

    /// `@name`
    pub fn symbol(&self, symbol: Symbol) -> String {
        self.print(|writer| writer.symbol(symbol))
    }

    /// Metadata as an operand: `!7`, `!"text"`, `i32 7`, `42`, `DW_TAG_member`.
    pub fn md(&self, metadata: Md) -> String {
        self.print(|writer| writer.metadata(metadata))
    }

    /// What follows the `=` of a node's definition.
    pub fn md_node(&self, node: MdNode) -> String {
        self.print(|writer| writer.node_contents(node))
    }

    /// `align 8`, `memory(read)`, `"key"="value"`
    pub fn attr(&self, attr: Attr) -> String {
        self.print(|writer| writer.attr(attr))
    }

    /// The arguments of a keyword attribute, without parentheses.
    pub fn attr_args(&self, attr: Attr) -> String {
        self.print(|writer| writer.attr_args(attr))
    }

    fn print(&self, print: impl Print) -> String {
        let mut writer = Writer::new(&self.numbering);
        String::from_utf8_lossy(&print(&mut writer).out).into_owned()
    }

    /// Numbers the body's values only if one of `values` needs that.
    fn print_from(
        &self,
        body: &Body,
        values: impl IntoIterator<Item = Value>,
        print: impl Print,
    ) -> String {
        let needs_number = |value: Value| {
            value.is_local()
                && body.name(value).is_empty()
                && body.value_type(self.numbering.tables, value) != Type::VOID
        };
        match values.into_iter().any(needs_number) {
            true => self.print_with_slots(body, print),
            false => self.print(print),
        }
    }

    fn print_with_slots(&self, body: &Body, print: impl Print) -> String {
        let own = SlotCache::default();
        let cache = self.cache.unwrap_or(&own);
        let version = Some((body.function(), body.edit_count()));
        self.print(|writer| {
            writer.slots = cache.slots.take();
            if cache.body.take() != version {
                writer.slots.fill(body);
            }
            cache.slots.set(std::mem::take(&mut print(writer).slots));
            cache.body.set(version);
            writer
        })
    }
}

trait Print: for<'w, 'n> FnOnce(&'w mut Writer<'n>) -> &'w mut Writer<'n> {}

impl<F: for<'w, 'n> FnOnce(&'w mut Writer<'n>) -> &'w mut Writer<'n>> Print for F {}

//! Metadata: its numbers and its records.

use passmill_ir::{Const, Md, MdNode, Module, Tables};
use rustc_hash::FxHashMap;

use super::bits::BitWriter;
use super::error::{Llvm, Result, WriteError};
use super::numbering::{Numbering, is_dangling};
use crate::codes::{block, metadata};

/// The nodes and strings that a run of bodies uses.
#[derive(Default)]
pub(super) struct Survey(Vec<Md>);

impl Survey {
    /// What is noted from now on is used by the next body.
    pub(super) fn start_body(&mut self) {}

    /// Notes a node or a string that a record will name by its number.
    #[inline]
    pub(super) fn note(&mut self, metadata: Md) {
        self.0.push(metadata);
    }

    /// Notes the location of an instruction, whose fields its record holds.
    #[inline]
    pub(super) fn note_location(&mut self, _: &Tables, node: MdNode) {
        self.note(Md::Node(node));
    }
}

/// The numbers of the module's metadata.
pub(super) struct Metadata {
    order: Vec<Md>,
    numbers: FxHashMap<Md, u32>,
    constants: Vec<Const>,
}

impl Metadata {
    /// Numbers what `surveys`, the named metadata and the symbols without a body reach.
    pub(super) fn new(module: &Module, _: Llvm, surveys: Vec<Survey>) -> Result<Self> {
        let tables = &module.tables;
        let named = tables
            .named_metadata
            .iter()
            .flat_map(|named| &named.operands);
        let attached = tables
            .symbols()
            .flat_map(|symbol| &tables.symbol(symbol).attachments);
        let roots = named.chain(attached.map(|attachment| &attachment.node));
        let mut waiting: Vec<_> = roots.map(|&node| Md::Node(node)).collect();
        waiting.extend(surveys.into_iter().flat_map(|survey| survey.0));
        let (mut order, mut numbers, mut constants) =
            (Vec::new(), FxHashMap::default(), Vec::new());
        while let Some(next) = waiting.pop() {
            match next {
                _ if numbers.contains_key(&next) => continue,
                Md::Node(node) if tables.md_node(node).kind() == passmill_ir::MdKind::Tuple => {
                    waiting.extend(tables.md_node(node).operands());
                }
                Md::Node(_) => return Err(no_debug_info()),
                Md::Const(constant) if !is_dangling(module, constant) => constants.push(constant),
                Md::String(_) => {}
                _ => continue,
            }
            numbers.insert(next, order.len() as u32);
            order.push(next);
        }
        Ok(Self {
            order,
            numbers,
            constants,
        })
    }

    /// The constants that the records name, in an order that does not depend on threads.
    pub(super) fn constants(&self) -> &[Const] {
        &self.constants
    }

    /// Writes the module's block, if it needs one. It starts and ends at a word.
    pub(super) fn write_module_block(
        &self,
        numbering: &Numbering<'_>,
        out: &mut BitWriter,
    ) -> Result {
        let tables = numbering.tables;
        let number = |node| u64::from(self.numbers[&Md::Node(node)]);
        let open = out.enter(block::METADATA, 3);
        for &next in &self.order {
            match next {
                Md::String(string) => {
                    out.record_with_text(metadata::STRING_OLD, &[], tables.bytes(string))
                }
                Md::Const(constant) => {
                    let ty = numbering.ty(tables.const_type(constant));
                    out.record(metadata::VALUE, &[ty, numbering.constant(constant).into()]);
                }
                _ => {
                    let data = tables.md_node(next.as_node().expect("nothing else is numbered"));
                    let field =
                        |operand| self.numbers.get(&operand).map_or(0, |&n| u64::from(n) + 1);
                    let code = if data.is_distinct() {
                        metadata::DISTINCT_NODE
                    } else {
                        metadata::NODE
                    };
                    out.record(code, &data.operands().map(field).collect::<Vec<_>>());
                }
            }
        }
        for named in &tables.named_metadata {
            out.record_with_text(metadata::NAME, &[], tables.bytes(named.name));
            let fields: Vec<_> = named.operands.iter().copied().map(number).collect();
            out.record(metadata::NAMED_NODE, &fields);
        }
        for (value, &symbol) in (0..).zip(&numbering.symbols) {
            let attachments = &tables.symbol(symbol).attachments;
            if !attachments.is_empty() && numbering.module.bodies.get(symbol).is_none() {
                let pairs = attachments.iter().flat_map(|attachment| {
                    [
                        numbering.attachment_kinds.position(attachment.kind),
                        number(attachment.node),
                    ]
                });
                let fields: Vec<_> = [value].into_iter().chain(pairs).collect();
                out.record(metadata::SYMBOL_ATTACHMENT, &fields);
            }
        }
        out.end(open);
        Ok(())
    }
}

/// The numbers of metadata as one body after another sees them.
pub(super) struct BodyMetadata<'a>(&'a Metadata);

impl<'a> BodyMetadata<'a> {
    pub(super) fn new(numbering: &'a Numbering<'a>) -> Self {
        Self(&numbering.metadata)
    }

    /// Starts the body at `position` among the module's, and writes any block of its own nodes.
    pub(super) fn enter(&mut self, _position: usize, _: &mut BitWriter) -> Result {
        Ok(())
    }

    /// How many numbers the module and the body have taken.
    pub(super) fn count(&self) -> u32 {
        self.0.order.len() as u32
    }

    /// The number, from 0, of what the body's survey has noted.
    #[inline]
    pub(super) fn number(&self, metadata: Md) -> u32 {
        self.0.numbers[&metadata]
    }

    /// Adds the fields of an instruction's location: five, or seven if it is part of an atom.
    pub(super) fn location(&self, _: MdNode, _: &mut Vec<u64>) -> Result {
        Err(no_debug_info())
    }
}

fn no_debug_info() -> WriteError {
    WriteError::new("specialised metadata cannot be written as bitcode")
}

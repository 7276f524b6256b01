//! Metadata.

use super::numbering::is_printed_in_place;
use super::writer::Writer;
use crate::text::vocabulary::field_holds_metadata;
use crate::{Attachment, Md, MdField, MdNode, NamedMetadata, Str};

/// How deeply a part that is printed by itself shows nodes that have no number yet.
const MAX_SHOWN_DEPTH: u32 = 3;

impl Writer<'_> {
    pub(super) fn node_definition(&mut self, node: MdNode) {
        let number = self.numbering.node_number(node);
        self.put("!")
            .slot(number)
            .put(" = ")
            .node_contents(node)
            .put("\n");
    }

    pub(super) fn named_metadata(&mut self, named: &NamedMetadata) {
        self.metadata_name(named.name)
            .put(" = !{")
            .list(named.operands.iter().copied(), Self::node)
            .put("}\n");
    }

    /// Each attachment with `separator` in front.
    #[inline]
    pub(super) fn attachments(&mut self, separator: &str, attachments: &[Attachment]) -> &mut Self {
        for attachment in attachments {
            match attachment.kind {
                Str::TBAA => self.put(separator).put("!tbaa "),
                kind => self.put(separator).metadata_name(kind).put(" "),
            }
            .node(attachment.node);
        }
        self
    }

    /// A reference to a node.
    #[inline]
    pub(super) fn node(&mut self, node: MdNode) -> &mut Self {
        match self.numbering.node_number(node) {
            Some(number) => self.put("!").number(number),
            None => self.unnumbered_node(node),
        }
    }

    fn unnumbered_node(&mut self, node: MdNode) -> &mut Self {
        if self.node_depth >= MAX_SHOWN_DEPTH && !is_printed_in_place(self.tables.md_node(node)) {
            return self.put("!{...}");
        }
        self.node_depth += 1;
        self.node_contents(node);
        self.node_depth -= 1;
        self
    }

    pub(super) fn node_contents(&mut self, node: MdNode) -> &mut Self {
        let data = self.tables.md_node(node);
        self.put_if(data.is_distinct(), "distinct ");
        let Some(kind) = data.kind() else {
            return self
                .put("!{")
                .list(data.operands(), Self::metadata)
                .put("}");
        };
        match kind {
            Str::DI_LOCATION => self.put("!DILocation("),
            _ => self.metadata_name(kind).put("("),
        };
        // The list of a `GenericDINode` is stored as a run of fields.
        let runs = data
            .fields()
            .chunk_by(|a, b| a.name() == Str::OPERANDS && b.name() == Str::OPERANDS);
        self.list(runs, |writer, run| match run[0].name() {
            Str::OPERANDS => writer
                .put("operands: {")
                .list(run.iter().map(|field| field.value()), Self::metadata)
                .put("}"),
            _ => writer.field(kind, run[0]),
        })
        .put(")")
    }

    #[inline]
    fn field(&mut self, kind: Str, field: MdField) -> &mut Self {
        match field.name() {
            Str::EMPTY => &mut *self,
            Str::LINE => self.put("line: "),
            Str::COLUMN => self.put("column: "),
            Str::SCOPE => self.put("scope: "),
            Str::INLINED_AT => self.put("inlinedAt: "),
            name => self.word(name).put(": "),
        };
        let holds_metadata =
            || field_holds_metadata(self.tables.bytes(kind), self.tables.bytes(field.name()));
        match field.value() {
            Md::String(string) if !field.is_marked_string() && !holds_metadata() => {
                self.string(string)
            }
            value => self.metadata(value),
        }
    }

    #[inline]
    pub(super) fn metadata(&mut self, metadata: Md) -> &mut Self {
        match metadata {
            Md::Node(node) => self.node(node),
            Md::Int(value) => self.number(value),
            Md::Word(word) => self.word(word),
            Md::String(string) => self.put("!").string(string),
            Md::Const(constant) if !self.is_dangling(constant) => self.typed_constant(constant),
            Md::Const(_) | Md::Null => self.put("null"),
        }
    }
}

//! Metadata.

use super::numbering::is_printed_in_place;
use super::remembered::Key;
use super::writer::Writer;
use crate::schema::debug::Shape;
use crate::{Attachment, DiField, DiKind, Md, MdField, MdKind, MdName, MdNode, NamedMetadata, Str};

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
    #[inline(always)]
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
            Some(number) => self.numbered("!", number),
            None => self.unnumbered_node(node),
        }
    }

    #[inline(never)]
    fn unnumbered_node(&mut self, node: MdNode) -> &mut Self {
        if is_printed_in_place(self.tables.md_node(node)) {
            return self.remember(Key::Node(node), |writer| writer.node_contents(node));
        } else if self.node_depth >= MAX_SHOWN_DEPTH {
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
        if data.as_location().is_some() {
            return self.location(data.fields());
        }
        let kind = data.kind();
        match kind {
            MdKind::Tuple => {
                return self
                    .put("!{")
                    .list(data.operands(), Self::metadata)
                    .put("}");
            }
            MdKind::Debug(kind) => self.put("!").put(kind.name()).put("("),
            MdKind::Unknown(name) => self.metadata_name(name).put("("),
        };
        // The list of a `GenericDINode` is stored as a run of fields.
        let runs = data
            .fields()
            .chunk_by(|a, b| a.is(DiField::Operands) && b.is(DiField::Operands));
        self.list(runs, |writer, run| match run[0].is(DiField::Operands) {
            true => writer
                .put("operands: {")
                .list(run.iter().map(|field| field.value()), Self::metadata)
                .put("}"),
            false => writer.field(kind, run[0]),
        })
        .put(")")
    }

    /// A short cut for an ordinary location, as most nodes are.
    #[inline]
    fn location(&mut self, fields: &[MdField]) -> &mut Self {
        for field in fields {
            match field.value() {
                Md::Int(line) if field.is(DiField::Line) => {
                    self.put("!DILocation(").numbered("line: ", line)
                }
                Md::Int(column) if field.is(DiField::Column) => {
                    self.put(", ").numbered("column: ", column)
                }
                Md::Node(scope) if field.is(DiField::Scope) => self.put(", scope: ").node(scope),
                Md::Int(group) if field.is(DiField::AtomGroup) => {
                    self.put(", atomGroup: ").number(group)
                }
                Md::Int(rank) if field.is(DiField::AtomRank) => {
                    self.put(", atomRank: ").number(rank)
                }
                _ => self.put(", ").field(DiKind::Location.into(), *field),
            };
        }
        self.put(")")
    }

    #[inline]
    fn field(&mut self, kind: MdKind, field: MdField) -> &mut Self {
        match field.name() {
            MdName::None => &mut *self,
            MdName::Known(name) => self.put(name.name()).put(": "),
            MdName::Unknown(name) => self.word(name).put(": "),
        };
        let is_bare = || match kind.field_row(field.name()) {
            Some(row) => row.shape == Shape::Text,
            None => !field.is_marked_string(),
        };
        match field.value() {
            Md::Int(value) => self.number(value),
            Md::Node(node) => self.node(node),
            Md::String(string) if is_bare() => self.string(string),
            value => self.metadata(value),
        }
    }

    pub(super) fn metadata(&mut self, metadata: Md) -> &mut Self {
        match metadata {
            Md::Node(node) => self.node(node),
            Md::String(string) => self.put("!").string(string),
            Md::Const(constant) if !self.is_dangling(constant) => self.typed_constant(constant),
            Md::Const(_) | Md::Null => self.put("null"),
            Md::Int(value) => self.number(value),
            Md::Wide(_) => {
                let number = self.tables.md_big_number(metadata).unwrap_or_default();
                self.put(number.to_string())
            }
            Md::Bool(value) => self.put(if value { "true" } else { "false" }),
            Md::Named(constant) => self.put(constant.name()),
            Md::Flags(flags) => {
                for (position, name) in flags.names().enumerate() {
                    self.put_if(position > 0, " | ").put(name);
                }
                self
            }
            Md::Verbatim(text) => self.word(text),
        }
    }
}

//! Metadata nodes, named metadata, metadata as an operand, and source places.

use std::fmt;

use passmill_abi::{FieldKind, Handle, Property};

use super::entity::entity;
use super::{Entity, Value, handles};
use crate::Text;
use crate::boundary::calls::{self, OwnedField};

/// What a node can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metadata {
    /// `null`
    Null,
    /// Another node.
    Node(Node),
    /// A constant or symbol; in a [`MetadataValue`], any value.
    Value(Value),
    /// A string.
    String(Text),
    /// A number or keywords in a specialised node, as LLVM writes them: `42`, `DW_TAG_member`.
    Literal(Text),
    /// The distinct node that is being made. It reads back as [`Metadata::Node`].
    Itself,
    /// The operands of a tuple, written in braces as `GenericDINode` has them.
    Braced(Node),
    /// Something that a later host has. It can be copied to another node.
    Unknown(UnknownMetadata),
}

/// Metadata of a kind that this SDK does not know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownMetadata(OwnedField);

impl Metadata {
    /// A string.
    pub fn string(text: impl AsRef<[u8]>) -> Metadata {
        Metadata::String(text.as_ref().into())
    }

    /// A number or keywords.
    pub fn literal(text: impl fmt::Display) -> Metadata {
        Metadata::Literal(text.to_string().into())
    }

    /// It as a node.
    pub fn as_node(&self) -> Option<Node> {
        match *self {
            Metadata::Node(node) => Some(node),
            _ => None,
        }
    }

    /// It as a value.
    pub fn as_value(&self) -> Option<Value> {
        match *self {
            Metadata::Value(value) => Some(value),
            _ => None,
        }
    }

    /// It as a string.
    pub fn as_string(&self) -> Option<&Text> {
        match self {
            Metadata::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number in a literal or an integer constant.
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Metadata::Literal(text) => text.to_str()?.parse().ok(),
            _ => self.as_value()?.as_u64(),
        }
    }

    fn read(field: OwnedField) -> Metadata {
        match field.kind {
            FieldKind::NULL => Metadata::Null,
            FieldKind::NODE => Metadata::Node(Node::wrap(field.handle)),
            FieldKind::VALUE => Metadata::Value(Value::wrap(field.handle)),
            FieldKind::STRING => Metadata::String(field.text),
            FieldKind::LITERAL => Metadata::Literal(field.text),
            FieldKind::BRACED => Metadata::Braced(Node::wrap(field.handle)),
            _ => Metadata::Unknown(UnknownMetadata(field)),
        }
    }

    fn into_field(self, name: Text) -> OwnedField {
        let (kind, handle, text) = match self {
            Metadata::Null => (FieldKind::NULL, Handle::NULL, Text::default()),
            Metadata::Node(node) => (FieldKind::NODE, node.handle(), Text::default()),
            Metadata::Value(value) => (FieldKind::VALUE, value.handle(), Text::default()),
            Metadata::String(text) => (FieldKind::STRING, Handle::NULL, text),
            Metadata::Literal(text) => (FieldKind::LITERAL, Handle::NULL, text),
            Metadata::Itself => (FieldKind::ITSELF, Handle::NULL, Text::default()),
            Metadata::Braced(node) => (FieldKind::BRACED, node.handle(), Text::default()),
            Metadata::Unknown(UnknownMetadata(field)) => (field.kind, field.handle, field.text),
        };
        OwnedField {
            name,
            kind,
            handle,
            text,
        }
    }
}

impl From<Node> for Metadata {
    fn from(node: Node) -> Self {
        Metadata::Node(node)
    }
}

impl<V: Into<Value>> From<V> for Metadata {
    fn from(value: V) -> Self {
        Metadata::Value(value.into())
    }
}

fn unnamed(operands: impl IntoIterator<Item = Metadata>) -> Vec<OwnedField> {
    operands
        .into_iter()
        .map(|operand| operand.into_field(Text::default()))
        .collect()
}

pub(super) fn named(
    fields: impl IntoIterator<Item = (impl Into<Text>, Metadata)>,
) -> Vec<OwnedField> {
    fields
        .into_iter()
        .map(|(name, content)| content.into_field(name.into()))
        .collect()
}

fn operands_of(subject: Handle) -> Vec<Metadata> {
    calls::fields(subject)
        .into_iter()
        .map(Metadata::read)
        .collect()
}

entity! {
    /// A metadata node. Equal nodes that are not distinct have equal handles.
    Node
}

impl Node {
    /// `!{...}`
    pub fn tuple(operands: impl IntoIterator<Item = Metadata>) -> Node {
        Node::wrap(calls::node(b"", false, &unnamed(operands)))
    }

    /// `distinct !{...}`, which may hold [`Metadata::Itself`].
    pub fn distinct_tuple(operands: impl IntoIterator<Item = Metadata>) -> Node {
        Node::wrap(calls::node(b"", true, &unnamed(operands)))
    }

    /// A node such as `DILocation`, from named fields. Those of a `DIExpression` have empty names.
    pub fn specialized(
        name: impl AsRef<[u8]>,
        fields: impl IntoIterator<Item = (impl Into<Text>, Metadata)>,
    ) -> Node {
        Node::wrap(calls::node(name.as_ref(), false, &named(fields)))
    }

    /// A distinct node such as `DISubprogram`.
    pub fn distinct_specialized(
        name: impl AsRef<[u8]>,
        fields: impl IntoIterator<Item = (impl Into<Text>, Metadata)>,
    ) -> Node {
        Node::wrap(calls::node(name.as_ref(), true, &named(fields)))
    }

    /// A `DILocation`.
    pub fn location(line: u32, column: u32, scope: Node, inlined_at: Option<Node>) -> Node {
        let fields = [
            Some(("line", Metadata::literal(line))),
            (column != 0).then(|| ("column", Metadata::literal(column))),
            Some(("scope", scope.into())),
            inlined_at.map(|call| ("inlinedAt", call.into())),
        ];
        Node::specialized("DILocation", fields.into_iter().flatten())
    }

    /// Which specialised node it is, unless it is a tuple.
    pub fn name(self) -> Option<Text> {
        self.text(Property::NAME).filter(|name| !name.is_empty())
    }

    /// Whether it is `distinct`.
    pub fn is_distinct(self) -> bool {
        self.truth(Property::IS_DISTINCT)
    }

    /// What it holds, in order.
    pub fn operands(self) -> Vec<Metadata> {
        operands_of(self.handle())
    }

    /// What it holds, each with its field's name.
    pub fn fields(self) -> Vec<(Text, Metadata)> {
        let split =
            |mut field: OwnedField| (std::mem::take(&mut field.name), Metadata::read(field));
        calls::fields(self.handle())
            .into_iter()
            .map(split)
            .collect()
    }

    /// The field called `name`. LLVM does not write one that has its default value.
    pub fn field(self, name: &str) -> Option<Metadata> {
        calls::fields(self.handle())
            .into_iter()
            .find(|field| field.name == name)
            .map(Metadata::read)
    }

    /// Sets what a distinct tuple holds, which is how cycles are made. For module passes.
    pub fn set_operands(self, operands: impl IntoIterator<Item = Metadata>) {
        calls::set_fields(self.handle(), &unnamed(operands));
    }

    /// Sets the fields of a distinct specialised node. For module passes.
    pub fn set_fields(self, fields: impl IntoIterator<Item = (impl Into<Text>, Metadata)>) {
        calls::set_fields(self.handle(), &named(fields));
    }

    /// The scope of a debug location or other debug node.
    pub fn scope(self) -> Option<Node> {
        self.field("scope")?.as_node()
    }

    /// The location of the call that a debug location was inlined at.
    pub fn inlined_at(self) -> Option<Node> {
        self.field("inlinedAt")?.as_node()
    }

    /// Where in the source a debug node is.
    pub fn source_place(self) -> Option<SourcePlace> {
        SourcePlace::of(self)
    }
}

entity! {
    /// Metadata as an operand, such as `metadata i32 %x` in a debug marker.
    MetadataValue: Value
}

impl MetadataValue {
    /// Wraps a node, a string or any value.
    pub fn new(content: impl Into<Metadata>) -> MetadataValue {
        MetadataValue::wrap(calls::metadata_value(false, &unnamed([content.into()])))
    }

    /// A `DIArgList`.
    pub fn argument_list(values: &[Value]) -> MetadataValue {
        let values = values.iter().map(|&value| Metadata::Value(value));
        MetadataValue::wrap(calls::metadata_value(true, &unnamed(values)))
    }

    /// Whether it is a `DIArgList`.
    pub fn is_argument_list(self) -> bool {
        self.truth(Property::IS_ARGUMENT_LIST)
    }

    /// The one thing that it wraps, or the values of a `DIArgList`.
    pub fn contents(self) -> Vec<Metadata> {
        operands_of(self.handle())
    }
}

entity! {
    /// A named list of nodes, such as `!llvm.ident`.
    NamedMetadata
}

impl NamedMetadata {
    /// Its name, without `!`.
    pub fn name(self) -> Text {
        self.text(Property::NAME).unwrap_or_default()
    }

    /// Its nodes.
    pub fn nodes(self) -> Vec<Node> {
        self.list(Property::OPERANDS)
    }

    /// Sets its nodes.
    pub fn set_nodes(self, nodes: &[Node]) {
        calls::set_list(
            self.handle(),
            Property::OPERANDS,
            &handles(nodes.iter().copied()),
        );
    }

    /// Adds a node at its end.
    pub fn push(self, node: Node) {
        calls::append(self.handle(), Property::OPERANDS, &[node.handle()]);
    }

    /// Erases it.
    pub fn erase(self) {
        calls::erase(&[self.handle()]);
    }
}

/// A place in a source file. It is shown as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourcePlace {
    /// The file, as the compiler named it.
    pub file: Text,
    /// The folder that the file is relative to.
    pub directory: Text,
    /// The line, or 0 for code that belongs to none.
    pub line: u32,
    /// The column, or 0.
    pub column: u32,
}

impl SourcePlace {
    pub(super) fn of(subject: impl Entity) -> Option<SourcePlace> {
        Some(SourcePlace {
            file: subject.text(Property::SOURCE_FILE)?,
            directory: subject.text(Property::SOURCE_DIRECTORY).unwrap_or_default(),
            line: subject.number(Property::SOURCE_LINE) as u32,
            column: subject.number(Property::SOURCE_COLUMN) as u32,
        })
    }
}

impl fmt::Display for SourcePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        let mut numbers = [self.line, self.column]
            .into_iter()
            .take_while(|&number| number != 0);
        numbers.try_for_each(|number| write!(f, ":{number}"))
    }
}

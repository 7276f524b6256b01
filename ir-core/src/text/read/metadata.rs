//! Metadata.

use super::attributes::plain_arguments_len;
use super::error::{Error, Result};
use super::parser::{Parser, cached};
use super::types::is_type_keyword;
use crate::schema::Versions;
use crate::schema::debug::Shape;
use crate::{
    Attachment, DebugLoc, DiField, Md, MdField, MdKind, MdName, MdNode, MdNodeData, NamedMetadata,
    NodeError,
};

impl<'s> Parser<'_, 's> {
    /// `!N = ...`
    pub(super) fn node_definition(&mut self) -> Result<MdNodeData> {
        let offset = self.text.offset as u32;
        let number = match self.text.eat_assignment() {
            Some(number) => number,
            None => {
                let number = self.text.number_after(b'!')?;
                self.text.expect(b'=').map(|()| number)?
            }
        };
        let is_distinct = self.text.eat_word("distinct");
        let start = self.text.offset;
        let mut data = match self.eat_location() {
            Some(location) => MdNodeData::of_location(location, is_distinct),
            None => {
                self.text.offset = start;
                self.worker.fields.clear();
                let kind = self.node_contents()?;
                MdNodeData::new(kind, is_distinct, &self.worker.fields)
            }
        };
        (data.number, data.offset) = (number, offset);
        self.check_node(&data, start)?;
        Ok(data)
    }

    /// A short cut for a location as LLVM prints it, which most nodes are. It may stop anywhere.
    #[inline]
    fn eat_location(&mut self) -> Option<DebugLoc> {
        /// A field that is 0 is left out, so one that says so must be kept in the long way.
        fn stated<T: TryFrom<u32> + Default>(field: Option<u32>) -> Option<T> {
            field.map_or(Some(T::default()), |it| {
                it.try_into().ok().filter(|_| it != 0)
            })
        }
        let location = DebugLoc {
            line: self.text.eat_numbered(b"!DILocation(line: ")?,
            column: stated(self.text.eat_numbered(b", column: "))?,
            scope: self.eat_node_after(b", scope: !")?,
            inlined_at: self.eat_node_after(b", inlinedAt: !"),
            atom_group: stated(self.text.eat_numbered(b", atomGroup: "))?,
            atom_rank: stated(self.text.eat_numbered(b", atomRank: "))?,
        };
        self.text.eat(b')').then_some(location)
    }

    /// Refuses a node that no LLVM reads, and notes which ones read any other.
    #[inline]
    fn check_node(&mut self, data: &MdNodeData, start: usize) -> Result<()> {
        let tables = self.tables;
        match tables.md_node_versions(data) {
            Ok(Versions::LATER | Versions::NONE) => {
                if let Some((what, word)) = tables.unknown_md_part(data) {
                    self.note_unknown(what, word, start);
                }
            }
            Ok(versions) => self.needs(versions),
            Err(error) => return Err(Error::new(start, error.to_string())),
        }
        Ok(())
    }

    /// `!name = !{...}`
    pub(super) fn named_metadata(&mut self) -> Result<NamedMetadata> {
        let name = self.tables.intern(self.text.metadata_name()?);
        self.text.expect(b'=')?;
        self.text.expect(b'!')?;
        self.text.expect(b'{')?;
        Ok(NamedMetadata {
            name,
            operands: self.list(b'}', Self::node)?,
        })
    }

    /// `!kind !node`
    #[inline]
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let name = self.text.metadata_name()?;
        let kind = self.intern_word(name);
        Ok(Attachment {
            kind,
            node: self.node()?,
        })
    }

    /// Steps over `prefix` and the number of a node, if they are there in a compiler's layout.
    #[inline(always)]
    pub(super) fn eat_node_after<const LEN: usize>(
        &mut self,
        prefix: &[u8; LEN],
    ) -> Option<MdNode> {
        let mut text = self.text;
        let node = self.directory.nodes.get(text.eat_numbered(prefix)?)?;
        self.text.offset = text.offset;
        Some(node)
    }

    /// `!N`, or a node that is written in place.
    #[inline]
    pub(super) fn node(&mut self) -> Result<MdNode> {
        self.eat_node_after(b"!")
            .map_or_else(|| self.any_node(), Ok)
    }

    #[inline]
    fn numbered_node(&self, offset: usize, number: u32) -> Result<MdNode> {
        self.directory
            .nodes
            .get(number)
            .ok_or_else(|| Error::new(offset, format!("`!{number}` is not defined")))
    }

    fn any_node(&mut self) -> Result<MdNode> {
        const EXPRESSION: &[u8] = b"!DIExpression";
        let (start, rest) = (self.text.offset, self.text.rest());
        let arguments = rest.strip_prefix(EXPRESSION).filter(|_| self.depth == 0);
        let spelling = arguments
            .and_then(plain_arguments_len)
            .map(|len| &rest[..EXPRESSION.len() + len]);
        if let Some(spelling) = spelling
            && let Some(&node) = self.worker.caches.expressions.get(spelling)
        {
            self.text.advance(spelling.len());
            return Ok(node);
        }
        let mut after = self.text;
        if after.eat(b'!') && after.peek().is_ascii_digit() {
            self.text = after;
            let number = self.text.number()?;
            return self.numbered_node(start, number);
        }
        let first = self.worker.fields.len();
        let kind = self.nested(Self::node_contents)?;
        let node = self
            .tables
            .intern_unnumbered_md_node(kind, &self.worker.fields[first..]);
        self.worker.fields.truncate(first);
        self.check_node(self.tables.md_node(node), start)?;
        self.worker
            .caches
            .expressions
            .extend(spelling.map(|spelling| (spelling.into(), node)));
        Ok(node)
    }

    /// Reads `!{...}` or `!Kind(...)`, pushes its fields, and gives its kind.
    fn node_contents(&mut self) -> Result<MdKind> {
        let start = self.text.offset;
        let mut is_first = true;
        if !self.text.is_at_metadata_name() {
            if !(self.text.eat(b'!') && self.text.eat(b'{')) {
                self.text.offset = start;
                return Err(self.text.expected("a metadata node"));
            }
            self.push_operands(MdName::None)?;
            return Ok(MdKind::Tuple);
        }
        let kind = MdKind::from_bytes(self.tables, &self.text.metadata_name()?);
        self.text.expect(b'(')?;
        while self.text.next_item(std::mem::take(&mut is_first), b')')? {
            self.push_field(kind)?;
        }
        Ok(kind)
    }

    /// Pushes the operands up to `}`, each as a field called `name`.
    fn push_operands(&mut self, name: MdName) -> Result<()> {
        let mut is_first = true;
        while self.text.next_item(std::mem::take(&mut is_first), b'}')? {
            let value = if self.text.eat_word("null") {
                Md::Null
            } else {
                self.metadata()?
            };
            self.worker.fields.push(MdField::new(name, value));
        }
        Ok(())
    }

    #[inline]
    fn push_field(&mut self, kind: MdKind) -> Result<()> {
        let name = self.field_name();
        let value = match self.text.rest() {
            [b'!', b'0'..=b'9', ..] => Md::Node(self.node()?),
            [b'0'..=b'9' | b'-' | b'D', ..] => self.scalar()?,
            [b'!' | b'"', ..] => return self.push_string_or_node(kind, name),
            [b'{', ..] if name == MdName::Known(DiField::Operands) => {
                self.text.advance(1);
                return self.push_operands(name);
            }
            [b'%' | b'[' | b'<' | b'{', ..] => self.metadata()?,
            _ if is_type_keyword(self.text.word()) => self.metadata()?,
            _ => self.scalar()?,
        };
        self.worker.fields.push(MdField::new(name, value));
        Ok(())
    }

    /// A string needs its `!` where any metadata can stand, and cannot have one elsewhere.
    fn push_string_or_node(&mut self, kind: MdKind, name: MdName) -> Result<()> {
        let (start, is_marked) = (self.text.offset, self.text.peek() == b'!');
        let value = match is_marked {
            true => self.metadata()?,
            false => Md::String(self.string()?),
        };
        let field = match (value, kind.field_row(name)) {
            (Md::String(string), None) if is_marked => MdField::marked_string(name, string),
            (Md::String(_), Some(row)) if is_marked == (row.shape == Shape::Text) => {
                return Err(Error::new(start, NodeError::value(row).to_string()));
            }
            _ => MdField::new(name, value),
        };
        self.worker.fields.push(field);
        Ok(())
    }

    /// `name:`, if it is there.
    #[inline]
    fn field_name(&mut self) -> MdName {
        let name = self.text.eat_field_name();
        name.map_or(MdName::None, |name| MdName::from_bytes(self.tables, name))
    }

    /// A node, a string or a typed constant.
    #[inline]
    pub(super) fn metadata(&mut self) -> Result<Md> {
        match self.text.rest() {
            [b'!', b'0'..=b'9', ..] => self.node().map(Md::Node),
            [b'!', ..] => {
                let mut after = self.text;
                after.advance(1);
                if after.peek() != b'"' {
                    return self.any_node().map(Md::Node);
                }
                self.text = after;
                self.string().map(Md::String)
            }
            _ => self.typed_constant().map(Md::Const),
        }
    }

    /// `null`, a number, a keyword, or several of these with `|` between them.
    #[inline]
    pub(super) fn scalar(&mut self) -> Result<Md> {
        let start = self.text.offset;
        if let Some(value) = self.text.eat_number_after(0) {
            if self.text.peek() != b'|' {
                return Ok(Md::Int(value));
            }
            self.text.offset = start;
        }
        self.spelled_scalar()
    }

    fn spelled_scalar(&mut self) -> Result<Md> {
        let (start, tables) = (self.text.offset, self.tables);
        let mut written = self.scalar_word()?;
        while self.text.eat(b'|') {
            self.scalar_word()?;
            written = self.text.since(start);
        }
        if let Some(&scalar) = self.worker.caches.scalars.get(written) {
            return Ok(scalar);
        }
        // Once more, for the words without the spaces and comments between them.
        self.text.offset = start;
        let mut joined = self.scalar_word()?.to_vec();
        while self.text.eat(b'|') {
            joined.extend_from_slice(b" | ");
            joined.extend_from_slice(self.scalar_word()?);
        }
        let scalars = &mut self.worker.caches.scalars;
        Ok(cached(scalars, written.into(), |_| {
            tables.md_scalar(&joined)
        }))
    }

    fn scalar_word(&mut self) -> Result<&'s [u8]> {
        let word = match self.text.rest() {
            [b'-', b'0'..=b'9', ..] => self.text.token(),
            _ => self.text.word(),
        };
        if word.is_empty() {
            return Err(self.text.expected("a field's value"));
        }
        self.text.advance(word.len());
        Ok(word)
    }
}

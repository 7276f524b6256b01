//! Metadata.

use std::borrow::Cow;

use super::attributes::plain_arguments_len;
use super::error::{Error, Result};
use super::parser::Parser;
use super::types::is_type_keyword;
use crate::text::vocabulary::{field_holds_metadata, node_kind_since};
use crate::{Attachment, Md, MdField, MdNode, MdNodeData, NamedMetadata, Str};

impl<'s> Parser<'_, 's> {
    /// `!N = ...`
    pub(super) fn node_definition(&mut self) -> Result<MdNodeData> {
        let offset = self.text.offset as u32;
        let number = self.text.number_after(b'!')?;
        self.text.expect(b'=')?;
        let is_distinct = self.text.eat_word("distinct");
        self.worker.fields.clear();
        let kind = self.node_contents()?;
        Ok(MdNodeData {
            kind,
            is_distinct,
            fields: self.worker.fields[..].into(),
            number,
            offset,
        })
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
        let kind = if self.text.eat_exactly(b"!dbg ") {
            Str::DBG
        } else if self.text.eat_exactly(b"!tbaa ") {
            Str::TBAA
        } else {
            let name = self.text.metadata_name()?;
            self.intern_word(name)
        };
        Ok(Attachment {
            kind,
            node: self.node()?,
        })
    }

    /// `!N`, or a node that is written in place.
    #[inline]
    pub(super) fn node(&mut self) -> Result<MdNode> {
        let start = self.text.offset;
        if self.text.peek() == b'!'
            && let Some(number) = self.text.eat_number_after(1)
        {
            return self.numbered_node(start, number);
        }
        self.inline_node()
    }

    #[inline]
    fn numbered_node(&self, offset: usize, number: u32) -> Result<MdNode> {
        self.directory
            .nodes
            .get(number)
            .ok_or_else(|| Error::new(offset, format!("`!{number}` is not defined")))
    }

    fn inline_node(&mut self) -> Result<MdNode> {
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
        self.worker
            .caches
            .expressions
            .extend(spelling.map(|spelling| (spelling, node)));
        Ok(node)
    }

    /// Reads `!{...}` or `!Kind(...)`, pushes its fields, and gives its kind.
    fn node_contents(&mut self) -> Result<Option<Str>> {
        let start = self.text.offset;
        let mut is_first = true;
        if !self.text.is_at_metadata_name() {
            if !(self.text.eat(b'!') && self.text.eat(b'{')) {
                self.text.offset = start;
                return Err(self.text.expected("a metadata node"));
            }
            self.push_operands(Str::EMPTY)?;
            return Ok(None);
        }
        let mut kind = Str::DI_LOCATION;
        if !self.text.eat_exactly(b"!DILocation(") {
            let name = self.text.metadata_name()?;
            match node_kind_since(&name) {
                Some(13) => {}
                Some(first) => self.needs(crate::schema::Versions::since(first)),
                None => self.note_unknown("metadata node", &name, start),
            }
            kind = self.intern_word(name);
            self.text.expect(b'(')?;
        }
        while self.text.next_item(std::mem::take(&mut is_first), b')')? {
            self.push_field(kind)?;
        }
        Ok(Some(kind))
    }

    /// Pushes the operands up to `}`, each as a field called `name`.
    fn push_operands(&mut self, name: Str) -> Result<()> {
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
    fn push_field(&mut self, kind: Str) -> Result<()> {
        let name = self.field_name();
        let field = match self.text.peek() {
            b'!' => match self.metadata()? {
                Md::String(string)
                    if !field_holds_metadata(self.tables.bytes(kind), self.tables.bytes(name)) =>
                {
                    MdField::marked_string(name, string)
                }
                value => MdField::new(name, value),
            },
            b'"' => MdField::new(name, Md::String(self.string()?)),
            b'{' if name == Str::OPERANDS => {
                self.text.advance(1);
                return self.push_operands(name);
            }
            b'0'..=b'9' | b'-' => MdField::new(name, self.scalar()?),
            b'%' | b'[' | b'<' | b'{' => MdField::new(name, self.metadata()?),
            _ if is_type_keyword(self.text.word()) => MdField::new(name, self.metadata()?),
            _ => MdField::new(name, self.scalar()?),
        };
        self.worker.fields.push(field);
        Ok(())
    }

    /// `name:`, or the empty string. Most fields of a module are those of a `DILocation`.
    #[inline]
    fn field_name(&mut self) -> Str {
        let text = &mut self.text;
        if text.eat_exactly(b"line:") {
            Str::LINE
        } else if text.eat_exactly(b"column:") {
            Str::COLUMN
        } else if text.eat_exactly(b"scope:") {
            Str::SCOPE
        } else if text.eat_exactly(b"inlinedAt:") {
            Str::INLINED_AT
        } else {
            text.eat_field_name()
                .map_or(Str::EMPTY, |name| self.intern_word(name))
        }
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
                    return self.inline_node().map(Md::Node);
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
        let first = self.scalar_word()?;
        if self.text.peek() != b'|' {
            return Ok(if first == b"null" {
                Md::Null
            } else {
                Md::Word(self.intern_word(first))
            });
        }
        let mut joined = smallvec::SmallVec::<[u8; 128]>::from_slice(first);
        while self.text.eat(b'|') {
            joined.extend_from_slice(b" | ");
            joined.extend_from_slice(self.scalar_word()?);
        }
        let written = self.text.since(start);
        let text = if *written == *joined {
            Cow::Borrowed(written)
        } else {
            Cow::Owned(joined.into_vec())
        };
        Ok(Md::Word(self.intern_word(text)))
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

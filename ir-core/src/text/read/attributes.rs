//! Attributes and calling conventions.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::attr_values;
use super::constants::is_constant_keyword;
use super::error::{Error, Result};
use super::parser::{Parser, cached};
use super::split::kind_of_keyword;
use super::types::is_type_keyword;
use crate::schema::{AttrShape, NamedConvention, Versions};
use crate::text::Printer;
use crate::{Align, Attr, AttrData, AttrKind, AttrSet, AttrValue, CallingConv, Str, Term};

type Attrs = SmallVec<[Attr; 6]>;

/// Whether a word that no LLVM up to now knows can only be an attribute of a later one.
fn can_be_new_attribute(word: &[u8]) -> bool {
    let ends_attributes = matches!(
        word,
        b"addrspace"
            | b"section"
            | b"partition"
            | b"prefalign"
            | b"comdat"
            | b"gc"
            | b"prefix"
            | b"prologue"
            | b"personality"
            | b"to"
            | b"tail"
            | b"musttail"
            | b"notail"
    );
    !(ends_attributes
        || is_type_keyword(word)
        || is_constant_keyword(word)
        || kind_of_keyword(word).is_some())
}

/// The length of `(...)` at the start of `text`, if it is short and has no string or comment.
pub(super) fn plain_arguments_len(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    text.first().filter(|&&first| first == b'(')?;
    for (position, byte) in text.iter().enumerate().take(256) {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 1 => return Some(position + 1),
            b')' => depth -= 1,
            b'"' | b';' | b'/' => return None,
            _ => {}
        }
    }
    None
}

impl<'s> Parser<'_, 's> {
    /// The attributes of a parameter or a result.
    #[inline]
    pub(super) fn value_attrs(&mut self) -> Result<AttrSet> {
        if !matches!(self.text.peek(), b'a'..=b'z' | b'"') {
            return Ok(AttrSet::EMPTY);
        }
        let mut attrs = Attrs::new();
        while let Some(attr) = self.optional_attr()? {
            attrs.push(attr);
        }
        self.intern_attrs(attrs)
    }

    /// The attributes of a function, call or variable, where groups can be named.
    /// A function's `align` is no attribute, though it can stand among them.
    pub(super) fn function_attrs(
        &mut self,
        mut align: Option<&mut Option<Align>>,
    ) -> Result<AttrSet> {
        let mut attrs = Attrs::new();
        let mut groups = SmallVec::<[AttrSet; 2]>::new();
        loop {
            if self.text.peek() == b'#' && self.text.peek_second().is_ascii_digit() {
                let number = self.text.number_after(b'#')?;
                groups.extend(self.directory.groups.get(&number).copied());
            } else if let Some(align) = &mut align
                && self.text.eat_word("align")
            {
                **align = Some(self.alignment()?);
            } else if let Some(attr) = self.optional_attr()? {
                attrs.push(attr);
            } else {
                break;
            }
        }
        if let ([], &[group]) = (&attrs[..], &groups[..]) {
            return Ok(group);
        }
        for group in groups {
            attrs.extend_from_slice(self.tables.attr_set(group));
            self.check_set_len(attrs.len(), "attributes")?;
        }
        self.intern_attrs(attrs)
    }

    /// `attributes #N = { ... }`
    pub(super) fn attr_group(&mut self) -> Result<(u32, Vec<Attr>)> {
        self.text.expect_word("attributes")?;
        let number = self.text.number_after(b'#')?;
        self.text.expect(b'=')?;
        self.text.expect(b'{')?;
        let mut attrs = Vec::new();
        while !self.text.eat(b'}') {
            attrs.push(self.attr()?);
        }
        Ok((number, attrs))
    }

    #[inline]
    fn intern_attrs(&mut self, attrs: Attrs) -> Result<AttrSet> {
        if attrs.is_empty() {
            return Ok(AttrSet::EMPTY);
        }
        self.check_set_len(attrs.len(), "attributes")?;
        Ok(cached(&mut self.worker.caches.attr_sets, attrs, |attrs| {
            self.tables.intern_attr_set(attrs)
        }))
    }

    pub(super) fn attr(&mut self) -> Result<Attr> {
        self.optional_attr()?
            .ok_or_else(|| self.text.expected("an attribute"))
    }

    fn optional_attr(&mut self) -> Result<Option<Attr>> {
        match self.text.rest() {
            [b'"', ..] => return self.string_attr().map(Some),
            [b'i', b'0'..=b'9', ..] | [b'p', b't', b'r', b' ', ..] => return Ok(None),
            [b'a'..=b'z', ..] => {}
            _ => return Ok(None),
        }
        let word = self.text.word();
        let spelling = self.attr_spelling(word);
        if let Some(spelling) = spelling
            && let Some(&attr) = self.worker.caches.attrs.get(spelling)
        {
            self.text.advance(spelling.len());
            return Ok(Some(attr));
        }
        let kind = AttrKind::from_keyword(word);
        if kind.is_none() && (word.is_empty() || !can_be_new_attribute(word)) {
            return Ok(None);
        }
        let attr = self.keyword_attr(word, kind)?;
        self.worker
            .caches
            .attrs
            .extend(spelling.map(|spelling| (spelling.into(), attr)));
        Ok(Some(attr))
    }

    /// The whole text of the attribute that starts with `word`, if that is plain to see and
    /// alone decides what the attribute is.
    #[inline]
    fn attr_spelling(&self, word: &[u8]) -> Option<&'s [u8]> {
        let rest = self.text.rest();
        let arguments_len = match (word, &rest[word.len()..]) {
            (_, arguments @ [b'(', ..]) => plain_arguments_len(arguments)?,
            (b"align", [b' ', digits @ ..]) => {
                1 + digits
                    .iter()
                    .position(|byte| !byte.is_ascii_digit())
                    .filter(|&len| len > 0)?
            }
            (b"align" | b"sret" | b"byval" | b"inalloca", _) => return None,
            _ => {
                let mut after = self.text;
                after.advance(word.len());
                (!matches!(after.peek(), b'(' | b'=')).then_some(0)?
            }
        };
        Some(&rest[..word.len() + arguments_len])
    }

    fn string_attr(&mut self) -> Result<Attr> {
        let key = self.string()?;
        let value = if self.text.eat(b'=') {
            self.string()?
        } else {
            Str::EMPTY
        };
        Ok(self.tables.intern_attr(AttrData::String { key, value }))
    }

    fn keyword_attr(&mut self, word: &'s [u8], kind: Option<AttrKind>) -> Result<Attr> {
        let start = self.text.offset;
        self.text.advance(word.len());
        let data = match kind {
            Some(kind) => AttrData::Known(kind, self.attr_value(kind, start)?),
            None => AttrData::Unknown(self.intern_word(word), self.optional_terms()?),
        };
        let (versions, attr) = (data.versions(), self.tables.intern_attr(data));
        match (versions, kind) {
            (Versions::LATER, None) => self.note_unknown("attribute", word, start),
            (Versions::LATER, _) => {
                let spelled = Printer::new(self.tables).attr(attr);
                self.note_unknown("attribute", spelled.as_bytes(), start);
            }
            _ => self.needs(versions),
        }
        Ok(attr)
    }

    fn attr_value(&mut self, kind: AttrKind, start: usize) -> Result<AttrValue> {
        let lacks = |what| Error::new(start, format!("this attribute needs {what} in parentheses"));
        let (shape, has_arguments) = (kind.shape(), self.text.peek() == b'(');
        Ok(match shape {
            AttrShape::Alignment | AttrShape::StackAlignment => {
                self.text.eat(b'=');
                AttrValue::Number(self.alignment()?.bytes())
            }
            AttrShape::Type if has_arguments => {
                let pointee = self.last_pointee;
                let ty = self.parenthesized(Self::ty)?;
                self.last_pointee = pointee;
                self.needs(kind.type_versions().0);
                AttrValue::Type(ty)
            }
            AttrShape::Type => {
                let untyped = kind.type_versions().1;
                let pointee = self.last_pointee.filter(|_| untyped != Versions::NONE);
                self.needs(untyped);
                AttrValue::Type(pointee.ok_or_else(|| lacks("a type"))?)
            }
            _ if has_arguments => {
                let terms = self.optional_terms()?;
                if terms.is_empty() {
                    return Err(lacks("arguments"));
                }
                attr_values::interpret(self.tables, kind, &terms).unwrap_or(AttrValue::Text(terms))
            }
            AttrShape::Flag | AttrShape::OptionalBytes | AttrShape::UnwindTable => AttrValue::None,
            _ => return Err(lacks("arguments")),
        })
    }

    fn optional_terms(&mut self) -> Result<Box<[Term]>> {
        match self.text.eat(b'(') {
            true => self.list(b')', Self::term).map(Vec::into_boxed_slice),
            false => Ok(Box::default()),
        }
    }

    /// The number after `align`.
    #[inline]
    pub(super) fn alignment(&mut self) -> Result<Align> {
        let start = self.text.offset;
        let bytes = match self.text.peek() {
            b'(' => self.parenthesized(|parser| parser.text.number())?,
            _ => self.text.number()?,
        };
        Align::from_bytes(bytes)
            .ok_or_else(|| Error::new(start, "an alignment is a power of two, at most 2^32"))
    }

    /// An attribute's argument, or a part of a summary.
    pub(super) fn term(&mut self) -> Result<Term> {
        self.nested(|parser| {
            let before = parser.text;
            let mut label = parser.text.eat_field_name();
            if label.is_none() {
                let word = parser.text.word();
                parser.text.advance(word.len());
                label = Some(word).filter(|word| !word.is_empty() && parser.text.eat(b':'));
            }
            if let Some(label) = label {
                return Ok(Term::Labeled(
                    parser.intern_word(label),
                    Box::new(parser.term()?),
                ));
            }
            parser.text = before;
            let mut terms = vec![parser.simple_term()?];
            while !matches!(parser.text.peek(), b',' | b')' | b']' | 0)
                && kind_of_keyword(parser.text.word()).is_none()
            {
                terms.push(parser.simple_term()?);
            }
            Ok(if terms.len() == 1 {
                terms.remove(0)
            } else {
                Term::Sequence(terms.into())
            })
        })
    }

    fn simple_term(&mut self) -> Result<Term> {
        let text = match self.text.peek() {
            b'"' => return self.string().map(Term::String),
            b'(' | b'[' => {
                let is_round = self.text.peek() == b'(';
                self.text.advance(1);
                let terms: Vec<Term> = self.list(if is_round { b')' } else { b']' }, Self::term)?;
                return Ok(if is_round {
                    Term::List(terms.into())
                } else {
                    Term::Bracketed(terms.into())
                });
            }
            b'%' | b'<' | b'{' => return self.ty().map(Term::Type),
            b'^' | b'-' => self.text.token(),
            _ if is_type_keyword(self.text.word()) => {
                let pointee = self.last_pointee;
                let ty = self.ty()?;
                self.last_pointee = pointee;
                return Ok(Term::Type(ty));
            }
            _ => self.text.word(),
        };
        if text.is_empty() || text.contains(&b'"') {
            return Err(self.text.expected("an argument"));
        }
        self.text.advance(text.len());
        if self.text.eat(b'|') {
            let second = self.text.word();
            self.text.advance(second.len());
            return Ok(Term::Word(
                self.tables.intern([text, b"|", second].concat()),
            ));
        }
        let number = std::str::from_utf8(text)
            .ok()
            .and_then(|text| text.parse().ok());
        Ok(number.map_or_else(|| Term::Word(self.intern_word(text)), Term::Int))
    }

    /// A calling convention, which may go unsaid.
    #[inline]
    pub(super) fn calling_conv(&mut self) -> Result<CallingConv> {
        if matches!(
            self.text.rest(),
            [b'i', b'0'..=b'9', ..] | [b'v', b'o', ..] | [b'p', b't', b'r', ..] | [b'n', b'o', ..]
        ) {
            return Ok(CallingConv::C);
        }
        let (start, word) = (self.text.offset, self.text.word());
        if let [b'c', b'c'] | [b'c', b'c', b'0'..=b'9', ..] = word {
            self.text.advance(2);
            return self.text.number().map(CallingConv::Number);
        }
        let mut named = NamedConvention::from_keyword(word);
        if named.is_none() && !word.ends_with(b"cc") {
            return Ok(CallingConv::C);
        }
        self.text.advance(word.len());
        let mut spelled = Cow::from(word);
        if self.text.peek() == b'(' {
            let argument: u32 = self.parenthesized(|parser| parser.text.number())?;
            spelled.to_mut().extend(format!("({argument})").bytes());
            named = NamedConvention::from_keyword(&spelled);
        }
        let Some(named) = named else {
            self.note_unknown("calling convention", &spelled, start);
            return Ok(CallingConv::Unknown(self.intern_word(spelled)));
        };
        self.needs(named.versions());
        Ok(named.into())
    }
}

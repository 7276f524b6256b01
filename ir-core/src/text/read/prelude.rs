//! The serial first phase: reads what other entities depend on, and fills the directory.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Name};
use super::directory::{Directory, NamedType, NodeNumbers};
use super::error::{Error, FirstError, Result};
use super::parser::{Parser, Worker};
use super::split::{PieceKind, Pieces};
use crate::data_layout::DataLayout;
use crate::schema::{Feature, layout_parts};
use crate::{AssemblyTarget, Attr, ComdatKind, MdNode, Symbol, Tables, Type};

/// How many tokens a type alias may have when the aliases in it are spelled out, as they are on printing.
const MAX_ALIAS_LEN: usize = 1 << 16;

pub(super) struct Prelude<'a, 's> {
    pub(super) pieces: &'a Pieces<'s>,
    pub(super) tables: &'a mut Tables,
    pub(super) directory: &'a mut Directory<'s>,
    pub(super) worker: &'a mut Worker,
    pub(super) errors: &'a mut FirstError,
}

impl<'s> Prelude<'_, 's> {
    pub(super) fn read(&mut self) {
        let (all, in_order) = (0..self.pieces.list.len(), self.pieces.are_nodes_in_order);
        let node_count = self.pieces.count(all.clone(), &[PieceKind::Node]);
        self.tables.reserve_numbered_md_nodes(node_count);
        self.directory.node_count = node_count;
        self.directory.nodes = match in_order {
            true => NodeNumbers::in_order(node_count),
            false => NodeNumbers::for_count(node_count),
        };
        self.directory.symbols.reserve(all.len() - node_count);
        let (mut types, mut groups, mut next_node) = (Vec::new(), Vec::new(), 0);
        for (position, piece) in self.pieces.list.iter().enumerate() {
            if in_order && piece.kind == PieceKind::Node {
                continue;
            }
            let text = self.pieces.cursor(position);
            let result = match piece.kind {
                PieceKind::Node => {
                    next_node += 1;
                    self.declare_node(text, MdNode::new(next_node - 1))
                }
                PieceKind::Global | PieceKind::Function => self.declare_symbol(text),
                PieceKind::Header => self.header(text),
                PieceKind::Comdat => self.comdat(text),
                PieceKind::Type => self.declare_type(text).map(|declared| types.push(declared)),
                PieceKind::AttrGroup => {
                    groups.push(text);
                    Ok(())
                }
                PieceKind::NamedMetadata | PieceKind::Summary | PieceKind::UseListOrder => Ok(()),
            };
            self.errors.note(result);
        }
        self.directory.program_address_space = self.tables.header.program_address_space();
        for declared in types {
            let result = self.define_type(declared);
            if self.errors.note(result).is_none() {
                break;
            }
        }
        self.attr_groups(groups);
    }

    fn parser(&mut self, text: Cursor<'s>) -> Parser<'_, 's> {
        Parser::new(text, self.tables, self.directory, self.worker)
    }

    #[inline]
    fn declare_node(&mut self, mut text: Cursor<'s>, node: MdNode) -> Result<()> {
        let start = text.offset;
        let number = text.number_after(b'!')?;
        match self.directory.nodes.insert(number, node) {
            true => Ok(()),
            false => Err(defined_twice(start, '!', &Name::Number(number))),
        }
    }

    fn declare_symbol(&mut self, mut text: Cursor<'s>) -> Result<()> {
        let symbol = Symbol::new(self.directory.symbol_count);
        self.directory.symbol_count += 1;
        while !matches!(text.peek(), b'@' | 0) {
            text.skip_token();
        }
        let start = text.offset;
        let name = text.name_after(b'@')?;
        match self.directory.symbols.insert(&name, symbol) {
            true => Ok(()),
            false => Err(defined_twice(start, '@', &name)),
        }
    }

    fn header(&mut self, mut text: Cursor<'s>) -> Result<()> {
        if text.eat_word("module") {
            let (target, lines) = self.parser(text).whole(Parser::module_assembly)?;
            lines
                .iter()
                .for_each(|line| self.tables.header.add_assembly(&target, line));
            return Ok(());
        }
        let header = &mut self.tables.header;
        let mut is_layout = false;
        let field = if text.eat_word("source_filename") {
            Some(&mut header.source_filename)
        } else if text.eat_word("target") {
            let is_triple = text.eat_word("triple");
            is_layout = !is_triple && text.eat_word("datalayout");
            if !is_triple && !is_layout {
                return Err(text.expected("`triple` or `datalayout`"));
            }
            Some(if is_triple {
                &mut header.triple
            } else {
                &mut header.data_layout
            })
        } else {
            None
        };
        if let Some(field) = field {
            text.expect(b'=')?;
            let start = text.offset;
            let value = &*field.insert(text.string()?.into_owned());
            if is_layout {
                DataLayout::parse(value).map_err(|error| Error::new(start, error.to_string()))?;
                layout_parts(value)
                    .for_each(|(_, versions)| self.worker.findings.evidence.note(versions));
            }
        }
        self.parser(text).whole(|_| Ok(()))
    }

    fn comdat(&mut self, mut text: Cursor<'s>) -> Result<()> {
        let start = text.offset;
        let name = text.name()?;
        if matches!(name, Name::Number(_)) {
            return Err(Error::new(start, "a comdat's name cannot be a number"));
        }
        text.expect(b'=')?;
        text.expect_word("comdat")?;
        let kind = match text.eat_word("noduplicates") {
            true => {
                self.parser(text).needs(Feature::NoDuplicates);
                ComdatKind::NoDeduplicate
            }
            false => {
                if text.is_at_word(ComdatKind::NoDeduplicate.keyword()) {
                    self.parser(text).needs(Feature::NoDeduplicate);
                }
                text.keyword("a selection kind", ComdatKind::from_keyword)?
            }
        };
        if self.tables.find_comdat(name.text()).is_some() {
            return Err(defined_twice(start, '$', &name));
        }
        self.tables
            .set_comdat(self.tables.intern(name.text()), kind);
        self.parser(text).whole(|_| Ok(()))
    }

    /// Makes a struct known by its name, so that any type can refer to it.
    fn declare_type(&mut self, mut text: Cursor<'s>) -> Result<DeclaredType<'s>> {
        let start = text.offset;
        let name = text.name()?;
        text.expect(b'=')?;
        text.expect_word("type")?;
        let mut ahead = text;
        ahead.eat(b'<');
        let is_struct = ahead.peek() == b'{' || text.is_at_word("opaque");
        let ty = is_struct.then(|| self.tables.create_struct(name.text()));
        if let Some(ty) = ty {
            self.name_type(
                start,
                name.clone(),
                NamedType {
                    ty,
                    height: 0,
                    expanded_len: 0,
                },
            )?;
        }
        Ok(DeclaredType {
            start,
            name,
            ty,
            text,
        })
    }

    fn define_type(
        &mut self,
        DeclaredType {
            start,
            name,
            ty,
            text,
        }: DeclaredType<'s>,
    ) -> Result<()> {
        let mut parser = self.parser(text);
        if let Some(ty) = ty {
            parser.text.eat_word("opaque");
            let body = parser.whole(|parser| {
                if text.is_at_word("opaque") {
                    Ok(None)
                } else {
                    parser.optional_struct_body()
                }
            })?;
            self.tables.set_struct_body(ty, body);
            return Ok(());
        }
        let ty = parser.whole(Parser::ty)?;
        let alias = NamedType {
            ty,
            height: parser.deepest,
            expanded_len: parser.alias_len + token_count(text),
        };
        if alias.expanded_len > MAX_ALIAS_LEN {
            return Err(Error::new(
                start,
                format!("a type alias can stand for at most {MAX_ALIAS_LEN} tokens"),
            ));
        }
        self.name_type(start, name, alias)
    }

    fn name_type(&mut self, offset: usize, name: Name<'s>, named: NamedType) -> Result<()> {
        match self.directory.types.insert(&name, named) {
            true => Ok(()),
            false => Err(defined_twice(offset, '%', &name)),
        }
    }

    /// Of a group that is defined more than once, the last definition counts.
    fn attr_groups(&mut self, texts: Vec<Cursor<'s>>) {
        let mut order = Vec::new();
        let mut groups = FxHashMap::<u32, Vec<Attr>>::default();
        for text in texts {
            let result = self.parser(text).whole(Parser::attr_group);
            if let Some((number, attrs)) = self.errors.note(result) {
                order.extend(Some(number).filter(|number| !groups.contains_key(number)));
                let group = groups.entry(number).or_default();
                *group = attrs;
                let result = self.parser(text).check_set_len(group.len(), "attributes");
                self.errors.note(result);
            }
        }
        order.retain(|number| !groups[number].is_empty());
        let sets: Vec<_> = order
            .iter()
            .map(|number| (*number, self.tables.intern_attr_set(&groups[number])))
            .collect();
        self.directory.groups = sets.iter().copied().collect();
        self.tables.set_attr_groups(sets);
    }
}

impl<'s> Parser<'_, 's> {
    /// What follows `module`.
    fn module_assembly(&mut self) -> Result<(AssemblyTarget, Vec<Cow<'s, [u8]>>)> {
        self.text.expect_word("asm")?;
        let mut target = AssemblyTarget::default();
        if self.text.eat(b'(') {
            self.needs(Feature::AssemblyBlocks);
            self.list::<(), ()>(b')', |parser| {
                let before = parser.text;
                let property = match parser.text.eat_field_name() {
                    Some(b"target_features") => &mut target.features,
                    Some(b"target_cpu") => &mut target.cpu,
                    _ => return Err(before.expected("`target_features:` or `target_cpu:`")),
                };
                *property = parser.text.string()?.into_owned();
                Ok(())
            })?;
        }
        let mut lines = vec![self.text.string()?];
        while self.text.peek() == b'"' {
            self.needs(Feature::AssemblyBlocks);
            lines.push(self.text.string()?);
        }
        Ok((target, lines))
    }
}

struct DeclaredType<'s> {
    start: usize,
    name: Name<'s>,
    /// The struct, unless it is an alias.
    ty: Option<Type>,
    /// What follows `type`.
    text: Cursor<'s>,
}

#[cold]
fn defined_twice(offset: usize, sigil: char, name: &Name<'_>) -> Error {
    Error::new(offset, format!("`{sigil}{name}` is defined twice"))
}

fn token_count(mut text: Cursor<'_>) -> usize {
    std::iter::from_fn(|| (!text.is_at_end()).then(|| text.skip_token())).count()
}

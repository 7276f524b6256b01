//! Splits a module into its top-level entities, so that they can be read in parallel.
//!
//! [`by_lines`] is fast and assumes a compiler's layout. It needs no check of its own: if every
//! piece parses and ends where the next starts, it was right. If not, the reader tries again with
//! [`by_tokens`], which is right for any layout.

use super::cursor::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PieceKind {
    /// `source_filename`, `target`, `module asm`, or anything that is no entity.
    Header,
    Type,
    Comdat,
    AttrGroup,
    /// A variable, an alias or an ifunc.
    Global,
    Function,
    Node,
    NamedMetadata,
    Summary,
    UseListOrder,
}

/// One entity. It ends where the next starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub(super) start: u32,
    pub(super) kind: PieceKind,
}

pub(super) struct Pieces<'s> {
    pub(super) source: &'s [u8],
    pub(super) list: Vec<Piece>,
}

impl<'s> Pieces<'s> {
    /// A cursor that sees only the piece at `position`.
    #[inline]
    pub(super) fn cursor(&self, position: usize) -> Cursor<'s> {
        let end = self
            .list
            .get(position + 1)
            .map_or(self.source.len(), |next| next.start as usize);
        Cursor::at(&self.source[..end], self.list[position].start as usize)
    }

    /// Starts with a piece for whatever is in front of the first entity.
    fn new(source: &'s [u8], start: usize) -> Self {
        Self {
            source,
            list: vec![Piece {
                start: start as u32,
                kind: PieceKind::Header,
            }],
        }
    }

    fn push(&mut self, start: usize, kind: PieceKind) {
        self.list.push(Piece {
            start: start as u32,
            kind,
        });
    }
}

fn kind_of_sigil(text: &[u8]) -> Option<PieceKind> {
    Some(match text {
        [b'!', b'0'..=b'9', ..] => PieceKind::Node,
        [b'!', ..] => PieceKind::NamedMetadata,
        [b'@', ..] => PieceKind::Global,
        [b'%', ..] => PieceKind::Type,
        [b'$', ..] => PieceKind::Comdat,
        [b'^', ..] => PieceKind::Summary,
        _ => return None,
    })
}

/// The kind of entity that a keyword can start.
pub(super) fn kind_of_keyword(word: &[u8]) -> Option<PieceKind> {
    Some(match word {
        b"define" | b"declare" => PieceKind::Function,
        b"attributes" => PieceKind::AttrGroup,
        b"source_filename" | b"target" | b"module" => PieceKind::Header,
        b"uselistorder" | b"uselistorder_bb" => PieceKind::UseListOrder,
        _ => return None,
    })
}

/// Takes each unindented line for an entity, and a line that starts with `}` for a body's end.
pub(super) fn by_lines(source: &[u8], start: usize) -> Pieces<'_> {
    let body_end = memchr::memmem::Finder::new(b"\n}");
    let mut pieces = Pieces::new(source, start);
    let mut offset = start;
    while let Some(line @ [first, ..]) = source.get(offset..) {
        let mut kind = kind_of_sigil(line);
        let mut skipped = 0;
        if first.is_ascii_lowercase() {
            let word = Cursor::at(source, offset).word();
            kind = kind_of_keyword(word);
            if word == b"define" {
                skipped = body_end.find(line).map_or(line.len(), |len| len + 1);
            }
        }
        if let Some(kind) = kind {
            pieces.push(offset, kind);
        }
        offset +=
            memchr::memchr(b'\n', &line[skipped..]).map_or(line.len(), |len| skipped + len + 1);
    }
    pieces
}

/// Looks at every token. Only `uselistorder` needs braces to be counted, so one that is missing
/// does not hide the entities after it.
pub(super) fn by_tokens(source: &[u8], start: usize) -> Pieces<'_> {
    let mut pieces = Pieces::new(source, start);
    let mut text = Cursor::at(source, start);
    let mut depth = 0_usize;
    while !text.is_at_end() {
        let (start, rest, word) = (text.offset, text.rest(), text.word());
        if !text.is_at_metadata_name() || text.metadata_name().is_err() {
            text.skip_token();
        }
        // `!` is a token of its own, so a space can be in front of the number.
        let is_spaced_node = rest[0] == b'!'
            && !rest.get(1).is_some_and(u8::is_ascii_graphic)
            && text.eat_number_after::<u32>(0).is_some();
        match rest[0] {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let mut after = text;
        let kind = match is_spaced_node
            .then_some(PieceKind::Node)
            .or(kind_of_sigil(rest))
        {
            Some(kind) => Some(kind).filter(|_| {
                after.eat(b'=') && (kind != PieceKind::Type || after.is_at_word("type"))
            }),
            None => kind_of_keyword(word).filter(|&kind| match kind {
                PieceKind::UseListOrder => depth == 0,
                _ => !matches!(text.peek(), b'(' | b':'),
            }),
        };
        if let Some(kind) = kind {
            pieces.push(start, kind);
            depth = 0;
        }
    }
    pieces
}

//! Splits a module into its top-level entities, so that they can be read in parallel.
//!
//! [`by_lines`] is fast and assumes a compiler's layout. It needs no check of its own: if every
//! piece parses and ends where the next starts, it was right. If not, the reader tries again with
//! [`by_tokens`], which is right for any layout.

use std::ops::Range;

use rayon::prelude::*;

use super::cursor::Cursor;

/// About how much text a thread splits at a time.
const SECTION_LEN: usize = 1 << 20;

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
    /// Whether the nodes are known to be `!0`, `!1` and so on, as a compiler's are.
    pub(super) are_nodes_in_order: bool,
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

    /// How many of the pieces at these positions have one of `kinds`.
    #[inline]
    pub(super) fn count(&self, range: Range<usize>, kinds: &[PieceKind]) -> usize {
        let has_kind = |piece: &&Piece| kinds.contains(&piece.kind);
        self.list[range].iter().filter(has_kind).count()
    }

    /// Starts with a piece for whatever is in front of the first entity.
    fn new(source: &'s [u8], start: usize) -> Self {
        Self {
            source,
            list: vec![Piece {
                start: start as u32,
                kind: PieceKind::Header,
            }],
            are_nodes_in_order: false,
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
    let count = (source.len() - start).div_ceil(SECTION_LEN);
    let section = |position: usize| {
        let from = start + position * SECTION_LEN;
        Section::of(
            source,
            from..source.len().min(from + SECTION_LEN),
            position == 0,
        )
    };
    let sections: Vec<Section> = match count > 1 && crate::threads::count() > 1 {
        true => (0..count).into_par_iter().map(section).collect(),
        false => (0..count).map(section).collect(),
    };
    let mut pieces = Pieces::new(source, start);
    (pieces.list).reserve(sections.iter().map(|section| section.list.len()).sum());
    let mut next_node = Some(0);
    for section in sections {
        pieces.list.extend(section.list);
        next_node = match section.nodes {
            Nodes::None => next_node,
            Nodes::InOrder(run) => Some(run.end).filter(|_| next_node == Some(run.start)),
            Nodes::Other => None,
        };
    }
    pieces.are_nodes_in_order = next_node.is_some();
    pieces
}

/// The entities that start in a part of the source.
struct Section {
    list: Vec<Piece>,
    nodes: Nodes,
}

/// The numbers of a section's nodes.
enum Nodes {
    None,
    InOrder(Range<u64>),
    Other,
}

impl Section {
    /// It may start inside a body, whose lines are indented or are labels.
    fn of(source: &[u8], range: Range<usize>, starts_line: bool) -> Self {
        let body_end = memchr::memmem::Finder::new(b"\n}");
        let next_line = |offset: usize| {
            memchr::memchr(b'\n', &source[offset..range.end])
                .map_or(range.end, |len| offset + len + 1)
        };
        let (mut list, mut nodes) = (Vec::new(), Nodes::None);
        let mut offset = match starts_line {
            true => range.start,
            false => next_line(range.start - 1),
        };
        while let Some(line @ [first, ..]) = source.get(offset..range.end) {
            let mut kind = kind_of_sigil(&source[offset..]);
            let mut skipped = 0;
            if first.is_ascii_lowercase() {
                let word = Cursor::at(source, offset).word();
                kind = kind_of_keyword(word);
                if word == b"define" {
                    skipped = body_end.find(line).map_or(line.len(), |len| len + 1);
                }
            }
            if kind == Some(PieceKind::Node) {
                nodes.add(Cursor::at(source, offset).number_at(offset + 1));
            }
            let start = offset as u32;
            list.extend(kind.map(|kind| Piece { start, kind }));
            offset = next_line(offset + skipped);
        }
        Self { list, nodes }
    }
}

impl Nodes {
    #[inline]
    fn add(&mut self, number: Option<(u64, usize)>) {
        let number = number.and_then(|(number, _)| u32::try_from(number).ok());
        *self = match (&*self, number.map(u64::from)) {
            (Self::None, Some(number)) => Self::InOrder(number..number + 1),
            (Self::InOrder(run), Some(number)) if number == run.end => {
                Self::InOrder(run.start..number + 1)
            }
            _ => Self::Other,
        };
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    const ENTITIES: &str =
        "@g = global i32 0\ndefine void @f() {\ntarget:\n  ret void\n}\n!0 = !{}\n!1 = !{}\n";

    #[test]
    fn a_section_can_end_at_any_byte() {
        for len in 0..=ENTITIES.len() {
            let source = format!(";{}\n{ENTITIES}", "-".repeat(SECTION_LEN - 2 - len));
            let pieces = by_lines(source.as_bytes(), 0);
            let kinds: Vec<_> = pieces.list.iter().map(|piece| piece.kind).collect();
            use PieceKind::*;
            assert_eq!(kinds, [Header, Global, Function, Node, Node], "{len}");
            assert!(pieces.are_nodes_in_order, "{len}");
        }
    }

    #[test]
    fn nodes_out_of_order_are_noticed_within_and_across_sections() {
        for gap in [0, SECTION_LEN] {
            for [first, second] in [[0, 0], [0, 2], [1, 0], [1, 2]] {
                let source = format!("!{first} = !{{}}\n;{}\n!{second} = !{{}}", "-".repeat(gap));
                assert!(!by_lines(source.as_bytes(), 0).are_nodes_in_order);
            }
        }
    }
}

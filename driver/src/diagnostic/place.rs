//! Where a message points, and the piece of source text shown with it.

use std::fmt::{self, Display};
use std::ops::Range;

use anstyle::Style;
use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

use super::printable;

/// How many bytes of a long line are shown on either side of the fault.
const WINDOW: usize = 80;

/// A file, or a position in one.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) file: String,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    window: Option<Window>,
}

/// The part of a line around a fault.
#[derive(Clone, Debug)]
struct Window {
    before: String,
    marked: String,
    after: String,
}

/// Where the lines of a text end.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub(crate) fn of(text: &[u8]) -> Self {
        Self(text.find_iter(b"\n").collect())
    }

    /// The number of the line that has `offset`, from 1, and the offset at which it starts.
    pub(crate) fn around(&self, offset: usize) -> (usize, usize) {
        let earlier = &self.0[..self.0.partition_point(|&end| end < offset)];
        (earlier.len() + 1, earlier.last().map_or(0, |end| end + 1))
    }
}

impl Place {
    /// A whole file, or a command-line argument.
    pub(crate) fn file(file: impl Display) -> Self {
        Self::position(file, 0, 0)
    }

    /// A position in a file whose text is not at hand. Both count from 1, and 0 is unknown.
    pub(crate) fn position(file: impl Display, line: usize, column: usize) -> Self {
        let line = (line > 0).then_some(line);
        let column = line.and((column > 0).then_some(column));
        Self {
            file: file.to_string(),
            line,
            column,
            window: None,
        }
    }

    /// The bytes `span` of `text`. The column counts bytes, as LLVM's does.
    pub(crate) fn span(file: impl Display, text: &[u8], span: Range<usize>) -> Self {
        Self::span_among(file, text, &Lines::of(text), span)
    }

    /// [`Self::span`] for a text with many messages, whose lines are found only once.
    pub(crate) fn span_among(
        file: impl Display,
        text: &[u8],
        lines: &Lines,
        span: Range<usize>,
    ) -> Self {
        let start = span.start.min(text.len());
        let first_line = text.len() - text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text).len();
        let (line, line_start) = lines.around(start);
        let line_start = line_start.max(first_line.min(start));
        let near = &text[start..text.len().min(start + 2 * WINDOW + 1)];
        let line_end = start + near.find_byteset(b"\r\n").unwrap_or(near.len());
        let end = span.end.clamp(start, line_end.min(start + WINDOW));
        let shown = line_start.max(start.saturating_sub(WINDOW))..line_end.min(end + WINDOW);

        let piece =
            |range: Range<usize>| printable(&text[range].to_str_lossy()).replace('\t', "    ");
        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
        let window = Window {
            before: ellipsis(shown.start > line_start).to_owned() + &piece(shown.start..start),
            marked: piece(start..end),
            after: piece(end..shown.end) + ellipsis(shown.end < line_end),
        };
        Self {
            window: Some(window),
            ..Self::position(file, line, start - line_start + 1)
        }
    }

    /// The source line, and under it a mark in `style`.
    pub(super) fn excerpt(&self, style: Style) -> Option<String> {
        let Window {
            before,
            marked,
            after,
        } = self.window.as_ref()?;
        let number = format!("{:>5}", self.line?);
        let (gutter, indent) = (" ".repeat(number.len()), " ".repeat(before.width()));
        let mark = "^".repeat(marked.width().max(1));
        Some(format!(
            "{number} | {before}{marked}{after}\n{gutter} | {indent}{style}{mark}{style:#}\n"
        ))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line
            .iter()
            .chain(&self.column)
            .try_for_each(|number| write!(f, ":{number}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Diagnostic;

    fn render(text: &[u8], span: Range<usize>) -> String {
        Diagnostic::error("bad")
            .at(Place::span("a.ll", text, span))
            .to_string()
    }

    #[test]
    fn shows_the_line_and_marks_the_span() {
        let expected = "a.ll:2:2: error: bad\n    2 |     two words\n      |     ^^^\n";
        assert_eq!(render(b"one\n\ttwo words\nthree", 5..8), expected);
        assert_eq!(render(b"one\r\n\ttwo words\r\nthree", 6..9), expected);
    }

    #[test]
    fn a_byte_order_mark_is_no_column() {
        assert_eq!(render(b"\xef\xbb\xbfword", 3..7), render(b"word", 0..4));
    }

    #[test]
    fn shows_a_window_of_a_long_line() {
        let shown = render(&[b'x'; 100_000], 50_000..90_000);
        assert!(
            shown.starts_with("a.ll:1:50001: error: bad\n    1 | ...xxx"),
            "{shown}"
        );
        assert!(
            shown.contains("xxx...\n") && shown.len() < 6 * WINDOW,
            "{shown}"
        );
    }

    #[test]
    fn survives_any_bytes_and_spans() {
        let text = b"\xff\x1b[2J\xe2\x82\r";
        for start in 0..text.len() + 2 {
            assert!(!render(text, start..start + 1).contains('\x1b'));
        }
    }
}

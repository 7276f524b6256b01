//! The text of a test file, and errors that point into it.

use std::fmt::Display;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::diagnostic::{Diagnostic, Place};

/// A file of RUN or CHECK lines.
pub(super) struct Source {
    pub(super) path: PathBuf,
    pub(super) text: Vec<u8>,
}

/// One line of a [`Source`], without its ending.
pub(super) struct Line<'a> {
    /// Counts from 1.
    pub(super) number: usize,
    pub(super) span: Range<usize>,
    pub(super) text: &'a [u8],
}

impl Source {
    pub(super) const BOM: &[u8] = b"\xef\xbb\xbf";

    pub(super) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let cannot = |cause| Diagnostic::error(format!("cannot read {}: {cause}", path.display()));
        Ok(Self {
            path: path.to_owned(),
            text: fs::read(path).map_err(cannot)?,
        })
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let body = self.text.strip_prefix(Self::BOM).unwrap_or(&self.text);
        let mut next = self.text.len() - body.len();
        let lines = body.lines_with_terminator().zip(1..);
        lines.map(move |(whole, number)| {
            let text = whole.lines().next().unwrap_or_default();
            let span = next..next + text.len();
            next += whole.len();
            Line { number, span, text }
        })
    }

    pub(super) fn error(&self, span: Range<usize>, message: impl Display) -> Diagnostic {
        Diagnostic::error(message).at(Place::span(self.path.display(), &self.text, span))
    }

    pub(super) fn whole_file_error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::error(message).at(Place::file(self.path.display()))
    }
}

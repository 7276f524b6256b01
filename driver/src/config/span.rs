//! Places in the configuration or on the command line, and errors that point at them.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place, suggest};
use crate::error::Error;

/// A configuration file, or a command-line argument.
#[derive(Debug)]
struct Source {
    /// Absent for a bare name on the command line, which a message quotes in any case.
    name: Option<String>,
    text: String,
    /// Where a relative path in it starts.
    folder: PathBuf,
}

/// A piece of a [`Source`].
#[derive(Clone, Debug)]
pub(crate) struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Span {
    /// All of `text`, which is from the command line.
    pub(super) fn whole(name: Option<String>, text: String) -> Self {
        let folder = PathBuf::new();
        Self::of(Source { name, text, folder })
    }

    /// All of `text`, which is that of the file at `path`.
    pub(super) fn of_file(path: &Path, text: String) -> Self {
        let name = Some(path.display().to_string());
        let folder = path.parent().map(Path::to_owned).unwrap_or_default();
        Self::of(Source { name, text, folder })
    }

    fn of(source: Source) -> Self {
        Self {
            range: 0..source.text.len(),
            source: Arc::new(source),
        }
    }

    /// Where a relative path that is written here starts.
    pub(super) fn folder(&self) -> &Path {
        &self.source.folder
    }

    pub(super) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The bytes `range` of this span.
    pub(super) fn part(&self, range: Range<usize>) -> Self {
        let start = self.range.start;
        Self {
            source: self.source.clone(),
            range: start + range.start..start + range.end,
        }
    }

    pub(crate) fn place(&self) -> Option<Place> {
        let Source { name, text, .. } = &*self.source;
        Some(Place::span(name.as_ref()?, text.as_bytes(), self.range()))
    }

    /// A fault in the configuration at this place.
    pub(crate) fn error(&self, message: impl Display) -> Error {
        Diagnostic::error(message).at(self.place()).into_usage()
    }
}

/// A string and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl Name {
    /// A name from the command line.
    pub(crate) fn argument(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            span: Span::whole(None, text.to_owned()),
        }
    }

    /// The error for a name that is none of the `valid` names of a `kind` of thing.
    pub(crate) fn unknown<S: AsRef<str>>(
        &self,
        kind: &str,
        valid: impl IntoIterator<Item = S>,
    ) -> Error {
        self.span
            .error(format_args!("unknown {kind} `{}`", self.text))
            .help(suggest(&self.text, valid))
    }
}

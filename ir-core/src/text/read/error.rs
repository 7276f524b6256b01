//! What the reader reports.

/// An error or a warning, with its place in the source.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    /// Where it is, in bytes.
    pub offset: usize,
    /// The length of the token there.
    pub len: usize,
    /// What is wrong.
    pub message: String,
}

/// Boxed, so that results fit in registers.
#[derive(Debug)]
pub(super) struct Error(Box<ErrorData>);

#[derive(Debug)]
struct ErrorData {
    offset: usize,
    message: String,
    is_typed_pointer: bool,
}

pub(super) type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(super) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorData {
            offset,
            message: message.into(),
            is_typed_pointer: false,
        }))
    }

    /// Ends an attempt to read the module with opaque pointers only.
    pub(super) fn typed_pointer(offset: usize) -> Self {
        let mut error = Self::new(offset, "expected `ptr`, found a typed pointer");
        error.0.is_typed_pointer = true;
        error
    }

    pub(super) fn is_typed_pointer(&self) -> bool {
        self.0.is_typed_pointer
    }

    pub(super) fn offset(&self) -> usize {
        self.0.offset
    }

    pub(super) fn message(&self) -> &str {
        &self.0.message
    }

    pub(super) fn into_diagnostic(self, source: &[u8]) -> Diagnostic {
        let offset = self.0.offset.min(source.len());
        let len = super::cursor::Cursor::at(source, offset).token().len();
        Diagnostic {
            offset,
            len,
            message: self.0.message,
        }
    }
}

/// Keeps the error that is first in the file.
#[derive(Default)]
pub(super) struct FirstError(Option<Error>);

impl FirstError {
    pub(super) fn add(&mut self, error: Error) {
        if self
            .0
            .as_ref()
            .is_none_or(|first| error.offset() < first.offset())
        {
            self.0 = Some(error);
        }
    }

    pub(super) fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub(super) fn offset(&self) -> Option<usize> {
        self.0.as_ref().map(Error::offset)
    }

    pub(super) fn is_typed_pointer(&self) -> bool {
        self.0.as_ref().is_some_and(Error::is_typed_pointer)
    }

    pub(super) fn take(&mut self) -> Result<()> {
        self.0.take().map_or(Ok(()), Err)
    }
}

/// Text of the input for a message: shortened, and without control characters.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    const LIMIT: usize = 80;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LIMIT)])
        .replace(char::is_control, "\u{FFFD}");
    if bytes.len() > LIMIT {
        text + "..."
    } else {
        text
    }
}

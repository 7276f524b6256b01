//! Why bitcode cannot be read.

use std::fmt::{self, Display};

use crate::codes::block;

pub(super) type Result<T> = std::result::Result<T, Error>;

/// Why bitcode cannot be read, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    is_unsupported: bool,
    place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    block: Option<u32>,
    offset: usize,
}

impl Error {
    /// The file breaks the format, or is past a limit.
    #[cold]
    #[inline(never)]
    pub(super) fn new(message: impl Display) -> Self {
        Self(Box::new(Details {
            message: message.to_string(),
            is_unsupported: false,
            place: None,
        }))
    }

    /// The file has something that an older or a newer LLVM may know.
    #[cold]
    #[inline(never)]
    pub(super) fn unsupported(message: impl Display) -> Self {
        let mut error = Self::new(message);
        error.0.is_unsupported = true;
        error
    }

    /// No LLVM that we read has a `what` with this number.
    #[cold]
    #[inline(never)]
    pub(super) fn unknown(what: &str, number: impl Into<u64>) -> Self {
        Self::unsupported(format_args!("{what} {} is not known", number.into()))
    }

    /// The file refers to a `what` that it does not have.
    #[cold]
    #[inline(never)]
    pub(super) fn undefined(what: &str, number: u64) -> Self {
        Self::new(format_args!("there is no {what} {number}"))
    }

    /// Gives the error a place, unless it has one.
    #[cold]
    pub(super) fn at(mut self, block: Option<u32>, offset: usize) -> Self {
        self.0.place.get_or_insert(Place { block, offset });
        self
    }

    /// Whether the file may be sound, but too old or too new for this reader.
    pub fn is_unsupported(&self) -> bool {
        self.0.is_unsupported
    }

    /// The byte of the file in which the record or block at fault starts.
    pub fn offset(&self) -> Option<usize> {
        self.0.place.map(|place| place.offset)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)?;
        let Some(Place { block, offset }) = self.0.place else {
            return Ok(());
        };
        write!(formatter, ", at byte {offset}")?;
        match block.map(|block| (block, block_name(block))) {
            Some((_, Some(name))) => write!(formatter, " in the {name} block"),
            Some((number, None)) => write!(formatter, " in block {number}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

fn block_name(kind: u32) -> Option<&'static str> {
    Some(match kind {
        block::INFO => "abbreviation",
        block::MODULE => "module",
        block::ATTRIBUTE_LISTS => "attribute list",
        block::ATTRIBUTE_GROUPS => "attribute group",
        block::CONSTANTS => "constant",
        block::FUNCTION => "function",
        block::IDENTIFICATION => "identification",
        block::VALUE_NAMES => "value name",
        block::METADATA => "metadata",
        block::ATTACHMENTS => "attachment",
        block::TYPES => "type",
        block::USE_LISTS => "use-list",
        block::SUMMARY | block::FULL_LTO_SUMMARY => "summary",
        block::BUNDLE_TAGS => "bundle tag",
        block::METADATA_KINDS => "metadata kind",
        block::STRING_TABLE => "string table",
        block::SYNC_SCOPES => "scope name",
        _ => return None,
    })
}

/// Returns an [`Error`] with a formatted message unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::read::Error::new(format_args!($($message)+)));
        }
    };
}

//! The bytes of an input.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use crate::process::Mapping;

/// From this size a file is mapped. Copying it would be work that no other thread can share.
const MAPPED_FROM: u64 = 256 << 10;

const MAX_SIZE: u64 = passmill_ir::text::MAX_SOURCE_LEN as u64;

/// All that a file or a stream holds.
pub(crate) enum Contents {
    Owned(Vec<u8>),
    Shared(Arc<[u8]>),
    Mapped {
        bytes: Mapping,
        file: File,
        /// The file as it was when it was opened.
        opened: Box<Metadata>,
    },
}

impl Contents {
    pub(super) fn of_file(path: &Path, name: &str) -> io::Result<Self> {
        let file = File::open(path)?;
        let opened = Box::new(file.metadata()?);
        check_size(opened.len())?;
        if opened.len() >= MAPPED_FROM
            && let Some(bytes) = Mapping::new(&file, name)
        {
            return Ok(Self::Mapped {
                bytes,
                file,
                opened,
            });
        }
        let contents = Self::read(&file, opened.len() as usize)?;
        check_unchanged(&file, &opened)?;
        Ok(contents)
    }

    pub(super) fn of_stream(stream: impl Read) -> io::Result<Self> {
        Self::read(stream, 0)
    }

    pub(super) fn of_memory(bytes: Arc<[u8]>) -> io::Result<Self> {
        check_size(bytes.len() as u64).map(|()| Self::Shared(bytes))
    }

    /// Fails unless the bytes have been the same all the time, as a mapping's need not be.
    pub(crate) fn check_unchanged(&self) -> io::Result<()> {
        match self {
            Self::Owned(_) | Self::Shared(_) => Ok(()),
            Self::Mapped { file, opened, .. } => check_unchanged(file, opened),
        }
    }

    /// Notes that the bytes before `offset` will seldom be needed again.
    pub(crate) fn release_before(&self, offset: usize) {
        if let Self::Mapped { bytes, .. } = self {
            bytes.release_before(offset);
        }
    }

    fn read(stream: impl Read, expected_size: usize) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(expected_size);
        stream.take(MAX_SIZE + 1).read_to_end(&mut bytes)?;
        check_size(bytes.len() as u64)?;
        Ok(Self::Owned(bytes))
    }
}

/// A part of a module is often a valid module.
fn check_unchanged(file: &File, opened: &Metadata) -> io::Result<()> {
    let stamp = |state: &Metadata| (state.len(), state.modified().ok());
    match opened.is_file() && stamp(opened) != stamp(&file.metadata()?) {
        true => Err(io::Error::other("it changed while it was being read")),
        false => Ok(()),
    }
}

fn check_size(size: u64) -> io::Result<()> {
    match size {
        ..=MAX_SIZE => Ok(()),
        _ => Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            MAX_SIZE >> 20
        ))),
    }
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Shared(bytes) => bytes,
            Self::Mapped { bytes, .. } => bytes,
        }
    }
}

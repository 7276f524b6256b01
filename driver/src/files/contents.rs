//! The bytes of an input.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

/// From this size a file is mapped. Copying it would be work that no other thread can share.
const MAPPED_FROM: u64 = 256 << 10;

const MAX_SIZE: u64 = passmill_ir::text::MAX_SOURCE_LEN as u64;

/// All that a file or a stream holds.
pub(crate) enum Contents {
    Owned(Vec<u8>),
    Mapped(Mmap),
}

impl Contents {
    #[allow(unsafe_code, reason = "mapping 50 MB takes 4 ms, and copying it 50")]
    pub(super) fn of_file(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        check_size(size)?;
        if size >= MAPPED_FROM
            // SAFETY: as with any compiler, nobody may rewrite an input while it is being read.
            // Our own outputs replace files and never write into them.
            && let Ok(mapping) = unsafe { MmapOptions::new().populate().map(&file) }
        {
            return Ok(Self::Mapped(mapping));
        }
        Self::read(file, size as usize)
    }

    pub(super) fn of_stream(stream: impl Read) -> io::Result<Self> {
        Self::read(stream, 0)
    }

    fn read(stream: impl Read, expected_size: usize) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(expected_size);
        stream.take(MAX_SIZE + 1).read_to_end(&mut bytes)?;
        check_size(bytes.len() as u64)?;
        Ok(Self::Owned(bytes))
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
            Self::Mapped(mapping) => mapping,
        }
    }
}

//! The top level of a file: the wrapper, and the modules with their producers and string tables.

use super::bitstream::{Fields, Span, Stream, characters};
use super::error::{Error, Result};
use super::limits::MAX_LEN;
use crate::codes::{MAGIC, WRAPPER_MAGIC, block, identification, names};

/// One module of a file, of which nothing has been read yet.
#[derive(Clone)]
pub struct Source<'a> {
    bytes: &'a [u8],
    base: usize,
    pub(super) span: Span,
    pub(super) producer: Option<String>,
    pub(super) string_table: Option<&'a [u8]>,
}

impl<'a> Source<'a> {
    /// What wrote the module, such as `LLVM22.1.0`. Before LLVM 3.8 nothing says.
    pub fn producer(&self) -> Option<&str> {
        self.producer.as_deref()
    }

    /// The major version of LLVM that the producer states. Apple's, for one, states none.
    pub fn stated_llvm(&self) -> Option<u32> {
        let version = self.producer()?.strip_prefix("LLVM")?;
        version.split_once('.')?.0.parse().ok()
    }

    /// Whether the producer is no release of LLVM: a fork with a name of its own, or a build of
    /// the main branch, which takes the next release's number as soon as the last one has branched.
    pub(super) fn is_between_releases(&self) -> bool {
        let version = self
            .producer()
            .and_then(|producer| producer.split('-').next());
        self.stated_llvm().is_none()
            || version.is_some_and(|it| it.ends_with("git") || it.ends_with("svn"))
    }

    /// The size of the module in bytes.
    pub fn size(&self) -> usize {
        self.span.len()
    }

    pub(super) fn stream(&self) -> Stream<'a> {
        Stream::new(self.bytes, self.base)
    }
}

/// Whether these are the first bytes of bitcode, bare or wrapped.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&WRAPPER_MAGIC)
}

/// The modules of a file, of which there is at least one.
///
/// # Errors
/// If it is no bitcode, is cut off, or is too large.
pub fn modules(file: &[u8]) -> Result<Vec<Source<'_>>> {
    ensure!(
        file.len() <= MAX_LEN,
        "bitcode can have at most {} MiB",
        MAX_LEN >> 20
    );
    let (bytes, base) = unwrap(file).map_err(|error| error.at(None, 0))?;
    let stream = Stream::new(bytes, base);
    let (mut modules, mut producer) = (Vec::<Source<'_>>::new(), None);
    let (mut offset, mut named) = (0, 0);
    // No block is this short, and archives pad their members.
    while let Some(start) = bytes[offset..].first_chunk::<8>() {
        // A linker puts the sections of several objects one after another, with padding.
        if start.starts_with(&MAGIC) || start.starts_with(&[0; 4]) {
            offset += 4;
            continue;
        }
        let span = stream.top_level_block(offset)?;
        offset = span.end();
        match span.kind {
            block::IDENTIFICATION => producer = read_producer(&stream, span)?,
            block::MODULE => modules.push(Source {
                bytes,
                base,
                span,
                producer: producer.take(),
                string_table: None,
            }),
            block::STRING_TABLE => {
                let table = read_string_table(&stream, span)?;
                for module in &mut modules[named..] {
                    module.string_table = table;
                }
                named = modules.len();
            }
            _ => {}
        }
    }
    match modules.is_empty() {
        true => Err(Error::new("the file ends before any module").at(None, file.len())),
        false => Ok(modules),
    }
}

/// The bitstream, and where it is in the file.
fn unwrap(file: &[u8]) -> Result<(&[u8], usize)> {
    let mut found = (file, 0);
    if file.starts_with(&WRAPPER_MAGIC) {
        let &[_, _, offset, size, _, ..] = file.as_chunks().0 else {
            return Err(Error::new("the wrapper is cut off"));
        };
        let [offset, size] = [offset, size].map(|word| u32::from_le_bytes(word) as usize);
        let bytes = file.get(offset..).and_then(|rest| rest.get(..size));
        let bytes = bytes.ok_or_else(|| Error::new("the wrapper states more than the file has"))?;
        found = (bytes, offset);
    }
    ensure!(found.0.starts_with(&MAGIC), "this is not LLVM bitcode");
    Ok(found)
}

fn read_producer(stream: &Stream<'_>, span: Span) -> Result<Option<String>> {
    let mut producer = None;
    stream.records(span, &mut Vec::new(), |record| {
        match record.code {
            identification::PRODUCER => {
                producer = Some(characters(record.fields).escape_ascii().to_string());
            }
            identification::EPOCH => match Fields(record.fields).next()? {
                identification::CURRENT_EPOCH => {}
                epoch => return Err(Error::unknown("epoch", epoch)),
            },
            _ => {}
        }
        Ok(())
    })?;
    Ok(producer)
}

fn read_string_table<'a>(stream: &Stream<'a>, span: Span) -> Result<Option<&'a [u8]>> {
    let mut table = None;
    stream.records(span, &mut Vec::new(), |record| {
        if record.code == names::TABLE_BLOB {
            table = Some(record.blob);
        }
        Ok(())
    })?;
    Ok(table)
}

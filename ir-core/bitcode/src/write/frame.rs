//! The order of a file's blocks, and the small ones around the bodies.

use passmill_ir::Str;

use super::bits::{Abbreviation, BitWriter, OpenBlock, Operand};
use super::body::{self, EncodedRun};
use super::error::{Result, WriteError};
use super::numbering::Numbering;
use super::{attributes, constants, summary, symbols, types};
use crate::codes::{self, abbreviation, block, identification, info, module, names};

/// The bits of an abbreviation's number in the module's block.
pub(super) const MODULE_ID_WIDTH: u32 = 3;
/// Relative values, and names in a string table.
const MODULE_VERSION: u64 = 2;

const PRODUCER: Abbreviation<'_> =
    Abbreviation::new(0, identification::PRODUCER, &[Operand::FixedArray(7)]);
const INDEX_OFFSET: Abbreviation<'_> =
    Abbreviation::new(0, module::VALUE_NAMES_OFFSET, &[Operand::Fixed(32)]);
const INDEX_ENTRY: Abbreviation<'_> = Abbreviation::new(
    body::NAME_ABBREVIATION_COUNT,
    names::FUNCTION,
    &[Operand::Vbr(8), Operand::Vbr(8)],
);
const STRING_TABLE: Abbreviation<'_> = Abbreviation::new(0, names::TABLE_BLOB, &[Operand::Blob]);

/// The file up to the module's metadata.
pub(super) struct Head {
    out: BitWriter,
    module: OpenBlock,
    /// Where the place of the index of bodies is to be filled in.
    index_offset: u64,
    strings: Vec<u8>,
}

impl Head {
    pub(super) fn new(numbering: &Numbering<'_>) -> Result<Self> {
        let mut out = BitWriter::new(abbreviation::TOP_LEVEL_WIDTH);
        out.words(&codes::MAGIC);
        let open = out.enter(block::IDENTIFICATION, 3);
        let producer = format!("LLVM{}.0.0-passmill", numbering.llvm.0);
        out.define(&PRODUCER);
        out.abbreviated_with_text(&PRODUCER, &[], producer.as_bytes());
        out.record(identification::EPOCH, &[identification::CURRENT_EPOCH]);
        out.end(open);

        let module = out.enter(block::MODULE, MODULE_ID_WIDTH);
        out.record(module::VERSION, &[MODULE_VERSION]);
        let open = out.enter(block::INFO, 2);
        for (block, abbreviations) in body::ABBREVIATIONS {
            out.record(info::SET_BLOCK, &[block.into()]);
            out.define_all(abbreviations);
        }
        out.end(open);
        types::write(numbering, &mut out)?;
        attributes::write(numbering, &mut out)?;
        let strings = symbols::write(numbering, &mut out)?;
        out.define(&INDEX_OFFSET);
        out.abbreviated(&INDEX_OFFSET, &[0]);
        let index_offset = out.position() - 32;
        write_name_lists(numbering, &mut out);
        // This block is always there, so the next part starts at a word.
        constants::write(numbering, &mut out)?;
        Ok(Self {
            out,
            module,
            index_offset,
            strings,
        })
    }
}

fn write_name_lists(numbering: &Numbering<'_>, out: &mut BitWriter) {
    let mut list = |block, code, is_numbered: bool, names: &[Str]| {
        if names.is_empty() {
            return;
        }
        let open = out.enter(block, 2);
        for (number, &name) in (0..).zip(names) {
            let number = is_numbered.then_some(number);
            out.record_with_text(code, number.as_slice(), numbering.tables.bytes(name));
        }
        out.end(open);
    };
    let (kinds, tags) = (&numbering.attachment_kinds, &numbering.bundle_tags);
    list(
        block::METADATA_KINDS,
        codes::metadata::KIND,
        true,
        kinds.items(),
    );
    list(block::BUNDLE_TAGS, names::BUNDLE_TAG, false, tags.items());
    if numbering.has_own_sync_scopes() {
        let scopes = numbering.sync_scopes.items();
        list(block::SYNC_SCOPES, names::SYNC_SCOPE, false, scopes);
    }
}

/// The parts of the file in order, with what ends it.
pub(super) fn assemble(
    numbering: &Numbering<'_>,
    mut head: Head,
    metadata: Vec<u8>,
    runs: Vec<EncodedRun>,
) -> Result<Vec<Vec<u8>>> {
    let mut offset = (head.out.position() / 8) as usize + metadata.len();
    let mut tail = BitWriter::new(MODULE_ID_WIDTH);
    summary::write(numbering, &mut head.strings, &mut tail);
    let summary_size = (tail.position() / 8) as usize;
    let index = tail.enter(block::VALUE_NAMES, 4);
    tail.define(&INDEX_ENTRY);
    for run in &runs {
        for &(function, start) in &run.starts {
            let words = (offset + start) as u64 / 4;
            tail.abbreviated(&INDEX_ENTRY, &[function.into(), words]);
        }
        offset += run.bytes.len();
    }
    tail.end(index);
    if let Some(hash) = numbering.lto_records().and_then(|it| it.hash.as_ref()) {
        tail.record(module::HASH, hash);
    }
    tail.end_mark();
    let tail = tail.finish();
    head.out
        .patch(head.index_offset, ((offset + summary_size) / 4) as u32);
    head.out
        .set_length(head.module, offset + tail.len() - head.module.start);

    let mut strings = BitWriter::new(abbreviation::TOP_LEVEL_WIDTH);
    let open = strings.enter(block::STRING_TABLE, 3);
    strings.define(&STRING_TABLE);
    strings.abbreviated_with_text(&STRING_TABLE, &[], &head.strings);
    strings.end(open);

    let mut parts = vec![head.out.finish(), metadata];
    parts.extend(runs.into_iter().map(|run| run.bytes));
    parts.extend([tail, strings.finish()]);
    let size = u32::try_from(parts.iter().map(Vec::len).sum::<usize>())
        .map_err(|_| WriteError::new("the bitcode would take 4 GiB or more"))?;
    let triple = numbering.tables.header.triple.as_deref();
    if let Some(processor) = wrapper_processor(triple.unwrap_or_default()) {
        wrap(&mut parts, size, processor);
    }
    Ok(parts)
}

/// Puts the header in front that Apple's tools expect, and pads the file as their archives need.
fn wrap(parts: &mut Vec<Vec<u8>>, size: u32, processor: u32) {
    const HEADER_SIZE: u32 = 20;
    let fields = [0, HEADER_SIZE, size, processor].map(u32::to_le_bytes);
    parts.insert(0, [&codes::WRAPPER_MAGIC, fields.as_flattened()].concat());
    let padding = size.wrapping_add(HEADER_SIZE).wrapping_neg() % 16;
    parts.push(vec![0; padding as usize]);
}

/// Mach-O's number for the processor, if the target's bitcode is wrapped.
fn wrapper_processor(triple: &[u8]) -> Option<u32> {
    const WIDE: u32 = 1 << 24;
    let processor = triple.split(|&byte| byte == b'-').next()?;
    passmill_ir::schema::is_mach_o(triple).then(|| match processor {
        b"x86_64" | b"x86_64h" | b"amd64" => WIDE | 7,
        [b'i', _, b'8', b'6'] => 7,
        b"powerpc64" | b"ppc64" => WIDE | 18,
        b"powerpc" | b"ppc" => 18,
        _ if processor.starts_with(b"arm64") => u32::MAX,
        _ if processor.starts_with(b"arm") || processor.starts_with(b"thumb") => 12,
        _ => u32::MAX,
    })
}

//! What bitcode holds for link-time optimisation.

use super::Str;

/// A module's summary and hash as bitcode states them, kept only to be written to bitcode again.
///
/// They name symbols by position, among variables, functions, aliases and ifuncs in that order.
#[derive(Clone, Debug, Default)]
pub struct LtoRecords {
    /// The LLVM that wrote them. An older one may not read them.
    pub llvm: u32,
    /// The kind of block that the summary is in, if there is one.
    pub summary_block: Option<u32>,
    /// The records of that block.
    pub summary: Vec<SummaryRecord>,
    /// The halves of each symbol's global id.
    pub guids: Option<Box<[u64]>>,
    /// The words of the hash that ThinLTO names statics and cached objects after.
    pub hash: Option<Box<[u64]>>,
}

/// One record of a summary.
#[derive(Clone, Debug)]
pub struct SummaryRecord {
    /// Its code.
    pub code: u32,
    /// A string that its first two fields found in the string table.
    pub name: Option<Str>,
    /// The other fields.
    pub fields: Box<[u64]>,
}

//! What all functions of a module share. Each topic's methods are in that topic's file.

use std::sync::Arc;

use super::attributes::AttrTables;
use super::comdats::ComdatTable;
use super::constants::{self, ConstData};
use super::interner::Interner;
use super::metadata::MdTable;
use super::symbols::SymbolTable;
use super::types::TypeTable;
use super::{DetailsData, Dialect, NamedMetadata, strings};

/// Everything in a module but the function bodies.
///
/// Methods that add an entry take `&self` and may be called from many threads. Methods that
/// change one take `&mut self`.
#[derive(Clone)]
pub struct Tables {
    /// The spellings that the module uses.
    pub dialect: Dialect,
    /// The input had no numbers and no order of structs, so text gets those of `llvm-dis`.
    pub is_from_bitcode: bool,
    /// The lines at the top of the module.
    pub header: Header,
    /// The named metadata, in module order.
    pub named_metadata: Vec<NamedMetadata>,
    /// Copies share these. They cannot share the other tables that only grow, whose entries name
    /// symbols and structs that the other copy may lack.
    pub(super) strings: Arc<Interner<Box<[u8]>>>,
    pub(super) types: TypeTable,
    pub(super) constants: Interner<ConstData>,
    pub(super) attributes: AttrTables,
    pub(super) details: Interner<DetailsData>,
    pub(super) metadata: MdTable,
    pub(super) symbols: SymbolTable,
    pub(super) comdats: ComdatTable,
}

/// The lines at the top of a module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// `source_filename`
    pub source_filename: Option<Vec<u8>>,
    /// `target datalayout`, as the module states it.
    pub data_layout: Option<Vec<u8>>,
    /// `target triple`
    pub triple: Option<Vec<u8>>,
    /// `module asm`. Blocks that follow each other differ in their target.
    pub asm: Vec<Assembly>,
}

/// Lines of `module asm` that are for one target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assembly {
    /// What they are assembled for.
    pub target: AssemblyTarget,
    /// The lines, without their ends.
    pub lines: Vec<Vec<u8>>,
}

/// The properties of `module asm(...)`. One that is empty is not stated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AssemblyTarget {
    /// `target_features`
    pub features: Vec<u8>,
    /// `target_cpu`
    pub cpu: Vec<u8>,
}

impl Header {
    /// Appends a line of `module asm`.
    pub fn add_assembly(&mut self, target: &AssemblyTarget, line: &[u8]) {
        match self.asm.last_mut() {
            Some(last) if last.target == *target => last.lines.push(line.to_vec()),
            _ => self.asm.push(Assembly {
                target: target.clone(),
                lines: vec![line.to_vec()],
            }),
        }
    }

    /// Each line of `module asm`, with its target.
    pub fn assembly_lines(&self) -> impl Iterator<Item = (&AssemblyTarget, &[u8])> {
        let blocks = self.asm.iter();
        blocks.flat_map(|block| block.lines.iter().map(|line| (&block.target, &line[..])))
    }

    /// The address space that the data layout gives to programs (`P`), globals (`G`) or
    /// allocas (`A`).
    pub(crate) fn address_space(&self, letter: u8) -> u32 {
        let specifications = self
            .data_layout
            .as_deref()
            .unwrap_or_default()
            .rsplit(|&byte| byte == b'-');
        specifications
            .filter_map(|specification| specification.strip_prefix(&[letter]))
            .find_map(|digits| std::str::from_utf8(digits).ok()?.parse().ok())
            .unwrap_or(0)
    }

    /// The address space of functions that state none.
    pub fn program_address_space(&self) -> u32 {
        self.address_space(b'P')
    }

    /// The address space of an `alloca` that states none in bitcode.
    pub fn alloca_address_space(&self) -> u32 {
        self.address_space(b'A')
    }
}

impl Tables {
    pub(super) fn new(dialect: Dialect) -> Self {
        let details = Interner::new();
        details.intern(DetailsData::default());
        Self {
            dialect,
            is_from_bitcode: false,
            header: Header::default(),
            named_metadata: Vec::new(),
            strings: Arc::new(strings::new_table()),
            types: TypeTable::new(),
            constants: constants::new_table(),
            attributes: AttrTables::new(),
            details,
            metadata: MdTable::default(),
            symbols: SymbolTable::default(),
            comdats: ComdatTable::default(),
        }
    }
}

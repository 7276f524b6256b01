//! Works out which LLVM a module is for.

use crate::schema::{Feature, TypeForm, Versions, llvm_of_producer};
use crate::{DebugFormat, Dialect, Md, Opcode, Tables};

/// What the syntax that was seen says. It may contradict itself, and then the newer sign counts.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    /// The LLVMs that are not too old for anything.
    new_enough: Versions,
    /// Those that are not too new for anything.
    old_enough: Versions,
    pub(super) has_opaque_pointers: bool,
    pub(super) has_debug_records: bool,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            new_enough: Versions::ALL,
            old_enough: Versions::ALL,
            has_opaque_pointers: false,
            has_debug_records: false,
        }
    }
}

impl Evidence {
    /// Notes something that only these LLVMs read.
    #[inline]
    pub(super) fn note(&mut self, versions: Versions) {
        if versions != Versions::ALL
            && let Some((first, last)) = versions.first().zip(versions.last())
        {
            self.new_enough &= Versions::since(first);
            self.old_enough &= Versions::until(last);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.new_enough &= other.new_enough;
        self.old_enough &= other.old_enough;
        self.has_opaque_pointers |= other.has_opaque_pointers;
        self.has_debug_records |= other.has_debug_records;
    }

    /// Narrows the versions by the intrinsics that a module declares. One that contradicts the
    /// syntax does not count: it may never be called, or be a plain function to the module's LLVM.
    fn note_intrinsics(&mut self, tables: &Tables) {
        for symbol in tables.symbols() {
            let name = tables.symbol_name_bytes(symbol);
            if !name.starts_with(b"llvm.") {
                continue;
            }
            let reading = tables.intrinsic_reading(name, tables.symbol(symbol).value_type);
            let Some(first) = reading.knowers.first().filter(|_| reading.row.is_some()) else {
                continue;
            };
            let (versions, fits) = (
                reading.readers & Versions::since(first),
                self.new_enough & self.old_enough,
            );
            let assumed = Some(fits & Versions::since(Dialect::OLDEST_ASSUMED))
                .filter(|&it| it != Versions::NONE);
            if versions.meets(assumed.unwrap_or(fits)) {
                self.note(versions);
            }
        }
    }

    /// The dialect of a module that has been read.
    pub(super) fn conclude(mut self, tables: &Tables, configured: Option<u32>) -> Dialect {
        if self.has_opaque_pointers {
            self.note(TypeForm::Pointer.versions());
        }
        let typed = Feature::TypedPointers.versions();
        if tables.dialect.has_typed_pointers() && self.new_enough.meets(typed) {
            self.note(typed);
        }
        self.note_intrinsics(tables);
        let min_llvm = self.new_enough.first().unwrap_or(Versions::NEWEST);
        let last = self.old_enough.last().unwrap_or(min_llvm).max(min_llvm);
        // A module that went through a later `opt` still names its first producer.
        let fits = Versions::between(min_llvm, last);
        let producer =
            producer_version(tables).and_then(|version| match version < Versions::OLDEST {
                // No LLVM that we know is its own, so it is brought up to the one that is assumed.
                true => Some(Dialect::OLDEST_ASSUMED).filter(|&assumed| min_llvm <= assumed),
                false => fits.contains(version).then_some(version),
            });
        let mut dialect = Dialect {
            pointers: tables.dialect.pointers,
            debug_format: DebugFormat::Intrinsics,
            min_llvm: min_llvm.min(Versions::NEWEST),
            max_llvm: last.min(Versions::NEWEST),
            stated_llvm: configured.or(producer),
        };
        let has_intrinsics = || {
            ["llvm.dbg.declare", "llvm.dbg.value"]
                .iter()
                .any(|name| tables.find_symbol(name).is_some())
        };
        if self.has_debug_records
            || (dialect.all_read(Opcode::DbgValue.versions()) && !has_intrinsics())
        {
            dialect.debug_format = DebugFormat::Records;
        }
        dialect
    }
}

/// The newest LLVM that `!llvm.ident` names.
fn producer_version(tables: &Tables) -> Option<u32> {
    let idents = tables.find_named_metadata("llvm.ident")?.iter();
    let versions = idents.filter_map(|&node| match tables.md_node(node).operands().next()? {
        Md::String(ident) => llvm_of_producer(tables.bytes(ident)),
        _ => None,
    });
    versions.max()
}

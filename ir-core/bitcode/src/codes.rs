//! The numbers of blocks and of record layouts. Those of the IR's constructs are in the schema.
//!
//! A record's fields are given in brackets. In a function's records a `value` is counted back from
//! the next value's number, and a `typed` value is followed by its type if it is defined later.

/// How a bitstream of LLVM IR starts.
pub const MAGIC: [u8; 4] = *b"BC\xC0\xDE";
/// How the wrapper starts. Four more words follow: version, offset, size and kind of processor.
pub const WRAPPER_MAGIC: [u8; 4] = 0x0B17_C0DE_u32.to_le_bytes();
/// The characters that six bits stand for.
pub const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// What an entry of a block starts with.
pub mod abbreviation {
    /// The block ends at the next word.
    pub const END_BLOCK: u32 = 0;
    /// `[block: vbr8, width: vbr4, padding, words: 32 bits]`
    pub const ENTER_BLOCK: u32 = 1;
    /// `[count: vbr5, operands]`
    pub const DEFINE: u32 = 2;
    /// `[code: vbr6, count: vbr6, fields: vbr6...]`
    pub const UNABBREVIATED: u32 = 3;
    /// The number of a block's first abbreviation.
    pub const FIRST_DEFINED: u32 = 4;
    /// The bits of these numbers outside all blocks.
    pub const TOP_LEVEL_WIDTH: u32 = 2;
}

/// How an abbreviation stores an operand that is no literal.
pub mod encoding {
    /// A stated number of bits.
    pub const FIXED: u32 = 1;
    /// Chunks of a stated number of bits, whose top bit says that another follows.
    pub const VBR: u32 = 2;
    /// A count, then that many of the next operand.
    pub const ARRAY: u32 = 3;
    /// An index into [`super::CHAR6`].
    pub const CHAR6: u32 = 4;
    /// A count, then that many bytes, padded to words at both ends.
    pub const BLOB: u32 = 5;
}

/// The kinds of block.
pub mod block {
    /// Abbreviations for all blocks of a kind.
    pub const INFO: u32 = 0;
    /// One module.
    pub const MODULE: u32 = 8;
    /// The attributes of functions and calls, as lists of groups.
    pub const ATTRIBUTE_LISTS: u32 = 9;
    /// The attributes of single places.
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    /// Constants of the module or of a function.
    pub const CONSTANTS: u32 = 11;
    /// One body.
    pub const FUNCTION: u32 = 12;
    /// What wrote the module that follows.
    pub const IDENTIFICATION: u32 = 13;
    /// Names of values and blocks, or where the bodies are.
    pub const VALUE_NAMES: u32 = 14;
    /// Metadata of the module or of a function.
    pub const METADATA: u32 = 15;
    /// What is attached to a function and its instructions.
    pub const ATTACHMENTS: u32 = 16;
    /// The types.
    pub const TYPES: u32 = 17;
    /// Use-list orders.
    pub const USE_LISTS: u32 = 18;
    /// The modules of a combined summary.
    pub const MODULE_PATHS: u32 = 19;
    /// A summary for ThinLTO.
    pub const SUMMARY: u32 = 20;
    /// The tags of operand bundles.
    pub const BUNDLE_TAGS: u32 = 21;
    /// The names of the kinds of attachment.
    pub const METADATA_KINDS: u32 = 22;
    /// The names of the symbols of the modules before it.
    pub const STRING_TABLE: u32 = 23;
    /// A summary for full LTO.
    pub const FULL_LTO_SUMMARY: u32 = 24;
    /// What a linker would otherwise read the module for.
    pub const SYMBOL_TABLE: u32 = 25;
    /// The names of synchronisation scopes.
    pub const SYNC_SCOPES: u32 = 26;
}

/// Records of [`block::INFO`].
pub mod info {
    /// `[block]`, which the abbreviations that follow are for.
    pub const SET_BLOCK: u32 = 1;
}

/// Records of [`block::IDENTIFICATION`].
pub mod identification {
    /// `[characters...]`
    pub const PRODUCER: u32 = 1;
    /// `[epoch]`
    pub const EPOCH: u32 = 2;
    /// The only epoch so far.
    pub const CURRENT_EPOCH: u64 = 0;
}

/// Records of [`block::MODULE`]. From version 2, a `name` is an offset and a size in the string table.
pub mod module {
    /// `[version]`: 1 has relative values, and 2 a string table too.
    pub const VERSION: u32 = 1;
    /// `[characters...]`
    pub const TRIPLE: u32 = 2;
    /// `[characters...]`
    pub const DATA_LAYOUT: u32 = 3;
    /// `[characters...]`
    pub const ASM: u32 = 4;
    /// `[characters...]`
    pub const SECTION_NAME: u32 = 5;
    /// `[characters...]`, which means nothing any more.
    pub const DEPENDENT_LIBRARY: u32 = 6;
    /// `[name, type, constant and address space, initializer, linkage, align, section, ...]`
    pub const VARIABLE: u32 = 7;
    /// `[name, type, convention, is declaration, linkage, attributes, align, section, ...]`
    pub const FUNCTION: u32 = 8;
    /// `[pointer type, aliasee, linkage, ...]`
    pub const ALIAS_OLD: u32 = 9;
    /// `[characters...]`
    pub const GC_NAME: u32 = 11;
    /// `[name, selection]`
    pub const COMDAT: u32 = 12;
    /// `[words]` from the identification block to the module's [`super::block::VALUE_NAMES`].
    pub const VALUE_NAMES_OFFSET: u32 = 13;
    /// `[name, type, address space, aliasee, linkage, ...]`
    pub const ALIAS: u32 = 14;
    /// `[count]`, which only LLVM 3.8 writes.
    pub const METADATA_COUNT: u32 = 15;
    /// `[characters...]`
    pub const SOURCE_FILENAME: u32 = 16;
    /// `[five words]`
    pub const HASH: u32 = 17;
    /// `[name, type, address space, resolver, linkage, ...]`
    pub const IFUNC: u32 = 18;
    /// `[key..., 0, value...]` for the [`ASM`] that follows.
    pub const ASM_PROPERTY: u32 = 19;
    /// `[(high word, low word)...]`, a copy of each symbol's `!guid`.
    pub const GUIDS: u32 = 20;
}

/// Records of the two blocks of attributes, and the forms that an attribute has in a group.
pub mod attribute {
    /// `[groups...]`
    pub const LIST: u32 = 2;
    /// `[group, place, attributes...]`. The result's place is 0 and the first parameter's 1.
    pub const GROUP: u32 = 3;
    /// The place of the function itself.
    pub const FUNCTION_PLACE: u64 = 0xFFFF_FFFF;
    /// `[kind]`
    pub const PLAIN: u64 = 0;
    /// `[kind, number]`
    pub const INTEGER: u64 = 1;
    /// `[characters..., 0]`
    pub const KEY: u64 = 3;
    /// `[characters..., 0, characters..., 0]`
    pub const KEY_AND_VALUE: u64 = 4;
    /// `[kind]` of an attribute that could have a type.
    pub const WITHOUT_TYPE: u64 = 5;
    /// `[kind, type]`
    pub const WITH_TYPE: u64 = 6;
    /// `[kind, bits, range]`
    pub const RANGE: u64 = 7;
    /// `[kind, count, bits, ranges...]`
    pub const RANGE_LIST: u64 = 8;
}

/// Records of [`block::TYPES`] that have fields. The schema numbers the types that are one keyword.
pub mod types {
    /// `[count]`
    pub const COUNT: u32 = 1;
    /// `[0]`, a struct with no body.
    pub const OPAQUE: u32 = 6;
    /// `[bits]`
    pub const INTEGER: u32 = 7;
    /// `[pointee, address space]`
    pub const POINTER: u32 = 8;
    /// `[length, element]`
    pub const ARRAY: u32 = 11;
    /// `[length, element, is scalable]`
    pub const VECTOR: u32 = 12;
    /// `[is packed, fields...]`
    pub const LITERAL_STRUCT: u32 = 18;
    /// `[characters...]` for the next named struct, opaque struct or target type.
    pub const NAME: u32 = 19;
    /// `[is packed, fields...]`
    pub const NAMED_STRUCT: u32 = 20;
    /// `[is variadic, result, parameters...]`
    pub const FUNCTION: u32 = 21;
    /// `[address space]`
    pub const OPAQUE_POINTER: u32 = 25;
    /// `[count, types..., numbers...]`
    pub const TARGET: u32 = 26;
}

/// Records of the blocks that only list names.
pub mod names {
    /// `[value, characters...]` in [`super::block::VALUE_NAMES`].
    pub const VALUE: u32 = 1;
    /// `[block, characters...]` there.
    pub const BLOCK: u32 = 2;
    /// `[value, words to its body]` there, followed by the name if there is no string table.
    pub const FUNCTION: u32 = 3;
    /// `[characters...]` in [`super::block::BUNDLE_TAGS`].
    pub const BUNDLE_TAG: u32 = 1;
    /// `[characters...]` in [`super::block::SYNC_SCOPES`].
    pub const SYNC_SCOPE: u32 = 1;
    /// `[blob]` in [`super::block::STRING_TABLE`] and [`super::block::SYMBOL_TABLE`].
    pub const TABLE_BLOB: u32 = 1;
    /// The number of the scope `singlethread`.
    pub const SINGLE_THREAD_SCOPE: u64 = 0;
    /// The number of the scope that text leaves unstated.
    pub const SYSTEM_SCOPE: u64 = 1;
}

/// Records of the blocks of metadata. The schema numbers the specialised nodes.
pub mod metadata {
    /// `[characters...]`
    pub const STRING_OLD: u32 = 1;
    /// `[type, value]`
    pub const VALUE: u32 = 2;
    /// `[operands...]`, each one more than its number, or 0 for `null`.
    pub const NODE: u32 = 3;
    /// `[characters...]` for the [`NAMED_NODE`] that follows.
    pub const NAME: u32 = 4;
    /// Like [`NODE`].
    pub const DISTINCT_NODE: u32 = 5;
    /// `[kind, characters...]`
    pub const KIND: u32 = 6;
    /// `[nodes...]`
    pub const NAMED_NODE: u32 = 10;
    /// `[instruction, (kind, node)...]`, with no instruction for the function's own.
    pub const ATTACHMENT: u32 = 11;
    /// `[count, offset of the characters, blob]`. The blob starts with the lengths as vbr6.
    pub const STRINGS: u32 = 35;
    /// `[value, (kind, node)...]` for a variable or a declaration.
    pub const SYMBOL_ATTACHMENT: u32 = 36;
    /// `[low word, high word]` of the bits from this record's end to the [`INDEX`].
    pub const INDEX_OFFSET: u32 = 38;
    /// `[bits from each node to the next...]`
    pub const INDEX: u32 = 39;
    /// `[values as metadata...]`, a `!DIArgList`.
    pub const ARG_LIST: u32 = 46;
}

/// Records of [`block::CONSTANTS`]. Values are absolute here.
pub mod constant {
    /// `[type]` of the constants that follow, which is `i32` at first.
    pub const SET_TYPE: u32 = 1;
    /// `[]`, zero of any type.
    pub const NULL: u32 = 2;
    /// `[]`
    pub const UNDEF: u32 = 3;
    /// `[number]`, with the sign in the lowest bit.
    pub const INTEGER: u32 = 4;
    /// `[words...]`, each like [`INTEGER`].
    pub const WIDE_INTEGER: u32 = 5;
    /// `[words...]`
    pub const FLOAT: u32 = 6;
    /// `[values...]`
    pub const AGGREGATE: u32 = 7;
    /// `[bytes...]`
    pub const STRING: u32 = 8;
    /// `[bytes...]`, without the last, which is 0.
    pub const C_STRING: u32 = 9;
    /// `[opcode, value, value, flags]`
    pub const BINARY: u32 = 10;
    /// `[opcode, type, value]`
    pub const CAST: u32 = 11;
    /// `[source type, (type, value)...]`
    pub const GEP_OLD: u32 = 12;
    /// `[condition, value, value]`
    pub const SELECT: u32 = 13;
    /// `[type, vector, type, index]`
    pub const EXTRACT_ELEMENT: u32 = 14;
    /// `[vector, element, type, index]`
    pub const INSERT_ELEMENT: u32 = 15;
    /// `[vector, vector, mask]`
    pub const SHUFFLE: u32 = 16;
    /// `[type, value, value, predicate]`
    pub const COMPARE: u32 = 17;
    /// `[type, vector, vector, mask]`
    pub const RESIZING_SHUFFLE: u32 = 19;
    /// Like [`GEP_OLD`].
    pub const INBOUNDS_GEP_OLD: u32 = 20;
    /// `[type, function, block]`
    pub const BLOCK_ADDRESS: u32 = 21;
    /// `[elements...]`
    pub const DATA: u32 = 22;
    /// `[flags, count, text..., count, constraints...]`, until LLVM 12.
    pub const ASM_OLD: u32 = 23;
    /// `[source type, index and inbounds, (type, value)...]`, until LLVM 18.
    pub const INRANGE_INDEX_GEP: u32 = 24;
    /// `[opcode, value]`
    pub const UNARY: u32 = 25;
    /// `[]`
    pub const POISON: u32 = 26;
    /// `[type, symbol]`
    pub const DSO_LOCAL_EQUIVALENT: u32 = 27;
    /// Like [`ASM_OLD`], in LLVM 13.
    pub const ASM_WITH_UNWIND: u32 = 28;
    /// `[type, symbol]`
    pub const NO_CFI: u32 = 29;
    /// `[function type, flags, count, text..., count, constraints...]`
    pub const ASM: u32 = 30;
    /// `[source type, flags, bits, range, (type, value)...]`
    pub const INRANGE_GEP: u32 = 31;
    /// `[source type, flags, (type, value)...]`
    pub const GEP: u32 = 32;
    /// `[pointer, key, discriminator, address discriminator]`
    pub const PTRAUTH_OLD: u32 = 33;
    /// Like [`PTRAUTH_OLD`], and then a deactivation symbol.
    pub const PTRAUTH: u32 = 34;
    /// Like [`INTEGER`], for a byte type.
    pub const BYTE: u32 = 35;
    /// Like [`WIDE_INTEGER`], for a byte type.
    pub const WIDE_BYTE: u32 = 36;
}

/// Records of [`block::FUNCTION`].
pub mod function {
    /// `[count]`
    pub const BLOCK_COUNT: u32 = 1;
    /// `[typed, value, opcode, flags]`
    pub const BINARY: u32 = 2;
    /// `[typed, type, opcode, flags]`
    pub const CAST: u32 = 3;
    /// `[typed, typed]`
    pub const EXTRACT_ELEMENT: u32 = 6;
    /// `[typed, value, typed]`
    pub const INSERT_ELEMENT: u32 = 7;
    /// `[typed, value, typed]`
    pub const SHUFFLE: u32 = 8;
    /// `[typed]` or `[]`
    pub const RET: u32 = 10;
    /// `[block]` or `[block, block, value]`
    pub const BR: u32 = 11;
    /// `[type, value, block, (absolute value, block)...]`
    pub const SWITCH: u32 = 12;
    /// `[attributes, convention, block, block, function type, typed, arguments...]`
    pub const INVOKE: u32 = 13;
    /// `[]`
    pub const UNREACHABLE: u32 = 15;
    /// `[type, (signed value, block)..., flags]`
    pub const PHI: u32 = 16;
    /// `[type, type, absolute value, align and flags, address space]`
    pub const ALLOCA: u32 = 19;
    /// `[typed, type, align, is volatile]`
    pub const LOAD: u32 = 20;
    /// `[type, value, type]`
    pub const VA_ARG: u32 = 23;
    /// `[typed, indices...]`
    pub const EXTRACT_VALUE: u32 = 26;
    /// `[typed, typed, indices...]`
    pub const INSERT_VALUE: u32 = 27;
    /// `[typed, value, predicate, flags]`
    pub const COMPARE: u32 = 28;
    /// `[typed, value, typed condition, flags]`
    pub const SELECT: u32 = 29;
    /// `[type, value, blocks...]`
    pub const INDIRECT_BR: u32 = 31;
    /// `[]`: the last instruction has the last location.
    pub const SAME_LOCATION: u32 = 33;
    /// `[attributes, markers, flags, function type, typed, arguments...]`
    pub const CALL: u32 = 34;
    /// `[line, column, scope, inlined at, is implicit, atom group, atom rank]`
    pub const LOCATION: u32 = 35;
    /// `[ordering, scope]`
    pub const FENCE: u32 = 36;
    /// `[typed, value, operation, is volatile, ordering, scope, align]`
    pub const ATOMIC_RMW_OLD: u32 = 38;
    /// `[typed]`
    pub const RESUME: u32 = 39;
    /// Like [`LOAD`], and then `[ordering, scope]`.
    pub const ATOMIC_LOAD: u32 = 41;
    /// `[flags, source type, typed...]`
    pub const GEP: u32 = 43;
    /// `[typed pointer, typed, align, is volatile]`
    pub const STORE: u32 = 44;
    /// Like [`STORE`], and then `[ordering, scope]`.
    pub const ATOMIC_STORE: u32 = 45;
    /// `[typed, typed, value, is volatile, ordering, scope, ordering, is weak, align]`
    pub const CMPXCHG: u32 = 46;
    /// `[type, is cleanup, count, (is filter, typed)...]`
    pub const LANDING_PAD: u32 = 47;
    /// `[value]` or `[value, block]`
    pub const CLEANUP_RET: u32 = 48;
    /// `[value, block]`
    pub const CATCH_RET: u32 = 49;
    /// `[value, count, typed...]`
    pub const CATCH_PAD: u32 = 50;
    /// Like [`CATCH_PAD`].
    pub const CLEANUP_PAD: u32 = 51;
    /// `[value, count, blocks..., block to unwind to]`
    pub const CATCH_SWITCH: u32 = 52;
    /// `[tag, typed...]` for the call that follows.
    pub const BUNDLE: u32 = 55;
    /// `[typed, opcode, flags]`
    pub const UNARY: u32 = 56;
    /// `[attributes, markers, block, count, blocks..., function type, typed, arguments...]`
    pub const CALL_BR: u32 = 57;
    /// `[typed]`
    pub const FREEZE: u32 = 58;
    /// Like [`ATOMIC_RMW_OLD`], with a `typed` operand.
    pub const ATOMIC_RMW: u32 = 59;
    /// `[functions...]` that take the address of a block of this one.
    pub const BLOCK_ADDRESS_USERS: u32 = 60;
    /// `[location, variable, expression, metadata]`, before the last instruction.
    pub const DEBUG_VALUE: u32 = 61;
    /// Like [`DEBUG_VALUE`].
    pub const DEBUG_DECLARE: u32 = 62;
    /// Like [`DEBUG_VALUE`], and then `[assignment, expression, metadata]`.
    pub const DEBUG_ASSIGN: u32 = 63;
    /// `[location, variable, expression, value]`
    pub const DEBUG_SIMPLE_VALUE: u32 = 64;
    /// `[location, label]`
    pub const DEBUG_LABEL: u32 = 65;
    /// Like [`DEBUG_VALUE`].
    pub const DEBUG_DECLARE_VALUE: u32 = 66;
    /// Says that the next field of a [`BUNDLE`] is metadata.
    pub const BUNDLE_METADATA: u64 = 0x8000_0000;
    /// `elementwise`, beside the operation of an [`ATOMIC_RMW`].
    pub const ELEMENTWISE: u64 = 1 << 5;
}

/// The markers of an `alloca`, above the low five bits of its alignment.
pub mod alloca {
    /// `inalloca`
    pub const INALLOCA: u64 = 1 << 5;
    /// The first type is the allocated one.
    pub const EXPLICIT_TYPE: u64 = 1 << 6;
    /// `swifterror`
    pub const SWIFTERROR: u64 = 1 << 7;
    /// Where the other three bits of the alignment are.
    pub const HIGH_ALIGN_SHIFT: u32 = 8;
}

/// The markers of a call.
pub mod call {
    /// `tail`, which `musttail` sets too.
    pub const TAIL: u64 = 1;
    /// Where the calling convention starts.
    pub const CONVENTION_SHIFT: u32 = 1;
    /// The bits of a calling convention, once shifted.
    pub const CONVENTION_MASK: u64 = 0x3FF;
    /// `musttail`
    pub const MUST_TAIL: u64 = 1 << 14;
    /// The function type is stated.
    pub const EXPLICIT_TYPE: u64 = 1 << 15;
    /// `notail`
    pub const NO_TAIL: u64 = 1 << 16;
    /// Fast-math flags follow.
    pub const HAS_FLAGS: u64 = 1 << 17;
    /// Like [`EXPLICIT_TYPE`], beside the unshifted convention of an `invoke`.
    pub const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;
}

/// The records of a summary that depend on the rest of the file.
pub mod summary {
    /// `[name of a type, (offset, value)...]`
    pub const VIRTUAL_TABLES: u32 = 22;
}

/// Records of [`block::USE_LISTS`].
pub mod use_list {
    /// `[indices..., absolute value]`
    pub const VALUE: u32 = 1;
    /// `[indices..., block]`
    pub const BLOCK: u32 = 2;
}

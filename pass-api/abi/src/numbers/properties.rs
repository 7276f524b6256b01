//! The properties by which everything in a module is read and edited.

use abi_stable::StableAbi;

/// One fact about the thing that a handle names.
///
/// Each has a shape, which picks the function that reads or sets it: a number, a truth (the
/// number 0 or 1), a text, a handle, a list of handles, or numbers. Keywords travel as text.
///
/// Reading a property that the thing lacks, such as the `PREDICATE` of a load, gives zero, null
/// or an empty list unless the property says otherwise. It is an error to set one, to use another
/// shape, to ask a value for a type's property or the like, or to pass a number not listed here.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Property(pub u32);
super::choices!(Property {
    // Anything.

    /// Number: the handle's [`Kind`](crate::Kind).
    KIND = 1,
    /// Truth: it has not been erased. No other property of an erased thing can be read.
    IS_LIVE = 2,
    /// Text, settable: the name, without `%`, `@`, `!` or `$`; absent if it has none. A name that
    /// is taken gets a suffix. Not settable for an attribute, a target type or a node
    /// (`DILocation`).
    NAME = 3,
    /// Text: the whole thing as it would be printed.
    TEXT = 4,
    /// Text: a value as it is printed where it is used, without its type: `%7`, `@f`.
    OPERAND_TEXT = 5,
    /// Handle: a value's type.
    TYPE = 6,
    /// Handle: a GEP's source element type, an alloca's allocated type, the function type of a call,
    /// a function or inline assembly, what another symbol holds, or an attribute's type. Settable
    /// for a GEP, alloca or call, whose `TYPE` follows.
    STORED_TYPE = 7,
    /// Handle: an instruction's block, or a block's or argument's function.
    PARENT = 8,
    /// Handle: the function that an instruction, block or argument is in.
    FUNCTION = 9,
    /// Handle: the next block, or the block's next instruction that is no debug marker.
    NEXT = 10,
    /// Handle: the opposite of `NEXT`.
    PREVIOUS = 11,
    /// List, settable: the operands of an instruction, or the nodes of named metadata. Also those
    /// of a constant, which cannot be set.
    OPERANDS = 12,
    /// Number: how many uses [`ReadTable::uses`](crate::ReadTable::uses) would list.
    USE_COUNT = 13,
    /// Truth: `USE_COUNT` is not zero. It is quicker to ask.
    IS_USED = 14,
    /// List: the debug markers that mention an instruction or argument.
    DEBUG_USERS = 15,
    /// Number, settable: an instruction's or symbol's alignment in bytes, or 0 if it states none.
    /// Of a type, its ABI alignment, or 0 if that is unknown.
    ALIGNMENT = 16,
    /// Text: the source file of an instruction, function, variable or debug node.
    SOURCE_FILE = 17,
    /// Text: the folder that `SOURCE_FILE` is relative to.
    SOURCE_DIRECTORY = 18,
    /// Number: its line in `SOURCE_FILE`, or 0.
    SOURCE_LINE = 19,
    /// Number: its column, or 0.
    SOURCE_COLUMN = 20,

    // The module.

    /// List: the functions, in order.
    FUNCTIONS = 100,
    /// List: the global variables, in order.
    VARIABLES = 101,
    /// List: the aliases, in order.
    ALIASES = 102,
    /// List: the ifuncs, in order.
    IFUNCS = 103,
    /// List: the comdats.
    COMDATS = 104,
    /// List: the named metadata.
    NAMED_METADATA = 105,
    /// List, for module passes: the named structs, and every other type that the module uses.
    TYPES = 106,
    /// Text, settable: the target triple.
    TRIPLE = 107,
    /// Text, settable: the data layout that the module states.
    DATA_LAYOUT = 108,
    /// Text, settable: `source_filename`.
    SOURCE_FILENAME = 109,
    /// Number: the oldest major version of LLVM that may have to read the output.
    OLDEST_LLVM = 110,
    /// Number: the newest one.
    NEWEST_LLVM = 111,
    /// Truth: pointers have a pointee type. A module pass may clear it; it must then call
    /// `map_types`, which makes opaque every typed pointer that its map does not replace.
    TYPED_POINTERS = 112,
    /// Truth: variables are described by debug records, not by `llvm.dbg.*` calls.
    DEBUG_RECORDS = 113,
    /// Truth: no other module calls into this one, except at its entry points.
    WHOLE_PROGRAM = 114,
    /// Truth: the user will see remarks that are no warnings.
    REMARKS_WANTED = 115,
    /// Truth: there is a data layout to go by. If not, every size is unknown.
    KNOWS_SIZES = 116,
    /// Truth: the data layout is big-endian.
    BIG_ENDIAN = 117,
    /// Number: the address space of the stack.
    ALLOCA_SPACE = 118,
    /// Number: the address space of functions.
    PROGRAM_SPACE = 119,
    /// Number: the default address space of variables.
    GLOBAL_SPACE = 120,
    /// Numbers: the integer widths that the target's registers have.
    NATIVE_WIDTHS = 121,
    /// Number: which step of a function pass is running on the module, as its bit of
    /// [`PassFlags`](crate::PassFlags), or else 0. A host that takes those bits has this property.
    MODULE_STEP = 140,
    /// Truth: its target's object files have comdats. A host with `passmill.instrument/1` has this
    /// property.
    HAS_COMDATS = 141,

    // Types.

    /// Number: the [`TypeKind`](crate::TypeKind).
    TYPE_KIND = 200,
    /// Number: the [`TypeFlags`](crate::TypeFlags). `PACKED` and `OPAQUE` are settable for a named
    /// struct.
    TYPE_FLAGS = 201,
    /// Number: the width of an integer or float type.
    BIT_WIDTH = 202,
    /// Number: the length of an array or vector type.
    LENGTH = 203,
    /// Number: the address space of a pointer type, or `NO_NUMBER` for another type.
    ADDRESS_SPACE = 204,
    /// Handle: an array's or vector's element, a typed pointer's pointee, or a function type's
    /// result.
    ELEMENT_TYPE = 205,
    /// List: a struct's fields, or a function or target type's type parameters. Settable for a
    /// named struct, which then has a body.
    MEMBERS = 206,
    /// Numbers: a target type's integer parameters.
    TARGET_PARAMETERS = 207,
    /// Truth: values of the type can be in memory.
    IS_SIZED = 208,
    /// Number: the size in bits. Each size is `NO_NUMBER` if it is unknown or scalable.
    SIZE_IN_BITS = 209,
    /// Number: the bytes that a store may write.
    STORE_SIZE = 210,
    /// Number: the bytes from one array element to the next.
    ALLOC_SIZE = 211,
    /// Number: what `vscale` is multiplied by to give a scalable type's `ALLOC_SIZE`.
    SCALABLE_SIZE = 212,
    /// Number: the preferred alignment in bytes, or 0 if it is unknown.
    PREFERRED_ALIGNMENT = 213,
    /// Numbers: the offset of each field of a struct in bytes; none if they are unknown or
    /// scalable.
    FIELD_OFFSETS = 214,
    /// Number: the bits in which a GEP on this pointer type computes, or `NO_NUMBER`.
    INDEX_WIDTH = 215,
    /// Truth: pointers of this type have no stable integer form.
    NON_INTEGRAL = 216,

    // Constants.

    /// Number: the [`ConstantKind`](crate::ConstantKind).
    CONSTANT_KIND = 300,
    /// Numbers: the bits of an integer or float, least significant word first, padded with zeros.
    WORDS = 301,
    /// Number: the lowest word of an integer, or an attribute's first number, or `NO_NUMBER` if it
    /// has none.
    INTEGER = 302,
    /// Text: the elements of a constant array of `i8`, if all are integers.
    BYTES = 303,
    /// Truth: it is zero, positive zero, `null`, or an aggregate of these.
    IS_ZERO = 304,
    /// Handle: the constant in every lane of a vector, however that is written.
    SPLAT_VALUE = 305,
    /// Numbers: a GEP expression's `inrange`: the operand that has it (to LLVM 18), or its two
    /// signed bounds.
    IN_RANGE = 306,
    /// Text: the code of inline assembly. Of the module, its assembly, which is settable.
    ASSEMBLY = 307,
    /// Text: the constraints of inline assembly.
    CONSTRAINTS = 308,
    /// Number: the [`AssemblyFlags`](crate::AssemblyFlags).
    ASSEMBLY_FLAGS = 309,

    // Instructions.

    /// Number: the [`Opcode`](crate::Opcode) of an instruction or constant expression.
    OPCODE = 400,
    /// Number, settable: the [`Flags`](crate::Flags).
    FLAGS = 401,
    /// Number, settable: a comparison's [`Predicate`](crate::Predicate).
    PREDICATE = 402,
    /// Numbers, settable: the indices of `extractvalue` or `insertvalue`.
    INDICES = 403,
    /// Text, settable: the atomic ordering, such as `seq_cst`; absent if it is not atomic.
    ORDERING = 404,
    /// Text, settable: the ordering of a `cmpxchg` that fails.
    FAILURE_ORDERING = 405,
    /// Text, settable: the `syncscope`; absent for the whole system.
    SYNC_SCOPE = 406,
    /// Text, settable: what an `atomicrmw` does, such as `xchg`.
    ATOMIC_OPERATION = 407,
    /// Handle, settable: the operand that a `call`, `invoke` or `callbr` calls.
    CALLEE = 408,
    /// List: a function's parameters, or a call's arguments, which are settable.
    ARGUMENTS = 409,
    /// Text, settable: that of a function or call, such as `ccc`, `spir_kernel` or `cc 1023`.
    CALLING_CONVENTION = 410,
    /// List: where a terminator or its block may go, one item an edge. Each item is settable; phis
    /// are not updated.
    SUCCESSORS = 411,
    /// Handle, settable: an instruction's `DILocation`.
    DEBUG_LOCATION = 412,
    /// Truth: it is a debug record or a call of `llvm.dbg.*`.
    IS_DEBUG_MARKER = 413,
    /// Text, settable: which debug marker it is, such as `dbg_value` or `dbg_label`. Only a
    /// record's can be set.
    RECORD_NAME = 414,
    /// Truth: it ends a block.
    IS_TERMINATOR = 415,
    /// Truth: it must be the first in its block after the phis, where an exception arrives.
    IS_PAD = 416,

    // Blocks and bodies.

    /// List: a function's blocks in order, the entry first.
    BLOCKS = 500,
    /// List: the instructions of a block or function in order, without debug markers.
    INSTRUCTIONS = 501,
    /// List: the same with debug markers.
    ALL_INSTRUCTIONS = 502,
    /// List: a block's phis.
    PHIS = 503,
    /// Handle: a function's entry block, or the first of a block's `INSTRUCTIONS`.
    FIRST = 504,
    /// Handle: a block's last instruction, if that is a terminator.
    TERMINATOR = 505,
    /// Handle: the first of a block's `INSTRUCTIONS` that is neither a phi nor a pad.
    FIRST_INSERTION = 506,
    /// List: the blocks that may go to a block, one item an edge.
    PREDECESSORS = 507,
    /// Number: which parameter an argument is, from 0.
    POSITION = 508,

    // Symbols.

    /// Truth: it is a function with no block, or a variable with no initialiser.
    IS_DECLARATION = 600,
    /// Truth: the pass is to work on this function: it has a body, the pipeline's `functions` match
    /// it, and it is not `optnone` or the pass is required.
    IS_SELECTED = 601,
    /// Truth: another definition, which may do something else, can replace this one.
    IS_INTERPOSABLE = 602,
    /// Text, settable: such as `external` or `linkonce_odr`.
    LINKAGE = 603,
    /// Text, settable: `default`, `hidden` or `protected`.
    VISIBILITY = 604,
    /// Text, settable: `dllimport`, `dllexport` or absent.
    DLL_STORAGE = 605,
    /// Text, settable: `generaldynamic`, `localdynamic`, `initialexec`, `localexec` or absent.
    THREAD_LOCAL = 606,
    /// Text, settable: `unnamed_addr`, `local_unnamed_addr` or absent.
    UNNAMED_ADDRESS = 607,
    /// Truth, settable: it is written `dso_local`.
    DSO_LOCAL = 608,
    /// Text, settable: the section.
    SECTION = 609,
    /// Text, settable: the partition.
    PARTITION = 610,
    /// Handle, settable: the comdat.
    COMDAT = 611,
    /// Handle, settable: a variable's initialiser, an alias's target or an ifunc's resolver.
    INITIALIZER = 612,
    /// Truth, settable: a variable is `constant`.
    IS_READ_ONLY = 613,
    /// Truth, settable: a variable is `externally_initialized`.
    EXTERNALLY_INITIALIZED = 614,
    /// Text, settable: a variable's `code_model`.
    CODE_MODEL = 615,
    /// Text, settable: a variable's sanitizer keywords, separated by spaces.
    SANITIZER = 616,
    /// Text, settable: a function's `gc`.
    GARBAGE_COLLECTOR = 617,
    /// Handle, settable: a function's personality.
    PERSONALITY = 618,
    /// Handle, settable: a function's prefix data.
    PREFIX = 619,
    /// Handle, settable: a function's prologue data.
    PROLOGUE = 620,
    /// Text, settable: a comdat's selection kind, such as `any`.
    SELECTION = 621,

    // Attributes and metadata.

    /// Number: the [`AttributeForm`](crate::AttributeForm).
    ATTRIBUTE_FORM = 700,
    /// Text: a string attribute's value, or a keyword's arguments as LLVM writes them, without
    /// parentheses.
    ATTRIBUTE_VALUE = 701,
    /// Truth: a node is `distinct`.
    IS_DISTINCT = 702,
    /// Truth: a metadata value is a `DIArgList`.
    IS_ARGUMENT_LIST = 703,

    // Analyses, which the host computes on demand and again after an edit that affects them.

    /// List: a function's reachable blocks, each after its dominators.
    REVERSE_POST_ORDER = 800,
    /// Truth: some path leads from the entry to this block.
    IS_REACHABLE = 801,
    /// Handle: a block's immediate dominator.
    DOMINATOR = 802,
    /// List: the blocks whose `DOMINATOR` this block is.
    DOMINATED = 803,
    /// Handle: a block's immediate post-dominator.
    POST_DOMINATOR = 804,
    /// List: the headers of a function's natural loops, each before those inside it.
    LOOPS = 805,
    /// Handle: the header of the innermost loop that a block or instruction is in.
    LOOP = 806,
    /// Handle: the header of the loop around the one with this header.
    OUTER_LOOP = 807,
    /// List: the blocks of the loop with this header and of those inside it, each after its
    /// dominators.
    LOOP_BLOCKS = 808,
    /// Number: how many loops a block is in.
    LOOP_DEPTH = 809,
    /// Truth: a block is on a cycle that can be entered at more than one block.
    IN_IRREDUCIBLE_CYCLE = 810,
    /// List, for module passes: the functions that a function calls directly, each once.
    CALLEES = 811,
    /// List, for module passes: the functions that call it directly, each once.
    CALLERS = 812,
    /// Truth, for module passes: it calls something that is neither a function nor inline assembly.
    CALLS_INDIRECTLY = 813,
    /// Truth, for module passes: it has a use other than as a callee, in a `blockaddress`, in
    /// metadata or in `llvm.used`. Of a block, for any pass: a `blockaddress` may name it.
    ADDRESS_TAKEN = 814,
});

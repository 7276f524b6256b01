//! One row for each attribute that is a keyword.

use super::AttrRole::{self, *};
use super::AttrShape::{self, *};
use super::{Carriers, Places};
use crate::schema::versions::shorthand::*;
use crate::schema::{Effects, Versions};

rows! {
    /// An attribute that is a keyword.
    AttrKind(
        /// Its number in bitcode.
        bitcode: u8,
        /// The LLVMs that read it, perhaps by upgrading it to another.
        versions: Versions,
        /// What its arguments are.
        shape: AttrShape,
        /// Where it may stand.
        places: Places,
        /// The types of the parameters and results that it may stand on.
        carriers: Carriers,
        /// What it means.
        role: AttrRole,
    ) {
        Align = "align", 1, ALL, Alignment, Places::ANYWHERE, Carriers::POINTERS, Poison;
        AllocAlign = "allocalign", 80, since(15), Flag, Places::PARAMETER, Carriers::VALUES, Conduct;
        AllocKind = "allockind", 82, since(15), AllocKind, Places::FUNCTION, Carriers::ANY, Conduct;
        AllocPtr = "allocptr", 81, since(15), Flag, Places::PARAMETER, Carriers::POINTER, Conduct;
        AllocSize = "allocsize", 51, ALL, AllocSize, Places::FUNCTION, Carriers::ANY, Conduct;
        AlignStack = "alignstack", 25, ALL, StackAlignment, Places::ANYWHERE, Carriers::ANY, Abi;
        AlwaysInline = "alwaysinline", 2, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        ArgMemOnly = "argmemonly", 45, ALL, Flag, Places::FUNCTION, Carriers::ANY, Memory;
        Builtin = "builtin", 35, ALL, Flag, Places::FUNCTION, Carriers::ANY, Hint;
        ByRef = "byref", 69, since(12), Type, Places::PARAMETER, Carriers::POINTER, Abi;
        ByVal = "byval", 3, ALL, Type, Places::PARAMETER, Carriers::POINTER, CopiesMemory;
        Captures = "captures", 102, since(20), Captures, Places::PARAMETER, Carriers::POINTER, Conduct;
        Cold = "cold", 36, ALL, Flag, Places::FUNCTION, Carriers::ANY, Hint;
        Convergent = "convergent", 43, ALL, Flag, Places::FUNCTION, Carriers::ANY, Limits(Effects::CONVERGENT);
        CoroElideSafe = "coro_elide_safe", 98, since(20), Flag, Places::FUNCTION, Carriers::ANY, Conduct;
        CoroOnlyDestroyWhenComplete = "coro_only_destroy_when_complete", 90, since(18), Flag, Places::FUNCTION, Carriers::ANY, Conduct;
        DeadOnReturn = "dead_on_return", 103, since(21), OptionalBytes, Places::PARAMETER, Carriers::POINTER, Conduct;
        DeadOnUnwind = "dead_on_unwind", 91, since(18), Flag, Places::PARAMETER, Carriers::POINTER, Conduct;
        DenormalFpEnv = "denormal_fpenv", 106, since(23), Denormals, Places::FUNCTION, Carriers::ANY, Behaviour;
        Dereferenceable = "dereferenceable", 41, ALL, Bytes, Places::ON_VALUE, Carriers::POINTER, Undefined;
        DereferenceableOrNull = "dereferenceable_or_null", 42, ALL, Bytes, Places::ON_VALUE, Carriers::POINTER, Undefined;
        DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation", 78, since(14), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        ElementType = "elementtype", 77, since(13), Type, Places::PARAMETER, Carriers::POINTER, Abi;
        Flatten = "flatten", 108, since(23), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        FnRetThunkExtern = "fn_ret_thunk_extern", 84, since(15), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        Hot = "hot", 72, since(12), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        HybridPatchable = "hybrid_patchable", 95, since(19), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        ImmArg = "immarg", 60, since(9), Flag, Places::PARAMETER, Carriers::VALUES, Conduct;
        InaccessibleMemOrArgMemOnly = "inaccessiblemem_or_argmemonly", 50, ALL, Flag, Places::FUNCTION, Carriers::ANY, Memory;
        InaccessibleMemOnly = "inaccessiblememonly", 49, ALL, Flag, Places::FUNCTION, Carriers::ANY, Memory;
        InAlloca = "inalloca", 38, ALL, Type, Places::PARAMETER, Carriers::POINTER, CopiesMemory;
        Initializes = "initializes", 94, since(19), Ranges, Places::PARAMETER, Carriers::POINTER, Conduct;
        InlineHint = "inlinehint", 4, ALL, Flag, Places::FUNCTION, Carriers::ANY, Hint;
        InReg = "inreg", 5, ALL, Flag, Places::ON_VALUE, Carriers::ANY, Abi;
        JumpTable = "jumptable", 40, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        Memory = "memory", 86, since(16), MemoryAccess, Places::FUNCTION, Carriers::ANY, Memory;
        MinSize = "minsize", 6, ALL, Flag, Places::FUNCTION, Carriers::ANY, Hint;
        MustProgress = "mustprogress", 70, since(12), Flag, Places::FUNCTION, Carriers::ANY, Conduct;
        Naked = "naked", 7, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        Nest = "nest", 8, ALL, Flag, Places::PARAMETER, Carriers::POINTER, Abi;
        NoAlias = "noalias", 9, ALL, Flag, Places::ON_VALUE, Carriers::POINTER, Conduct;
        NoBuiltin = "nobuiltin", 10, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        NoCallback = "nocallback", 71, since(12), Flag, Places::FUNCTION, Carriers::ANY, Promises(Effects::NO_CALLBACK);
        NoCapture = "nocapture", 11, ALL, Flag, Places::PARAMETER, Carriers::POINTER, Conduct;
        NoCfCheck = "nocf_check", 56, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        NoCreateUndefOrPoison = "nocreateundeforpoison", 105, since(22), Flag, Places::FUNCTION, Carriers::ANY, Conduct;
        NoDivergenceSource = "nodivergencesource", 100, since(20), Flag, Places::FUNCTION, Carriers::ANY, Conduct;
        NoDuplicate = "noduplicate", 12, ALL, Flag, Places::FUNCTION, Carriers::ANY, Limits(Effects::NO_DUPLICATE);
        NoExt = "noext", 99, since(20), Flag, Places::ON_VALUE, Carriers::VALUES, Hint;
        NoFpClass = "nofpclass", 87, since(17), FloatClasses, Places::ON_VALUE, Carriers::OTHER, Poison;
        NoFree = "nofree", 62, since(9), Flag, Places::NOT_RESULT, Carriers::ANY, Promises(Effects::NO_FREE);
        NoImplicitFloat = "noimplicitfloat", 13, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        NoInline = "noinline", 14, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        NoIpa = "noipa", 109, since(23), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        NoMerge = "nomerge", 66, since(11), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        NonLazyBind = "nonlazybind", 15, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        NonNull = "nonnull", 39, ALL, Flag, Places::ON_VALUE, Carriers::POINTER, Poison;
        NoOutline = "nooutline", 107, since(23), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        NoProfile = "noprofile", 73, since(12), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        NoRecurse = "norecurse", 48, ALL, Flag, Places::FUNCTION, Carriers::ANY, Promises(Effects::NO_RECURSE);
        NoRedZone = "noredzone", 16, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        NoReturn = "noreturn", 17, ALL, Flag, Places::FUNCTION, Carriers::ANY, Promises(Effects::NO_RETURN);
        NoSanitizeBounds = "nosanitize_bounds", 79, since(15), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        NoSanitizeCoverage = "nosanitize_coverage", 76, since(13), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        NoSync = "nosync", 63, since(9), Flag, Places::FUNCTION, Carriers::ANY, Promises(Effects::NO_SYNC);
        NoUndef = "noundef", 68, since(11), Flag, Places::ON_VALUE, Carriers::VALUES, Undefined;
        NoUnwind = "nounwind", 18, ALL, Flag, Places::FUNCTION, Carriers::ANY, Promises(Effects::NO_UNWIND);
        NullPointerIsValid = "null_pointer_is_valid", 67, since(11), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        OptDebug = "optdebug", 88, since(18), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        OptForFuzzing = "optforfuzzing", 57, ALL, Flag, Places::FUNCTION, Carriers::ANY, Hint;
        OptNone = "optnone", 37, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        OptSize = "optsize", 19, ALL, Flag, Places::FUNCTION, Carriers::ANY, Hint;
        Preallocated = "preallocated", 65, since(11), Type, Places::NOT_RESULT, Carriers::POINTER, CopiesMemory;
        PresplitCoroutine = "presplitcoroutine", 83, since(15), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        Range = "range", 92, since(19), Range, Places::ON_VALUE, Carriers::INTS, Poison;
        ReadNone = "readnone", 20, ALL, Flag, Places::NOT_RESULT, Carriers::POINTER, Memory;
        ReadOnly = "readonly", 21, ALL, Flag, Places::NOT_RESULT, Carriers::POINTER, Memory;
        Returned = "returned", 22, ALL, Flag, Places::PARAMETER, Carriers::VALUES, Conduct;
        ReturnsTwice = "returns_twice", 23, ALL, Flag, Places::FUNCTION, Carriers::ANY, Limits(Effects::NO_DUPLICATE);
        SafeStack = "safestack", 44, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeAddress = "sanitize_address", 30, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeAllocToken = "sanitize_alloc_token", 104, since(22), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeHwAddress = "sanitize_hwaddress", 55, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeMemory = "sanitize_memory", 32, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeMemtag = "sanitize_memtag", 64, since(9), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeNumericalStability = "sanitize_numerical_stability", 93, since(19), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeRealtime = "sanitize_realtime", 96, since(20), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeRealtimeBlocking = "sanitize_realtime_blocking", 97, since(20), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeThread = "sanitize_thread", 31, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SanitizeType = "sanitize_type", 101, since(20), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        ShadowCallStack = "shadowcallstack", 58, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SignExt = "signext", 24, ALL, Flag, Places::ON_VALUE, Carriers::INTS, Abi;
        SkipProfile = "skipprofile", 85, since(16), Flag, Places::FUNCTION, Carriers::ANY, Hint;
        Speculatable = "speculatable", 53, ALL, Flag, Places::FUNCTION, Carriers::ANY, Promises(Effects::SPECULATABLE);
        SpeculativeLoadHardening = "speculative_load_hardening", 59, since(8), Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        StructRet = "sret", 29, ALL, Type, Places::PARAMETER, Carriers::POINTER, Abi;
        Ssp = "ssp", 26, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SspReq = "sspreq", 27, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        SspStrong = "sspstrong", 28, ALL, Flag, Places::FUNCTION, Carriers::ANY, Behaviour;
        StrictFp = "strictfp", 54, ALL, Flag, Places::FUNCTION, Carriers::ANY, Limits(Effects::PINNED);
        SwiftAsync = "swiftasync", 75, since(13), Flag, Places::PARAMETER, Carriers::VALUES, Abi;
        SwiftError = "swifterror", 47, ALL, Flag, Places::PARAMETER, Carriers::POINTER, Abi;
        SwiftSelf = "swiftself", 46, ALL, Flag, Places::PARAMETER, Carriers::VALUES, Abi;
        UwTable = "uwtable", 33, ALL, UnwindTable, Places::FUNCTION, Carriers::ANY, Behaviour;
        VScaleRange = "vscale_range", 74, since(13), VScaleRange, Places::FUNCTION, Carriers::ANY, Conduct;
        WillReturn = "willreturn", 61, since(9), Flag, Places::FUNCTION, Carriers::ANY, Promises(Effects::WILL_RETURN);
        Writable = "writable", 89, since(18), Flag, Places::PARAMETER, Carriers::POINTER, Conduct;
        WriteOnly = "writeonly", 52, ALL, Flag, Places::NOT_RESULT, Carriers::VALUES, Memory;
        ZeroExt = "zeroext", 34, ALL, Flag, Places::ON_VALUE, Carriers::INTS, Abi;
    }
}

from_bitcode!(AttrKind);

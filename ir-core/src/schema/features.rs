//! What else came or went with some LLVM: pieces of syntax, and rules of the verifier.

use super::Versions;
use super::versions::shorthand::*;

rows! {
    /// Something that only some LLVMs read. Its keyword describes it, for a message.
    Feature(
        /// The LLVMs that read it.
        versions: Versions,
    ) {
        // Types
        TypedPointers = "a typed pointer", until(16);
        MixedPointers = "'ptr' beside typed pointers", between(13, 13);
        ScalableVectors = "a scalable vector", since(9);
        ScalableFields = "a scalable vector in a struct", since(12);
        ScalableStructsInMemory = "a struct of scalable vectors in memory", since(17);
        ScalableElements = "an array of scalable vectors", since(18);
        OveralignedBytes = "a layout that aligns 'i8' to more than a byte", until(15);
        HugeIntegers = "an integer of more than 2^23 bits", until(13);

        // Constants
        Poison = "'poison'", since(12);
        DsoLocalEquivalent = "'dso_local_equivalent'", since(12);
        NoCfi = "'no_cfi'", since(14);
        Splat = "'splat'", since(18);
        PtrAuth = "'ptrauth'", since(19);
        PtrAuthDeactivation = "'ptrauth' with a deactivation symbol", since(22);
        InRangeIndex = "'inrange' on an index", until(18);
        InRangeOffsets = "'inrange' with offsets", since(19);
        NullImage = "a null image", until(17);
        UnwindingAssembly = "inline assembly that may unwind", since(13);

        // Symbols
        FunctionAddressSpace = "a function or call with an address space", since(8);
        Partition = "'partition'", since(9);
        SanitizerKeywords = "a sanitizer's keyword on a variable", since(15);
        CodeModel = "'code_model'", since(18);
        PreferredAlignment = "'prefalign'", since(23);
        AssemblyBlocks = "'module asm' with properties", since(23);
        ShortConstructors = "a list of constructors with two fields", until(8);
        UndeclaredIntrinsics = "an intrinsic that is not declared", since(18);
        UsedReservedLists = "a use of '@llvm.used' or its kin", until(16);
        InterruptFrameByValue = "an interrupt handler's frame that must be 'byval'", since(12);
        OversizedVariables = "a variable that is larger than its address space", until(22);
        UnsizedInitializer = "an initialiser of an opaque type", until(20);
        HiddenExport = "a hidden 'dllexport'", until(15);
        NakedParameters = "a use of a naked function's parameter", until(19);
        HugeAlignment = "an alignment above 2^29", since(14);
        HugeByValAlignment = "a 'byval' with an alignment above 2^14", Versions::ALL.without(between(15, 18));
        PrivateComdatKey = "a private symbol that names a comdat", since(10);
        AvailableAlias = "an alias that is 'available_externally'", since(16);

        // Instructions
        DefaultAlignment = "an alignment that is filled in", since(11);
        AtomicAlignment = "an alignment on 'cmpxchg' or 'atomicrmw'", since(13);
        StrongerFailure = "a 'cmpxchg' that is stronger when it fails", since(13);
        FloatExchange = "'atomicrmw xchg' on a float", since(9);
        PointerExchange = "'atomicrmw xchg' on a pointer", since(15);
        FloatVectorUpdate = "'atomicrmw' on a vector of floats", since(19);
        IntVectorUpdate = "'atomicrmw' on a vector of integers", since(23);
        AtomicVectorAccess = "an atomic load or store of a vector", since(22);
        AllocaAnywhere = "an 'alloca' outside the data layout's address space", since(13);
        AmdgpuGenericAlloca = "an 'alloca' outside address space 5 on AMDGPU", until(20);
        EmptyPhi = "a 'phi' with no values", since(16);
        AlignOnAnyType = "'align' on what is no pointer", until(11);
        DefinedVoid = "'noundef' on 'void'", between(11, 11);
        MistypedStructReturn = "'sret' with another type than its pointer's", between(12, 15);
        AlignOnPointerVectors = "'align' on a vector of pointers", since(14);
        NonIntegralCasts = "a cast between an integer and a non-integral pointer", since(13);
        SinglePointerVectorCast = "a 'bitcast' between a pointer and a vector of one", since(8);
        LongConstraints = "a constraint of several letters after '@'", since(10);
        IndexedBitVectors = "a 'getelementptr' into a vector whose lanes are no whole bytes", until(22);
        KernelCalls = "a call of a kernel", until(20);
        StrayVaStart = "'llvm.va_start' in a function that is not variadic", until(18);
        ArcOutsideItsFunclet = "an Objective-C intrinsic in a funclet that does not name it", until(16);
        CastAfterMustTail = "a 'bitcast' after a 'musttail' call", until(22);
        UndefAfterMustTail = "a 'musttail' call whose result is not returned", since(13);
        LooseMustTail = "a 'musttail' call with other parameters than its caller's", since(13);
        CallBrResult = "a 'callbr' with a result", since(11);
        SharedLabels = "a 'callbr' that names a block twice", since(15);
        CallBrOfIntrinsic = "a 'callbr' of an intrinsic", since(22);
        AttachedNumber = "a 'clang.arc.attachedcall' that holds a number", between(13, 13);
        AttachedFunction = "a 'clang.arc.attachedcall' that holds a function", since(14);
        FastMathOnVariadicCalls = "fast-math flags on a variadic call", since(10);
        FastMathOnArrays = "fast-math flags on an array", since(10);
        FastMathOnStructs = "fast-math flags or 'nofpclass' on a struct", since(20);

        // Arguments of intrinsics, lists of metadata and values of attributes
        AnyMaskedAlignment = "a masked access whose alignment is no power of two", until(9);
        MisshapenMatrix = "a matrix with another size than its rows and columns", until(10);
        SubvectorOverrun = "a subvector that overruns its vector", until(12);
        AnyThreadLocalAddress = "'threadlocal.address' of what is not thread-local", until(18);
        UnusedMistypedIntrinsic = "a wrong signature of an intrinsic that is not called", until(22);
        VectorLrint = "'lrint' or 'llrint' of a vector", since(18);
        VectorLround = "'lround' or 'llround' of a vector", since(20);
        ResizedPointerMask = "a 'ptrmask' whose mask is not as wide as an index", until(17);
        VariableInlineLength = "'memcpy.inline' or 'memset.inline' of a length that varies", since(19);
        MalformedScopes = "a malformed alias scope", until(13);
        MalformedAccessGroups = "a malformed access group", until(14);
        ForeignLoopLocation = "a loop location in another function", until(8);
        LabelConstraints = "a label of inline assembly that is no argument", since(15);
        TiedOperandsBeforeLabels = "a tied operand of inline assembly in front of a label", since(14);
        UntypedIndirectOperand = "an indirect operand of inline assembly without 'elementtype'", until(13);
        AssumeBundles = "a bundle on 'llvm.assume'", since(11);
        AnyAssumedAttribute = "any attribute as a bundle on 'llvm.assume'", between(11, 22);
        AnyCoroutinePromise = "a coroutine's promise that is no 'alloca'", until(22);
        AnyPrefetchCache = "a prefetch for an unknown cache", until(15);
        NonnullWithOperands = "a '!nonnull' that is not empty", until(15);
        MemoryProfileNodes = "a '!memprof' with one name and then nodes", since(22);
        VectorRange = "'!range' on a vector", since(17);
        ExpectedWeights = "branch weights that name their origin", since(19);
        UnknownProfile = "a profile that is marked as unknown", since(21);
        UnknownEntryCount = "a function's profile that is marked as unknown", since(22);
        InvokeWeights = "a branch weight for each way out of an 'invoke'", since(11);
        CallBrWeights = "branch weights on a 'callbr'", since(16);
        NestedAnnotation = "a list in an '!annotation'", since(17);
        DereferenceableCast = "'!dereferenceable' on an 'inttoptr'", since(10);
        AccuracyOfStructs = "'!fpmath' on a struct", since(23);
        BareCalleeTypes = "a '!callee_type' with no offsets", since(23);
        HsaCodeObjectFlag = "the module flag 'amdhsa_code_object_version', and its value 600", since(19);
        LeastFlag = "a module flag of which the least counts", since(15);
        LeastPicLevel = "a 'PIC Level' of which the least counts", since(16);
        GreatestDwarfVersion = "a 'Dwarf Version' of which the greatest counts", since(10);

        // Debug info
        DescribedDeclaration = "'!dbg' on a declaration", since(9);
        UntypedExternalVariable = "an external variable with no type", since(11);
        RvalueAddressSpace = "an address space on an rvalue reference", since(9);
        MixedEmbeddedSource = "a unit of which only some files have their source", since(18);
        ExpressionCount = "a subrange whose count is an expression", since(13);
        ClassWithoutFile = "a class or union with no file", since(12);
        EncodingInExpression = "an encoding in a 'DIExpression'", since(9);
        WideEnumerator = "an enumerator of more than 64 bits", since(11);

        // Meanings
        PaddedVectorAlignment = "a vector that is aligned as if its elements were padded", until(13);
        BareProtectionKeys = "a key for branch protection that counts without a value", since(19);
        PoisonMetadata = "'!range' and its kin, which make poison", since(17);
        CallBrResultEverywhere = "a result of 'callbr' that is used on an indirect edge", since(17);
        Dwarf5 = "DWARF 5 with lists of locations that a debugger can read", since(8);
        PoisonAttributes = "'nonnull' and 'align', which make poison", since(12);
        EndlessCalls = "an unused call that stays because it may not return", since(12);
        CapturesAttribute = "'captures', which the optimiser heeds", since(21);
        DenormalPairs = "denormal modes for operands apart from results, and for 'float'", since(11);
        X86InlineProbes = "stack probes in place on x86", since(11);
        X86HalfRegisters = "a 'half' that x86 passes in a vector register", since(15);
        X86AlignedWideArguments = "an 'i128' that x86-64 aligns on the stack and does not split", since(18);

        // NVIDIA's GPUs
        NvvmIr = "the IR that libnvvm reads", until(7);
        KernelAttributes = "a kernel's marks outside '!nvvm.annotations'", since(21);
        GridConstantAttribute = "'nvvm.grid_constant'", since(22);
        CtaBarriers = "'llvm.nvvm.barrier.cta.sync'", since(21);
        CtaReductions = "'llvm.nvvm.barrier.cta.red'", since(22);

        // Upgrades that only the reader of bitcode makes
        FramePointerAttribute = "'frame-pointer' for 'no-frame-pointer-elim'", since(10);
        ArcUseIntrinsic = "an intrinsic for '@clang.arc.use'", since(10);
        SectionFromAttribute = "a section for 'implicit-section-name'", since(19);
        StrictCallsOnlyInStrictCode = "'nobuiltin' for a stray 'strictfp' on a call", since(11);
        UnsafeAtomicsAsMetadata = "attachments for 'amdgpu-unsafe-fp-atomics'", since(20);
        BareUniformSize = "'uniform-work-group-size' with no value", since(23);

        // Spellings, which are printed as the module's LLVM reads them
        NumberedLabels = "a label that is a number", since(9);
        NumberedParameters = "a parameter whose number is written", since(10);
        DoubledBackslash = "a doubled backslash in a string", since(10);
        NoDuplicates = "'noduplicates'", until(12);
        NoDeduplicate = "'nodeduplicate'", since(13);
        PrintedSplat = "'splat' for a vector of equal numbers", since(20);
        FloatLiterals = "a float in the spelling of LLVM 23", since(23);
    }
}

impl From<Feature> for Versions {
    #[inline]
    fn from(feature: Feature) -> Self {
        feature.versions()
    }
}

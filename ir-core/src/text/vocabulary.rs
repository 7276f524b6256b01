//! The words of the open sets that LLVM 13 to 22 know, and the version that introduced each.
//! Other words are read and printed too, with a warning.

/// The first LLVM that knows an attribute.
pub(super) fn attribute_since(name: &[u8]) -> Option<u32> {
    Some(match name {
        b"noundef"
        | b"align"
        | b"nocapture"
        | b"readonly"
        | b"nonnull"
        | b"dereferenceable"
        | b"noalias"
        | b"signext"
        | b"zeroext"
        | b"writeonly"
        | b"immarg"
        | b"allocsize"
        | b"alwaysinline"
        | b"argmemonly"
        | b"builtin"
        | b"byval"
        | b"byref"
        | b"cold"
        | b"convergent"
        | b"hot"
        | b"dereferenceable_or_null"
        | b"elementtype"
        | b"inaccessiblememonly"
        | b"inaccessiblemem_or_argmemonly"
        | b"inalloca"
        | b"inlinehint"
        | b"inreg"
        | b"jumptable"
        | b"minsize"
        | b"naked"
        | b"nest"
        | b"nobuiltin"
        | b"nocallback"
        | b"noduplicate"
        | b"nofree"
        | b"noimplicitfloat"
        | b"noinline"
        | b"nonlazybind"
        | b"nomerge"
        | b"norecurse"
        | b"noredzone"
        | b"noreturn"
        | b"nosync"
        | b"nocf_check"
        | b"noprofile"
        | b"nounwind"
        | b"nosanitize_coverage"
        | b"null_pointer_is_valid"
        | b"optforfuzzing"
        | b"optsize"
        | b"optnone"
        | b"preallocated"
        | b"readnone"
        | b"returned"
        | b"returns_twice"
        | b"safestack"
        | b"shadowcallstack"
        | b"alignstack"
        | b"speculatable"
        | b"ssp"
        | b"sspreq"
        | b"sspstrong"
        | b"strictfp"
        | b"sret"
        | b"sanitize_address"
        | b"sanitize_thread"
        | b"sanitize_memory"
        | b"sanitize_hwaddress"
        | b"sanitize_memtag"
        | b"speculative_load_hardening"
        | b"swifterror"
        | b"swiftself"
        | b"swiftasync"
        | b"uwtable"
        | b"vscale_range"
        | b"willreturn"
        | b"mustprogress" => 13,
        b"disable_sanitizer_instrumentation" => 14,
        b"allocalign"
        | b"allockind"
        | b"allocptr"
        | b"fn_ret_thunk_extern"
        | b"nosanitize_bounds"
        | b"presplitcoroutine" => 15,
        b"memory" | b"skipprofile" => 16,
        b"nofpclass" => 17,
        b"dead_on_unwind" | b"optdebug" | b"writable" | b"coro_only_destroy_when_complete" => 18,
        b"range" | b"initializes" | b"hybrid_patchable" | b"sanitize_numerical_stability" => 19,
        b"nodivergencesource"
        | b"noext"
        | b"sanitize_type"
        | b"sanitize_realtime"
        | b"sanitize_realtime_blocking"
        | b"coro_elide_safe" => 20,
        b"captures" | b"dead_on_return" => 21,
        b"sanitize_alloc_token" | b"nocreateundeforpoison" => 22,
        _ => return None,
    })
}

/// The first LLVM that knows a calling convention.
pub(super) fn calling_conv_since(name: &[u8]) -> Option<u32> {
    Some(match name {
        b"ccc"
        | b"fastcc"
        | b"coldcc"
        | b"intel_ocl_bicc"
        | b"cfguard_checkcc"
        | b"x86_stdcallcc"
        | b"x86_fastcallcc"
        | b"x86_thiscallcc"
        | b"x86_vectorcallcc"
        | b"x86_regcallcc"
        | b"arm_apcscc"
        | b"arm_aapcscc"
        | b"arm_aapcs_vfpcc"
        | b"aarch64_vector_pcs"
        | b"aarch64_sve_vector_pcs"
        | b"msp430_intrcc"
        | b"avr_intrcc"
        | b"avr_signalcc"
        | b"ptx_kernel"
        | b"ptx_device"
        | b"spir_kernel"
        | b"spir_func"
        | b"x86_64_sysvcc"
        | b"win64cc"
        | b"webkit_jscc"
        | b"anyregcc"
        | b"swiftcc"
        | b"swifttailcc"
        | b"preserve_mostcc"
        | b"preserve_allcc"
        | b"ghccc"
        | b"x86_intrcc"
        | b"hhvmcc"
        | b"hhvm_ccc"
        | b"cxx_fast_tlscc"
        | b"amdgpu_vs"
        | b"amdgpu_ls"
        | b"amdgpu_hs"
        | b"amdgpu_es"
        | b"amdgpu_gs"
        | b"amdgpu_ps"
        | b"amdgpu_cs"
        | b"amdgpu_kernel"
        | b"amdgpu_gfx"
        | b"tailcc" => 13,
        b"aarch64_sme_preservemost_from_x0" | b"aarch64_sme_preservemost_from_x2" => 16,
        b"amdgpu_cs_chain" | b"amdgpu_cs_chain_preserve" => 17,
        b"m68k_rtdcc" | b"graalcc" => 18,
        b"preserve_nonecc" | b"riscv_vector_cc" | b"aarch64_sme_preservemost_from_x1" => 19,
        b"riscv_vls_cc" => 21,
        b"amdgpu_gfx_whole_wave"
        | b"cheriot_compartmentcallcc"
        | b"cheriot_compartmentcalleecc"
        | b"cheriot_librarycallcc" => 22,
        _ => return None,
    })
}

/// The first LLVM that knows a specialised metadata node.
pub(super) fn node_kind_since(name: &[u8]) -> Option<u32> {
    Some(match name {
        b"DILocation"
        | b"DIExpression"
        | b"DIGlobalVariableExpression"
        | b"GenericDINode"
        | b"DISubrange"
        | b"DIEnumerator"
        | b"DIBasicType"
        | b"DIDerivedType"
        | b"DICompositeType"
        | b"DISubroutineType"
        | b"DIFile"
        | b"DICompileUnit"
        | b"DISubprogram"
        | b"DILexicalBlock"
        | b"DILexicalBlockFile"
        | b"DINamespace"
        | b"DIModule"
        | b"DITemplateTypeParameter"
        | b"DITemplateValueParameter"
        | b"DIGlobalVariable"
        | b"DILocalVariable"
        | b"DILabel"
        | b"DIObjCProperty"
        | b"DIImportedEntity"
        | b"DIMacro"
        | b"DIMacroFile"
        | b"DICommonBlock"
        | b"DIStringType"
        | b"DIGenericSubrange"
        | b"DIArgList" => 13,
        b"DIAssignID" => 16,
        b"DISubrangeType" | b"DIFixedPointType" => 21,
        _ => return None,
    })
}

/// Whether a specialised node's field holds any metadata, so that a string in it is `!"text"`.
pub(super) fn field_holds_metadata(kind: &[u8], field: &[u8]) -> bool {
    match field {
        b"value" => kind != b"DIMacro",
        b"scope" | b"type" | b"baseType" | b"extraData" | b"entity" | b"containingType"
        | b"vtableHolder" | b"elements" | b"templateParams" | b"operands" | b"declaration"
        | b"file" | b"types" | b"unit" | b"discriminator" | b"specification" | b"annotations"
        | b"var" | b"expr" | b"inlinedAt" | b"retainedNodes" | b"thrownTypes" => true,
        _ => false,
    }
}

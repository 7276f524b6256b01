; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

@cell = addrspace(1) global i32 0

declare ptr addrspace(1) @_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPvi(ptr addrspace(4), i32)
declare ptr addrspace(3) @_Z40__spirv_GenericCastToPtrExplicit_ToLocalPvi(ptr addrspace(4), i32)
declare ptr addrspace(1) @llvm.spv.generic.cast.to.ptr.explicit.p1(ptr addrspace(4))
declare ptr @llvm.spv.generic.cast.to.ptr.explicit.p0(ptr addrspace(4))
declare ptr addrspace(1) @__to_global(ptr addrspace(4))

; CHECK-LABEL: @cast_back(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast ptr addrspace(4) %p to ptr addrspace(1), !dbg [[CALL:![0-9]+]]
; CHECK-NEXT: store i32 1, ptr addrspace(4) %p
; CHECK-NEXT: store i32 2, ptr addrspace(1) %generic_cast_to_ptr
define spir_kernel void @cast_back(ptr addrspace(4) %p) !dbg !3 {
  %g = call ptr addrspace(1) @_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPvi(ptr addrspace(4) %p, i32 5), !dbg !5
  %back = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %back
  store i32 2, ptr addrspace(1) %g
  ret void
}

; CHECK-LABEL: @constant_argument(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast ptr addrspace(4) addrspacecast (ptr addrspace(1) @cell to ptr addrspace(4)) to
; CHECK-NEXT: store i32 1, ptr addrspace(4) addrspacecast (ptr addrspace(1) @cell to ptr addrspace(4))
define spir_kernel void @constant_argument() {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) addrspacecast (ptr addrspace(1) @cell to ptr addrspace(4)))
  %back = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %back
  ret void
}

; The intrinsic's result type says which space it asks for.
; CHECK-LABEL: @spellings(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
; CHECK-NEXT: store ptr null, ptr addrspace(1) %generic_cast_to_ptr
; CHECK-NEXT: store ptr addrspace(3) null,
define spir_kernel void @spellings(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @llvm.spv.generic.cast.to.ptr.explicit.p1(ptr addrspace(4) %p)
  %private = call ptr @llvm.spv.generic.cast.to.ptr.explicit.p0(ptr addrspace(4) %p)
  %local = call ptr addrspace(3) @_Z40__spirv_GenericCastToPtrExplicit_ToLocalPvi(ptr addrspace(4) %p, i32 4)
  store ptr %private, ptr addrspace(1) %g
  store ptr addrspace(3) %local, ptr addrspace(1) %g
  ret void
}

; CHECK-LABEL: @unoptimized(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @unoptimized(ptr addrspace(4) %p) noinline optnone {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret void
}

; CHECK: [[CALL]] = !DILocation(line: 7,
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 5, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 7, column: 3, scope: !3)

; RUN: passmill run %s --passes generic-cast-to-ptr --remarks -o /dev/null 2>&1 | FileCheck %s

@tile = internal addrspace(3) global [4 x i32] undef

declare ptr addrspace(1) @__to_global(ptr addrspace(4))

define ptr addrspace(1) @helper(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define ptr addrspace(1) @unreached(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @k() !dbg !3 {
  %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4), !dbg !5
  call ptr addrspace(1) @helper(ptr addrspace(4) %l), !dbg !5
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 5, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 7, column: 3, scope: !3)

; CHECK:      {{.*}}:8: remark: in @helper: to_global stays: `@k` casts a local pointer to a generic one at k.cl:7:3 [generic-cast-to-ptr, missed]
; CHECK-NEXT: {{.*}}:13: remark: in @unreached: to_global stays: `@unreached` may get a generic pointer from a caller in another module, as `whole-program` is off [generic-cast-to-ptr, missed]

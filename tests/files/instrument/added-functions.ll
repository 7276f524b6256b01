; RUN: passmill run %s --passes add-functions --llvm 22 2>&1 | FileCheck %s

; CHECK: warning: {{.*}}`@callback` has been added with no `!kcfi_type`

; CHECK-DAG: define void @constructor() [[USUAL:#[0-9]+]] !kcfi_type
; CHECK-DAG: define void @callback(i32 %0) [[USUAL]] {
; CHECK-DAG: attributes [[USUAL]] = { noredzone uwtable "patchable-function-prefix"="3" "target-cpu"="x86-64" "target-features"="+retpoline-indirect-calls,-sse2" }
define void @first() #0 {
  ret void
}

define void @second() #0 {
  ret void
}

; A wrapper is like the function whose place it takes.
; CHECK-DAG: define void @wrapped.inner(i8 %0) [[OWN:#[0-9]+]] !kcfi_type [[ID:![0-9]+]]
; CHECK-DAG: define void @wrapped(i8 %0) [[OWN]] !kcfi_type [[ID]]
define void @wrapped(i8 %0) "frame-pointer"="all" !kcfi_type !{i32 77} {
  ret void
}

attributes #0 = { cold noredzone "target-cpu"="x86-64" "target-features"="+retpoline-indirect-calls,-sse2" }

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 4, !"kcfi", i32 1}
!1 = !{i32 4, !"kcfi-offset", i32 3}
!2 = !{i32 7, !"uwtable", i32 2}

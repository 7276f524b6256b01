; With no triple and no data layout, the offset could be 4 or 8.
; RUN: passmill run %s --passes gep-to-i8 --remarks 2>&1 | FileCheck %s
; RUN: passmill run %s --passes gep-to-i8 --data-layout p:32:32 | FileCheck %s --check-prefix=STATED

; CHECK-DAG: left the module: the pointer size is not known
; CHECK-DAG: %q = getelementptr ptr, ptr %p, i32 1
; STATED: %q = getelementptr i8, ptr %p, i32 4
define ptr @f(ptr %p) {
  %q = getelementptr ptr, ptr %p, i32 1
  ret ptr %q
}

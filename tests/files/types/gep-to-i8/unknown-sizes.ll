; With a triple and no data layout, the offset could be 4 or 8.
; RUN: passmill run %s --passes gep-to-i8 --remarks 2>&1 | FileCheck %s

; CHECK-DAG: left the module: it has a triple and no data layout
; CHECK-DAG: %q = getelementptr { i32, i64 }, ptr %p, i32 0, i32 1
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %p) {
  %q = getelementptr { i32, i64 }, ptr %p, i32 0, i32 1
  ret ptr %q
}

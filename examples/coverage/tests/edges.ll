; RUN: passmill run %s --passes coverage | FileCheck %s

; CHECK-DAG: @llvm.global_dtors = {{.*}} @coverage.at_exit
; CHECK-DAG: @clamp.counters = private global [4 x i64] zeroinitializer

; The edge that skips %negative gets a block, and so a counter, of its own.
; CHECK-LABEL: define i32 @clamp(i32 %x) {
; CHECK: br i1 %below, label %negative, label %split
; CHECK: split:
; CHECK-NEXT: atomicrmw add {{.*}} @clamp.counters, i64 0, i64 1), i64 1 monotonic
define i32 @clamp(i32 %x) memory(none) {
entry:
  %below = icmp slt i32 %x, 0
  br i1 %below, label %negative, label %done
negative:
  br label %done
done:
  %result = phi i32 [ %x, %entry ], [ 0, %negative ]
  ret i32 %result
}

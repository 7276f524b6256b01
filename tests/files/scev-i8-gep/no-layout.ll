; RUN: passmill run %s --passes scev-i8-gep --remarks 2>&1 | FileCheck %s
; CHECK-DAG: loop left as it is: the module has a triple and no data layout
; CHECK-DAG: %slot = getelementptr { i32, i64 }, ptr %p, i64 %i
target triple = "riscv64"

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr { i32, i64 }, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  br label %loop
}

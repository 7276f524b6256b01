; Up to LLVM 14 a constant can divide by zero, so it must stay in the block that may never run.
; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s
; CHECK-NOT: udiv
; CHECK:     rare:
; CHECK:     udiv
@byte = global i8 0

define void @f(i32* noundef %p, i1 %stores) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %stores, label %rare, label %latch
rare:
  %moved = add i64 %i, add (i64 udiv (i64 1, i64 lshr (i64 ptrtoint (i8* @byte to i64), i64 60)), i64 1)
  %thrice = mul i64 %moved, 3
  %slot = getelementptr i32, i32* %p, i64 %thrice
  store i32 1, i32* %slot
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 30
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

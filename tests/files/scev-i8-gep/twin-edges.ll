; A phi gets one value for all edges from a block, also where that needs a cast.
; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s
; CHECK-NOT: %i = phi
; CHECK:     %found = phi i16* [ [[AT:%[0-9]+]], %loop ], [ [[AT]], %loop ]
define i16* @f(i32* noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, i32* %p, i64 %i
  %half = bitcast i32* %slot to i16*
  %x = load i32, i32* %slot
  %next = add i64 %i, 1
  switch i32 %x, label %loop [
    i32 1, label %exit
    i32 2, label %exit
  ]
exit:
  %found = phi i16* [ %half, %loop ], [ %half, %loop ]
  ret i16* %found
}

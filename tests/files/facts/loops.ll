; RUN: passmill run %s --passes promote-allocas,loop-forms | FileCheck %s

; CHECK:      preheader:
; CHECK-NEXT:   [[START:%.*]] = phi i32 [ 1, %entry ], [ 2, %other ]
; CHECK:      loop:
; CHECK-NEXT:   %slot = phi i32 [ [[START]], %preheader ], [ %next, %latch ]
; CHECK:      again:
; CHECK-NEXT:   br i1 %c, label %latch, label %exit{{$}}
; CHECK:      latch:
; CHECK-NEXT:   br label %loop, !llvm.loop !0
; CHECK:      exit:
; CHECK-NEXT:   %next.lcssa = phi i32 [ %next, %again ]
; CHECK-NEXT:   ret i32 %next.lcssa
define i32 @f(i1 %c, i1 %d) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %c, label %loop, label %other
other:
  store i32 2, ptr %slot
  br label %loop
loop:
  %old = load i32, ptr %slot
  %next = add i32 %old, 1
  store i32 %next, ptr %slot
  br i1 %d, label %loop, label %again, !llvm.loop !0
again:
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret i32 %next
}

!0 = distinct !{!0}

; RUN: passmill run %s --passes dce | FileCheck %s

; CHECK-LABEL: define void @counts_for_nothing(
; CHECK:       loop:
; CHECK-NEXT:    %more = load volatile i1, ptr %p
; CHECK-NEXT:    br i1 %more
define void @counts_for_nothing(ptr %p) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = load i32, ptr %p
  %next = add i32 %count, %step
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

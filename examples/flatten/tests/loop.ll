; RUN: passmill run %s --passes flatten --remarks 2>&1 | FileCheck %s

; CHECK: a convergent call must not depend on the dispatcher

; CHECK-LABEL: define i32 @count(
; CHECK: loop:
; CHECK: select i1 %more, i32 [[LOOP:-?[0-9]+]], i32 [[DONE:-?[0-9]+]]
; CHECK-NEXT: br label %dispatch
; CHECK: switch i32 %state
; CHECK-DAG: i32 [[LOOP]], label %loop
; CHECK-DAG: i32 [[DONE]], label %done
define i32 @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; CHECK-LABEL: define void @kernel(
; CHECK-NOT: dispatch
define void @kernel() convergent {
entry:
  br label %wait
wait:
  call void @barrier()
  ret void
}

declare void @barrier() convergent

; A loop with several latches keeps them. A new counter steps in the last block that all have passed.
; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s
; RUN: passmill run %s --passes print-scev -o %t 2>&1 | FileCheck %s --check-prefix=SCEV
target datalayout = "e-p:64:64-i64:64-n32:64"
target triple = "riscv64"

declare i1 @maybe() nounwind willreturn

; CHECK-LABEL: @each_latch_steps(
; CHECK:      loop:
; CHECK-NEXT:   %sr = phi ptr [ %sr.next, %body ], [ %sr.next, %write ], [ %p, %entry ]
; CHECK-NEXT:   %more = icmp ne ptr %sr, %
; CHECK:      body:
; CHECK-NEXT:   call
; CHECK-NEXT:   %sr.next = getelementptr i8, ptr %sr, i64 4
; CHECK:      write:
; CHECK-NEXT:   [[BACK:%.*]] = getelementptr i8, ptr %sr.next, i64 -4
; CHECK-NEXT:   store i32 0, ptr [[BACK]]
; SCEV-LABEL: counts for: @each_latch_steps
; SCEV-NEXT:  backedge-taken count is i64 100
define void @each_latch_steps(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %skipped, %body ], [ %next, %write ]
  %more = icmp ne i64 %i, 100
  br i1 %more, label %body, label %exit
body:
  %skips = call i1 @maybe()
  %skipped = add i64 %i, 1
  br i1 %skips, label %loop, label %write
write:
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  br label %loop
exit:
  ret void
}

; An iteration that takes the first latch skips the test, so that gives no count.
; CHECK-LABEL: @a_skipped_test_stays(
; CHECK: %more = icmp ult i64 %next, 100
; SCEV-LABEL: counts for: @a_skipped_test_stays
; SCEV-NEXT:  Unpredictable
define void @a_skipped_test_stays(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ], [ %next, %test ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  %skips = call i1 @maybe()
  br i1 %skips, label %loop, label %test
test:
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @unequal_steps(
; CHECK-NOT: %sr
; SCEV-LABEL: expressions for: @unequal_steps
; SCEV:       -->  %i{{$}}
define void @unequal_steps(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %one, %loop ], [ %two, %far ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %one = add i64 %i, 1
  %is.near = call i1 @maybe()
  br i1 %is.near, label %loop, label %far
far:
  %two = add i64 %i, 2
  br label %loop
}

; Only one step may not wrap, and only one latch promises progress, so `%i` may go round for ever.
; SCEV-LABEL: counts for: @one_promise_is_not_enough
; SCEV-NEXT:  Unpredictable
define void @one_promise_is_not_enough(i8 %n, i1 %which) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %checked, %body ], [ %wrapping, %other ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %exit
body:
  %checked = add nuw i8 %i, 4
  br i1 %which, label %loop, label %other, !llvm.loop !0
other:
  %wrapping = add i8 %i, 4
  br label %loop
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

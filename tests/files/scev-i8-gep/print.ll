; RUN: passmill run %s --passes print-scev -o %t 2>&1 | FileCheck %s
target datalayout = "e-p:64:64-i64:64-n32:64"

declare i1 @maybe()

; CHECK-LABEL: Classifying expressions for: @nest
; CHECK:      %square = mul i32 %i, %i
; CHECK-NEXT:   -->  {0,+,1,+,2}<%outer> Exits: 81
; CHECK:      %slot = getelementptr
; CHECK-NEXT:   -->  {{[{][{]}}(4 + %p),+,400}<%outer>,+,8}<%inner>
; CHECK:      Loop %inner: backedge-taken count is (-1 + (1 smax %n))
; CHECK-NEXT: Loop %outer: backedge-taken count is i32 9
define void @nest(ptr %p, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %square = mul i32 %i, %i
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %slot = getelementptr [50 x { i32, i32 }], ptr %p, i32 %i, i32 %j, i32 1
  %j.next = add nsw i32 %j, 1
  %inner.more = icmp slt i32 %j.next, %n
  br i1 %inner.more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 10
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

; A flag serves the instruction that has it, and no other with the same expression.
; CHECK-LABEL: Classifying expressions for: @flags
; CHECK:      %a = sext
; CHECK-NEXT:   -->  {(sext i32 %x to i64),+,1}<%loop>
; CHECK:      %b = sext
; CHECK-NEXT:   -->  (sext i32 {%x,+,1}<%loop> to i64)
; CHECK:      Loop %loop: Unpredictable backedge-taken count.
define void @flags(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ %x, %entry ], [ %j.next, %loop ]
  %a = sext i32 %i to i64
  %b = sext i32 %j to i64
  %i.next = add nsw i32 %i, 1
  %j.next = add i32 %j, 1
  %more = call i1 @maybe()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: Determining loop execution counts for: @exits
; CHECK-NEXT: Loop %loop: <multiple exits> backedge-taken count is (%m umin_seq %n)
; CHECK-NEXT:   exit count for %loop: %m
; CHECK-NEXT:   exit count for %latch: %n
define void @exits(i64 %m, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %done = icmp eq i64 %i, %m
  br i1 %done, label %exit, label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: Determining loop execution counts for: @pointers
; CHECK-NEXT: backedge-taken count is ((-8 + (-1 * (ptrtoint ptr %p to i64)) + (ptrtoint ptr %end to i64)) /u 8)
define void @pointers(ptr %p, ptr %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i64, ptr %at, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The step is 2^200, and the bound 2^202.
; CHECK-LABEL: Determining loop execution counts for: @wide
; CHECK-NEXT: backedge-taken count is i256 3
define void @wide() {
entry:
  br label %loop
loop:
  %i = phi i256 [ 0, %entry ], [ %next, %loop ]
  %next = add i256 %i, 1606938044258990275541962092341162602522202993782792835301376
  %more = icmp ult i256 %next, 6427752177035961102167848369364650410088811975131171341205504
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; `%i <= %n` never fails for the greatest `%n`.
; CHECK-LABEL: Determining loop execution counts for: @may_not_end
; CHECK-NEXT: Unpredictable
define void @may_not_end(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ule i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

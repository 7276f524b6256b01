; Poison that did no harm before the pass must do none after it.
; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s
target datalayout = "e-p:64:64-i64:64-n32:64"
target triple = "riscv64"

declare void @use(i64)
declare i1 @maybe()

; The second access needs `%x + %y` even where the flagged instructions are poison.
; CHECK-LABEL: @flags_are_not_reused(
; CHECK:      store i64 %disjoint
; CHECK-NOT:  {{%nsw|%nuw|%disjoint|%inbounds}}
; CHECK:      loop:
; CHECK-NOT:  {{nsw|nuw|disjoint|inbounds}}
; CHECK:      ret void
define void @flags_are_not_reused(ptr %p, i64 %x, i64 %y, ptr %keep) {
entry:
  %nsw = add nsw i64 %x, %y
  store i64 %nsw, ptr %keep
  %nuw = add nuw i64 %x, %y
  %inbounds = getelementptr inbounds i8, ptr %p, i64 %nuw
  store ptr %inbounds, ptr %keep
  %disjoint = or disjoint i64 %x, %y
  store i64 %disjoint, ptr %keep
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %bytes = shl i64 %i, 2
  %rarely = call i1 @maybe()
  br i1 %rarely, label %rare, label %latch
rare:
  %a = getelementptr i8, ptr %inbounds, i64 %bytes
  store i32 0, ptr %a
  %b = add i64 %nsw, %bytes
  %b.slot = getelementptr i8, ptr %p, i64 %b
  store i32 1, ptr %b.slot
  %c = add i64 %disjoint, %bytes
  %c.slot = getelementptr i8, ptr %p, i64 %c
  store i32 2, ptr %c.slot
  br label %latch
latch:
  %d = add i64 %x, %bytes
  %e = add i64 %d, %y
  %e.slot = getelementptr i8, ptr %p, i64 %e
  store i32 3, ptr %e.slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Here the first access makes poison in `%start` undefined behaviour, so it can be reused.
; CHECK-LABEL: @checked_flags_are_reused(
; CHECK: phi ptr [ %sr.next, %loop ], [ %start, %entry ]
define void @checked_flags_are_reused(ptr %p, i64 %x) {
entry:
  %start = getelementptr inbounds i32, ptr %p, i64 %x
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %start, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The last step may leave the array, and the exit test now looks at it.
; CHECK-LABEL: @a_tested_increment_loses_its_flags(
; CHECK:      %q.next = getelementptr i64, ptr %q, i64 4
; CHECK-NEXT: %more = icmp ne ptr %q.next,
define void @a_tested_increment_loses_its_flags(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = phi ptr [ %p, %entry ], [ %q.next, %loop ]
  store i64 0, ptr %q
  %q.next = getelementptr inbounds i64, ptr %q, i64 4
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; `%p` may be poison as long as the store never runs, so no branch may depend on it.
; CHECK-LABEL: @an_unread_base_is_frozen(
; CHECK:      [[FROZEN:%.*]] = freeze ptr %p
; CHECK-NEXT: [[END:%.*]] = getelementptr i8, ptr [[FROZEN]], i64 400
; CHECK:      phi ptr [ %sr.next, %latch ], [ [[FROZEN]], %entry ]
; CHECK:      icmp ne ptr %sr.next, [[END]]
define void @an_unread_base_is_frozen(ptr %p, i1 %stores) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %stores, label %store, label %latch
store:
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; `%j` is poison if `%x` is, so it cannot stand in for `%i`.
; CHECK-LABEL: @a_poison_counter_serves_no_other(
; CHECK:      %i = phi i64 [ 0, %entry ]
; CHECK:      call void @use(i64 %i)
define void @a_poison_counter_serves_no_other(i64 %x, ptr %keep) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %j = phi i64 [ %x, %entry ], [ %j.next, %latch ]
  store i64 %j, ptr %keep
  %rarely = call i1 @maybe()
  br i1 %rarely, label %rare, label %latch
rare:
  call void @use(i64 %i)
  br label %latch
latch:
  %next = add i64 %i, 1
  %j.next = add i64 %j, 1
  %more = call i1 @maybe()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Mistakes that strength reduction is known for. Those with poison are in poison.ll.
; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s
target datalayout = "e-p:64:64-i64:64-n32:64"
target triple = "riscv64"

declare void @use(i64)
declare ptr @get()
declare i32 @personality(...)

; The quotient is needed before the loop, where `%d` may be zero.
; CHECK-LABEL: @a_hoisted_division_meets_no_zero(
; CHECK-NEXT: entry:
; CHECK-NEXT:   [[D:%.*]] = freeze i64 %d
; CHECK-NEXT:   [[BIG:%.*]] = icmp ugt i64 [[D]], 1
; CHECK-NEXT:   [[SAFE:%.*]] = select i1 [[BIG]], i64 [[D]], i64 1
; CHECK-NEXT:   udiv i64 %x, [[SAFE]]
define void @a_hoisted_division_meets_no_zero(ptr %p, i64 %x, i64 %d) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %divides = icmp ne i64 %d, 0
  br i1 %divides, label %divide, label %latch
divide:
  %quotient = udiv i64 %x, %d
  %a = mul i64 %i, 7
  %b = add i64 %a, %quotient
  %c = mul i64 %b, 7
  %e = add i64 %c, %i
  %f = mul i64 %e, 7
  %g = add i64 %f, %i
  %h = mul i64 %g, 7
  %slot = getelementptr [7 x i8], ptr %p, i64 %h
  store i8 0, ptr %slot
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; `%i` ends at 299, and not at 300.
; CHECK-LABEL: @after_the_loop_from_a_truncation(
; CHECK: ret i8 43
define i8 @after_the_loop_from_a_truncation(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i8
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 300
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %low
}

; With no guard the body runs once even for `%n <= 1`, so `%i` ends at `max(%n, 1) - 1`.
; CHECK-LABEL: @after_the_loop_from_a_maximum(
; CHECK:      [[LAST:%.*]] = add i64 %max, -1
; CHECK:      ret i64 [[LAST]]
define i64 @after_the_loop_from_a_maximum(ptr %p, i64 %n) {
entry:
  %big = icmp sgt i64 %n, 1
  %max = select i1 %big, i64 %n, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %max
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %i
}

; The rows start at the triangular numbers, which advance only in the outer loop.
; CHECK-LABEL: @higher_order_stays_in_its_loop(
; CHECK:      outer:
; CHECK:        [[ROW:%.*]] = phi ptr [ [[ROW_NEXT:%.*]], %outer.latch ], [ %p, %entry ]
; CHECK:      inner:
; CHECK-NEXT:   [[P:%.*]] = phi ptr [ [[NEXT:%.*]], %inner ], [ [[ROW]], %outer ]
; CHECK-NEXT:   store i32 0, ptr [[P]]
; CHECK-NEXT:   [[NEXT]] = getelementptr i8, ptr [[P]], i64 4
; CHECK:      outer.latch:
; CHECK:        [[ROW_NEXT]] = getelementptr i8, ptr [[ROW]], i64 %
define void @higher_order_stays_in_its_loop(ptr %p) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 1, %entry ], [ %i.next, %outer.latch ]
  %row = phi i64 [ 0, %entry ], [ %row.next, %outer.latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %index = add i64 %row, %j
  %slot = getelementptr inbounds i32, ptr %p, i64 %index
  store i32 0, ptr %slot
  %j.next = add i64 %j, 1
  %inner.more = icmp ne i64 %j.next, 50
  br i1 %inner.more, label %inner, label %outer.latch
outer.latch:
  %row.next = add i64 %row, %i
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, 100
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

; The base is the result of the `invoke` that enters the loop, and the latch ends in another.
; CHECK-LABEL: @invokes(
; CHECK:      to label %sr.preheader unwind label %pad
; CHECK:      sr.preheader:
; CHECK-NEXT:   getelementptr i8, ptr %p, i64
; CHECK:      latch:
; CHECK-NEXT:   %sr.next = getelementptr
; CHECK-NEXT:   invoke
; CHECK:      pad:
; CHECK-NEXT:   phi i64
; CHECK-NEXT:   landingpad
define i64 @invokes() personality ptr @personality {
entry:
  %p = invoke ptr @get() to label %loop unwind label %pad
loop:
  %i = phi i64 [ 2000, %entry ], [ %next, %latch ]
  %slot = getelementptr inbounds [3 x i32], ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 3000
  br i1 %more, label %latch, label %exit
latch:
  invoke void @use(i64 0) to label %loop unwind label %pad
pad:
  %at = phi i64 [ -1, %entry ], [ %i, %latch ]
  %exception = landingpad { ptr, i32 } cleanup
  ret i64 %at
exit:
  ret i64 0
}

; CHECK-LABEL: @callbr_at_the_latch(
; CHECK:      %sr.next = getelementptr
; CHECK-NEXT: callbr
define void @callbr_at_the_latch(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  callbr void asm "", "!i"() to label %loop [label %exit]
exit:
  ret void
}

; `%i` goes from 250 round to 9, and the address with it.
; CHECK-LABEL: @a_wrapping_counter_is_not_widened(
; CHECK:      %wide = zext i8 %i to i64
; CHECK-NEXT: %slot = getelementptr inbounds i32, ptr %p, i64 %wide
define void @a_wrapping_counter_is_not_widened(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 250, %entry ], [ %next, %loop ]
  %wide = zext i8 %i to i64
  %slot = getelementptr inbounds i32, ptr %p, i64 %wide
  store i32 0, ptr %slot
  %next = add nsw i8 %i, 1
  %more = icmp ne i8 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A search that is sure to find may get any limit. `%p + 4 * %n` is `%p + 4` for 2^62 + 1.
; CHECK-LABEL: @a_limit_need_not_be_reachable(
; CHECK: %more = icmp ne i64 %next, %n
define void @a_limit_need_not_be_reachable(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %slot
  %found = icmp eq i32 %x, 0
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; RUN: passmill run %s --passes split-critical | FileCheck %s

declare i32 @may_throw()
declare i32 @personality(...)

; CHECK-LABEL: @repeated_cases(
; CHECK: i32 1, label %split
; CHECK-NEXT: i32 2, label %split
; CHECK: split:
; CHECK-NEXT: br label %join
; CHECK: phi i32 [ 1, %split ], [ 2, %other ]{{$}}
define i32 @repeated_cases(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %join
                                i32 2, label %join ]
other:
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ]
  ret i32 %r
}

; CHECK-LABEL: @back_edge(
; CHECK: phi i32 [ 0, %entry ], [ %next, %split ]
; CHECK: split:
; CHECK-NEXT: br label %loop, !llvm.loop
define void @back_edge() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 9
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @only_the_normal_edge(
; CHECK: to label %[[FIRST:split.*]] unwind label %pad
; CHECK: to label %[[SECOND:split.*]] unwind label %pad
; CHECK: phi i32 [ %a, %[[FIRST]] ], [ %b, %[[SECOND]] ]
define i32 @only_the_normal_edge(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %left, label %right
left:
  %a = invoke i32 @may_throw() to label %join unwind label %pad
right:
  %b = invoke i32 @may_throw() to label %join unwind label %pad
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
pad:
  %side = phi i32 [ 1, %left ], [ 2, %right ]
  %e = landingpad { ptr, i32 } cleanup
  ret i32 %side
}

; CHECK-LABEL: @addresses_stay(
; CHECK-NOT: split
; CHECK: ret void
define void @addresses_stay(ptr %target) {
entry:
  indirectbr ptr %target, [label %one, label %two]
one:
  br label %two
two:
  ret void
}

; CHECK-LABEL: @asm_goto(
; CHECK: to label %on [label %split]
define i32 @asm_goto() {
entry:
  %r = callbr i32 asm "", "=r,!i"() to label %on [label %out]
on:
  br label %out
out:
  %p = phi i32 [ 0, %entry ], [ %r, %on ]
  ret i32 %p
}

!0 = distinct !{!0}

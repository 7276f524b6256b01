; Where an access adds only a constant, addresses become pointer recurrences.
; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s
; RUN: passmill run %s --passes scev-i8-gep,scev-i8-gep | FileCheck %s
target datalayout = "e-p:64:64-p3:32:32-i64:64-n32:64"
target triple = "riscv64"

; Uses that differ by a constant share one pointer, and an `int` counter goes.
; CHECK-LABEL: @shared(
; CHECK:      [[END:%.*]] = getelementptr i8, ptr %p, i64 %
; CHECK:      loop:
; CHECK-NEXT:   [[P:%.*]] = phi ptr [ [[NEXT:%.*]], %loop ], [ %p, %sr.preheader ]
; CHECK-NEXT:   %x = load i32, ptr [[P]]
; CHECK-NEXT:   [[SECOND:%.*]] = getelementptr i8, ptr [[P]], i64 4
; CHECK-NEXT:   store i32 %x, ptr [[SECOND]]
; CHECK-NEXT:   [[NEXT]] = getelementptr i8, ptr [[P]], i64 12
; CHECK-NEXT:   %more = icmp ne ptr [[NEXT]], [[END]]
define void @shared(ptr %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %thrice = mul nsw i32 %i, 3
  %first = getelementptr inbounds i32, ptr %p, i32 %thrice
  %x = load i32, ptr %first
  %above = add nsw i32 %thrice, 1
  %wide = sext i32 %above to i64
  %second = getelementptr inbounds i32, ptr %p, i64 %wide
  store i32 %x, ptr %second
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @narrow_address_space(
; CHECK: getelementptr i8, ptr addrspace(3) %sr, i32 8
define void @narrow_address_space(ptr addrspace(3) %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i64, ptr addrspace(3) %p, i64 %i
  store i64 0, ptr addrspace(3) %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A counter that starts differently on two edges is a recurrence once they are merged.
; CHECK-LABEL: @two_entries(
; CHECK:      sr.preheader:
; CHECK-NEXT:   phi i64 [ 0, %entry ], [ 5, %other ]
; CHECK:      loop:
; CHECK-NEXT:   phi ptr
; CHECK-NEXT:   store
define void @two_entries(ptr %p, i1 %which) {
entry:
  br i1 %which, label %loop, label %other
other:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 5, %other ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

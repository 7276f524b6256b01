; The inner loop's base is a recurrence of a loop with two latches.
; RUN: passmill run %s --passes scev-i8-gep --set scev-i8-gep.addressing=base | FileCheck %s
; CHECK:     inner:
; CHECK:       phi ptr [ %{{.*}}, %inner ], [ %row, %outer ]
; CHECK-NOT:   mul
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @maybe()

define void @f(ptr noundef %p) {
entry:
  br label %outer
outer:
  %row = phi ptr [ %p, %entry ], [ %row.next, %first ], [ %row.next, %second ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %next, %inner ]
  %thrice = mul i64 %i, 3
  %slot = getelementptr i32, ptr %row, i64 %thrice
  store i32 0, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, 100
  br i1 %more, label %inner, label %first
first:
  %row.next = getelementptr i8, ptr %row, i64 4096
  %again = call i1 @maybe()
  br i1 %again, label %outer, label %second
second:
  %once.more = call i1 @maybe()
  br i1 %once.more, label %outer, label %exit
exit:
  ret void
}

; RUN: passmill run %s --passes simplify-cfg | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @cascade(
; CHECK-NEXT:  entry:
; CHECK-NEXT:  ret i32 7
define i32 @cascade() {
entry:
  br i1 true, label %join, label %dead
dead:
  call void @work()
  br label %join
join:
  %way = phi i32 [ 1, %entry ], [ 2, %dead ]
  switch i32 %way, label %other [ i32 1, label %one ]
one:
  ret i32 7
other:
  ret i32 8
}

; CHECK-LABEL: @diamond(
; CHECK-NEXT:  entry:
; CHECK-NEXT:  %more = add nsw i32 %x, 1
; CHECK-NEXT:  [[R:%.*]] = select i1 %c, i32 0, i32 %more, !prof
; CHECK-NEXT:  ret i32 [[R]]
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else, !prof !0
then:
  br label %join
else:
  %more = add nsw i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %more, %else ], [ 0, %then ]
  ret i32 %r
}

; CHECK-LABEL: @threads(
; CHECK:       br i1 %c, label %no, label %ask
; CHECK:       ask:
; CHECK-NEXT:  %answer = call i1 @ask()
; CHECK-NEXT:  br i1 %answer, label %yes, label %no
define void @threads(i1 %c) {
entry:
  br i1 %c, label %join, label %ask
ask:
  %answer = call i1 @ask()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %answer, %ask ]
  br i1 %both, label %yes, label %no
yes:
  call void @work()
  br label %no
no:
  ret void
}

; CHECK-LABEL: @impossible_cases(
; CHECK:       switch i32 %even, label %exit [
; CHECK-NEXT:  i32 2, label %two
; CHECK-NEXT:  ]
; CHECK:       phi i32 [ {{.*}} ], [ {{[^[]*}} ]{{$}}
define i32 @impossible_cases(i32 %x) {
entry:
  %even = shl i32 %x, 1
  switch i32 %even, label %exit [ i32 1, label %two  i32 2, label %two  i32 4, label %exit ]
two:
  call void @work()
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %two ]
  ret i32 %r
}

declare void @work()
declare i1 @ask()

!0 = !{!"branch_weights", i32 1, i32 9}

; RUN: passmill run %s --passes branch --remarks 2>&1 | FileCheck %s

; CHECK: no code can go in this block

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)
declare void @llvm.localescape(...)
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare void @barrier() convergent

; CHECK-LABEL: define void @slots_stay_in_the_entry(
; CHECK-NOT: br
; CHECK: %a = alloca
; CHECK-NOT: br
; CHECK: %b = alloca
; CHECK-NOT: br
; CHECK: @llvm.localescape
; CHECK: br i1
define void @slots_stay_in_the_entry() {
  %a = alloca i32
  store i32 1, ptr %a
  %b = alloca i32
  call void (...) @llvm.localescape(ptr %b)
  ret void
}

; CHECK-LABEL: define ptr @tail(
; CHECK: br i1
; CHECK: musttail call
; CHECK-NEXT: ret ptr %r
define ptr @tail(ptr %f) {
  %r = musttail call ptr %f(ptr %f)
  ret ptr %r
}

; CHECK-LABEL: define void @convergent(
; CHECK-NEXT: entry:
; CHECK-NEXT: convergence.entry
; CHECK: loop:
; CHECK-NEXT: phi
; CHECK-NEXT: convergence.loop
define void @convergent(i1 %more) convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %token) ]
  %next = add i32 %i, 1
  call void @barrier() [ "convergencectrl"(token %heart) ]
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define i32 @funclets(
; CHECK: dispatch:
; CHECK-NEXT: phi
; CHECK-NEXT: catchswitch
; CHECK: handler:
; CHECK-NEXT: catchpad
; CHECK-NEXT: br i1
define i32 @funclets() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %again unwind label %dispatch
again:
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %which = phi i32 [ 1, %entry ], [ 2, %again ]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %pad to label %done
done:
  %r = phi i32 [ 0, %again ], [ %which, %handler ]
  ret i32 %r
}

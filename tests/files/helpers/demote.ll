; RUN: passmill run %s --passes demote | FileCheck %s
; RUN: passmill run %s --passes demote,promote | FileCheck %s --check-prefix=BACK

declare i32 @may_throw()
declare i32 @personality(...)
declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare token @llvm.experimental.convergence.anchor()
declare void @barrier() convergent

; CHECK-LABEL: define i32 @swap(
; CHECK: loop:
; CHECK-DAG: %a = load i32, ptr %a.slot
; CHECK-DAG: %b = load i32, ptr %b.slot
; CHECK-DAG: store i32 %b, ptr %a.slot
; CHECK-DAG: store i32 %a, ptr %b.slot
; CHECK: br i1 %c
; BACK-LABEL: define i32 @swap(
; BACK-NOT: alloca
; BACK: loop:
; BACK-COUNT-2: = phi i32
; BACK-NEXT: br i1 %c
; BACK: done:
; BACK-NEXT: ret i32 %a.slot
define i32 @swap(i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  br i1 %c, label %loop, label %done
done:
  ret i32 %a
}

; CHECK-LABEL: define i32 @result_of_invoke(
; CHECK: %v = invoke
; CHECK-NEXT: to label %[[EDGE:split]] unwind
; CHECK: [[EDGE]]:
; CHECK-NEXT: store i32 %v, ptr %r.slot
define i32 @result_of_invoke(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %call, label %join
call:
  %v = invoke i32 @may_throw() to label %join unwind label %pad
join:
  %r = phi i32 [ %v, %call ], [ 0, %entry ]
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %resume
resume:
  resume { ptr, i32 } %e
}

; CHECK-LABEL: define void @markers_go(
; CHECK-NOT: lifetime
; CHECK: ret void
define void @markers_go(i32 %n) {
entry:
  %buffer = alloca i8, i32 %n
  call void @llvm.lifetime.start.p0(ptr %buffer)
  br label %next
next:
  call void @use(ptr %buffer)
  call void @llvm.lifetime.end.p0(ptr %buffer)
  ret void
}

; CHECK-LABEL: define i32 @token_keeps_all_as_it_is(
; CHECK-NOT: alloca
; CHECK: phi
define i32 @token_keeps_all_as_it_is() {
entry:
  %token = call token @llvm.experimental.convergence.anchor()
  br label %next
next:
  %r = phi i32 [ 1, %entry ]
  call void @barrier() [ "convergencectrl"(token %token) ]
  ret i32 %r
}

; A variable that no path changes needs no phi, even around a loop.
; BACK-LABEL: define i32 @unchanged(
; BACK-NOT: phi
; BACK: ret i32 %y
define i32 @unchanged(i32 %x, i1 %c) {
entry:
  %y = add i32 %x, 1
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %done
done:
  ret i32 %y
lost:
  %z = add i32 %y, 1
  br label %lost
}

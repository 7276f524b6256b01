; RUN: passmill run %s --passes print-guarantees 2>&1 | FileCheck %s

; Hoisted with its attachment, the cast would let the load be hoisted too.
; CHECK: %h = inttoptr
; CHECK-NOT: SPECULATABLE
; CHECK: %v = load
define i32 @f(i64 %a, i1 %c) noinline {
entry:
  br i1 %c, label %yes, label %out
yes:
  %h = inttoptr i64 %a to ptr, !dereferenceable !0
  %v = load i32, ptr %h, align 1
  br label %out
out:
  %r = phi i32 [ %v, %yes ], [ 0, %entry ]
  ret i32 %r
}
!0 = !{i64 4}

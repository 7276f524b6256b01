; RUN: passmill run %s --passes print-guarantees 2>&1 | FileCheck %s

; A cast hides neither restriction.
; CHECK: call void bitcast
; CHECK-NOT: {{NOT_CONVERGENT|DUPLICABLE}}
; CHECK: ret void
declare void @barrier(i8*) convergent noduplicate
define void @f(i32* %p) {
  call void bitcast (void (i8*)* @barrier to void (i32*)*)(i32* %p)
  ret void
}

; RUN: passmill run %s --passes inline | FileCheck %s

declare token @llvm.experimental.convergence.entry()
declare void @barrier() convergent

define void @careful() null_pointer_is_valid sspreq "denormal-fp-math"="dynamic" "min-legal-vector-width"="512" "no-builtins" {
  ret void
}

; CHECK:      define void @caller() [[CALLER:#[0-9]+]]
; CHECK-NEXT:   ret void
define void @caller() mustprogress nounwind ssp "min-legal-vector-width"="128" "no-nans-fp-math"="true" {
  call void @careful()
  ret void
}

define void @waits() convergent {
  %inner = call token @llvm.experimental.convergence.entry()
  call void @barrier() [ "convergencectrl"(token %inner) ]
  ret void
}

; CHECK:      define void @kernel(
; CHECK-NEXT:   %outer = call token
; CHECK-NEXT:   call void @barrier() [ "convergencectrl"(token %outer) ]
define void @kernel() convergent {
  %outer = call token @llvm.experimental.convergence.entry()
  call void @waits() [ "convergencectrl"(token %outer) ]
  ret void
}

; CHECK: attributes [[CALLER]] = { nounwind "min-legal-vector-width"="512" sspreq null_pointer_is_valid "no-builtins" }

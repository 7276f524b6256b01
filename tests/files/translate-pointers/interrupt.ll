; From LLVM 12 on, the frame of an interrupt handler is `byval`.
; RUN: passmill translate %s --to 22 | FileCheck %s

; CHECK: define x86_intrcc void @handler(ptr byval({ i64, i64 }) %frame)
define x86_intrcc void @handler({ i64, i64 }* %frame) {
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"clang version 11.0.0"}

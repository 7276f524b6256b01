; RUN: passmill run %s --passes print-guarantees 2>&1 | FileCheck %s

; LLVM keeps the last `memory`.
; CHECK: call void @g()
; CHECK-NOT: REMOVABLE
; CHECK: ret void
declare void @g() nounwind willreturn memory(none) #0
define void @f() {
  call void @g()
  ret void
}
attributes #0 = { memory(readwrite) }

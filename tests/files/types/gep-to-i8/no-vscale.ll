; LLVM 9 and 10 have scalable vectors, but would take `llvm.vscale` for an external function.
; RUN: passmill run %s --passes gep-to-i8 --llvm 10 --remarks 2>&1 | FileCheck %s
; RUN: passmill run %s --passes gep-to-i8 --llvm 11 | FileCheck %s --check-prefix=ELEVEN
target datalayout = "e"

; CHECK-DAG: this LLVM has no `llvm.vscale`
; CHECK-DAG: %q = getelementptr <vscale x 4 x i32>,
; ELEVEN: call i64 @llvm.vscale.i64()
define void @f(<vscale x 4 x i32>* %p) {
  %q = getelementptr <vscale x 4 x i32>, <vscale x 4 x i32>* %p, i64 1
  ret void
}

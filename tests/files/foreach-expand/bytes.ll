; A cell of a byte type keeps that type, since an integer would lose a pointer's provenance.
; RUN: passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "copy", signature = ["kernel", "in", "out"] }]' | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-linux-gnu"

; CHECK-LABEL: define void @copy.expand(
; CHECK:      %input = load b64, ptr
; CHECK:      %call.result = call b64 @copy(b64 %input)
; CHECK-NEXT: store b64 %call.result,
define b64 @copy(b64 %cell) {
  ret b64 %cell
}

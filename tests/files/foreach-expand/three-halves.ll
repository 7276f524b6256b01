; RUN: passmill run %s --passes foreach-expand | FileCheck %s

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-linux-gnu"

; A struct of three halves has 6 bytes, and travels in 8: a smaller step must limit both accesses.
; CHECK: StridedLoop:
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %cell
; CHECK: call <4 x half> @root
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 1 %
define <4 x half> @root(<4 x half> %in) {
  ret <4 x half> %in
}

!\23rs_export_foreach = !{!0}
!0 = !{!"35"}

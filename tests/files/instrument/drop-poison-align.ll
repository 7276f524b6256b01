; RUN: passmill run %s --passes drop-poison 2>&1 | FileCheck %s

; With no `align`, this intrinsic assumes 16.
; CHECK: @llvm.vp.load.v4i32.p0(ptr align 1 %p,
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@buf = global [64 x i8] zeroinitializer, align 16
define <4 x i32> @get(ptr %p) noinline {
  %v = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr align 1 %p, <4 x i1> splat (i1 true), i32 4)
  ret <4 x i32> %v
}
define i32 @main() {
  %v = call <4 x i32> @get(ptr getelementptr (i8, ptr @buf, i64 1))
  %r = extractelement <4 x i32> %v, i32 0
  ret i32 %r
}
declare <4 x i32> @llvm.vp.load.v4i32.p0(ptr, <4 x i1>, i32)

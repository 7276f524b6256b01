; RUN: passmill run %s --passes foreach-expand --set 'foreach-expand.kernels=[ \
; RUN:   { name = "certain", signature = ["kernel", "in", "out"] }, \
; RUN:   { name = "uncertain", signature = ["kernel", "in", "out"] }, \
; RUN:   { name = "described", signature = ["kernel", "in"], inputs = [{ size = 3 }] }, \
; RUN:   { name = "bytes", signature = ["kernel", "out"] }, \
; RUN:   { name = "hidden", signature = ["kernel", "in"] }]' | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-linux-gnu"

; CHECK-LABEL: define void @certain.expand(
; CHECK-NOT: Strided
; CHECK: load float, ptr {{.*}}, align 4, !tbaa
; CHECK-NOT: Strided
; CHECK: Exit:
define float @certain(float %in) {
  ret float %in
}

; `i64` may be any small struct: the steps are tested once, and no alignment is assumed.
; CHECK-LABEL: define void @uncertain.expand(
; CHECK: br i1 {{.*}}, label %Packed, label %Strided
; CHECK: {{^}}Loop:
; CHECK: mul nuw i64 %index, 8
; CHECK: load i64, ptr {{.*}}, align 1, !tbaa
; CHECK: StridedLoop:
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %cell, ptr align 1 %{{[0-9]+}}, i64 %
define i64 @uncertain(i64 %in) {
  ret i64 %in
}

; CHECK-LABEL: define void @described.expand(
; CHECK: mul nuw i64 %index, 3
; CHECK: call void @llvm.memcpy.p0.p0.i64({{.*}}, i64 3, i1 false)
define void @described(i64 %in) {
  ret void
}

; A returned `i32` has four bytes, but may be a struct of four `char`.
; CHECK-LABEL: define void @bytes.expand(
; CHECK: mul nuw i64 %index, 4
; CHECK: store i32 %call.result, ptr {{.*}}, align 1,
define i32 @bytes() {
  ret i32 0
}

; The step is the size of a struct that an opaque pointer hides.
; CHECK-LABEL: define void @hidden.expand(
; CHECK: [[STEP:%[0-9]+]] = zext i32 %instep to i64
; CHECK: %input_copy = alloca i8, i64 [[STEP]]
; CHECK: call void @llvm.memcpy.p0.p0.i64({{.*}} %input_copy, {{.*}}, i64 [[STEP]], i1 false)
; CHECK-NEXT: call void @hidden(ptr %input_copy)
define void @hidden(ptr readonly %in) {
  ret void
}

; RUN: passmill run %s --passes foreach-expand --set 'foreach-expand.kernels=[ \
; RUN:   { name = "wide", signature = ["kernel", "in", "out"] }, \
; RUN:   { name = "promised", signature = ["kernel", "in", "out"], inputs = [{ align = 32 }], output = { align = 32 } }, \
; RUN:   { name = "modest", signature = ["kernel", "in", "out"] }]' | FileCheck %s
; RUN: passmill run %s --passes foreach-expand --set foreach-expand.step-opt=false \
; RUN:   --set 'foreach-expand.kernels=[{ name = "modest", signature = ["kernel", "in", "out"] }]' \
; RUN:   | FileCheck %s --check-prefix=ANY-STEP

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-linux-gnu"

%wide = type { <8 x float>, <8 x float> }

; A buffer has no more alignment than `malloc` gives.
; CHECK-LABEL: define void @wide.expand(
; CHECK: [[IN:%.*]] = alloca %wide, align 32
; CHECK: [[OUT:%.*]] = alloca %wide, align 32
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 32 [[IN]], ptr align 16 %{{.*}}, i64 64,
; CHECK: call void @wide(ptr sret(%wide) [[OUT]], ptr byval(%wide) align 32 [[IN]])
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 16 %{{.*}}, ptr align 32 [[OUT]], i64 64,
define void @wide(ptr sret(%wide) align 32 %out, ptr byval(%wide) align 32 %in) {
  ret void
}

; CHECK-LABEL: define void @promised.expand(
; CHECK-NOT: alloca
define void @promised(ptr sret(%wide) align 32 %out, ptr byval(%wide) align 32 %in) {
  ret void
}

; CHECK-LABEL: define void @modest.expand(
; CHECK-NOT: alloca
; ANY-STEP-COUNT-2: alloca [4 x i64]
define void @modest(ptr sret([4 x i64]) align 8 %out, ptr byval([4 x i64]) align 8 %in) {
  ret void
}

; RUN: passmill run %s --llvm 22 --passes gep-to-i8 | FileCheck %s
; RUN: passmill run %s --passes gep-to-i8 --remarks 2>&1 | FileCheck %s --check-prefix=REMARK

target datalayout = "e-i64:64"

; CHECK-LABEL: @pointers(
; CHECK-NEXT:    %fields = getelementptr i8, <2 x ptr> %lanes, i64 12
; CHECK-NEXT:    %spread = getelementptr i8, ptr %p, <2 x i64> splat (i64 4)
; CHECK-NEXT:    %listed = getelementptr i8, ptr %p, <2 x i64> <i64 12, i64 -4>
define void @pointers(<2 x ptr> %lanes, ptr %p) {
  %fields = getelementptr { i32, i32 }, <2 x ptr> %lanes, i64 1, <2 x i32> <i32 1, i32 1>
  %spread = getelementptr i32, ptr %p, <2 x i8> splat (i8 1)
  %listed = getelementptr { i32, i32 }, ptr %p, <2 x i32> <i32 1, i32 -1>, i32 1
  ret void
}

; CHECK-LABEL: @mixed_indices(
; CHECK-NEXT:    %1 = mul i64 %i, 16
; CHECK-NEXT:    %2 = sext <2 x i32> %lanes to <2 x i64>
; CHECK-NEXT:    %3 = mul <2 x i64> %2, splat (i64 4)
; CHECK-NEXT:    %4 = insertelement <2 x i64> poison, i64 %1, i32 0
; CHECK-NEXT:    %5 = shufflevector <2 x i64> %4, <2 x i64> poison, <2 x i32> zeroinitializer
; CHECK-NEXT:    %6 = add <2 x i64> %5, %3
; CHECK-NEXT:    %q = getelementptr i8, ptr %p, <2 x i64> %6
define <2 x ptr> @mixed_indices(ptr %p, i64 %i, <2 x i32> %lanes) {
  %q = getelementptr [4 x i32], ptr %p, i64 %i, <2 x i32> %lanes
  ret <2 x ptr> %q
}

; CHECK-LABEL: @scalable(
; CHECK-NEXT:    %1 = call i64 @llvm.vscale.i64()
; CHECK-NEXT:    %2 = mul i64 %1, 16
; CHECK-NEXT:    %3 = mul nsw i64 %2, 3
; CHECK-NEXT:    %4 = add nsw i64 %3, 8
; CHECK-NEXT:    %q = getelementptr inbounds i8, ptr %p, i64 %4
define ptr @scalable(ptr %p) {
  %q = getelementptr inbounds <vscale x 4 x i32>, ptr %p, i64 3, i64 2
  ret ptr %q
}

; CHECK-LABEL: @padded_lanes(
; CHECK-NEXT:    %q = getelementptr <4 x i24>,
; REMARK: left the GEP: it indexes a vector whose elements are not whole, unpadded bytes
define ptr @padded_lanes(ptr %p) {
  %q = getelementptr <4 x i24>, ptr %p, i64 0, i64 1
  ret ptr %q
}

; RUN: passmill run %s --passes split-vectors | FileCheck %s

; CHECK-LABEL: @scale(
; CHECK-NOT: <2 x
; CHECK: [[FIRST:%.*]] = load float, ptr {{.*}}, align 16
; CHECK: [[SECOND:%.*]] = load float, ptr {{.*}}, align 4
; CHECK-NEXT: fmul nnan float [[SECOND]], 2.0
; CHECK-NEXT: fmul nnan float [[FIRST]], 3.0
; CHECK-NOT: <2 x
; CHECK: ret void
define void @scale(ptr %p) {
  %old = load <2 x float>, ptr %p, align 16
  %swapped = shufflevector <2 x float> %old, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %new = fmul nnan <2 x float> %swapped, <float 2.0, float 3.0>
  store <2 x float> %new, ptr %p, align 16
  ret void
}

; CHECK-LABEL: @two_edges(
; CHECK: phi i32 [ [[LANE:%.*]], %entry ], [ [[LANE]], %entry ]
define <1 x i32> @two_edges(<1 x i32> %v, i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %same = phi <1 x i32> [ %v, %entry ], [ %v, %entry ]
  ret <1 x i32> %same
}

; CHECK-LABEL: @whole(
; CHECK-NEXT: load volatile <2 x i32>
; CHECK-NEXT: bitcast <2 x i32> %device to <64 x i1>
; CHECK-NEXT: store <64 x i1>
; CHECK-NEXT: add <vscale x 2 x i32>
define <vscale x 2 x i32> @whole(ptr %p, <vscale x 2 x i32> %v) {
  %device = load volatile <2 x i32>, ptr %p
  %bits = bitcast <2 x i32> %device to <64 x i1>
  store <64 x i1> %bits, ptr %p
  %sum = add <vscale x 2 x i32> %v, %v
  ret <vscale x 2 x i32> %sum
}

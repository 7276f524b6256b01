; RUN: passmill run %s --passes gep-to-i8 | FileCheck %s

target datalayout = "e-i64:64-p1:16:16"

%S = type { i8, [10 x i32], i64 }

; CHECK-LABEL: @fixed(
; CHECK-NEXT:    %q = getelementptr inbounds i8, ptr %p, i64 -40, !note !0
define ptr @fixed(ptr %p) {
  %q = getelementptr inbounds %S, ptr %p, i64 -1, i32 1, i32 3, !note !0
  ret ptr %q
}

; CHECK-LABEL: @terms_keep_their_order(
; CHECK-NEXT:    %1 = sext i32 %i to i64
; CHECK-NEXT:    %2 = mul nsw i64 %1, 56
; CHECK-NEXT:    %3 = add nsw i64 %2, 4
; CHECK-NEXT:    %4 = trunc i128 %j to i64
; CHECK-NEXT:    %5 = mul nsw i64 %4, 4
; CHECK-NEXT:    %6 = add nsw i64 %3, %5
; CHECK-NEXT:    %q = getelementptr inbounds i8, ptr %p, i64 %6
define ptr @terms_keep_their_order(ptr %p, i32 %i, i128 %j) {
  %q = getelementptr inbounds %S, ptr %p, i32 %i, i32 1, i128 %j
  ret ptr %q
}

; CHECK-LABEL: @flags(
; CHECK-NEXT:    %1 = mul i64 %i, 4
; CHECK-NEXT:    %plain = getelementptr i8, ptr %p, i64 %1
; CHECK-NEXT:    %2 = mul nuw i64 %i, 4
; CHECK-NEXT:    %unsigned = getelementptr nuw i8, ptr %p, i64 %2
; CHECK-NEXT:    %3 = mul nuw nsw i64 %i, 4
; CHECK-NEXT:    %both = getelementptr nusw nuw i8, ptr %p, i64 %3
; CHECK-NEXT:    %4 = mul i16 %n, -25536
; CHECK-NEXT:    %stride_wraps = getelementptr i8, ptr addrspace(1) %small, i16 %4
define void @flags(ptr %p, i64 %i, ptr addrspace(1) %small, i16 %n) {
  %plain = getelementptr i32, ptr %p, i64 %i
  %unsigned = getelementptr nuw i32, ptr %p, i64 %i
  %both = getelementptr nusw nuw i32, ptr %p, i64 %i
  %stride_wraps = getelementptr inbounds [40000 x i8], ptr addrspace(1) %small, i16 %n
  ret void
}

; CHECK-LABEL: @no_arithmetic(
; CHECK-NEXT:    %done = getelementptr i8, ptr %p, i32 %i
; CHECK-NEXT:    %bytes = getelementptr i8, ptr %p, i64 %j
; CHECK-NEXT:    %empty = getelementptr i8, ptr %p, i64 0
; CHECK-NEXT:    %no_index = getelementptr i8, ptr %p, i64 0
define void @no_arithmetic(ptr %p, i32 %i, i64 %j) {
  %done = getelementptr i8, ptr %p, i32 %i
  %bytes = getelementptr [4 x i8], ptr %p, i64 0, i64 %j
  %empty = getelementptr {}, ptr %p, i64 %j
  %no_index = getelementptr i32, ptr %p
  ret void
}

!0 = !{}

; RUN: passmill run %s --passes sroa | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @counts(
; CHECK-NOT:   alloca
; CHECK:       %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:  %next = add i32 %i, %n
; CHECK:       ret i32 %next
define i32 @counts(i32 %n) {
entry:
  %i = alloca i32
  %address = alloca ptr
  store ptr %i, ptr %address
  store i32 0, ptr %i
  br label %loop
loop:
  %p = load ptr, ptr %address
  %old = load i32, ptr %p
  %next = add i32 %old, %n
  store i32 %next, ptr %i
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  %last = load i32, ptr %i
  ret i32 %last
}

; Memory that was never written is undef, which a value that may be poison cannot stand for.
; CHECK-LABEL: @set_on_one_path(
; CHECK:       phi i32 [ undef, %entry ], [ %x, %set ]
define i32 @set_on_one_path(i1 %c, i32 %x) {
entry:
  %slot = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %slot
  br label %join
join:
  %y = load i32, ptr %slot
  ret i32 %y
}

; CHECK-LABEL: @poison_keeps_to_its_half(
; CHECK-NEXT:  [[LOW:%.*]] = trunc i64 %all to i32
; CHECK:       ret i32 [[LOW]]
define i32 @poison_keeps_to_its_half(i64 %all) {
  %slot = alloca i64
  store i64 %all, ptr %slot
  %high = getelementptr i8, ptr %slot, i64 4
  store i32 poison, ptr %high
  %low = load i32, ptr %slot
  ret i32 %low
}

; CHECK-LABEL: @copies_pointers_as_pointers(
; CHECK-NEXT:  [[P:%.*]] = load ptr, ptr %from, align 8
; CHECK:       store ptr [[P]], ptr %to, align 4
; CHECK:       store i32 7, ptr {{%.*}}, align 4
; CHECK-NEXT:  ret void
define void @copies_pointers_as_pointers(ptr %to, ptr %from) {
  %slot = alloca { ptr, i32 }
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr align 8 %from, i64 12, i1 false)
  %field = getelementptr { ptr, i32 }, ptr %slot, i64 0, i32 1
  store i32 7, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr %slot, i64 12, i1 false)
  ret void
}

; CHECK-LABEL: @filled(
; CHECK-NEXT:  ret i16 257
define i16 @filled() {
  %slot = alloca [1000 x i16]
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 2000, i1 false)
  %p = getelementptr i16, ptr %slot, i64 500
  %x = load i16, ptr %p
  ret i16 %x
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; RUN: passmill run %s --passes foreach-expand | FileCheck %s --implicit-check-not=!tbaa

; With no metadata, four parameters mean in, out, usr and x. The pointees give the steps.

; CHECK: define internal void @root(
define void @root(i32* %in, i64* %out, i8* %usr, i32 %x) {
  ret void
}

; CHECK: define void @root.expand(%RsForEachStubParamStruct* %p, i32 %x1, i32 %x2, i32 %instep, i32 %outstep)
; CHECK-NEXT: Begin:
; CHECK: %usr = load
; CHECK: icmp ult i32 %x1, %x2
; CHECK: Loop:
; CHECK: [[IN:%[0-9]+]] = mul nuw i64 %index, 4
; CHECK-NEXT: getelementptr i8, i8* %input_buf, i64 [[IN]]
; CHECK: [[OUT:%[0-9]+]] = mul nuw i64 %index, 8
; CHECK-NEXT: getelementptr i8, i8* %out_buf, i64 [[OUT]]
; CHECK: call void @root({{.*}}, i8* %usr, i32 %X)
; CHECK: Exit:

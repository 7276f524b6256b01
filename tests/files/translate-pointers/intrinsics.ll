; RUN: passmill translate %s --to 14 | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: passmill translate %s --to 11 | FileCheck %s --check-prefixes=CHECK,OLD

; CHECK-LABEL: @calls(
; CHECK: @llvm.memcpy.p0i8.p1i8.i64(i8* {{%[a-z0-9]+}}, i8 addrspace(1)* %far,
; CHECK: call {}* @llvm.invariant.start.p0i8(
; CHECK: @llvm.masked.load.v2f32.p0v2f32(<2 x float>* %
; CHECK: @llvm.arm.ldrex.p0i32(i32* {{%[a-z0-9]+}})
; CHECK: @llvm.arm.ldrex.p0i16(i16* {{%[a-z0-9]+}})
; CHECK: @llvm.nvvm.ldg.global.f.f32.p1f32(float addrspace(1)* %
; CHECK: @llvm.s390.ntstg(i64 0, i64* %
; CHECK: @llvm.vendor.own.p1i8(i8 addrspace(1)* %far)
; NEW:   call i8* asm "", "=r,=*m"(i64* elementtype(i64) %
; OLD:   call i8* asm "", "=r,=*m"(i64* %
define void @calls(ptr %p, ptr addrspace(1) %far) {
  call void @llvm.memcpy.p0.p1.i64(ptr %p, ptr addrspace(1) %far, i64 8, i1 false)
  %token = call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  %lanes = call <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, i32 4, <2 x i1> zeroinitializer, <2 x float> undef)
  %word = call i32 @llvm.arm.ldrex.p0(ptr elementtype(i32) %p)
  %half = call i32 @llvm.arm.ldrex.p0(ptr elementtype(i16) %p)
  %float = call float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1) %far, i32 4)
  call void @llvm.s390.ntstg(i64 0, ptr %p)
  call void @llvm.vendor.own.p1(ptr addrspace(1) %far)
  %result = call ptr asm "", "=r,=*m"(ptr elementtype(i64) %p)
  ret void
}

declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare <2 x float> @llvm.masked.load.v2f32.p0(ptr, i32, <2 x i1>, <2 x float>)
declare i32 @llvm.arm.ldrex.p0(ptr)
declare float @llvm.nvvm.ldg.global.f.f32.p1(ptr addrspace(1), i32)
declare void @llvm.s390.ntstg(i64, ptr)
declare void @llvm.vendor.own.p1(ptr addrspace(1))

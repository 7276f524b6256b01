; RUN: passmill run %s --passes opaque-pointers | FileCheck %s

%struct.S.1 = type { i32, i32 }
%0 = type { i8 }

; CHECK-LABEL: @names(
; CHECK-NEXT:    call void @llvm.memcpy.p0.p1.i64(ptr %bytes, ptr addrspace(1) %far,
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(i64 1, ptr %bytes)
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(i64 8, ptr %s)
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(i64 1, ptr %unnamed)
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(i64 8, ptr %s)
; CHECK-NEXT:    call <2 x ptr> @llvm.masked.gather.v2p0.v2p0(
define void @names(i8* %bytes, i8 addrspace(1)* %far, %struct.S.1* %s, %0* %unnamed, <2 x i8**> %lanes) {
  call void @llvm.memcpy.p0i8.p1i8.i64(i8* %bytes, i8 addrspace(1)* %far, i64 1, i1 false)
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %bytes)
  call void @llvm.lifetime.start.p0s_struct.S.1s(i64 8, %struct.S.1* %s)
  call void @llvm.lifetime.start.p0s_s.0(i64 1, %0* %unnamed)
  ; LLVM takes a name that spells another pointee.
  call void @llvm.lifetime.end.p0s_struct.Olds(i64 8, %struct.S.1* %s)
  %1 = call <2 x i8*> @llvm.masked.gather.v2p0i8.v2p0p0i8(<2 x i8**> %lanes, i32 8, <2 x i1> zeroinitializer, <2 x i8*> undef)
  ret void
}

; CHECK-LABEL: @pointees(
; CHECK-NEXT:    asm "", "=r,=*m,r,*m,~{memory}"(ptr elementtype(i32) %word, ptr %word, ptr elementtype(%struct.S.1) %s)
; CHECK-NEXT:    @llvm.aarch64.ldxr.p0(ptr elementtype(i32) %word)
; CHECK-NEXT:    @llvm.arm.strex.p0(i32 1, ptr elementtype(i32) %word)
; CHECK-NEXT:    @llvm.preserve.struct.access.index.p0.p0(ptr elementtype(%struct.S.1) %s, i32 1, i32 1)
define void @pointees(i32* %word, %struct.S.1* %s) {
  %1 = call i32 asm "", "=r,=*m,r,*m,~{memory}"(i32* %word, i32* %word, %struct.S.1* %s)
  %2 = call i64 @llvm.aarch64.ldxr.p0i32(i32* %word)
  %3 = call i32 @llvm.arm.strex.p0i32(i32 1, i32* %word)
  %4 = call i32* @llvm.preserve.struct.access.index.p0i32.p0s_struct.S.1s(%struct.S.1* %s, i32 1, i32 1)
  ret void
}

; CHECK:     declare void @llvm.lifetime.start.p0(
; CHECK-NOT: @llvm.lifetime.start
declare void @llvm.memcpy.p0i8.p1i8.i64(i8*, i8 addrspace(1)*, i64, i1)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.start.p0s_struct.S.1s(i64, %struct.S.1*)
declare void @llvm.lifetime.start.p0s_s.0(i64, %0*)
declare void @llvm.lifetime.end.p0s_struct.Olds(i64, %struct.S.1*)
declare <2 x i8*> @llvm.masked.gather.v2p0i8.v2p0p0i8(<2 x i8**>, i32, <2 x i1>, <2 x i8*>)
declare i64 @llvm.aarch64.ldxr.p0i32(i32*)
declare i32 @llvm.arm.strex.p0i32(i32, i32*)
declare i32* @llvm.preserve.struct.access.index.p0i32.p0s_struct.S.1s(%struct.S.1*, i32, i32)

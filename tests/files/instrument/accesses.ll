; RUN: passmill run %s --passes print-accesses -o /dev/null 2>&1 | FileCheck %s

define void @f(ptr %p, ptr %q, <2 x ptr> %ps, <2 x i1> %m, i32 %n, <2 x i16> %v) {
; CHECK: 0: read volatile i32 align 4;
; CHECK-NEXT: 1: write atomic i32 align 4;
; CHECK-NEXT: 0: read write atomic i64 align 16;
; CHECK-NEXT: 0: read write atomic ptr align 8;
; CHECK-NEXT: 0: read write unknown;
  %a = load volatile i32, ptr %p
  store atomic i32 1, ptr %p seq_cst, align 4
  %b = atomicrmw add ptr %p, i64 1 monotonic, align 16
  %c = cmpxchg ptr %p, ptr null, ptr %q seq_cst seq_cst, align 8
  %d = va_arg ptr %p, i32

; CHECK-NEXT: 0: write volatile %n bytes; 1: read volatile %n bytes;
; CHECK-NEXT: 0: write 8 bytes;
; CHECK-NEXT: 0: write atomic 8 bytes align 4;
  call void @llvm.memmove.p0.p0.i32(ptr %p, ptr %q, i32 %n, i1 true)
  call void @llvm.memset.inline.p0.i32(ptr %p, i8 0, i32 8, i1 false)
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 4 %p, i8 0, i32 8, i32 4)

; CHECK-NEXT: 0: read Consecutive <2 x i16> by %m align 2;
; CHECK-NEXT: 1: write Scattered <2 x i16> by %m align 2;
; CHECK-NEXT: 0: read Packed <2 x i16> by %m;
; CHECK-NEXT: 1: write Consecutive <2 x i16> by %m %n;
; CHECK-NEXT: 0: read Every -6 <2 x i16> by %m %n align 2;
  %e = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %p, i32 2, <2 x i1> %m, <2 x i16> %v)
  call void @llvm.masked.scatter.v2i16.v2p0(<2 x i16> %v, <2 x ptr> %ps, i32 2, <2 x i1> %m)
  %f = call <2 x i16> @llvm.masked.expandload.v2i16(ptr %p, <2 x i1> %m, <2 x i16> %v)
  call void @llvm.vp.store.v2i16.p0(<2 x i16> %v, ptr %p, <2 x i1> %m, i32 %n)
  %s = call <2 x i16> @llvm.experimental.vp.strided.load.v2i16.p0.i64(ptr align 2 %p, i64 -6, <2 x i1> %m, i32 %n)

; CHECK-NEXT: 1: read [3 x i8];
; CHECK-NEXT: 0: read unknown;
; CHECK-NEXT: 0: write unknown;
; CHECK-NEXT: 1: read write unknown;
; CHECK-NOT: :
  call void @g(ptr %p, ptr byval([3 x i8]) %q)
  %g = call <16 x i8> @llvm.x86.sse3.ldu.dq(ptr %p)
  call void @llvm.init.trampoline(ptr %p, ptr @g, ptr %q)
  %h = call i32 asm "", "=r,r,*m"(ptr %p, ptr elementtype(i32) %q)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 0, i32 1)
  fence seq_cst
  ret void
}

define void @naked(ptr %p) naked {
  store i8 0, ptr null
  unreachable
}

declare void @g(ptr, ptr)
declare <16 x i8> @llvm.x86.sse3.ldu.dq(ptr) memory(argmem: read)

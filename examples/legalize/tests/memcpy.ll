; RUN: passmill run %s --passes expand-memcpy | FileCheck %s

; CHECK-LABEL: @copy(
; CHECK: [[COUNT:%.*]] = zext i32 %n to i64
; CHECK: %late = alloca i32
; CHECK: br i1
; CHECK: load volatile i8, ptr addrspace(1)
; CHECK: store volatile i8
; CHECK: icmp ne i64 {{.*}}, [[COUNT]]
; CHECK-NOT: call void @llvm.memcpy.p0.p1
; CHECK: call void @llvm.memcpy.element.unordered.atomic
define void @copy(ptr %to, ptr addrspace(1) %from, i32 %n) {
  call void @llvm.memcpy.p0.p1.i32(ptr %to, ptr addrspace(1) %from, i32 %n, i1 true)
  %late = alloca i32
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i32(ptr align 4 %to, ptr align 4 %late, i32 4, i32 4)
  ret void
}

declare void @llvm.memcpy.p0.p1.i32(ptr, ptr addrspace(1), i32, i1)
declare void @llvm.memcpy.element.unordered.atomic.p0.p0.i32(ptr, ptr, i32, i32)

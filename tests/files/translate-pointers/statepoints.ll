; RUN: passmill translate %s --to 14 | FileCheck %s

; CHECK: @llvm.experimental.gc.statepoint.p0f_p1i8p1i8f(i64 0, i32 0, i8 addrspace(1)* (i8 addrspace(1)*)* bitcast ({{.*}}), i32 1, i32 0, i8 addrspace(1)* %
; CHECK: call i8 addrspace(1)* @llvm.experimental.gc.result.p1i8(
define i32 @f(ptr addrspace(1) %object) gc "statepoint-example" {
  store i32 0, ptr addrspace(1) %object
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(ptr addrspace(1) (ptr addrspace(1))) @callee, i32 1, i32 0, ptr addrspace(1) %object, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %object)]
  %result = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %token)
  %value = load i32, ptr addrspace(1) %result
  ret i32 %value
}

define ptr addrspace(1) @callee(ptr addrspace(1) %p) {
  store i64 0, ptr addrspace(1) %p
  ret ptr addrspace(1) %p
}

; CHECK: define i8* @leaves(
define ptr @leaves(i1 %stays) {
  %slot = alloca i32
  br i1 %stays, label %stay, label %leave
stay:
  ret ptr %slot
leave:
  %result = call ptr (...) @llvm.experimental.deoptimize.p0() ["deopt"()]
  ret ptr %result
}

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.result.p1(token)
declare ptr @llvm.experimental.deoptimize.p0(...)

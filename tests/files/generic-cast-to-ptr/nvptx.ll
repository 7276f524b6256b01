; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

target triple = "nvptx64"

declare i8 addrspace(1)* @__to_global(i8*)
declare i8 addrspace(3)* @__to_local(i8*)
declare i8* @__to_private(i8*)

; CHECK-LABEL: @annotated(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define void @annotated(i8* %p) {
  %g = call i8 addrspace(1)* @__to_global(i8* %p)
  ret void
}

; CHECK-LABEL: @only_bounded(
; CHECK-NEXT: call {{.*}} @__to_global
define void @only_bounded(i8* %p) {
  %g = call i8 addrspace(1)* @__to_global(i8* %p)
  ret void
}

; An alloca is generic with no cast, and is traced to private memory.
; CHECK-LABEL: @with_alloca(
; CHECK: call {{.*}} @__to_global(i8* %p)
; CHECK-NEXT: store i8 0, i8* %slot
define ptx_kernel void @with_alloca(i8* %p) {
  %slot = alloca i8
  %g = call i8 addrspace(1)* @__to_global(i8* %p)
  %private = call i8* @__to_private(i8* %slot)
  store i8 0, i8* %private
  ret void
}

; CHECK-LABEL: @with_byval(
; CHECK-NEXT: call {{.*}} @__to_global
define ptx_kernel void @with_byval(i8* %p, i64* byval(i64) %copy) {
  %g = call i8 addrspace(1)* @__to_global(i8* %p)
  ret void
}

; Null is spelled as the comparison has it. With no comparison the call stays.
; CHECK-LABEL: @nulls(
; CHECK-NEXT: icmp eq i8 addrspace(3)* null, null
; CHECK-NEXT: icmp eq i8 addrspace(3)* [[NULL:addrspacecast \(.*\)]], [[NULL]]
; CHECK-NEXT: %unspelled = call {{.*}} @__to_local
define ptx_kernel void @nulls(i8* %p) {
  %plain = call i8 addrspace(3)* @__to_local(i8* %p)
  %a = icmp eq i8 addrspace(3)* %plain, null
  %cast = call i8 addrspace(3)* @__to_local(i8* %p)
  %b = icmp eq i8 addrspace(3)* %cast, addrspacecast (i8* null to i8 addrspace(3)*)
  %unspelled = call i8 addrspace(3)* @__to_local(i8* %p)
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{void (i8*)* @annotated, !"maxntidx", i32 64, !"kernel", i32 1}
!1 = !{void (i8*)* @only_bounded, !"maxntidx", i32 1}

; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

@table = addrspace(1) global ptr @callback
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @constructor, ptr null }]

declare ptr addrspace(1) @__to_global(ptr addrspace(4))

; CHECK-LABEL: define {{.*}} @callback(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @callback(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @below_callback(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; CHECK-LABEL: define {{.*}} @below_callback(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @below_callback(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; CHECK-LABEL: define {{.*}} @below_constructor(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @below_constructor(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define void @constructor() {
  call ptr addrspace(1) @below_constructor(ptr addrspace(4) null)
  ret void
}

; Neither `llvm.used` nor metadata takes an address.
; CHECK-LABEL: define {{.*}} @listed(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define ptr addrspace(1) @listed(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; CHECK-LABEL: define {{.*}} @mentioned(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define ptr addrspace(1) @mentioned(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @k(ptr addrspace(4) %p) {
  call ptr addrspace(1) @callback(ptr addrspace(4) %p)
  call ptr addrspace(1) @below_constructor(ptr addrspace(4) %p)
  call ptr addrspace(1) @listed(ptr addrspace(4) %p)
  call ptr addrspace(1) @mentioned(ptr addrspace(4) %p)
  ret void
}

!notes = !{!0}
!0 = !{ptr @mentioned}

; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

declare ptr addrspace(1) @__to_global(ptr)
declare ptr addrspace(3) @__to_local(ptr)
declare ptr addrspace(5) @__to_private(ptr)

; Zero is a valid local or private address here.
; CHECK-LABEL: @nulls(
; CHECK-NEXT: store ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)),
; CHECK-NEXT: store ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5)),
define amdgpu_kernel void @nulls(ptr %p) {
  %local = call ptr addrspace(3) @__to_local(ptr %p)
  %private = call ptr addrspace(5) @__to_private(ptr %p)
  store ptr addrspace(3) %local, ptr %p
  store ptr addrspace(5) %private, ptr %p
  ret void
}

; CHECK-LABEL: @constant_space(
; CHECK: call {{.*}} @__to_global
define amdgpu_kernel void @constant_space(ptr %p, ptr addrspace(4) %table) {
  %q = addrspacecast ptr addrspace(4) %table to ptr
  %g = call ptr addrspace(1) @__to_global(ptr %p)
  ret void
}

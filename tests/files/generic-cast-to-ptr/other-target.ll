; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s
; RUN: passmill run %s --passes generic-cast-to-ptr --remarks -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=REMARK

; REMARK: the address spaces of `x86_64-linux-gnu` are unknown
target triple = "x86_64-linux-gnu"

declare ptr addrspace(1) @__to_global(ptr addrspace(4))

; CHECK: %g = call {{.*}} @__to_global
define spir_kernel void @k(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret void
}

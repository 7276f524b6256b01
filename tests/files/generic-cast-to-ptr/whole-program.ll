; RUN: passmill run %s --passes generic-cast-to-ptr --whole-program \
; RUN:   | FileCheck %s --check-prefixes=CHECK,WHOLE
; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s --check-prefixes=CHECK,PART
; RUN: passmill run %s --passes generic-cast-to-ptr --remarks -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK

; REMARK-COUNT-2: to_global stays: `@visible` may get a generic pointer {{.*}} `whole-program` is off

declare ptr addrspace(1) @__to_global(ptr addrspace(4))

; CHECK-LABEL: define {{.*}} @visible(
; WHOLE-NEXT: addrspacecast
; PART-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @visible(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @below_visible(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; CHECK-LABEL: define {{.*}} @below_visible(
; WHOLE-NEXT: addrspacecast
; PART-NEXT: call {{.*}} @__to_global
define internal ptr addrspace(1) @below_visible(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; CHECK-LABEL: define {{.*}} @hidden(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define internal ptr addrspace(1) @hidden(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @k(ptr addrspace(4) %p) {
  call ptr addrspace(1) @visible(ptr addrspace(4) %p)
  call ptr addrspace(1) @hidden(ptr addrspace(4) %p)
  ret void
}

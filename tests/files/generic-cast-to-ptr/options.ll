; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s --check-prefixes=CHECK,STAYS,NULL
; RUN: passmill run %s --passes generic-cast-to-ptr \
; RUN:   --set generic-cast-to-ptr.no-local-to-generic=true \
; RUN:   | FileCheck %s --check-prefixes=CHECK,STAYS,NULL
; RUN: passmill run %s --passes generic-cast-to-ptr \
; RUN:   --set generic-cast-to-ptr.private-in-global=true \
; RUN:   | FileCheck %s --check-prefixes=CHECK,STAYS,ASKS
; RUN: passmill run %s --passes generic-cast-to-ptr \
; RUN:   --set generic-cast-to-ptr.no-local-to-generic=true \
; RUN:   --set generic-cast-to-ptr.private-in-global=true \
; RUN:   | FileCheck %s --check-prefixes=CHECK,FOLDS,ASKS

@tile = internal addrspace(3) global [4 x i32] undef

declare ptr addrspace(1) @__to_global(ptr addrspace(4))
declare ptr @__to_private(ptr addrspace(4))
declare ptr addrspace(3) @__to_local(ptr addrspace(4))

; One option alone widens nothing.
; CHECK-LABEL: @with_local(
; STAYS-NEXT: call {{.*}} @__to_global
; FOLDS-NEXT: %generic_cast_to_ptr = addrspacecast
define spir_kernel void @with_local(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  ret void
}

; CHECK-LABEL: @with_private(
; STAYS-NEXT: call {{.*}} @__to_global
; FOLDS-NEXT: %generic_cast_to_ptr = addrspacecast
define spir_kernel void @with_private(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %slot = alloca i32
  %q = addrspacecast ptr %slot to ptr addrspace(4)
  ret void
}

; With `private-in-global`, only the local question becomes null.
; CHECK-LABEL: @nulls(
; NULL-NEXT: store ptr null,
; ASKS-NEXT: call ptr @__to_private
; CHECK: store ptr addrspace(3) null,
define spir_kernel void @nulls(ptr addrspace(4) %p) {
  %a = call ptr @__to_private(ptr addrspace(4) %p)
  store ptr %a, ptr addrspace(4) %p
  %b = call ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  store ptr addrspace(3) %b, ptr addrspace(4) %p
  ret void
}

; CHECK-LABEL: @traced_private(
; NULL: ret ptr addrspace(1) null
; ASKS-NOT: ret ptr addrspace(1) null
define ptr addrspace(1) @traced_private(ptr %slot) {
  %q = addrspacecast ptr %slot to ptr addrspace(4)
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %q)
  ret ptr addrspace(1) %g
}

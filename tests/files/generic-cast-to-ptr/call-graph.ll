; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

@tile = internal addrspace(3) global [4 x i32] undef

declare ptr addrspace(1) @__to_global(ptr addrspace(4))

; A helper has the sources of every group that it is in.
; CHECK-LABEL: define {{.*}} @only_clean(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define ptr addrspace(1) @only_clean(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; CHECK-LABEL: define {{.*}} @shared(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @shared(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @clean(ptr addrspace(4) %p) {
  call ptr addrspace(1) @only_clean(ptr addrspace(4) %p)
  call ptr addrspace(1) @shared(ptr addrspace(4) %p)
  ret void
}

define spir_kernel void @dirty(ptr addrspace(4) %p) {
  %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  call ptr addrspace(1) @shared(ptr addrspace(4) %p)
  ret void
}

; A cast anywhere in the group counts, also in a sibling.
; CHECK-LABEL: define {{.*}} @sibling(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @sibling(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define void @caster() {
  %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  ret void
}

define spir_kernel void @siblings(ptr addrspace(4) %p) {
  call ptr addrspace(1) @sibling(ptr addrspace(4) %p)
  call void @caster()
  ret void
}

; Cycles, without and with a cast.
; CHECK-LABEL: define {{.*}} @clean_even(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define ptr addrspace(1) @clean_even(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @clean_odd(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; CHECK-LABEL: define {{.*}} @clean_odd(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define ptr addrspace(1) @clean_odd(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @clean_even(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @clean_cycle(ptr addrspace(4) %p) {
  call ptr addrspace(1) @clean_even(ptr addrspace(4) %p)
  ret void
}

; CHECK-LABEL: define {{.*}} @dirty_even(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @dirty_even(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @dirty_odd(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; CHECK-LABEL: define {{.*}} @dirty_odd(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @dirty_odd(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  call ptr addrspace(1) @dirty_even(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @dirty_cycle(ptr addrspace(4) %p) {
  call ptr addrspace(1) @dirty_even(ptr addrspace(4) %p)
  ret void
}

; A function that no kernel reaches keeps its call, and does not spoil its callee's.
; CHECK-LABEL: define {{.*}} @unreached(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @unreached(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  call ptr addrspace(1) @only_clean(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; An indirect call gives its whole group all sources.
; CHECK-LABEL: define {{.*}} @beside_indirect(
; CHECK-NEXT: call {{.*}} @__to_global
define ptr addrspace(1) @beside_indirect(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @indirect(ptr addrspace(4) %p, ptr %f) {
  call ptr addrspace(1) @beside_indirect(ptr addrspace(4) %p)
  call void %f()
  ret void
}

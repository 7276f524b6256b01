; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

@tile = internal addrspace(3) global [4 x i32] undef

declare ptr addrspace(1) @__to_global(ptr addrspace(4))

; A helper has the sources of every group that it is in.
define ptr addrspace(1) @only_clean(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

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
define ptr addrspace(1) @clean_even(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @clean_odd(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define ptr addrspace(1) @clean_odd(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @clean_even(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @clean_cycle(ptr addrspace(4) %p) {
  call ptr addrspace(1) @clean_even(ptr addrspace(4) %p)
  ret void
}

define ptr addrspace(1) @dirty_even(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @dirty_odd(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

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
define ptr addrspace(1) @unreached(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  call ptr addrspace(1) @only_clean(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

; An indirect call gives its whole group all sources.
define ptr addrspace(1) @beside_indirect(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define spir_kernel void @indirect(ptr addrspace(4) %p, ptr %f) {
  call ptr addrspace(1) @beside_indirect(ptr addrspace(4) %p)
  call void %f()
  ret void
}

; CHECK:      @tile = internal addrspace(3) global [4 x i32] undef
; CHECK-EMPTY:
; CHECK-NEXT: declare ptr addrspace(1) @__to_global(ptr addrspace(4))
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @only_clean(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @shared(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define spir_kernel void @clean(ptr addrspace(4) %p) {
; CHECK-NEXT:   %1 = call ptr addrspace(1) @only_clean(ptr addrspace(4) %p)
; CHECK-NEXT:   %2 = call ptr addrspace(1) @shared(ptr addrspace(4) %p)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define spir_kernel void @dirty(ptr addrspace(4) %p) {
; CHECK-NEXT:   %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
; CHECK-NEXT:   %1 = call ptr addrspace(1) @shared(ptr addrspace(4) %p)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @sibling(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define void @caster() {
; CHECK-NEXT:   %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define spir_kernel void @siblings(ptr addrspace(4) %p) {
; CHECK-NEXT:   %1 = call ptr addrspace(1) @sibling(ptr addrspace(4) %p)
; CHECK-NEXT:   call void @caster()
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @clean_even(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   %1 = call ptr addrspace(1) @clean_odd(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @clean_odd(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   %1 = call ptr addrspace(1) @clean_even(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define spir_kernel void @clean_cycle(ptr addrspace(4) %p) {
; CHECK-NEXT:   %1 = call ptr addrspace(1) @clean_even(ptr addrspace(4) %p)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @dirty_even(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   %1 = call ptr addrspace(1) @dirty_odd(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @dirty_odd(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
; CHECK-NEXT:   %1 = call ptr addrspace(1) @dirty_even(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define spir_kernel void @dirty_cycle(ptr addrspace(4) %p) {
; CHECK-NEXT:   %1 = call ptr addrspace(1) @dirty_even(ptr addrspace(4) %p)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @unreached(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   %l = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
; CHECK-NEXT:   %1 = call ptr addrspace(1) @only_clean(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @beside_indirect(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define spir_kernel void @indirect(ptr addrspace(4) %p, ptr %f) {
; CHECK-NEXT:   %1 = call ptr addrspace(1) @beside_indirect(ptr addrspace(4) %p)
; CHECK-NEXT:   call void %f()
; CHECK-NEXT:   ret void
; CHECK-NEXT: }

; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

@table = addrspace(1) global ptr @callback
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @constructor, ptr null }]

declare ptr addrspace(1) @__to_global(ptr addrspace(4))

define ptr addrspace(1) @callback(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call ptr addrspace(1) @below_callback(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define ptr addrspace(1) @below_callback(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define ptr addrspace(1) @below_constructor(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

define void @constructor() {
  call ptr addrspace(1) @below_constructor(ptr addrspace(4) null)
  ret void
}

; Neither `llvm.used` nor metadata takes an address.
define ptr addrspace(1) @listed(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}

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

; CHECK:      @table = addrspace(1) global ptr @callback
; CHECK-NEXT: @llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
; CHECK-NEXT: @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @constructor, ptr null }]
; CHECK-EMPTY:
; CHECK-NEXT: declare ptr addrspace(1) @__to_global(ptr addrspace(4))
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @callback(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   %1 = call ptr addrspace(1) @below_callback(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @below_callback(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @below_constructor(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define void @constructor() {
; CHECK-NEXT:   %1 = call ptr addrspace(1) @below_constructor(ptr addrspace(4) null)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @listed(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define ptr addrspace(1) @mentioned(ptr addrspace(4) %p) {
; CHECK-NEXT:   %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
; CHECK-NEXT:   ret ptr addrspace(1) %g
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: define spir_kernel void @k(ptr addrspace(4) %p) {
; CHECK-NEXT:   %1 = call ptr addrspace(1) @callback(ptr addrspace(4) %p)
; CHECK-NEXT:   %2 = call ptr addrspace(1) @below_constructor(ptr addrspace(4) %p)
; CHECK-NEXT:   %3 = call ptr addrspace(1) @listed(ptr addrspace(4) %p)
; CHECK-NEXT:   %4 = call ptr addrspace(1) @mentioned(ptr addrspace(4) %p)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-EMPTY:
; CHECK-NEXT: !notes = !{!0}
; CHECK-EMPTY:
; CHECK-NEXT: !0 = !{ptr @mentioned}

; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

@tile = internal addrspace(3) global [4 x i32] undef
@inner = addrspace(1) global { ptr addrspace(1), ptr addrspace(4) } { ptr addrspace(1) @outer, ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)) }
@outer = addrspace(1) global ptr addrspace(1) @inner
@plain = addrspace(1) global i32 0

declare ptr addrspace(1) @__to_global(ptr addrspace(4))
declare { i32, [2 x ptr addrspace(4)] } @make()
declare void @external()
declare void @reader() readonly
declare void @_Z7barrierj(i32)
declare ptr addrspace(4) @_Z24__spirv_PtrCastToGenericPU3AS3i(ptr addrspace(3))

define weak ptr addrspace(4) @weak() {
  ret ptr addrspace(4) null
}

; A cast deep in a constant expression.
; CHECK-LABEL: @nested_constant(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @nested_constant(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  store ptr addrspace(4) getelementptr (i8, ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)), i64 4), ptr addrspace(4) %p
  ret void
}

; A cast in the initialiser of a global that a used global points to.
; CHECK-LABEL: @initializer(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @initializer(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %q = load ptr addrspace(1), ptr addrspace(1) @outer
  ret void
}

; A global that the group does not use has no say.
; CHECK-LABEL: @other_global(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define spir_kernel void @other_global(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %q = load i32, ptr addrspace(1) @plain
  ret void
}

; A cast of a private pointer.
; CHECK-LABEL: @private_cast(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @private_cast(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %slot = alloca i32
  %q = addrspacecast ptr %slot to ptr addrspace(4)
  ret void
}

; An alloca that stays private.
; CHECK-LABEL: @uncast_alloca(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define spir_kernel void @uncast_alloca(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %slot = alloca i32
  ret void
}

; A cast from a space that is not in the table.
; CHECK-LABEL: @foreign_space(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @foreign_space(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %q = addrspacecast ptr addrspace(5) null to ptr addrspace(4)
  ret void
}

; An integer is no source.
; CHECK-LABEL: @from_integer(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define spir_kernel void @from_integer(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %q = inttoptr i64 64 to ptr addrspace(4)
  ret void
}

; Unknown code returns a generic pointer, here inside a struct.
; CHECK-LABEL: @unknown_result(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @unknown_result(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %q = call { i32, [2 x ptr addrspace(4)] } @make()
  ret void
}

; So does inline assembly.
; CHECK-LABEL: @assembly_result(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @assembly_result(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %q = call ptr addrspace(4) asm "", "=r"()
  ret void
}

; A weak function may be replaced.
; CHECK-LABEL: @interposable_result(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @interposable_result(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %q = call ptr addrspace(4) @weak()
  ret void
}

; Unknown code may write what the group loads.
; CHECK-LABEL: @write_and_load(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @write_and_load(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call void @external()
  %q = load ptr addrspace(4), ptr addrspace(4) %p
  ret void
}

; Nothing is loaded.
; CHECK-LABEL: @write_only(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define spir_kernel void @write_only(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call void @external()
  ret void
}

; Nothing is written.
; CHECK-LABEL: @read_and_load(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define spir_kernel void @read_and_load(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call void @reader()
  %q = load ptr addrspace(4), ptr addrspace(4) %p
  ret void
}

; A built-in is no unknown code.
; CHECK-LABEL: @built_in_and_load(
; CHECK-NEXT: %generic_cast_to_ptr = addrspacecast
define spir_kernel void @built_in_and_load(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  call void @_Z7barrierj(i32 1)
  %q = load ptr addrspace(4), ptr addrspace(4) %p
  ret void
}

; A built-in can be a cast.
; CHECK-LABEL: @built_in_cast(
; CHECK-NEXT: call {{.*}} @__to_global
define spir_kernel void @built_in_cast(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %q = call ptr addrspace(4) @_Z24__spirv_PtrCastToGenericPU3AS3i(ptr addrspace(3) @tile)
  ret void
}

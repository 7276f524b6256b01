; From LLVM 23 on, a value of a byte type can carry a pointer.
; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s
target triple = "spir64"

declare ptr addrspace(3) @__to_local(ptr addrspace(4))
declare b64 @unknown_bytes() memory(none)
declare void @fill(ptr addrspace(1))

; CHECK-LABEL: @result(
; CHECK: @__to_local(
define spir_kernel void @result() {
  %bytes = call b64 @unknown_bytes()
  %p = bitcast b64 %bytes to ptr addrspace(4)
  %answer = call ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  ret void
}

; CHECK-LABEL: @loaded(
; CHECK: @__to_local(
define spir_kernel void @loaded(ptr addrspace(1) %cell) {
  call void @fill(ptr addrspace(1) %cell)
  %bytes = load <8 x b8>, ptr addrspace(1) %cell
  %p = bitcast <8 x b8> %bytes to ptr addrspace(4)
  %answer = call ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  ret void
}

; The bytes are those of a local pointer.
; CHECK-LABEL: @punned(
; CHECK: @__to_local(
define spir_kernel void @punned(ptr addrspace(1) %global) {
  %generic = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(4) %generic to ptr addrspace(3)
  %bytes = bitcast ptr addrspace(3) %local to b64
  %p = bitcast b64 %bytes to ptr addrspace(4)
  %answer = call ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  ret void
}

; CHECK-LABEL: @from_the_host(
; CHECK-NOT: @__to_local(
define spir_kernel void @from_the_host(b64 %bytes) {
  %p = bitcast b64 %bytes to ptr addrspace(4)
  %answer = call ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  ret void
}

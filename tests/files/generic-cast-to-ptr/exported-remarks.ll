; A remark names `whole-program` only where no cast stands in the way too.
; RUN: passmill run %s --passes generic-cast-to-ptr --remarks -o %t 2>&1 | FileCheck %s
declare ptr addrspace(1) @__to_global(ptr addrspace(4))

; CHECK: in @gets_global: {{.*}} as `whole-program` is off
define void @gets_global(ptr addrspace(4) %p) {
  %answer = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret void
}

; CHECK: in @gets_private: {{.*}} casts a private pointer
define void @gets_private(ptr addrspace(4) %p) {
  %answer = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  ret void
}

define spir_kernel void @kernel() {
  %slot = alloca i32
  %p = addrspacecast ptr %slot to ptr addrspace(4)
  call void @gets_private(ptr addrspace(4) %p)
  ret void
}

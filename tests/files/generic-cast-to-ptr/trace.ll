; RUN: passmill run %s --passes generic-cast-to-ptr | FileCheck %s

; No kernel reaches these functions, so only tracing can decide their calls.

declare ptr addrspace(1) @__to_global(ptr addrspace(4))
declare ptr addrspace(3) @__to_local(ptr addrspace(4))

; CHECK-LABEL: @through_loop(
; CHECK: %generic_cast_to_ptr = addrspacecast ptr addrspace(4) %next to ptr addrspace(1)
; CHECK-NEXT: store ptr addrspace(3) null, ptr addrspace(1) %generic_cast_to_ptr
define void @through_loop(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %c) {
entry:
  %ga = addrspacecast ptr addrspace(1) %a to ptr addrspace(4)
  %gb = addrspacecast ptr addrspace(1) %b to ptr addrspace(4)
  %start = select i1 %c, ptr addrspace(4) %ga, ptr addrspace(4) %gb
  br label %loop
loop:
  %at = phi ptr addrspace(4) [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr addrspace(4) %at, i64 1
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %next)
  %l = call ptr addrspace(3) @__to_local(ptr addrspace(4) %at)
  store ptr addrspace(3) %l, ptr addrspace(1) %g
  br label %loop
}

; CHECK-LABEL: @local(
; CHECK: %generic_cast_to_ptr = addrspacecast ptr addrspace(4) %p to ptr addrspace(3)
; CHECK-NEXT: store ptr addrspace(1) null, ptr addrspace(3) %generic_cast_to_ptr
define void @local(ptr addrspace(3) %a) {
  %p = addrspacecast ptr addrspace(3) %a to ptr addrspace(4)
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %l = call ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  store ptr addrspace(1) %g, ptr addrspace(3) %l
  ret void
}

; The second space comes in only on the back edge.
; CHECK-LABEL: @two_spaces(
; CHECK-COUNT-2: call {{.*}} @__to_global
define void @two_spaces(ptr addrspace(1) %a, ptr addrspace(3) %b, i1 %c) {
entry:
  %ga = addrspacecast ptr addrspace(1) %a to ptr addrspace(4)
  %gb = addrspacecast ptr addrspace(3) %b to ptr addrspace(4)
  br label %loop
loop:
  %at = phi ptr addrspace(4) [ %ga, %entry ], [ %next, %loop ]
  %next = select i1 %c, ptr addrspace(4) %at, ptr addrspace(4) %gb
  %g = call ptr addrspace(1) @__to_global(ptr addrspace(4) %next)
  %h = call ptr addrspace(1) @__to_global(ptr addrspace(4) %at)
  br label %loop
}

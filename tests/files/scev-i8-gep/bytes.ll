; A value of a byte type is no number, and a pointer that passes through one is a new base.
; RUN: passmill run %s --passes print-scev -o %t 2>&1 | FileCheck %s
; RUN: passmill run %s --passes scev-i8-gep,gep-to-i8 -o %t
target datalayout = "e-p:64:64-p3:32:32-i64:64-n32:64"
target triple = "riscv64"

define void @f(ptr %p, ptr %cells, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  ; CHECK: -->  %q{{$|[[:space:]]}}
  %q = phi ptr [ %p, %entry ], [ %q.next, %loop ]
  ; CHECK: -->  {%cells,+,8}<%loop>
  %cell = getelementptr b64, ptr %cells, i64 %i
  %bytes = bitcast ptr %q to b64
  store b64 %bytes, ptr %cell
  ; CHECK: -->  %narrow
  %narrow = bitcast b64 %bytes to ptr addrspace(3)
  %step = getelementptr i32, ptr addrspace(3) %narrow, i32 1
  %step.bytes = bitcast ptr addrspace(3) %step to b64
  %q.next = bitcast b64 %step.bytes to ptr
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Under typed pointers an offset becomes indices into the pointee, or else bytes on an `i8*`.
; RUN: passmill run %s --passes scev-i8-gep | FileCheck %s --implicit-check-not=ptrtoint
target datalayout = "e-p:64:64-i64:64-n32:64"

%record = type { i32, [3 x i32], i64 }

; CHECK-LABEL: @elements(
; CHECK:      getelementptr i32, i32* %p, i64 %from
; CHECK:      [[P:%.*]] = phi i32*
; CHECK:      store i32 0, i32* [[P]]
; CHECK:      getelementptr i32, i32* [[P]], i64 1
define void @elements(i32* %p, i64 %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %from, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, i32* %p, i64 %i
  store i32 0, i32* %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @fields(
; CHECK:      [[P:%.*]] = phi %record*
; CHECK-DAG:  getelementptr %record, %record* [[P]], i64 0, i32 1, i64 2
; CHECK-DAG:  getelementptr %record, %record* [[P]], i64 0, i32 2
; CHECK:      getelementptr %record, %record* [[P]], i64 1
define void @fields(%record* %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds %record, %record* %p, i64 %i, i32 0
  store i32 0, i32* %a
  %b = getelementptr inbounds %record, %record* %p, i64 %i, i32 1, i64 2
  store i32 0, i32* %b
  %c = getelementptr inbounds %record, %record* %p, i64 %i, i32 2
  store i64 0, i64* %c
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @uneven(
; CHECK:      bitcast i32 addrspace(1)* %p to i8 addrspace(1)*
; CHECK:      [[P:%.*]] = phi i8 addrspace(1)*
; CHECK:      bitcast i8 addrspace(1)* [[P]] to i32 addrspace(1)*
; CHECK:      getelementptr i8, i8 addrspace(1)* [[P]], i64 6
define void @uneven(i32 addrspace(1)* %p, i64 %n) {
entry:
  %halves = bitcast i32 addrspace(1)* %p to [3 x i16] addrspace(1)*
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %triple = getelementptr [3 x i16], [3 x i16] addrspace(1)* %halves, i64 %i
  %slot = bitcast [3 x i16] addrspace(1)* %triple to i32 addrspace(1)*
  store i32 0, i32 addrspace(1)* %slot, align 2
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

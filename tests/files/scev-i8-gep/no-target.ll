; With no triple and no data layout, only the sizes that all targets share are known.
; RUN: passmill run %s --passes print-scev -o %t 2>&1 | FileCheck %s
; RUN: passmill run %s --passes scev-i8-gep --remarks -o %t 2>&1 | FileCheck %s --check-prefix=REMARK

; REMARK-COUNT-2: address left as it is
; REMARK-NOT: address left as it is
define void @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  ; CHECK: -->  %pointer
  %pointer = getelementptr ptr, ptr %p, i64 %i
  ; CHECK: -->  %padded
  %padded = getelementptr { i32, i64 }, ptr %p, i64 %i, i32 1
  ; CHECK: -->  {(4 + %p),+,8}<%loop>
  %dense = getelementptr { i32, float }, ptr %p, i64 %i, i32 1
  store i8 0, ptr %pointer
  store i8 0, ptr %padded
  store i8 0, ptr %dense
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

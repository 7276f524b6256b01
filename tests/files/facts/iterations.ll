; RUN: passmill run %s --passes print-facts -o %t 2>&1 | FileCheck %s

; Each iteration stores what the next one loads.
define void @f(ptr %p, ptr noalias %own) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %here = getelementptr inbounds i32, ptr %p, i64 %i
  %there = getelementptr inbounds i32, ptr %p, i64 %next
  ; CHECK: %carried: same.
  %carried = load i32, ptr %here
  %beside = getelementptr inbounds i32, ptr %own, i64 %i
  ; CHECK: %elsewhere: as after the entry, apart.
  %elsewhere = load i32, ptr %beside
  store i32 1, ptr %there
  br label %loop
}

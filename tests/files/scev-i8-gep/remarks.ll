; RUN: passmill run %s --passes scev-i8-gep --remarks -o %t 2>&1 | FileCheck %s --implicit-check-not=@skipped
; RUN: FileCheck %s --check-prefix=IR < %t

; CHECK: @reduced: loop reduced: recurrences added 2, removed 1; uses rewritten 1; exit tests rewritten 1
define void @reduced(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Nothing below changes: a loop that is left gets no preheader either.
; IR:     define void @list(
; IR-NOT: sr

; CHECK: @list: loop left as it is: nothing in it advances by a fixed step
define void @list(ptr %p, i1 %enters) {
entry:
  br i1 %enters, label %loop, label %exit
loop:
  %node = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK: @string: loop left as it is: no other counters would make it cheaper
define void @string(ptr %p) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %byte = load i8, ptr %at
  %next = getelementptr i8, ptr %at, i64 1
  %more = icmp ne i8 %byte, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK: @irreducible: loop left as it is: it is part of an irreducible cycle, or has one
define void @irreducible(ptr %p, i1 %which) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %which, label %left, label %right
left:
  br i1 %which, label %latch, label %right
right:
  br i1 %which, label %left, label %latch
latch:
  %slot = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  br label %loop
}

; CHECK: @computed_entry: loop left as it is: an edge into it cannot be given a preheader
define void @computed_entry(ptr %p, ptr %target) {
entry:
  indirectbr ptr %target, [label %loop]
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  br label %loop
}

define void @skipped(ptr %p) noinline optnone {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  br label %loop
}

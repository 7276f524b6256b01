; Each function is one rule away from being changed.
; RUN: passmill run %s --passes simplify-cfg --stats -o %t 2>&1 | FileCheck %s
; CHECK: {{^ *}}0 simplify-cfg: blocks removed

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @may_trap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %q = udiv i32 1, %x
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %q, %then ]
  ret i32 %r
}

define ptr @address_taken() {
  br label %named
named:
  ret ptr blockaddress(@address_taken, %named)
}

define void @meets_again(i1 %c) convergent {
entry:
  br i1 %c, label %join, label %ask
ask:
  %answer = call i1 @ask()
  br label %join
join:
  %both = phi i1 [ true, %entry ], [ %answer, %ask ]
  br i1 %both, label %yes, label %no
yes:
  call void @barrier()
  br label %no
no:
  ret void
}

define void @kernel_meets_again(i1 %c) {
entry:
  br i1 %c, label %join, label %ask
ask:
  %answer = call i1 @ask()
  br label %join
join:
  %both = phi i1 [ true, %entry ], [ %answer, %ask ]
  br i1 %both, label %yes, label %no
yes:
  call void @barrier()
  br label %no
no:
  ret void
}

define void @jumps_from_assembly() {
  callbr void asm "", "!i"() to label %end [label %other]
other:
  br label %end
end:
  ret void
}

define void @suspends() presplitcoroutine {
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %suspend [ i8 0, label %resume ]
resume:
  call i1 @ask()
  br label %end
suspend:
  br label %end
end:
  ret void
}

define i32 @two_values_from_one_block(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 1, label %one ]
one:
  br label %join
join:
  %r = phi i32 [ 5, %entry ], [ 6, %one ]
  ret i32 %r
}

declare i1 @ask()
declare void @barrier() convergent
declare i8 @llvm.coro.suspend(token, i1)

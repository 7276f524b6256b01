; Each function is one rule away from being changed.
; RUN: passmill run %s --passes cse --stats -o %t 2>&1 | FileCheck %s
; CHECK: {{^ *}}0 cse: removed

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @memory(ptr %p, ptr %q, ptr noalias %own) {
  %slot = alloca i32
  load i32, ptr %p
  store i8 0, ptr %q
  load i32, ptr %p
  fence acquire
  load i32, ptr %p
  load volatile i32, ptr %p
  load volatile i32, ptr %p
  load atomic i32, ptr %q monotonic, align 4
  load atomic i32, ptr %q monotonic, align 4
  load i32, ptr %own
  call void @barrier()
  load i32, ptr %own
  store i32 1, ptr %slot
  call i32 @setjmp()
  load i32, ptr %slot
  ret void
}

define void @written_later_in_the_loop(ptr %p) {
entry:
  load i32, ptr %p
  br label %loop
loop:
  load i32, ptr %p
  store i32 1, ptr %p
  br label %loop
}

define void @calls(i32 %x) strictfp {
  call i32 @vote(i32 %x)
  call i32 @vote(i32 %x)
  call i32 @pure(i32 %x) strictfp
  call i32 @pure(i32 %x) strictfp
  sub i32 %x, 1
  sub i32 1, %x
  ret void
}

define void @changes_threads(i32 %x) presplitcoroutine {
  call ptr @llvm.coro.begin(token none, ptr null)
  call i32 @pure(i32 %x)
  call i8 @llvm.coro.suspend(token none, i1 false)
  call i32 @pure(i32 %x)
  ret void
}

declare void @barrier() convergent
declare i32 @setjmp() returns_twice
declare i32 @vote(i32) convergent memory(none)
declare i32 @pure(i32) memory(none)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)

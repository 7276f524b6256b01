; Each function is one rule away from being changed.
; RUN: passmill run %s --passes licm --stats -o %t 2>&1 | FileCheck %s
; CHECK: {{^ *}}0 licm: hoisted

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@global = global i32 0, align 4

define void @may_not_run(ptr %p, i32 %x) {
entry:
  br label %loop
loop:
  call void @may_exit()
  load i32, ptr %p
  udiv i32 1, %x
  call i32 @vote(i32 %x)
  load i64, ptr @global, align 4
  br label %loop
}

define void @written(ptr %p) {
entry:
  br label %loop
loop:
  load i32, ptr @global, align 4
  store i32 1, ptr %p
  br label %loop
}

define void @watched() sanitize_thread {
entry:
  br label %loop
loop:
  call void @may_exit()
  load i32, ptr @global, align 4
  br label %loop
}

define void @entered_by_address(ptr %target, i32 %x) {
entry:
  indirectbr ptr %target, [label %loop]
loop:
  add i32 %x, 1
  br label %loop
}

; An earlier iteration may have written @global through %q, if it did not load it.
define void @scoped_by_iteration(ptr %q) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %q, !noalias !2
  call void @may_exit()
  load i32, ptr @global, align 4, !alias.scope !2
  br label %loop
}

define void @changes_threads() presplitcoroutine {
entry:
  %frame = call ptr @llvm.coro.begin(token none, ptr null)
  br label %loop
loop:
  call ptr @llvm.threadlocal.address.p0(ptr @own)
  call i64 @pthread_self()
  call i8 @llvm.coro.suspend(token none, i1 false)
  br label %loop
}

define void @text_is_stored_to(ptr %text, ptr %p) {
entry:
  br label %loop
loop:
  call i64 @length(ptr %text)
  store i8 0, ptr %p
  br label %loop
}

define void @text_is_passed_on(ptr noalias %text) {
entry:
  br label %loop
loop:
  call i64 @length(ptr %text)
  call void @unknown(ptr %text)
  br label %loop
}

@own = thread_local global i32 0

declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare ptr @llvm.threadlocal.address.p0(ptr)
declare i64 @pthread_self() nounwind willreturn memory(none)
declare i64 @length(ptr nocapture) nounwind willreturn memory(argmem: read)
declare void @unknown(ptr)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @may_exit() memory(none)
declare i32 @vote(i32) convergent speculatable nounwind willreturn memory(none)

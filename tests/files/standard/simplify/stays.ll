; Each function is one rule away from being changed.
; RUN: passmill run %s --passes simplify --stats -o %t 2>&1 | FileCheck %s
; CHECK: {{^ *}}0 simplify: folded

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@weak = weak constant i32 1
@maybe = extern_weak global i32
@text = constant [4 x i8] c"abc\00"
@local = thread_local global [2 x i32] zeroinitializer

define void @f(i32 %x, i1 %c, float %r, ptr %p, ptr %q) {
  %replaceable = load i32, ptr @weak
  %volatile = load volatile i8, ptr @text
  %absent = icmp eq ptr @maybe, null
  %not_builtin = call i64 @strlen(ptr @text) nobuiltin
  %may_be_poison = select i1 %c, i32 %x, i32 undef
  %frozen = freeze i32 %x
  %turns_minus_zero = fadd float %r, 0.0
  %equal = icmp eq ptr %p, %q
  %other_provenance = select i1 %equal, ptr %p, ptr %q
  %number = ptrtoint ptr %p to i64
  %round_trip = inttoptr i64 %number to ptr
  %of_this_thread = getelementptr i32, ptr @local, i64 1
  call void (...) @use(i32 %replaceable, i8 %volatile, i1 %absent, i64 %not_builtin, i32 %may_be_poison, i32 %frozen, float %turns_minus_zero, ptr %other_provenance, ptr %round_trip, ptr %of_this_thread)
  ret void
}

define i64 @freestanding() "no-builtins" {
  %length = call i64 @strlen(ptr @text)
  ret i64 %length
}

define float @flushes(float %r) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %x = fmul float %r, 1.0
  ret float %x
}

define i1 @may_be_at_zero() null_pointer_is_valid {
  %is_null = icmp eq ptr @text, null
  ret i1 %is_null
}

declare i64 @strlen(ptr)
declare void @use(...)

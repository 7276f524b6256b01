; RUN: passmill run %s --passes licm | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@global = global i32 0, align 4

; CHECK-LABEL: @nested(
; CHECK:       [[FIRST:preheader.*]]:
; CHECK-NEXT:  %early = load i32, ptr @global, align 4{{$}}
; CHECK-NEXT:  %product = mul i32 %early, %x
; CHECK-NEXT:  br label %outer
; CHECK:       outer:
; CHECK-NEXT:  %i = phi i32 [ %j, %latch ], [ 0, %[[FIRST]] ]
; CHECK-NEXT:  %certain = load i32, ptr %p, align 4, !noundef
; CHECK-NEXT:  %quotient = udiv i32 %certain, %i
; CHECK-NEXT:  %sum = add i32 %product, %quotient
; CHECK-NEXT:  br label %inner
define void @nested(ptr %p, ptr noalias %out, i32 %x, i1 %c) {
entry:
  br i1 %c, label %outer, label %exit
outer:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %certain = load i32, ptr %p, align 4, !noundef !{}
  %quotient = udiv i32 %certain, %i
  %more = load volatile i1, ptr %out
  br i1 %more, label %body, label %latch
body:
  %early = load i32, ptr @global, align 4, !noundef !{}
  %product = mul i32 %early, %x
  %sum = add i32 %product, %quotient
  store i32 %sum, ptr %out
  br label %inner
latch:
  %j = add i32 %i, 1
  br i1 %c, label %outer, label %exit
exit:
  ret void
}

; CHECK-LABEL: @measures_once(
; CHECK:       %length = call i64 @length(ptr %text)
; CHECK-NEXT:  br label %loop
define void @measures_once(ptr noalias %text, ptr %out) {
entry:
  br label %loop
loop:
  %length = call i64 @length(ptr %text)
  store i64 %length, ptr %out
  call void @unknown()
  br label %loop
}

declare i64 @length(ptr nocapture) nounwind willreturn memory(argmem: read)
declare void @unknown()

; RUN: passmill translate %s --to 14 | FileCheck %s --implicit-check-not=bitcast

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-DAG: %holder = type { i32, double*, i32 (float*)* }
; CHECK-DAG: [[NODE:%record.[0-9]+]] = type { i32, [4 x i8], [[NODE]]* }
%holder = type { i32, ptr, ptr }

; CHECK: @numbers = global [4 x double] zeroinitializer
; CHECK: @held = global %holder { i32 0, double* getelementptr ([4 x double], [4 x double]* @numbers, i64 0, i64 2), i32 (float*)* @round }
; CHECK: @head = global [[NODE]]* null
@numbers = global [4 x double] zeroinitializer
@held = global %holder { i32 0, ptr getelementptr (i8, ptr @numbers, i64 16), ptr @round }
@head = global ptr null

; CHECK: define i32 @round(float* %p)
; CHECK:   getelementptr inbounds float, float* %p, i64 -3
; CHECK:   getelementptr float, float* %before, i64 %i
define i32 @round(ptr %p) {
  %first = load float, ptr %p
  %i = fptosi float %first to i64
  %before = getelementptr inbounds i8, ptr %p, i64 -12
  %element = getelementptr [4 x i8], ptr %before, i64 %i
  %value = load float, ptr %element
  %result = fptosi float %value to i32
  ret i32 %result
}

; CHECK: define double @fields(%holder* %holder)
; CHECK:   getelementptr %holder, %holder* %second, i64 0, i32 1
define double @fields(ptr %holder) {
  %second = getelementptr %holder, ptr %holder, i64 1
  %field = getelementptr i8, ptr %second, i64 8
  %pointer = load ptr, ptr %field
  %value = load double, ptr %pointer
  ret double %value
}

; A struct that the module no longer has is made anew from its offsets.
; CHECK: define [[NODE]]* @find(i32 %key)
; CHECK:   %slot = alloca [[NODE]]*
; CHECK:   %link = getelementptr inbounds [[NODE]], [[NODE]]* %node, i64 0, i32 2
define ptr @find(i32 %key) {
entry:
  %slot = alloca ptr
  %first = load ptr, ptr @head
  br label %loop
loop:
  %node = phi ptr [ %first, %entry ], [ %next, %loop ]
  store ptr %node, ptr %slot
  %own = load i32, ptr %node
  %link = getelementptr inbounds i8, ptr %node, i64 8
  %next = load ptr, ptr %link
  %found = icmp eq i32 %own, %key
  br i1 %found, label %done, label %loop
done:
  ret ptr %node
}

; CHECK: define i32 @main(i32 %count, i8** %arguments)
define i32 @main(i32 %count, ptr %arguments) {
  ret i32 0
}

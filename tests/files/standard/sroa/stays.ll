; Each function is one rule away from being changed.
; RUN: passmill run %s --passes sroa --stats -o %t 2>&1 | FileCheck %s
; CHECK: {{^ *}}0 sroa: slots promoted

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i64 %i, ptr %out, i1 %flag) {
  %volatile = alloca i32
  store volatile i32 1, ptr %volatile
  %atomic = alloca i32
  store atomic i32 1, ptr %atomic seq_cst, align 4
  %escapes = alloca i32
  store ptr %escapes, ptr %out
  %indexed = alloca [4 x i32]
  %element = getelementptr i32, ptr %indexed, i64 %i
  store i32 1, ptr %element
  %short = alloca i16
  %beyond = load i32, ptr %short
  %error = alloca swifterror ptr
  store ptr null, ptr %error
  %cut_pointer = alloca ptr
  store ptr %out, ptr %cut_pointer
  %half = load i32, ptr %cut_pointer
  %bit = alloca i8
  store i1 %flag, ptr %bit
  %byte = load i8, ptr %bit
  ret i32 %beyond
}

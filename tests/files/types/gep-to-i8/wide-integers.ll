; RUN: passmill run %s --passes gep-to-i8 | FileCheck %s

; LLVM 14 puts the last field at 24, and LLVM 18, reading the same text, at 32.
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-linux-gnu"

define void @f(ptr %p) {
  ; CHECK: %moves = getelementptr { i64, [1 x i128], i64 }, ptr %p, i64 0, i32 2
  %moves = getelementptr { i64, [1 x i128], i64 }, ptr %p, i64 0, i32 2
  ; CHECK: %stays = getelementptr i8, ptr %p, i64 32
  %stays = getelementptr i128, ptr %p, i64 2
  ret void
}

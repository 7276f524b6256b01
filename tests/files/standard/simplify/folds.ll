; RUN: passmill run %s --passes simplify | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@table = constant [2 x { i8, i32 }] [{ i8, i32 } { i8 1, i32 2 }, { i8, i32 } { i8 3, i32 4 }]
@text = constant [4 x i8] c"abc\00"

; CHECK-LABEL: @f(
; CHECK-NEXT:  %low = and i32 %x, 15
; CHECK-NEXT:  [[SUM:%.*]] = add i32 %x, 3
; CHECK-NEXT:  call void (...) @use(i32 4, i64 3, i32 %low, i1 true, i1 %c, i32 %x, i1 false, float %r, i32 [[SUM]], i32 %y)
define void @f(i32 %x, i32 %y, i1 %c, float %r) {
  %slot = alloca i8
  %field = getelementptr { i8, i32 }, ptr @table, i64 1, i32 1
  %loaded = load i32, ptr %field
  %length = call i64 @strlen(ptr @text)
  %low = and i32 %x, 15
  %again = and i32 %low, 255
  %is_small = icmp ult i32 %again, 16
  %wide = zext i1 %c to i32
  %test = icmp ne i32 %wide, 0
  %sum = add i32 %y, %x
  %back = sub i32 %sum, %y
  %is_null = icmp eq ptr %slot, null
  %same = fadd float %r, -0.0
  %one = add nsw i32 %x, 1
  %three = add nsw i32 %one, 2
  %pair = insertvalue { i32, i32 } poison, i32 %y, 1
  %member = extractvalue { i32, i32 } %pair, 1
  call void (...) @use(i32 %loaded, i64 %length, i32 %again, i1 %is_small, i1 %test, i32 %back, i1 %is_null, float %same, i32 %three, i32 %member)
  ret void
}

declare i64 @strlen(ptr)
declare void @use(...)

; RUN: passmill run %s --passes inline --set inline.threshold=2 --set 'inline.callees=["named_*"]' | FileCheck %s

define i32 @small(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
define i32 @large(i32 %x) {
  %y = mul i32 %x, %x
  %z = mul i32 %y, %y
  ret i32 %z
}
define i32 @named_large(i32 %x) {
  %y = shl i32 %x, 1
  %z = shl i32 %y, 2
  ret i32 %z
}
define i32 @forced(i32 %x) alwaysinline {
  %y = xor i32 %x, 1
  %z = xor i32 %y, 2
  ret i32 %z
}
define i32 @never(i32 %x) noinline {
  ret i32 %x
}
define i32 @recursive(i32 %x) {
  %y = call i32 @recursive(i32 %x)
  ret i32 %y
}
define i32 @apply(ptr %f, i32 %x) {
  %y = call i32 %f(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: define i32 @caller(
; CHECK-NEXT:    [[A:%.*]] = add i32 %x, 1
; CHECK-NEXT:    %b = call i32 @large(i32 [[A]])
; CHECK-NEXT:    shl i32 %b, 1
; CHECK-NEXT:    shl
; CHECK-NEXT:    xor
; CHECK-NEXT:    xor
; CHECK-NEXT:    call i32 @never(
; CHECK-NEXT:    call i32 @recursive(
; CHECK-NEXT:    %g = call i32 @small(
; CHECK-NEXT:    [[H:%.*]] = add i32 %g, 1
; CHECK-NEXT:    ret i32 [[H]]
define i32 @caller(i32 %x) {
  %a = call i32 @small(i32 %x)
  %b = call i32 @large(i32 %a)
  %c = call i32 @named_large(i32 %b)
  %d = call i32 @forced(i32 %c)
  %e = call i32 @never(i32 %d)
  %f = call i32 @recursive(i32 %e)
  %g = call i32 @small(i32 %f) noinline
  %h = call i32 @apply(ptr @small, i32 %g)
  ret i32 %h
}

; CHECK-LABEL: define i32 @unoptimised(
; CHECK-NEXT:    call i32 @small(
; CHECK-NEXT:    xor
define i32 @unoptimised(i32 %x) noinline optnone {
  %a = call i32 @small(i32 %x)
  %b = call i32 @forced(i32 %a)
  ret i32 %b
}

define void @large_frame() {
  alloca i8, i64 1000000
  ret void
}
define void @large_copy(ptr byval([1000000 x i8]) %copy) {
  ret void
}

; CHECK-LABEL: define void @frugal(
; CHECK-NEXT:    call void @large_frame(
; CHECK-NEXT:    call void @large_copy(
define void @frugal(ptr %p) {
  call void @large_frame()
  call void @large_copy(ptr byval([1000000 x i8]) %p)
  ret void
}

; RUN: passmill run %s --passes hook-blocks | FileCheck %s
; RUN: passmill run %s --passes track-slots --functions two_slots | FileCheck %s --check-prefix TRACK

declare void @llvm.localescape(...)
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()

; A slot of unknown size is ordinary code.
; CHECK-LABEL: define void @slots(
; CHECK-NEXT: %fixed = alloca
; CHECK-NEXT: @llvm.localescape
; CHECK-NEXT: @hook
; CHECK-NEXT: %sized = alloca
define void @slots(i32 %n) {
  %fixed = alloca i32
  call void (...) @llvm.localescape(ptr %fixed)
  %sized = alloca i32, i32 %n
  ret void
}

; The hook comes before the store, and the escape before both.
; CHECK-LABEL: define void @late_escape(
; CHECK-NEXT: %a = alloca
; CHECK-NEXT: %b = alloca
; CHECK-NEXT: @llvm.localescape
; CHECK-NEXT: @hook
; CHECK-NEXT: store
define void @late_escape() {
  %a = alloca i32
  store i32 1, ptr %a
  %b = alloca i32
  call void (...) @llvm.localescape(ptr %a, ptr %b)
  ret void
}

; CHECK-LABEL: define void @tokens(
; CHECK: convergence.entry
; CHECK-NEXT: @hook
; CHECK: convergence.loop
; CHECK-NEXT: @hook
define void @tokens() convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %token) ]
  br label %loop
}

; Code from the start stays ahead of code beside a slot.
; TRACK-LABEL: define void @two_slots(
; TRACK-NEXT: %a = alloca
; TRACK-NEXT: %b = alloca
; TRACK-NEXT: freeze
; TRACK-NEXT: store {{.*}} %a
; TRACK-NEXT: store {{.*}} %b
define void @two_slots() {
  %a = alloca i32
  %b = alloca i32
  ret void
}

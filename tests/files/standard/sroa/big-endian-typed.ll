; RUN: passmill run %s --llvm 9 --passes sroa,dce | FileCheck %s

target datalayout = "E-m:e-p:32:32-i64:64-n32"
target triple = "powerpc-unknown-linux-gnu"

; CHECK-LABEL: @first_half(
; CHECK-NEXT:  [[HIGH:%.*]] = lshr i32 %x, 16
; CHECK-NEXT:  [[HALF:%.*]] = trunc i32 [[HIGH]] to i16
; CHECK-NEXT:  ret i16 [[HALF]]
define i16 @first_half(i32 %x) {
  %slot = alloca i32
  store i32 %x, i32* %slot
  %half = bitcast i32* %slot to i16*
  %y = load i16, i16* %half
  ret i16 %y
}

; CHECK-LABEL: @no_poison_yet(
; CHECK:       ret i32 undef
define i32 @no_poison_yet() {
  %slot = alloca i32
  ret i32 0
unreached:
  %x = load i32, i32* %slot
  ret i32 %x
}

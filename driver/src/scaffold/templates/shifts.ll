; RUN: passmill run %s --passes {{name}} | FileCheck %s

; CHECK-LABEL: @by_eight(
; CHECK-NEXT: [[SHIFT:%.*]] = shl i32 %x, 3
; CHECK-NEXT: ret i32 [[SHIFT]]
define i32 @by_eight(i32 %x) {
  %product = mul i32 %x, 8
  ret i32 %product
}

; CHECK-LABEL: @by_seven(
; CHECK-NEXT: %product = mul i32 %x, 7
define i32 @by_seven(i32 %x) {
  %product = mul i32 %x, 7
  ret i32 %product
}

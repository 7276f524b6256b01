; RUN: passmill run %s --passes scale | FileCheck %s

; CHECK:      [[SCALED:%.*]] = mul i32 %x, 8
; CHECK-NEXT: [[SUM:%.*]] = add i32 [[SCALED]], %y
; CHECK-NEXT: %shared = shl i32 [[SUM]], 1
; CHECK-NEXT: %twice = add i32 %shared, %shared
; CHECK-NEXT: ret i32 %twice
define i32 @f(i32 %x, i32 %y) {
  %shifted = shl i32 %x, 3
  %sum = add i32 %y, %shifted
  %idle = shl i32 %sum, 0
  %same = add i32 %idle, 0
  %shared = shl i32 %same, 1
  %twice = add i32 %shared, %shared
  ret i32 %twice
}

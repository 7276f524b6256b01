; RUN: passmill run %s --passes print-facts -o %t 2>&1 | FileCheck %s

define void @f(i8 %x, i32 range(i32 -2, 3) %small) {
  ; CHECK: %wide: zeros ff00, ones 0, 0..=255, 0..=255.
  %wide = zext i8 %x to i16
  %even = shl i16 %wide, 2
  ; CHECK: %odd: zeros f802, ones 1, 5..=1025, 5..=1025.
  %odd = add i16 %even, 5
  ; CHECK: %scaled: zeros 0, ones 0, 0..=4294967295, -6..=6.
  %scaled = mul i32 %small, 3
  ret void
}

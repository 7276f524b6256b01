; RUN: passmill run %s --passes opcode-counter --set opcode-counter.top=2 -o %t 2>&1 | FileCheck %s

; CHECK: 2 ADD
; CHECK-NEXT: 1 RET
; CHECK-NOT: MUL
define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %b = mul i32 %a, %a
  %c = add i32 %b, 1
  ret i32 %c
}

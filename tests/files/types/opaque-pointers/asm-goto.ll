; RUN: passmill run %s --passes opaque-pointers | FileCheck %s

; CHECK: callbr i32 asm "jmp ${2:l}", "=r,r,!X,*m,~{flags}"(i32 %x, ptr elementtype(i32) %p)
; CHECK-NEXT: to label %next [label %taken]
define i32 @f(i32 %x, i32* %p) {
  %r = callbr i32 asm "jmp ${2:l}", "=r,r,X,*m,~{flags}"(i32 %x, i8* blockaddress(@f, %taken), i32* %p)
          to label %next [label %taken]
next:
  ret i32 %r
taken:
  ret i32 0
}

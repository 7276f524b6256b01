; RUN: passmill translate %s --to 14 | FileCheck %s --check-prefix=FOURTEEN
; RUN: passmill translate %s --to 11 | FileCheck %s --check-prefix=ELEVEN
; RUN: passmill translate %s --to 14 | passmill translate - --to 22 | FileCheck %s --check-prefix=BACK

; FOURTEEN: asm "add $$2, $1; jmp ${2:l}", "=r,0,i,~{flags}"(i32 %x, i8* blockaddress(@f, %taken))
; ELEVEN:   asm "add $$2, $2; jmp ${1:l}", "=r,i,0,~{flags}"(i8* blockaddress(@f, %taken), i32 %x)
; BACK:     asm "add $$2, $1; jmp ${2:l}", "=r,0,!i,~{flags}"(i32 %x)
define i32 @f(i32 %x, ptr %unused) {
  %r = callbr i32 asm "add $$2, $1; jmp ${2:l}", "=r,0,!i,~{flags}"(i32 %x)
          to label %next [label %taken]
next:
  ret i32 %r
taken:
  ret i32 0
}

; RUN: passmill run %s --passes negate --llvm 7 | FileCheck %s --check-prefix=SEVEN
; RUN: passmill run %s --passes negate --llvm 8 | FileCheck %s

; CHECK-COUNT-5: = fneg
; SEVEN:      fsub float -0.000000e+00, %a
; SEVEN-NEXT: fsub <2 x half> <half 0xH8000, half 0xH8000>, %b
; SEVEN-NEXT: fsub x86_fp80 0xK80000000000000000000, %c
; SEVEN-NEXT: fsub fp128 0xL00000000000000008000000000000000, %d
; SEVEN-NEXT: fsub ppc_fp128 0xM80000000000000000000000000000000, %e
define void @f(float %a, <2 x half> %b, x86_fp80 %c, fp128 %d, ppc_fp128 %e, i8* %typed) {
  ret void
}

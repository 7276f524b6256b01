; RUN: passmill run %s --passes widen-half | FileCheck %s

; CHECK-LABEL: define float @mix(float %x, <2 x float> %v)
; CHECK-NEXT: fmul float %x, 1.5
; CHECK-NEXT: fadd float %a, 0x3E70000000000000
; CHECK-NEXT: fsub float %b, 0xFFF0000000000000
; CHECK-NEXT: fadd <2 x float> %v, <float -0.0{{.*}}, float 6.5504{{0*}}e+04>
; CHECK-NEXT: %e = call float @llvm.fabs.f32(float %c)
; CHECK-NEXT: ret float %e
define float @mix(half nofpclass(norm) %x, <2 x half> %v) {
  %a = fmul half %x, 0xH3E00
  %b = fadd half %a, 0xH0001
  %c = fsub half %b, 0xHFC00
  %d = fadd <2 x half> %v, <half 0xH8000, half 0xH7BFF>
  %e = call half @llvm.fabs.f16(half %c)
  %f = fpext half %e to float
  ret float %f
}

declare half @llvm.fabs.f16(half)

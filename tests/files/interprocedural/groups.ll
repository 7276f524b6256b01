; RUN: passmill run %s --passes groups -o %t 2>&1 | FileCheck %s --match-full-lines

; CHECK:      [@leaf]
; CHECK-NEXT: [@itself] recursive
; CHECK-NEXT: [@even, @odd] recursive
; CHECK-NEXT: [@top]
declare void @outside()
define void @top() {
  call void @leaf()
  call void @even()
  ret void
}
define void @even() {
  call void @odd()
  ret void
}
define void @odd() {
  call void @even()
  call void @itself()
  ret void
}
define void @itself() {
  call void @itself()
  call void @leaf()
  ret void
}
define void @leaf() {
  call void @outside()
  ret void
}

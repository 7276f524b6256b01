; RUN: passmill run %s --passes expand-at-end | FileCheck %s

; CHECK: mul i32 %n, %n
; CHECK-NEXT: musttail call
; CHECK-NEXT: ret
define i32 @again(i32 %n, ptr %f) {
  %r = musttail call i32 %f(i32 %n, ptr %f)
  ret i32 %r
}

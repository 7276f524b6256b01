; RUN: passmill run %s --passes foreach-expand | FileCheck %s --implicit-check-not=.expand

; A graphics root, a declaration and a name with no function are all left alone.

; CHECK: define i32 @root(
define i32 @root() {
  ret i32 0
}

declare i32 @elsewhere(i32)

!\23rs_export_foreach_name = !{!0, !1, !2}
!\23rs_export_foreach = !{!3, !4, !4}
!0 = !{!"root"}
!1 = !{!"elsewhere"}
!2 = !{!"absent"}
!3 = !{!"0"}
!4 = !{!"35"}

; RUN: not passmill run %s --passes foreach-expand 2>&1 | FileCheck %s --implicit-check-not=define

; CHECK: kernel `second`: its signature `0x23` is no number

define i32 @first(i32 %in) {
  ret i32 %in
}

define i32 @second(i32 %in) {
  ret i32 %in
}

!\23rs_export_foreach_name = !{!0, !1}
!\23rs_export_foreach = !{!2, !3}
!0 = !{!"first"}
!1 = !{!"second"}
!2 = !{!"35"}
!3 = !{!"0x23"}

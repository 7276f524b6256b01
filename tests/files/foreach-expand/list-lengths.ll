; RUN: not passmill run %s --passes foreach-expand 2>&1 | FileCheck %s --implicit-check-not=define

; CHECK: kernel `second`: the metadata lists 2 names and 1 signatures

define i32 @first(i32 %in) {
  ret i32 %in
}

define i32 @second(i32 %in) {
  ret i32 %in
}

!\23rs_export_foreach_name = !{!0, !1}
!\23rs_export_foreach = !{!2}
!0 = !{!"first"}
!1 = !{!"second"}
!2 = !{!"35"}

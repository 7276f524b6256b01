; RUN: passmill run %s --passes foreach-expand | FileCheck %s --check-prefix=UNDER-C
; RUN: passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "old", signature = ["out"] }]' \
; RUN:   | FileCheck %s --check-prefix=APART
; RUN: passmill run %s --passes foreach-expand \
; RUN:   --set 'foreach-expand.kernels=[{ name = "root", signature = ["kernel", "out"] }]' \
; RUN:   | FileCheck %s --check-prefixes=UNDER-C,APART

; UNDER-C-DAG: [[NODE:![0-9]+]] = !{!"RenderScript TBAA", [[C:![0-9]+]], i64 0}
; UNDER-C-DAG: [[C]] = !{!"Simple C/C++ TBAA"}
; UNDER-C-DAG: !{!"pointer", [[NODE]], i64 0}
; UNDER-C-DAG: !{!"allocation", [[NODE]], i64 0}
; APART-DAG: = !{!"RenderScript TBAA"}

declare void @_Z14rsGetElementAt13rs_allocationj()
declare void @_Z14rsGetElementAt13rs_allocationjj()
declare void @_Z14rsGetElementAt13rs_allocationjjj()
declare void @_Z14rsSetElementAt13rs_allocationPvj()
declare void @_Z14rsSetElementAt13rs_allocationPvjj()
declare void @_Z14rsSetElementAt13rs_allocationPvjjj()
declare void @_Z25rsGetElementAtYuv_uchar_Y13rs_allocationjj()
declare void @_Z25rsGetElementAtYuv_uchar_U13rs_allocationjj()
declare void @_Z25rsGetElementAtYuv_uchar_V13rs_allocationjj()

define i8 @copy(i8 signext %in) {
  ret i8 %in
}

; An old-style kernel sets every kernel's tags apart.
define void @old(ptr %out) {
  ret void
}

; One that writes its output itself sets only its own apart.
define void @root(ptr %out) {
  ret void
}

!\23rs_export_foreach_name = !{!0}
!\23rs_export_foreach = !{!1}
!0 = !{!"copy"}
!1 = !{!"35"}

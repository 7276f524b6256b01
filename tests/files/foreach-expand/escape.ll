; RUN: passmill run %s --passes foreach-expand | FileCheck %s --implicit-check-not='Simple C'

; CHECK: = !{!"RenderScript TBAA"}

declare void @_Z14rsGetElementAt13rs_allocationj()
declare void @_Z14rsGetElementAt13rs_allocationjj()
declare void @_Z14rsGetElementAt13rs_allocationjjj()
declare void @_Z14rsSetElementAt13rs_allocationPvj()
declare void @_Z14rsSetElementAt13rs_allocationPvjj()
declare void @_Z14rsSetElementAt13rs_allocationPvjjj()
declare void @_Z25rsGetElementAtYuv_uchar_Y13rs_allocationjj()
declare void @_Z25rsGetElementAtYuv_uchar_U13rs_allocationjj()
declare void @_Z25rsGetElementAtYuv_uchar_V13rs_allocationjj()

define i8 @root(i8 signext %in) {
  call void @_Z14rsGetElementAt13rs_allocationjj()
  ret i8 %in
}

!\23rs_export_foreach = !{!0}
!0 = !{!"35"}

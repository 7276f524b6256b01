; RUN: passmill run %s --passes import 2>&1 | FileCheck %s

; CHECK: warning: {{.*}}give `@other_type` different types
; CHECK-NOT: warning

; CHECK-DAG: @variable.{{[0-9]+}} = internal global i32 0
; CHECK-DAG: @variable = external global i32
; CHECK-DAG: define internal void @asked_for()
; CHECK-DAG: define internal void @added()
; CHECK-DAG: define internal void @unknown.{{[0-9]+}}()
; CHECK-DAG: declare void @unknown()
@variable = internal global i32 0

declare void @other_type(ptr)

define internal void @asked_for() {
  ret void
}

define internal void @unknown() {
  ret void
}

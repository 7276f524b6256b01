; The strongest definition in the libraries that are used counts, whichever comes first.
; RUN: passmill link --only-needed %s %S/defaults.library %S/overrides.library | FileCheck %s
; RUN: passmill run %s --passes link --set 'link.libraries=["%S/overrides.library", "%S/defaults.library"]' \
; RUN:   | FileCheck %s

; CHECK-DAG: @tentative = global i32 5
; CHECK-DAG: define i32 @hook(
; CHECK-DAG: define void @copy(
declare i32 @uses_hook()
declare void @other()
define available_externally void @copy() {
  ret void
}

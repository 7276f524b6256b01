; RUN: passmill run %s --passes foreach-expand 2>&1 | FileCheck %s --implicit-check-not=.expand

; CHECK: no kernel is expanded: the module has a triple and no data layout
target triple = "x86_64-linux-gnu"

define void @root(ptr %in) {
  ret void
}

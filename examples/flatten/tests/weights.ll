; RUN: passmill run %s --passes flatten | FileCheck %s

; CHECK: select i1 {{.*}}, !prof [[WEIGHTS:![0-9]+]]
; CHECK: [[WEIGHTS]] = !{!"branch_weights", i32 -1, i32 3}
define void @likely(i1 %c) {
  br i1 %c, label %often, label %seldom, !prof !0
often:
  ret void
seldom:
  ret void
}

!0 = !{!"branch_weights", !"expected", i32 -1, i32 3}

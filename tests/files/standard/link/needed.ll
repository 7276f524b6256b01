; Each library needs the other, and the first has one counter for both of its functions.
; RUN: passmill link --only-needed %s %S/first.library %S/second.library | FileCheck %s --implicit-check-not=unused
; RUN: passmill link %S/first.library --emit bc -o %t
; RUN: passmill run %s --passes link,link --set 'link.libraries=["%S/second.library", "%t"]' \
; RUN:   | FileCheck %s --implicit-check-not=unused
; RUN: not passmill run %s --passes link --set 'link.libraries=["%S/absent"]' 2>&1 | FileCheck %s --check-prefix=ABSENT
; RUN: not passmill link %s %S/narrow.library 2>&1 | FileCheck %s --check-prefix=LAYOUT
; RUN: not passmill link %s %S/flag.library 2>&1 | FileCheck %s --check-prefix=FLAG

; ABSENT: cannot read {{.*}}absent
; LAYOUT: narrow.library: error: its data layout arranges `{ i8, i64 }` otherwise
; FLAG: flag.library: error: its module flag "wchar_size" has another value

target datalayout = "e-i64:64"

; CHECK-NOT: @counter.
; CHECK:     @counter = internal global
; CHECK-NOT: @counter.
; CHECK-DAG: define void @wanted(
; CHECK-DAG: define weak void @own(
; CHECK-DAG: define void @helper(
; CHECK-DAG: define void @back(
; CHECK-DAG: declare void @nowhere(
declare void @wanted()
define weak void @own() {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}

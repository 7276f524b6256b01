; RUN: passmill run %s --passes foreach-expand --set 'foreach-expand.abi="driver-info"' | FileCheck %s
; RUN: passmill run %s --passes foreach-expand -o /dev/null 2>&1 | FileCheck %s --check-prefix=STUB

; STUB: reductions are left alone

; CHECK: define internal void @add(
define internal void @add(ptr %total, i32 %in) {
  ret void
}

; CHECK: define void @start(
define internal void @start(ptr %total) {
  ret void
}

; CHECK: define void @convert(
define internal void @convert(ptr %result, ptr %total) {
  ret void
}

; CHECK: define internal i1 @halt(
define internal i1 @halt(ptr %total) {
  ret i1 false
}

; CHECK: define void @add.expand(ptr %p, i32 %x1, i32 %x2, ptr %accumulator)
; CHECK-NOT: define {{.*}}.expand
; CHECK: define void @add.combiner(ptr %accumulator, ptr %other)
; CHECK: %input = load i32, ptr %other
; CHECK-NEXT: call void @add(ptr %accumulator, i32 %input)
; CHECK-NOT: define

!\23rs_export_reduce = !{!0, !2}
!0 = !{!"sum", !"4", !1}
!1 = !{!"add", !"1"}
!2 = !{!"converted_sum", !"4", !1, !"start", null, !"convert", !"halt"}

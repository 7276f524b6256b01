; RUN: passmill link %s %S/all.library | FileCheck %s --implicit-check-not=unused
; RUN: passmill run %s --passes link --set 'link.libraries=["%S/all.library"]' --set link.only-needed=false \
; RUN:   | FileCheck %s --implicit-check-not=unused
; RUN: not passmill link %s %s 2>&1 | FileCheck %s --check-prefix=TWICE

; CHECK: target triple = "x86_64-unknown-linux-gnu"
; TWICE: all.ll: error: `@labels` is defined both

$once = comdat any
$biggest = comdat largest

; The library's constructor for @once goes with its copy of that.
; CHECK-DAG: @llvm.global_ctors = appending global [2 x {{.*}} ptr @strong, ptr @once }, {{.*}} ptr @start, ptr null }]
; CHECK-DAG: @once = linkonce_odr global i32 1, comdat
; CHECK-DAG: @biggest = linkonce_odr global i64 2, comdat
; CHECK-DAG: @common = common global i64 0, align 16
; CHECK-DAG: @table = hidden constant [2 x i8]
; CHECK-DAG: @clash.1 = internal global i8 1
; CHECK-DAG: @clash = global i8 2
; CHECK-DAG: @labels = global ptr inttoptr (i32 1 to ptr)
; CHECK-DAG: @aliased = alias i32 (), ptr @strong.[[COPY:[0-9]+]]
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @strong, ptr @once }]
@once = linkonce_odr global i32 1, comdat
@biggest = linkonce_odr global i32 1, comdat
@common = common global i32 0, align 16
@table = external hidden global [0 x i8]
@clash = internal global i8 1
@labels = global ptr blockaddress(@weak, %label)

declare i32 @aliased()

; CHECK:      define i32 @strong(
; CHECK-NEXT:   ret i32 1
; CHECK:      define i32 @weak(
; CHECK-NEXT:   ret i32 2
; CHECK:      define internal void @start(
; CHECK:      define internal i32 @strong.[[COPY]](
; CHECK-NEXT:   ret i32 2
define i32 @strong() {
  ret i32 1
}
define weak i32 @weak() {
  br label %label
label:
  ret i32 1
}

; CHECK-DAG: !{i32 7, !"most", i32 5}
; CHECK-DAG: !{i32 8, !"least", i32 1}
; CHECK-DAG: !{i32 8, !"only here", i32 0}
; CHECK-DAG: !{i32 1, !"only there", i32 1}
; CHECK-DAG: !{i32 4, !"overridden", i32 2}
; CHECK-DAG: !{!"a", !"b"}
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 7, !"most", i32 4}
!1 = !{i32 8, !"least", i32 2}
!2 = !{i32 8, !"only here", i32 1}
!3 = !{i32 1, !"overridden", i32 1}
!4 = !{i32 6, !"list", !{!"a"}}

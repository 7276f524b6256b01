; RUN: passmill run %s --passes allow-effects | FileCheck %s

@other_name = alias i32 (), ptr @counted

; CHECK: define i32 @counted() [[UNWIND:#[0-9]+]] {
define i32 @counted() nounwind willreturn speculatable memory(none) {
  ret i32 1
}

; CHECK: define i32 @caller() {
; CHECK-NEXT: call i32 @other_name(){{$}}
define i32 @caller() nosync memory(read) {
  %one = call i32 @other_name() memory(none)
  ret i32 %one
}

; CHECK: define i32 @outer() {
define i32 @outer() memory(read) {
  %one = call i32 @caller()
  ret i32 %one
}

; Taking the address is no call.
; CHECK: define ptr @bystander() [[PURE:#[0-9]+]] {
define ptr @bystander() memory(none) {
  ret ptr @counted
}

; CHECK-DAG: attributes [[UNWIND]] = { nounwind }
; CHECK-DAG: attributes [[PURE]] = { memory(none) }

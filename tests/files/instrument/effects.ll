; RUN: passmill run %s --passes hook-compares | FileCheck %s

@other_name = alias i1 (ptr), ptr @hooked
declare i32 @personality(...)

; The hook may read the argument, keep it, and throw.
; CHECK: define i1 @hooked(ptr noundef %p) {
define i1 @hooked(ptr noundef nocapture readnone %p) nounwind willreturn memory(none) {
  %null = icmp eq ptr %p, null
  ret i1 %null
}

; CHECK: define i1 @caller(ptr %p) {
; CHECK-NEXT: call i1 @other_name(ptr %p){{$}}
define i1 @caller(ptr nocapture %p) nounwind memory(none) {
  %null = call i1 @other_name(ptr nocapture %p) nounwind memory(none)
  ret i1 %null
}

; CHECK: define i1 @outer() personality
define i1 @outer() memory(none) personality ptr @personality {
  %null = call i1 @caller(ptr null)
  ret i1 %null
}

; A virtual function that is declared pure may be the hooked one.
; CHECK: define i1 @indirect(ptr %f) {
; CHECK-NEXT: call i1 %f(ptr null){{$}}
define i1 @indirect(ptr %f) memory(read) {
  %null = call i1 %f(ptr null) memory(read)
  ret i1 %null
}

; CHECK: define ptr @bystander() [[PURE:#[0-9]+]] {
; CHECK: attributes [[PURE]] = { nounwind memory(none) }
define ptr @bystander() nounwind memory(none) {
  ret ptr @hooked
}

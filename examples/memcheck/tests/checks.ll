; RUN: passmill run %s --passes memcheck | FileCheck %s

; CHECK: $memcheck.constructor = comdat any
; CHECK: @.str = private unnamed_addr constant [5 x i8] c"copy\00"
; CHECK-NOT: c"copy\00"
; CHECK: @llvm.global_ctors = {{.*}} { i32 1, ptr @memcheck.constructor, ptr @memcheck.constructor }

; CHECK-LABEL: define void @copy(
; CHECK: [[BAD:%.*]] = call i1 @memcheck_is_unused(ptr %from, i64 4)
; CHECK-NEXT: br i1 [[BAD]], {{.*}}, !prof [[RARELY:![0-9]+]]
; CHECK: call void @memcheck_fail(ptr %from, i64 4, i1 false, ptr @.str)
; CHECK: call void @memcheck_fail(ptr %to, i64 4, i1 true, ptr @.str)
define void @copy(ptr %to, ptr %from) {
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: define i32 @slots(
; CHECK-NOT: br
; CHECK: store i32 1, ptr %slot
; CHECK-NEXT: %item = getelementptr i32
; CHECK: icmp ugt i64 {{.*}}, 16
define i32 @slots(i64 %index) {
  %slot = alloca [4 x i32]
  store i32 1, ptr %slot
  %item = getelementptr inbounds i32, ptr %slot, i64 %index
  %value = load i32, ptr %item
  ret i32 %value
}

; CHECK-LABEL: define void @opted_out(
; CHECK-NOT: memcheck
; CHECK: declare zeroext i1 @memcheck_is_unused(ptr, i64)
define void @opted_out(ptr %p) disable_sanitizer_instrumentation {
  store i32 1, ptr %p
  ret void
}

define void @checked_by_another(ptr %p, ptr swifterror %error) {
  store i32 1, ptr %p, !nosanitize !0
  store ptr null, ptr %error
  ret void
}

; CHECK-DAG: [[RARELY]] = !{!"branch_weights", i32 1, i32 1048576}
; CHECK-DAG: !{i32 1, !"memcheck", i32 1}
!0 = !{}

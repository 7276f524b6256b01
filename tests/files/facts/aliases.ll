; RUN: passmill run %s --passes print-facts -o %t 2>&1 | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@a = global [4 x i32] zeroinitializer
@b = external global i32
@other_name = alias i32, ptr @a

define void @offsets(ptr %p, i64 %i, i64 %j, i8 %small) {
  %at = getelementptr inbounds { i32, i32, i32 }, ptr %p, i64 %i, i32 1
  %first = load i32, ptr %at
  %row = getelementptr [12 x i8], ptr %p, i64 %i
  %bytes = getelementptr i8, ptr %row, i64 4
  ; CHECK: @offsets %spelt_otherwise: same.
  %spelt_otherwise = load float, ptr %bytes
  %half = getelementptr i8, ptr %at, i64 -1
  ; CHECK: %straddles: may alias.
  %straddles = load i16, ptr %half
  %field = getelementptr inbounds { i32, i32, i32 }, ptr %p, i64 %j, i32 2
  ; CHECK: %other_field: apart.
  %other_field = load i32, ptr %field
  %wrapping = getelementptr { i32, i32, i32 }, ptr %p, i64 %j, i32 2
  ; CHECK: %may_wrap: may alias.
  %may_wrap = load i32, ptr %wrapping
  %index = zext i8 %small to i64
  %after = getelementptr [300 x i32], ptr %at, i64 1, i64 %index
  ; CHECK: %in_range: apart.
  %in_range = load i32, ptr %after
  ret void
}

define void @objects(ptr %p, ptr noalias %own, i1 %c) {
  %slot = alloca i32
  %known = alloca i32
  store ptr %known, ptr %p
  %first = load i32, ptr @a
  ; CHECK: @objects %variable: apart.
  %variable = load i32, ptr @b
  ; CHECK: %alias: may alias.
  %alias = load i32, ptr @other_name
  ; CHECK: %argument: may alias.
  %argument = load i32, ptr %p
  ; CHECK: %too_large: apart.
  %too_large = load <8 x i32>, ptr %p
  %either = select i1 %c, ptr %own, ptr %known
  ; CHECK: %chosen: apart.
  %chosen = load i32, ptr %either
  store i32 5, ptr %slot
  call void @unknown()
  ; CHECK: %local: apart, private, sees 5.
  %local = load i32, ptr %slot
  ret void
}

define void @tags(ptr %p, ptr %q) {
  %first = load i32, ptr %p, !tbaa !5, !alias.scope !{!9}
  ; CHECK: @tags %other_type: apart.
  %other_type = load float, ptr %q, !tbaa !{!3, !3, i64 0}
  ; CHECK: %other_member: apart.
  %other_member = load i32, ptr %q, !tbaa !{!4, !2, i64 4}
  ; CHECK: %any_int: may alias.
  %any_int = load i32, ptr %q, !tbaa !{!2, !2, i64 0}
  ; CHECK: %character: may alias.
  %character = load i8, ptr %q, !tbaa !{!1, !1, i64 0}
  ; CHECK: %punned: same.
  %punned = load float, ptr %p, !tbaa !{!3, !3, i64 0}
  ; CHECK: %out_of_scope: apart.
  %out_of_scope = load i32, ptr %q, !noalias !{!9}
  ret void
}

define void @calls(ptr %p) {
  %first = load i32, ptr @a
  ; CHECK: @calls %reader: strlen, reads true, writes false.
  %reader = call i64 @strlen(ptr %p)
  ; CHECK: %elsewhere: strlen, reads false, writes false.
  %elsewhere = call i64 @strlen(ptr @b)
  ; CHECK: %not_builtin: reads true, writes true.
  %not_builtin = call i64 @strlen(ptr @b) nobuiltin
  ; CHECK: %other_signature: reads true, writes true.
  %other_signature = call i32 @strcmp(ptr @b)
  ret void
}

declare void @unknown()
declare i64 @strlen(ptr)
declare i32 @strcmp(ptr)

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!4, !2, i64 0}
!8 = distinct !{!8}
!9 = distinct !{!9, !8}

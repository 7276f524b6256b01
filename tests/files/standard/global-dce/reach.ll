; RUN: passmill run %s --passes global-dce | FileCheck %s --implicit-check-not=dead

$group = comdat any
$dead_group = comdat any

; CHECK: $group = comdat any
; CHECK: @table = internal constant
; CHECK: @sibling = linkonce_odr global
; CHECK: @tied = internal global
; CHECK: @alias = alias
; CHECK: @in_group = linkonce_odr alias
@table = internal constant [1 x ptr] [ptr blockaddress(@labelled, %label)], !associated !0
@sibling = linkonce_odr global i8 0, comdat($group)
@tied = internal global i8 0
@dead_table = private constant ptr @dead_one
@alias = alias void (), ptr @aliased
@in_group = linkonce_odr alias i8, getelementptr (i8, ptr @sibling, i64 1)
@dead_alias = internal alias void (), ptr @aliased

; CHECK: declare i32 @personality(
; CHECK: define internal void @aliased(
; CHECK: define internal void @labelled(
; CHECK: define linkonce_odr void @group(
; CHECK: define weak ptr @root(
declare i32 @personality(...)
declare void @dead_declaration()
define internal void @aliased() { ret void }
define internal void @labelled() {
  br label %label
label:
  ret void
}
define linkonce_odr void @group() comdat { ret void }
define weak ptr @root() personality ptr @personality {
  call void @group()
  ret ptr getelementptr (i8, ptr @table, i64 1)
}
define linkonce_odr void @dead_one() comdat($dead_group) {
  call void @dead_two(ptr @dead_table)
  ret void
}
define internal void @dead_two(ptr %p) {
  call void @dead_one()
  call void @dead_declaration()
  ret void
}

; CHECK: = !{null}
!mentions = !{!1}
!0 = !{ptr @tied}
!1 = !{ptr @dead_two}

; RUN: passmill run %s --passes swap | FileCheck %s

; CHECK: @left = global i32 1
; CHECK: @table = global [3 x ptr] [ptr @right, ptr @left, ptr getelementptr (i8, ptr @right, i64 1)]
; CHECK: @right = external global i32
@left = global i32 1
@table = global [3 x ptr] [ptr @left, ptr @right, ptr getelementptr (i8, ptr @left, i64 1)]
@right = external global i32

; CHECK: store ptr @right, ptr @left
define void @f() {
  store ptr @left, ptr @right
  ret void
}

; RUN: passmill run %s --passes gep-to-i8 | FileCheck %s
; RUN: passmill run %s --passes gep-to-i8 --remarks 2>&1 | FileCheck %s --check-prefix=REMARK

target datalayout = "e-i64:64"

@table = global [8 x i32] zeroinitializer

; CHECK: @nested = global { ptr, i64 } { ptr @table, i64 ptrtoint (ptr getelementptr (i8, ptr @table, i64 8) to i64) }
@nested = global { ptr, i64 } { ptr getelementptr ([8 x i32], ptr @table, i64 0, i64 0), i64 ptrtoint (ptr getelementptr (i32, ptr @table, i64 2) to i64) }

; CHECK: @bounded = global ptr getelementptr inbounds inrange(-4, 8) (i8, ptr @table, i64 4)
@bounded = global ptr getelementptr inbounds inrange(-4, 8) ([8 x i32], ptr @table, i64 0, i64 1)

; CHECK: @symbolic = global ptr getelementptr (i32, ptr null, i64 ptrtoint (ptr @table to i64))
; REMARK: left the constant {{.*}}: its offset is known only when the program is linked or run
@symbolic = global ptr getelementptr (i32, ptr null, i64 ptrtoint (ptr @table to i64))

; CHECK: @last = alias i32, {{(ptr )?}}getelementptr (i8, ptr @table, i64 28)
@last = alias i32, getelementptr ([8 x i32], ptr @table, i64 0, i64 7)

; CHECK-LABEL: @operand(
; CHECK-NEXT:    load i32, ptr getelementptr inbounds (i8, ptr @table, i64 12)
define i32 @operand() {
  %x = load i32, ptr getelementptr inbounds ([8 x i32], ptr @table, i64 0, i64 3)
  ret i32 %x
}

; A hook gets its attributes wherever it is declared, and a user's `static` is not taken for one.
; RUN: passmill run %s --passes call-hooks | FileCheck %s
; RUN: passmill run %s --passes call-hooks-of-module | FileCheck %s

; CHECK: $[[STATIC:static\.[0-9]+]] = comdat any
$static = comdat any

; CHECK-DAG: @[[OURS:counter\.[0-9]+]] = internal global i8 0
; CHECK-DAG: @counter = external global i32
@counter = internal global i8 0

; CHECK: declare void @declared(i8 zeroext) #[[BOTH:[0-9]+]]
declare void @declared(i8) cold

; CHECK: define void @defined(i8 %x) {
define void @defined(i8 %x) {
  ret void
}

; CHECK: define void @user() {
; CHECK-NEXT: call i8 @[[STATIC]]()
; CHECK-NEXT: call void @absent(i8 0)
; CHECK-NEXT: call void @declared(i8 0)
; CHECK-NEXT: call void @defined(i8 0)
; CHECK-NEXT: call void @static(i8 0)
; CHECK-NEXT: store i32 0, ptr @counter
define void @user() {
  call i8 @static()
  ret void
}

; CHECK: define internal i8 @[[STATIC]]() {{.*}}comdat {
; CHECK-NEXT: load i8, ptr @[[OURS]]
; CHECK: call void @static(i8 0)
define internal i8 @static() comdat {
  %value = load i8, ptr @counter
  ret i8 %value
}

; CHECK: declare void @absent(i8 zeroext) #[[ONE:[0-9]+]]
; CHECK: declare void @static(i8 zeroext) #[[ONE]]
; CHECK-NOT: declare
; CHECK-DAG: attributes #[[BOTH]] = { cold nounwind }
; CHECK-DAG: attributes #[[ONE]] = { nounwind }

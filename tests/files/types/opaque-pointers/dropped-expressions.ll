; An expression becomes instructions only if the LLVM that reads the output lacks it.
; RUN: passmill run %s --passes opaque-pointers | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: passmill run %s --passes opaque-pointers --llvm 22 | FileCheck %s --check-prefixes=CHECK,NEW

@g = global i32 0

; CHECK-LABEL: @gone_in_15(
; CHECK-NEXT:    %1 = ptrtoint ptr @g to i64
; CHECK-NEXT:    %2 = urem i64 %1, 3
; CHECK-NEXT:    ret i64 %2
define i64 @gone_in_15() {
  ret i64 urem (i64 ptrtoint (i32* @g to i64), i64 3)
}

; CHECK-LABEL: @gone_in_19(
; OLD-NEXT:      ret i1 icmp ult (ptr @g, ptr @gone_in_15)
; NEW-NEXT:      %1 = icmp ult ptr @g, @gone_in_15
define i1 @gone_in_19() {
  ret i1 icmp ult (i32* @g, i32* bitcast (i64 ()* @gone_in_15 to i32*))
}

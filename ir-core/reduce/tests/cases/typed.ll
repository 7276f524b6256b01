; LLVM 8
; KEEP %outer* nonnull
; KEEP @callee, !"kernel"
; KEEP @pointer = global
; KEEP @callee to
%inner = type { i32, %inner* }
%outer = type { %inner, i8* }
%unused = type { i8 }
$callee = comdat any

@pointer = global i8* bitcast (i32 (i64, %outer*, ...)* @callee to i8*)

define linkonce_odr void @caller(%outer* %o) comdat($callee) {
  call void @callee.void(%outer* %o)
  ret void
}

declare void @callee.void(%outer*)
declare fastcc i32 @callee(i64, %outer*, ...)

define i32 @user(%outer* %o) {
  %r = call fastcc i32 (i64, %outer*, ...) @callee(i64 signext 5, %outer* nonnull %o, i8 1)
  ret i32 %r
}

!vendor.kernels = !{!0, !1}
!0 = !{i32 (i64, %outer*, ...)* @callee, !"kernel", i32 1}
!1 = !{i32 (%outer*)* @user, !"other"}

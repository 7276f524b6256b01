declare void @all() "frame-pointer"="all"
declare void @f() "frame-pointer"="some" ; error: cannot have the value "some"

declare void @f() "frame-pointer" ; error: cannot have the value ""

; llvm 16
declare void @f(i8*) "frame-pointer"="reserved" ; error: cannot have the value

; llvm 11
declare void @f(i8* byval) "no-jump-tables"="yes"

declare void @bare() "no-jump-tables"
declare void @f() "no-jump-tables"="yes" ; error: cannot have the value

declare void @two() "patchable-function-entry"="2"
declare void @f() "patchable-function-entry"="-1" ; error: cannot have the value

declare ptr @zeroed() allockind("alloc,zeroed,aligned")
declare ptr @f() allockind("aligned") ; error: exactly one
declare ptr @g() allockind("free,aligned") ; error: beside 'free'
declare ptr @h() allockind("realloc,zeroed,uninitialized") ; error: both

declare ptr @calloc(i64, i64) allocsize(0, 1)
declare ptr @f(i64) allocsize(0, 1) ; error: parameter 1
declare ptr @g(ptr) allocsize(0) ; error: parameter 0

declare void @unbounded() vscale_range(2, 0)
declare void @f() vscale_range(4, 2) ; error: above its maximum

declare ptr @f() allockind() ; error: needs arguments

declare void @f(i32 immarg) ; error: only a call or an intrinsic
declare void @g(ptr elementtype(i8)) ; error: 'elementtype'
declare void @h() builtin ; error: 'builtin'

declare void @unnamed() unnamed_addr jumptable
declare void @f() jumptable ; error: needs 'unnamed_addr'

; A whole list is set at once. It keeps the order given, and the last value of a key.
; RUN: passmill run %s --passes set-attributes | FileCheck %s
; CHECK: declare void @f() [[SET:#[0-9]+]]
; CHECK: attributes [[SET]] = { nounwind "b"="new" "a"="new" }
declare void @f() nounwind "a"="old" "b"
